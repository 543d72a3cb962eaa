"""BLEU, METEOR, ROUGE-L and CIDEr as the COCO caption tool computes them, over tokens that spaces separate."""

import warnings
from collections.abc import Sequence
from functools import partial

import numpy as np
from pycocoevalcap.bleu.bleu_scorer import cook_refs, cook_test
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

from biodraft.metrics.meteor_process import MeteorUnavailableError, meteor
from biodraft.metrics.score import Array, Score, ScoreWarning, check_columns, divide, from_sums, share

ORDERS = 4
_SMALLEST_CORPUS = 100  # pairs; CIDEr weighs each n-gram by how rare it is among the references


def caption_scores(predictions: Sequence[str], references: Sequence[str]) -> dict[str, Score]:
    """Without a working Java, `meteor` is left out with a warning."""
    check_columns(predictions=predictions, references=references)
    pairs = [
        (" ".join(text.split()), " ".join(reference.split()))
        for text, reference in zip(predictions, references, strict=True)
    ]
    scores = _bleu(pairs)
    try:
        scores["meteor"] = meteor(predictions, references)
    except MeteorUnavailableError as error:
        warnings.warn(f"METEOR is unavailable: {error}", ScoreWarning, 2)
    rouge = Rouge()
    scores["rouge_l"] = _average([rouge.calc_score([text], [reference]) if text else 0 for text, reference in pairs])
    scores["cider"] = _average(_cider(pairs))
    return scores


def _average(values: Sequence[float]) -> Score:
    return share(values, np.ones(len(values)))


def _bleu(pairs: Sequence[tuple[str, str]]) -> dict[str, Score]:
    counts = (cook_test(text, cook_refs([reference]), eff="closest") for text, reference in pairs)
    statistics = np.array([[*count["correct"], *count["guess"], count["reflen"]] for count in counts], dtype=float)
    return {f"bleu_{order}": from_sums(statistics, partial(bleu, order=order)) for order in range(1, ORDERS + 1)}


def bleu(sums: Array, order: int = ORDERS) -> Array:
    """Corpus BLEU from rows of: matched 1- to 4-grams, predicted 1- to 4-grams, and words in the references."""
    matched, predicted, reference_words = sums[:, :ORDERS], sums[:, ORDERS:-1], sums[:, -1]
    precision = divide(matched, predicted, 0)[:, :order].prod(axis=1) ** (1 / order)
    brevity = np.exp(1 - np.maximum(1, divide(reference_words, predicted[:, 0], 1)))
    return np.asarray(precision * brevity)


def _cider(pairs: Sequence[tuple[str, str]]) -> list[float]:
    if len(pairs) < _SMALLEST_CORPUS:
        warnings.warn(f"CIDEr needs a corpus to weigh words, and means little on {len(pairs)} pairs", ScoreWarning, 3)
    if not any(reference for _, reference in pairs):
        return [0.0] * len(pairs)
    texts, references = ({index: [text] for index, text in enumerate(side)} for side in zip(*pairs, strict=True))
    return list(Cider().compute_score(references, texts)[1])
