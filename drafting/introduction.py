"""The objective sentence and the citation sentences of a manuscript's introduction."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biodraft import checkpoints
from biodraft.documents import preparation
from biodraft.documents.errors import InputError, existing
from biodraft.documents.preparation import Prepared
from biodraft.documents.reading import read_manuscript
from biodraft.documents.references import Resolved, resolve_references
from biodraft.drafting.section_choice import choose_sections
from biodraft.drafting.writer import load_writer, prepare_sentences

MAX_CANDIDATES = 50  # each is a beam


@dataclass(frozen=True)
class Candidate:
    text: str
    evidence: tuple[str, ...]  # the sentences that the model read, as written; a cited abstract's come first
    unsupported: tuple[str, ...]  # terms of the text that are in neither the sections read nor the cited abstract


@dataclass(frozen=True)
class Objective:
    candidates: tuple[Candidate, ...]  # best first


@dataclass(frozen=True)
class Citation:
    reference: str  # as it was given
    candidates: tuple[Candidate, ...] = ()  # best first
    error: str | None = None  # why there are none


@dataclass(frozen=True)
class _Source:
    """A manuscript's body, or a cited abstract."""

    sentences: list[Prepared]
    written: str  # with the short sentences that preparation drops

    @property
    def prepared(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]


def objective(
    manuscript: str | Path,
    *,
    model: str | Path | None = None,
    n: int = 3,
    sections: Sequence[str] | None = None,
) -> Objective:
    """Draft up to `n` objective sentences from a manuscript's Methods, Results and Discussion, or from `sections`."""
    model = _checked(manuscript, model, n, "objective")
    body = _read(manuscript, sections)
    return Objective(_candidates(*load_writer(model, "objective"), n, body))


def cite(
    manuscript: str | Path,
    references: Sequence[str | Path | int] | str | Path,
    *,
    model: str | Path | None = None,
    n: int = 3,
    sections: Sequence[str] | None = None,
    bib: str | Path | None = None,
    offline: bool = False,
) -> list[Citation]:
    """Draft up to `n` sentences that cite each reference: an id, a file, or a key of `bib`.

    A reference that can't be used gets an `error`, and the others go on. Only ids are sent to PubMed or Europe PMC,
    and with `offline` nothing is.
    """
    model = _checked(manuscript, model, n, "citation")
    names = [str(references)] if isinstance(references, str | Path) else list(map(str, references))
    if not names:
        raise InputError("give at least one reference to cite")
    body = _read(manuscript, sections)
    found = [_with_abstract(each) for each in resolve_references(names, bib=bib, offline=offline)]
    if all(each.error for each, _ in found):
        return [Citation(each.name, error=each.error) for each, _ in found]
    network, processor = load_writer(model, "citation")

    def citation(resolved: Resolved, abstract: _Source | None) -> Citation:
        if abstract is None:
            return Citation(resolved.name, error=resolved.error)
        return Citation(resolved.name, _candidates(network, processor, n, body, abstract))

    return [citation(*each) for each in found]


def _checked(manuscript: str | Path, model: str | Path | None, n: int, task: str) -> str | Path:
    """The model, once everything that is quick to check is in order."""
    existing(manuscript)
    if not 1 <= n <= MAX_CANDIDATES:
        raise InputError(f"the number of candidates must be 1 to {MAX_CANDIDATES}, not {n}")
    if model is None:
        raise InputError(
            f"no {task} model is bundled: pass --model, after training one with "
            f"`accelerate launch -m biodraft.training.citation_transformer --data DIR/{task} --out MODEL`"
        )
    preparation.require_corpus_extra()
    checkpoints.locate(model)
    return model


def _read(manuscript: str | Path, sections: Sequence[str] | None) -> _Source:
    article = read_manuscript(manuscript)
    sentences = [each for section in choose_sections(str(manuscript), article, sections) for each in section.sentences]
    if not (prepared := prepare_sentences(article, sentences)):
        where = "the chosen sections have" if sections else "its Methods, Results and Discussion have"
        raise InputError(
            f"{manuscript}: {where} no sentence of {preparation.MIN_SENTENCE_WORDS} words or more; "
            "see --show-sections and --sections"
        )
    return _Source(prepared, " ".join(sentence.text for sentence in sentences))


def _with_abstract(resolved: Resolved) -> tuple[Resolved, _Source | None]:
    if resolved.reference is None:
        return resolved, None
    if sentences := preparation.prepare_abstract(resolved.reference):
        return resolved, _Source(sentences, f"{resolved.reference.title} {resolved.reference.abstract}")
    cause = f"its abstract has no sentence of {preparation.MIN_SENTENCE_WORDS} words or more"
    return Resolved(resolved.name, error=f"{resolved.name}: {cause}"), None


def _candidates(
    network: Any, processor: Any, n: int, body: _Source, abstract: _Source | None = None
) -> tuple[Candidate, ...]:
    from biodraft.drafting.support import unsupported_terms  # it loads torch, which bad input need not wait for

    (draft,) = network.draft(processor, [body.prepared], [abstract.prepared] if abstract else None, n)
    read = [(abstract, draft.abstract), (body, draft.body)] if abstract else [(body, draft.body)]
    evidence = tuple(source.sentences[index].written for source, indices in read for index in indices)
    sources = [text for source, _ in read for text in (source.written, *source.prepared)]
    return tuple(Candidate(text, evidence, unsupported_terms(text, sources)) for text in draft.texts)
