"""The share of first candidates with something that their sources lack, before ranking and after it.

python benchmarks/writer_flags.py DIR/objective SPLIT
"""

import sys
from collections import Counter

from datasets import load_dataset

from biodraft import checkpoints
from biodraft.drafting.writers import checked
from biodraft.evaluation.writing_model import job_of
from biodraft.modeling.writer.words import words

RARE = 3.0  # a word of fewer than 1 in 20 papers counts as a name, as do numbers and anything with a capital
network, processor = checkpoints.load("writer")
rows, counts = load_dataset(sys.argv[1], "basic", split=sys.argv[2]), Counter()


def is_name(term):
    return term != term.lower() or any(
        each.is_number or network.selector.lexicon.rarity(each.key) > RARE for each in words(term)
    )


for job in map(job_of, rows):
    brief = job.brief(network)
    (samples,), (ranked,) = network.sample(processor, [brief.prompt]), network.draft(processor, [brief], 1)
    counts["after ranking: no candidate"] += not ranked
    for stage, candidates in {"before ranking": [checked(samples[0].text, job)], "after ranking": ranked}.items():
        counts[f"{stage}: a number or name"] += any(is_name(term) for each in candidates for term in each.unsupported)
        counts[f"{stage}: any term"] += any(each.unsupported for each in candidates)
for what, count in sorted(counts.items()):
    print(f"{what}: {count / len(rows):.1%} of {len(rows)}")
