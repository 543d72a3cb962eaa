"""From prepared sentences to the citation Transformer's tensors, and from its subwords back to a sentence."""

import re
from collections.abc import Sequence
from typing import Any, Self

from tokenizers import Tokenizer
from transformers import BatchFeature, PreTrainedTokenizerFast, ProcessorMixin

from .selection import average_word_probabilities, choose
from .subwords import BOS, EOS, PAD, UNK, WORD_START, subword_counts

IGNORED = -100  # a label that takes no part in the loss
MAX_SUBWORDS = 256  # the sentence that passes the budget of 100 may be a whole table


class CitationTransformerProcessor(ProcessorMixin):
    """Reads text that is already prepared by the thesis's section 4.2."""

    def __init__(self, tokenizer: PreTrainedTokenizerFast) -> None:
        super().__init__(tokenizer)

    @classmethod
    def from_bpe(cls, bpe: Tokenizer) -> Self:
        special = {"pad_token": PAD, "bos_token": BOS, "eos_token": EOS, "unk_token": UNK}
        return cls(PreTrainedTokenizerFast(tokenizer_object=bpe, **special))

    def __call__(
        self,
        sources: Sequence[Sequence[str]],
        cited_sources: Sequence[Sequence[str]] | None = None,
        targets: Sequence[str] | None = None,
    ) -> BatchFeature:
        """Encode a batch. A source is the chosen sentences of one paper, a cited source those of one abstract."""
        batch = dict(self._encode([" ".join(sentences) for sentences in sources]))
        if cited_sources is not None:
            cited = self._encode([" ".join(sentences) for sentences in cited_sources])
            batch |= {f"cited_{name}": tensor for name, tensor in cited.items()}
        if targets is not None:
            target = self._encode(targets)
            batch["labels"] = target["input_ids"].masked_fill(target["attention_mask"] == 0, IGNORED)
        return BatchFeature(batch)

    def select(self, sentences: Sequence[str]) -> tuple[int, ...]:
        """The indices of the sentences to read when the answer is unknown: by average word probability (6.4)."""
        lengths = subword_counts(self.tokenizer.backend_tokenizer, sentences)
        return tuple(choose(average_word_probabilities(sentences), lengths))

    def sentences(self, generated: Any) -> list[str]:
        """Each row of subword ids as a sentence, with a capital and its punctuation closed up."""
        texts = [text.strip() for text in self.tokenizer.batch_decode(generated, skip_special_tokens=True)]
        return [re.sub(r" ([,.])", r"\1", text[:1].upper() + text[1:]) for text in texts]

    def word_starts(self) -> list[bool]:
        """For each subword of the vocabulary, whether it begins a word."""
        pieces = self.tokenizer.convert_ids_to_tokens(range(len(self.tokenizer)))
        return [piece.startswith(WORD_START) for piece in pieces]

    def subword_ids(self, text: str) -> list[int]:
        # Cut by hand: the tokenizer would remember `truncation=True`, and upset the counts of `select`.
        ids = self.tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids
        return [*ids[: MAX_SUBWORDS - 1], self.tokenizer.eos_token_id]

    def _encode(self, texts: Sequence[str]) -> Any:
        return self.tokenizer.pad({"input_ids": [self.subword_ids(text) for text in texts]}, return_tensors="pt")


CitationTransformerProcessor.register_for_auto_class()
