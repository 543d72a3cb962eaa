"""`biodraft report`."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from biodraft.checkpoints import DEFAULT_XRAY
from biodraft.cli.arguments import Commands, add_columns
from biodraft.documents.errors import InputError, existing
from biodraft.drafting.examples import example_film

if TYPE_CHECKING:
    from biodraft.drafting.radiology import Report


def add_parsers(commands: Commands) -> None:
    parser = commands.add_parser("report", help="draft a radiology report from chest X-rays")
    parser.add_argument("images", nargs="*", metavar="IMAGE", help="the views of one study: PNG, JPEG, TIFF or DICOM")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--each", action="store_true", help="every file, or file in a folder, is a study of its own")
    mode.add_argument("--studies", metavar="DIR", help="every study in an archive, as JSON Lines or CSV")
    mode.add_argument("--example", action="store_true", help="use a real chest radiograph from pydicom's samples")
    parser.add_argument(
        "--model", default=DEFAULT_XRAY, metavar="M", help="xray (default), tmrgm, a folder or a Hub id"
    )
    parser.add_argument(
        "--sensitivity", type=float, metavar="SHARE", help="of abnormal studies that must not be called normal, as 0.9"
    )
    parser.add_argument("--heatmaps", metavar="DIR", help="save each sentence's evidence, drawn over the images")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    archive = parser.add_argument_group("with --studies")
    grouping = archive.add_mutually_exclusive_group()
    grouping.add_argument("--by-folder", action="store_true", help="group by sub-folder, not by StudyInstanceUID")
    grouping.add_argument("--table", metavar="FILE", help="group by this table's study and images columns")
    add_columns(archive)
    archive.add_argument("--out", type=Path, metavar="FILE", help="a .jsonl or .csv, which a rerun goes on with")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if bool(args.example or args.studies) == bool(args.images):
        raise InputError("report needs one of these: the images of a study, --studies or --example")
    if args.studies:
        return _run_archive(args)
    if args.by_folder or args.table or args.columns or args.out:
        raise InputError("--by-folder, --table, --columns and --out go with --studies")
    if args.each:
        return _run_each(args)
    paths = [existing(path) for path in args.images or [example_film()]]
    from biodraft.drafting.radiology import report

    drafted = report(paths, model=args.model, sensitivity=args.sensitivity, heatmaps=args.heatmaps)
    print(json.dumps(asdict(drafted)) if args.json else f"{_text(drafted)}\n\n{drafted.notice}")
    return 0


def _run_each(args: argparse.Namespace) -> int:
    from biodraft.documents.files import visible_files
    from biodraft.drafting.radiology import Failure, Report, Reporter

    reporter, status = Reporter(args.model, args.sensitivity, args.heatmaps), 0
    for result in (reporter.attempt([file]) for path in args.images for file in visible_files(path)):
        if isinstance(result, Failure):
            print(f"biodraft: {result.error}", file=sys.stderr)
            status = 2
        if args.json:
            print(json.dumps(asdict(result)), flush=True)
        elif isinstance(result, Report):
            print(f"== {result.images[0]}\n{_text(result)}\n\n{result.notice}\n", flush=True)
    return status


def _run_archive(args: argparse.Namespace) -> int:
    from tqdm.auto import tqdm

    from biodraft.documents.film_folder import FilmFolder
    from biodraft.documents.study_table import parse_columns
    from biodraft.drafting.archive import Studies, draft_archive, studies_by_table
    from biodraft.drafting.radiology import Reporter

    folder, reporter = FilmFolder(args.studies), Reporter(args.model, args.sensitivity, args.heatmaps)
    studies: Studies = (
        studies_by_table(folder, existing(args.table), parse_columns(args.columns))
        if args.table
        else folder.studies(by_uid=not args.by_folder)
    )
    failed = 0
    for record in draft_archive(reporter, studies, args.out):
        if "error" in record:
            tqdm.write(f"biodraft: {record['error']}", file=sys.stderr)
            failed += 1
        if not args.out:
            print(json.dumps(record), flush=True)
    print(f"{len(studies) - failed:,} of {len(studies):,} studies have a report", file=sys.stderr)
    return 2 if failed else 0


def _text(report: "Report") -> str:
    lines = [f"FINDINGS: {report.findings}", f"IMPRESSION: {report.impression}"]
    if report.not_assessed:
        lines.append(f"NOT ASSESSED, so not ruled out: {'; '.join(report.not_assessed)}.")
    lines.append(f"\nCalled {'normal' if report.normal else 'abnormal'}; probability of normal {report.p_normal:.2f}.")
    stated = {sentence.finding: sentence.probability for sentence in report.sentences if sentence.finding}
    others = [label for label in report.labels if label.label not in (*stated, *report.not_assessed)][:5]
    if stated:
        lines.append("Stated: " + "; ".join(f"{name} {probability:.2f}" for name, probability in stated.items()))
    lines.append("Likeliest other labels: " + "; ".join(f"{label.label} {label.score:.2f}" for label in others))
    saved = dict.fromkeys(file for sentence in report.sentences for file in sentence.heatmaps)
    return "\n".join([*lines, *(f"Heat map: {file}" for file in saved)])
