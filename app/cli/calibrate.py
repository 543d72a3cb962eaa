"""`biodraft calibrate`."""

import argparse

from biodraft.checkpoints import DEFAULT_XRAY
from biodraft.cli.arguments import Commands, add_output, count
from biodraft.documents.errors import existing


def add_parsers(commands: Commands) -> None:
    parser = commands.add_parser("calibrate", help="refit the X-ray model's probabilities and thresholds on your films")
    parser.add_argument("--model", default=DEFAULT_XRAY, metavar="M", help="xray (default), a folder or a Hub id")
    parser.add_argument("--data", required=True, metavar="DIR", help="a dataset built by `biodraft data xray`")
    parser.add_argument("--config", default="study", metavar="NAME", help="of the dataset (default: study)")
    parser.add_argument("--min-cases", type=count, metavar="N", help="a finding with fewer keeps its threshold (25)")
    add_output(parser, "a calibrated model")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    data = existing(args.data)
    from biodraft.training.calibration import MIN_CASES
    from biodraft.training.recalibration import recalibrate

    changes = recalibrate(args.model, data, args.config, args.out, args.min_cases or MIN_CASES, args.overwrite)
    print(f"{'label':40}{'cases':>6}  {'Brier score':18}threshold")
    for change in changes:
        brier = " -> ".join(f"{score:.4f}" for score in change.brier)
        threshold = " -> ".join(f"{value:.2f}" if value else "not assessed" for value in change.threshold)
        print(f"{change.label:40}{change.cases:>6}  {brier:18}{threshold}")
    print(f"The model is in {args.out}, with reliability.png and roc.png. Score it with `biodraft evaluate`.")
