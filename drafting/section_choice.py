"""Which of a manuscript's sections a draft is made from."""

from collections.abc import Sequence

from biodraft.documents.article import Article, Section
from biodraft.documents.errors import InputError
from biodraft.documents.formats.outline import running_text
from biodraft.documents.languages import NOT_ENGLISH, is_english
from biodraft.documents.sections import body, heading_words, role
from biodraft.drafting.jobs import Manuscript

UNTITLED = "untitled"
MIN_SENTENCES = 5


def to_draft_from(name: str, article: Article, wanted: Sequence[str] | str | None = None) -> Manuscript:
    sections = choose_sections(name, article, wanted)
    if (count := sum(len(section.sentences) for section in sections)) < MIN_SENTENCES:
        where = "the chosen sections hold" if wanted else "its Methods, Results and Discussion hold"
        raise InputError(
            f"{name}: too short: {where} {count} of the {MIN_SENTENCES} sentences that a draft needs; "
            "see --show-sections and --sections"
        )
    if not is_english(running_text(sections)):
        raise InputError(f"{name}: {NOT_ENGLISH}")
    return Manuscript(article, sections)


def choose_sections(name: str, article: Article, wanted: Sequence[str] | str | None = None) -> tuple[Section, ...]:
    """The sections of the manuscript `name` that are `wanted`; by default Methods, Results, Discussion and the like.

    A section is asked for by its heading, with or without its number, or by its role: "methods" finds
    "2. Patients and methods".
    """
    if not wanted:
        return body(article)
    chosen: list[Section] = []
    for entry in [wanted] if isinstance(wanted, str) else wanted:
        for heading in [entry] if _called(entry, article) else entry.split(","):
            if not (found := _called(heading, article)):
                headings = ", ".join(repr(section.heading or UNTITLED) for section in article.sections)
                raise InputError(f"{name}: has no section {heading.strip()!r}, only {headings}")
            chosen += found
    return tuple(section for section in article.sections if section in chosen)


def _called(heading: str, article: Article) -> list[Section]:
    words = heading_words(heading)
    exact = [section for section in article.sections if heading_words(section.heading or UNTITLED) == words]
    return exact or [section for section in article.sections if role(section.heading) == words]
