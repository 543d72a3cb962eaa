"""`biodraft export`, `push` and `fetch`."""

import argparse
import textwrap
from pathlib import Path

from biodraft import metrics
from biodraft.checkpoints import BUNDLED
from biodraft.cli.arguments import Commands
from biodraft.documents.errors import existing

_NAMES = "xray, writer, tmrgm, extractor, demo, a metric's name"


def add_parsers(commands: Commands) -> None:
    export = commands.add_parser("export", help="write a model, a metric or the demo as a Hub repository")
    export.add_argument("name", metavar="M", help=f"{_NAMES}, or a model's folder")
    export.add_argument("out", type=Path, metavar="DIR")
    export.add_argument("--overwrite", action="store_true", help="replace an earlier export in DIR")
    export.set_defaults(run=run_export)

    push = commands.add_parser("push", help="publish a model, a dataset, a metric or the demo on the Hub")
    push.add_argument("name", metavar="DIR", help=f"a model, a dataset or an export; or {_NAMES}")
    push.add_argument("repo_id", metavar="REPO_ID", help="such as user/name")
    push.add_argument("--public", action="store_true", help="a repository is private unless you ask for this")
    push.add_argument("--dry-run", action="store_true", help="only list the files")
    push.set_defaults(run=run_push)

    fetch = commands.add_parser("fetch", help="download the base models, so that everything works offline")
    fetch.set_defaults(run=run_fetch)


def run_export(args: argparse.Namespace) -> None:
    from biodraft.training.hub.export import export

    export(args.name, args.out, args.overwrite)
    _show_held_text(args.out)


def run_push(args: argparse.Namespace) -> None:
    if args.name not in (*BUNDLED, "demo", *metrics.NAMES):
        existing(args.name)
    from biodraft.training.hub.push import push, repository

    if not args.dry_run:
        print(push(args.name, args.repo_id, args.public))
        return
    with repository(args.name) as source:
        source.warn()
        print("\n".join(f"{path.stat().st_size:>13,}  {name}" for name, path in source.files.items()))
        _show_held_text(source.folder)


def run_fetch(args: argparse.Namespace) -> None:
    from biodraft.training.hub.fetch import fetch_base_models

    for name in fetch_base_models():
        print(name, flush=True)


def _show_held_text(folder: Path) -> None:
    from biodraft.training.hub.export import held_text

    if held := held_text(folder):
        print("The model holds this text. Check that it names nobody before you share it.")
    for kind, texts in held.items():
        print(f"\n{kind} ({len(texts):,}):\n{textwrap.fill(' | '.join(texts), 120)}")
