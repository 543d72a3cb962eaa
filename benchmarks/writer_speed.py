"""Warm drafting beside the base model's own `generate`, and the cost of ten times the text.

python benchmarks/writer_speed.py DIR/citation
"""

import sys
import tempfile
import time
from pathlib import Path

from datasets import load_dataset
from transformers import AutoModelForSeq2SeqLM

import biodraft
from biodraft import checkpoints

rows = [
    row for row in load_dataset(sys.argv[1], "basic", split="validation") if len(" ".join(row["body"]).split()) > 6000
]
network, _ = checkpoints.load_shared("writer")
base = AutoModelForSeq2SeqLM.from_pretrained(network.config.base_name, revision=network.config.base_revision)
calls, generate = [], network.generate


def recorded(**options):
    calls.append((options, generate(**options)))
    return calls[-1][1]


def timed(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def base_seconds():
    """As many sentences, of as many tokens, from the same prompts."""
    total = 0
    for options, written in calls:
        inputs = {name: options[name][:1] for name in ("input_ids", "attention_mask")}
        lengths = dict.fromkeys(("min_new_tokens", "max_new_tokens"), written.shape[1] - 1)
        sampling = {"do_sample": True, "top_k": 10, "num_beams": 1, "no_repeat_ngram_size": 0}
        total += timed(
            base.to(network.device).generate, **inputs, **lengths, **sampling, num_return_sequences=len(written)
        )
    calls.clear()
    return total


network.generate = recorded
with tempfile.TemporaryDirectory() as folder:
    manuscript, reference = Path(folder) / "draft.md", Path(folder) / "reference.txt"
    totals = {"objective": [0, 0], "cite": [0, 0]}
    for number, row in enumerate(rows[::5][:4]):
        text = " ".join(" ".join(row["body"]).split()[-6000:])
        manuscript.write_text("# Results\n\n" + text.replace(". The ", ".\n\nThe "), encoding="utf-8")
        reference.write_text(row["cited_abstract"], encoding="utf-8")
        for name, inputs in {"objective": [manuscript], "cite": [manuscript, reference]}.items():
            seconds = timed(getattr(biodraft, name), *inputs), base_seconds()
            totals[name] = [total + each * bool(number) / 3 for total, each in zip(totals[name], seconds, strict=True)]
    for name, (ours, theirs) in totals.items():  # the first paper only warms up
        print(f"{name}: {ours:.1f} s, and the base model {theirs:.1f} s: {ours / theirs:.2f} times its time")

    texts = list(dict.fromkeys(" ".join(" ".join(row["body"]).split()[-6000:]) for row in rows))
    long = " ".join(texts[:10])
    for content in (texts[0].replace(". The ", ".\n\nThe "), long.replace(". The ", ".\n\nThe "), long):
        name = f"{len(content.split()):,} words in {content.count(chr(10)) // 2 + 1} paragraphs"
        manuscript.write_text(f"# Results\n\n{content}", encoding="utf-8")
        reading = timed(biodraft.objective, manuscript, check="We aimed to test a treatment.")
        print(
            f"{name}: {timed(biodraft.objective, manuscript):.1f} s, of which reading and checking take {reading:.2f} s"
        )
