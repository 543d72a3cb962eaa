"""Giving each citation pair its abstract (4.3.2)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from biodraft.datasets_scripts.hashed_splits import split_of
from biodraft.datasets_scripts.nature.filters import MIN_ABSTRACT_WORDS
from biodraft.datasets_scripts.nature.papers import Example, Paper
from biodraft.datasets_scripts.nature.spool import Spool
from biodraft.datasets_scripts.nature.tally import KEPT, PAIRS, Tally
from biodraft.datasets_scripts.nature.words import containment, normalised, vocabulary, words
from biodraft.datasets_scripts.workspace import Workspace
from biodraft.documents import europe_pmc, pubmed
from biodraft.documents.article import Article, Reference

SAME_TITLE_CONTAINMENT = 0.7
_FETCH_SIZE = 1000


def identifiers(work: Article | Reference) -> list[str]:
    """A PMID and a DOI cannot be mistaken for each other, so they share one index."""
    return [identifier for identifier in (work.pmid, work.doi) if identifier]


def aliases(work: Article | Reference) -> list[str]:
    """Everything that may show a cited work to be an article of the corpus, which may have no id but its title."""
    return [alias for alias in (*identifiers(work), normalised(work.title)) if alias]


def collect_abstracts(
    cited: Iterable[Reference], files: Sequence[Path], records: Spool[Reference], work: Workspace
) -> None:
    """Put the PubMed records of the cited works in `records`, under their identifiers."""
    found: Iterator[Reference]
    if files:
        wanted = {identifier for reference in cited for identifier in identifiers(reference)}
        found = (record for record in pubmed.read_pubmed(files) if not wanted.isdisjoint(identifiers(record)))
    else:
        found = _fetch(cited, work)
    for record in tqdm(found, "abstracts", unit=" records", disable=None):
        for identifier in identifiers(record):
            if record.abstract or identifier not in records:  # a later file may revise a record, but never empties it
                records[identifier] = record


def _fetch(cited: Iterable[Reference], work: Workspace) -> Iterator[Reference]:
    find = work.remembered(lambda doi: europe_pmc.find(doi=doi), "DOI")
    fetch = work.remembered(pubmed.fetch_pubmed, "PubMed")
    dois: dict[str, str] = {}  # of the works cited by DOI alone, by the PMID that Europe PMC gives them
    pmids = set()
    for pmid, doi in {(reference.pmid, "" if reference.pmid else reference.doi) for reference in cited}:
        if pmid:
            pmids.add(pmid)
        elif doi and (found := find(doi)) and found.pmid:
            dois[found.pmid] = doi
    remaining = iter(sorted(pmids | set(dois)))
    while batch := list(islice(remaining, _FETCH_SIZE)):
        for pmid, record in fetch(batch).items():
            yield replace(record, doi=dois.get(pmid, record.doi))


def complete_pairs(
    paper: Paper, records: Mapping[str, Reference], paper_ids: Mapping[str, str], tally: Tally
) -> list[Example]:
    """The paper's usable pairs, with their records. `paper_ids` maps the `aliases` of the corpus to its ids."""
    pairs: dict[str, Example] = {}
    for example in paper.examples["citation"]:
        assert example.cited is not None
        record, fault = record_of(example.cited, records)
        cited_paper_id = next((paper_ids[alias] for alias in aliases(record) if alias in paper_ids), "")
        pair = Example(f"{example.id}:{record.pmid}", example.target, record, cited_paper_id)
        repeated = "the same work twice in a sentence" if pair.id in pairs else ""
        if tally.passes(PAIRS, fault or _leak(paper.article.id, cited_paper_id) or repeated):
            tally.add(PAIRS, KEPT)
            pairs[pair.id] = pair
    return list(pairs.values())


def record_of(cited: Reference, records: Mapping[str, Reference]) -> tuple[Reference, str]:
    """The cited work's record, or else the reason why it cannot be used."""
    if not identifiers(cited):
        return cited, "no PMID or DOI"
    found = [records[identifier] for identifier in identifiers(cited) if identifier in records]
    if not found:
        return cited, "no PubMed record"
    record = next((record for record in found if _titles_agree(cited.title, record.title)), None)
    if record is None:
        return cited, "the id is another paper's (titles differ)"
    if len(words(record.abstract)) < MIN_ABSTRACT_WORDS:
        return record, f"abstract under {MIN_ABSTRACT_WORDS} words"
    return record, ""


def _titles_agree(cited: str, recorded: str) -> bool:
    """By containment, since a reference list may cut a subtitle, or run the title together with the authors."""
    return not cited or containment(vocabulary(cited), vocabulary(recorded)) >= SAME_TITLE_CONTAINMENT


def _leak(paper_id: str, cited_paper_id: str) -> str:
    if cited_paper_id == paper_id:
        return "the id is the citing paper's own"
    if cited_paper_id and split_of(paper_id) == "train" and split_of(cited_paper_id) != "train":
        return "a training paper cites a held-out paper"
    return ""
