"""The thesis's rules for which sentences may be targets (4.3). Each check gives the reason to drop, or ""."""

from functools import cache, lru_cache
from importlib.resources import files

from nltk.stem import PorterStemmer

from biodraft.datasets_scripts.nature.words import jaccard, vocabulary, words
from biodraft.documents.article import Sentence
from biodraft.modeling.citation_transformer.content_words import content_words

MIN_BODY_WORDS = 1000
MIN_ABSTRACT_WORDS = 100
MIN_TARGET_WORDS, MAX_TARGET_WORDS = 15, 50
OBJECTIVE_THRESHOLD = 0.8
PRONOUNS = frozenset({"these", "their", "them", "those"})
MAX_SCHOOL_WORD_SHARE = 0.75
NEAR_DUPLICATE_JACCARD = 0.8

# Table 4.6 lists base forms, and the thesis's own example is only caught if "tested" counts as "test".
_stem = lru_cache(maxsize=100_000)(PorterStemmer().stem)


@cache
def _school_stems() -> frozenset[str]:
    return frozenset(map(_stem, files(__package__).joinpath("school_words.txt").read_text(encoding="utf-8").split()))


def length_fault(text: str) -> str:
    if MIN_TARGET_WORDS <= len(words(text)) <= MAX_TARGET_WORDS:
        return ""
    return f"not {MIN_TARGET_WORDS} to {MAX_TARGET_WORDS} words"


def objective_fault(text: str, title_keywords: frozenset[str]) -> str:
    """The length limit and the three filters of 4.3.1."""
    if fault := length_fault(text):
        return fault
    tokens = words(text)
    if PRONOUNS.intersection(tokens):
        return "has these, their, them or those"
    if sum(_stem(token) in _school_stems() for token in tokens) > MAX_SCHOOL_WORD_SHARE * len(tokens):
        return f"over {MAX_SCHOOL_WORD_SHARE:.0%} school words"
    if title_keywords.isdisjoint(vocabulary(text)):
        return "no keyword of the title"
    return ""


def title_keywords(title: str) -> frozenset[str]:
    """Read literally, "any of the words in the title" would be met by "of"."""
    return frozenset(content_words(title))


def citation_fault(sentence: Sentence) -> str:
    """Types 1 and 3 of 4.3.2 cite the same references wherever they cite."""
    if len({frozenset(keys) for keys in sentence.marks}) > 1:
        return "different references at different places (type 2)"
    return length_fault(sentence.text)


def is_near_duplicate(sentence: str, target: str) -> bool:
    return jaccard(_vocabulary(sentence), _vocabulary(target)) >= NEAR_DUPLICATE_JACCARD


_vocabulary = lru_cache(maxsize=4096)(vocabulary)  # a paper's sentences meet each of its targets
