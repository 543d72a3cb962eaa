"""Word's .docx, as it reads once all tracked changes are accepted."""

import io
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run
from lxml import etree

from biodraft.documents.article import Article
from biodraft.documents.errors import InputError, first_line
from biodraft.documents.files import unreadable
from biodraft.documents.formats.outline import Block
from biodraft.documents.formats.typed_marks import raised
from biodraft.documents.formats.typed_outline import UNRANKED, may_be_heading, names_a_section, typed_article
from biodraft.documents.markup import Element

_REMOVED = "ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent"
_NOT_PROSE = re.compile(
    r".*(?:caption|legend).*|toc \d|table of figures|header|footer|author|affiliation", re.IGNORECASE
)
_SYMBOL_FONT = dict(zip("abgdezhqiklmnxprstufcywDW³£±´", "αβγδεζηθικλμνξπρστυφχψωΔΩ≥≤±×", strict=True))


def read_word(name: str, data: bytes) -> Article:
    try:
        with unreadable(name):
            document = docx.Document(io.BytesIO(data))
    except (AttributeError, KeyError, OpcError, ValueError, etree.XMLSyntaxError) as error:
        raise InputError(f"{name}: not a whole Word document: {first_line(error)}") from error
    if next(document.element.iter(etree.Entity), None) is not None:
        raise InputError(f"{name}: uses XML entities, and entities are not expanded")
    return typed_article(name, _blocks(document))


def _blocks(document: Any) -> Iterator[Block]:
    styles = {style.style_id: style for style in document.styles}
    carried = ""
    for element in document.element.body.xpath(f".//w:p[not(ancestor::w:tbl or {_REMOVED})]"):
        style = styles.get(element.style)
        if style is not None and _NOT_PROSE.fullmatch(style.name or ""):
            continue
        runs = [run for run in _runs(element, Paragraph(element, document)) if run[0]]
        text = carried + _text(runs)
        carried = text if element.xpath("w:pPr/w:rPr/w:del") else ""  # its paragraph break was deleted
        if style is not None and (style.name or "").lower() == "abstract" and not names_a_section(text.strip()):
            yield from (Block("Abstract", UNRANKED), Block(text))
        elif not carried and text.strip():
            is_bold = all(bold for piece, _, bold in runs if piece.strip())
            stands_out = may_be_heading(text.strip().rstrip(".") if is_bold else text.strip())
            yield Block(text, _level(style) or (UNRANKED if stands_out else 0))
    yield Block(carried)


def _level(style: Any) -> int:
    """A journal's template bases its own heading styles on Word's, or gives them an outline level."""
    for _ in range(10):
        if style is None:
            break
        if found := re.fullmatch(r"heading (\d)|title", (style.name or "").lower()):
            return int(found[1] or 1)
        if (outline := style.element.xpath("w:pPr/w:outlineLvl/@w:val")) and outline[0] in tuple("012345678"):
            return int(outline[0]) + 1
        style = getattr(style, "base_style", None)
    return 0


def _runs(element: Element, paragraph: Paragraph) -> Iterator[tuple[str, bool, bool]]:
    """Each run's text, whether it is raised, and whether it is bold."""
    for found in element.xpath(f".//w:r[not({_REMOVED})] | .//m:t[not({_REMOVED})]"):
        if found.tag == qn("m:t"):
            yield found.text or "", False, False
        elif not (run := Run(found, paragraph)).font.hidden:
            symbols = (
                chr(int(code, 16) & 0xFF) for code in found.xpath("w:sym/@w:char") if re.fullmatch("[0-9A-Fa-f]+", code)
            )
            text = "".join(_SYMBOL_FONT.get(each, each) for each in symbols)
            text += run.text.translate(str.maketrans(_SYMBOL_FONT)) if run.font.name == "Symbol" else run.text
            yield text, bool(run.font.superscript), bool(run.bold)


def _text(runs: list[tuple[str, bool, bool]]) -> str:
    pieces = [""]
    for is_raised, group in groupby(runs, key=lambda run: run[1]):
        text = "".join(piece for piece, _, _ in group)
        pieces.append(raised(pieces[-1], text) if is_raised else text)
    return "".join(pieces)
