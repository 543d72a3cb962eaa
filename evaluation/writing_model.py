"""A model's sentence for each item."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from biodraft.documents.article import Article, Reference, Section, Sentence
from biodraft.documents.errors import InputError
from biodraft.drafting.jobs import Job, Manuscript
from biodraft.drafting.writers import ThesisWriter, load_writer
from biodraft.evaluation.ranks import across_ranks
from biodraft.evaluation.writing_items import Items

_BATCH_SIZE = 32
_CPU_BATCH_SIZE = 2  # for the default writer, which decodes a dozen samples of each item at once


def model_sentences(model: str | Path, items: Items) -> list[str]:
    writer = load_writer(model, items.task)
    is_thesis = isinstance(writer, ThesisWriter)
    if items.is_prepared and not is_thesis:
        raise InputError(f"{model}: reads text as written, so it is scored with --config basic")

    def write(rows: Sequence[dict[str, Any]]) -> list[str]:
        if items.is_prepared:
            sources = ([row[column] for row in rows] for column in ("source", "cited_source") if column in rows[0])
            return [texts[0] for texts in writer.network.write(writer.processor, *sources)]
        return [drafts[0].text if drafts else "" for drafts in writer.draft(list(map(job_of, rows)), 1)]

    size = _BATCH_SIZE if is_thesis or writer.network.device.type != "cpu" else _CPU_BATCH_SIZE
    return across_ranks(write, items.rows, size, "writing")


def job_of(row: dict[str, Any]) -> Job:
    """As for a manuscript that has nothing but its body yet."""
    runs = groupby(zip(row["body"], row["body_roles"], strict=True), key=lambda pair: pair[1])
    sections = tuple(Section(role, tuple(Sentence(text) for text, _ in pairs)) for role, pairs in runs)
    cited = (Reference(title=row["cited_title"], abstract=row["cited_abstract"]),) if "cited_abstract" in row else ()
    return Job(Manuscript(Article(row["paper_id"], sections=sections), sections), cited)
