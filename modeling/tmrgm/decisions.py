"""From the finding reporter's logits for a study to its draft."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .composition import QUALIFIERS, Call, compose, without_repeats
from .configuration_tmrgm import NORMAL
from .drafts import Draft, Grid, ranked_labels

UNLIKELY = 0.1  # a finding is denied only under this probability, and under half its threshold
SURE = 0.6  # a side, zone or severity is stated from this probability up

Calibration = Mapping[str, Mapping[str, Any]]


def probabilities(calibration: Calibration, names: Sequence[str], logits: NDArray[Any]) -> NDArray[np.float64]:
    slopes, intercepts = (np.array([calibration[name][part] for name in names]) for part in ("slope", "intercept"))
    return np.asarray(1 / (1 + np.exp(-(slopes * logits + intercepts).clip(-30, 30))))


def decide(
    config: Any,
    logits: NDArray[Any],
    qualifiers: Mapping[str, NDArray[Any]],
    heatmaps: Grid,
    frontal: bool,
    sensitivity: float | None,
) -> Draft:
    """`logits` start with "normal". `qualifiers` are [findings, values], and `heatmaps` [findings, views, ...]."""
    names, calibration = config.label_names, config.calibration
    p_normal, *scores = probabilities(calibration, [NORMAL, *names], logits).tolist()
    thresholds = {name: threshold for name in names if (threshold := calibration[name].get("threshold"))}

    def described(index: int) -> Call:
        # A lateral view can't tell left from right.
        stated = [kind for kind in calibration[names[index]].get("qualifiers", ()) if frontal or kind != "side"]
        odds = {kind: qualifiers[kind][index] for kind in stated}
        sure = {kind: QUALIFIERS[kind][each.argmax()] for kind, each in odds.items() if each.max() >= SURE}
        return Call(names[index], scores[index], heatmaps[index], sure)

    assessed = [described(index) for index, name in enumerate(names) if name in thresholds]
    calls = without_repeats(
        [call for call in assessed if call.probability >= thresholds[call.finding]], config.phrasebook
    )
    normal = not calls and p_normal >= _normal_threshold(calibration[NORMAL], sensitivity)
    unlikely = [call.finding for call in assessed if call.probability < min(UNLIKELY, thresholds[call.finding] / 2)]
    nearest = max(assessed, key=lambda call: call.probability / thresholds[call.finding], default=None)
    doubt = None if normal or calls else nearest
    sentences = compose(config, normal, calls, unlikely, doubt, frontal)
    called, weak = tuple(call.finding for call in calls), tuple(name for name in names if name not in thresholds)
    return Draft(normal, p_normal, ranked_labels(names, scores), sentences, called, weak)


def _normal_threshold(calibration: Mapping[str, Any], sensitivity: float | None) -> float:
    if sensitivity is None:
        return float(calibration["threshold"])
    table = calibration["by_sensitivity"]
    return float(np.interp(sensitivity, np.linspace(0, 1, len(table)), table))
