"""Where the articles come from: the user's files, a Europe PMC query, or the id list of an earlier build."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from biodraft.datasets_scripts.nature.words import normalised
from biodraft.datasets_scripts.workspace import Workspace
from biodraft.documents import europe_pmc
from biodraft.documents.article import Article
from biodraft.documents.errors import InputError, existing, first_line
from biodraft.documents.files import ARTICLE_SUFFIXES, iter_files

# The fully open-access journals of Table 4.2 that PubMed Central holds, as it spells them.
NATURE_JOURNALS = (
    "Blood Cancer Journal",
    "Bone Research",
    "Cell Death & Disease",
    "Cell Death Discovery",
    "Cell Discovery",
    "Communications Biology",
    "Communications Chemistry",
    "Experimental & Molecular Medicine",
    "Human Genome Variation",
    "International Journal of Oral Science",
    "Light, Science & Applications",
    "Microsystems & Nanoengineering",
    "Nature Communications",
    "NPJ Biofilms and Microbiomes",
    "NPJ Breast Cancer",
    "NPJ Digital Medicine",
    "NPJ Genomic Medicine",
    "NPJ Microgravity",
    "NPJ Parkinson's Disease",
    "NPJ Precision Oncology",
    "NPJ Primary Care Respiratory Medicine",
    "NPJ Regenerative Medicine",
    "NPJ Systems Biology and Applications",
    "NPJ Vaccines",
    "Nutrition & Diabetes",
    "Oncogenesis",
    "Scientific Data",
    "Scientific Reports",
    "Signal Transduction and Targeted Therapy",
    "Translational Psychiatry",
)


@dataclass(frozen=True)
class Source:
    """The articles to build from. With no `articles`, they are fetched from Europe PMC."""

    articles: tuple[Path, ...] = ()  # files, folders or archives of JATS and saved nature.com pages
    query: str = ""  # in Europe PMC's syntax; by default, Nature's open-access journals
    ids: tuple[str, ...] = ()  # only these articles
    journals: tuple[str, ...] = ()  # only these journals
    limit: int | None = None  # stop after this many articles

    def files(self, work: Workspace, skip: Callable[[str, str], None]) -> Iterator[tuple[str, bytes]]:
        """Each article's name and content. `skip` is given the fault and the message of one that has none."""
        if self.articles:
            yield from iter_files(self.articles, ARTICLE_SUFFIXES, lambda error: skip("unreadable", str(error)))
            return
        full_text = work.remembered(lambda article_id: europe_pmc.full_text(_pmcid(article_id)), "full text")
        hits = (hit.pmcid for hit in europe_pmc.search(search_query(self.query, self.journals)) if hit.pmcid)
        for article_id in self.ids or hits:
            try:
                yield f"{article_id}.xml", full_text(article_id)
            except InputError as error:
                skip("no full text in Europe PMC", str(error))

    def in_journals(self, article: Article) -> bool:
        was_searched = not (self.articles or self.ids)
        return was_searched or not self.journals or normalised(article.journal) in map(normalised, self.journals)


def is_nature_family(journal: str) -> bool:
    name = normalised(journal)
    return name.partition(" ")[0] in ("nature", "npj", "communications") or name in map(normalised, NATURE_JOURNALS)


def search_query(query: str, journals: Sequence[str]) -> str:
    names = journals or (() if query else NATURE_JOURNALS)
    clauses = [query, " OR ".join(f'JOURNAL:"{name}"' for name in names), "OPEN_ACCESS:y"]
    return " AND ".join(f"({clause})" for clause in clauses if clause)


def read_ids(path: str | Path) -> tuple[str, ...]:
    """The ids that a build saved, one a line."""
    try:
        lines = existing(path).read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not a UTF-8 list of ids ({first_line(error)})") from error
    if ids := tuple(dict.fromkeys(filter(None, map(str.strip, lines)))):
        return ids
    raise InputError(f"{path}: holds no article ids")


def _pmcid(article_id: str) -> str:
    if article_id.startswith("PMC"):
        return article_id
    found = europe_pmc.find(doi=article_id)
    if found is None or not found.pmcid:
        raise InputError(f"{article_id}: Europe PMC has no full text for it")
    return found.pmcid
