"""A table as text, Markdown or JSON."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from biodraft.evaluation.comparison import Estimate, Result, Table

Grid = list[list[str]]  # a header, then rows

_SCORES_PER_LINE = 4  # keeps text within a wide terminal


def render(table: Table, style: str = "text") -> str:
    """`style` is "text", "markdown" or "json"."""
    if style == "json":
        rows = [_defined(asdict(row)) for row in table.rows.values()]
        return json.dumps({"signature": table.signature, "warnings": list(table.warnings), "rows": rows})
    notes = [
        "In brackets: the 95% bootstrap interval. p: a paired bootstrap test against the best control on that score.",
        *(f"† {row.name} sees {row.sees}, so it is left out of the test." for row in table.rows.values() if row.sees),
        *(f"Warning: {warning}." for warning in table.warnings),
    ]
    if style == "markdown":
        return "\n\n".join([*map(markdown_grid, _grids(table, None)), *notes, f"Signature: `{table.signature}`"])
    return "\n\n".join([*map(_text, _grids(table, _SCORES_PER_LINE)), "\n".join([*notes, table.signature])])


def _grids(table: Table, scores_per_line: int | None) -> Iterator[Grid]:
    for section in dict.fromkeys(section for row in table.rows.values() for section in row.scores):
        rows = [row for row in table.rows.values() if row.scores.get(section)]
        names = list(dict.fromkeys(name for row in rows for name in row.scores[section]))
        if section in table.details:
            yield from (_detail(table, section, row) for row in rows if not row.control)
        elif names:
            step = scores_per_line or len(names)
            yield from (_block(section, rows, names[start : start + step]) for start in range(0, len(names), step))


def _block(section: str, rows: Sequence[Result], names: Sequence[str]) -> Grid:
    grid, tests = [[section, *names]], []
    for row in rows:
        estimates = [row.scores[section].get(name) for name in names]
        grid.append([row.name + (" †" if row.sees else ""), *map(_cell, estimates)])
        if any(verdicts := [_verdict(estimate) for estimate in estimates]):
            tests.append([f"{row.name} - best control", *verdicts])
    return grid + tests


def _detail(table: Table, section: str, row: Result) -> Grid:
    grid = [[section, row.name, "best control", "difference"]]
    for name, estimate in row.scores[section].items():
        best = table.rows[estimate.best_control].scores[section][name] if estimate.best_control else None
        grid.append([name, _cell(estimate), _cell(best), _verdict(estimate)])
    return grid


def _cell(estimate: Estimate | None) -> str:
    if estimate is None or math.isnan(estimate.value):
        return "-"
    if estimate.interval is None:
        return f"{estimate.value:g}"
    digits = 1 if estimate.value >= 10 else 3
    low, high = estimate.interval
    deviation = "" if estimate.deviation is None else f" sd {estimate.deviation:.{digits}f}"
    return f"{estimate.value:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]{deviation}"


def _verdict(estimate: Estimate | None) -> str:
    if estimate is None or estimate.p is None:
        return ""
    word = " better" if estimate.beats_control else " worse" if estimate.p < 0.05 else ""
    return f"{estimate.difference:+.3f} p={estimate.p:.3f}{word}"


def _text(grid: Grid) -> str:
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    lines = [grid[0], ["-" * width for width in widths], *grid[1:]]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def markdown_grid(grid: Grid) -> str:
    lines = [grid[0], ["---"] * len(grid[0]), *grid[1:]]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _defined(value: Any) -> Any:
    """JSON has no NaN, and a field that doesn't apply is only noise."""
    if isinstance(value, dict):
        return {key: _defined(inner) for key, inner in value.items() if inner is not None}
    return None if isinstance(value, float) and math.isnan(value) else value
