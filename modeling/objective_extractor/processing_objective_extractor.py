"""From sentences as written to the extractor's tensors."""

from collections.abc import Sequence
from typing import Any

from transformers import BatchFeature, ProcessorMixin


class ObjectiveExtractorProcessor(ProcessorMixin):
    """Reads each sentence's opening, up to its tokenizer's `model_max_length`."""

    def __init__(self, tokenizer: Any) -> None:
        super().__init__(tokenizer)

    def __call__(self, sentences: Sequence[str]) -> BatchFeature:
        encoded = self.tokenizer(list(sentences), padding=True, truncation=True, return_tensors="pt")
        return BatchFeature({name: encoded[name] for name in ("input_ids", "attention_mask")})


ObjectiveExtractorProcessor.register_for_auto_class()
