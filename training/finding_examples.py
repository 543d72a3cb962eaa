"""What the finding reporter learns from: each study's patches, labels and qualifiers."""

from collections.abc import Mapping, Sequence
from typing import IO, Any

import numpy as np
import torch
from datasets import Dataset
from torch import Tensor
from tqdm.auto import tqdm

from biodraft.datasets_scripts.hashed_splits import subset_rank
from biodraft.datasets_scripts.xray_rows import patients
from biodraft.drafting.features import RowFeatures
from biodraft.metrics.findings import findings_from_tags
from biodraft.modeling.tmrgm.composition import QUALIFIERS
from biodraft.modeling.tmrgm.modeling_finding_reporter import IGNORED, FindingReporter

# The qualifiers of IU's tags that mean each of ours.
_TAGS = {
    "left": {"left", "lingula"},
    "right": {"right", "middle lobe"},
    "bilateral": {"bilateral"},
    "upper": {"apex", "upper lobe"},
    "mid": {"lingula", "middle lobe", "hilum"},
    "lower": {"base", "lower lobe", "retrocardiac"},
    "slight": {"mild", "borderline", "small"},
    "marked": {"moderate", "severe", "large"},
}


class Examples:
    """A split as `FindingReporter.forward` takes it. Its patches are projected once, into `file`."""

    @torch.no_grad()
    def __init__(self, rows: Dataset, features: RowFeatures, model: FindingReporter, file: IO[bytes]) -> None:
        reports = rows.remove_columns("images").to_list()
        self.labels, self.qualifiers = finding_targets(reports, model.config.label_names)
        self.folds = torch.tensor([subset_rank(patient) % model.config.members for patient in patients(rows)])
        self.ends = np.cumsum([0, *map(len, features.files)])
        shape = (int(self.ends[-1]), features[0].shape[1], model.config.patch_size)
        self.patches, layouts = np.memmap(file, np.float16, "w+", shape=shape), []
        for row in tqdm(range(len(features)), "projecting", leave=False, disable=None):
            patches = model.projection(features[row].to(model.device))[None]
            self.patches[self.ends[row] : self.ends[row + 1]] = patches[0].cpu().numpy()
            layouts.append(model.layouts(patches, patches.new_ones(patches.shape[:2], dtype=torch.bool))[0].cpu())
        self.layouts = torch.cat(layouts)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, row: int) -> dict[str, Tensor]:
        patches = torch.from_numpy(self.patches[self.ends[row] : self.ends[row + 1]]).float()
        return {
            "patches": patches,
            "labels": self.labels[row],
            "qualifiers": self.qualifiers[row],
            "folds": self.folds[row],
        }


def finding_targets(rows: Sequence[Mapping[str, Any]], names: Sequence[str]) -> tuple[Tensor, Tensor]:
    """The labels [studies, "normal" and findings], and the qualifiers [studies, findings, kinds]."""
    labels = [[row["normal"], *(name in row["finding_labels"] for name in names)] for row in rows]
    qualifiers = []
    for row in rows:
        words: dict[str, set[str]] = {}
        for tag in row["major"]:
            for finding in findings_from_tags([tag]):
                words.setdefault(finding, set()).update(part.strip() for part in tag.lower().split("/")[1:])
        qualifiers.append([[_value(kind, words.get(name, set())) for kind in QUALIFIERS] for name in names])
    return torch.tensor(labels, dtype=torch.float32), torch.tensor(qualifiers)


def _value(kind: str, words: set[str]) -> int:
    values = QUALIFIERS[kind]
    found = [index for index, value in enumerate(values) if words & _TAGS[value]]
    if kind == "side" and len(found) > 1:
        return values.index("bilateral")
    return found[0] if len(found) == 1 else IGNORED
