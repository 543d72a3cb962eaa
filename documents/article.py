"""What every article format becomes."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Reference:
    """A cited work. Whatever its source did not give is empty."""

    key: str = ""  # what the citation marks of the citing article call it
    title: str = ""
    abstract: str = ""
    pmid: str = ""
    pmcid: str = ""
    doi: str = ""  # lower case, without a resolver prefix
    authors: tuple[str, ...] = ()  # family names
    year: str = ""


@dataclass(frozen=True)
class Sentence:
    text: str  # as written, without its citation marks
    marks: tuple[tuple[str, ...], ...] = ()  # for each place that cites, the keys of its references


@dataclass(frozen=True)
class Section:
    """A top-level section, with the sentences of its sub-sections."""

    heading: str  # as written; empty for an untitled opening
    sentences: tuple[Sentence, ...]


@dataclass(frozen=True)
class MarkStyle:
    """How a citation mark is written. The default is "(Okafor et al., 2019; Li, 2020)"."""

    kind: Literal["author-year", "key", "number", "raised"] = "author-year"
    opening: str = " ("
    separator: str = "; "
    closing: str = ")"
    before_year: str = ", "
    highest: int = 0  # of the numbers in use


@dataclass(frozen=True)
class Article:
    id: str  # the PMCID, else the DOI, else the file's name
    title: str = ""
    abstract: str = ""
    sections: tuple[Section, ...] = ()
    references: tuple[Reference, ...] = ()
    journal: str = ""
    pmid: str = ""
    doi: str = ""
    abstract_parts: tuple[Section, ...] = ()  # the labelled parts of a structured abstract
    authors: tuple[str, ...] = ()  # family names
    year: str = ""
    mark_style: MarkStyle = MarkStyle()
    skipped: tuple[str, ...] = ()  # what its reader left out, each with the reason first
