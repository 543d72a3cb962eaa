"""Any article or manuscript, recognised by its content."""

import re
from pathlib import Path

from biodraft.documents.article import Article, Reference
from biodraft.documents.errors import InputError, existing
from biodraft.documents.files import decode, is_binary, read_file
from biodraft.documents.formats.jats import read_jats
from biodraft.documents.formats.markdown import read_markdown
from biodraft.documents.formats.nature_page import read_nature_page
from biodraft.documents.sentences import tidy

_LATEX = re.compile(r"^\s*\\(?:documentclass|section\*?\{|begin\{document\})", re.MULTILINE)


def read_manuscript(path: str | Path) -> Article:
    name, data = str(path), read_file(existing(path))
    unread = InputError(f"{name}: save it as Markdown, plain text or JATS: Word, PDF and LaTeX are not read")
    if is_binary(data):
        raise unread
    text = decode(name, data)
    if not text.strip() or re.match(r"\s*<(?!!--)", text):
        return parse_article(name, data)
    if _LATEX.search(text):
        raise unread
    return read_markdown(name, text)


def parse_article(name: str, data: bytes) -> Article:
    """A published article: JATS, or a page saved from nature.com."""
    if not data.strip():
        raise InputError(f"{name}: the file is empty")
    if re.search(rb"<(?:!doctype )?html\b", data[:2000], re.IGNORECASE):
        return read_nature_page(name, decode(name, data))
    return read_jats(name, data)


def abstract_of(name: str, data: bytes) -> Reference:
    """A cited work, from its article file or from a text file that holds only its abstract, or a title above it."""
    if is_binary(data):
        raise InputError(f"{name}: save its abstract as plain text: Word and PDF are not read")
    text = decode(name, data).strip()
    if not text or text.startswith("<"):
        article = parse_article(name, data)
        return Reference(title=article.title, abstract=article.abstract, pmid=article.pmid, doi=article.doi)
    first, *rest = re.split(r"\n\s*\n", text, maxsplit=1)
    if rest and not first.rstrip().endswith("."):
        return Reference(title=tidy(first), abstract=tidy(rest[0]))
    return Reference(abstract=tidy(text))
