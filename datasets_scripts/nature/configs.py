"""The names and settings of a build. This imports nothing heavy, so that `--help` can use it."""

from dataclasses import dataclass
from pathlib import Path

IDS_FILE = "article_ids.txt"
TASKS = ("objective", "citation")
EXTRA = "extra"  # a third dataset, of training papers only
BASIC = "basic"
CONFIGS = {
    BASIC: "The whole of Methods, Results, Discussion and similar sections, as written (4.3).",
    "high_similarity": "The sentences closest in meaning to the target (4.4.1). It looks at the answer.",
    "high_average_probability": "The sentences whose keywords are the most frequent in the text (4.4.2).",
    "high_score": "The best harmonic mean of similarity and keyword probability (4.4.3). It looks at the answer.",
    "random": "Random sentences (4.4.4).",
}
VARIANTS = tuple(CONFIGS)[1:]
SEE_THE_ANSWER = ("high_similarity", "high_score")

SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCE_ENCODER_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


@dataclass(frozen=True)
class Options:
    configs: tuple[str, ...] = tuple(CONFIGS)
    pubmed: tuple[Path, ...] = ()  # PubMed XML with the cited abstracts; with none, they are fetched from PubMed
    extractor: str | Path = "extractor"  # a bundled name, a folder or a Hub id
    variant_limit: int | None = None  # build the variants from this many papers
    num_proc: int = 1
