"""From a table of reports and a folder of films to a dataset that is split by patient."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import datasets
from datasets.arrow_writer import ArrowWriter
from tqdm.auto import tqdm

from biodraft.datasets_scripts.hashed_splits import split_of
from biodraft.datasets_scripts.own_xray.labels import study_labels
from biodraft.datasets_scripts.storage import SPLITS, write_dataset
from biodraft.datasets_scripts.workspace import workspace
from biodraft.datasets_scripts.xray_rows import FEATURES, stored_png
from biodraft.documents.errors import InputError
from biodraft.documents.film_folder import FilmFolder
from biodraft.documents.folders import check_vacant
from biodraft.documents.radiograph import read_radiograph
from biodraft.documents.report_sections import split_report
from biodraft.documents.study_table import id_key, read_studies
from biodraft.metrics.protocols import scored_text

_NEEDED = (("patient",), ("study", "images"), ("report", "findings", "impression"))
_CARD = """# Chest radiographs and their reports

Built with `biodraft data xray`. **This holds patient data**: the reports are as written, and the ids are the table's.
The images are pixels only, but text that was burnt into them is still there.

Patients are split 80/10/10 by a hash of their id. `finding_labels` come from the table's labels, which `major` keeps as
written, and where it has none from biodraft's rule-based labeller.
"""

StoreFilm = Callable[[tuple[Path, int]], bytes]


@dataclass(frozen=True)
class _Study:
    id: str
    patient: str
    findings: str
    impression: str
    labels: str
    films: Sequence[Path]


def build(out: Path, table: Path, images: Path, columns: Mapping[str, str], overwrite: bool = False) -> dict[str, int]:
    """Returns what was read, dropped and kept. Each dropped study is named on stderr."""
    check_vacant(out, overwrite, "study/train-*.parquet")
    folder, by_study = FilmFolder(images), defaultdict(list)
    for number, row in enumerate(read_studies(table, columns, _NEEDED), 1):
        row["id"] = row.get("study") or f"row {number}"
        by_study[id_key(row["id"])].append(row)
    counts = Counter({"studies in the table": len(by_study)})

    def drop(study: str, reason: str, detail: str = "") -> None:
        counts[f"dropped, {reason}"] += 1
        tqdm.write(f"dropped study {study}: {detail or reason}", file=sys.stderr)

    studies = []
    for rows in by_study.values():
        try:
            studies.append(_study(rows, folder))
        except LookupError as error:
            drop(rows[0]["id"], str(error))
    owners = defaultdict(set)
    for study in studies:
        for film in study.films:
            owners[film].add(id_key(study.patient))

    def readable(stored: StoreFilm) -> Iterator[dict[str, Any]]:
        for study in tqdm(studies, "images", unit=" studies", leave=False, disable=None):
            if any(len(owners[film]) > 1 for film in study.films):
                drop(study.id, "an image is listed for two patients")
                continue
            try:
                yield _row(study, folder.root, stored)
            except InputError as error:
                drop(study.id, "an image can't be read", str(error))

    with workspace(out) as work:
        splits = _by_split(readable(work.remembered(_stored, "film")), work.scratch)
        write_dataset(out, {"study": splits}, _CARD, {"task_categories": ["image-to-text"]})
        kept = {split: len(splits.get(split, ())) for split in SPLITS}
    return {**counts, "films that no usable row names": len(set(folder.files) - set(owners)), **kept}


def _study(rows: Sequence[Mapping[str, str]], folder: FilmFolder) -> _Study:
    """A table may give a study one row, or a row for each image. A `LookupError` says why it can't be used."""
    patients = {id_key(row["patient"]) for row in rows} - {""}
    reports = set(map(_sections, rows)) - {("", "")}
    for what, values in (("patient", patients), ("report", reports)):
        if len(values) != 1:
            raise LookupError(f"its rows differ in their {what}" if values else f"no {what}")
    films = list(dict.fromkeys(film for row in rows for film in folder.of_row(row)))
    patient = next(row["patient"] for row in rows if row["patient"])
    labels = ";".join(dict.fromkeys(row.get("labels", "") for row in rows))
    return _Study(rows[0]["id"], patient, *reports.pop(), labels, films)


def _sections(row: Mapping[str, str]) -> tuple[str, str]:
    findings, impression = split_report(row.get("findings") or row.get("report", ""))
    return findings, " ".join(filter(None, split_report(row.get("impression", "")))) or impression


def _stored(film: tuple[Path, int]) -> bytes:
    """Its time of change is there only so that a mended file is read again."""
    return stored_png(read_radiograph(film[0]).image)


def _row(study: _Study, root: Path, stored: StoreFilm) -> dict[str, Any]:
    tags, findings, normal = study_labels(study.labels, f"{study.findings}. {study.impression}")
    return {
        "id": study.id,
        "study_id": study.id,
        "patient_id": study.patient,
        "images": [{"bytes": stored((film, film.stat().st_mtime_ns)), "path": None} for film in study.films],
        "image_ids": [film.relative_to(root).as_posix() for film in study.films],
        "findings": study.findings,
        "impression": study.impression,
        "reference": scored_text(study.findings, study.impression, "tmrgm"),
        "labels": ["normal"] if normal else findings,
        "major": tags,
        "finding_labels": findings,
        "normal": normal,
    }


def _by_split(rows: Iterator[dict[str, Any]], work: Path) -> dict[str, datasets.Dataset]:
    """Through files, since an archive's images don't fit in memory."""
    features = datasets.Features({**FEATURES, "patient_id": datasets.Value("string")})
    writers = {}
    for row in rows:
        if (split := split_of(id_key(row["patient_id"]))) not in writers:
            writers[split] = ArrowWriter(features=features, path=str(work / split), writer_batch_size=100)
        writers[split].write(features.encode_example(row))
    for writer in writers.values():
        writer.finalize()
    return {split: datasets.Dataset.from_file(str(work / split)) for split in SPLITS if split in writers}
