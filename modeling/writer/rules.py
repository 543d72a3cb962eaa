"""What a drafted sentence may not do."""

import re
from collections import Counter
from collections.abc import Iterable

MAX_COPIED_WORDS = 10
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us|[Hh]ere(?:in)?|[Mm]y)\b")
# In the citing paper, these words would mean the citing paper.
_THIS_PAPER = re.compile(
    r"\b(?:this|the (?:present|current)) (?:[\w-]+,? ){0,4}(?:study|paper|trial|work|review|article|report|analysis)\b",
    re.IGNORECASE,
)
_POINTS_ELSEWHERE = re.compile(r"\b(?:Fig(?:ure)?s?\.?|Tables?|Supplementary|et al)\b|\[\d|\ufffd")
_MIN_WORDS = 8


def plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def copies_from(text: str, sources: Iterable[str]) -> bool:
    """Whether the text shares a run of more than `MAX_COPIED_WORDS` words with a source."""
    own = plain_words(text)
    runs = [" ".join(own[start : start + MAX_COPIED_WORDS + 1]) for start in range(len(own) - MAX_COPIED_WORDS)]
    joined = [f" {' '.join(plain_words(source))} " for source in sources]
    return any(f" {run} " in source for run in runs for source in joined)


def speaks_as_author(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text) or _THIS_PAPER.search(text))


def is_well_formed(text: str) -> bool:
    own = plain_words(text)
    runs = Counter(zip(own, own[1:], own[2:], own[3:], strict=False))
    return (
        len(own) >= _MIN_WORDS
        and text.endswith(".")
        and text.count("(") == text.count(")")
        and max(runs.values()) == 1
        and not re.search(r"\b(\w{3,}(?: \w+)?),? (?:and |or )?\1\b", text)
        and not _POINTS_ELSEWHERE.search(text)
    )
