"""The `biodraft` command. Each sub-command's module adds its arguments and imports its work only when run."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence

from biodraft import __version__
from biodraft.cli import calibrate, data, demo, evaluate, hub, introduction, label, report, reproduce
from biodraft.documents.errors import exit_status


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="biodraft", description="Draft biomedical text from its evidence.")
    parser.add_argument("--version", action="version", version=f"biodraft {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for module in (report, introduction, demo, data, evaluate, label, calibrate, reproduce, hub):
        module.add_parsers(commands)
    args = parser.parse_args(argv)
    gc.set_threshold(100_000)  # importing torch makes millions of objects, and collecting among them takes seconds
    os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")  # a bar for each file would bury our own
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal that lacks a Greek letter must not lose the rest
    return exit_status(lambda: args.run(args))
