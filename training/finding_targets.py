"""What the finding reporter learns from a study's row."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from biodraft.metrics.findings import findings_from_tags
from biodraft.modeling.tmrgm.composition import QUALIFIERS
from biodraft.modeling.tmrgm.modeling_finding_reporter import IGNORED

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
