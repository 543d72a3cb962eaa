"""Sentences that need no model. A writer that doesn't beat them has learnt nothing of use."""

import random
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from biodraft.datasets_scripts.nature.configs import BASIC
from biodraft.documents.sentences import split_sentences
from biodraft.evaluation.writing_items import Items
from biodraft.metrics.score import ScoreWarning
from biodraft.modeling.citation_transformer.content_words import content_words

# Each competes with the training sentences for the place of the fixed sentence.
STOCK_SENTENCES = {
    "objective": "The aim of this study was to investigate the effect of the treatment on the outcome in patients "
    "with the disease, and to evaluate the role of a new method.",
    "citation": "Previous studies have shown that the disease is associated with an increased risk of death, and that "
    "the treatment of patients is effective in a number of trials.",
}
TITLE_TEMPLATES = {
    "objective": "In this study, we aimed to investigate the {}.",
    "citation": "Previous studies have reported on the {}.",
}
_FIXED_SENTENCE_SAMPLE = 2000


@dataclass(frozen=True)
class Control:
    name: str
    texts: list[str]  # one for each item, in the references' form
    sees: str = ""


def controls(items: Items, seed: int) -> Iterator[Control]:
    generator, cited = random.Random(seed), items.task == "citation"
    training = items.training_references()
    training = generator.sample(training, min(len(training), _FIXED_SENTENCE_SAMPLE))
    (stock,) = items.comparable([STOCK_SENTENCES[items.task]])
    yield Control("fixed sentence", [best_fixed_sentence([stock, *training], training)] * len(items.rows))

    if bodies := items.bodies():
        yield Control("random body sentence", items.comparable([generator.choice(body or [""]) for body in bodies]))
    else:
        warnings.warn(f"the random body sentence is left out: {items.data} has no {BASIC} config", ScoreWarning, 2)

    openings = items.column("discussion_opening")
    if missing := openings.count(""):
        message = f"{missing} of the {len(openings)} items have no Discussion: its first sentence scores 0 on those"
        warnings.warn(message, ScoreWarning, 2)
    yield Control("Discussion's first sentence", items.comparable(openings))

    titles = items.column("cited_title" if cited else "title")
    filled = [TITLE_TEMPLATES[items.task].format(title.rstrip(".")) for title in titles]
    # The default writer reads the cited title, and the thesis's variants leave it out.
    sees = "the title" if not cited else "the cited title" if items.is_prepared else ""
    yield Control("title in a template", items.comparable(filled, cited=cited), sees)

    if cited:
        best = [central_sentence(abstract) for abstract in items.column("cited_abstract")]
        yield Control("cited abstract's best sentence", items.comparable(best, cited=True))


def best_fixed_sentence(candidates: Sequence[str], references: Sequence[str]) -> str:
    """The candidate with the highest mean ROUGE-1 F1 against the references other than itself."""
    if not references:
        return candidates[0]
    words = CountVectorizer(token_pattern=r"[^\W_]+").fit([*candidates, *references])
    counts, texts = words.transform(references).tocsc(), np.array(references)
    lengths = np.asarray(counts.sum(axis=1)).ravel()

    def mean_f1(candidate: str) -> float:
        own, others = words.transform([candidate]), texts != candidate
        shared = np.minimum(counts[:, own.indices].toarray(), own.data).sum(axis=1)
        return float((2 * shared / np.maximum(1, lengths + own.sum()))[others].sum() / max(1, others.sum()))

    return max(candidates, key=mean_f1)


def central_sentence(abstract: str) -> str:
    """The sentence whose keywords are most like those of the abstract's other sentences, by their mean Dice score."""
    sentences = split_sentences(abstract)
    keywords = [set(content_words(sentence)) for sentence in sentences]

    def likeness(place: int) -> float:
        own, others = keywords[place], keywords[:place] + keywords[place + 1 :]
        return sum(len(own & other) / (len(own) + len(other)) for other in others if other)

    return sentences[max(range(len(sentences)), key=likeness)] if sentences else ""
