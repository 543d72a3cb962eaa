"""The three rules against repetition of 5.2. Each bans subwords, so that the next most likely one is written."""

from collections.abc import Iterable, Sequence
from itertools import chain

import torch
from transformers import LogitsProcessor

Word = list[int]  # its subwords


class RepetitionRule(LogitsProcessor):
    def __init__(self, starts_word: Sequence[bool]) -> None:
        self.starts_word = starts_word  # for each subword of the vocabulary

    def banned(self, words: list[Word]) -> Iterable[int]:
        """The subwords that may not follow `words`, the last of which may be unfinished."""
        raise NotImplementedError

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.FloatTensor:
        scores = scores.clone()
        for row, written in enumerate(input_ids[:, 1:].tolist()):  # without the start token
            scores[row, list(self.banned(self._words(written)))] = -torch.inf
        return scores  # type: ignore[return-value]

    def _words(self, subwords: list[int]) -> list[Word]:
        words: list[Word] = []
        for subword in subwords:
            if self.starts_word[subword] or not words:
                words.append([])
            words[-1].append(subword)
        return words


class NoDoubledSubword(RepetitionRule):
    """Step 2: no subword twice in a row."""

    def banned(self, words: list[Word]) -> Iterable[int]:
        return words[-1][-1:] if words else []


class NoRecentWordStart(RepetitionRule):
    """Step 3: no word that starts like one of the last three."""

    def banned(self, words: list[Word]) -> Iterable[int]:
        return [word[0] for word in words[-3:]]


class NoRepeatedTrigram(RepetitionRule):
    """Step 4: no three words that were written before."""

    def banned(self, words: list[Word]) -> Iterable[int]:
        written = list(chain.from_iterable(words))
        for first, second, third in zip(words, words[1:], words[2:], strict=False):
            *opening, last = first + second + third
            if written[-len(opening) :] == opening:
                yield last


RULES = (NoDoubledSubword, NoRecentWordStart, NoRepeatedTrigram)
