"""Europe PMC's REST service: search, full text, and the record behind a DOI or PMCID."""

import html
import json
import os
import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import urlopen

from biodraft.documents import services
from biodraft.documents.article import Reference
from biodraft.documents.errors import InputError
from biodraft.documents.identifiers import doi_in
from biodraft.documents.markup import parse_xml, text_of
from biodraft.documents.sentences import superscript, tidy

EUROPE_PMC_URL = "https://www.ebi.ac.uk/europepmc/webservices/rest"
PAGE_SIZE = 1000


def search(query: str) -> Iterator[Reference]:
    """The records that match a query, fetched a page at a time as they are taken."""
    cursor, seen = "*", set()
    while cursor and cursor not in seen:  # the hit count can't be trusted to end a search
        seen.add(cursor)
        page = services.with_retries("Europe PMC", partial(_page, query, cursor))
        results = page["resultList"].get("result", [])
        yield from map(_reference, results)
        cursor = page.get("nextCursorMark", "") if results else ""


def find(*, doi: str = "", pmcid: str = "") -> Reference | None:
    """The record with this DOI or PMCID."""
    if doi:
        return next((record for record in search(f'DOI:"{doi}"') if record.doi == doi.lower()), None)
    return next((record for record in search(f"PMCID:{pmcid}") if record.pmcid == pmcid), None)


def full_text(pmcid: str) -> bytes:
    """An open-access article as JATS."""
    content = services.with_retries("Europe PMC", partial(_full_text, pmcid))
    if content is None:
        raise InputError(f"{pmcid}: Europe PMC has no full text for it")
    return content


def _get(path: str) -> bytes:
    address = os.environ.get("BIODRAFT_EUROPE_PMC_URL", EUROPE_PMC_URL).rstrip("/")
    with urlopen(f"{address}/{path}", timeout=services.TIMEOUT) as reply:
        content: bytes = reply.read()
    return content


def _page(query: str, cursor: str) -> dict[str, Any]:
    parameters = {"query": query, "format": "json", "resultType": "core", "pageSize": PAGE_SIZE, "cursorMark": cursor}
    try:
        page: dict[str, Any] = json.loads(_get(f"search?{urlencode(parameters)}"))
    except json.JSONDecodeError as error:
        raise ValueError(f"the reply is not whole JSON: {error}") from error
    if "resultList" not in page:
        raise ValueError(f"the reply holds no results: {json.dumps(page)[:300]}")
    return page


def _full_text(pmcid: str) -> bytes | None:
    try:
        content = _get(f"{quote(pmcid, safe='')}/fullTextXML")
    except HTTPError as error:
        if error.code == 404:
            return None
        raise
    root = parse_xml("the reply", content)
    if next(root.iter("article"), None) is None:
        raise ValueError(f"the reply holds no article: {text_of(root)[:300]}")
    return content


def _reference(result: dict[str, Any]) -> Reference:
    authors = result.get("authorList", {}).get("author", [])
    return Reference(
        key=result.get("pmid") or result.get("id", ""),
        title=_without_tags(html.unescape(result.get("title", ""))),
        abstract=_without_tags(result.get("abstractText", "")),
        pmid=result.get("pmid", ""),
        pmcid=result.get("pmcid", ""),
        doi=doi_in(result.get("doi", "")),
        authors=tuple(filter(None, (author.get("lastName") or author.get("collectiveName") for author in authors))),
        year=str(result.get("pubYear", "")),
    )


def _without_tags(text: str) -> str:
    """These fields mix HTML tags with bare signs, as in "p<0.05", so no parser can read them."""
    text = re.sub(r"<(h\d|title)>.*?</\1>|</?(?:p|br|sec)\s*/?>", " ", text)
    text = re.sub(r"(.)<sup>(.*?)</sup>", lambda raised: raised[1] + superscript(raised[1], raised[2]), text)
    return tidy(html.unescape(re.sub(r"""</?[a-z][\w:-]*(?: [\w:-]+=["'][^<>]*["'])*/?>""", "", text)))
