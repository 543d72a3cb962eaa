"""Which of a text's sentences the model gets to read (4.4)."""

from collections import Counter
from collections.abc import Sequence

from .content_words import content_words

SUBWORD_BUDGET = 100


def average_word_probabilities(sentences: Sequence[str]) -> list[float]:
    """For each sentence, the mean of its keywords' relative frequencies in the whole text (4.4.2)."""
    keywords = [content_words(sentence) for sentence in sentences]
    counts = Counter(word for words in keywords for word in words)
    total = counts.total()
    return [sum(counts[word] for word in words) / (total * len(words)) if words else 0.0 for words in keywords]


def choose(scores: Sequence[float], lengths: Sequence[int], budget: int = SUBWORD_BUDGET) -> list[int]:
    """The indices of the best sentences, best first, up to the one whose subwords pass the budget (4.4.5)."""
    chosen, total = [], 0
    for index in sorted(range(len(scores)), key=lambda index: -scores[index]):
        chosen.append(index)
        total += lengths[index]
        if total > budget:
            break
    return chosen
