"""The thesis's Transformer, batched and cached, beside uncached and one at a time.

python benchmarks/thesis_decoding.py MODEL DIR/citation
"""

import sys
import time

from datasets import load_dataset

from biodraft import checkpoints

model, processor = checkpoints.load(sys.argv[1])
rows = load_dataset(sys.argv[2], "high_average_probability", split="train").take(64)


def write(size, **options):
    texts = []
    for batch in rows.iter(size):
        inputs = processor(batch["source"], batch.get("cited_source")).to(model.device)
        texts += processor.sentences(model.generate(**inputs, **options))
    return texts


write(64)
start = time.perf_counter()
batched = write(32)
middle = time.perf_counter()
plain = write(1, use_cache=False)
ours, theirs = middle - start, time.perf_counter() - middle
print(f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.1f} times faster; same text: {batched == plain}")
