"""Another system's predictions, or people's references, read from a file and matched to the items being scored."""

import math
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from biodraft.documents.errors import InputError
from biodraft.documents.tables import BARE, Record, read_table
from biodraft.metrics.score import ScoreWarning

# The names that a column goes by, the likeliest first.
PREDICTION = (
    *("prediction", "predictions", "pred", "predicted", "predicted_report", "generated", "generated_report"),
    *("generated_text", "hypothesis", "candidate", "output"),
)
REFERENCE = ("reference", "references", "ref", "reference_report", "ground_truth", "gt", "target", "gold")
REPORT = ("report", "reports", "report_text", BARE)
_EITHER = (*REPORT, "caption", "sentence")
_SECTIONS = ("findings", "impression")
_ID = ("id", "ids", "dicom_id", "image_id", "study_id", "uid", "accession", "accession_number")


@dataclass(frozen=True)
class Entry:
    id: str | None
    text: str  # of a report given in sections, its Findings
    impression: str
    fields: Record  # the whole row


def read_entries(path: Path, own: Sequence[str], split: str | None = None, only: bool = False) -> list[Entry]:
    """The text in the first of the columns `own`. Unless `only`, a report's sections or a plain text stand in."""
    columns = own if only else (*own, *_SECTIONS, *_EITHER)
    records = read_table(path, columns, split)
    present = {name for record in records for name in record}
    column, id_column = _first(columns, present), _first(_ID, present)
    entries = []
    for number, record in enumerate(records, 1):
        if column in _SECTIONS and not only:
            text, impression = (_text(path, number, record.get(section)) for section in _SECTIONS)
        elif column in record:
            text, impression = _text(path, number, record[column]), ""
        else:
            raise InputError(f"{path}: item {number} has no {column!r}")
        identifier = record.get(id_column or "")
        if id_column and identifier in (None, ""):
            raise InputError(f"{path}: item {number} has no {id_column!r}")
        entries.append(Entry(str(identifier).strip() if id_column else None, text, impression, record))
    return entries


def _first(names: Iterable[str], present: set[str]) -> str | None:
    return next((name for name in names if name in present), None)


def _text(path: Path, number: int, value: object) -> str:
    if isinstance(value, list) and len(value) == 1:  # as the COCO tools hold them
        value = value[0]
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if not isinstance(value, str):
        raise InputError(f"{path}: item {number} holds {str(value)[:40]} where one text belongs")
    return value.strip()


def distinct_ids(path: Path, entries: Sequence[Entry]) -> list[str] | None:
    """The entries' ids, or None if the file has none."""
    ids = [entry.id for entry in entries if entry.id is not None]
    if repeated := [identifier for identifier, count in Counter(ids).items() if count > 1]:
        raise InputError(f"{path}: the id {repeated[0]!r} is there more than once")
    return ids or None


def matched_entries(path: Path, ids: Sequence[str] | int, limit: int | None = None, split: str = "test") -> list[Entry]:
    """The predictions for the first `limit` items: by id if both sides have ids, or else in order.

    `ids` names all the items, or counts them if they have no ids.
    """
    entries = read_entries(path, PREDICTION, split)
    if isinstance(ids, int) or not (own := distinct_ids(path, entries)):
        total = ids if isinstance(ids, int) else len(ids)
        if len(entries) not in (total, min(total, limit or total)):
            raise InputError(f"{path}: has {len(entries)} predictions for {total} references, and no ids to match by")
        return entries[:limit]
    by_id, wanted = dict(zip(own, entries, strict=True)), ids[:limit]
    # Scoring only those that are there would let a system leave out its worst.
    if missing := [identifier for identifier in wanted if identifier not in by_id]:
        raise InputError(
            f"{path}: has no prediction for {len(missing)} of the {len(wanted)} items, such as {missing[0]!r} "
            f"(its own first id is {own[0]!r})"
        )
    if extra := len(by_id.keys() - set(ids)):
        warnings.warn(f"{extra} predictions in {path} match no reference, and were left out", ScoreWarning, 2)
    return [by_id[identifier] for identifier in wanted]


def predictions_for(path: Path, ids: Sequence[str], limit: int | None = None) -> list[str]:
    return [entry.text for entry in matched_entries(path, ids, limit)]
