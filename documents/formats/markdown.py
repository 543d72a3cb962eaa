"""Markdown, and plain text whose headings stand on lines of their own."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from biodraft.documents.article import Article
from biodraft.documents.formats.outline import Block
from biodraft.documents.formats.tex_text import tex_formula
from biodraft.documents.formats.typed_marks import raised
from biodraft.documents.formats.typed_outline import UNRANKED, may_be_heading, names_a_section, typed_article
from biodraft.documents.mark_style import PANDOC
from biodraft.documents.sentences import tidy

_FRONT_MATTER = re.compile(r"\A---\n.*?\n(?:---|\.\.\.)\n", re.DOTALL)
_FORMULA = re.compile(r"\$(?=[^\s$])([^$\n]{0,200}[^\s$])\$(?!\d)")
_RAISED = re.compile(r"<sup>([^<]{1,40})</sup>|\^([^\s^]{1,40})\^")


def read_markdown(name: str, text: str) -> Article:
    is_markdown = name.lower().endswith((".md", ".markdown", ".qmd", ".rmd"))
    return typed_article(
        name, _blocks(_FRONT_MATTER.sub("", text).replace("\u00a0", " ")), style=PANDOC if is_markdown else None
    )


def _blocks(text: str) -> Iterator[Block]:
    text = _FORMULA.sub(lambda found: tex_formula(found[1]), text)
    text = _RAISED.sub(
        lambda found: raised(text[max(found.start() - 5, 0) : found.start()], found[1] or found[2]), text
    )
    tokens = MarkdownIt("commonmark").enable("table").disable("code").parse(text)  # plain text may be indented
    for place, (opening, inline) in enumerate(pairwise(tokens)):
        if opening.type == "heading_open":
            yield Block(" ".join(_lines(inline)), int(opening.tag[1]))
        elif opening.type == "paragraph_open":
            lines, item = _lines(inline), tokens[place - 1]
            if item.type == "list_item_open" and item.info:  # "2. Methods" is a list to Markdown
                numbered = f"{item.info}{item.markup} {lines[0]}"
                lines[0] = numbered if names_a_section(numbered) else lines[0]
            yield from _paragraphs(lines)


def _paragraphs(lines: list[str]) -> Iterator[Block]:
    if len(lines) == 1 and lines[0] and may_be_heading(lines[0]):
        yield Block(lines[0], UNRANKED)
        return
    paragraph: list[str] = []
    for line in filter(None, lines):
        if names_a_section(line) and (
            not paragraph or paragraph[-1].endswith((". ", "? ", "! ")) or len(paragraph) == 1
        ):
            opening = "".join(paragraph).strip()
            yield Block(opening, UNRANKED if len(paragraph) == 1 and may_be_heading(opening) else 0)
            yield Block(line, UNRANKED)
            paragraph = []
        else:
            paragraph.append(line if re.search(r"\w-$", line) else f"{line} ")
    yield Block("".join(paragraph))


def _lines(inline: Token) -> list[str]:
    pieces = (
        "\n" if child.type.endswith("break") else child.content if child.type in ("text", "code_inline") else ""
        for child in inline.children or ()
    )
    return [tidy(line) for line in "".join(pieces).split("\n")]
