"""The default writer and the thesis's Transformer, behind one interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from biodraft import checkpoints
from biodraft.documents import preparation
from biodraft.documents.article import Article, Section
from biodraft.documents.errors import InputError
from biodraft.drafting.jobs import Job, Manuscript, Writer
from biodraft.modeling.writer.configuration_writer import WriterConfig
from biodraft.modeling.writer.lexicon import Lexicon
from biodraft.modeling.writer.support import Candidate, Sources
from biodraft.modeling.writer.words import content_keys


def load_writer(model: str | Path, task: str) -> Writer:
    """A model for `task`, "objective" or "citation"."""
    network, processor = checkpoints.load_shared(model)
    if network.config.model_type == WriterConfig.model_type:
        return DefaultWriter(network, processor)
    if network.config.model_type != "citation_transformer":
        raise InputError(f"{model}: is a {network.config.model_type} model, which writes no {task} sentences")
    if network.config.task != task:
        raise InputError(f"{model}: writes {network.config.task} sentences, not {task} sentences")
    preparation.require_corpus_extra()
    return ThesisWriter(network, processor)


def checked(sentence: str, job: Job) -> Candidate:
    """The evidence check, for a sentence that the default writer did not write. It needs no weights."""
    return Sources(job.sources, _bundled_lexicon()).check(sentence)


@cache
def _bundled_lexicon() -> Lexicon:
    settings = WriterConfig.from_pretrained(checkpoints.bundled(checkpoints.DEFAULT_WRITER)).selector_config()
    return Lexicon(settings.rarities, settings.general_words)


@dataclass
class DefaultWriter:
    network: Any
    processor: Any

    def fault(self, job: Job) -> str:
        topic = content_keys(job.about)
        if job.about and any(topic.isdisjoint(work.places) for work in job.sources):
            return f"the abstract has none of the words of {job.about!r}: try words that it uses"
        return ""

    def draft(self, jobs: Sequence[Job], n: int) -> list[tuple[Candidate, ...]]:
        return list(self.network.draft(self.processor, [job.brief(self.network) for job in jobs], n))


@dataclass
class ThesisWriter:
    network: Any
    processor: Any

    def fault(self, job: Job) -> str:
        if job.about or len(job.works) > 1:
            return "the thesis's models take neither --about nor --together"
        if not _prepared_body(job.manuscript) or not all(map(preparation.prepare_abstract, job.works)):
            return f"the thesis's models need sentences of {preparation.MIN_SENTENCE_WORDS} words or more"
        return ""

    def draft(self, jobs: Sequence[Job], n: int) -> list[tuple[Candidate, ...]]:
        bodies = [_prepared_body(job.manuscript) for job in jobs]
        cited = [[each.text for each in preparation.prepare_abstract(work)] for job in jobs for work in job.works]
        drafts = self.network.draft(self.processor, bodies, cited or None, n)
        return [tuple(checked(text, job) for text in draft.texts) for draft, job in zip(drafts, jobs, strict=True)]


def _prepared_body(manuscript: Manuscript) -> list[str]:
    """Prepared as a dataset's body is, with the whole article's abbreviations."""
    sentences = tuple(each for section in manuscript.sections for each in section.sentences)
    untitled = Article("", sections=(Section("", sentences),))  # a text with no headings is all body
    return [each.text for each in preparation.prepare_body(untitled, preparation.abbreviations(manuscript.article))]
