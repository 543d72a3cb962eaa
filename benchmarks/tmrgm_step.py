"""A TMRGM training step on cached features, beside a plain loop over sentences and words.

python benchmarks/tmrgm_step.py DIR_OF_IU_XRAY
"""

import sys
import time

import torch
from datasets import load_dataset
from torch.nn import functional as F

from biodraft import checkpoints
from biodraft.modeling.tmrgm.processing_tmrgm import PAD, START

torch.manual_seed(0)
model, processor = checkpoints.load("tmrgm")
rows = load_dataset(sys.argv[1], "study", split="train").select_columns(["findings", "impression"]).take(16)
batch = processor.targets([(row["findings"], row["impression"]) for row in rows])
batch |= {"features": torch.randn(16, 2, 49, 512), "label_targets": torch.eye(len(model.config.label_names))[:16]}
batch = {name: tensor.to(model.device) for name, tensor in batch.items()}
optimizer = torch.optim.Adam(model.parameters(), lr=0, fused=True)
words = model.word_lstm


def plain_word_loss(scene, topics, targets):
    """The whole batch at each step, as the authors' code has it."""
    total = 0
    for sentence in range(targets.shape[1]):
        state = topics.new_zeros(len(topics), 2, topics.shape[-1])
        read = torch.full_like(targets[:, 0, 0], START)
        for target in targets[:, sentence].T:
            state, sentinel = words.step(read, topics[:, sentence], scene.overall, state)
            logits, _ = words.predict(scene, words.region_keys(scene), state[:, :1], sentinel[:, None])
            total, read = total + F.cross_entropy(logits[:, 0], target, ignore_index=PAD, reduction="none"), target
    return total / (targets != PAD).sum((1, 2))


seconds = {}
for name, word_loss in {"ours": words.loss, "plain loop": plain_word_loss}.items():
    words.loss = word_loss
    times = []
    for _ in range(12):
        start = time.perf_counter()
        optimizer.zero_grad()
        (loss := model(**batch).loss).backward()
        optimizer.step()
        times.append(time.perf_counter() - start)
    seconds[name] = sum(times[2:]) / 10  # two steps warm up
    print(f"{name}: {seconds[name] * 1000:.0f} ms a step, loss {loss.item():.4f}")
print(f"{seconds['plain loop'] / seconds['ours']:.1f} times faster")
