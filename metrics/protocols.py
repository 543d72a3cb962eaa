"""The form in which each protocol scores a report. Scores from different protocols can't be compared."""

import re

from biodraft.modeling.tmrgm.report_text import target_sentences, words

PROTOCOLS = {"study": "tmrgm", "paper": "tmrgm", "r2gen": "r2gen"}  # by config

_R2GEN_TOKENS = 59  # its limit of 60 counts the start token
_R2GEN_DROPPED = str.maketrans("", "", "\"'/\\.,?;*!%^&_+():<=>@[]{}")


def scored_text(findings: str, impression: str, protocol: str) -> str:
    if protocol == "tmrgm":
        return " ".join(word for _, sentence in target_sentences(findings, impression) for word in sentence)
    if protocol == "r2gen":
        return _r2gen(findings)
    raise ValueError(f"unknown protocol {protocol!r}: use tmrgm or r2gen")


def tokens(text: str, protocol: str) -> str:
    """As `scored_text`, for a report in one piece."""
    if protocol == "tmrgm" and "." not in text:  # already in this protocol's form, not one sentence to cut short
        return " ".join(words(text))
    return scored_text(text, "", protocol)


def _r2gen(findings: str) -> str:
    """Findings alone, with each full stop a token."""
    text = re.sub(r"\.{2,}", ".", findings).replace("1. ", "")
    text = re.sub(r"\.? [2-5]\. ", ". ", text).strip().lower()
    sentences = (" ".join(sentence.translate(_R2GEN_DROPPED).split()) for sentence in text.split(". "))
    return " ".join([token for sentence in sentences if sentence for token in (*sentence.split(), ".")][:_R2GEN_TOKENS])
