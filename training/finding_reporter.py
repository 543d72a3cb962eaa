"""Train the default X-ray model on a dataset of `biodraft data iu-xray` or `biodraft data xray`."""

import math
import tempfile
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import set_seed
from torch import Tensor
from transformers import Dinov2Config

from biodraft import checkpoints
from biodraft.documents.errors import InputError, first_line
from biodraft.drafting.features import shared_features
from biodraft.modeling.precision import process_state
from biodraft.modeling.quiet import quiet_loading
from biodraft.modeling.tmrgm.configuration_finding_reporter import FindingReporterConfig
from biodraft.modeling.tmrgm.configuration_tmrgm import NORMAL
from biodraft.modeling.tmrgm.modeling_finding_reporter import FindingReporter, qualifier_probabilities
from biodraft.modeling.tmrgm.phrasebook import plain_entry
from biodraft.modeling.tmrgm.processing_finding_reporter import FindingReporterProcessor
from biodraft.training.calibration import MIN_CASES, HeldOut, fit_calibration
from biodraft.training.closed_form import fit_layout, fit_mixture, fit_unlabelled
from biodraft.training.finding_examples import Examples
from biodraft.training.loop import Task, train
from biodraft.training.recipe import option, run_script
from biodraft.training.run_folder import RunFolder
from biodraft.training.xray_data import XrayData, XrayRecipe, collate_studies, inherit, load_initial

REVISIONS = {"facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056"}


@dataclass(frozen=True)
class ReporterRecipe(XrayRecipe):
    backbone: str = option("facebook/dinov2-small", "any DINOv2, which stays frozen")
    depth: int = option(8, "its layers that are kept; three of them are read, from the middle one up")
    image_size: int = option(252, "pixels on each side, a multiple of 14")
    patch_size: int = option(320, "dimensions that each patch is reduced to")
    hidden_size: int = option(64, "dimensions of each member")
    members: int = option(4, "attention readers, each of which leaves out one fold")
    dropout: float = option(0.2, "dropout on a patch's channels")
    layout_penalty: float = option(8.0, "the ridge penalty of the linear reader")
    min_cases: int = option(MIN_CASES, "a finding with fewer cases is not assessed")


_CPU = ReporterRecipe(epochs=6, learning_rate=4e-3, weight_decay=0.1, schedule="cosine", warmup_steps=50)
PRESETS = {
    "cpu": _CPU,
    "fine-tune": replace(_CPU, init=checkpoints.DEFAULT_XRAY, epochs=3, learning_rate=5e-4, warmup_steps=10),
}


def train_finding_reporter(folder: Path, out: Path, recipe: ReporterRecipe, overwrite: bool = False) -> None:
    run = RunFolder(out, overwrite)
    run.check()
    data = XrayData(folder, recipe)
    set_seed(recipe.seed)
    labels = sorted(data.common(lambda report: report["finding_labels"]))
    model, processor = (_extended if recipe.init else _untrained)(recipe, labels)
    model.to(process_state().device)
    features = [shared_features(model, processor, split) for split in (data.train, data.validation)]
    if not recipe.init:
        fit_unlabelled(model, *features)

    with tempfile.TemporaryFile() as first, tempfile.TemporaryFile() as second:
        training = Examples(data.train, features[0], model, first)
        validation = Examples(data.validation, features[1], model, second)
        if len(training.folds.unique()) < 2:
            raise InputError(f"{folder}: has too few training patients to split into folds")
        known = len(model.config.calibration)  # the labels that --init brings come first
        for member in model.members:
            member.get_parameter("value.bias").data[known:] = training.labels.mean(0).logit(1e-3)[known:]
        layout_scores = fit_layout(model, training.layouts, training.labels, training.folds, recipe.layout_penalty)

        def save(staged: Path) -> None:
            _calibrate(model, training, validation, layout_scores, recipe.min_cases)
            checkpoints.save(staged, model, processor)

        ids = data.train["study_id"]
        task = Task(model, training, validation, collate_studies, save, ids, private=data.private, init=recipe.init)
        train(task, recipe, run)


@torch.no_grad()
def _calibrate(
    model: FindingReporter, training: Examples, validation: Examples, layout_scores: Tensor, min_cases: int
) -> None:
    """On every study at once: training's as read by the member that left each out, and validation's by all."""
    model.cpu()
    logits: list[Tensor] = []
    qualifiers: list[Tensor] = []
    for examples in (training, validation):
        for rows in torch.arange(len(examples)).split(16):
            batch = collate_studies([examples[row] for row in rows.tolist()])
            reading = model.attend(batch["patches"], batch["view_mask"])
            for kept, part in ((logits, reading.logits), (qualifiers, reading.qualifiers)):
                kept.append(part[range(len(rows)), batch["folds"]] if examples is training else part.mean(1))
    attention, layout = torch.cat(logits), torch.cat([layout_scores, model.layout(validation.layouts)])
    truth = torch.cat([training.labels, validation.labels])
    fit_mixture(model, attention[: len(training)], layout_scores, training.labels, len(model.config.calibration))
    held_out = HeldOut(
        model.mixed(attention, layout).numpy(),
        truth.numpy(),
        qualifier_probabilities(torch.cat(qualifiers)),
        torch.cat([training.qualifiers, validation.qualifiers]).numpy(),
    )
    model.config.calibration = fit_calibration(
        [NORMAL, *model.config.label_names], held_out, model.config.calibration, min_cases
    )


def _untrained(recipe: ReporterRecipe, labels: Sequence[str]) -> tuple[FindingReporter, FindingReporterProcessor]:
    try:
        settings, _ = Dinov2Config.get_config_dict(recipe.backbone, revision=REVISIONS.get(recipe.backbone))
        if settings.get("model_type") != "dinov2" or recipe.depth > settings["num_hidden_layers"]:
            raise ValueError(f"not a DINOv2 of {recipe.depth} layers or more")
        config = FindingReporterConfig(
            backbone=recipe.backbone,
            backbone_revision=REVISIONS.get(recipe.backbone),
            backbone_settings={name: value for name, value in settings.items() if not name.startswith("_")},
            layers=[math.ceil(recipe.depth * share) for share in (0.5, 0.75, 1)],
            patch_size=recipe.patch_size,
            hidden_size=recipe.hidden_size,
            members=recipe.members,
            dropout=recipe.dropout,
        )
        model = FindingReporter(_with_labels(config, labels))
        with quiet_loading():
            model.load_state_dict(checkpoints.base_weights(FindingReporter, config), strict=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{recipe.backbone}: {first_line(error)}") from error
    return model, FindingReporterProcessor(recipe.image_size)


def _extended(recipe: ReporterRecipe, labels: Sequence[str]) -> tuple[FindingReporter, Any]:
    initial, processor = load_initial(recipe.init, FindingReporterConfig.model_type)
    model = FindingReporter(_with_labels(deepcopy(initial.config), labels))
    inherit(model, initial)
    return model, processor


def _with_labels(config: FindingReporterConfig, labels: Sequence[str]) -> FindingReporterConfig:
    config.label_names = list(dict.fromkeys([*config.label_names, *labels]))
    config.phrasebook |= {name: plain_entry(name) for name in labels if name not in config.phrasebook}
    return config


if __name__ == "__main__":
    run_script(__doc__, PRESETS, train_finding_reporter)
