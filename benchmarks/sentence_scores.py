"""Time `biodraft evaluate` on 20,000 sentence pairs: `python benchmarks/sentence_scores.py DIR/objective`."""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from datasets import load_dataset

PAIRS = 20_000

papers = load_dataset(sys.argv[1], "basic", split="train").select_columns(["title", "body"]).to_list()
draw = random.Random(0)
with tempfile.TemporaryDirectory() as folder:
    file = Path(folder) / "pairs.jsonl"
    with file.open("w", encoding="utf-8") as lines:
        for paper in draw.choices(papers, k=PAIRS):
            prediction, reference = draw.sample(paper["body"], 2)
            print(json.dumps({"prediction": prediction, "reference": reference, "title": paper["title"]}), file=lines)
    command = [sys.executable, "-m", "biodraft", "evaluate", "--predictions", str(file), "--protocol", "thesis"]
    for options in (["--no-controls", "--limit", "10"], ["--no-controls"], []):  # the first warms up
        start = time.perf_counter()
        subprocess.run([*command, "--no-bertscore", *options], check=True, stdout=subprocess.DEVNULL)
        print(f"{time.perf_counter() - start:5.1f} s  {' '.join(options) or 'with controls'}")
