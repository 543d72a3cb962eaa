"""Any article or manuscript, recognised by its content. Each reader's library is imported only when it is needed."""

import re
from pathlib import Path

from biodraft.documents.article import Article, Reference
from biodraft.documents.errors import InputError, existing
from biodraft.documents.files import (
    PDF_SIGNATURE,
    ZIP_SIGNATURE,
    check_unpacked,
    decode,
    is_binary,
    open_zip,
    read_file,
)
from biodraft.documents.formats.jats import read_jats
from biodraft.documents.formats.latex_source import Project
from biodraft.documents.formats.nature_page import read_nature_page
from biodraft.documents.formats.outline import running_text
from biodraft.documents.limits import MAX_TEXT_BYTES, MAX_XML_BYTES
from biodraft.documents.sentences import tidy

_LATEX = re.compile(r"^[ \t]*\\(?:documentclass|(?:sub)?section\*?\{|begin\{document\})", re.MULTILINE)
_SAVE_AS = "save it as .docx, or as plain text"
_UNREAD = {
    b"\xd0\xcf\x11\xe0": f"an old Word file, or one with a password: {_SAVE_AS}",
    b"{\\rtf": f"an RTF file: {_SAVE_AS}",
    b"\x89PNG": "an image, not a manuscript",
    b"\xff\xd8\xff": "an image, not a manuscript",
}


def read_manuscript(path: str | Path) -> Article:
    """A file, or the folder of a LaTeX project."""
    found = existing(path)
    if found.is_dir():
        return _read_project(Project.of_folder(found))
    return parse_manuscript(str(path), read_file(found), found.parent)


def parse_manuscript(name: str, data: bytes, folder: Path | None = None) -> Article:
    """`folder` is where LaTeX may find its other files. With none, no file is opened."""
    if cause := next((cause for signature, cause in _UNREAD.items() if data.startswith(signature)), ""):
        raise InputError(f"{name}: is {cause}")
    if data.startswith(ZIP_SIGNATURE):
        return _parse_zip(name, data)
    if PDF_SIGNATURE in data[:1024]:
        from biodraft.documents.formats.pdf import read_pdf

        return read_pdf(name, data)
    if not data.strip() or re.match(r"\s*<(?!!--)", decode(name, data[:400]) if b"\0" in data[:400] else _start(data)):
        return parse_article(name, data)
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"{name}: holds over {MAX_TEXT_BYTES // 10**6} MB of text, which no manuscript does")
    text = decode(name, data)
    if _LATEX.search(text):
        return _read_project(Project.of_file(name, text, folder))
    from biodraft.documents.formats.markdown import read_markdown

    return read_markdown(name, text)


def _start(data: bytes) -> str:
    return data[:400].decode("utf-8-sig", errors="replace")


def _parse_zip(name: str, data: bytes) -> Article:
    archive = open_zip(name, data)
    if "content.xml" in archive.namelist():
        raise InputError(f"{name}: is an OpenDocument file: {_SAVE_AS}")
    if "[Content_Types].xml" not in archive.namelist():
        return _read_project(Project.of_zip(name, archive))
    check_unpacked(name, archive, MAX_XML_BYTES)
    from biodraft.documents.formats.word import read_word

    return read_word(name, data)


def _read_project(project: Project) -> Article:
    from biodraft.documents.formats.latex import read_latex

    return read_latex(project)


def parse_article(name: str, data: bytes) -> Article:
    """A published article: JATS, or a page saved from nature.com."""
    if not data.strip():
        raise InputError(f"{name}: the file is empty")
    if len(data) > MAX_XML_BYTES:
        raise InputError(f"{name}: holds over {MAX_XML_BYTES // 10**6} MB of markup, which no article does")
    if re.search(rb"<(?:!doctype )?html\b", data[:4000].replace(b"\0", b""), re.IGNORECASE):
        return read_nature_page(name, decode(name, data))
    return read_jats(name, data)


def abstract_of(name: str, data: bytes) -> Reference:
    """A cited work, from its article file or from a text file that holds only its abstract, or a title above it."""
    text = "" if is_binary(data) else decode(name, data).strip()
    if not text or text.startswith("<") or _LATEX.search(text) or re.search(r"(?im)^#* ?abstract:?$", text):
        article = parse_manuscript(name, data)
        alone = running_text(article.sections) if len(article.sections) == 1 else ""
        return Reference(
            Path(name).stem,
            article.title,
            article.abstract or alone,
            pmid=article.pmid,
            doi=article.doi,
            authors=article.authors,
            year=article.year,
        )
    first, *rest = re.split(r"\n\s*\n", text, maxsplit=1)
    if rest and not first.rstrip().endswith("."):
        return Reference(Path(name).stem, tidy(first).lstrip("# "), tidy(rest[0]))
    return Reference(Path(name).stem, abstract=tidy(text))
