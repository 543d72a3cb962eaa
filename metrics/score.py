"""A score as a function of how often each item is drawn, so that a bootstrap never scores a text twice."""

from collections.abc import Callable, Sized
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Better = Literal["higher", "lower"] | None


class ScoreWarning(UserWarning):
    """Something that whoever reads the scores should know."""


@dataclass(frozen=True)
class Score:
    resampled: Callable[[Array], Array]  # item weights [samples, items] -> a value per sample; NaN where undefined
    items: int
    better: Better = "higher"  # None for a description, such as a length
    values: Array | None = None  # each item's own score, where the whole is their mean

    @property
    def value(self) -> float:
        return float(self.resampled(np.ones((1, self.items)))[0])

    @property
    def deviation(self) -> float | None:
        return None if self.values is None else float(self.values.std())

    def among(self, chosen: ArrayLike) -> "Score":
        """The same score over the items where `chosen` is true."""
        mask = np.asarray(chosen, dtype=bool)
        return replace(self, resampled=lambda weights: self.resampled(weights * mask), values=None)


def mean(values: ArrayLike, better: Better = "higher") -> Score:
    """The mean of a score per item, with its standard deviation."""
    column = np.asarray(values, dtype=float)
    return replace(share(column, np.ones(len(column)), better), values=column)


def share(part: ArrayLike, whole: ArrayLike, better: Better = "higher") -> Score:
    """The sum of `part` over the sum of `whole`."""
    statistics = np.column_stack([np.asarray(part, dtype=float), np.asarray(whole, dtype=float)])
    return from_sums(statistics, lambda sums: divide(sums[:, 0], sums[:, 1]), better)


def from_sums(statistics: Array, formula: Callable[[Array], Array], better: Better = "higher") -> Score:
    """A corpus-level score: `formula` of the sums [samples, k] of per-item `statistics` [items, k]."""

    def resampled(weights: Array) -> Array:
        return np.where(weights.any(axis=1), formula(weights @ statistics), np.nan)

    return Score(resampled, len(statistics), better)


def divide(part: Array, whole: Array, otherwise: float = np.nan) -> Array:
    return np.divide(part, whole, out=np.full(np.broadcast(part, whole).shape, otherwise, float), where=whole != 0)


def check_columns(**columns: Any) -> None:
    """Refuse what would otherwise be scored letter by letter, or cut to the shortest list."""
    for name, column in columns.items():
        if isinstance(column, str | bytes) or not isinstance(column, Sized):
            raise ValueError(f"{name} must be a list with one entry per item, not {type(column).__name__}")
        if not len(column):
            raise ValueError(f"{name} is empty")
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{len(column)} {name}" for name, column in columns.items())
        raise ValueError(f"the lists differ in length: {lengths}")
