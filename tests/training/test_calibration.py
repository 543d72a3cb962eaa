import numpy as np
import pytest

from biodraft.modeling.tmrgm.composition import QUALIFIERS
from biodraft.training.calibration import HeldOut, fit_calibration
from biodraft.training.finding_examples import finding_targets

NAMES = ["normal", "strong", "useless"]


def held_out(studies, seed=0):
    """The first two labels have the probability sigmoid(2 * logit - 1). Sides are right; "slight" is a guess."""
    random = np.random.default_rng(seed)
    logits = random.normal(size=(studies, 3)).astype(np.float32)
    truth = random.random((studies, 3)) < 1 / (1 + np.exp(1 - logits * [2, 2, 0]))
    qualifiers = {kind: np.tile(np.eye(len(values))[0], (studies, 2, 1)) for kind, values in QUALIFIERS.items()}
    sides, severities = random.integers(0, 2, (studies, 2)), random.random((studies, 2)) < 0.1
    qualifiers["side"] = np.eye(3)[sides]
    return HeldOut(logits, truth, qualifiers, np.stack([sides, np.full_like(sides, 2), severities], -1))


def test_the_true_line_is_found_and_a_useless_label_is_not_assessed():
    calibration = fit_calibration(NAMES, held_out(5000), {})
    assert (calibration["strong"]["slope"], calibration["strong"]["intercept"]) == pytest.approx((2, -1), abs=0.15)
    assert 0.3 < calibration["strong"]["threshold"] < 0.45
    assert calibration["strong"]["qualifiers"] == ["side"]
    assert calibration["useless"]["threshold"] is None


def test_a_sensitivity_holds_on_new_studies():
    normal, new = fit_calibration(NAMES, held_out(10_000), {})["normal"], held_out(20_000, seed=1)
    p_normal = 1 / (1 + np.exp(-normal["slope"] * new.logits[:, 0] - normal["intercept"]))
    assert (p_normal[~new.truth[:, 0]] < normal["by_sensitivity"][90]).mean() == pytest.approx(0.9, abs=0.015)


def test_few_cases_leave_an_earlier_threshold_alone():
    earlier = {name: {"slope": 1.0, "intercept": 0.0, "threshold": 0.123} for name in NAMES}
    after = fit_calibration(NAMES, held_out(20), earlier)["useless"]
    assert (after["threshold"], after["slope"]) == (0.123, pytest.approx(1, abs=0.4))


def test_tags_give_side_zone_and_severity():
    tags = ["Opacity/lung/base/left/mild", "Opacity/lung/base/right", "Nodule/lung/lingula"]
    row = {"normal": False, "finding_labels": ["opacity", "nodule"], "major": tags}
    labels, qualifiers = finding_targets([row], ["opacity", "nodule", "mass"])
    assert labels.tolist() == [[0, 1, 1, 0]]
    assert qualifiers.tolist() == [[[2, 2, 0], [0, 1, -100], [-100] * 3]]
