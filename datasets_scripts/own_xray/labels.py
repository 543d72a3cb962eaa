"""A study's labels: from the table's column where it is filled in, and else from the report."""

import re

from biodraft.metrics.findings import findings_from_tags
from biodraft.metrics.labeller import label_report, reads_as_normal, stated_findings

_NORMAL = ("normal", "no finding", "no findings", "none", "negative")


def study_labels(cell: str, report: str) -> tuple[list[str], list[str], bool]:
    """The tags as written, the findings that they mean, and whether the study is normal."""
    tags = [tag for piece in re.split(r"[;|\n]", cell.strip("[]")) for tag in _tags(piece)]
    if not tags:
        return [], stated_findings(report), reads_as_normal(report)
    findings = sorted({finding for tag in tags for finding in _findings(tag)})
    return tags, findings, not findings


def _tags(piece: str) -> list[str]:
    """A comma parts tags, except inside a MeSH name such as "Catheters, Indwelling"."""
    parts = [piece] if "/" in piece or findings_from_tags([piece]) else piece.split(",")
    return [tag for part in parts if (tag := " ".join(part.strip("'\" ").replace("_", " ").split()))]


def _findings(tag: str) -> list[str]:
    if tag.lower() in _NORMAL:
        return []
    if known := findings_from_tags([tag]):
        return known
    if read := label_report(tag):  # another name for one of ours, or a denial such as "no effusion"
        return [finding for finding, status in read.items() if status != "absent"]
    return [tag.partition("/")[0].lower()]
