"""The objective sentence and the citation sentences of a manuscript's introduction."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from biodraft import checkpoints
from biodraft.documents.article import Reference
from biodraft.documents.bibliography import read_bibliography
from biodraft.documents.errors import InputError
from biodraft.documents.formats.tex_text import tex_field
from biodraft.documents.formats.typed_marks import without_marks
from biodraft.documents.mark_style import Marker, as_pasted
from biodraft.documents.reading import read_manuscript
from biodraft.documents.references import Resolved, resolve_references
from biodraft.drafting.jobs import Job, Manuscript
from biodraft.drafting.section_choice import to_draft_from

if TYPE_CHECKING:
    from biodraft.modeling.writer.support import Candidate

MAX_CANDIDATES = 50
MAX_TOGETHER = 4  # works, which is what the prompt holds
_NO_SENTENCE = "no sentence that the model wrote was well formed and true to its source"

References = Sequence[str | Path | int] | str | Path | None


@dataclass(frozen=True)
class Objective:
    candidates: "tuple[Candidate, ...]"  # best first


@dataclass(frozen=True)
class Citation:
    reference: str  # as it was given; several are joined by "; "
    candidates: "tuple[Candidate, ...]" = ()  # best first, each with its citation mark
    error: str | None = None  # why there are none


@dataclass(frozen=True)
class Options:
    model: str | Path = checkpoints.DEFAULT_WRITER
    n: int = 3
    check: str | None = None
    about: str = ""
    together: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.n <= MAX_CANDIDATES:
            raise InputError(f"the number of candidates must be 1 to {MAX_CANDIDATES}, not {self.n}")
        if self.check is not None and not any(map(str.isalpha, self.check)):
            raise InputError("give a sentence to check")
        checkpoints.locate(self.model)


def objective(
    manuscript: str | Path,
    *,
    model: str | Path = checkpoints.DEFAULT_WRITER,
    n: int = 3,
    sections: Sequence[str] | None = None,
    check: str | None = None,
) -> Objective:
    """Draft up to `n` objective sentences from a manuscript's Methods, Results and Discussion, or from `sections`.

    With `check`, that sentence is the only candidate, and gets the same evidence and flags as a draft.
    """
    options = Options(model, n, check)
    return draft_objective(to_draft_from(str(manuscript), read_manuscript(manuscript), sections), options)


def cite(
    manuscript: str | Path,
    references: References = None,
    *,
    model: str | Path = checkpoints.DEFAULT_WRITER,
    n: int = 3,
    sections: Sequence[str] | None = None,
    check: str | None = None,
    bib: str | Path | None = None,
    about: str = "",
    together: bool = False,
    offline: bool = False,
) -> list[Citation]:
    """Draft up to `n` sentences that cite each reference: an id, a file, or a key of the bibliography.

    The bibliography is `bib`, or else the manuscript's own; with no `references`, every entry of it is cited. `about`
    chooses which result is used, and `together` asks for one sentence that cites all. A reference that can't be used
    gets an `error`, and the others go on. Only ids are sent to PubMed or Europe PMC, and with `offline` nothing is.
    """
    return list(citations(manuscript, references, Options(model, n, check, about, together), sections, bib, offline))


def citations(
    manuscript: str | Path,
    references: References,
    options: Options,
    sections: Sequence[str] | None,
    bib: str | Path | None,
    offline: bool,
) -> Iterator[Citation]:
    """`cite`, one reference at a time."""
    read = to_draft_from(str(manuscript), read_manuscript(manuscript), sections)
    entries = read_bibliography(bib) if bib else list(read.article.references)
    if references is None:
        if not entries:
            raise InputError(f"{manuscript}: has no bibliography: give one with --bib")
        references = [entry.key for entry in entries]
    elif not bib:  # "12" is a PMID, not the twelfth of a typed list
        entries = [entry for entry in entries if not entry.key.isdigit()]
    names = [str(references)] if isinstance(references, str | Path) else list(map(str, references))
    found = resolve_references(list(dict.fromkeys(names)), entries, offline=offline)
    return draft_citations(read, found, options, entries if bib else ())


def draft_objective(manuscript: Manuscript, options: Options) -> Objective:
    candidates, fault = _candidates(Job(manuscript), options, mark="")
    if fault:
        raise InputError(f"{manuscript.article.id}: {fault}")
    return Objective(candidates)


def draft_citations(
    manuscript: Manuscript, found: Sequence[Resolved], options: Options, bibliography: Sequence[Reference] = ()
) -> Iterator[Citation]:
    if not found:
        raise InputError("give at least one reference to cite")
    groups = [[each] for each in found]
    if options.together:
        usable = [each for each in found if each.reference]
        if len(usable) > MAX_TOGETHER:
            raise InputError(f"one sentence can cite up to {MAX_TOGETHER} references, not {len(usable)}")
        groups = [[each] for each in found if not each.reference] + [usable] * bool(usable)
    marker = Marker(manuscript.article, bibliography)
    for group in groups:
        name = "; ".join(each.name for each in group)
        if works := tuple(each.reference for each in group if each.reference):
            candidates, fault = _candidates(Job(manuscript, works, options.about), options, marker.mark(works))
            yield Citation(name, candidates, f"{name}: {fault}" if fault else None)
        else:
            yield Citation(name, error=group[0].error)


def _candidates(job: Job, options: Options, mark: str) -> "tuple[tuple[Candidate, ...], str]":
    """The job's candidates, or else the reason why there are none."""
    from biodraft.drafting.writers import load_writer  # it loads torch, which bad input need not wait for

    if options.check is not None:
        return (_own_sentence(options.check, job),), ""
    writer = load_writer(options.model, "citation" if job.works else "objective")
    if fault := writer.fault(job):
        return (), fault
    (drafts,) = writer.draft([job], options.n)
    style = job.manuscript.article.mark_style
    pasted = tuple(replace(each, text=as_pasted(each.text, style, mark)) for each in drafts)
    return pasted, "" if pasted else _NO_SENTENCE


def _own_sentence(sentence: str, job: Job) -> "Candidate":
    """A writer's sentence may hold citation marks and LaTeX, and name the cited authors and year."""
    from biodraft.drafting.writers import checked
    from biodraft.modeling.writer.rules import MAX_COPIED_WORDS, copies_from

    plain = without_marks(sentence)
    found = checked(tex_field(plain) if "\\" in plain else plain, job)
    credits = {part for work in job.works for name in (*work.authors, work.year) for part in re.split("[ -]", name)}
    copied = copies_from(plain, (work.abstract for work in job.works))
    return replace(
        found,
        text=sentence,
        unsupported=tuple(term for term in found.unsupported if term not in credits),
        conflicts=found.conflicts + (f"copies more than {MAX_COPIED_WORDS} words in a row",) * copied,
    )
