"""The thesis's scores for a sentence (section 6.1)."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from biodraft.metrics.score import Array, Score, check_columns, mean, share
from biodraft.modeling.citation_transformer.content_words import content_words

_MEASURES = ("precision", "recall", "f1")
_CACHED_TEXTS = 100_000  # every row of a table meets the same texts, and tagging them is the slow step


class _ContentWords:
    tokenize = staticmethod(lru_cache(_CACHED_TEXTS)(content_words))


class _Words:
    tokenize = staticmethod(lru_cache(_CACHED_TEXTS)(DefaultTokenizer().tokenize))


_UNFILTERED = RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=_Words())
_FILTERED = RougeScorer(["rouge1"], tokenizer=_ContentWords())


def sentence_scores(
    predictions: Sequence[str],
    references: Sequence[str],
    bertscore: Callable[[Sequence[str], Sequence[str]], Array] | None = None,
) -> dict[str, Score]:
    """F1 against the human sentence, and length in words. BERTScore and Final Score need `bertscore`."""
    check_columns(predictions=predictions, references=references)
    rouge = [_UNFILTERED.score(reference, text) for text, reference in zip(predictions, references, strict=True)]
    f1 = {
        "rouge_1_filtered": _keyword_overlap(predictions, references)[:, 2],
        "rouge_1": np.array([pair["rouge1"].fmeasure for pair in rouge]),
        "rouge_2": np.array([pair["rouge2"].fmeasure for pair in rouge]),
        "rouge_l": np.array([pair["rougeL"].fmeasure for pair in rouge]),
    }
    if bertscore:
        f1["bertscore"] = bertscore(predictions, references)
        # The thesis standardises in a way that it doesn't state. A fixed scale keeps our rows and runs comparable.
        f1["final_score"] = 100 * np.mean(list(f1.values()), axis=0)
    return {
        **{name: mean(values) for name, values in f1.items()},
        "length": mean([_length(text) for text in predictions], better=None),
        "human_length": mean([_length(text) for text in references], better=None),
    }


def keyword_scores(predictions: Sequence[str], references: Sequence[str], sources: Sequence[str]) -> dict[str, Score]:
    """ROUGE-TITLE if `sources` are titles, ROUGE-ABSTRACT if they are abstracts.

    For each of precision, recall and f1: the model's, `human_`, and the shares `at_least_equal_`, `higher_`, `tied_`.
    """
    check_columns(predictions=predictions, references=references, sources=sources)
    model, human = _keyword_overlap(predictions, sources), _keyword_overlap(references, sources)
    tied = np.isclose(model, human)  # equal F1s can differ in their last bit
    higher = (model > human) & ~tied
    everyone = np.ones(len(model))
    scores: dict[str, Score] = {}
    for column, measure in enumerate(_MEASURES):
        scores |= {
            measure: mean(model[:, column]),
            f"human_{measure}": mean(human[:, column], better=None),
            f"at_least_equal_{measure}": share((higher | tied)[:, column], everyone),
            f"higher_{measure}": share(higher[:, column], everyone),
            f"tied_{measure}": share(tied[:, column], everyone, better=None),
        }
    return scores


def _keyword_overlap(sentences: Sequence[str], targets: Sequence[str]) -> Array:
    """ROUGE-1 precision, recall and F1 [items, 3] over nouns, adjectives and adverbs."""
    return np.array([_FILTERED.score(target, text)["rouge1"] for text, target in zip(sentences, targets, strict=True)])


def _length(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())
