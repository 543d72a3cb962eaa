"""PubMed's records, from its XML files or from NCBI's E-utilities."""

import io
import os
import re
import socket
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from lxml import etree

from biodraft.documents import services
from biodraft.documents.article import Reference
from biodraft.documents.errors import InputError
from biodraft.documents.files import iter_streams, unreadable
from biodraft.documents.identifiers import as_pmcid, doi_in
from biodraft.documents.markup import SAFE_PARSING, Element, malformed, plain_tree, text_of

EUTILS_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
BATCH_SIZE = 200


def read_pubmed(paths: Iterable[str | Path]) -> Iterator[Reference]:
    """The records of EFetch replies and baseline files, given as files, folders or archives."""
    for name, stream in iter_streams(paths, (".xml",)):
        yield from parse_pubmed(name, stream)


def parse_pubmed(name: str, stream: IO[bytes]) -> Iterator[Reference]:
    """A baseline file holds 30,000 records, so each is dropped once it is read."""
    records = etree.iterparse(stream, tag=("PubmedArticle", "PubmedBookArticle", "ERROR"), **SAFE_PARSING)
    try:
        with unreadable(name):
            for _, record in records:
                if record.tag == "ERROR":
                    raise InputError(f"{name}: holds an error in place of records: {text_of(record)}")
                yield _reference(plain_tree(name, record))
                record.clear()
                while record.getprevious() is not None:
                    del record.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise malformed(name, error) from error
    if not records.root.tag.startswith("Pubmed"):
        raise InputError(f"{name}: not PubMed XML: its root element is <{records.root.tag}>")


def fetch_pubmed(pmids: Iterable[str]) -> dict[str, Reference]:
    """The records by PMID. An id that PubMed leaves out of its reply is absent."""
    wanted = list(dict.fromkeys(pmids))
    found: dict[str, Reference] = {}
    for start in range(0, len(wanted), BATCH_SIZE):
        records = services.with_retries("PubMed", partial(_efetch, wanted[start : start + BATCH_SIZE]))
        found |= {record.pmid: record for record in records}
    return {pmid: found[pmid] for pmid in wanted if pmid in found}


def _efetch(pmids: list[str]) -> list[Reference]:
    """`Entrez.efetch` in its two steps, because it has NCBI's address built in. They keep to NCBI's rate limit."""
    from Bio import Entrez

    address = f"{os.environ.get('BIODRAFT_EUTILS_URL', EUTILS_URL).rstrip('/')}/efetch.fcgi"
    parameters = {"db": "pubmed", "id": pmids, "retmode": "xml", "tool": "biodraft"}
    identity = {"email": os.environ.get("NCBI_EMAIL") or None, "api_key": os.environ.get("NCBI_API_KEY") or None}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\s*Email address is not specified")
        request = Entrez._build_request(address, parameters | identity)

    # Entrez has no timeout, and its own retries don't pause after an HTTP error.
    tries, timeout = Entrez.max_tries, socket.getdefaulttimeout()
    Entrez.max_tries = 1
    socket.setdefaulttimeout(services.TIMEOUT)
    try:
        with Entrez._open(request) as reply:
            content = getattr(reply, "buffer", reply).read()
    finally:
        Entrez.max_tries = tries
        socket.setdefaulttimeout(timeout)
    if not content.lstrip().startswith(b"<"):
        raise ValueError(f"the reply is not XML: {content[:2000].decode(errors='replace')}")
    return list(parse_pubmed("the reply", io.BytesIO(content)))


def _reference(record: Element) -> Reference:
    # The paths are exact: a record also holds the ids of the works that it cites.
    ids = {node.get("IdType"): text_of(node) for node in record.iterfind("*/ArticleIdList/ArticleId")}
    pmid = text_of(record.find("*/PMID"))
    title = text_of(record.find(".//ArticleTitle")) or text_of(record.find(".//BookTitle"))
    parts = record.findall(".//Abstract/AbstractText") or record.xpath(
        "(.//OtherAbstract[not(@Language) or @Language='eng'])[1]/AbstractText"
    )
    year = re.search(r"\d{4}", " ".join(record.xpath("(.//ContributionDate|.//PubDate)[last()]//text()")))
    authors = record.xpath(".//AuthorList[not(@Type='editors')]/Author/*[self::LastName or self::CollectiveName]")
    return Reference(
        key=pmid,
        title=title,
        abstract=" ".join(filter(None, map(text_of, parts))),
        pmid=pmid,
        pmcid=as_pmcid(ids.get("pmc", "")),
        doi=doi_in(ids.get("doi") or text_of(record.find(".//ELocationID[@EIdType='doi']"))),
        authors=tuple(map(text_of, authors)),
        year=year[0] if year else "",
    )
