"""From what a writer types for a reference to its title and abstract."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from biodraft.documents.article import Reference
from biodraft.documents.bibliography import records_in
from biodraft.documents.errors import InputError, existing
from biodraft.documents.files import read_file
from biodraft.documents.identifiers import typed_id
from biodraft.documents.lookup import Lookup
from biodraft.documents.reading import abstract_of
from biodraft.documents.services import ServiceError


@dataclass(frozen=True)
class Resolved:
    """Either a reference with its abstract, or the reason why there is none."""

    name: str  # as typed; for a file with several records, followed by the record's key
    reference: Reference | None = None
    error: str = ""  # one line, which starts with the name


def resolve_references(
    refs: Sequence[str], bibliography: Sequence[Reference] = (), *, offline: bool = False
) -> list[Resolved]:
    """One result per reference, in order, so that one failure doesn't stop the others.

    Each of `refs` is a key of `bibliography`, a file, or an id. Only ids leave the machine, and only for
    references that come without an abstract and aren't in the cache; with `offline`, nothing does.
    """
    entries = {entry.key: entry for entry in bibliography}
    results = []
    for ref in refs:
        try:
            found = [entries[ref]] if ref in entries else _records(ref, bool(entries))
        except InputError as error:
            results.append(Resolved(ref, error=str(error)))
        else:
            results += [Resolved(ref if len(found) == 1 else f"{ref}: {record.key}", record) for record in found]
    return completed(results, offline=offline)


def completed(results: Sequence[Resolved], *, offline: bool) -> list[Resolved]:
    """With the abstracts that were missing looked up."""
    lookup = Lookup([result.reference for result in results if result.reference], offline=offline)
    return [_completed(result, lookup) for result in results]


def _records(ref: str, has_keys: bool) -> list[Reference]:
    if not os.path.exists(os.path.expanduser(ref)):  # noqa: PTH110, PTH111  (Path raises on a long string)
        if identified := typed_id(ref):
            return [identified]
        keys = "a key of the bibliography" if has_keys else "a key (no bibliography was given)"
        raise InputError(f"{ref}: not a file, a PMID, a PMCID, a DOI or {keys}")
    return works_in(ref, read_file(existing(ref)))


def works_in(name: str, data: bytes) -> list[Reference]:
    """The records of a bibliography, or the one work of an article's file or a text."""
    return records_in(name, data) or [abstract_of(name, data)]


def _completed(result: Resolved, lookup: Lookup) -> Resolved:
    if result.reference is None or result.reference.abstract:
        return result
    try:
        record = lookup.find(result.reference)
    except (LookupError, ServiceError) as error:
        return Resolved(result.name, error=f"{result.name}: {error}")
    return Resolved(result.name, replace(record, key=result.reference.key or record.key))
