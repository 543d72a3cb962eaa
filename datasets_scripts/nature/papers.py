"""From articles to the sentences of their introductions that serve as targets (4.3)."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from tqdm import tqdm

from biodraft.datasets_scripts.hashed_splits import split_of
from biodraft.datasets_scripts.nature import filters
from biodraft.datasets_scripts.nature.sources import Source
from biodraft.datasets_scripts.nature.tally import ARTICLES, CITING_SENTENCES, KEPT, OBJECTIVES, Tally
from biodraft.datasets_scripts.nature.words import words
from biodraft.datasets_scripts.nature.workers import parallel_map
from biodraft.datasets_scripts.workspace import Workspace
from biodraft.documents import sections
from biodraft.documents.article import Article, Reference
from biodraft.documents.errors import InputError
from biodraft.documents.reading import parse_article


@dataclass(frozen=True)
class Example:
    id: str
    target: str
    cited: Reference | None = None  # as the citing article gives it, until its PubMed record is found
    cited_paper_id: str = ""  # where the cited work is itself in the corpus


@dataclass(frozen=True)
class CitingSentence:
    text: str
    works: tuple[Reference, ...]


@dataclass
class Paper:
    article: Article
    citing: list[CitingSentence] = field(default_factory=list)  # from every section, in a training paper
    examples: dict[str, list[Example]] = field(default_factory=lambda: {"objective": [], "citation": []})  # by task


@dataclass
class _Screened:
    """A paper after every filter that needs neither a model nor PubMed."""

    paper: Paper
    fault: str = ""
    tally: Tally = field(default_factory=Tally)


def read_papers(source: Source, work: Workspace, tally: Tally, num_proc: int) -> Iterator[Paper]:
    """Every distinct article that was asked for, with every sentence that may be its objective."""

    def skip(fault: str, message: str) -> None:
        tally.add(ARTICLES, fault)
        tqdm.write(f"skipped {message}", file=sys.stderr)

    wanted, names, count = set(source.ids), set[str](), 0
    read = parallel_map(work.remembered(_screen, "screen"), source.files(work, skip), num_proc, uses_torch=False)
    for screened in tqdm(read, "reading", unit=" articles", disable=None):
        if isinstance(screened, InputError):
            skip("unreadable", str(screened))
            continue
        article = screened.paper.article
        aliases = {article.id, article.doi} - {""}
        if wanted and wanted.isdisjoint(aliases):
            tally.add(ARTICLES, "not in the list of ids")
        elif not source.in_journals(article):
            tally.add(ARTICLES, "another journal")
        elif names & aliases:
            tally.add(ARTICLES, "a second copy")
        else:
            names |= aliases
            tally.add(ARTICLES, screened.fault or KEPT)
            tally.counts += screened.tally.counts
            yield screened.paper
            if (count := count + 1) == source.limit:
                return
    for article_id in sorted(wanted - names) if source.articles and not source.journals else ():
        skip("listed, but not among the files", f"{article_id}: listed, but not among the files")


def _screen(file: tuple[str, bytes]) -> _Screened | InputError:
    try:
        article = parse_article(*file)
    except InputError as error:
        return error
    screened = _Screened(Paper(replace(article, references=())))
    introduction = sections.introduction(article)
    body_words = sum(len(words(each.text)) for section in sections.body(article) for each in section.sentences)
    if not introduction:
        return replace(screened, fault="no introduction")
    if body_words < filters.MIN_BODY_WORDS:
        return replace(screened, fault=f"body under {filters.MIN_BODY_WORDS:,} words")

    examples, tally = screened.paper.examples, screened.tally
    keywords = filters.title_keywords(article.title)
    references = {reference.key: reference for reference in article.references}
    for position, sentence in enumerate(introduction):
        example = Example(f"{article.id}:{position}", sentence.text)
        if tally.passes(OBJECTIVES, filters.objective_fault(sentence.text, keywords)):
            examples["objective"].append(example)
        if sentence.marks and tally.passes(CITING_SENTENCES, filters.citation_fault(sentence)):
            tally.add(CITING_SENTENCES, KEPT)
            cited = (references.get(key, Reference(key)) for key in dict.fromkeys(sentence.marks[0]))
            examples["citation"] += [replace(example, cited=reference) for reference in cited]
    if split_of(article.id) == "train":
        screened.paper.citing += _citing_sentences(article, references)
    return screened


def _citing_sentences(article: Article, references: Mapping[str, Reference]) -> Iterator[CitingSentence]:
    """A Methods sentence says what its own authors did, not what the cited work found."""
    for section in article.sections:
        for sentence in section.sentences if sections.role(section.heading) != "methods" else ():
            if sentence.marks and not filters.citation_fault(sentence):
                works = (references.get(key, Reference()) for key in dict.fromkeys(sentence.marks[0]))
                if known := tuple(work for work in works if work.title or work.pmid or work.doi):
                    yield CitingSentence(sentence.text, known)


def likeliest_objective(candidates: list[Example], probabilities: list[float], tally: Tally) -> list[Example]:
    kept: list[Example] = []
    for probability, candidate in sorted(zip(probabilities, candidates, strict=True), key=lambda pair: -pair[0]):
        if probability < filters.OBJECTIVE_THRESHOLD:
            tally.add(OBJECTIVES, f"probability under {filters.OBJECTIVE_THRESHOLD}")
        elif kept:
            tally.add(OBJECTIVES, "the paper has a likelier objective")
        else:
            tally.add(OBJECTIVES, KEPT)
            kept.append(candidate)
    return kept
