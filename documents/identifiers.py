"""The three ids of a biomedical paper, in the one spelling that lets them be compared."""

import re
from urllib.parse import unquote

from biodraft.documents.article import Reference
from biodraft.documents.sentences import tidy

_SITE = r"(?:https?://)?(?:[\w.]*ncbi\.nlm\.nih\.gov|(?:www\.)?europepmc\.org)(?:/[a-z]+)*/"
_TYPED_PMID = re.compile(rf"(?:PMID ?:? ?|{_SITE})?0*([1-9]\d{{0,8}})\.?/?(?:[?#]\S*)?", re.IGNORECASE)
_TYPED_PMCID = re.compile(rf"(?:PMCID ?:? ?|{_SITE})?PMC ?(\d+)[\d.]*(?:[/?#]\S*)?", re.IGNORECASE)
_TYPED_DOI = re.compile(
    r"(?:doi ?:? ?)?(?:(?:https?://)?[\w.]+/(?:doi/(?:\w+/)?)?)?(10\.\d{4,9}(?:/|%2F)[^\s?]+)\S*", re.IGNORECASE
)


def doi_in(text: str) -> str:
    """The first DOI in a text or address, in lower case; else empty."""
    found = re.search(r"\b10\.\d{4,9}/\S+", unquote(text))
    return found[0].rstrip(".,;").lower() if found else ""


def as_pmid(text: str) -> str:
    found = re.fullmatch(r"0*([1-9]\d{0,8})", text.strip())
    return found[1] if found else ""


def as_pmcid(text: str) -> str:
    """Sources give a PMCID with or without its prefix and version."""
    found = re.fullmatch(r"(?:PMC)?(\d+)(?:\.\d+)?", text.strip(), re.IGNORECASE)
    return f"PMC{found[1]}" if found else ""


def typed_id(text: str) -> Reference | None:
    """The reference that a PMID, a PMCID, a DOI or the address of one stands for."""
    text = tidy(text)
    if found := _TYPED_PMCID.fullmatch(text):
        return Reference(pmcid=as_pmcid(found[1]))
    if found := _TYPED_DOI.fullmatch(text):
        return Reference(doi=doi_in(found[1]))
    if found := _TYPED_PMID.fullmatch(text):
        return Reference(pmid=found[1])
    return None
