"""Counting and comparing the words of text as written."""

import re

_WORD = re.compile(r"[^\W_]+(?:[-'’.][^\W_]+)*")
_WORD_PART = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    """Lower-case words. "IL-6" and "2.5" are one each."""
    return _WORD.findall(text.lower())


def vocabulary(text: str) -> frozenset[str]:
    """The distinct words, broken at hyphens, which two copies of a text often spell differently."""
    return frozenset(_WORD_PART.findall(text.lower()))


def normalised(name: str) -> str:
    """A title or a journal's name, without what varies from one source to the next."""
    return " ".join(_WORD_PART.findall(name.lower().replace("&", " and ")))


def jaccard(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / max(len(first | second), 1)


def containment(first: frozenset[str], second: frozenset[str]) -> float:
    """The share of the smaller set that is in the larger."""
    return len(first & second) / max(min(len(first), len(second)), 1)
