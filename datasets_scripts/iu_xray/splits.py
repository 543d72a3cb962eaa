"""Which studies and images each config keeps, and in which split."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from biodraft.datasets_scripts.iu_xray.sources import R2GenStudy, Report, report_number

PAPER_HELD_OUT = 500  # images in each of validation and test (4.1)


@dataclass(frozen=True)
class Item:
    id: str
    split: str
    report: Report  # with only the images that this item has


@dataclass(frozen=True)
class Selection:
    items: list[Item]
    counts: dict[str, int]  # what each filter dropped or kept, in order


def labels(report: Report) -> list[str]:
    """The paper's semantic labels: MTI's tags, or "normal" where people found nothing to code."""
    tags = report.automatic
    if [tag.lower() for tag in report.major] in (["normal"], ["no indexing"]) and not tags:
        return ["normal"]
    if tags is None:  # a layout without MTI's tags: the coded headings stand in
        tags = tuple(tag.partition("/")[0].strip() for tag in report.major)
    return sorted({tag.lower() for tag in tags})


def by_study(reports: Sequence[Report], images: Mapping[str, Path]) -> Selection:
    views = _views(images)
    written = [report for report in reports if report.findings or report.impression]
    items = [
        Item(f"CXR{report.number}", _study_split(report.number), replace(report, image_ids=views[report.number]))
        for report in written
        if report.number in views
    ]
    counts = {
        "reports read": len(reports),
        "dropped, no text": len(reports) - len(written),
        "dropped, no image": len(written) - len(items),
    }
    return Selection(items, counts)


def _study_split(number: int) -> str:
    return "test" if number % 5 == 0 else "validation" if number % 10 == 1 else "train"


def by_image(reports: Sequence[Report], images: Mapping[str, Path]) -> Selection:
    labelled = [report for report in reports if labels(report)]
    listed = [(image, report) for report in labelled for image in report.image_ids]
    found = sorted(
        (pair for pair in listed if pair[0] in images), key=lambda pair: hashlib.sha256(pair[0].encode()).digest()
    )
    held_out = min(PAPER_HELD_OUT, len(found) // 10)
    splits = ["test"] * held_out + ["validation"] * held_out + ["train"] * (len(found) - 2 * held_out)
    items = [
        Item(image, split, replace(report, image_ids=(image,)))
        for (image, report), split in zip(found, splits, strict=True)
    ]
    counts = {
        "reports read": len(reports),
        "dropped, no labels": len(reports) - len(labelled),
        "reports kept": len(labelled),
        "labels": len({label for report in labelled for label in labels(report)}),
        "image ids": len(listed),
        "dropped, no image file": len(listed) - len(found),
    }
    return Selection(items, counts)


def as_r2gen(studies: Sequence[R2GenStudy], reports: Sequence[Report], images: Mapping[str, Path]) -> Selection:
    """R2Gen's text and split, two views of each study, and the tags of the reports if there are any."""
    views = _views(images)
    tagged = {report.number: report for report in reports}
    items = []
    for study in studies:
        if own := views.get(study.report.number):
            report = tagged.get(study.report.number, study.report)
            report = replace(report, findings=study.report.findings, impression="", image_ids=own[:2])
            items.append(Item(study.id, study.split, report))
    return Selection(items, {"studies listed": len(studies), "dropped, no image": len(studies) - len(items)})


def _views(images: Mapping[str, Path]) -> dict[int, tuple[str, ...]]:
    views: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for image in sorted(images):
        views[report_number(image)] += (image,)
    return dict(views)
