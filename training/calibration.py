"""From the finding reporter's logits on studies that it hasn't seen to its probabilities and thresholds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from sklearn.metrics import precision_recall_curve, roc_auc_score

from biodraft.modeling.tmrgm.composition import QUALIFIERS
from biodraft.modeling.tmrgm.decisions import SURE
from biodraft.modeling.tmrgm.modeling_finding_reporter import IGNORED

MIN_CASES = 25
MIN_AUC, MIN_F1 = 0.7, 0.2  # for a finding to be assessed
MIN_RIGHT, MIN_SKILL = 0.6, 0.65  # for its side, zone or severity to be stated, among the studies where it is called
_MIN_STATED = 12

Array = NDArray[Any]
Entry = dict[str, Any]


@dataclass(frozen=True)
class HeldOut:
    """Studies with the outputs of a model that wasn't trained on them. Labels start with "normal"."""

    logits: Array  # [studies, labels]
    truth: Array
    qualifiers: Mapping[str, Array]  # by kind, probabilities as [studies, findings, values]
    true_qualifiers: Array  # [studies, findings, kinds]


def fit_calibration(
    names: Sequence[str], held_out: HeldOut, earlier: Mapping[str, Entry], min_cases: int = MIN_CASES
) -> dict[str, Entry]:
    """With few cases of a label, its `earlier` calibration moves little, and its threshold stays."""
    calibration = {}
    for index, name in enumerate(names):
        logits, truth, before = (
            held_out.logits[:, index].astype(float),
            held_out.truth[:, index] > 0,
            earlier.get(name, {}),
        )
        slope, intercept = _platt(logits, truth, before)
        entry = calibration[name] = {
            "threshold": None if index else 0.5,
            **before,
            "slope": slope,
            "intercept": intercept,
        }
        scores, enough = expit(slope * logits + intercept), min(truth.sum(), (~truth).sum()) >= min_cases
        if index == 0 and (enough or not before):
            entry["by_sensitivity"] = _by_sensitivity(scores[~truth])
        elif index and enough:
            entry |= _operating_point(scores, truth)
            called = scores >= (entry["threshold"] or 1)
            entry["qualifiers"] = _reliable_qualifiers(held_out, index - 1, called, before.get("qualifiers", ()))
    return calibration


def _platt(logits: Array, truth: Array, before: Entry) -> tuple[float, float]:
    """Logistic regression on the logit, with a normal prior. Prevalence varies among hospitals more than skill does."""
    prior = np.array([before.get("slope", 1.0), before.get("intercept", 0.0)])
    deviation = np.array([0.25, 1.0] if before else [1.0, 5.0])

    def loss(line: Array) -> float:
        fitted = log_expit(np.where(truth, 1, -1) * (line[0] * logits + line[1])).sum()
        return float((((line - prior) / deviation) ** 2).sum() / 2 - fitted)

    slope, intercept = minimize(loss, prior, bounds=[(0.01, None), (None, None)]).x
    return round(float(slope), 4), round(float(intercept), 4)


def _operating_point(scores: Array, truth: Array) -> Entry:
    """Half the best F1 is the threshold that reaches it (Lipton et al. 2014), and far steadier than a searched one."""
    precision, recall, _ = precision_recall_curve(truth, scores)
    f1, auc = (
        float((2 * precision * recall / (precision + recall).clip(1e-9)).max()),
        float(roc_auc_score(truth, scores)),
    )
    threshold = round(f1 / 2, 4) if auc >= MIN_AUC and f1 >= MIN_F1 else None
    return {"threshold": threshold, "cases": int(truth.sum()), "auc": round(auc, 3)}


def _by_sensitivity(abnormal_scores: Array) -> list[float]:
    """One standard error on the safe side, since the share is a floor."""
    shares = np.linspace(0, 1, 101)
    if not len(abnormal_scores):
        return [1.0] * len(shares)
    safe = (shares + np.sqrt(shares * (1 - shares) / len(abnormal_scores))).clip(max=1)
    return list(np.quantile(abnormal_scores, safe).round(4).tolist())


def _reliable_qualifiers(held_out: HeldOut, finding: int, called: Array, before: Sequence[str]) -> list[str]:
    reliable = []
    for place, kind in enumerate(QUALIFIERS):
        odds, truth = held_out.qualifiers[kind][:, finding], held_out.true_qualifiers[:, finding, place]
        known = called & (truth != IGNORED)
        stated = known & (odds.max(-1) >= SURE)
        if stated.sum() >= _MIN_STATED:
            right = (odds.argmax(-1) == truth)[stated].mean() >= MIN_RIGHT
            reliable += [kind] if right and _skill(odds[known], truth[known]) >= MIN_SKILL else []
        elif kind in before:
            reliable.append(kind)
    return reliable


def _skill(odds: Array, truth: Array) -> float:
    """The mean AUC of the values. Always saying "mild" is mostly right, and tells nothing about the film."""
    values = [value for value in np.unique(truth) if _MIN_STATED / 2 <= (truth == value).sum() < len(truth)]
    return float(np.mean([roc_auc_score(truth == value, odds[:, value]) for value in values] or 0.5))
