"""The texts that a draft is made from, split into words once."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from .lexicon import Lexicon
from .words import words

TITLE = "title"
ROLES = ("methods", "results", "discussion", "other", TITLE, "abstract")


class Passage:
    """A manuscript's body, or a cited work's title and abstract. `roles` gives each sentence one of `ROLES`."""

    def __init__(self, sentences: Sequence[str], roles: Sequence[str] | None = None) -> None:
        if isinstance(sentences, str):
            raise TypeError("give a list of sentences, not one string")
        if roles is not None and len(roles) != len(sentences):
            raise ValueError(f"{len(sentences)} sentences, but {len(roles)} roles")
        self.sentences = list(sentences)
        self.roles = [role if role in ROLES else "other" for role in roles or [""] * len(sentences)]
        self.words = [words(sentence) for sentence in sentences]
        self.keys = [frozenset(word.key for word in each if word.is_content) for each in self.words]

    @classmethod
    def of_work(cls, title: str, abstract: Sequence[str]) -> "Passage":
        titles = [title] if title else []
        return cls([*titles, *abstract], [TITLE] * len(titles) + ["abstract"] * len(abstract))

    def __len__(self) -> int:
        return len(self.sentences)

    def with_role(self, role: str) -> list[int]:
        return [place for place, own in enumerate(self.roles) if own == role]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The sentences that hold each key, in order of first use."""
        places = defaultdict(list)
        for place, keys in enumerate(self.keys):
            for key in sorted(keys):
                places[key].append(place)
        return dict(places)

    def closest(self, keys: Iterable[str], lexicon: Lexicon) -> list[int]:
        """The sentences that share any of `keys`, the likest first."""
        shared: dict[int, float] = Counter()  # type: ignore[assignment]
        for key in sorted(keys):
            for place in self.places.get(key, ()):
                shared[place] += lexicon.weight(key) ** 2
        return sorted(shared, key=lambda place: (-shared[place] / math.sqrt(10 + len(self.keys[place])), place))
