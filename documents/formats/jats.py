"""JATS, the XML of PubMed Central, Europe PMC and most publishers."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from biodraft.documents.article import Article, Reference, Section
from biodraft.documents.errors import InputError
from biodraft.documents.formats.outline import Block, gather_sections, running_text
from biodraft.documents.formats.tex_text import tex_formula
from biodraft.documents.identifiers import as_pmcid, as_pmid, doi_in
from biodraft.documents.mark_style import style_of
from biodraft.documents.marks import flag, unflagged
from biodraft.documents.markup import Element, formula_text, parse_xml, text_of
from biodraft.documents.sentences import superscript

_NOT_PROSE = frozenset(
    """
    ack alt-text array boxed-text caption chem-struct-wrap code def-list disp-formula disp-formula-group fig fig-group
    fn fn-group glossary graphic inline-graphic kwd-group label media notes object-id preformat ref-list sec-meta
    supplementary-material table table-wrap table-wrap-group title
    """.split()  # noqa: SIM905
)
_PARAGRAPH_BREAK = "\u2029"
_XLINK = "{http://www.w3.org/1999/xlink}href"


def read_jats(name: str, data: bytes) -> Article:
    root = parse_xml(name, data)
    articles = list(root.iter("article"))  # inside an OAI-PMH or pmc-articleset wrapper, or the root itself
    if not articles:
        raise InputError(f"{name}: not a JATS article: its root element is <{root.tag}>")
    if len(articles) > 1:
        raise InputError(f"{name}: holds {len(articles)} articles; save each in a file of its own")
    article = articles[0]

    # Peer review sits in sub-articles, with titles, bodies and references of its own.
    references = tuple(map(_reference, article.xpath("(body|back)//ref")))
    order = [reference.key for reference in references]
    prose = _Prose(frozenset(order))
    ids = {node.get("pub-id-type"): text_of(node) for node in article.iterfind("front/article-meta/article-id")}
    pmcid = as_pmcid(ids.get("pmcid") or ids.get("pmc") or ids.get("pmc-uid") or "")
    doi = doi_in(ids.get("doi", ""))
    title = article.find("front/article-meta/title-group/article-title")
    abstract = _abstract(article, prose)
    blocks = [block for body in article.iterfind("body") for block in prose.blocks(body)]
    authors = article.xpath("front/article-meta/contrib-group/contrib[@contrib-type='author']//surname[1]")
    return Article(
        id=pmcid or doi or PurePath(name).name,
        title="" if title is None else unflagged(prose.text(title)),
        abstract=running_text(abstract),
        sections=gather_sections(blocks, order),
        references=references,
        journal=text_of(article.find("front/journal-meta//journal-title")),
        pmid=as_pmid(ids.get("pmid", "")),
        doi=doi,
        abstract_parts=tuple(part for part in abstract if part.heading),
        authors=tuple(map(text_of, authors)),
        year=text_of(article.find("front/article-meta/pub-date/year")),
        mark_style=style_of(block.text for block in blocks),
    )


class _Prose:
    """Reads running text, with the links to `keys` flagged as citation marks."""

    def __init__(self, keys: frozenset[str]) -> None:
        self.keys = keys

    def blocks(self, parent: Element, level: int = 1) -> Iterator[Block]:
        for child in parent:
            if child.tag == "sec":
                title = child.find("title")
                heading = "" if title is None else self.text(title).strip()
                if heading:
                    yield Block(heading, level)
                yield from self.blocks(child, level + bool(heading))
            elif child.tag not in _NOT_PROSE:
                yield from map(Block, self.text(child).split(_PARAGRAPH_BREAK))

    def text(self, element: Element) -> str:
        text: str = element.text or ""
        for child in element:
            text += self._inline(child, text) + (child.tail or "")
        return text

    def _inline(self, element: Element, before: str) -> str:
        if element.tag in _NOT_PROSE or element.tag == "break":
            return " "
        if element.tag == "xref":
            targets = element.get("rid", "").split()
            if element.get("ref-type") == "bibr" or self.keys.intersection(targets):
                return flag(targets, text_of(element))
            if element.get("ref-type") == "fn":
                return ""
        if element.tag in ("inline-formula", "alternatives", "math", "tex-math"):
            if (math := next(element.iter("math"), None)) is not None:
                return formula_text(math)
            if (tex := next(element.iter("tex-math"), None)) is not None:
                return tex_formula(tex.text or "")
        text = self.text(element)
        if element.tag == "p":
            return f"{_PARAGRAPH_BREAK}{text}{_PARAGRAPH_BREAK}"
        return superscript(before, text) if element.tag == "sup" else text


def _abstract(article: Element, prose: _Prose) -> tuple[Section, ...]:
    """The authors' own abstract, not a teaser, a digest or a list of highlights."""
    candidates = article.findall("front/article-meta/abstract")
    if not candidates:
        return ()
    chosen = max(candidates, key=lambda node: (node.get("abstract-type") in (None, "structured"), len(text_of(node))))
    blocks = (block for block in prose.blocks(chosen) if not re.match(r"\s*DOI:", block.text))
    return gather_sections(Block(block.text, min(block.level, 1)) for block in blocks)


def _reference(ref: Element) -> Reference:
    ids = {node.get("pub-id-type"): text_of(node) for node in ref.iter("pub-id")}
    for link in ref.iter("ext-link"):
        ids.setdefault(link.get("ext-link-type"), link.get(_XLINK) or text_of(link))
    return Reference(
        key=ref.get("id", ""),
        title=text_of(next(ref.iter("article-title", "chapter-title"), None)),
        pmid=as_pmid(ids.get("pmid", "")),
        pmcid=as_pmcid(ids.get("pmcid", "")),
        doi=doi_in(ids.get("doi") or " ".join([*ids.values(), *ref.itertext()])),
        authors=tuple(map(text_of, ref.xpath(".//surname[not(ancestor::*[@person-group-type='editor'])]"))),
        year=text_of(ref.find(".//year"))[:4],
    )
