"""Loading a model that writes the sentences of an introduction, and preparing a paper for it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from biodraft import checkpoints
from biodraft.documents import preparation
from biodraft.documents.article import Article, Section, Sentence
from biodraft.documents.errors import InputError
from biodraft.documents.preparation import Prepared


def load_writer(model: str | Path, task: str) -> tuple[Any, Any]:
    """A model for `task`, "objective" or "citation", and its processor."""
    network, processor = checkpoints.load(model)
    if network.config.model_type != "citation_transformer":
        raise InputError(f"{model}: is a {network.config.model_type} model, which writes no {task} sentences")
    if network.config.task != task:
        raise InputError(f"{model}: writes {network.config.task} sentences, not {task} sentences")
    return network, processor


def prepare_sentences(article: Article, sentences: Iterable[Sentence]) -> list[Prepared]:
    """Any sentences of the article, prepared as a dataset's body is, with the whole article's abbreviations."""
    untitled = Article(article.id, sections=(Section("", tuple(sentences)),))  # a text with no headings is all body
    return preparation.prepare_body(untitled, preparation.abbreviations(article))
