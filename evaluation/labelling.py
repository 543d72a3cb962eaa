"""The finding labeller, run over a file of reports."""

from pathlib import Path

from biodraft.documents.errors import InputError
from biodraft.documents.files import decode, read_file
from biodraft.documents.report_sections import split_report
from biodraft.documents.tables import Record, column_name, table_format
from biodraft.evaluation.matching import PREDICTION, REPORT, Entry, read_entries
from biodraft.metrics.findings import FINDINGS
from biodraft.metrics.labeller import label_report


def label_file(path: Path, column: str | None = None, flat: bool = False) -> list[Record]:
    """Each report's findings under "present", "uncertain" and "absent"; if `flat`, a column for each finding."""
    if column:
        entries = read_entries(path, [column_name(column)], only=True)
    elif table_format(path) == "txt":
        entries = [Entry(path.name, decode(str(path), read_file(path)), "", {})]
    else:
        entries = read_entries(path, ("findings", "impression", *REPORT, *PREDICTION))
    if not any(entry.text.strip() or entry.impression for entry in entries):
        raise InputError(f"{path}: holds no report")
    records = []
    for number, entry in enumerate(entries, 1):
        statuses = label_report(". ".join([*split_report(entry.text), entry.impression]))
        found: Record = {finding: statuses.get(finding, "") for finding in FINDINGS}
        if not flat:
            kinds = ("present", "uncertain", "absent")
            found = {kind: [finding for finding in FINDINGS if found[finding] == kind] for kind in kinds}
        records.append({"id": entry.id or str(number), **found})
    return records
