"""The text that the base model reads. Training and drafting both make it here.

A prompt opens with its task and a level of support, from 0 to 3. In training, the level says how much of the target
its sources hold. Authors often write what their sources don't say, and this lets the model learn their style from all
sentences, then be asked for the well-supported kind.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from .lexicon import Lexicon
from .passage import TITLE, Passage
from .words import content_keys

FOCUS_SENTENCES = 2
BODY_WORDS = 340
ABSTRACT_WORDS = 170
CONTEXT_WORDS = 70
_LEVELS = (0.35, 0.6, 0.8)  # the share of a target's words in its sources from which it has level 1, 2 and 3
_LABEL = re.compile(
    r"^(?i:background|objectives?|aims?|purpose|methods?|results?|findings|conclusions?|interpretation)"
    r"(?:: | (?=[A-Z]))"
)


@dataclass(frozen=True)
class Brief:
    """One sentence to be written."""

    prompt: str
    sources: Sequence[Passage]  # what it is checked against
    cites: bool = False
    narrower: str = ""  # a prompt of nothing but the sentences on the topic, for a second attempt
    topic: frozenset[str] = frozenset()  # the keys of what it should be about
    related: Sequence[set[str]] = ()  # the keys of the cited titles, and of the manuscript's closest sentences


def level(target: str, source_keys: Collection[str], lexicon: Lexicon) -> int:
    """A target with a number or a rare term from elsewhere stays below the top level."""
    keys = sorted(content_keys(target))
    weights = [lexicon.weight(key) / (2 if lexicon.is_general(key) else 1) for key in keys]
    share = sum(weight for key, weight in zip(keys, weights, strict=True) if key in source_keys) / (sum(weights) or 1)
    invents = any(key not in source_keys and (key[0].isdigit() or lexicon.rarity(key) > 4) for key in keys)
    return min(sum(share >= bound for bound in _LEVELS), 2 if invents else 3)


def prompt(task: str, support: int, text: str) -> str:
    return f"{task} {support}: {text}"


def support_of(prompt: str) -> int:
    return int(prompt.partition(":")[0][-1])


def body_text(body: Passage, ranking: Iterable[int]) -> str:
    return _within(BODY_WORDS, body, ranking)


def citation_text(
    works: Sequence[Passage],
    focus: Sequence[Sequence[int]],
    body: Passage,
    context: Iterable[int],
    others: Iterable[int],
) -> str:
    """Each work's `focus` sentences and title, the manuscript's related sentences, then `others` of the first work.

    What matters least comes last, where a long prompt is cut.
    """
    parts = (
        f"{_within(ABSTRACT_WORDS, work, places)} | {_within(ABSTRACT_WORDS, work, work.with_role(TITLE))}"
        for work, places in zip(works, focus, strict=True)
    )
    rest = _within(ABSTRACT_WORDS, works[0], (place for place in others if place not in focus[0]), in_order=True)
    return " ### ".join([" || ".join(parts), _within(CONTEXT_WORDS, body, context), rest])


def focus_text(works: Sequence[Passage], focus: Sequence[Sequence[int]]) -> str:
    """As `citation_text` with every other part empty."""
    parts = (f"{_within(ABSTRACT_WORDS, work, places)} | " for work, places in zip(works, focus, strict=True))
    return " ### ".join([" || ".join(parts), "", ""])


def topic_keys(works: Iterable[Passage], focus: Iterable[Sequence[int]]) -> set[str]:
    """The words by which the manuscript's related sentences are found."""
    pairs = zip(works, focus, strict=True)
    return {key for work, places in pairs for place in (*places, *work.with_role(TITLE)) for key in work.keys[place]}


def _within(budget: int, passage: Passage, places: Iterable[int], in_order: bool = False) -> str:
    """Sentences up to the one that passes a budget of words. No sentence may take more than half of it."""
    taken: dict[int, list[str]] = {}
    for place in places:
        taken[place] = _LABEL.sub("", passage.sentences[place]).split()[: max(budget // 2, CONTEXT_WORDS)]
        if sum(map(len, taken.values())) >= budget:
            break
    return " ".join(word for place in (sorted(taken) if in_order else taken) for word in taken[place])
