"""Refit the finding reporter's probabilities and thresholds on a hospital's labelled films, without retraining."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from datasets import concatenate_datasets

from biodraft import checkpoints
from biodraft.datasets_scripts.storage import config_splits
from biodraft.datasets_scripts.xray_rows import is_private, load_studies
from biodraft.documents.errors import InputError
from biodraft.documents.folders import check_vacant, replacing
from biodraft.drafting.features import RowFeatures
from biodraft.drafting.radiology import load_xray_model
from biodraft.modeling.tmrgm.configuration_tmrgm import NORMAL
from biodraft.modeling.tmrgm.decisions import probabilities
from biodraft.modeling.tmrgm.modeling_finding_reporter import qualifier_probabilities
from biodraft.training.calibration import HeldOut, fit_calibration
from biodraft.training.calibration_plots import plot_reliability, plot_roc
from biodraft.training.finding_examples import finding_targets

MIN_STUDIES = 20


@dataclass(frozen=True)
class Change:
    """What calibration did to a label. The Brier scores are on the studies that it was fitted on."""

    label: str
    cases: int
    brier: tuple[float, float]  # before and after
    threshold: tuple[float | None, float | None]  # None where the finding isn't assessed


def recalibrate(name: str, data: Path, config: str, out: Path, min_cases: int, overwrite: bool = False) -> list[Change]:
    """On the training and validation splits, less the studies that the model was trained on. Test is left to score."""
    check_vacant(out, overwrite, "reliability.png")
    splits = [split for split in ("train", "validation") if split in config_splits(data).get(config, ["train"])]
    seen = checkpoints.trained_ids(name)
    rows = concatenate_datasets([load_studies(data, config, split) for split in splits or ["train"]])
    rows = rows.select([index for index, study in enumerate(rows["study_id"]) if study not in seen])
    if len(rows) < MIN_STUDIES:
        raise InputError(f"{data}: has {len(rows)} studies that {name} wasn't trained on, and {MIN_STUDIES} are needed")
    model, processor = load_xray_model(name)
    if not hasattr(model.config, "calibration"):
        raise InputError(f"{name}: is a {model.config.model_type} model, which has no calibration")

    with torch.inference_mode():
        outputs = [model.outputs(*batch)[:2] for batch in RowFeatures(model, processor, rows).batches(model.device)]
    logits, qualifiers = (torch.cat(part).cpu() for part in zip(*outputs, strict=True))
    truth, true_qualifiers = finding_targets(rows.remove_columns("images").to_list(), model.config.label_names)
    held_out = HeldOut(logits.numpy(), truth.numpy(), qualifier_probabilities(qualifiers), true_qualifiers.numpy())
    names, before = [NORMAL, *model.config.label_names], model.config.calibration
    after = model.config.calibration = fit_calibration(names, held_out, before, min_cases)

    scores = [probabilities(calibration, names, held_out.logits) for calibration in (before, after)]
    shown = [index for index, label in enumerate(names) if before[label]["threshold"] or after[label]["threshold"]]
    curves = {names[index]: (held_out.truth[:, index], scores[0][:, index], scores[1][:, index]) for index in shown}
    source = checkpoints.locate(name) / checkpoints.TRAINING_RECORD
    record = json.loads(source.read_bytes()) if source.exists() else {}
    with replacing(out) as folder:
        checkpoints.save(folder, model, processor)
        record |= seen.adding(rows["study_id"], is_private(rows)).to_record()
        (folder / checkpoints.TRAINING_RECORD).write_text(json.dumps(record), encoding="utf-8")
        plot_reliability(curves, folder / "reliability.png")
        plot_roc(curves, {label: after[label]["threshold"] for label in curves}, folder / "roc.png")
    return [
        Change(
            label,
            int(cases.sum()),
            (float(np.mean((old - cases) ** 2)), float(np.mean((new - cases) ** 2))),
            (before[label]["threshold"], after[label]["threshold"]),
        )
        for label, (cases, old, new) in curves.items()
    ]
