"""The collection as Open-i, Kaggle and R2Gen each lay it out."""

import csv
import html
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lxml import etree
from tqdm.auto import tqdm

from biodraft.datasets_scripts.workspace import Workspace
from biodraft.datasets_scripts.xray_rows import STORED_SIDE, stored_png
from biodraft.documents import downloads
from biodraft.documents.errors import InputError, existing, first_line
from biodraft.documents.files import iter_files
from biodraft.documents.radiograph import parse_radiograph

OPEN_I = "https://openi.nlm.nih.gov/imgs/collections"

Skip = Callable[[InputError], None]


@dataclass(frozen=True)
class Report:
    number: int
    findings: str
    impression: str = ""
    major: tuple[str, ...] = ()  # coded by people
    automatic: tuple[str, ...] | None = None  # coded by MTI; None in a layout that lacks them
    image_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class R2GenStudy:
    id: str
    split: str
    report: Report


def download(name: str) -> Path:
    return downloads.download(f"{os.environ.get('BIODRAFT_OPEN_I_URL', OPEN_I)}/{name}")


def image_id(name: str) -> str | None:
    """One id for `CXR1_1_IM-0001-3001.png` and Kaggle's `1_IM-0001-3001.dcm.png`. R2Gen's end in `/0` or `/1`."""
    match = re.search(r"(\d+_IM-[\d-]*\d(?:/\d)?)(?:\.\w+)*$", name.replace("\\", "/"))
    return f"CXR{match[1]}" if match else None


def report_number(identifier: str) -> int:
    return int(identifier.removeprefix("CXR").partition("_")[0])


def read_reports(path: Path, skip: Skip) -> list[Report]:
    if path.suffix.lower() == ".csv":
        path = existing(path).parent
    if (path / "indiana_reports.csv").exists():
        return _kaggle_reports(path)
    reports = {}
    for name, data in iter_files([path], (".xml",)):
        try:
            report = _open_i_report(data)
            reports[report.number] = report
        except (etree.XMLSyntaxError, ValueError) as error:
            skip(InputError(f"{name}: not an Open-i report: {first_line(error)}"))
    if not reports:
        raise InputError(f"{path}: holds neither Open-i's XML reports nor Kaggle's indiana_reports.csv")
    return [reports[number] for number in sorted(reports)]


def _open_i_report(data: bytes) -> Report:
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    if not (identifier := root.xpath("string(uId/@id)")):
        raise ValueError("it has no uId")
    return Report(
        number=report_number(identifier),
        findings=_tidy(root.xpath("string(.//AbstractText[@Label='FINDINGS'])")),
        impression=_tidy(root.xpath("string(.//AbstractText[@Label='IMPRESSION'])")),
        major=tuple(map(_tidy, root.xpath("MeSH/major/text()"))),
        automatic=tuple(map(_tidy, root.xpath("MeSH/automatic/text()"))),
        image_ids=tuple(filter(None, map(image_id, root.xpath("parentImage/@id")))),
    )


def _kaggle_reports(folder: Path) -> list[Report]:
    images = defaultdict(list)
    for row in _kaggle_table(folder / "indiana_projections.csv", ("uid", "filename")):
        images[int(row["uid"])].append(image_id(row["filename"]))
    return [
        Report(
            number=int(row["uid"]),
            findings=_tidy(row["findings"]),
            impression=_tidy(row["impression"]),
            major=tuple(filter(None, map(_tidy, row["MeSH"].split(";")))),
            image_ids=tuple(filter(None, images[int(row["uid"])])),
        )
        for row in _kaggle_table(folder / "indiana_reports.csv", ("uid", "MeSH", "findings", "impression"))
    ]


def _kaggle_table(path: Path, columns: tuple[str, ...]) -> list[dict[str, str]]:
    try:
        with existing(path).open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.DictReader(file, restval="") if any(row.values())]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path}: not Kaggle's comma-separated UTF-8 table: {first_line(error)}") from error
    if not rows or not set(columns) <= set(rows[0]):
        raise InputError(f"{path}: not Kaggle's comma-separated table, whose first row names {', '.join(columns)}")
    if bad := [row["uid"] for row in rows if not row["uid"].strip().isdecimal()]:
        raise InputError(f"{path}: the uid {bad[0]!r} is not a report number")
    return rows


def read_r2gen(path: Path) -> list[R2GenStudy]:
    data = existing(path).read_bytes()
    try:
        annotation = json.loads(data)
        return [
            R2GenStudy(row["id"], split, Report(report_number(row["id"]), _tidy(row["report"])))
            for theirs, split in {"train": "train", "val": "validation", "test": "test"}.items()
            for row in annotation[theirs]
        ]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not R2Gen's annotation file ({error!r})") from error


def stage_images(path: Path, work: Workspace, skip: Skip) -> dict[str, Path]:
    """Check each image and copy it into the workspace, since an archive can only be read in its own order."""
    staged: dict[str, Path] = {}
    stored, files = work.remembered(_stored, "image"), iter_files([path], (".png", ".jpg", ".jpeg", ".dcm"), skip)
    for name, data in tqdm(files, "images", leave=False, disable=None):
        if not (identifier := image_id(name)) or identifier in staged:
            continue
        try:
            image = stored((name, data))
        except InputError as error:
            skip(error)
            continue
        staged[identifier] = work.scratch / str(len(staged))
        staged[identifier].write_bytes(image)
    if not staged:
        raise InputError(f"{path}: holds no image named like the collection's, such as CXR25_IM-1024-2001.png")
    return staged


def _stored(file: tuple[str, bytes]) -> bytes:
    name, data = file
    image = parse_radiograph(name, data).image
    return data if min(image.size) <= STORED_SIDE and not name.lower().endswith(".dcm") else stored_png(image)


def _tidy(text: str) -> str:
    return " ".join(re.sub(r"(?i)<br\s*/?>", " ", html.unescape(text)).split())
