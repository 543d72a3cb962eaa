"""A PDF with a text layer. Its headings and paragraphs are judged from the size, weight and width of its lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from biodraft.documents.article import Article
from biodraft.documents.errors import InputError
from biodraft.documents.formats.outline import Block
from biodraft.documents.formats.pdf_lines import BROKEN_WORD, Line, pdf_pages
from biodraft.documents.formats.typed_outline import CAPTION, UNRANKED, may_be_heading, names_a_section, typed_article
from biodraft.documents.marks import unflagged

_BROKEN = re.compile(rf"\b(\w{{1,40}})(?:{BROKEN_WORD}\s?|-\n)(\w+)")
_MIN_LETTERS_A_PAGE = 50
_SMALL_PRINT = 0.8  # of the text's size: tables, footnotes and the labels in figures
_FULL_LINE = 0.85  # of the usual width


def read_pdf(name: str, data: bytes) -> Article:
    pages = pdf_pages(name, data)
    lines = [line for page in _without_margins(_without_line_numbers(pages)) for line in page if line.text]
    if sum(len(line.text) for line in lines) < _MIN_LETTERS_A_PAGE * max(len(pages), 1):
        raise InputError(f"{name}: has no text, as a scanned PDF hasn't: give the file that it was made from")
    words = frozenset(re.findall(r"[\w-]+", _BROKEN.sub(" ", "\n".join(line.text for line in lines)).lower()))
    return typed_article(name, (Block(_mended(block.text, words), block.level) for block in _blocks(lines)))


def _without_line_numbers(pages: list[list[Line]]) -> list[list[Line]]:
    """Journals ask for them, and they may be set before a line or after it."""
    for pattern in (re.compile(r"^(\d+)(?: |$)"), re.compile(r"(?:^| )(\d+)$")):
        numbers = [int(found[1][:9]) for page in pages for line in page if (found := pattern.search(line.text))]
        if sum(second == first + 1 for first, second in pairwise(numbers)) > 0.4 * sum(map(len, pages)):
            return [[replace(line, text=pattern.sub("", line.text)) for line in page] for page in pages]
    return pages


def _without_margins(pages: list[list[Line]]) -> Iterator[list[Line]]:
    """Drop page numbers, and the headers and footers that recur."""

    def shape(line: Line) -> str:
        return re.sub(r"\d+", "0", line.text)

    edges = Counter(each for page in pages for each in {shape(line) for line in (*page[:3], *page[-3:])})
    margins = {each for each, count in edges.items() if count > max(1, len(pages) / 3)} | {"0", "Page 0", "0 of 0"}
    for page in pages:
        yield [line for at, line in enumerate(page) if shape(line) not in margins or 3 <= at < len(page) - 3]


def _blocks(lines: Sequence[Line]) -> Iterator[Block]:
    size = median(line.size for line in lines for _ in range(1 + len(line.text) // 20))
    width = median([line.width for line in lines if len(line.text) > 30] or [0])
    paragraph: list[str] = []
    heading: Line | None = None
    in_caption = False
    for line in (line for line in lines if line.size >= _SMALL_PRINT * size):
        is_short = line.width < _FULL_LINE * width
        ends = is_short and unflagged(line.text).endswith((".", "?", "!"))
        at_rest = not paragraph or unflagged(paragraph[-1]).endswith((".", "?", "!", ":"))
        stands_out = (line.bold or line.size > 1.1 * size) and may_be_heading(line.text)
        if in_caption or (CAPTION.match(line.text) and (at_rest or line.size < size)):
            # A figure may break into a sentence, which goes on after it.
            in_caption = not is_short
        elif stands_out and heading and heading.size == line.size and not names_a_section(heading.text):
            if names_a_section(line.text):
                yield Block(heading.text, UNRANKED)
                heading = line
            else:
                heading = replace(heading, text=f"{heading.text} {line.text}")
        else:
            if heading:
                yield Block(heading.text, UNRANKED)
            heading = line if stands_out or (at_rest and names_a_section(line.text)) else None
            paragraph += [] if heading else [line.text]
            if heading or ends:
                yield Block("\n".join(paragraph))
                paragraph = []
    yield Block("\n".join(paragraph))


def _mended(text: str, words: frozenset[str]) -> str:
    """Join the words that a line's end broke. The hyphen stays if the rest of the text suggests a compound."""

    def join(found: re.Match[str]) -> str:
        first, second = found[1].lower(), found[2].lower()
        is_compound = f"{first}-{second}" in words or not (found[1][-1] + found[2][0]).isalpha() or found[1].isupper()
        keeps = is_compound or (first + second not in words and {first, second} <= words)
        return f"{found[1]}{'-' * keeps}{found[2]}"

    return _BROKEN.sub(join, text).replace(BROKEN_WORD, "-")
