"""The Transformer of Maeno (2021), section 5.1. "V" marks the sections and equations of Vaswani et al. (2017)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import EncoderDecoderCache, GenerationMixin, LogitsProcessorList, PreTrainedModel
from transformers import initialization as init
from transformers.modeling_outputs import Seq2SeqLMOutput
from transformers.utils.generic import ModelOutput

from .configuration_citation_transformer import CitationTransformerConfig
from .processing_citation_transformer import IGNORED, CitationTransformerProcessor
from .repetition import RULES

MAX_NEW_SUBWORDS = 100  # room for the 50 words of the longest target


@dataclass(frozen=True)
class Draft:
    texts: tuple[str, ...]  # all different, best first
    body: tuple[int, ...]  # which of the paper's sentences were read
    abstract: tuple[int, ...]  # and which of the cited abstract's


@dataclass
class Memory(ModelOutput):
    """What the decoder attends to."""

    last_hidden_state: Tensor
    mask: Tensor | None = None  # false at padding


def sinusoids(positions: Tensor, size: int) -> Tensor:
    """V 3.5: sines in the even dimensions, cosines in the odd ones."""
    angles = positions[:, None] / 10_000 ** (torch.arange(0, size, 2, device=positions.device) / size)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


class Embedding(nn.Module):
    def __init__(self, config: CitationTransformerConfig) -> None:
        super().__init__()
        self.subwords = nn.Embedding(config.vocab_size, config.hidden_size)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, ids: Tensor, offset: int = 0) -> Tensor:
        size = self.subwords.embedding_dim
        states = self.subwords(ids) * math.sqrt(size)  # V 3.4
        positions = torch.arange(offset, offset + ids.shape[1], device=ids.device)
        embedded: Tensor = self.dropout(states + sinusoids(positions, size).to(states.dtype))
        return embedded


class Attention(nn.Module):
    """V 3.2.2. Keys and values are projected apart from the rest, so that they can be cached."""

    def __init__(self, config: CitationTransformerConfig) -> None:
        super().__init__()
        self.heads = config.num_attention_heads
        self.query, self.key, self.value, self.output = (
            nn.Linear(config.hidden_size, config.hidden_size) for _ in range(4)
        )

    def project(self, states: Tensor) -> tuple[Tensor, Tensor]:
        return self._split(self.key(states)), self._split(self.value(states))

    def forward(self, states: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
        heads = F.scaled_dot_product_attention(self._split(self.query(states)), keys, values, mask)  # V eq. 1
        attended: Tensor = self.output(heads.transpose(1, 2).flatten(2))
        return attended

    def _split(self, states: Tensor) -> Tensor:
        return torch.unflatten(states, -1, (self.heads, -1)).transpose(1, 2)


class Residual(nn.Module):
    """V 3.1 and 5.4: LayerNorm(x + Dropout(Sublayer(x)))."""

    def __init__(self, config: CitationTransformerConfig) -> None:
        super().__init__()
        self.dropout = nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(config.hidden_size)

    def forward(self, states: Tensor, update: Tensor) -> Tensor:
        normed: Tensor = self.norm(states + self.dropout(update))
        return normed


class EncoderLayer(nn.Module):
    def __init__(self, config: CitationTransformerConfig) -> None:
        super().__init__()
        self.attention, self.after_attention = Attention(config), Residual(config)
        self.feed_forward, self.after_feed_forward = _feed_forward(config), Residual(config)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        states = self.after_attention(states, self.attention(states, *self.attention.project(states), mask))
        output: Tensor = self.after_feed_forward(states, self.feed_forward(states))
        return output


class DecoderLayer(nn.Module):
    def __init__(self, config: CitationTransformerConfig, index: int) -> None:
        super().__init__()
        self.index = index
        self.attention, self.after_attention = Attention(config), Residual(config)
        self.cross_attention, self.after_cross_attention = Attention(config), Residual(config)
        self.feed_forward, self.after_feed_forward = _feed_forward(config), Residual(config)

    def forward(self, states: Tensor, causal: Tensor, memory: Memory, cache: EncoderDecoderCache | None) -> Tensor:
        keys, values = self.attention.project(states)
        if cache is not None:
            keys, values = cache.self_attention_cache.update(keys, values, self.index)
        states = self.after_attention(states, self.attention(states, keys, values, causal))
        attended = self.cross_attention(states, *self._project(memory, cache), memory["mask"][:, None, None])
        states = self.after_cross_attention(states, attended)
        output: Tensor = self.after_feed_forward(states, self.feed_forward(states))
        return output

    def _project(self, memory: Memory, cache: EncoderDecoderCache | None) -> tuple[Any, Any]:
        """The memory's keys and values, which are the same at every step."""
        if cache is None:
            return self.cross_attention.project(memory.last_hidden_state)
        if not cache.is_updated.get(self.index):
            cache.cross_attention_cache.update(*self.cross_attention.project(memory.last_hidden_state), self.index)
            cache.is_updated[self.index] = True
        cached: Any = cache.cross_attention_cache.layers[self.index]
        return cached.keys, cached.values


def _feed_forward(config: CitationTransformerConfig) -> nn.Module:
    """V eq. 2."""
    size, inner = config.hidden_size, config.intermediate_size
    return nn.Sequential(nn.Linear(size, inner), nn.ReLU(), nn.Linear(inner, size))


class Encoders(nn.Module):
    """One encoder for the paper and, for citations, a second for the cited abstract; their states are joined (5.1)."""

    main_input_name = "input_ids"  # `generate` asks

    def __init__(self, config: CitationTransformerConfig) -> None:
        super().__init__()
        self.embedding = Embedding(config)
        self.stacks = nn.ModuleList(
            nn.ModuleList(EncoderLayer(config) for _ in range(config.num_hidden_layers))
            for _ in range(2 if config.task == "citation" else 1)
        )

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        cited_input_ids: Tensor | None = None,
        cited_attention_mask: Tensor | None = None,
        **unused: Any,
    ) -> Memory:
        texts = [(input_ids, attention_mask)]
        if cited_input_ids is not None:
            texts.append((cited_input_ids, cited_attention_mask))
        if len(texts) != len(self.stacks):
            raise ValueError("a citation model needs cited_input_ids, and an objective model takes none")
        encoded, masks = [], []
        for (ids, given), stack in zip(texts, self.stacks, strict=True):
            mask = (torch.ones_like(ids) if given is None else given).bool()
            states = self.embedding(ids)
            for layer in stack.children():
                states = layer(states, mask[:, None, None])
            encoded.append(states)
            masks.append(mask)
        return Memory(torch.cat(encoded, dim=1), torch.cat(masks, dim=1))


class CitationTransformer(PreTrainedModel, GenerationMixin):
    """Writes a paper's objective sentence, or a sentence that cites a reference, from a few sentences of each."""

    config: CitationTransformerConfig
    starts_word: Tensor
    accepts_loss_kwargs = False  # or `Trainer` would take `**unused` for a loss that divides by its count

    def __init__(self, config: CitationTransformerConfig) -> None:
        super().__init__(config)
        self.encoder = Encoders(config)
        self.decoder = nn.ModuleList(DecoderLayer(config, index) for index in range(config.num_hidden_layers))
        # Saved with the weights, so that `generate` keeps the rules about words without a tokenizer.
        self.register_buffer("starts_word", torch.ones(config.vocab_size, dtype=torch.bool))
        self.post_init()
        self.generation_config.max_new_tokens = MAX_NEW_SUBWORDS

    @classmethod
    def for_processor(cls, processor: CitationTransformerProcessor, **settings: Any) -> "CitationTransformer":
        """An untrained model over the processor's vocabulary. `settings` are those of the config."""
        model = cls(CitationTransformerConfig(vocab_size=len(processor.tokenizer), **settings))
        model.starts_word.copy_(torch.tensor(processor.word_starts()))
        return model

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=self.config.hidden_size**-0.5)  # of unit size once scaled
        else:
            super()._init_weights(module)

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        cited_input_ids: Tensor | None = None,
        cited_attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        labels: Tensor | None = None,
        encoder_outputs: Memory | None = None,
        cache: EncoderDecoderCache | None = None,
        **unused: Any,
    ) -> Seq2SeqLMOutput:
        """With `labels`, the loss is their mean cross-entropy per subword."""
        memory = encoder_outputs or self.encoder(input_ids, attention_mask, cited_input_ids, cited_attention_mask)
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("give labels or decoder_input_ids, or call generate")
            shifted = F.pad(labels[:, :-1], (1, 0), value=self.config.decoder_start_token_id)
            decoder_input_ids = shifted.masked_fill(shifted == IGNORED, self.config.pad_token_id)

        past, length = 0 if cache is None else cache.get_seq_length(), decoder_input_ids.shape[1]
        causal = torch.ones(length, past + length, dtype=torch.bool, device=decoder_input_ids.device).tril(past)
        states = self.encoder.embedding(decoder_input_ids, offset=past)
        for layer in self.decoder:
            states = layer(states, causal, memory, cache)
        logits = F.linear(states, self.encoder.embedding.subwords.weight)  # V 3.4: one matrix for input and output

        loss = None if labels is None else F.cross_entropy(logits.flatten(0, 1), labels.flatten())
        return Seq2SeqLMOutput(loss=loss, logits=logits, cache=cache)

    def generate(self, *args: Any, logits_processor: LogitsProcessorList | None = None, **kwargs: Any) -> Any:
        """`GenerationMixin.generate` under the repetition rules of 5.2; greedy unless told otherwise."""
        starts_word = self.starts_word.tolist()
        rules = LogitsProcessorList([*(rule(starts_word) for rule in RULES), *(logits_processor or [])])
        return super().generate(*args, logits_processor=rules, **kwargs)

    def write(
        self,
        processor: CitationTransformerProcessor,
        sources: Sequence[Sequence[str]],
        cited_sources: Sequence[Sequence[str]] | None = None,
        n: int = 1,
    ) -> list[tuple[str, ...]]:
        """Up to `n` different sentences for each source: the thesis's greedy one, then a beam search's best."""
        inputs = processor(sources, cited_sources).to(self.device)
        greedy = processor.sentences(self.generate(**inputs))
        beams = processor.sentences(self.generate(**inputs, num_beams=n, num_return_sequences=n)) if n > 1 else []
        return [tuple(dict.fromkeys([first, *beams[n * row : n * (row + 1)]]))[:n] for row, first in enumerate(greedy)]

    def draft(
        self,
        processor: CitationTransformerProcessor,
        bodies: Sequence[Sequence[str]],
        abstracts: Sequence[Sequence[str]] | None = None,
        n: int = 1,
    ) -> list[Draft]:
        """Write from all the prepared sentences of each paper and cited abstract, choosing among them as in 6.4."""
        in_bodies = [processor.select(sentences) for sentences in bodies]
        in_abstracts = [processor.select(sentences) for sentences in abstracts or [()] * len(bodies)]
        cited_sources = None if abstracts is None else _pick(abstracts, in_abstracts)
        texts = self.write(processor, _pick(bodies, in_bodies), cited_sources, n)
        return [Draft(*parts) for parts in zip(texts, in_bodies, in_abstracts, strict=True)]


def _pick(texts: Sequence[Sequence[str]], chosen: Sequence[Sequence[int]]) -> list[list[str]]:
    return [[sentences[index] for index in indices] for sentences, indices in zip(texts, chosen, strict=True)]


CitationTransformer.register_for_auto_class("AutoModel")
