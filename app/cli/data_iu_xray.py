"""`biodraft data iu-xray`."""

import argparse

from biodraft.cli.arguments import Commands, add_output
from biodraft.documents.errors import existing


def add_parser(sources: Commands) -> None:
    parser = sources.add_parser("iu-xray", help="the Indiana University chest X-rays and their reports")
    default = "(default: download Open-i's)"
    parser.add_argument("--reports", metavar="PATH", help=f"Open-i's archive or folder, or Kaggle's folder {default}")
    parser.add_argument("--images", metavar="PATH", help=f"Open-i's, Kaggle's or R2Gen's archive or folder {default}")
    parser.add_argument("--annotation", metavar="FILE", help="R2Gen's annotation.json, which adds the r2gen config")
    add_output(parser, "a dataset")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    reports, images, annotation = (path and existing(path) for path in (args.reports, args.images, args.annotation))
    from biodraft.datasets_scripts.iu_xray.builder import build

    for name, counts in build(args.out, reports, images, annotation, args.overwrite).items():
        print(name)
        for what, count in counts.items():
            print(f"{count:>9,}  {what}")
