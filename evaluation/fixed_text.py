"""The one text that scores best when it is written for every item."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from biodraft.metrics.caption_scores import ORDERS, bleu

Occurrence = tuple[tuple[str, ...], int]  # an n-gram, and which of its occurrences in a text this is


def best_fixed_text(texts: Sequence[str]) -> int:
    """The index of the text with the highest corpus BLEU-4 against all the other `texts`.

    An n-gram's k-th occurrence matches in every text that has a k-th, so one count serves all the candidates.
    """
    words = [text.split() for text in texts]
    holders = Counter(occurrence for text in words for occurrence in _occurrences(text))
    others, total = len(texts) - 1, sum(map(len, words))
    sums = np.zeros((len(texts), 2 * ORDERS + 1))
    for index, text in enumerate(words):
        matched = [0] * ORDERS
        for occurrence in _occurrences(text):
            matched[len(occurrence[0]) - 1] += holders[occurrence] - 1
        sums[index] = [*matched, *(others * max(0, len(text) - order) for order in range(ORDERS)), total - len(text)]
    # Where no 4-gram is shared, BLEU-1 decides.
    return int(np.lexsort((bleu(sums, 1), bleu(sums)))[-1])


def _occurrences(words: Sequence[str]) -> Iterator[Occurrence]:
    seen: Counter[tuple[str, ...]] = Counter()
    for order in range(1, ORDERS + 1):
        for gram in zip(*(words[start:] for start in range(order)), strict=False):
            seen[gram] += 1
            yield gram, seen[gram]
