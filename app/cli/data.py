"""`biodraft data`: build a dataset."""

import argparse

from biodraft.cli import data_iu_xray


def add_parsers(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser("data", help="build a dataset")
    sources = parser.add_subparsers(title="datasets", required=True, metavar="DATASET")
    for module in (data_iu_xray,):
        module.add_parser(sources)
