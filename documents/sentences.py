"""Sentence splitting: NLTK's Punkt, told what a paper's full stops mean instead of trained on news."""

import re
import unicodedata
from functools import cache
from typing import Any

_ABBREVIATIONS = """
    al approx ca cat cf ch chap co corp dept dr e.g e.x eg eq eqn eqns eqs etc exp ext fig figs i.e ie inc incl jr
    ltd mr mrs no nos ph.d pp prof pvt ref refs resp sect sp spp ssp st subsp supp suppl tab u.k u.s u.s.a var ver
    viz vol vs a.m p.m b.w i.m i.p i.v p.i p.o s.c s.d s.e s.e.m jan feb aug sept oct nov dec
"""
# After an abbreviation, only these words open a new sentence.
_OPENERS = """
    after all although an as at because both briefly by each finally for from furthermore here however if in it its
    moreover on our since the their then there therefore these they this those thus to we when while with
"""
_ENDS_IN_INITIAL = re.compile(r"(?:^|\(|\b(?:[A-Z][a-z]*[.,]?|by|and|from) )(?:[A-Z]\.-?)*[A-Z]\.$")
_ENDS_IN_SHORT_WORD = re.compile(r"""(?:\b[A-Za-z]{1,4}\.|[?!)\]"”’])$""")
_LOWER_CASE_WORD = re.compile(r"[a-z]{2,}\b|[,;:)=]")  # but neither "mRNA" nor "p53"
_CLOSES_BRACKET = re.compile(r"[^(]{0,200}\)")
_LIST_NUMBER = re.compile(r"(?:^|: )(?:\d{1,2}|[a-h])\.$")
_ONLY_BRACKETS = re.compile(r"\([^().]*(?:\. [^().]*)?\)\.")  # "(Fig. 3)." after a full stop
_CONTEXT = 400  # characters on each side of a proposed break

_SPELLINGS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # ligatures
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060\u2061\u2062\ufeff")),  # invisible
    **str.maketrans({"。": ". ", "、": ", ", "，": ", ", "；": "; ", "（": " (", "）": ") ", "‐": "-", "‑": "-"}),
}
_RESPELT = re.compile(f"[{''.join(map(chr, _SPELLINGS))}]")


def tidy(text: str) -> str:
    """One spelling for what keyboards and typesetters spell in several ways. Case and symbols stay."""
    if _RESPELT.search(text):
        text = re.sub(r"．(?!\d|[a-z][.．]|\s*[,，])|(?<=[a-z]{2})．", ". ", text)
        text = re.sub(r"(?<=\d)，(?=\d{3})", ",", text).translate(_SPELLINGS)
        text = re.sub(r"(?<=\)) +(?=[.,;:)])", "", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def superscript(before: str, raised: str) -> str:
    """Raised text on the line, where 10 to the 5th must not become 105."""
    return f"^{raised}" if before[-1:].isdigit() and re.fullmatch(r"[-−–+]?\d+(?:\.\d+)?", raised) else raised


def split_sentences(text: str) -> list[str]:
    """The sentences of one paragraph."""
    text = tidy(text)
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end in _punkt().span_tokenize(text):
        if spans and _runs_on(text[max(spans[-1][0], start - _CONTEXT) : spans[-1][1]], text[start : start + _CONTEXT]):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _runs_on(before: str, after: str) -> bool:
    """Whether a break that Punkt proposes lies inside a sentence."""
    ending = before[-40:]
    if before.rfind("(") > before.rfind(")") and _CLOSES_BRACKET.match(after):
        return True
    if _ONLY_BRACKETS.match(after) or (ending.endswith((" v.", " V.")) and after[0].isdigit()):  # "SAS v. 9.4"
        return True
    if _LOWER_CASE_WORD.match(after) and _ENDS_IN_SHORT_WORD.search(ending):  # "E. coli", "5 min. at"
        return True
    if _ENDS_IN_INITIAL.search(ending):  # "by J. Okafor", but not "kinase C. Activity"
        return after.partition(" ")[0].rstrip(",").lower() not in _OPENERS.split()
    return bool(_LIST_NUMBER.search(ending))


@cache
def _punkt() -> Any:
    from nltk.tokenize import punkt  # NLTK takes a second to import

    class Token(punkt.PunktToken):  # type: ignore[misc]
        is_initial = False  # Punkt would take every "vitamin D." for the start of a name

    parameters = punkt.PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    parameters.sent_starters = set(_OPENERS.split())
    return punkt.PunktSentenceTokenizer(parameters, token_cls=Token)
