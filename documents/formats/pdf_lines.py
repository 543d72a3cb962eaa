"""The lines of text in a PDF, in the order in which they were set."""

import re
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import create_string_buffer
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pypdfium2
from pypdfium2 import raw

from biodraft.documents.errors import InputError, first_line
from biodraft.documents.formats.typed_marks import raised
from biodraft.documents.limits import MAX_PAGES, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES

BROKEN_WORD = "\x02"  # PDFium's sign for a hyphen at the end of a line

_PDFIUM = threading.Lock()  # it is not safe in two threads at once
_BOLD = re.compile(rb"bold|black|heavy|medi|demi|cmbx|sfbx|\.B\b", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    text: str
    size: float
    bold: bool
    width: float


@dataclass(frozen=True)
class _Letter:
    text: str
    index: int
    left: float
    right: float
    baseline: float
    size: float


def pdf_pages(name: str, data: bytes) -> list[list[Line]]:
    _refuse_bomb(name, data)
    pages, letters = [], 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"{name}: has {len(document):,} pages, and the limit is {MAX_PAGES:,}")
            for page in document:
                with closing(page), closing(page.get_textpage()) as text:
                    if (letters := letters + text.count_chars()) > MAX_TEXT_BYTES:
                        raise InputError(f"{name}: holds over {MAX_TEXT_BYTES // 10**6} MB of text")
                    pages.append([_line(text, line) for line in _lines(text)])
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name}: the PDF is damaged or needs a password: {first_line(error)}") from error
    return pages


def _refuse_bomb(name: str, data: bytes) -> None:
    """PDFium would unpack a stream of any size."""
    total, view = 0, memoryview(data)
    for start in re.finditer(rb"(?<!end)stream\r?\n", data):
        stream, place = zlib.decompressobj(), start.end()
        try:
            while not stream.eof and place < len(data) and total <= MAX_UNPACKED_BYTES:
                total += len(stream.decompress(view[place : place + 4096]))
                place += 4096
        except zlib.error:
            continue  # not compressed, or not in this way
        if total > MAX_UNPACKED_BYTES:
            raise InputError(f"{name}: unpacks to over {MAX_UNPACKED_BYTES // 10**6:,} MB")


def _lines(text: Any) -> Iterator[list[_Letter]]:
    line: list[_Letter] = []
    matrix, size = raw.FS_MATRIX(), 0.0
    for index in range(text.count_chars()):
        letter = chr(min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF))
        if letter.isspace() or "\ud800" <= letter <= "\udfff":
            if line and letter not in "\r\n":
                line.append(_Letter(" ", index, line[-1].right, line[-1].right, line[-1].baseline, line[-1].size))
            continue
        left, _, right, _ = text.get_charbox(index, loose=True)
        raw.FPDFText_GetMatrix(text, index, matrix)
        if abs(matrix.b) > 0.1 * abs(matrix.a):  # a watermark, or a stamp in the margin
            continue
        own = _Letter(letter, index, left, right, matrix.f, raw.FPDFText_GetFontSize(text, index) * abs(matrix.d))
        if line and abs(own.baseline - line[-1].baseline) > 0.7 * max(size, own.size):
            yield line
            line, size = [], 0.0
        if line and line[-1].text != " " and own.left - line[-1].right > 0.2 * max(size, own.size):
            line.append(_Letter(" ", index, own.left, own.left, own.baseline, own.size))
        line.append(own)
        size = max(size, own.size)
    if line:
        yield line


def _line(text: Any, letters: list[_Letter]) -> Line:
    ((size, _),) = Counter(round(letter.size, 1) for letter in letters).most_common(1)
    usual = [letter for letter in letters if round(letter.size, 1) == size]
    written = ""
    for is_raised, group in groupby(letters, lambda each: each.baseline > usual[0].baseline + 0.2 * size):
        piece = "".join(letter.text for letter in group)
        written += raised(written, piece.rstrip()) + " " * piece.endswith(" ") if is_raised else piece
    inked = [letter for letter in usual if letter.text != " "] or letters
    bold = all(_is_bold(text, letter.index) for letter in (inked[0], inked[len(inked) // 2], inked[-1]))
    return Line(written.replace("\ufffe", BROKEN_WORD).strip(), size, bold, letters[-1].right - letters[0].left)


def _is_bold(text: Any, index: int) -> bool:
    font = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
    return bool(_BOLD.search(font.value))
