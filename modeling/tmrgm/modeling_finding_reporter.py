"""The default X-ray model: TMRGM's structure, with text that is made from calibrated findings.

A frozen DINOv2 describes each patch of each view. Two readers score every label. One attends to patches, and finds what
is local, such as an effusion. The other is linear in the whole layout, and finds what is a matter of shape, such as a
large heart or a bent spine. A study without a finding gets the template; any other, a sentence for each finding.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import Dinov2Config, Dinov2Model
from transformers import initialization as init
from transformers.utils import ModelOutput

from .composition import QUALIFIERS
from .configuration_finding_reporter import FindingReporterConfig
from .decisions import decide
from .drafts import Draft
from .processing_finding_reporter import FindingReporterProcessor
from .studies import StudyModel

CELLS = 3  # on each side of the layout
CHEST_AXES = 8  # the ways in which real films differ that don't make an image strange
IGNORED = -100  # a qualifier that the data doesn't give
_VALUES = [len(values) for values in QUALIFIERS.values()]
_POSITIVE_WEIGHT, _QUALIFIER_WEIGHT = 3.0, 0.03
_POSITION_GRID, _POSITION_RATE = 6, 5.0  # positions start at zero, and have few updates in which to matter
_PLACE_RATE = 3.0
_NOT_A_CHEST = "not a chest radiograph: it is unlike any frontal or lateral chest film"


@dataclass
class FindingReporterOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None  # "normal", then each finding, before calibration


class Reading(NamedTuple):
    """What attention made of a batch. A member's has no axis for members."""

    logits: Tensor  # [studies, members, labels]
    qualifiers: Tensor  # [studies, members, findings, values]
    evidence: Tensor  # [studies, members, findings, views, patches]: each patch's part in the logit


def cells(patches: Tensor) -> Tensor:
    """The mean of each cell of the layout, from [..., patches, channels] to [..., cells * channels]."""
    side = math.isqrt(patches.shape[-2])
    pooled = F.adaptive_avg_pool2d(patches.reshape(-1, side, side, patches.shape[-1]).permute(0, 3, 1, 2), CELLS)
    return pooled.permute(0, 2, 3, 1).reshape(*patches.shape[:-2], -1)


def qualifier_probabilities(logits: Tensor) -> dict[str, Any]:
    """By kind, from [..., findings, values]."""
    parts = logits.float().cpu().split(_VALUES, -1)
    return {kind: part.softmax(-1).numpy() for kind, part in zip(QUALIFIERS, parts, strict=True)}


class Member(nn.Module):
    """For each label, attention over the patches of all of a study's views at once."""

    def __init__(self, config: FindingReporterConfig) -> None:
        super().__init__()
        size, labels = config.hidden_size, 1 + len(config.label_names)
        self.dropout = config.dropout
        self.input = nn.Linear(config.patch_size, size)
        self.position = nn.Embedding(_POSITION_GRID**2, size)
        self.neighbours, self.whole = nn.Conv2d(size, size, 3, padding=1, groups=size), nn.Linear(size, size)
        self.context = nn.Linear(size, size)
        self.attention, self.value = nn.Linear(size, labels), nn.Linear(size, labels)
        # Left is left whatever the finding, so the findings share this, and differ only in their priors.
        self.qualifier = nn.Linear(size + CELLS**2 + 1, sum(_VALUES))
        self.qualifier_prior = nn.Embedding(labels - 1, sum(_VALUES))

    def forward(self, patches: Tensor, view_mask: Tensor, frontal: Tensor) -> Reading:
        hidden = self._in_context(patches[view_mask])

        def by_study(images: Tensor, padding: float = 0) -> Tensor:
            """[studies, all views' patches, channels]."""
            padded = images.new_full((*view_mask.shape, *images.shape[1:]), padding)
            return padded.index_put((view_mask,), images).flatten(1, 2)

        weights = by_study(self.attention(hidden), -math.inf).mT.softmax(-1)
        evidence = weights * by_study(F.linear(hidden, self.value.weight)).mT
        logits = evidence.sum(-1) + self.value.bias
        by_view = weights[:, 1:].unflatten(-1, patches.shape[1:3])
        place = cells((by_view * frontal[:, None, :, None]).sum(2)[..., None]) * patches.shape[2]
        described = torch.cat(
            [weights[:, 1:] @ by_study(hidden), _PLACE_RATE * place, logits[:, 1:, None].detach()], -1
        )
        qualifiers = self.qualifier(described) + self.qualifier_prior.weight
        # The patient's left is the image's right. Through this, a tag's side also teaches the attention where to look.
        leftwards = _PLACE_RATE * (place[..., CELLS - 1 :: CELLS] - place[..., ::CELLS]).sum(-1, keepdim=True) / 2
        qualifiers = qualifiers + F.pad(torch.cat([leftwards, -leftwards], -1), (0, sum(_VALUES) - 2))
        return Reading(logits, qualifiers, evidence[:, 1:].unflatten(-1, patches.shape[1:3]))

    def _in_context(self, patches: Tensor) -> Tensor:
        """Each patch with its position, its neighbours and its whole image."""
        side = math.isqrt(patches.shape[1])
        coarse = self.position.weight.T.view(1, -1, _POSITION_GRID, _POSITION_GRID)
        position = _POSITION_RATE * F.interpolate(coarse, side, mode="bilinear").flatten(2).mT
        hidden = F.gelu(self.input(self._dropped(patches, self.dropout)) + position)
        near = self.neighbours(hidden.unflatten(1, (side, side)).permute(0, 3, 1, 2)).flatten(2).mT
        hidden = hidden + self.context(F.gelu(near + self.whole(hidden.mean(1, keepdim=True))))
        return self._dropped(hidden, self.dropout / 2)

    def _dropped(self, patches: Tensor, rate: float) -> Tensor:
        """Whole channels, since a patch's neighbours would stand in for it."""
        return patches * F.dropout(torch.ones_like(patches[:, :1]), rate) if self.training else patches


class FindingReporter(StudyModel):
    config: FindingReporterConfig
    view_centres: Tensor
    chest_centre: Tensor
    chest_axes: Tensor

    def __init__(self, config: FindingReporterConfig) -> None:
        super().__init__(config)
        self.backbone = Dinov2Model(_backbone_config(config))
        channels, labels = len(config.layers) * self.backbone.config.hidden_size, 1 + len(config.label_names)
        self.projection = nn.Linear(channels, config.patch_size)
        self.members = nn.ModuleList(Member(config) for _ in range(config.members))
        self.layout = nn.Linear(2 * CELLS**2 * config.patch_size, labels, bias=False)
        self.mixture = nn.Linear(2 * labels, labels)
        self.register_buffer("view_centres", torch.zeros(2, CELLS**2 * config.patch_size))  # frontal, lateral
        self.register_buffer("chest_centre", torch.zeros(CELLS**2 * channels))
        self.register_buffer("chest_axes", torch.zeros(CHEST_AXES, CELLS**2 * channels))
        self.post_init()
        # Only the members learn by gradients: the rest is pretrained, or solved for.
        self.requires_grad_(False).members.requires_grad_(True)

    @staticmethod
    def base_weights(config: FindingReporterConfig) -> dict[str, Tensor]:
        """The pretrained backbone. Load it after construction, which initialises every weight."""
        revision, settings = config.backbone_revision or "main", _backbone_config(config)
        base = Dinov2Model.from_pretrained(config.backbone, revision=revision, config=settings, use_safetensors=True)
        return dict(base.state_dict(prefix="backbone."))

    def _init_weights(self, module: nn.Module) -> None:
        if module is self:
            for buffer in self.buffers(recurse=False):
                init.zeros_(buffer)
        elif module in (self.layout, self.mixture) or isinstance(module, nn.Embedding):
            for weight in module.parameters():
                init.zeros_(weight)
        elif isinstance(module, nn.Linear | nn.Conv2d):
            gain = 1 / 3 if any(module in (member.input, member.neighbours) for member in self.members) else 0.03
            init.normal_(module.weight, std=math.sqrt(gain / module.weight[0].numel()))
            init.zeros_(module.get_parameter("bias"))
        else:
            super()._init_weights(module)

    def encode(self, pixels: Tensor) -> Tensor:
        states = self.backbone(pixel_values=pixels, output_hidden_states=True).hidden_states
        patches = [states[layer][:, 1:] for layer in self.config.layers]
        return torch.cat([F.layer_norm(each, each.shape[-1:]) for each in patches], -1)

    def layouts(self, patches: Tensor, view_mask: Tensor) -> tuple[Tensor, Tensor]:
        """How each study's frontal and lateral views differ from the usual ones, and which views are frontal."""
        offsets = cells(patches)[:, :, None] - self.view_centres
        distances = offsets.norm(dim=-1)
        frontal = view_mask & (distances[..., 0] <= distances[..., 1])
        kinds = torch.stack([frontal, view_mask & ~frontal], -1)[..., None]
        return ((offsets * kinds).sum(1) / kinds.sum(1).clamp(min=1)).flatten(1), frontal

    def strangeness(self, layouts: Tensor) -> Tensor:
        """How far each image is from every chest, given the `cells` of its features."""
        offsets = layouts - self.chest_centre
        distances: Tensor = (offsets - offsets @ self.chest_axes.T @ self.chest_axes).norm(dim=-1)
        return distances

    def attend(self, patches: Tensor, view_mask: Tensor) -> Reading:
        return self._both_readers(patches, view_mask)[1]

    def _both_readers(self, patches: Tensor, view_mask: Tensor) -> tuple[Tensor, Reading, Tensor]:
        """Their joint logits, what each member read, and which views are frontal."""
        layouts, frontal = self.layouts(patches, view_mask)
        readings = [member(patches, view_mask, frontal) for member in self.members]
        reading = Reading(*(torch.stack(part, 1) for part in zip(*readings, strict=True)))
        return self.mixed(reading.logits.mean(1), self.layout(layouts)), reading, frontal

    def mixed(self, attention: Tensor, layout: Tensor) -> Tensor:
        logits: Tensor = self.mixture(torch.stack([attention, layout], -1).flatten(1))
        return logits

    def outputs(self, features: Tensor, view_mask: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Both readers' joint logits, the members' mean qualifiers and evidence, and which views are frontal."""
        logits, reading, frontal = self._both_readers(self.projection(features), view_mask)
        return logits, reading.qualifiers.mean(1), reading.evidence.mean(1), frontal

    def forward(
        self,
        pixel_values: Tensor | None = None,
        view_mask: Tensor | None = None,
        features: Tensor | None = None,
        patches: Tensor | None = None,
        labels: Tensor | None = None,
        qualifiers: Tensor | None = None,
        folds: Tensor | None = None,
    ) -> FindingReporterOutput:
        """Takes `pixel_values`, the backbone's `features` or their projected `patches`, as [studies, views, ...].

        For a loss, add `labels`: 0 or 1 for "normal" and each finding. `qualifiers` holds the index of each finding's
        side, zone and severity. In training, a member learns nothing from a study whose fold is its own number.
        """
        given, view_mask = self.read(pixel_values, view_mask, features if patches is None else patches)
        patches = self.projection(given) if patches is None else patches
        logits, reading, _ = self._both_readers(patches, view_mask)
        if labels is None:
            return FindingReporterOutput(logits=logits)
        truth, weight = labels[:, None].expand_as(reading.logits), labels.new_tensor(_POSITIVE_WEIGHT)
        losses = F.binary_cross_entropy_with_logits(reading.logits.float(), truth, reduction="none", pos_weight=weight)
        losses = losses.mean(-1)
        if qualifiers is not None:
            for kind, scores in enumerate(reading.qualifiers.float().split(_VALUES, -1)):
                values = qualifiers[:, None, :, kind].expand(scores.shape[:-1])
                errors = F.cross_entropy(scores.movedim(-1, 1), values, reduction="none", ignore_index=IGNORED)
                losses = losses + _QUALIFIER_WEIGHT * errors.sum(-1)
        if self.training and folds is not None:
            losses = losses * (1 - F.one_hot(folds, len(self.members))) * len(self.members) / (len(self.members) - 1)
        return FindingReporterOutput(losses.mean(), logits)

    @torch.inference_mode()
    def draft_features(
        self, processor: FindingReporterProcessor, features: Tensor, view_mask: Tensor, sensitivity: float | None = None
    ) -> list[Draft]:
        """`sensitivity` is the share of abnormal studies that must not be called normal."""
        if not self.config.calibration:
            raise ValueError("the model has no calibration, which training fits")
        if sensitivity is not None and not 0 < sensitivity < 1:
            raise ValueError(f"sensitivity is a share between 0 and 1, not {sensitivity}")
        logits, qualifiers, evidence, frontal = (part.float().cpu() for part in self.outputs(features, view_mask))
        strange = view_mask & (self.strangeness(cells(features)) > (self.config.strangeness_limit or math.inf))
        side, drafts = math.isqrt(features.shape[2]), []
        for study, views in enumerate(view_mask.cpu()):
            if strange[study].any():
                drafts.append(Draft.refused(int(strange[study].nonzero()[0]), _NOT_A_CHEST))
                continue
            heatmaps = evidence[study][:, views].relu().unflatten(-1, (side, side)).numpy()
            odds, has_frontal = qualifier_probabilities(qualifiers[study]), bool(frontal[study].any())
            drafts.append(decide(self.config, logits[study].numpy(), odds, heatmaps, has_frontal, sensitivity))
        return drafts


def _backbone_config(config: FindingReporterConfig) -> Dinov2Config:
    settings: dict[str, Any] = config.backbone_settings | {"num_hidden_layers": max(config.layers)}
    return Dinov2Config(**settings)


FindingReporter.register_for_auto_class()
