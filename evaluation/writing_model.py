"""A model's sentence for each item."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from biodraft.documents import preparation
from biodraft.documents.abbreviations import find_abbreviations
from biodraft.documents.article import Article, Reference, Section, Sentence
from biodraft.drafting.writer import load_writer
from biodraft.evaluation.writing_items import Items

_BATCH_SIZE = 32


def model_sentences(model: str | Path, items: Items) -> list[str]:
    network, processor = load_writer(model, items.task)
    sentences = []
    with tqdm(total=len(items.rows), desc="writing", unit=" sentences", leave=False, disable=None) as bar:
        for start in range(0, len(items.rows), _BATCH_SIZE):
            rows = items.rows[start : start + _BATCH_SIZE]
            if items.is_prepared:
                written = network.write(processor, *_chosen_sources(rows))
            else:
                written = [draft.texts for draft in network.draft(processor, *_whole_sources(rows))]
            sentences += [texts[0] for texts in written]
            bar.update(len(rows))
    return sentences


def _chosen_sources(rows: Sequence[dict[str, Any]]) -> list[list[list[str]]]:
    return [[row[column] for row in rows] for column in ("source", "cited_source") if column in rows[0]]


def _whole_sources(rows: Sequence[dict[str, Any]]) -> Iterator[list[list[str]]]:
    """As for a manuscript that has nothing but its body yet."""
    yield [_prepared_body(row["body"]) for row in rows]
    if "cited_abstract" in rows[0]:
        cited = (Reference(title=row["cited_title"], abstract=row["cited_abstract"]) for row in rows)
        yield [[sentence.text for sentence in preparation.prepare_abstract(reference)] for reference in cited]


def _prepared_body(sentences: Sequence[str]) -> list[str]:
    article = Article("", sections=(Section("", tuple(map(Sentence, sentences))),))
    return [sentence.text for sentence in preparation.prepare_body(article, find_abbreviations(sentences))]
