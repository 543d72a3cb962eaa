"""What each section of an article is for, judged by its heading."""

import re
from functools import lru_cache
from typing import Literal

from biodraft.documents.article import Article, Section, Sentence

Role = Literal["introduction", "methods", "results", "discussion", "removed", "other"]

_NUMBERING = re.compile(r"^(?:(?:section |chapter )?\d+(?:\.\d+)*[.):|]?|(?:[ivx]+|[a-h])[.)]|[ivx]+ )\s*")
_INTRODUCTION = re.compile(r"(?:general )?introduction\b.*|background(?: and .*| summary)?|main(?: text)?|")
# The thesis's Table 4.3, without "introduction", which has a role of its own.
_TABLE_4_3 = r"""
    references?|supplement(?:ary|al)\b.*|(?:\w+\ ){0,3}conclusions?\b.*|acknowledge?ments?\b.*|supporting\ online\b.*
    |(?:future\ )?outlook|concluding\b.*|(?:author\ |lay\ )?summary(?:\ and\ .*)?|note\ (?:added\ )?in\ proof
    |.*\b(?:data|code|materials?|software|resource)\ (?:availability|accessibility|archiving|sharing)\b.*
    |availability\ of\b.*\b(?:data|code|materials?)\b.*|.*\babbreviations?\b.*|(?:usage\ |foot|end)?notes?
    |(?:credit\ )?author\w*\ contributions?\b.*|rights\ and\ permissions|related\ works?|comments
    |appendi(?:x|ces)\b.*|publishers?\b.*|abstract
"""
# The same kinds of section, as journals other than Nature's call them.
_BACK_MATTER = r"""
    bibliography|(?:literature|works|references)\ cited|references\ and\ notes|supporting\ information|associated\ data
    |electronic\ supplementary\b.*|(?:additional|author|authors|contributor)\ (?:information|files?|details|statements?)
    |.*\b(?:competing\b.*\binterests?|conflicts?\ of\ interests?)\b.*|declarations?\b.*|disclosures?\b.*|disclaimers?
    |(?:role\ of\ (?:the\ )?|sources?\ of\ )?funding(?:\ \w+)?|financial\ (?:support|disclosures?)|contributors
    |ethics\ declarations|(?:institutional\ review\ board|informed\ consent)\ statement|consent\ for\ publication
    |peer\ review\b.*|pre\ publication\ history|online\ content|(?:extended|source)\ data\b.*|reporting\ summary
    |about\ this\ article|accession\ codes|change\ history|key\ ?words|highlights|key\ (?:points|messages)
    |(?:figure|table)\ (?:legends?|captions?)|figures|tables
"""
_REMOVED = re.compile(f"{_TABLE_4_3}|{_BACK_MATTER}", re.VERBOSE)
_METHODS = re.compile(r"\bmethod(?:s|ology)?\b|^experimental(?: (?:section|procedures?|details))?$|^materials$")
_RESULTS = re.compile(r"\bresults?\b|^findings$")
_DISCUSSION = re.compile(r"\bdiscussions?\b|^comment$")
_STANDARD_WORDS = """
    and background conclusion conclusions data design details discussion discussions experimental findings general
    introduction main material materials method methodology methods online participants patients procedure procedures
    research result results section star study subjects text
"""


def heading_words(heading: str) -> str:
    """A heading in lower case, without its number and punctuation."""
    name = _NUMBERING.sub("", heading.lower().strip()).replace("&", " and ")
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", name)))


@lru_cache(maxsize=4096)
def role(heading: str) -> Role:
    """An untitled section counts as an introduction, and "Results and discussion" as results."""
    name = heading_words(heading)
    if _INTRODUCTION.fullmatch(name):
        return "introduction"
    if _DISCUSSION.search(name):
        return "results" if _RESULTS.search(name) else "discussion"
    if _REMOVED.fullmatch(name):
        return "removed"
    if _METHODS.search(name):
        return "methods"
    return "results" if _RESULTS.search(name) else "other"


def is_standard(heading: str) -> bool:
    """Whether this is a usual name for one of a paper's four main sections, and nothing more."""
    words = set(heading_words(heading).split())
    return bool(words) and words <= set(_STANDARD_WORDS.split()) and role(heading) not in ("removed", "other")


def body(article: Article) -> tuple[Section, ...]:
    """Methods, Results, Discussion and similar sections: what Table 4.3 leaves. A text with no headings is all body."""
    kept = tuple(section for section in article.sections if role(section.heading) not in ("introduction", "removed"))
    if kept or any(section.heading and role(section.heading) == "introduction" for section in article.sections):
        return kept
    return tuple(section for section in article.sections if not section.heading)


def introduction(article: Article) -> tuple[Sentence, ...]:
    """The sections that are called an introduction, or else the untitled opening."""
    titled = [section for section in article.sections if section.heading and role(section.heading) == "introduction"]
    untitled = [section for section in article.sections[:1] if not section.heading and section not in body(article)]
    return _sentences(titled or untitled)


def discussion(article: Article) -> tuple[Sentence, ...]:
    """The Discussion, or else a "Results and discussion"."""
    named = [section for section in article.sections if _DISCUSSION.search(heading_words(section.heading))]
    return _sentences([section for section in named if role(section.heading) == "discussion"] or named)


def _sentences(sections: list[Section]) -> tuple[Sentence, ...]:
    return tuple(sentence for section in sections for sentence in section.sentences)
