"""Section 4.2 of the thesis: the text that its models read and write. Building and drafting both come here."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from biodraft.documents.abbreviations import find_abbreviations, require_corpus_extra
from biodraft.documents.article import Article, Reference
from biodraft.documents.sections import body
from biodraft.documents.sentences import split_sentences, tidy

__all__ = [
    "Prepared",
    "abbreviations",
    "prepare_abstract",
    "prepare_body",
    "prepare_text",
    "require_corpus_extra",
    "word_count",
]

MIN_SENTENCE_WORDS = 10
MAX_WORD_LENGTH = 45

_URL = re.compile(r"(?:https?://|ftp://|www\.)\S*[^\s.,;)\]]")
_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_GREEK = re.compile("[\u0370-\u03ff\u1f00-\u1fffµ\u2100-\u214f\U0001d400-\U0001d7ff]")  # and mathematical letters
_DOTTED = re.compile(r"\b(?:figs?|refs?|et al|e\.[gx]|i\.e)\.")
_NUMBER = re.compile(r"(?<![^\W_])\d+(?:[-–−.,^:/]+\d+)*(?![^\W_])")  # the thesis's examples make "10-79" one 0
# As in the thesis's examples, no sign is left but the full stop at the end.
_TOKEN = re.compile(r"[^\W_]+|\.(?=[^\w.]*$)")


@dataclass(frozen=True)
class Prepared:
    text: str  # by the rules of 4.2: tokens with spaces between them
    written: str  # the same sentence, as its author wrote it


def abbreviations(article: Article) -> dict[str, str]:
    """The long form of each short form that the title, abstract or any section defines (4.2.1)."""
    sentences = (sentence.text for section in article.sections for sentence in section.sentences)
    return find_abbreviations([article.title, article.abstract, *sentences])


def prepare_body(article: Article, abbreviations: Mapping[str, str]) -> list[Prepared]:
    """The sentences of Methods, Results, Discussion and similar sections (4.2.2), prepared."""
    return _prepare((sentence.text for section in body(article) for sentence in section.sentences), abbreviations)


def prepare_abstract(reference: Reference) -> list[Prepared]:
    """The sentences of a cited abstract, prepared with its own abbreviations."""
    return _prepare(split_sentences(reference.abstract), find_abbreviations([reference.title, reference.abstract]))


def prepare_text(text: str, abbreviations: Mapping[str, str]) -> str:
    """One sentence or title by the rules of 4.2.3, however short it comes out."""
    text, found = _URL.sub(" ", tidy(text)), 1
    while found:
        text, found = _INNERMOST_BRACKETS.subn(" ", text)
    if abbreviations:
        text = _short_forms(tuple(abbreviations)).sub(lambda short: abbreviations[short[0]], text)
    text = " ".join(word for word in text.split() if len(word.rstrip(".,")) <= MAX_WORD_LENGTH)
    text = _GREEK.sub("", text).lower()
    text = _DOTTED.sub(lambda dotted: dotted[0].replace(".", ""), text)
    tokens = _TOKEN.findall(_NUMBER.sub("0", text))
    return " ".join(token for token in tokens if len(token) > 1 or token in "0.")


def word_count(prepared: str) -> int:
    return sum(token != "." for token in prepared.split())


def _prepare(sentences: Iterable[str], abbreviations: Mapping[str, str]) -> list[Prepared]:
    prepared = (Prepared(prepare_text(sentence, abbreviations), sentence) for sentence in sentences)
    return [sentence for sentence in prepared if word_count(sentence.text) >= MIN_SENTENCE_WORDS]


@lru_cache(maxsize=8)
def _short_forms(shorts: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(shorts, key=len, reverse=True)))})(?!\w)")
