"""Systems beside controls: a bootstrap interval for every score, and a paired test against the best control."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any

import numpy as np

from biodraft import __version__
from biodraft.checkpoints.provenance import TrainedIds
from biodraft.metrics.score import Array, Score

_RESAMPLES_AT_ONCE = 100  # bounds the memory that the weights take


@dataclass(frozen=True)
class Row:
    """A system or a control, scored on the same items as every other row."""

    name: str
    scores: Mapping[str, Mapping[str, Score | int]]  # by section, then by name; an int is a count, shown as it is
    control: bool = False
    sees: str = ""  # what it sees that the model doesn't, such as "the answer"; such a row is never the best control


@dataclass(frozen=True)
class Estimate:
    value: float  # NaN where the items don't define it
    interval: tuple[float, float] | None = None  # 95%
    deviation: float | None = None  # among items
    best_control: str | None = None
    difference: float | None = None  # from the best control
    p: float | None = None  # two-sided
    beats_control: bool | None = None  # better, at p < 0.05


@dataclass(frozen=True)
class Result:
    name: str
    control: bool
    sees: str
    scores: dict[str, dict[str, Estimate]]  # by section, then by name


@dataclass(frozen=True)
class Table:
    rows: dict[str, Result]
    signature: str
    warnings: Sequence[str] = ()
    details: Collection[str] = ()  # sections too long to print for every control
    predictions: Sequence[Mapping[str, Any]] = field(default=(), repr=False)  # each with `id` and `prediction`


def compare(rows: Sequence[Row], groups: Sequence[Hashable], resamples: int = 1000, seed: int = 0) -> dict[str, Result]:
    """Estimate every score. `groups` names each item's study or paper, whose items are drawn together."""
    scores = {
        (row.name, section, name): score
        for row in rows
        for section, named in row.scores.items()
        for name, score in named.items()
        if isinstance(score, Score)
    }
    batches = [
        {key: score.resampled(weights) for key, score in scores.items()}
        for weights in _bootstrap_weights(groups, resamples, seed)
    ]
    samples = {key: np.concatenate([batch[key] for batch in batches]) for key in scores}
    values = {key: score.value for key, score in scores.items()}
    fair_controls = [row.name for row in rows if row.control and not row.sees]

    def estimate(row: Row, section: str, name: str) -> Estimate:
        score, key = row.scores[section][name], (row.name, section, name)
        if not isinstance(score, Score):
            return Estimate(score)
        alone = Estimate(values[key], _interval(samples[key]), score.deviation)
        rivals = [(control, section, name) for control in fair_controls]
        rivals = [rival for rival in rivals if not np.isnan(values.get(rival, np.nan))]
        if row.control or score.better is None or not rivals or np.isnan(alone.value):
            return alone
        sign = 1 if score.better == "higher" else -1
        best = max(rivals, key=lambda rival: sign * values[rival])
        difference, p = values[key] - values[best], _p_value(samples[key] - samples[best])
        beats = sign * difference > 0 and p < 0.05
        return replace(alone, best_control=best[0], difference=difference, p=p, beats_control=beats)

    return {
        row.name: Result(
            row.name,
            row.control,
            row.sees,
            {section: {name: estimate(row, section, name) for name in named} for section, named in row.scores.items()},
        )
        for row in rows
    }


def signature(settings: Mapping[str, object], libraries: Sequence[str]) -> str:
    """Everything that two tables must share before their scores are compared. A setting of None is left out."""
    parts = {**settings, "biodraft": __version__, **{library: version(library) for library in libraries}}
    return "|".join(f"{name}:{value}" for name, value in parts.items() if value is not None)


def overlap_warnings(trained: TrainedIds, scored: Collection[str], unit: str) -> list[str]:
    """A warning if the model was trained on any of the scored `unit` ("studies" or "papers"), or doesn't say."""
    if not trained:
        return [f"the model doesn't list the {unit} that it was trained on, so overlap was not checked"]
    seen = [each for each in set(scored) if each in trained]
    if not seen:
        return []
    return [f"the model was trained on {len(seen)} of the {len(set(scored))} {unit} scored here: scores are inflated"]


def derangement(groups: Sequence[Hashable], seed: int = 0) -> list[int]:
    """For each item, a random item of another group. No two groups draw on the same one. Needs two groups."""
    members: dict[Hashable, list[int]] = {}
    for index, group in enumerate(groups):
        members.setdefault(group, []).append(index)
    if len(members) < 2:
        raise ValueError("a derangement needs at least two groups")
    lists = list(members.values())
    ring = [lists[position] for position in np.random.default_rng(seed).permutation(len(lists))]
    donors = {
        index: others[place % len(others)]
        for own, others in zip(ring, ring[1:] + ring[:1], strict=True)
        for place, index in enumerate(own)
    }
    return [donors[index] for index in range(len(groups))]


def _bootstrap_weights(groups: Sequence[Hashable], resamples: int, seed: int) -> Iterator[Array]:
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    group_of_item = [numbers[group] for group in groups]
    random = np.random.default_rng(seed)
    for done in range(0, resamples, _RESAMPLES_AT_ONCE):
        size = min(_RESAMPLES_AT_ONCE, resamples - done)
        draws = random.multinomial(len(numbers), np.full(len(numbers), 1 / len(numbers)), size)
        yield draws[:, group_of_item].astype(float)


def _interval(samples: Array) -> tuple[float, float] | None:
    if np.isnan(samples).all():
        return None
    low, high = np.nanpercentile(samples, [2.5, 97.5])
    return float(low), float(high)


def _p_value(differences: Array) -> float:
    """The paired bootstrap: twice the share of resamples on the rarer side of zero, and never zero itself."""
    defined = differences[~np.isnan(differences)].round(12)
    rarer = min(int((defined <= 0).sum()), int((defined >= 0).sum()))
    return min(1.0, 2 * (rarer + 1) / (len(defined) + 1))
