"""`biodraft objective` and `biodraft cite`."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from typing import TYPE_CHECKING

from biodraft.cli.arguments import Commands
from biodraft.documents.errors import InputError, existing

if TYPE_CHECKING:
    from biodraft.drafting.introduction import Candidate


def add_parsers(commands: Commands) -> None:
    objective = commands.add_parser("objective", help="draft the objective sentence of a manuscript's introduction")
    cite = commands.add_parser("cite", help="draft a sentence that cites a reference, for a manuscript's introduction")
    for parser in (objective, cite):
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument(
            "manuscript", nargs="?", metavar="MANUSCRIPT", help="JATS, a nature.com page, Markdown or text"
        )
        source.add_argument("--example", action="store_true", help="use a short, made-up manuscript and reference")
        parser.add_argument("--model", metavar="M", help="a trained model's folder or Hub id")
        parser.add_argument("-n", type=int, default=3, metavar="N", help="how many candidates (default: 3)")
        parser.add_argument("--json", action="store_true", help="print one JSON object a line")
        parser.add_argument("--show-sections", action="store_true", help="only list the sections read and left out")
        parser.add_argument(
            "--sections",
            nargs="+",
            action="extend",
            metavar="HEADING",
            help="the sections to read (default: Methods, Results, Discussion and the like)",
        )
    cite.add_argument(
        "--ref",
        nargs="+",
        action="extend",
        metavar="REF",
        help="a PMID, PMCID, DOI or their URL, a bibliography key, or a file with the record, article or abstract",
    )
    cite.add_argument("--bib", metavar="FILE", help="the bibliography whose keys --ref uses")
    cite.add_argument("--offline", action="store_true", help="look up no id: use only the files and the cache")
    objective.set_defaults(run=run_objective)
    cite.set_defaults(run=run_cite)


def run_objective(args: argparse.Namespace) -> None:
    manuscript = _manuscript(args)
    if args.show_sections:
        _show_sections(manuscript, args)
        return
    from biodraft.drafting.introduction import objective

    draft = objective(manuscript, model=args.model, n=args.n, sections=args.sections)
    print(json.dumps(asdict(draft)) if args.json else _listing(draft.candidates))


def run_cite(args: argparse.Namespace) -> int:
    manuscript = _manuscript(args)
    if args.show_sections:
        _show_sections(manuscript, args)
        return 0
    if not args.ref and not args.example:
        raise InputError("cite needs --ref, with the references to cite")
    bib = args.bib and existing(args.bib)
    from biodraft.drafting.introduction import cite

    references = args.ref or [_example("reference.txt")]
    citations = cite(
        manuscript, references, model=args.model, n=args.n, sections=args.sections, bib=bib, offline=args.offline
    )
    for citation in citations:
        if citation.error:
            print(f"biodraft: {citation.error}", file=sys.stderr)
        if args.json:
            print(json.dumps({name: value for name, value in asdict(citation).items() if value}))
        elif not citation.error:
            print(f"{citation.reference}\n{_listing(citation.candidates)}\n")
    return 2 if any(citation.error for citation in citations) else 0


def _example(name: str) -> str:
    return str(files("biodraft.drafting") / "example" / name)


def _manuscript(args: argparse.Namespace) -> str:
    return _example("manuscript.md") if args.example else str(existing(args.manuscript))


def _show_sections(manuscript: str, args: argparse.Namespace) -> None:
    from biodraft.documents.reading import read_manuscript
    from biodraft.drafting.section_choice import UNTITLED, choose_sections

    article = read_manuscript(manuscript)
    chosen = choose_sections(manuscript, article, args.sections)
    for section in article.sections:
        heading, count, read = section.heading or UNTITLED, len(section.sentences), section in chosen
        if args.json:
            print(json.dumps({"heading": heading, "sentences": count, "read": read}))
        else:
            print(f"{'read' if read else 'left out':<9} {heading} ({count} sentence{'' if count == 1 else 's'})")


def _listing(candidates: "Sequence[Candidate]") -> str:
    lines = []
    for number, candidate in enumerate(candidates, start=1):
        lines.append(f"{number}. {candidate.text}")
        if candidate.unsupported:
            lines.append(f"   Not in the sources: {', '.join(candidate.unsupported)}")
    evidence = dict.fromkeys(sentence for candidate in candidates for sentence in candidate.evidence)
    return "\n".join([*lines, "Evidence:", *(f"- {sentence}" for sentence in evidence)])
