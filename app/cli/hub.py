"""`biodraft export`."""

import argparse
import textwrap
from pathlib import Path

from biodraft.cli.arguments import Commands


def add_parsers(commands: Commands) -> None:
    parser = commands.add_parser("export", help="write a model or a metric as a folder that loads without biodraft")
    parser.add_argument("name", metavar="M", help="xray, tmrgm, a model's folder, or a metric's name")
    parser.add_argument("out", type=Path, metavar="DIR")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export in DIR")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from biodraft.training.export import export

    if held := export(args.name, args.out, args.overwrite):
        print(f"{args.out} holds this text. Check that it names nobody before you share it.")
    for kind, texts in held.items():
        print(f"\n{kind} ({len(texts):,}):\n{textwrap.fill(' | '.join(texts), 120)}")
