"""`biodraft data`: build a dataset."""

from biodraft.cli import data_iu_xray, data_nature, data_xray
from biodraft.cli.arguments import Commands


def add_parsers(commands: Commands) -> None:
    parser = commands.add_parser("data", help="build a dataset")
    sources = parser.add_subparsers(title="datasets", required=True, metavar="DATASET")
    for module in (data_iu_xray, data_nature, data_xray):
        module.add_parser(sources)
