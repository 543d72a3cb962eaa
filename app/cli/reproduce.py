"""`biodraft reproduce`."""

import argparse
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from biodraft.cli.arguments import Commands, count
from biodraft.datasets_scripts.nature.configs import TASKS
from biodraft.documents.errors import existing

_SIZES = {"epochs": "passes over the training split", "limit": "training examples", "hidden_size": "model dimensions"}


def add_parsers(commands: Commands) -> None:
    parser = commands.add_parser("reproduce", help="train and score a paper's models, and print its result tables")
    papers = parser.add_subparsers(title="papers", required=True, metavar="PAPER")
    tmrgm = papers.add_parser("tmrgm", help="Tables 1, 3 and 7, from `biodraft data iu-xray`")
    thesis = papers.add_parser("thesis", help="the four variants and the cross test, from `biodraft data nature`")
    for paper in (tmrgm, thesis):
        paper.add_argument("--data", required=True, metavar="DIR")
        paper.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the runs, which a rerun reuses")
        paper.add_argument("--preset", choices=("cpu", "paper"), default="cpu", help="the recipe (default: cpu)")
        paper.add_argument("--seeds", type=count, default=1, metavar="N", help="runs of each model (default: 1)")
        paper.add_argument("--split", choices=("test", "validation"), default="test", help="to score (default: test)")
        for name, meaning in _SIZES.items():
            paper.add_argument(f"--{name.replace('_', '-')}", type=count, metavar="N", help=meaning)
    tmrgm.add_argument("--configs", nargs="+", default=["paper", "study"], metavar="NAME", help="default: paper study")
    tmrgm.add_argument("--backbones", nargs="+", metavar="NAME", help="timm models; Table 7 uses the first")
    thesis.add_argument("--tasks", nargs="+", choices=TASKS, default=TASKS)
    thesis.add_argument("--no-bertscore", action="store_true", help="leave out this slow score")
    tmrgm.set_defaults(run=run_tmrgm)
    thesis.set_defaults(run=run_thesis)


def run_tmrgm(args: argparse.Namespace) -> None:
    data = existing(args.data)
    from biodraft.training.reproduce_tmrgm import reproduce
    from biodraft.training.tmrgm import PRESETS

    recipe = _recipe(args, PRESETS)
    _print(reproduce(data, args.out, recipe, args.configs, args.backbones or [recipe.backbone], args.seeds, args.split))


def run_thesis(args: argparse.Namespace) -> None:
    data = existing(args.data)
    from biodraft.evaluation.request import Request
    from biodraft.training.citation_transformer import PRESETS
    from biodraft.training.reproduce_thesis import reproduce

    bertscore = None if args.no_bertscore else Request.bertscore_model
    _print(reproduce(data, args.out, _recipe(args, PRESETS), args.tasks, args.seeds, args.split, bertscore))


def _recipe(args: argparse.Namespace, presets: Mapping[str, Any]) -> Any:
    return replace(presets[args.preset], **{name: size for name in _SIZES if (size := getattr(args, name))})


def _print(tables: Iterable[str]) -> None:
    for table in tables:
        print(table, end="\n\n", flush=True)
