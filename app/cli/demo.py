"""`biodraft demo`."""

import argparse

from biodraft.cli.arguments import Commands, count


def add_parsers(commands: Commands) -> None:
    parser = commands.add_parser("demo", help="try everything in a browser, on this machine only")
    parser.add_argument("--port", type=count, metavar="N", help="default: the first free one from 7860")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from biodraft.spaces_demo.server import serve

    serve("127.0.0.1", args.port)
