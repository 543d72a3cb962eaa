"""Reliability and ROC curves, a panel for each label that has true and false cases."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve
from sklearn.metrics import auc, roc_curve

Curves = Mapping[str, tuple[Any, Any, Any]]  # by label: the truth, and the probabilities before and after

_COLUMNS = 5


def plot_reliability(curves: Curves, file: Path) -> None:
    for axes, _, (truth, before, after) in _panels(curves, file, "predicted probability", "share that truly has it"):
        for name, scores in (("before", before), ("after", after)):
            observed, predicted = calibration_curve(truth, scores, n_bins=6, strategy="quantile")
            axes.plot(predicted, observed, "o-", label=name, markersize=4)


def plot_roc(curves: Curves, thresholds: Mapping[str, float | None], file: Path) -> None:
    for axes, label, (truth, _, scores) in _panels(curves, file, "false positive rate", "true positive rate"):
        false_rate, true_rate, _ = roc_curve(truth, scores)
        axes.plot(false_rate, true_rate, label=f"AUC {auc(false_rate, true_rate):.2f}")
        if threshold := thresholds[label]:
            axes.plot(*((scores[truth == case] >= threshold).mean() for case in (0, 1)), "o", label="threshold")


def _panels(curves: Curves, file: Path, across: str, up: str) -> Iterator[tuple[Any, str, tuple[Any, Any, Any]]]:
    """The figure is saved once the last panel has been drawn."""
    labels = [label for label, (truth, *_) in curves.items() if 0 < truth.sum() < len(truth)]
    rows = max(1, math.ceil(len(labels) / _COLUMNS))
    figure = Figure(figsize=(3 * _COLUMNS, 3 * rows), layout="constrained")
    for place, label in enumerate(labels, 1):
        axes = figure.add_subplot(rows, _COLUMNS, place)
        axes.set_title(f"{label} ({curves[label][0].sum():.0f})", fontsize=10)
        yield axes, label, curves[label]
        axes.axline((0, 0), slope=1, color="lightgrey", zorder=0)
        axes.legend(fontsize=8)
    figure.supxlabel(across)
    figure.supylabel(up)
    figure.savefig(file, dpi=90)
