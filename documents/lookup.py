"""Abstracts by id: from the cache on disk, else from PubMed (a PMID) or Europe PMC (a PMCID or DOI)."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from urllib.parse import quote

from biodraft.documents import europe_pmc
from biodraft.documents.article import Reference
from biodraft.documents.folders import cache_folder
from biodraft.documents.pubmed import fetch_pubmed
from biodraft.documents.services import ServiceError


class Lookup:
    """Finds the records of `references`. PubMed is asked once for all, and a service that is down is left alone."""

    def __init__(self, references: Iterable[Reference], *, offline: bool) -> None:
        self.offline = offline
        self.pmids = [entry.pmid for entry in references if entry.pmid and not entry.abstract and not _cached(entry)]
        self.from_pubmed: dict[str, Reference] | None = None
        self.failures: dict[str, ServiceError] = {}

    def find(self, reference: Reference) -> Reference:
        """The record with its abstract. A `LookupError` says why there is none."""
        if not _cache_files(reference):
            raise LookupError("has no abstract, and no PMID, PMCID or DOI to find one by")
        if record := _cached(reference):
            return record
        if self.offline:
            raise LookupError("has no abstract here or in the cache, and look-ups are switched off")
        service = "PubMed" if reference.pmid else "Europe PMC"
        if service in self.failures:
            raise self.failures[service]
        try:
            record = self._fetch(reference)
        except ServiceError as error:
            self.failures[service] = error
            raise
        if record is None:
            raise LookupError(f"{service} returned no record for it")
        if not record.abstract:
            raise LookupError(f"has no abstract in {service}")
        _store(record)
        return record

    def _fetch(self, reference: Reference) -> Reference | None:
        if not reference.pmid:
            return europe_pmc.find(doi=reference.doi, pmcid=reference.pmcid)
        if self.from_pubmed is None:
            self.from_pubmed = fetch_pubmed(self.pmids)
        return self.from_pubmed.get(reference.pmid)


def _cache_files(reference: Reference) -> list[Path]:
    folder = cache_folder("references")
    return [
        folder / f"{quote(name, safe='')}.json" for name in (reference.pmid, reference.pmcid, reference.doi) if name
    ]


def _cached(reference: Reference) -> Reference | None:
    for file in _cache_files(reference):
        with suppress(OSError, ValueError, TypeError):  # absent or damaged: it is fetched again
            record = Reference(**json.loads(file.read_bytes()))
            return replace(record, authors=tuple(record.authors))
    return None


def _store(record: Reference) -> None:
    for file in _cache_files(record):
        with suppress(OSError):  # a read-only home only costs the next look-up
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(asdict(record)), encoding="utf-8")
