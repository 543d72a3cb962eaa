"""Reports for a whole archive, written as they are made, so that a rerun goes on where it stopped."""

import csv
import io
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from biodraft.documents.errors import InputError
from biodraft.documents.film_folder import FilmFolder
from biodraft.documents.folders import replacing_file
from biodraft.documents.study_table import read_studies
from biodraft.documents.tables import csv_cell
from biodraft.drafting.radiology import Failure, Reporter

Studies = Mapping[str, list[Path] | str]  # each study's films, or why it has none

_CSV_COLUMNS = "study model images normal p_normal findings impression not_assessed labels error notice".split()  # noqa: SIM905


def studies_by_table(folder: FilmFolder, table: Path, columns: Mapping[str, str]) -> Studies:
    studies: dict[str, list[Path] | str] = {}
    for number, row in enumerate(read_studies(table, columns, [("study", "images")]), 1):
        name = row.get("study") or f"row {number}"
        try:
            if isinstance(earlier := studies.get(name, []), list):
                studies[name] = list(dict.fromkeys([*earlier, *folder.of_row(row)]))
        except LookupError as error:
            studies[name] = f"study {name}: {error}"
    return studies


def draft_archive(reporter: Reporter, studies: Studies, out: Path | None) -> Iterator[dict[str, Any]]:
    """Each study's record, once it is in `out`. Studies that have a report there already are passed over."""
    output = _Output(out, reporter.signature) if out else None
    waiting = {name: films for name, films in studies.items() if not (output and output.has(name))}
    done = len(studies) - len(waiting)
    for name, films in tqdm(waiting.items(), "drafting", len(studies), initial=done, unit=" studies", disable=None):
        result = Failure((), films) if isinstance(films, str) else reporter.attempt(films)
        record = {"study": name, "model": reporter.signature, **asdict(result)}
        if output:
            output.append(record)
        yield record


class _Output:
    """A record is one line, so one that a crash cut short is known by its missing end."""

    def __init__(self, path: Path, model: str) -> None:
        if path.suffix.lower() not in (".csv", ".jsonl"):
            raise InputError(f"{path}: --out takes a file that ends in .csv or .jsonl")
        self._path, self._is_csv = path, path.suffix.lower() == ".csv"
        header = self._line(dict(zip(_CSV_COLUMNS, _CSV_COLUMNS, strict=True))) if self._is_csv else ""
        text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
        *lines, torn = text.removeprefix(header).split("\n")
        records = [self._record(line) for line in lines]
        opening = header or '{"study": '
        if not all(records) or not (text.startswith(opening) or (opening.startswith(torn) and not lines)):
            raise InputError(f"{path}: holds something other than biodraft's reports; choose a new file")
        if any(record["model"] != self._cell(model) for record in records):
            raise InputError(f"{path}: was begun with another model or sensitivity; choose a new file")
        # Failed studies are tried again, since their files may have been mended.
        kept = {record["study"]: line for record, line in zip(records, lines, strict=True) if not record.get("error")}
        self._done = set(kept)
        with replacing_file(path) as partial:
            partial.write_text(header + "".join(f"{line}\n" for line in kept.values()), encoding="utf-8")

    def has(self, study: str) -> bool:
        return self._cell(study) in self._done

    def append(self, record: Mapping[str, Any]) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(self._line(record))
            file.flush()
            os.fsync(file.fileno())

    def _cell(self, value: Any) -> Any:
        return csv_cell(" ".join(value.splitlines()) if isinstance(value, str) else value) if self._is_csv else value

    def _line(self, record: Mapping[str, Any]) -> str:
        if not self._is_csv:
            return f"{json.dumps(record)}\n"
        line = io.StringIO()
        csv.writer(line, lineterminator="\n").writerow(self._cell(record.get(name, "")) for name in _CSV_COLUMNS)
        return line.getvalue()

    def _record(self, line: str) -> dict[str, Any]:
        """Empty for a line that isn't ours."""
        with suppress(ValueError, TypeError, csv.Error):
            record = dict(
                zip(_CSV_COLUMNS, next(csv.reader([line])), strict=True) if self._is_csv else json.loads(line)
            )
            if {"study", "model"} <= record.keys():
                return record
        return {}
