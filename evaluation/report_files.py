"""A system's answers as the rows of a predictions file, and back."""

import json
import math
from pathlib import Path
from typing import Any

from biodraft.documents.errors import InputError
from biodraft.documents.tables import Record
from biodraft.evaluation.matching import Entry
from biodraft.evaluation.report_scores import Answer, Case, report_text

_DECISIONS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def saved_answer(answer: Answer, case: Case) -> Record:
    given = {
        "normal": answer.normal,
        "p_normal": answer.p_normal,
        "called": None if answer.called is None else list(answer.called),
        "labels": {label: float(f"{score:.7g}") for label, score in answer.labels.items()} or None,
    }
    return {"id": case.id, "prediction": answer.text, "reference": case.text} | {
        name: value for name, value in given.items() if value is not None
    }


def read_answer(path: Path, entry: Entry, protocol: str) -> Answer:
    """Only a row that has `p_normal`, or scores for its labels, is taken to give a decision or labels of its own.

    A bare `normal` or `labels` beside a prediction is more often the dataset's own column, and so the truth.
    """
    fields = {name: value for name, value in entry.fields.items() if value not in (None, "")}
    text = report_text(entry.text, entry.impression, protocol)
    try:
        labels = _scored_labels(_unpacked(fields.get("labels")))
        called = [str(finding) for finding in _unpacked(fields["called"])] if "called" in fields else None
        if "p_normal" not in fields:
            return Answer(text, labels=labels, called=called)
        p_normal = _number(fields["p_normal"])
        normal = _DECISIONS[str(fields.get("normal", p_normal >= 0.5)).lower()]
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path}: {entry.id or 'an item'} has a `normal`, `p_normal`, `labels` or `called` that can't be read: "
            f"{str(error)[:80]}"
        ) from error
    return Answer(text, normal, p_normal, labels, called)


def _unpacked(value: Any) -> Any:
    """A CSV cell holds a list as JSON."""
    return json.loads(value) if isinstance(value, str) and value.startswith(("{", '["', "[{", "[]")) else value


def _scored_labels(labels: Any) -> dict[str, float]:
    if isinstance(labels, list) and all(isinstance(label, dict) for label in labels):
        labels = {label["label"]: label["score"] for label in labels}
    if not isinstance(labels, dict):
        return {}
    scores = {str(label).lower(): _number(score) for label, score in labels.items()}
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def _number(value: Any) -> float:
    number = float(str(value).replace(",", "."))
    if not math.isfinite(number):
        raise ValueError(f"{value} is not a score")
    return number
