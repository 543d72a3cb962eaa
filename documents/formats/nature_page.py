"""An article's page, saved from nature.com."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from urllib.parse import parse_qs, urlsplit

import lxml.html

from biodraft.documents.article import Article, Reference
from biodraft.documents.errors import InputError
from biodraft.documents.formats.outline import Block, gather_sections, running_text
from biodraft.documents.formats.tex_text import tex_formula
from biodraft.documents.identifiers import doi_in
from biodraft.documents.mark_style import style_of
from biodraft.documents.marks import flag
from biodraft.documents.markup import Element, text_of
from biodraft.documents.sentences import superscript, tidy

_NOT_THE_ARTICLE = ("Abstract", "Inline Recommendations", "References", "About this article", "Comments")
_NOT_PROSE_TAGS = ("figure", "table", "script", "style", "svg", "aside")
_NOT_PROSE_CLASSES = re.compile(r"c-article-(?:section__figure|table|equation|box)|u-visually-hidden|^MathJax")


def read_nature_page(name: str, page: str) -> Article:
    # The pages declare no charset, so lxml is told which one it is given.
    root = lxml.html.fromstring(page.encode(), parser=lxml.html.HTMLParser(encoding="utf-8", remove_comments=True))
    meta = {node.get("name"): tidy(node.get("content", "")) for node in root.iter("meta")}
    sections = root.xpath("//section[@data-title][not(ancestor::section[@data-title])]")
    if not sections:
        raise InputError(f"{name}: not an article's page from nature.com, the only HTML that is read")

    references = tuple(_reference(text) for text in root.xpath("//p[starts-with(@id, 'ref-CR')]"))
    abstract = gather_sections(
        Block(block.text, min(block.level, 1))
        for section in sections
        if section.get("data-title") == "Abstract"
        for block in _blocks(section)
        if block.text != "Abstract"
    )
    blocks = [
        block for section in sections if section.get("data-title") not in _NOT_THE_ARTICLE for block in _blocks(section)
    ]
    doi = doi_in(meta.get("citation_doi", ""))
    return Article(
        id=doi or PurePath(name).name,
        title=text_of(root.find(".//h1")) or meta.get("citation_title", ""),
        abstract=running_text(abstract),
        sections=gather_sections(blocks, [reference.key for reference in references]),
        references=references,
        journal=meta.get("citation_journal_title", ""),
        doi=doi,
        abstract_parts=tuple(part for part in abstract if part.heading),
        authors=tuple(author.partition(",")[0] for author in root.xpath("//meta[@name='citation_author']/@content")),
        year=meta.get("dc.date", "")[:4],
        mark_style=style_of(block.text for block in blocks),
    )


def _is_prose(element: Element) -> bool:
    return element.tag not in _NOT_PROSE_TAGS and not _NOT_PROSE_CLASSES.search(element.get("class", ""))


def _blocks(parent: Element) -> Iterator[Block]:
    """A displayed equation cuts its paragraph in pieces, which are joined again."""
    paragraph = parent.text or ""
    for child in parent:
        if not _is_prose(child):
            paragraph += " "
        elif re.fullmatch("h[2-6]", child.tag):
            yield from (Block(paragraph), Block(_text(child), int(child.tag[1])))
            paragraph = ""
        elif child.tag in ("div", "section", "ul", "ol", "li"):
            yield from (Block(paragraph), *_blocks(child))
            paragraph = ""
        elif child.tag == "p" and paragraph.rstrip(" \n").endswith((".", "\ufdd2")):
            yield Block(paragraph)
            paragraph = _text(child)
        else:
            paragraph += " " * (child.tag == "p") + _text(child)
        paragraph += child.tail or ""
    yield Block(paragraph)


def _text(element: Element) -> str:
    if cited := re.search(r"#(ref-CR\d+)$", element.get("href", "")):
        return flag([cited[1]], text_of(element))
    if "mathjax-tex" in element.get("class", ""):
        return tex_formula(text_of(element).removeprefix(r"\(").removesuffix(r"\)"))
    text: str = element.text or ""
    for child in element:
        inner = _text(child) if _is_prose(child) else " "
        text += (superscript(text, inner) if child.tag == "sup" else inner) + (child.tail or "")
    return text


def _reference(text: Element) -> Reference:
    """The links under a reference give its ids, and the one to Google Scholar its title and authors."""
    links = text.getparent().xpath(".//a/@href")
    scholar = parse_qs(urlsplit(next((link for link in links if "scholar_lookup" in link), "")).query)
    addresses = " ".join(link for link in links if "scholar_lookup" not in link)
    pmid = re.search(r"(?:list_uids=|pubmed\.ncbi\.nlm\.nih\.gov/|/pubmed/)(\d+)", addresses)
    pmcid = re.search(r"PMC\d+", addresses)
    return Reference(
        key=text.get("id"),
        title=tidy(scholar.get("title", [""])[0]),
        pmid=pmid[1] if pmid else "",
        pmcid=pmcid[0] if pmcid else "",
        doi=doi_in(next((link for link in links if "doi.org/" in link), "")),
        authors=tuple(author.partition(",")[0] for author in scholar.get("author", [])),
        year=scholar.get("publication_year", [""])[0],
    )
