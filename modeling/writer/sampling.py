"""Sampling that gives the same drafts on every run, in any batch and thread."""

from typing import NamedTuple

import torch
from torch import Tensor
from transformers import LogitsProcessor


class Sample(NamedTuple):
    text: str
    likelihood: float  # the mean log-probability of its tokens


class SeededSampling(LogitsProcessor):
    """Makes greedy decoding sample, by adding fixed Gumbel noise to the likeliest tokens.

    Each input has `samples` neighbouring rows, and the first of them gets no noise.
    """

    def __init__(self, samples: int, temperature: float, top_k: int, end_id: int, seed: int) -> None:
        self.samples, self.temperature, self.top_k, self.end_id = samples, temperature, top_k, end_id
        self._generator = torch.Generator().manual_seed(seed)
        self._chosen: list[Tensor] = []

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        best = scores.log_softmax(-1).topk(self.top_k)
        noise = -torch.empty(self.samples, self.top_k).exponential_(generator=self._generator).log()
        noise[0] = 0
        noise = noise.to(scores.device).repeat(len(scores) // self.samples, 1)
        choice = (best.values + self.temperature * noise).argmax(-1, keepdim=True)
        ended = (input_ids[:, 1:] == self.end_id).any(-1)
        self._chosen.append(best.values.gather(1, choice)[:, 0].masked_fill(ended, torch.nan))
        return torch.full_like(scores, -torch.inf).scatter(1, best.indices.gather(1, choice), 0.0)

    def likelihoods(self) -> list[float]:
        """Each row's mean log-probability of a token."""
        return list(torch.stack(self._chosen).nanmean(0).tolist())
