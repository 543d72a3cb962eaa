"""The evidence check: which source sentences support a sentence, and what in it they don't hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from .lexicon import Lexicon
from .passage import TITLE, Passage
from .polarity import claims, clauses_of, conflicts_of
from .words import Word, content_keys, words

_MAX_EVIDENCE = 3  # sentences, or one for each source if there are more sources
_MIN_GAIN = 0.08  # of the sentence's weight, for a further piece of evidence
_ON_TOPIC = 25  # the closest sentences of each source, which alone can contradict
_NEAR = 6  # the closest sentences, which alone can hold a number
_PAIR_SPAN = 3  # content words
_REPORTS_A_FINDING = re.compile(
    r"\b(?:show(?:s|ed|n)|found|demonstrate[sd]|reveal(?:s|ed)|suggest(?:s|ed)|indicate[sd]) (?:that|to) "
)


@dataclass(frozen=True)
class Candidate:
    text: str
    evidence: tuple[str, ...]  # the source sentences that support it, the strongest first
    unsupported: tuple[str, ...]  # its numbers, names and other terms that the sources don't hold
    conflicts: tuple[str, ...] = ()  # negations and directions that differ from the sources'
    support: float = 0.0  # from 0 to 1: how many of its words, and of their pairs, the evidence holds


class Sources:
    """A manuscript's body for an objective; the cited works, and not the manuscript, for a citation."""

    def __init__(self, passages: Sequence[Passage], lexicon: Lexicon) -> None:
        self.passages, self.lexicon = passages, lexicon
        self._clauses = cache(lambda sentence: tuple(clauses_of(sentence)))

    def check(self, text: str) -> Candidate:
        own = words(text)
        keys = {word.key for word in own if word.is_content}
        close = [[(each, place) for place in each.closest(keys, self.lexicon)[:_ON_TOPIC]] for each in self.passages]
        clauses = [clause for some in close for each, place in some for clause in self._clauses(each.sentences[place])]
        near = [each.words[place] for some in close for each, place in some[:_NEAR]]
        conflicts = conflicts_of(text, clauses, self.lexicon)
        if reported := _REPORTS_A_FINDING.search(text):
            close = [[(each, at) for each, at in some if claims(each.sentences[at])] for some in close]
            if all(map(_is_protocol, self.passages)):
                conflicts.append("reports a finding, and the source only plans a study")
        evidence, held = self._evidence(keys, close)
        if len(close) > 1:  # a sentence that cites several works must be true to each
            held = min(self._evidence(keys, [some])[1] for some in close)
        claim = text[reported.end() :] if reported else text
        support = (held + self._pairs_held(claim, evidence)) / 2
        unsupported = tuple(dict.fromkeys(self._unsupported(own, evidence, near)))
        return Candidate(text, evidence, unsupported, tuple(conflicts), round(support, 3))

    def _pairs_held(self, text: str, evidence: Sequence[str]) -> float:
        """The right words can make a wrong claim, so the neighbours among them must be near each other there too."""
        own = _pairs(text, 1)
        return len(own & set().union(*(_pairs(sentence, _PAIR_SPAN) for sentence in evidence))) / max(len(own), 1)

    def _evidence(self, keys: set[str], close: list[list[tuple[Passage, int]]]) -> tuple[tuple[str, ...], float]:
        """The best sentence of each source, then those that add the most words."""
        left = {key: self.lexicon.weight(key) / (2 if self.lexicon.is_general(key) else 1) for key in sorted(keys)}
        total, chosen = sum(left.values()) or 1.0, []

        def gain(sentence: tuple[Passage, int]) -> float:
            """Numbers don't count, or a wrong one would go and find itself a sentence."""
            theirs = sentence[0].keys[sentence[1]]
            return sum(weight for key, weight in left.items() if key in theirs and not key[0].isdigit()) / total

        def take(passage: Passage, place: int) -> None:
            chosen.append(passage.sentences[place])
            for key in passage.keys[place]:
                left.pop(key, None)

        for sentence in [max(own, key=gain) for own in close if own]:
            take(*sentence)
        while chosen and len(chosen) < _MAX_EVIDENCE:
            if gain(sentence := max((each for own in close for each in own), key=gain)) < _MIN_GAIN:
                break
            take(*sentence)
        return tuple(dict.fromkeys(chosen)), 1 - sum(left.values()) / total if keys else 0.0

    def _unsupported(self, own: list[Word], evidence: Sequence[str], near: Sequence[list[Word]]) -> Iterator[str]:
        for place, word in enumerate(own):
            if word.is_number:
                if not _holds_number(word.key, _neighbours(own, place), evidence, near):
                    yield word.text
            elif self._is_term(word) and not any(word.key in passage.places for passage in self.passages):
                yield word.text

    def _is_term(self, word: Word) -> bool:
        return word.is_content and (word.is_symbol or not self.lexicon.is_general(word.key))


def _holds_number(number: str, neighbours: set[str], evidence: Sequence[str], near: Sequence[list[Word]]) -> bool:
    """Every small number is somewhere in a paper, so it must be in the evidence, or count the same thing nearby."""
    uses = (_neighbours(theirs, at) for theirs in near for at, word in enumerate(theirs) if word.key == number)
    return any(number in content_keys(sentence) for sentence in evidence) or any(neighbours & use for use in uses)


def _neighbours(own: list[Word], place: int) -> set[str]:
    return {word.key for word in own[max(place - 1, 0) : place + 2] if word.is_content and not word.is_number}


def _pairs(text: str, span: int) -> set[frozenset[str]]:
    keys = [word.key for word in words(text) if word.is_content]
    return {frozenset((key, later)) for place, key in enumerate(keys) for later in keys[place + 1 : place + 1 + span]}


def _is_protocol(work: Passage) -> bool:
    titles = [work.sentences[place] for place in work.with_role(TITLE)]
    plans = sum(" will " in work.sentences[place] for place in work.with_role("abstract"))
    return plans > 1 or any(
        re.search(r"(?i)(?:study|trial|:) protocol|^protocol|protocol (?:for|of)", each) for each in titles
    )
