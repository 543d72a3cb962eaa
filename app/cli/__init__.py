"""The `biodraft` command. Each sub-command's module adds its arguments and imports its work only when run."""

import argparse
from collections.abc import Sequence

from biodraft import __version__
from biodraft.cli import data
from biodraft.documents.errors import exit_status


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="biodraft", description="Draft biomedical text from its evidence.")
    parser.add_argument("--version", action="version", version=f"biodraft {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for module in (data,):
        module.add_parsers(commands)
    args = parser.parse_args(argv)
    return exit_status(lambda: args.run(args))
