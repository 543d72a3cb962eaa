"""Time and peak memory of building `basic` from 700 articles and from all (Linux):

python benchmarks/corpus_scale.py OUT --articles PATH... --pubmed PATH...
"""

import os
import subprocess
import sys
import time
from pathlib import Path

out, *sources = sys.argv[1:]
for name, limit in (("700", ["--limit", "700"]), ("all", [])):
    folder = Path(out) / name
    command = [sys.executable, "-m", "biodraft", "data", "nature", "--configs", "basic", "--out", str(folder)]
    start = time.perf_counter()
    build = subprocess.Popen([*command, *sources, *limit], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(build.pid, 0)
    assert status == 0
    articles = len((folder / "article_ids.txt").read_text(encoding="utf-8").split())
    print(f"{articles:,} articles: {time.perf_counter() - start:.0f} s, {usage.ru_maxrss / 1e6:.2f} GB", flush=True)
