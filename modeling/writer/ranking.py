"""Which of the sentences that the model wrote become candidates, and in which order."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from .lexicon import Lexicon
from .prompts import Brief
from .rules import copies_from, is_well_formed, plain_words, speaks_as_author
from .sampling import Sample
from .support import Candidate, Sources
from .words import content_keys, words

_TOO_ALIKE = 0.7  # the overlap of two sentences' words and word pairs
_ONE_STUDY = re.compile(r"^(?:An? (?:\w+ )?study|One study|Previous work) (?=(?:\w+ed|found) )")
_FULL_LENGTH = 34  # words


class _Weights(NamedTuple):
    """Beside 1 for consensus. Chosen on validation papers."""

    support: float
    likelihood: float
    length: float  # a short sentence is easy to support, and says little
    repeats: float
    related: float


_OBJECTIVE, _CITATION = _Weights(0.1, 0.05, 0.2, -0.5, 0), _Weights(0.7, 0.2, 0.5, -0.7, 0.6)


class Ranking:
    """Candidates with no flag come first. Then they rank by support, by likelihood, and by consensus: what several
    samples agree on is seldom invented."""

    def __init__(self, brief: Brief, lexicon: Lexicon) -> None:
        self.brief = brief
        self._sources = Sources(brief.sources, lexicon)
        self._written: list[Counter[object]] = []
        self._candidates: dict[str, tuple[Candidate, float]] = {}

    def add(self, samples: Iterable[Sample]) -> None:
        for text, likelihood in samples:
            if len(self.brief.sources) > 1:
                text = _ONE_STUDY.sub("Previous studies ", text)
            self._written.append(_grams(text))
            if text not in self._candidates and is_well_formed(text):
                candidate = self._sources.check(text)
                if not self.brief.cites or self._may_cite(candidate):
                    self._candidates[text] = candidate, likelihood

    def has_enough(self, count: int) -> bool:
        best = self.best(count)
        return len(best) == count and not _flags(best[0])

    def best(self, count: int) -> tuple[Candidate, ...]:
        kept: list[Candidate] = []
        for candidate, _ in sorted(self._candidates.values(), key=lambda each: self._rank(*each)):
            if all(_overlap(_grams(candidate.text), _grams(other.text)) < _TOO_ALIKE for other in kept):
                kept.append(candidate)
        return tuple(kept[:count])

    def _may_cite(self, candidate: Candidate) -> bool:
        if self.brief.topic and self.brief.topic.isdisjoint(content_keys(candidate.text)):
            return False
        abstracts = (" ".join(work.sentences) for work in self.brief.sources)
        return not (candidate.conflicts or speaks_as_author(candidate.text) or copies_from(candidate.text, abstracts))

    def _rank(self, candidate: Candidate, likelihood: float) -> tuple[int, int, float]:
        own = _grams(candidate.text)
        consensus = sum(_overlap(own, other) for other in self._written) / len(self._written)
        off_topic = len(self.brief.topic - content_keys(candidate.text))
        keys = [word.key for word in words(candidate.text) if word.is_content]
        length, repeats = min(len(candidate.text.split()) / _FULL_LENGTH, 1), 1 - len(set(keys)) / max(len(keys), 1)
        related = sum(_overlap(Counter(set(keys)), Counter(each)) for each in self.brief.related)
        values = (candidate.support, likelihood, length, repeats, related)
        weighted = zip(_CITATION if self.brief.cites else _OBJECTIVE, values, strict=True)
        return _flags(candidate), off_topic, -consensus - sum(weight * value for weight, value in weighted)


def _flags(candidate: Candidate) -> int:
    return len(candidate.unsupported) + len(candidate.conflicts)


def _grams(text: str) -> Counter[object]:
    own = plain_words(text)
    return Counter([*own, *pairwise(own)])


def _overlap(first: Counter[object], second: Counter[object]) -> float:
    return 2 * (first & second).total() / (first.total() + second.total() or 1)
