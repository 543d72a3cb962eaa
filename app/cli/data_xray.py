"""`biodraft data xray`."""

import argparse

from biodraft.cli.arguments import Commands, add_columns, add_output
from biodraft.documents.errors import existing


def add_parser(sources: Commands) -> None:
    parser = sources.add_parser("xray", help="your own films and reports")
    parser.add_argument(
        "--table", required=True, metavar="FILE", help="CSV, TSV or xlsx: patient, study, images, report"
    )
    parser.add_argument("--images", required=True, metavar="DIR", help="the folder of films")
    add_columns(parser)
    add_output(parser, "a dataset")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    table, images = existing(args.table), existing(args.images)
    from biodraft.documents.study_table import parse_columns

    columns = parse_columns(args.columns)
    from biodraft.datasets_scripts.own_xray.builder import build

    for what, count in build(args.out, table, images, columns, args.overwrite).items():
        print(f"{count:>9,}  {what}")
