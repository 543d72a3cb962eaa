"""How a manuscript marks its citations, and a new mark in the same style."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pylatexenc.latexencode import unicode_to_latex

from biodraft.documents.article import Article, MarkStyle, Reference
from biodraft.documents.marks import flagged_marks

LATEX = MarkStyle("key", r"~\cite{", ",", "}")
PANDOC = MarkStyle("key", " [@", "; @", "]")
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹˒⁻"
PLAIN_DIGITS = "0123456789,-"

_NUMBERED = {"[": MarkStyle("number", " [", ", ", "]"), "(": MarkStyle("number", " (", ", ", ")")}
_AUTHOR_YEAR, _BARE_YEAR = MarkStyle(), MarkStyle(before_year=" ")
_RAISED = MarkStyle("raised", "", ",", "")


def style_of(paragraphs: Iterable[str], default: MarkStyle | None = None) -> MarkStyle:
    """The commonest style among the flagged marks of `paragraphs`."""
    styles, highest = Counter[MarkStyle](), 0
    for before, label in (mark for paragraph in paragraphs for mark in flagged_marks(paragraph)):
        if re.search(r"\d{4}", label):
            styles[_BARE_YEAR if re.search(r"[^\W\d]\.? \d{4}", label) else _AUTHOR_YEAR] += 1
        elif label[:1].isdigit():
            styles[_NUMBERED.get(before, _RAISED)] += bool(before)
            highest = max(highest, *map(int, re.findall(r"\d+", label)))
    return replace(styles.most_common(1)[0][0], highest=highest) if styles else default or _AUTHOR_YEAR


class Marker:
    """Marks the sentences drafted for one manuscript. A work that it doesn't cite yet gets the next free number."""

    def __init__(self, manuscript: Article, bibliography: Sequence[Reference] = ()) -> None:
        self._style = manuscript.mark_style
        self._listed = list(manuscript.references)
        self._keyed = [*bibliography, *(manuscript.references if self._style.kind == "key" else ())]
        self._listed += [Reference()] * (self._style.highest - len(self._listed))

    def mark(self, works: Sequence[Reference]) -> str:
        style = self._style
        if style.kind in ("number", "raised"):
            labels = list(map(str, sorted({self._number(work) for work in works})))
        else:
            labels = [self._key(work) if style.kind == "key" else self._author_year(work) for work in works]
        mark = f"{style.opening}{style.separator.join(labels)}{style.closing}"
        return mark.translate(str.maketrans(PLAIN_DIGITS, RAISED_DIGITS)) if style.kind == "raised" else mark

    def _number(self, work: Reference) -> int:
        if not any(_same(work, listed) for listed in self._listed):
            self._listed.append(work)
        return next(number for number, listed in enumerate(self._listed, 1) if _same(work, listed))

    def _key(self, work: Reference) -> str:
        entries = [entry for entry in self._keyed if _same(work, entry) or entry.key == work.key]
        if entries:
            return min(entries, key=lambda entry: entry.key != work.key).key
        name = f"{work.authors[0]}{work.year}" if work.authors else _identifier(work)
        return re.sub(r"[^a-z\d]", "", unicodedata.normalize("NFKD", name).lower()) or "reference"

    def _author_year(self, work: Reference) -> str:
        if not work.authors:
            return _identifier(work)
        names = " and ".join(work.authors) if len(work.authors) < 3 else f"{work.authors[0]} et al."
        return f"{names}{self._style.before_year}{work.year or 'n.d.'}"


def as_pasted(sentence: str, style: MarkStyle, mark: str = "") -> str:
    """With the mark before its full stop, and LaTeX's special characters escaped."""
    if style.opening.startswith("~\\"):
        sentence = re.sub(r"([%&#_$])", r"\\\1", sentence)
        # pdfLaTeX stops at a Greek letter or a "≥".
        sentence = re.sub(
            r"[^\x00-\x7f]+", lambda found: unicode_to_latex(found[0], unknown_char_warning=False), sentence
        )
    return f"{sentence.removesuffix('.')}{mark}."


def _identifier(work: Reference) -> str:
    return (work.pmid and f"PMID: {work.pmid}") or (work.doi and f"doi:{work.doi}") or work.pmcid or work.key


def _same(work: Reference, listed: Reference) -> bool:
    """A typed reference list has only whole entries, which hold the title somewhere."""
    if work == listed or any(
        own and own == theirs for own, theirs in ((work.pmid, listed.pmid), (work.doi, listed.doi))
    ):
        return True
    title, entry = (re.sub(r"\W", "", each.title.lower()) for each in (work, listed))
    return len(title) > 20 and title in entry
