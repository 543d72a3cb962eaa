"""From prompts to the base model's tensors, and from its tokens back to sentences."""

from collections.abc import Sequence
from typing import Any

from transformers import BatchFeature, ProcessorMixin

IGNORED = -100  # a label that takes no part in the loss
_MAX_TARGET_TOKENS = 128


class WriterProcessor(ProcessorMixin):
    def __init__(self, tokenizer: Any, prompt_tokens: int = 512) -> None:
        super().__init__(tokenizer)
        self.prompt_tokens = prompt_tokens

    def __call__(self, prompts: Sequence[str], targets: Sequence[str] | None = None) -> BatchFeature:
        batch = dict(self._encode(prompts, self.prompt_tokens))
        if targets is not None:
            # With a space before it, the first word has the tokens that it has in the source.
            target = self._encode([f" {text}" for text in targets], _MAX_TARGET_TOKENS)
            batch["labels"] = target["input_ids"].masked_fill(target["attention_mask"] == 0, IGNORED)
        return BatchFeature(batch)

    def sentences(self, generated: Any) -> list[str]:
        texts = self.tokenizer.batch_decode(generated, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return [" ".join(text.split()) for text in texts]

    def _encode(self, texts: Sequence[str], limit: int) -> Any:
        # Cut by hand: `truncation=True` changes the tokenizer, which other threads may be using.
        encoded = self.tokenizer.backend_tokenizer.encode_batch(list(texts))
        ids = [each.ids[:-1][: limit - 1] + each.ids[-1:] for each in encoded]
        return self.tokenizer.pad({"input_ids": ids}, return_tensors="pt")


WriterProcessor.register_for_auto_class()
