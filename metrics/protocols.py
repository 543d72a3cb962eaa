"""The form in which each protocol scores a report. Scores from different protocols can't be compared."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from biodraft.modeling.tmrgm.report_text import target_sentences, words

PROTOCOLS = {"study": "tmrgm", "paper": "tmrgm", "r2gen": "r2gen"}  # by config

_R2GEN_TOKENS = 59  # its limit of 60 counts the start token
_R2GEN_FEWEST, _UNKNOWN = 3, "<unk>"
_R2GEN_DROPPED = str.maketrans("", "", "\"'/\\.,?;*!%^&_+():<=>@[]{}")


def scored_text(findings: str, impression: str, protocol: str) -> str:
    if protocol == "tmrgm":
        return " ".join(word for _, sentence in target_sentences(findings, impression) for word in sentence)
    if protocol == "r2gen":
        return " ".join(_r2gen(findings)[:_R2GEN_TOKENS])
    raise ValueError(f"unknown protocol {protocol!r}: use tmrgm or r2gen")


def tokens(text: str, protocol: str) -> str:
    """As `scored_text`, for a report in one piece."""
    if protocol == "tmrgm" and "." not in text:  # already in this protocol's form, not one sentence to cut short
        return " ".join(words(text))
    return scored_text(text, "", protocol)


def rare_word_mask(training_reports: Iterable[str]) -> Callable[[str], str]:
    """R2Gen scores against references in which the words that are rare in training are unknown. It lowers METEOR."""
    counts = Counter(token for report in training_reports for token in _r2gen(report))
    return lambda scored: " ".join(token if counts[token] >= _R2GEN_FEWEST else _UNKNOWN for token in scored.split())


def _r2gen(findings: str) -> list[str]:
    """Findings alone, with each full stop a token."""
    text = re.sub(r"\.{2,}", ".", findings).replace("1. ", "")
    text = re.sub(r"\.? [2-5]\. ", ". ", text).strip().lower()
    sentences = (
        [kept for word in sentence.split() if (kept := word if word == _UNKNOWN else word.translate(_R2GEN_DROPPED))]
        for sentence in text.split(". ")
    )
    return [token for sentence in sentences if sentence for token in (*sentence, ".")]
