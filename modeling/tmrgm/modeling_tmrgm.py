"""TMRGM (Wang et al. 2021): a template for a healthy chest, and a hierarchical LSTM with attention for the rest.

Numbers in brackets are the paper's equations. The regions of a study's views are attended to together.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import initialization as init
from transformers.utils import ModelOutput

from .configuration_tmrgm import NORMAL, TmrgmConfig
from .drafts import Draft, Sentence, ranked_labels
from .processing_tmrgm import END, PAD, START, UNKNOWN, TmrgmProcessor
from .report_text import as_sentence
from .studies import StudyModel


@dataclass
class TmrgmOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None  # of the labels
    label_loss: Tensor | None = None
    stop_loss: Tensor | None = None
    word_loss: Tensor | None = None


class Scene(NamedTuple):
    """What the decoder sees of a batch of studies."""

    regions: Tensor  # V: [studies, regions, hidden]
    mask: Tensor  # which regions are real
    overall: Tensor  # their mean


class Plan(NamedTuple):
    """The sentence LSTM's output, as [studies, sentences, ...]."""

    topics: Tensor
    stop_logits: Tensor  # go on, or stop after this sentence
    findings_logits: Tensor  # above 0 for a sentence of Findings, below for one of Impression
    attention: Tensor


class Attention(nn.Module):
    """w tanh(W_k key + W_q query), for each query against each key (7, 8, 12)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.key, self.query = nn.Linear(size, size), nn.Linear(size, size, bias=False)
        self.score = nn.Linear(size, 1, bias=False)

    def forward(self, keys: Tensor, queries: Tensor) -> Tensor:
        """Both come projected, so that the keys are projected once for all steps."""
        scores: Tensor = self.score(torch.tanh(keys[:, None] + queries[:, :, None]))
        return scores.squeeze(-1)


class SentenceLstm(nn.Module):
    def __init__(self, config: TmrgmConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.co_attention = config.co_attention
        if config.co_attention:
            self.label_embedding = nn.Embedding(len(config.label_names), size)
            self.region_attention, self.label_attention = Attention(size), Attention(size)
        self.fuse = nn.Linear(2 * size if config.co_attention else size, size)
        self.cell = nn.LSTMCell(size, size)
        self.topic = nn.Sequential(nn.Linear(2 * size, size), nn.Tanh(), nn.Linear(size, size))
        self.stop = nn.Sequential(nn.Linear(2 * size, size), nn.Tanh(), nn.Linear(size, 2))
        self.section = nn.Linear(size, 1)

    def forward(self, scene: Scene, top_labels: Tensor, sentences: int) -> Plan:
        hidden = memory = torch.zeros_like(scene.overall)
        if self.co_attention:
            labels = self.label_embedding(top_labels)
            region_keys, label_keys = self.region_attention.key(scene.regions), self.label_attention.key(labels)
        steps = []
        for _ in range(sentences):
            previous = hidden
            if self.co_attention:
                scores = self.region_attention(region_keys, self.region_attention.query(previous)[:, None])  # (7)
                on_regions = scores.masked_fill(~scene.mask[:, None], -math.inf).softmax(-1)  # (5)
                scores = self.label_attention(label_keys, self.label_attention.query(previous)[:, None])  # (8)
                on_labels = scores.softmax(-1)  # (6)
                attended = torch.cat([on_regions @ scene.regions, on_labels @ labels], -1)[:, 0]  # (3, 4)
            else:
                on_regions, attended = (scene.mask / scene.mask.sum(-1, keepdim=True))[:, None], scene.overall
            context = self.fuse(attended)  # (2)
            hidden, memory = self.cell(context, (hidden, memory))  # (9)
            topic = self.topic(torch.cat([hidden, context], -1))  # (10)
            stop = self.stop(torch.cat([previous, hidden], -1))  # (11)
            # The paper doesn't tell the sections apart. Detached, so that doing it changes nothing else.
            steps.append((topic, stop, self.section(hidden.detach())[:, 0], on_regions[:, 0]))
        return Plan(*(torch.stack(part, 1) for part in zip(*steps, strict=True)))


class WordLstm(nn.Module):
    def __init__(self, config: TmrgmConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.adaptive = config.adaptive_attention
        self.embedding = nn.Embedding(config.vocab_size, size)
        self.cell = nn.LSTMCell(3 * size, size)
        if self.adaptive:
            self.gate = nn.Linear(3 * size, size)
            self.attention = Attention(size)
            self.sentinel_key = nn.Linear(size, size)
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(size, config.vocab_size)

    def step(self, words: Tensor, topics: Tensor, overall: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Read one word of each sentence. `state` stacks h and m. Returns the next one, and the sentinel."""
        read = torch.cat([self.embedding(words), topics], -1)
        hidden, memory = self.cell(torch.cat([read, overall], -1), state.unbind(1))
        sentinel = hidden
        if self.adaptive:
            gate = torch.sigmoid(self.gate(torch.cat([read, state[:, 0]], -1)))  # (15)
            sentinel = gate * torch.tanh(memory)  # (16)
        return torch.stack([hidden, memory], 1), sentinel

    def region_keys(self, scene: Scene) -> Tensor:
        keys: Tensor = self.attention.key(scene.regions) if self.adaptive else scene.regions
        return keys

    def predict(self, scene: Scene, keys: Tensor, hidden: Tensor, sentinel: Tensor) -> tuple[Tensor, Tensor | None]:
        """From states as [studies, words, hidden]: the next words' logits, and the attention that each region got."""
        if not self.adaptive:
            return self.output(self.dropout(hidden)), None
        query = self.attention.query(hidden)
        on_regions = self.attention(keys, query).masked_fill(~scene.mask[:, None], -math.inf)  # (12)
        on_sentinel = self.attention.score(torch.tanh(self.sentinel_key(sentinel) + query))
        weights = torch.cat([on_regions, on_sentinel], -1).softmax(-1)  # (18)
        visual, beta = weights[..., :-1], weights[..., -1:]  # (19). `visual` is (1 - beta) times the alpha of (13)
        context = beta * sentinel + visual @ scene.regions  # (14, 17)
        return self.output(self.dropout(context + hidden)), visual  # (20)

    def loss(self, scene: Scene, topics: Tensor, targets: Tensor) -> Tensor:
        """Each study's mean over its words. Padding, which is most of `targets`, is never computed."""
        written = targets != PAD
        study, place = written[..., 0].nonzero(as_tuple=True)
        inputs = F.pad(targets[study, place, :-1], (1, 0), value=START)
        packed = pack_padded_sequence(inputs, written[study, place].sum(-1).cpu(), True, enforce_sorted=False)
        longest_first = packed.sorted_indices
        topics, overall = topics[study, place][longest_first], scene.overall[study][longest_first]
        state, steps = topics.new_zeros(len(topics), 2, topics.shape[-1]), []
        for words in packed.data.split(packed.batch_sizes.tolist()):
            going = len(words)
            state, sentinel = self.step(words, topics[:going], overall[:going], state[:going])
            steps.append(torch.cat([state[:, 0], sentinel], -1))
        by_sentence, _ = pad_packed_sequence(packed._replace(data=torch.cat(steps)), batch_first=True)
        by_word = by_sentence[written[study, place, : by_sentence.shape[1]]]

        # A study at a time: padded to the longest, the attention would be twice the size and miss the CPU's cache.
        counts = written.sum((1, 2)).tolist()
        studies = zip(
            *(part.split(1) for part in (*scene, self.region_keys(scene))), by_word.split(counts), strict=True
        )
        logits = [self.predict(Scene(*own), keys, *states[None].chunk(2, -1))[0][0] for *own, keys, states in studies]
        losses = F.cross_entropy(torch.cat(logits).float(), targets[written], reduction="none")
        return torch.stack([own.sum() / max(len(own), 1) for own in losses.split(counts)])

    def write(self, scene: Scene, topics: Tensor, max_words: int) -> tuple[Tensor, Tensor]:
        """Every sentence at once, greedily: their words, and the attention that those gave each region."""
        shape = topics.shape[:2]
        keys, overall = self.region_keys(scene), scene.overall.repeat_interleave(shape[1], 0)
        words = torch.full(shape, START, device=topics.device)
        going = torch.ones_like(words, dtype=torch.bool)
        state = overall.new_zeros(len(overall), 2, overall.shape[-1])
        written: list[Tensor] = []
        attention = topics.new_zeros(*shape, scene.mask.shape[1])
        while going.any() and len(written) < max_words:
            state, sentinel = self.step(words.flatten(), topics.flatten(0, 1), overall, state)
            logits, visual = self.predict(scene, keys, state[:, 0].unflatten(0, shape), sentinel.unflatten(0, shape))
            logits[..., [PAD, START, UNKNOWN, *([] if written else [END])]] = -math.inf
            words = logits.argmax(-1)
            going &= words != END
            written.append(words.masked_fill(~going, PAD))
            if visual is not None:
                attention += visual * going[..., None]
        return torch.stack(written, -1), attention


class Tmrgm(StudyModel):
    config: TmrgmConfig
    feature_mean: Tensor
    feature_scale: Tensor

    def __init__(self, config: TmrgmConfig) -> None:
        super().__init__(config)
        self.backbone = _backbone(config.backbone, pretrained=False)
        channels = self.backbone.feature_info.channels()[-1]
        # A frozen backbone's channels differ widely in scale, so training sets these to standardise them.
        self.register_buffer("feature_mean", torch.zeros(channels))
        self.register_buffer("feature_scale", torch.ones(channels))
        self.dropout = nn.Dropout(config.dropout)
        self.label_head = nn.Linear(channels, len(config.label_names))
        self.project = nn.Linear(channels, config.hidden_size)
        self.sentence_lstm = SentenceLstm(config)
        self.word_lstm = WordLstm(config)
        self.post_init()

    @staticmethod
    def base_weights(config: TmrgmConfig) -> dict[str, Tensor]:
        """The pretrained backbone. Load it after construction, which initialises every weight."""
        pinned = {"hf_hub_id": f"timm/{config.backbone}@{config.backbone_revision}"} if config.backbone_revision else {}
        backbone = _backbone(config.backbone, pretrained=True, pretrained_cfg_overlay=pinned)
        return dict(backbone.state_dict(prefix="backbone."))

    def _init_weights(self, module: nn.Module) -> None:
        if module is self:
            init.zeros_(self.feature_mean)
            init.ones_(self.feature_scale)
        elif module is self.label_head:
            super()._init_weights(module)
        elif isinstance(module, nn.Linear | nn.LSTMCell):
            for weight in module.parameters():
                init.xavier_uniform_(weight) if weight.dim() == 2 else init.zeros_(weight)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.5)
        else:
            super()._init_weights(module)
        if fill_buffers := getattr(module, "init_non_persistent_buffers", None):  # timm's, which no checkpoint holds
            fill_buffers()

    def encode(self, pixels: Tensor) -> Tensor:
        maps: Tensor = self.backbone(pixels.contiguous(memory_format=torch.channels_last))[-1]
        channels_last = getattr(self.backbone, "output_fmt", None) == "NHWC"
        return (maps if channels_last else maps.permute(0, 2, 3, 1)).flatten(1, 2)

    def forward(
        self,
        pixel_values: Tensor | None = None,
        view_mask: Tensor | None = None,
        features: Tensor | None = None,
        label_targets: Tensor | None = None,
        labels: Tensor | None = None,
        in_findings: Tensor | None = None,
    ) -> TmrgmOutput:
        """Takes `pixel_values` or a frozen backbone's `features`, both as [studies, views, ...].

        For a loss, add `label_targets` (1 for each of a study's labels) and the processor's `targets`.
        """
        features, view_mask = self.read(pixel_values, view_mask, features)
        scene, logits = self._look(features, view_mask)
        if labels is None or label_targets is None or in_findings is None:
            return TmrgmOutput(logits=logits)
        label_loss = -(label_targets * logits.float().log_softmax(-1)).sum(-1).mean()
        plan = self.sentence_lstm(scene, self._top_labels(logits), labels.shape[1])
        written = labels[..., 0] != PAD
        share = written / written.sum(-1, keepdim=True).clamp(min=1)
        last = written & ~F.pad(written[:, 1:], (0, 1))
        stop_loss = F.cross_entropy(plan.stop_logits.float().transpose(1, 2), last.long(), reduction="none")
        section_loss = F.binary_cross_entropy_with_logits(plan.findings_logits.float(), in_findings, reduction="none")
        stop_loss, section_loss = ((loss * share).sum(-1).mean() for loss in (stop_loss, section_loss))
        word_loss = self.word_lstm.loss(scene, plan.topics, labels).mean() if written.any() else 0 * stop_loss
        return TmrgmOutput(label_loss + stop_loss + word_loss + section_loss, logits, label_loss, stop_loss, word_loss)

    @torch.inference_mode()
    def draft_features(self, processor: TmrgmProcessor, features: Tensor, view_mask: Tensor) -> list[Draft]:
        config = self.config
        scene, logits = self._look(features, view_mask)
        plan = self.sentence_lstm(scene, self._top_labels(logits), config.max_sentences)
        words, attention = self.word_lstm.write(scene, plan.topics, config.max_words)
        attention = attention if config.adaptive_attention else plan.attention
        normal_index = config.label_names.index(NORMAL)
        normal_evidence = (self._standardised(features) @ self.label_head.weight[normal_index]).relu()
        side = math.isqrt(features.shape[2])

        def heatmaps(weights: Tensor, study: int) -> Any:
            return weights.reshape(-1, side, side)[view_mask[study]].float().cpu().numpy()

        drafts = []
        for study, scores in enumerate(logits.float().softmax(-1).tolist()):
            labels = ranked_labels(config.label_names, scores)
            normal = labels[0].label == NORMAL  # (1)
            if normal and config.use_template and config.template:
                evidence = heatmaps(normal_evidence[study], study)
                parts = [
                    (as_sentence(text), name, evidence) for name in config.template for text in config.template[name]
                ]
            else:
                parts = [
                    (processor.sentence(words[study, place].tolist()), name, heatmaps(attention[study, place], study))
                    for place, name in enumerate(_sections(plan, study))
                ]
            sentences = tuple(Sentence(text, name, heatmaps=maps) for text, name, maps in parts)
            drafts.append(Draft(normal, scores[normal_index], labels, sentences))
        return drafts

    def _standardised(self, features: Tensor) -> Tensor:
        return (features - self.feature_mean) / self.feature_scale

    def _look(self, features: Tensor, view_mask: Tensor) -> tuple[Scene, Tensor]:
        """The scene, and the logits of the labels (3.1)."""
        mask = view_mask.repeat_interleave(features.shape[2], 1)
        features = self._standardised(features).flatten(1, 2)
        share = (mask / mask.sum(-1, keepdim=True)).to(features.dtype)[:, None]
        regions = self.dropout(self.project(features).relu())
        logits = self.label_head(self.dropout((share @ features)[:, 0]))
        return Scene(regions, mask, (share @ regions)[:, 0]), logits

    def _top_labels(self, logits: Tensor) -> Tensor:
        return logits.topk(min(self.config.top_labels, logits.shape[-1])).indices


def _backbone(name: str, **options: Any) -> Any:
    import timm  # slow to import

    return timm.create_model(name, features_only=True, out_indices=(-1,), **options)


def _sections(plan: Plan, study: int) -> list[str]:
    """The section of each sentence up to the stop. Impression comes first, and each gets one if there are two."""
    stops = plan.stop_logits[study].argmax(-1).tolist()
    count = stops.index(1) + 1 if 1 in stops else len(stops)
    in_findings = (plan.findings_logits[study] > 0).tolist()
    first = next((place for place in range(1, count) if in_findings[place]), max(1, count - 1))
    return ["impression"] * first + ["findings"] * (count - first)


Tmrgm.register_for_auto_class()
