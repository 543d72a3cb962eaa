"""The four ways of cutting a text down to about 100 subwords (4.4)."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from biodraft.datasets_scripts.nature.embedding import Vectors, embed
from biodraft.datasets_scripts.nature.filters import is_near_duplicate
from biodraft.datasets_scripts.nature.papers import Paper
from biodraft.documents import preparation
from biodraft.documents.article import Reference
from biodraft.documents.preparation import Prepared
from biodraft.modeling.citation_transformer.selection import average_word_probabilities, choose
from biodraft.modeling.citation_transformer.subwords import subword_counts


@dataclass(frozen=True)
class Passage:
    """A body or an abstract, prepared once for every row and variant that reads it."""

    sentences: list[Prepared]
    probabilities: list[float]
    vectors: Vectors | None  # of unit length; only where a variant needs them


@dataclass(frozen=True)
class Target:
    prepared: str
    vector: Vectors | None


@dataclass(frozen=True)
class PreparedPaper:
    body: Passage
    targets: dict[str, Target]  # by the sentence as written
    abbreviations: dict[str, str]

    def texts(self) -> list[str]:
        return [each.text for each in self.body.sentences] + [each.prepared for each in self.targets.values()]


def prepare_paper(paper: Paper, *, with_vectors: bool) -> PreparedPaper:
    abbreviations = preparation.abbreviations(paper.article)
    written = list(dict.fromkeys(example.target for examples in paper.examples.values() for example in examples))
    prepared = [preparation.prepare_text(target, abbreviations) for target in written]
    vectors = list(embed(prepared)) if with_vectors else [None] * len(prepared)
    body = _passage(preparation.prepare_body(paper.article, abbreviations), with_vectors)
    return PreparedPaper(body, dict(zip(written, map(Target, prepared, vectors), strict=True)), abbreviations)


def prepare_cited(record: Reference, *, with_vectors: bool) -> Passage:
    return _passage(preparation.prepare_abstract(record), with_vectors)


def _passage(sentences: list[Prepared], with_vectors: bool) -> Passage:
    texts = [sentence.text for sentence in sentences]
    return Passage(sentences, average_word_probabilities(texts), embed(texts) if with_vectors and texts else None)


def select(
    variant: str, passage: Passage, target: Target, tokenizer: Tokenizer, *, seed: str, without: str = ""
) -> list[str]:
    """The variant's sentences, best first, leaving out near-duplicates of the written sentence `without`."""
    if not passage.sentences:
        return []
    scored = zip(passage.sentences, _scores(variant, passage, target, seed), strict=True)
    allowed = [(each.text, score) for each, score in scored if not is_near_duplicate(each.written, without)]
    texts = [text for text, _ in allowed]
    return [texts[index] for index in choose([score for _, score in allowed], subword_counts(tokenizer, texts))]


def _scores(variant: str, passage: Passage, target: Target, seed: str) -> Sequence[float]:
    if variant == "high_average_probability":
        return passage.probabilities
    if variant == "random":
        generator = random.Random(seed)
        return [generator.random() for _ in passage.sentences]
    assert passage.vectors is not None
    assert target.vector is not None
    similarities: list[float] = (passage.vectors.astype(np.float32) @ target.vector.astype(np.float32)).tolist()
    if variant == "high_similarity":
        return similarities
    pairs = zip(similarities, passage.probabilities, strict=True)
    return [2 * cosine * probability / (cosine + probability) if cosine > 0 else 0.0 for cosine, probability in pairs]
