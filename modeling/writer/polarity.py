"""Whether a sentence keeps the negation and the direction of what its sources say.

Each clause of the sentence is held against the source clauses that are about the same things.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from .lexicon import Lexicon
from .words import content_keys, words

_BREAK = re.compile(
    r"[;:] |,? (?:but|whereas|while|although|though|yet|despite|because|however,?) |, (?:and|which|with|suggesting) "
    r"|,? and (?=(?:there|that|did|does|was|were|had|is|no|not) )| (?=without )",
    re.IGNORECASE,
)
_NEGATION = re.compile(
    r"\b(?:[Nn]o(?![.\w-])|[Nn]ot\b(?! only| just)|[Nn]either|nor|[Nn]one|never|cannot|\w+n['’]t|[Ww]ithout"
    r"|fail(?:s|ed)? to|unable|lack(?:s|ed|ing)?|absen(?:t|ce)|ineffective|unchanged|unaffected|unrelated"
    r"|(?:in|non-?)significant(?:ly)?)\b"
)
_ALIKE = re.compile(r"\b(?:similar(?:ly)?|comparable|equally|equivalent|the same|as effective|independent(?:ly)? of)\b")
# An aim or a hypothesis names a result without claiming it.
_NO_CLAIM = re.compile(
    r"\b(?:whether|if|hypothesi[sz]\w*|aim(?:s|ed)?|objectives?|purpose|sought|unknown|unclear|will"
    r"|to (?:test|assess|evaluate|determine|examine|investigate|compare|explore))\b",
    re.IGNORECASE,
)
_DIRECTION_WORDS = {
    "up": "increase higher greater more larger longer faster elevate raise rise rose enhance promote upregulate "
    "augment accelerate stimulate prolong",
    "down": "decrease lower lowered less fewer smaller shorter slower reduce reduction fall fell decline inhibit "
    "suppress downregulate attenuate diminish block prevent shorten",
    "better": "improve better superior beneficial benefit alleviate ameliorate",
    "worse": "worsen worse poorer inferior harmful impair aggravate exacerbate",
}
_OPPOSITES = {"up": "down", "down": "up", "better": "worse", "worse": "better"}

_ON_TOPIC = 0.4  # the share of a clause's words that a source clause must have
_AS_CLOSE = 0.95  # of the best clause's share
_NEARBY = 3  # content words on each side


@cache
def _directions() -> dict[str, str]:
    """By key. Made at first use, since the stemmer is slow to import."""
    return {key: direction for direction, text in _DIRECTION_WORDS.items() for key in content_keys(text)}


@dataclass(frozen=True)
class Clause:
    keys: tuple[str, ...]  # of its content words, in order
    directions: tuple[tuple[str, int], ...]  # each word of direction as written, and its place in `keys`
    negation: str
    says_alike: bool
    claims: bool

    def around(self, place: int) -> set[str]:
        """The content words on both sides, up to the next word of direction."""
        sides = (reversed(self.keys[max(place - _NEARBY, 0) : place]), self.keys[place + 1 : place + 1 + _NEARBY])
        return {key for side in sides for key in takewhile(lambda key: key not in _directions(), side)}


def claims(text: str) -> bool:
    return not _NO_CLAIM.search(text)


def clauses_of(sentence: str) -> Iterator[Clause]:
    for text in _BREAK.split(re.sub(r"\([^()]*[=<>;,][^()]*\)", "", sentence)):
        negation = _NEGATION.search(text)
        content = [word for word in words(_NEGATION.sub("", text)) if word.is_content]
        yield Clause(
            tuple(word.key for word in content),
            tuple((word.text, place) for place, word in enumerate(content) if word.key in _directions()),
            negation[0].lower() if negation else "",
            bool(_ALIKE.search(text)),
            claims(text),
        )


def conflicts_of(sentence: str, sources: Sequence[Clause], lexicon: Lexicon) -> list[str]:
    """What the sentence turns round, in words."""
    found = []
    for clause in clauses_of(sentence):
        shares = {
            source: _share(set(clause.keys).difference(_directions()), source.keys, lexicon) for source in sources
        }
        found += [*_negation_conflicts(clause, shares), *_direction_conflicts(clause, shares, lexicon)]
    return list(dict.fromkeys(found))


def _share(keys: set[str], among: Iterable[str], lexicon: Lexicon) -> float:
    return sum(map(lexicon.weight, sorted(keys.intersection(among)))) / (sum(map(lexicon.weight, sorted(keys))) or 1)


def _closest(shares: dict[Clause, float]) -> list[Clause]:
    """The closest first; of equals, one without a negation."""
    best = max(shares.values(), default=0)
    found = [source for source, share in shares.items() if best >= _ON_TOPIC and share >= _AS_CLOSE * best]
    return sorted(found, key=lambda source: (-shares[source], bool(source.negation)))


def _negation_conflicts(clause: Clause, shares: dict[Clause, float]) -> Iterator[str]:
    closest = _closest({source: share for source, share in shares.items() if source.claims})
    if clause.negation:
        if not any(source.negation or source.says_alike for source in (closest or _closest(shares))[:2]):
            yield f'says "{clause.negation}" where the source does not'
        return
    asserts = clause.claims and not clause.says_alike and len(clause.keys) > 1
    if asserts and closest and closest[0].negation:
        yield f'leaves out the source\'s "{closest[0].negation}"'


def _direction_conflicts(clause: Clause, shares: dict[Clause, float], lexicon: Lexicon) -> Iterator[str]:
    for written, place in clause.directions:
        own = _directions()[clause.keys[place]]
        uses = [
            (share + _share(clause.around(place), source.around(at), lexicon), way == own, theirs)
            for source, share in shares.items()
            for theirs, at in source.directions
            if share >= _ON_TOPIC
            and source.claims
            and (way := _directions()[source.keys[at]]) in (own, _OPPOSITES[own])
        ]
        if uses and not (best := max(uses))[1]:
            yield f'says "{written}" where the source says "{best[2]}"'
