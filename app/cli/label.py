"""`biodraft label`."""

import argparse
import sys

from biodraft.cli.arguments import Commands
from biodraft.documents.errors import existing


def add_parsers(commands: Commands) -> None:
    parser = commands.add_parser("label", help="find the findings that radiology reports state, doubt and deny")
    parser.add_argument("file", metavar="FILE", help="a table of reports, or one report as a .txt file")
    parser.add_argument("--column", metavar="NAME", help="the column with the reports, if its name is unusual")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line, not CSV")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    file = existing(args.file)
    from biodraft.documents.tables import write_table
    from biodraft.evaluation.labelling import label_file

    write_table(sys.stdout, label_file(file, args.column, flat=not args.json), "jsonl" if args.json else "csv")
