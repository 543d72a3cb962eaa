"""Predicts, without the answer, which sentences the thesis's high-similarity rule (4.4.1) would choose.

It guesses which of a passage's words the answer will use, and scores each sentence by how well it matches those
guesses, by its cue words and by its place. It reads no pretrained model, so a paper takes milliseconds.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import PreTrainedModel
from transformers.modeling_outputs import SequenceClassifierOutput

from .configuration_selector import SelectorConfig
from .lexicon import Lexicon
from .passage import TITLE, Passage
from .selector_features import OPENING_WORDS, SENTENCE_FEATURES, TERM_FEATURES, Features, passage_features

_TEMPERATURE = 0.07  # of the cosines, so that the loss is mostly about the best ten or so


class Selector(PreTrainedModel):
    config: SelectorConfig

    def __init__(self, config: SelectorConfig) -> None:
        super().__init__(config)
        size, hidden = config.word_size, config.hidden_size
        self.words = nn.Embedding(config.known_words, size)
        self.dropout = nn.Dropout(config.dropout)
        self.term_weights = _network(TERM_FEATURES + size, hidden, 2 * config.topics)
        self.score = _network(SENTENCE_FEATURES + 3 * config.topics + (1 + OPENING_WORDS) * size, hidden, 1)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            nn.init.xavier_uniform_(module.weight)
            nn.init.zeros_(module.bias)
        else:
            super()._init_weights(module)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.config.rarities, self.config.general_words)

    def forward(self, passages: Sequence[Features], labels: Sequence[Tensor] | None = None) -> Any:
        """`labels` are each passage's cosines with its answer. The logits are those of all passages, end to end."""
        scores = [self._scores(**passage) for passage in passages]
        loss: Any = None
        if labels is not None:
            pairs = zip(scores, labels, strict=True)
            loss = torch.stack([F.cross_entropy(own, (cosines / _TEMPERATURE).softmax(0)) for own, cosines in pairs])
            loss = loss.mean()
        logits: Any = torch.cat(scores)
        return SequenceClassifierOutput(loss=loss, logits=logits)

    @torch.no_grad()
    def ranking(self, passage: Passage, manuscript: Passage | None = None) -> list[int]:
        """The places of the passage's sentences, best first."""
        features = passage_features(passage, self.lexicon, manuscript)
        scores = self._scores(**{name: tensor.to(self.device) for name, tensor in features.items()})
        return list(scores.argsort(descending=True, stable=True).tolist())

    def abstract_ranking(self, work: Passage, manuscript: Passage) -> list[int]:
        return [place for place in self.ranking(work, manuscript) if work.roles[place] != TITLE]

    def _scores(
        self,
        terms: Tensor,
        term_ranks: Tensor,
        sentences: Tensor,
        openings: Tensor,
        word_ranks: Tensor,
        word_counts: Tensor,
        term_of: Tensor,
        sentence_of: Tensor,
    ) -> Tensor:
        def per_sentence(values: Tensor, places: Tensor) -> Tensor:
            return values.new_zeros(len(sentences), values.shape[1]).index_add(0, places, values)

        weights = self.term_weights(torch.cat([terms.to(self.dtype), self._vectors(term_ranks)], 1))
        in_answer, in_sentence = F.softplus(weights.float()).chunk(2, 1)
        shared = per_sentence((F.normalize(in_answer, dim=0) * in_sentence)[term_of], sentence_of)
        cosines = shared / (per_sentence(in_sentence.square()[term_of], sentence_of) + 1e-3).sqrt()
        standing = (cosines - cosines.mean(0)) / (cosines.var(0, correction=0) + 1e-4).sqrt()

        owners = torch.repeat_interleave(word_counts)
        cues = per_sentence(self._vectors(word_ranks), owners) / (1 + word_counts[:, None]).sqrt()
        matches = [4 * cosines, standing, cosines / (cosines.amax(0) + 1e-3)]
        seen = torch.cat([sentences, *matches, cues, self._vectors(openings).flatten(1)], 1)
        scores: Tensor = self.score(seen.to(self.dtype))[:, 0]
        return scores.float()

    def _vectors(self, ranks: Tensor) -> Tensor:
        vectors: Tensor = self.dropout(self.words(ranks.where(ranks < self.config.known_words, 0)))
        return vectors


def _network(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, hidden), nn.GELU(), nn.Linear(hidden, outputs)
    )


Selector.register_for_auto_class("AutoModel")
