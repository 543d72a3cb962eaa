"""`biodraft evaluate`."""

import argparse
import os
import sys
from dataclasses import fields
from pathlib import Path

from biodraft.cli.arguments import Commands, count
from biodraft.documents.errors import InputError, existing
from biodraft.evaluation.request import PROTOCOLS, Request


def add_parsers(commands: Commands) -> None:
    parser = commands.add_parser("evaluate", help="score a model or its predictions, beside controls")
    system = parser.add_mutually_exclusive_group(required=True)
    system.add_argument("--model", metavar="M", help="xray, tmrgm, a folder or a Hub id")
    system.add_argument("--predictions", metavar="FILE", help="any system's output, as CSV, JSON or JSON Lines")
    truth = parser.add_mutually_exclusive_group()
    truth.add_argument("--data", metavar="DIR", help="a dataset built by `biodraft data`")
    truth.add_argument("--references", metavar="FILE", help="what people wrote (default: a column of --predictions)")
    parser.add_argument("--config", metavar="NAME", help="of the dataset")
    parser.add_argument("--split", default=Request.split, metavar="NAME", help="default: test")
    parser.add_argument("--limit", type=count, metavar="N", help="score the first N items only")
    parser.add_argument("--protocol", choices=PROTOCOLS, help="how --references are scored (default: guessed)")
    parser.add_argument("--no-controls", dest="controls", action="store_false", help="score the system alone")
    parser.add_argument("--bertscore-model", default=Request.bertscore_model, metavar="M", help="default: %(default)s")
    parser.add_argument(
        "--no-bertscore", dest="bertscore_model", action="store_const", const=None, help="leave out this slow score"
    )
    parser.add_argument("--resamples", type=count, default=Request.resamples, metavar="N", help="of the bootstrap")
    parser.add_argument("--seed", type=int, default=Request.seed, metavar="N", help="of the bootstrap and the controls")
    style = parser.add_mutually_exclusive_group()
    for name in ("json", "markdown"):
        style.add_argument(f"--{name}", dest="style", action="store_const", const=name, help=f"print {name}, not text")
    parser.add_argument("--save", type=Path, metavar="FILE", help="a new .csv, .json or .jsonl for the predictions")
    parser.set_defaults(run=run, style="text")


def run(args: argparse.Namespace) -> None:
    paths = {name: existing(path) for name in ("predictions", "data", "references") if (path := getattr(args, name))}
    if args.save and (args.save.exists() or args.save.suffix.lower() not in (".csv", ".json", ".jsonl")):
        raise InputError(f"{args.save}: --save takes a new file that ends in .csv, .json or .jsonl")
    if args.seed < 0:
        raise InputError("--seed can't be negative")
    vars(args).update(paths)
    request = Request(**{setting.name: getattr(args, setting.name) for setting in fields(Request)})
    from biodraft.evaluation.dispatch import evaluate
    from biodraft.evaluation.rendering import render
    from biodraft.evaluation.saving import save_predictions

    table = evaluate(request)
    if os.environ.get("RANK", "0") != "0":  # under `accelerate launch`, one rank reports
        return
    if args.model or args.save:
        print(f"saved the predictions in {save_predictions(table, args.save)}", file=sys.stderr)
    print(render(table, args.style))
