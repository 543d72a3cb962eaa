"""The abbreviations that a text defines, found by scispacy's `AbbreviationDetector` (the thesis's 4.2.1)."""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

from biodraft.documents.errors import InputError

_BRACKET = re.compile(r" \(([^();,]{2,80})(?:[;,][^()]*)?\)")
_SHORT_FORM = re.compile(r"[^\W\d_][\w/+-]{1,9}")
_ROMAN_NUMERAL = re.compile(r"[ivx]+|I{2,3}")
_LONGEST_DEFINITION = 12  # words


def require_corpus_extra() -> None:
    if find_spec("scispacy") is None:
        raise InputError(
            "the thesis's text preparation needs the corpus extra: pip install '.[corpus]' in the checkout"
        )


def find_abbreviations(texts: Iterable[str]) -> dict[str, str]:
    """Short form to long form, singular and plural. The first definition holds."""
    require_corpus_extra()
    found: dict[str, str] = {}
    for text in texts:
        for short, passage in _candidates(text):
            if short not in found:
                long = _long_form(passage)
                if _is_definition(short, long):
                    found[short] = long
    return dict(_other_numbers(found)) | found


def _candidates(text: str) -> Iterator[tuple[str, str]]:
    """Each bracket that may define something, with only the words before it.

    Given a whole text, the detector is slow, and pairs one bracket's opening with the next one's closing.
    """
    for bracket in _BRACKET.finditer(text):
        inside = bracket[1]
        before = re.split(r"[();:]|\. ", text[max(bracket.start() - 200, 0) : bracket.start()])[-1].split()
        if not before:
            continue
        if _SHORT_FORM.fullmatch(inside) and not _ROMAN_NUMERAL.fullmatch(inside):
            yield inside, f"{' '.join(before[-_LONGEST_DEFINITION:])} ({inside})"
        elif before[-1].isupper() and _SHORT_FORM.fullmatch(before[-1]) and not re.search(r"[\d.=]", inside):
            yield before[-1], f"{inside} ({before[-1]})"


def _long_form(passage: str) -> str:
    detector = _detector()  # first, since importing spaCy adds filters of its own
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\[W036\]")  # spaCy's way of saying that nothing was found
        return next((str(span._.long_form) for span in detector(passage)._.abbreviations), "")


def _is_definition(short: str, long: str) -> bool:
    """The detector also accepts any ordinary word whose letters happen to occur before its bracket."""
    words = re.split(r"[\s-]+", long)
    if len(long) <= len(short) or short in words:
        return False
    if short.isalpha() and short[1:].islower() and (short.islower() or len(short) > 4):
        return short.lower() == "".join(word[:1] for word in words).lower()  # "days post infection (dpi)"
    return True


def _other_numbers(found: dict[str, str]) -> Iterator[tuple[str, str]]:
    for short, long in found.items():
        if short[-1].isupper():
            yield f"{short}s", long if long.endswith("s") else re.sub(r"(?<=[^aeiou])y$", "ie", long) + "s"
        elif short[-1] == "s" and short[-2].isupper() and len(short) > 2:
            yield short[:-1], re.sub("ies$", "y", long).removesuffix("s")


@cache
def _detector() -> Any:
    import scispacy.abbreviation  # noqa: F401  (registers the component)
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("abbreviation_detector")
    return pipeline
