"""A fine-tuned BERT that gives the probability that a sentence states its paper's objective (4.3.1)."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import BertModel, BertPreTrainedModel
from transformers.modeling_outputs import SequenceClassifierOutput

from .configuration_objective_extractor import ObjectiveExtractorConfig
from .processing_objective_extractor import ObjectiveExtractorProcessor

_BATCH_SIZE = 64


class ObjectiveExtractor(BertPreTrainedModel):
    config: ObjectiveExtractorConfig
    _supports_flash_attn = _supports_flex_attn = False  # they take no additive mask

    def __init__(self, config: ObjectiveExtractorConfig) -> None:
        super().__init__(config)
        self.bert = BertModel(config, add_pooling_layer=False)
        self.dropout = nn.Dropout(config.classifier_dropout or 0.0)
        self.classifier = nn.Linear(config.hidden_size, 1)
        self.post_init()

    @classmethod
    def from_base(cls, config: ObjectiveExtractorConfig) -> Self:
        """The pretrained layers under a new head, with the lower ones frozen."""
        model = cls(config)
        model.bert.load_state_dict(
            {name.removeprefix("bert."): each for name, each in cls.base_weights(config).items()}
        )
        model.bert.requires_grad_(False)
        model.bert.encoder.layer[-config.tuned_layers :].requires_grad_(True)
        return model

    @staticmethod
    def base_weights(config: ObjectiveExtractorConfig) -> dict[str, Tensor]:
        base = BertModel.from_pretrained(
            config.base_name, revision=config.base_revision or "main", use_safetensors=True
        )
        base.pooler = None
        del base.encoder.layer[config.num_hidden_layers :]
        return dict(base.state_dict(prefix="bert."))

    def lower_states(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """What the frozen layers give, which training computes only once."""
        frozen = self.bert.encoder.layer[: -self.config.tuned_layers]
        return _through(frozen, self.bert.embeddings(input_ids), attention_mask)

    def forward(
        self,
        attention_mask: Tensor,
        input_ids: Tensor | None = None,
        lower_states: Tensor | None = None,
        labels: Tensor | None = None,
    ) -> SequenceClassifierOutput:
        """One logit for each sentence, given as `input_ids` or as its `lower_states`."""
        if lower_states is None:
            if input_ids is None:
                raise ValueError("give input_ids or lower_states")
            lower_states = self.lower_states(input_ids, attention_mask)
        states = _through(self.bert.encoder.layer[-self.config.tuned_layers :], lower_states, attention_mask)
        mean = (states * attention_mask[..., None]).sum(1) / attention_mask.sum(1, keepdim=True)
        logits = self.classifier(self.dropout(mean))[:, 0]
        loss: Any = None if labels is None else F.binary_cross_entropy_with_logits(logits, labels.float())
        return SequenceClassifierOutput(loss=loss, logits=logits)

    @torch.no_grad()
    def probabilities(self, processor: ObjectiveExtractorProcessor, sentences: Sequence[str]) -> list[float]:
        batches = (processor(sentences[start : start + _BATCH_SIZE]) for start in range(0, len(sentences), _BATCH_SIZE))
        return [each for batch in batches for each in self(**batch.to(self.device)).logits.sigmoid().tolist()]


def _through(layers: Iterable[nn.Module], states: Tensor, attention_mask: Tensor) -> Tensor:
    bias = (1 - attention_mask[:, None, None, :].to(states.dtype)) * -1e4  # finite in half precision too
    for layer in layers:
        states = layer(states, bias)
    return states


ObjectiveExtractor.register_for_auto_class("AutoModel")
