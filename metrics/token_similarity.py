"""BERTScore (Zhang et al. 2020).

Written out because the bert-score package crashes on an empty text, and drops RoBERTa's leading space under
transformers 5.
"""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from biodraft.metrics.score import Array, check_columns
from biodraft.modeling.quiet import quiet_loading

# The layers that its authors tuned on WMT16.
_LAYERS = {"roberta-large": 17, "roberta-base": 10, "bert-base-uncased": 9}
_PAIRS_AT_ONCE = 32


class BertScorer:
    """F1 for each pair, with no idf weights and no rescaling. `layer` defaults to the tuned one, else the last."""

    def __init__(self, model: str = "roberta-base", layer: int | None = None, device: str | None = None) -> None:
        config = AutoConfig.from_pretrained(model)
        self.layer: int = layer or _LAYERS.get(model.rsplit("/", 1)[-1], config.num_hidden_layers)
        if not 1 <= self.layer <= config.num_hidden_layers:
            raise ValueError(f"{model} has no layer {self.layer}")
        config.num_hidden_layers = self.layer
        self._leading_space = " " if config.model_type == "roberta" else ""
        self._tokenizer = AutoTokenizer.from_pretrained(model)
        self._max_length = min(self._tokenizer.model_max_length, config.max_position_embeddings)
        self._device = device or torch.accelerator.current_accelerator(check_available=True) or "cpu"
        with quiet_loading():
            self._encoder = AutoModel.from_pretrained(model, config=config).to(self._device).eval()

    def __call__(self, predictions: Sequence[str], references: Sequence[str]) -> Array:
        check_columns(predictions=predictions, references=references)
        f1 = np.zeros(len(predictions))
        by_length = sorted(range(len(f1)), key=lambda index: len(predictions[index]) + len(references[index]))
        for start in range(0, len(f1), _PAIRS_AT_ONCE):
            batch = by_length[start : start + _PAIRS_AT_ONCE]
            tokens = self._embed([text for index in batch for text in (predictions[index], references[index])])
            f1[batch] = [_greedy_f1(tokens[predictions[index]], tokens[references[index]]) for index in batch]
        return f1

    @torch.inference_mode()
    def _embed(self, texts: Sequence[str]) -> dict[str, torch.Tensor]:
        """Each text's unit token vectors, the start and end marks included."""
        distinct = list(dict.fromkeys(texts))
        spaced = [self._leading_space + text.strip() if text.strip() else "" for text in distinct]
        inputs = self._tokenizer(
            spaced, padding=True, truncation=True, max_length=self._max_length, return_tensors="pt"
        ).to(self._device)
        states = torch.nn.functional.normalize(self._encoder(**inputs).last_hidden_state.float(), dim=-1)
        masks = inputs["attention_mask"].bool()
        return {text: state[mask] for text, state, mask in zip(distinct, states, masks, strict=True)}


def _greedy_f1(prediction: torch.Tensor, reference: torch.Tensor) -> float:
    """As in the original, a word may match the start and end marks, but they aren't scored themselves."""
    if min(len(prediction), len(reference)) <= 2:
        return 0.0
    similarity = prediction @ reference.T
    precision, recall = similarity.amax(dim=1)[1:-1].mean(), similarity.amax(dim=0)[1:-1].mean()
    return float(2 * precision * recall / (precision + recall))
