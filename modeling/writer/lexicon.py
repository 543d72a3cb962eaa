"""What the training papers say of each word: how rare it is, and whether it names a topic."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from .words import content_keys, words

_MIN_PAPERS = 5  # a rarer word is not stored, so no single paper's names are
_MAX_WORDS = 20_000
_RAREST = 8.0
_GENERAL_SHARE = 0.015
_BURSTINESS = 1.55
_FRAMING = "aim objective purpose goal sought paper study previous earlier recent investigate efficacy"


@dataclass(frozen=True)
class Lexicon:
    rarities: dict[str, float]  # inverse document frequencies, by key
    general: Sequence[str]  # keys of words such as "investigate" that any paper may use, whatever its topic

    @classmethod
    def fit(cls, bodies: Iterable[str], discussions: Iterable[str]) -> Self:
        """General words are sought in Discussions, since Methods name each reagent just once too."""
        shares, _ = _shares(bodies)
        rarities = {key: round(-math.log(share), 2) + 0.0 for key, share in shares.items()}
        shares, by_chance = _shares(discussions)
        # A topic's word comes in bursts: it is in far fewer papers than chance would scatter it over.
        general = (key for key, share in shares.items() if share >= max(_GENERAL_SHARE, by_chance[key] / _BURSTINESS))
        return cls(rarities, sorted({*general, *content_keys(_FRAMING)}))

    def rarity(self, key: str) -> float:
        return self.rarities.get(key, 2.0 if key[0].isdigit() else _RAREST)

    def weight(self, key: str) -> float:
        """How much a word counts when two texts are compared."""
        return 0.5 + min(self.rarity(key), 4.0)

    def rank(self, key: str) -> int:
        """1 for the commonest word, and 0 for one that isn't stored."""
        return self._ranks.get(key, 0)

    def is_general(self, key: str) -> bool:
        return key in self._general

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {key: rank for rank, key in enumerate(sorted(self.rarities, key=lambda k: (self.rarities[k], k)), 1)}

    @cached_property
    def _general(self) -> frozenset[str]:
        return frozenset(self.general)


def _shares(texts: Iterable[str]) -> tuple[dict[str, float], dict[str, float]]:
    """The share of texts that use each word, and the share that would if its uses were scattered at random."""
    uses, users, count = Counter[str](), Counter[str](), 0
    for text in filter(None, texts):
        keys = [word.key for word in words(text) if not word.is_number]
        uses.update(keys)
        users.update(dict.fromkeys(keys, 1))
        count += 1
    shares = {key: used / count for key, used in users.most_common(_MAX_WORDS) if used >= _MIN_PAPERS}
    return shares, {key: 1 - math.exp(-uses[key] / count) for key in shares}
