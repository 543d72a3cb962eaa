"""What rebuilding either paper's tables takes: runs that are never repeated, and tables over their seeds."""

import json
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from biodraft.checkpoints import TRAINING_RECORD
from biodraft.documents.errors import InputError
from biodraft.evaluation.comparison import Table
from biodraft.evaluation.rendering import markdown_grid
from biodraft.training.recipe import Recipe

R = TypeVar("R", bound=Recipe)
Scores = dict[str, float]  # by "section/name"
Results = dict[str, Scores]  # by row


def trained(folder: Path, data: Path, recipe: R, train: Callable[[Path, Path, R], object]) -> Path:
    """The run's folder. A finished run is kept, and a broken one resumed."""
    record = folder / TRAINING_RECORD
    if not (folder / "config.json").exists():
        train(data, folder, recipe)
    elif json.loads(record.read_text(encoding="utf-8"))["recipe"] != asdict(recipe):
        raise InputError(f"{folder}: was trained with other settings; choose another --out")
    return folder


def scored(file: Path, evaluate: Callable[[], Table]) -> Results:
    if not file.exists():
        results = {
            row.name: {
                f"{section}/{name}": estimate.value
                for section, estimates in row.scores.items()
                for name, estimate in estimates.items()
            }
            for row in evaluate().rows.values()
        }
        partial = file.with_suffix(".partial")
        partial.write_text(json.dumps(results), encoding="utf-8")
        partial.replace(file)
    return dict(json.loads(file.read_text(encoding="utf-8")))


def table(title: str, columns: Mapping[str, str], rows: Mapping[str, Sequence[Any]]) -> str:
    """`columns` maps headings to scores. A row is the `Scores` of each seed, or a paper's figures in their order."""
    grid = [[title, *columns]]
    for name, row in rows.items():
        if isinstance(row[0], dict):
            grid.append([name, *(_over_seeds([seed[key] for seed in row if key in seed]) for key in columns.values())])
        else:
            grid.append([f"*{name}*", *("-" if figure is None else _figure(figure) for figure in row)])
    return markdown_grid(grid)


def _over_seeds(values: Sequence[float]) -> str:
    if not values:
        return "-"
    spread = f" ± {_figure(statistics.stdev(values))}" if len(set(values)) > 1 else ""
    return _figure(sum(values) / len(values)) + spread


def _figure(value: float) -> str:
    return f"{value:.3f}" if value < 1 else f"{value:.1f}".removesuffix(".0")
