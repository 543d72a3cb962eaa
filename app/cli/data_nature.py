"""`biodraft data nature`."""

import argparse
from typing import Any

from biodraft.cli.arguments import Commands, add_output, count
from biodraft.datasets_scripts.nature.configs import CONFIGS, Options
from biodraft.documents.errors import existing


def add_parser(sources: Commands) -> None:
    parser = sources.add_parser("nature", help="objective and citation sentences, from articles' introductions")
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    origin = parser.add_mutually_exclusive_group()
    origin.add_argument(
        "--articles", **several, metavar="PATH", help="JATS or saved nature.com pages, as files, folders or archives"
    )
    origin.add_argument("--query", default="", help="a Europe PMC query (default: Nature's open-access journals)")
    parser.add_argument("--ids", metavar="FILE", help="only the articles in an earlier build's article_ids.txt")
    parser.add_argument("--journals", **several, metavar="NAME", help="only these journals")
    parser.add_argument("--limit", type=count, metavar="N", help="stop after this many articles")
    parser.add_argument(
        "--pubmed", **several, metavar="PATH", help="PubMed XML with the cited abstracts (else fetched)"
    )
    parser.add_argument("--configs", **several, choices=CONFIGS, metavar="NAME", help=f"of {', '.join(CONFIGS)} (all)")
    parser.add_argument("--variant-limit", type=count, metavar="N", help="build the variants from a fixed N papers")
    parser.add_argument("--extractor", default=Options.extractor, metavar="M", help="another objective extractor")
    parser.add_argument("--num-proc", type=count, default=1, metavar="N", help="processes that read and prepare")
    add_output(parser, "a dataset")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    articles, pubmed = (tuple(map(existing, paths or ())) for paths in (args.articles, args.pubmed))
    from biodraft.datasets_scripts.nature.sources import Source, read_ids

    source = Source(
        articles, args.query, read_ids(args.ids) if args.ids else (), tuple(args.journals or ()), args.limit
    )
    from biodraft.datasets_scripts.nature.builder import build

    options = Options(tuple(args.configs or CONFIGS), pubmed, args.extractor, args.variant_limit, args.num_proc)
    summary = build(args.out, source, options, args.overwrite)
    print(summary.tally)
    for task, configs in summary.sizes.items():
        for config, sizes in configs.items():
            print(f"{task} {config}: {', '.join(f'{size:,} {split}' for split, size in sizes.items())}")
