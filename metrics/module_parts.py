"""What the `evaluate` modules share."""

from collections.abc import Mapping
from typing import Any

import datasets
import evaluate

from biodraft.metrics.score import Score, check_columns

TEXT = datasets.Value("string")


class Checked:
    """Put before `evaluate.Metric`, which would take a bare string for a list of letters."""

    def add_batch(self, **columns: Any) -> None:
        """Add a list for each of the metric's inputs."""
        check_columns(**columns)
        super().add_batch(**columns)  # type: ignore[misc]


def described(module: object, **columns: Any) -> evaluate.MetricInfo:
    return evaluate.MetricInfo(description=module.__doc__, citation="", features=datasets.Features(columns))


def texts(*columns: list[str | None]) -> list[list[str]]:
    """A missing text is an empty one."""
    return [[text or "" for text in column] for column in columns]


def numbers(scores: Mapping[str, Score | int]) -> dict[str, float]:
    """Each score's value, and beside a mean of items its standard deviation."""
    result: dict[str, float] = {}
    for name, score in scores.items():
        result[name] = score.value if isinstance(score, Score) else score
        if isinstance(score, Score) and score.deviation is not None:
            result[f"{name}_std"] = score.deviation
    return result
