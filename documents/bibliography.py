"""Files of reference records: BibTeX, RIS, PubMed's .nbib and PubMed XML."""

import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path

import bibtexparser
import rispy
from Bio import Medline

from biodraft.documents.article import Reference
from biodraft.documents.errors import InputError, existing, first_line
from biodraft.documents.files import decode, is_binary, read_file
from biodraft.documents.formats.tex_text import tex_field
from biodraft.documents.identifiers import as_pmcid, as_pmid, doi_in, typed_id
from biodraft.documents.pubmed import parse_pubmed
from biodraft.documents.sentences import tidy

# It logs each entry that it can't parse, and these are reported by key when they are asked for.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def read_bibliography(path: str | Path) -> list[Reference]:
    records = records_in(str(path), read_file(existing(path)))
    if not records:
        raise InputError(f"{path}: not a bibliography in BibTeX, RIS, .nbib or PubMed XML")
    return records


def records_in(name: str, data: bytes) -> list[Reference]:
    """The records of a file, by its content. A file of another kind has none."""
    if is_binary(data):
        return []
    text = decode(name, data).strip()
    if re.search(r"<Pubmed(?:Book)?Article", text[:1000]):
        records = list(parse_pubmed(name, io.BytesIO(data.lstrip())))
    elif re.search(r"^PMID- ", text, re.MULTILINE):
        records = list(_nbib(name, text))
    elif re.search(r"^TY  - ", text, re.MULTILINE):
        records = list(_ris(text))
    elif re.search(r"^\s*@\w+\s*[{(]", text, re.MULTILINE):
        records = list(_bibtex(text))
    else:
        return []
    if not records:
        raise InputError(f"{name}: holds no whole record")
    return records


def _bibtex(text: str) -> Iterator[Reference]:
    library = bibtexparser.parse_string(text)
    # An entry that gives a field twice is set aside as faulty, though BibTeX reads it.
    set_aside = (block.ignore_error_block for block in library.failed_blocks)
    keys = set()
    for entry in [*library.entries, *(block for block in set_aside if isinstance(block, bibtexparser.model.Entry))]:
        if entry.key in keys:
            continue
        keys.add(entry.key)
        fields = {field.key.lower(): str(field.value) for field in entry.fields}
        plain = {key: re.sub(r'[{}\\"]', "", value) for key, value in fields.items()}
        notes = " ".join(plain.get(key, "") for key in ("note", "annote"))
        noted = re.search(r"PMID:? ?(\d+)", notes)
        linked = typed_id(plain.get("url", "")) or Reference()
        eprint = plain.get("eprint", "") if plain.get("eprinttype", "").lower() in ("pubmed", "pmid") else ""
        names = re.split(r"\s+and\s+", tex_field(fields.get("author", "")))
        yield Reference(
            key=entry.key,
            title=tex_field(fields.get("title", "")),
            abstract=tex_field(fields.get("abstract", "")),
            pmid=as_pmid(plain.get("pmid") or eprint or (noted[1] if noted else linked.pmid)),
            pmcid=as_pmcid(plain.get("pmcid", linked.pmcid)),
            doi=doi_in(plain.get("doi", linked.doi)),
            authors=tuple(_family_name(name) for name in names if name not in ("", "others")),
            year=_year(plain.get("year") or plain.get("date", "")),
        )


def _ris(text: str) -> Iterator[Reference]:
    for number, entry in enumerate(rispy.loads(f"{text}\n"), 1):
        linked = next(filter(None, map(typed_id, entry.get("urls", []))), Reference())
        # Other databases put their own numbers in this field.
        source = f"{entry.get('name_of_database')} {entry.get('database_provider')}"
        accession = entry.get("accession_number", "") if re.search("(?i)pubmed|medline|nlm", source) else ""
        yield Reference(
            key=entry.get("id") or str(number),
            title=tidy(entry.get("title") or entry.get("primary_title", "")),
            abstract=tidy(entry.get("abstract") or entry.get("notes_abstract", "")),
            pmid=as_pmid(accession) or linked.pmid,
            pmcid=linked.pmcid,
            doi=doi_in(entry.get("doi", linked.doi)),
            authors=tuple(map(_family_name, entry.get("authors") or entry.get("first_authors", []))),
            year=_year(entry.get("year") or entry.get("publication_year", "")),
        )


def _nbib(name: str, text: str) -> Iterator[Reference]:
    try:
        entries = list(Medline.parse(io.StringIO(text[text.index("PMID- ") :])))
    except (KeyError, IndexError) as error:
        raise InputError(f"{name}: not a well-formed .nbib file: {first_line(error)}") from error
    for entry in entries:
        ids = [*entry.get("AID", []), entry.get("LID", "")]
        abstract = tidy(entry.get("AB") or " ".join(entry.get("OAB", [])))
        yield Reference(
            key=as_pmid(entry.get("PMID", "")),
            title=tidy(entry.get("TI") or " ".join(entry.get("BTI", []))),
            abstract=re.sub(r"(?:^|(?<=\. ))[A-Z][A-Z ,/&]{2,}: ", "", abstract),  # labels, as "RESULTS: "
            pmid=as_pmid(entry.get("PMID", "")),
            pmcid=as_pmcid(entry.get("PMC", "")),
            doi=doi_in(" ".join(text for text in ids if "[doi]" in text)),
            authors=tuple(map(_family_name, entry.get("FAU", []))),
            year=_year(entry.get("DP", "")),
        )


def _family_name(name: str) -> str:
    """From "van der Berg, Ann" or "Ann van der Berg"."""
    if "," in name:
        return name.partition(",")[0].strip()
    return re.sub(r"^(?:[^a-z\s]\S* )+", "", name.strip())


def _year(date: str) -> str:
    found = re.search(r"\d{4}", date)
    return found[0] if found else ""
