"""Markdown, and plain text whose headings stand on lines of their own."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath

from markdown_it import MarkdownIt
from markdown_it.token import Token

from biodraft.documents.article import Article
from biodraft.documents.formats.outline import Block, gather_sections, running_text
from biodraft.documents.sections import heading_words, is_standard, role
from biodraft.documents.sentences import tidy

_FRONT_MATTER = re.compile(r"\A---\n.*?\n(?:---|\.\.\.)\n", re.DOTALL)
_LONGEST_PLAIN_HEADING = 5  # words


def read_markdown(name: str, text: str) -> Article:
    blocks = [block for block in _blocks(_FRONT_MATTER.sub("", text)) if block.text]
    opens_with_title = bool(blocks) and blocks[0].level > 0 and role(blocks[0].text) == "other"
    title = blocks.pop(0).text if opens_with_title else ""
    sections = gather_sections(blocks)
    abstract = [section for section in sections if heading_words(section.heading) == "abstract"]
    rest = tuple(section for section in sections if section not in abstract)
    return Article(PurePath(name).name, title, running_text(abstract), rest)


def _blocks(text: str) -> Iterator[Block]:
    tokens = MarkdownIt("commonmark").enable("table").disable("code").parse(text)  # plain text may be indented
    # A line that only names a section ranks with the marked headings that do.
    marked = [(int(tag.tag[1]), _lines(inline)) for tag, inline in pairwise(tokens) if tag.type == "heading_open"]
    level = min((level for level, lines in marked if is_standard(" ".join(lines))), default=1)
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            yield Block(" ".join(_lines(inline)), int(opening.tag[1]))
        elif opening.type == "paragraph_open":
            paragraph: list[str] = []
            for line in _lines(inline):
                if _names_a_section(line) and (not paragraph or paragraph[-1].endswith((".", "?", "!"))):
                    yield from (Block(" ".join(paragraph)), Block(line, level))
                    paragraph = []
                else:
                    paragraph.append(line)
            yield Block(" ".join(paragraph))


def _lines(inline: Token) -> list[str]:
    pieces = (
        "\n" if child.type.endswith("break") else child.content if child.type in ("text", "code_inline") else ""
        for child in inline.children or ()
    )
    return [tidy(line) for line in "".join(pieces).split("\n")]


def _names_a_section(line: str) -> bool:
    words = heading_words(line).split()
    if line.endswith((".", ",")) or not 0 < len(words) <= _LONGEST_PLAIN_HEADING:
        return False
    return is_standard(line) or role(line) == "removed"
