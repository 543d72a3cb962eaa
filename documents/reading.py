"""Any article or manuscript, recognised by its content."""

import re
from pathlib import Path

from biodraft.documents.article import Article, Reference
from biodraft.documents.errors import InputError, existing
from biodraft.documents.files import decode, read_file
from biodraft.documents.formats.jats import read_jats
from biodraft.documents.formats.nature_page import read_nature_page
from biodraft.documents.sentences import tidy


def read_article(path: str | Path) -> Article:
    return parse_article(str(path), read_file(existing(path)))


def parse_article(name: str, data: bytes) -> Article:
    if not data.strip():
        raise InputError(f"{name}: the file is empty")
    if re.search(rb"<(?:!doctype )?html\b", data[:2000], re.IGNORECASE):
        return read_nature_page(name, decode(name, data))
    return read_jats(name, data)


def abstract_of(name: str, data: bytes) -> Reference:
    """A cited work, from its article file or from a text file that holds only its abstract."""
    if not data.lstrip().startswith(b"<"):
        return Reference(abstract=tidy(decode(name, data)))
    article = parse_article(name, data)
    return Reference(title=article.title, abstract=article.abstract, pmid=article.pmid, doi=article.doi)
