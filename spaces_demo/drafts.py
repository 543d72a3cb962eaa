"""From what a visitor sent to a draft. No text of theirs is ever taken for a path or a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from biodraft import checkpoints
from biodraft.documents.errors import InputError
from biodraft.documents.files import read_file
from biodraft.documents.identifiers import typed_id
from biodraft.documents.radiograph import Radiograph, parse_radiograph
from biodraft.documents.reading import parse_manuscript
from biodraft.documents.references import Resolved, completed, works_in
from biodraft.drafting.introduction import Citation, Objective, Options, draft_citations, draft_objective
from biodraft.drafting.jobs import Job, Manuscript
from biodraft.drafting.radiology import MAX_VIEWS, Report, Reporter
from biodraft.drafting.section_choice import to_draft_from
from biodraft.modeling.tmrgm.drafts import Draft

MAX_REFERENCES = 5
_MAX_ID_LENGTH = 300


@dataclass(frozen=True)
class DraftedStudy:
    report: Report
    films: Sequence[Radiograph]
    draft: Draft


@dataclass(frozen=True)
class DraftedSentences:
    result: Objective | Citation
    source: Sequence[str]  # the sentences among which its evidence is


def draft_study(uploads: Sequence[str] | None) -> DraftedStudy:
    if not uploads:
        raise InputError("Add a chest radiograph first, or try the example.")
    if len(uploads) > MAX_VIEWS:
        raise InputError(f"{len(uploads)} images are more than one study has: add up to {MAX_VIEWS} views.")
    films = [parse_radiograph(*_named(upload)) for upload in uploads]
    reporter = Reporter(checkpoints.bundled(checkpoints.DEFAULT_XRAY))
    draft = reporter.draft(films)
    return DraftedStudy(reporter.described(films, draft), films, draft)


def draft_objectives(upload: str | None, pasted: str | None) -> list[DraftedSentences]:
    manuscript = _manuscript(upload, pasted)
    return [DraftedSentences(draft_objective(manuscript, _options()), manuscript.body.sentences)]


def draft_citing(
    upload: str | None, pasted: str | None, cited: str | None, about: str | None
) -> list[DraftedSentences]:
    manuscript = _manuscript(upload, pasted)
    found, has_keys = _references((cited or "").strip(), manuscript)
    entries = [each.reference for each in found if each.reference and has_keys]
    citations = draft_citations(manuscript, found, _options(about or ""), entries)
    return [
        DraftedSentences(citation, Job(manuscript, (each.reference,)).sources[0].sentences if each.reference else ())
        for citation, each in zip(citations, found, strict=True)
    ]


def _options(about: str = "") -> Options:
    return Options(checkpoints.bundled(checkpoints.DEFAULT_WRITER), about=about.strip())


def _named(upload: str) -> tuple[str, bytes]:
    try:
        return Path(upload).name, read_file(Path(upload))
    except InputError as error:  # its message has the server's path
        raise InputError(f"{Path(upload).name}: can't be read; it may have expired, so upload it again.") from error


def _manuscript(upload: str | None, pasted: str | None) -> Manuscript:
    if not upload and not (pasted or "").strip():
        raise InputError("Upload or paste a manuscript first, or try the example.")
    name, data = _named(upload) if upload else ("The pasted text", (pasted or "").encode(errors="replace"))
    return to_draft_from(name, parse_manuscript(name, data))


def _references(cited: str, manuscript: Manuscript) -> tuple[list[Resolved], bool]:
    """Ids or keys, one a line; or else an abstract or bibliography entries, which alone bring keys of their own."""
    if not cited:
        raise InputError("Add what to cite: an abstract, a BibTeX entry, or a PMID or DOI.")
    keys = {entry.key: entry for entry in manuscript.article.references if not entry.key.isdigit()}
    lines = [line.strip() for line in cited.splitlines() if line.strip()]
    named = [keys.get(line) or (typed_id(line) if len(line) < _MAX_ID_LENGTH else None) for line in lines]
    if all(named):
        found = list(map(Resolved, lines, named))
    else:
        found = [
            Resolved(work.title or "The pasted abstract", work)
            for work in works_in("Author, year", cited.encode(errors="replace"))
        ]
    if len(found) > MAX_REFERENCES:
        raise InputError(f"The demo cites up to {MAX_REFERENCES} references at a time, not {len(found)}.")
    return completed(found, offline=False), cited.startswith("@")
