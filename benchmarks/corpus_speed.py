"""Articles read and filtered a second, without the neural steps: `python benchmarks/corpus_speed.py ARTICLES...`."""

import sys
import tempfile
import time
from pathlib import Path

from biodraft.datasets_scripts.nature.corpus import Corpus
from biodraft.datasets_scripts.nature.sources import Source
from biodraft.datasets_scripts.workspace import workspace

if __name__ == "__main__":
    rates = []
    for processes, limit in ((1, 20), (1, None), (2, None)):  # the first warms up
        with tempfile.TemporaryDirectory() as folder, workspace(Path(folder) / "out") as work:
            corpus, start = Corpus(work, processes), time.perf_counter()
            corpus.read(Source(tuple(map(Path, sys.argv[1:])), limit=limit))
            rates.append(len(corpus.article_ids) / (time.perf_counter() - start))
    _, alone, in_two = rates
    print(f"{len(corpus.article_ids):,} articles: {alone:.1f} a second, and {in_two / alone:.2f} times that with two")
