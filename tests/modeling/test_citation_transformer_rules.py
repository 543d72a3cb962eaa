"""The thesis's rules for choosing sentences (4.4) and against repetition (5.2)."""

import pytest
import torch

from biodraft.modeling.citation_transformer.content_words import content_words
from biodraft.modeling.citation_transformer.processing_citation_transformer import CitationTransformerProcessor
from biodraft.modeling.citation_transformer.repetition import NoDoubledSubword, NoRecentWordStart, NoRepeatedTrigram
from biodraft.modeling.citation_transformer.selection import average_word_probabilities, choose
from biodraft.modeling.citation_transformer.subwords import subword_counts, train_bpe

PIECES = ["<s>", "a", "b", "c", "d", "+x", "+y"]  # a plus continues a word


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The red cells quickly died in 3 mice.", ["red", "cells", "quickly", "mice"]),
        ("the red cells quickly died in 0 mice .", ["red", "cells", "quickly", "mice"]),
        ("HDAC5-dependent growth", ["hdac5", "dependent", "growth"]),
        (" . ", []),
    ],
)
def test_content_words(text, expected):
    assert content_words(text) == expected


def test_average_word_probabilities():
    # Five keywords: cells three times, red and mice once each.
    sentences = ["the red cells died .", "cells were in the cells .", "of mice .", "it was in them ."]
    assert average_word_probabilities(sentences) == pytest.approx([(1 + 3) / 5 / 2, 3 / 5, 1 / 5, 0])


@pytest.mark.parametrize(
    ("scores", "lengths", "expected"),
    [
        ([0.1, 0.9, 0.5], [10, 60, 41], [1, 2]),
        ([0.1, 0.9, 0.5], [10, 60, 40], [1, 2, 0]),  # exactly 100 has not passed 100
        ([0.1, 0.9], [10, 300], [1]),
        ([0.5, 0.5], [10, 10], [0, 1]),
        ([], [], []),
    ],
)
def test_sentences_are_chosen_until_they_pass_100_subwords(scores, lengths, expected):
    assert choose(scores, lengths) == expected


def test_bpe_merges_the_frequent_word_first():
    bpe = train_bpe(["cat cat cat dog"], vocabulary_size=4 + 7 + 3)  # special pieces, letters, merges
    assert bpe.encode("cat dog").tokens == ["▁cat", "▁", "d", "o", "g"]
    assert subword_counts(bpe, ["cat dog", "cat"]) == [5, 1]


def test_a_huge_sentence_is_cut_for_the_model_and_counted_whole():
    processor = CitationTransformerProcessor.from_bpe(train_bpe(["cat dog"]))
    assert processor([["cat " * 999 + "cat"]])["input_ids"].shape == (1, 256)
    assert processor.select(["cat cat", "cat dog", "dog " + "cat " * 200 + "cat"]) == (0, 2)


@pytest.mark.parametrize(
    ("rule", "written", "banned"),
    [
        (NoDoubledSubword, "", ""),
        (NoDoubledSubword, "a b", "b"),
        (NoDoubledSubword, "a +x", "+x"),
        (NoRecentWordStart, "", ""),
        (NoRecentWordStart, "a b +x c d +y", "b c d"),
        (NoRepeatedTrigram, "a b c d a b", "c"),
        (NoRepeatedTrigram, "a b c d a b d a b", "c d"),
        (NoRepeatedTrigram, "a b +x c a b +y", ""),
        (NoRepeatedTrigram, "a b c +x d a b", ""),  # "c" may still become another word
        (NoRepeatedTrigram, "a b c +x d a b c", "+x"),
        (NoRepeatedTrigram, "a +x +y b a +x", ""),  # three subwords, but not three words
    ],
)
def test_repetition_rules(rule, written, banned):
    ids = torch.tensor([[0, *map(PIECES.index, written.split())]])
    scores = rule([not piece.startswith("+") for piece in PIECES])(ids, torch.zeros(1, len(PIECES)))
    assert [piece for piece, score in zip(PIECES, scores[0], strict=True) if score != 0] == banned.split()
