"""Citation marks that are only typed text, as in Word, PDF, Markdown and plain text, flagged as a link's would be."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from biodraft.documents.article import MarkStyle
from biodraft.documents.mark_style import PANDOC, PLAIN_DIGITS, RAISED_DIGITS, style_of
from biodraft.documents.marks import cited_sentences, flag, printed_numbers
from biodraft.documents.sentences import superscript

_NUMBERS = r"[1-9]\d{0,2}(?: ?[,;–−-] ?[1-9]\d{0,2}){0,40}"
_SQUARE = re.compile(rf"(?<!\bCI )(?<!IQR )\[({_NUMBERS})\]")
_ROUND = re.compile(rf"(?<=[a-z]{{3}} )\(({_NUMBERS})\)(?=[.,;])")
_RAISED = re.compile(rf"[{RAISED_DIGITS[:10]}][{RAISED_DIGITS},–]{{0,40}}(?<![,–])")
_TAKES_A_MARK = re.compile(r"(?:[a-z]{4}|[A-Z]{3}|[^\W\d][.,;:]|[)\]][.,;:]?)$")  # but not "cm", "Ca" or "10"
_PANDOC = re.compile(r"\[[^\[\]@]{0,40}(?<!\w)@\w[^\[\]]{0,500}\]")
_TEX = re.compile(r"~?(\\[a-z]*cite[a-z]*)(?:\[[^\]]{0,80}\]){0,2}\{([^{}]{1,500})\}")
_NAME = r"(?:(?:van|von|de|der) ){0,2}[A-ZÀ-ÞĀ-Ž][\w'’-]{1,30}"
_AUTHOR_YEAR = re.compile(rf"\b{_NAME}(?: et al\.?| (?:and|&) {_NAME})?,? (?:19|20)\d\d[a-z]?(?=[;)])")
_DATE = re.compile(r"(?:(?:Jan|Febr)uary|March|April|May|June|July|August|October|(?:Sept|Nov|Dec)ember),? \d")
_MIN_ROUND_MARKS = 3  # fewer numbers in round brackets are likelier to be counts


def raised(before: str, text: str) -> str:
    """Superscript text, which is a citation mark if it is a list of numbers after a word."""
    if re.fullmatch(_NUMBERS, text.strip()) and _TAKES_A_MARK.search(before[-5:]):
        return _numbered(text)
    return superscript(before, text)


def flag_typed_marks(paragraphs: Sequence[str], default: MarkStyle | None = None) -> tuple[list[str], MarkStyle]:
    """The paragraphs with their marks flagged, and the style of those marks, or `default` if they have none."""
    commands = Counter(found[1] for paragraph in paragraphs for found in _TEX.finditer(paragraph))
    keyed = PANDOC if any(map(_PANDOC.search, paragraphs)) else None
    if commands:
        keyed = replace(PANDOC, opening=f" {commands.most_common(1)[0][0]}{{", separator=",", closing="}")
    flagged = list(map(_flagged, paragraphs))
    if not any("\ufdd0" in each for each in flagged) and len(_ROUND.findall(" ".join(flagged))) >= _MIN_ROUND_MARKS:
        flagged = [_ROUND.sub(lambda found: f"({_numbered(found[1])})", each) for each in flagged]
    return flagged, keyed or style_of(flagged, default)


def without_marks(text: str) -> str:
    return " ".join(sentence.text for sentence in cited_sentences(_flagged(text)))


def _flagged(text: str) -> str:
    plain = str.maketrans(RAISED_DIGITS, PLAIN_DIGITS)

    def raised_digits(found: re.Match[str]) -> str:
        mark = raised(found.string[max(found.start() - 5, 0) : found.start()], found[0].translate(plain))
        return mark if "\ufdd0" in mark else found[0]

    text = _RAISED.sub(raised_digits, text)
    text = _TEX.sub(lambda found: flag(found[2].replace(",", " ").split()), text)
    text = _PANDOC.sub(lambda found: flag(re.findall(r"@(\w(?:[\w:./-]*\w)?)", found[0])), text)
    text = _SQUARE.sub(lambda found: f"[{_numbered(found[1])}]", text)
    return _AUTHOR_YEAR.sub(_author_year, text)


def _numbered(label: str) -> str:
    return flag(map(str, printed_numbers(label)), label)


def _author_year(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - 300, 0) : found.start()]
    if before.rfind("(") <= before.rfind(")") or _DATE.match(found[0]):
        return found[0]
    return flag([re.sub(r"\W", "", found[0])], found[0])
