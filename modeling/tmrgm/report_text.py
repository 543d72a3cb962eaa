"""Report text as section 4.1 prepares it."""

import re

NUMBER = "num"
MAX_SENTENCES, MAX_WORDS = 6, 30  # the authors' limits, which cut their references too

_SENTENCE_END = re.compile(r"(?<!\d)\.|\.(?!\d)")
_LIST_NUMBER = re.compile(r"(?:^|(?<=[.\s]))\d\.(?=\s*[A-Z]|\s+[a-z])")
_WORD = re.compile(r"[A-Za-z][A-Za-z\d]*|\d+(?:\.\d+)?")


def split_sentences(text: str) -> list[str]:
    """As written, without full stops or the numbers of a list."""
    sentences = _SENTENCE_END.split(_LIST_NUMBER.sub(".", text))
    return [sentence.strip() for sentence in sentences if _WORD.search(sentence)]


def written_words(sentence: str) -> list[str]:
    return [NUMBER if word[0].isdigit() else word for word in _WORD.findall(sentence)]


def words(sentence: str) -> list[str]:
    return [word.lower() for word in written_words(sentence)]


def target_sentences(
    findings: str, impression: str, max_sentences: int = MAX_SENTENCES, max_words: int = MAX_WORDS
) -> list[tuple[str, list[str]]]:
    """The section and words of each sentence that the decoder learns: Impression first, then Findings."""
    sections = {"impression": impression, "findings": findings}
    sentences = [(name, words(text)[:max_words]) for name in sections for text in split_sentences(sections[name])]
    return sentences[:max_sentences]


def as_sentence(text: str) -> str:
    text = text.strip().rstrip(".")
    return f"{text[:1].upper()}{text[1:]}."
