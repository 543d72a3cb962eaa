"""Scores for ranked labels (TMRGM's Table 1), for normal against abnormal (its Table 3), and AUC."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from biodraft.metrics.score import Array, Score, check_columns, divide, share

_TOP = (10, 2)
_RECALL_AT = (5, 10, 20)


def ranking_scores(rankings: Sequence[Sequence[str]], truths: Sequence[Collection[str]]) -> dict[str, Score]:
    """Means over the items that have a true label. `rankings` are best first."""
    check_columns(predictions=rankings, references=truths)
    sizes = np.array([len(set(truth)) for truth in truths], dtype=float)

    def hits(top: int) -> Array:
        return np.array(
            [len({*ranking[:top]} & {*truth}) for ranking, truth in zip(rankings, truths, strict=True)], float
        )

    values = {}
    for top in _TOP:
        offered = np.array([len(ranking[:top]) for ranking in rankings], dtype=float)
        values[f"precision_top_{top}"] = divide(hits(top), offered, 0)
        values[f"recall_top_{top}"] = divide(hits(top), sizes, 0)
        values[f"f1_top_{top}"] = divide(2 * hits(top), offered + sizes, 0)
    values |= {f"recall_at_{top}": divide(hits(top), sizes, 0) for top in _RECALL_AT}
    return {name: share(column, sizes > 0) for name, column in values.items()}


def normality_scores(called_normal: Sequence[bool], normal: Sequence[bool]) -> dict[str, Score | int]:
    """TMRGM takes normal as the positive class and clinicians abnormal, so each name says which it is."""
    check_columns(predictions=called_normal, references=normal)
    called, truth = np.array(called_normal, dtype=bool), np.array(normal, dtype=bool)
    # Calling everything normal wins one of these, and the opposite the other, so neither is tested against controls.
    normal_found, abnormal_found = share(called & truth, truth, None), share(~called & ~truth, ~truth, None)
    return {
        "accuracy": share(called == truth, np.ones(len(truth))),
        "clinical_sensitivity": abnormal_found,
        "clinical_specificity": normal_found,
        "tmrgm_sensitivity": normal_found,
        "tmrgm_specificity": abnormal_found,
        "normal_called_normal": int((called & truth).sum()),
        "normal_called_abnormal": int((~called & truth).sum()),
        "abnormal_called_abnormal": int((~called & ~truth).sum()),
        "abnormal_called_normal": int((called & ~truth).sum()),
    }


def auc(confidences: ArrayLike, truth: ArrayLike) -> Score:
    """The chance that a positive item outranks a negative one; a tie counts half."""
    levels = np.asarray(confidences, dtype=float)
    order = np.argsort(levels)
    ties = np.unique(levels[order], return_index=True)[1]
    positive = np.asarray(truth, dtype=bool)[order]

    def resampled(weights: Array) -> Array:
        ordered = weights[:, order]
        positives, negatives = (np.add.reduceat(ordered * kind, ties, axis=1) for kind in (positive, ~positive))
        outranked = negatives.cumsum(axis=1) - negatives / 2
        return divide((positives * outranked).sum(axis=1), positives.sum(axis=1) * negatives.sum(axis=1))

    return Score(resampled, len(levels))


def auc_per_label(confidences: Sequence[Mapping[str, float]], truths: Sequence[Collection[str]]) -> dict[str, Score]:
    """AUC for each predicted label that has true and false cases. A label that an item leaves out ranks last."""
    check_columns(predictions=confidences, references=truths)
    predicted = {label for item in confidences for label in item}
    cases = {label: [label in truth for truth in truths] for label in sorted(predicted & set().union(*truths))}
    return {
        label: auc([item.get(label, -np.inf) for item in confidences], truth)
        for label, truth in cases.items()
        if not all(truth)
    }
