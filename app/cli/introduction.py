"""`biodraft objective` and `biodraft cite`."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from biodraft.checkpoints import DEFAULT_WRITER
from biodraft.cli.arguments import Commands
from biodraft.documents.errors import InputError, existing
from biodraft.drafting.examples import EXAMPLE_MANUSCRIPT, EXAMPLE_REFERENCE

if TYPE_CHECKING:
    from biodraft.modeling.writer.support import Candidate


def add_parsers(commands: Commands) -> None:
    objective = commands.add_parser("objective", help="draft the objective sentence of a manuscript's introduction")
    cite = commands.add_parser("cite", help="draft a sentence that cites a reference, for a manuscript's introduction")
    for parser in (objective, cite):
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument(
            "manuscript",
            nargs="?",
            metavar="MANUSCRIPT",
            help="Word, LaTeX (a file, folder or zip), PDF, Markdown, text, JATS or a nature.com page",
        )
        source.add_argument("--example", action="store_true", help="use a short, made-up manuscript and reference")
        parser.add_argument("--model", default=DEFAULT_WRITER, metavar="M", help="a model's folder or Hub id")
        parser.add_argument("--check", metavar="SENTENCE", help="check your own sentence against the sources instead")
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
    which = cite.add_mutually_exclusive_group()
    which.add_argument(
        "--ref",
        nargs="+",
        action="extend",
        metavar="REF",
        help="a PMID, PMCID, DOI or their URL, a bibliography key, or a file with the record, article or abstract",
    )
    which.add_argument("--all", action="store_true", help="every entry of the bibliography")
    cite.add_argument("--bib", metavar="FILE", help="the bibliography (default: the manuscript's own)")
    cite.add_argument("--about", default="", metavar="TOPIC", help="words of the cited result that you want")
    cite.add_argument("--together", action="store_true", help="one sentence that cites all the references")
    cite.add_argument("--offline", action="store_true", help="look up no id: use only the files and the cache")
    objective.set_defaults(run=run_objective)
    cite.set_defaults(run=run_cite)


def run_objective(args: argparse.Namespace) -> None:
    manuscript = _manuscript(args)
    if args.show_sections:
        _show_sections(manuscript, args)
        return
    from biodraft.drafting.introduction import objective

    draft = objective(manuscript, model=args.model, n=args.n, sections=args.sections, check=args.check)
    print(json.dumps(asdict(draft)) if args.json else _listing(draft.candidates))


def run_cite(args: argparse.Namespace) -> int:
    manuscript = _manuscript(args)
    if args.show_sections:
        _show_sections(manuscript, args)
        return 0
    if not (args.ref or args.all or args.example):
        raise InputError("cite needs --ref, with the references to cite, or --all")
    bib = args.bib and existing(args.bib)
    from biodraft.drafting.introduction import Options, citations

    references = None if args.all else args.ref or [str(EXAMPLE_REFERENCE)]
    options = Options(args.model, args.n, args.check, args.about, args.together)
    status = 0
    for citation in citations(manuscript, references, options, args.sections, bib, args.offline):
        status = 2 if citation.error else status
        if citation.error:
            print(f"biodraft: {citation.error}", file=sys.stderr)
        if args.json:
            print(json.dumps({name: value for name, value in asdict(citation).items() if value}), flush=True)
        elif not citation.error:
            print(f"{citation.reference}\n{_listing(citation.candidates)}\n", flush=True)
    return status


def _manuscript(args: argparse.Namespace) -> str:
    return str(EXAMPLE_MANUSCRIPT if args.example else existing(args.manuscript))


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
    for note in filter(None, (article.title and "its title", article.abstract and "its abstract", *article.skipped)):
        print(json.dumps({"skipped": note}) if args.json else f"left out  {note}")


def _listing(candidates: "Sequence[Candidate]") -> str:
    """Each sentence stands on a line of its own, to be copied. The evidence is labelled, and printed once."""
    evidence = dict.fromkeys(sentence for candidate in candidates for sentence in candidate.evidence)
    labels = {sentence: f"E{number}" for number, sentence in enumerate(evidence, start=1)}
    lines = []
    for number, candidate in enumerate(candidates, start=1):
        found = ", ".join(labels[sentence] for sentence in candidate.evidence) or "no sentence"
        lines += [f"{number}. {candidate.text}", f"   Support: {candidate.support:.0%}, from {found}"]
        lines += [f"   Not in the sources: {', '.join(candidate.unsupported)}"] * bool(candidate.unsupported)
        lines += [f"   Check: it {conflict}" for conflict in candidate.conflicts]
    return "\n".join([*lines, "", *(f"{label}  {sentence}" for sentence, label in labels.items())]).strip()
