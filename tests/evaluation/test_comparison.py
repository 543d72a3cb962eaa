import numpy as np
import pytest

from biodraft.evaluation.comparison import Row, compare, derangement
from biodraft.evaluation.fixed_text import best_fixed_text
from biodraft.metrics.score import mean

NOISE = np.random.default_rng(0).normal(size=400)


def row(name, values, **options):
    return Row(name, {"section": {"score": mean(values)}}, **options)


def estimate(rows, groups=range(400)):
    return compare(rows, list(groups))["model"].scores["section"]["score"]


def test_the_interval_is_that_of_a_mean():
    low, high = estimate([row("model", NOISE)]).interval
    assert high - low == pytest.approx(2 * 1.96 * NOISE.std() / 20, rel=0.1)


def test_the_items_of_a_study_are_drawn_together():
    low, high = estimate([row("model", NOISE[:100].repeat(4))], np.arange(100).repeat(4)).interval
    assert high - low == pytest.approx(2 * 1.96 * NOISE[:100].std() / 10, rel=0.1)


def test_the_test_is_paired_and_against_the_best_fair_control():
    controls = [row("weak", NOISE - 1, control=True), row("strong", NOISE, control=True)]
    result = estimate([row("model", NOISE + 0.01), *controls, row("cheat", NOISE + 1, control=True, sees="the answer")])
    assert (result.best_control, result.beats_control, result.difference) == ("strong", True, pytest.approx(0.01))
    assert estimate([row("model", NOISE[::-1] + 0.01), *controls]).beats_control is False


def test_no_item_is_swapped_with_its_own_group():
    groups = list("aabbbcd")
    assert all(groups[donor] != own for own, donor in zip(groups, derangement(groups), strict=True))


def test_the_best_fixed_text_is_the_most_typical():
    assert best_fixed_text(["a mass", "the lungs are clear today", "the lungs are clear", "so the lungs are clear"]) > 0
