"""The default writer: a selector chooses what to read, an adapted encoder-decoder writes, and a check ranks."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import (
    AutoModelForSeq2SeqLM,
    DynamicCache,
    EncoderDecoderCache,
    GenerationConfig,
    GenerationMixin,
    PreTrainedModel,
)
from transformers.modeling_outputs import BaseModelOutput

from .configuration_writer import WriterConfig
from .modeling_selector import Selector
from .passage import Passage
from .processing_writer import WriterProcessor
from .prompts import FOCUS_SENTENCES, Brief, body_text, citation_text, focus_text, prompt, topic_keys
from .ranking import Ranking
from .rules import MAX_COPIED_WORDS
from .sampling import Sample, SeededSampling
from .support import Candidate
from .words import content_keys

_ATTEMPTS = 3
_SAMPLING = {"do_sample": True, "num_return_sequences": 12, "temperature": 0.7, "top_k": 10, "max_new_tokens": 90}
_TOKEN_IDS = ("decoder_start_token_id", "eos_token_id", "pad_token_id")


class Writer(PreTrainedModel):
    config: WriterConfig
    accepts_loss_kwargs = False

    def __init__(self, config: WriterConfig) -> None:
        super().__init__(config)
        self.selector = Selector(config.selector_config()).requires_grad_(False)
        self.seq2seq = _adapted(AutoModelForSeq2SeqLM.from_config(config.base_config(), dtype=torch.float32), config)
        self.post_init()
        token_ids = {name: getattr(self.seq2seq.config, name) for name in _TOKEN_IDS}
        self.generation_config = GenerationConfig(**_SAMPLING, **token_ids)

    @classmethod
    def can_generate(cls) -> bool:
        return True

    adjust_generation_fn = GenerationMixin.adjust_generation_fn  # reads a checkpoint's generation_config.json

    def generate(self, **options: Any) -> Any:
        """The adapted model's own `generate`, without the check and the ranking of `draft`."""
        return self.seq2seq.generate(**{"generation_config": self.generation_config} | options)

    @classmethod
    def from_base(cls, config: WriterConfig, selector: Selector) -> Self:
        """The pretrained model with a new adapter, which alone is trained."""
        model = cls(config)
        model.selector.load_state_dict(selector.state_dict())
        weights, output = cls.base_weights(config), model.seq2seq.get_output_embeddings()
        ends = (name for name, part in model.named_modules() if part in (model.seq2seq.get_input_embeddings(), output))
        if not torch.equal(*(weights[f"{name}.weight"] for name in ends)):
            output.weight = nn.Parameter(output.weight.clone())  # Flan-T5's config ties two matrices that differ
        model.load_state_dict(weights, strict=False)
        for name, weight in model.named_parameters():
            weight.requires_grad_("lora_" in name)
            if "lora_B" in name:
                nn.init.zeros_(weight)
        return model

    @staticmethod
    def base_weights(config: WriterConfig) -> dict[str, Tensor]:
        base = AutoModelForSeq2SeqLM.from_pretrained(
            config.base_name, revision=config.base_revision or "main", use_safetensors=True, dtype=torch.float32
        )
        weights = _adapted(base, config).state_dict(prefix="seq2seq.")
        return {name: weight for name, weight in weights.items() if "lora_" not in name}

    def forward(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> Any:
        return self.seq2seq(input_ids=input_ids, attention_mask=attention_mask, labels=labels, use_cache=False)

    def objective_brief(self, body: Passage) -> Brief:
        text = body_text(body, self.selector.ranking(body))
        return Brief(prompt("objective", self.config.objective_support, text), [body])

    def citation_brief(self, body: Passage, works: Sequence[Passage], about: str = "") -> Brief:
        """For one sentence that cites all of `works`. `about` chooses which of their results it draws on."""
        rankings = [self.selector.abstract_ranking(work, body) for work in works]
        if about:
            rankings = [self._on_topic(about, *each) for each in zip(works, rankings, strict=True)]
        focus = [ranking[:FOCUS_SENTENCES] for ranking in rankings]
        others = () if about or len(works) > 1 else rankings[0]
        context = body.closest(topic_keys(works, focus), self.selector.lexicon)
        related = [topic_keys(works, [()] * len(works)), {key for place in context[:2] for key in body.keys[place]}]
        texts = citation_text(works, focus, body, context, others), focus_text(works, focus)
        whole, narrower = (prompt("cite", self.config.citation_support, text) for text in texts)
        return Brief(whole, works, True, narrower if about else "", content_keys(about), related)

    def _on_topic(self, about: str, work: Passage, ranking: list[int]) -> list[int]:
        """The sentences with the most of the topic's words, results before aims and methods."""
        topic, lexicon = content_keys(about), self.selector.lexicon
        shared = {place: sum(map(lexicon.weight, sorted(topic & work.keys[place]))) for place in ranking}
        best = max(shared.values(), default=0)
        found = [place for place in ranking if shared[place] >= 0.8 * best]
        return sorted(found, key=lambda place: place < len(work) / 2)

    def draft(self, processor: WriterProcessor, briefs: Sequence[Brief], n: int = 3) -> list[tuple[Candidate, ...]]:
        """Up to `n` different candidates for each brief, best first. None, if every sentence written broke a rule."""
        rankings = [Ranking(brief, self.selector.lexicon) for brief in briefs]
        for attempt in range(_ATTEMPTS + n // self.generation_config.num_return_sequences):
            if wanting := [ranking for ranking in rankings if not ranking.has_enough(n)]:
                texts = [(each.brief.narrower if attempt else "") or each.brief.prompt for each in wanting]
                written = self.sample(processor, texts, attempt)
                for ranking, samples in zip(wanting, written, strict=True):
                    ranking.add(samples)
        return [ranking.best(n) for ranking in rankings]

    @torch.no_grad()
    def sample(self, processor: WriterProcessor, texts: Sequence[str], attempt: int = 0) -> list[list[Sample]]:
        """Several sentences for each prompt. Later attempts are more varied, and the third can't copy at length."""
        given = self.generation_config
        count, inputs = given.num_return_sequences, processor(texts).to(self.device)
        sampling = SeededSampling(count, given.temperature + 0.15 * attempt, given.top_k, given.eos_token_id, attempt)
        greedy = GenerationConfig(
            max_new_tokens=given.max_new_tokens,
            num_beams=1,
            no_repeat_ngram_size=0,
            encoder_no_repeat_ngram_size=MAX_COPIED_WORDS + 1 if attempt > 1 else 0,
            **{name: getattr(given, name) for name in _TOKEN_IDS},
        )
        generated = self.generate(
            **self._read_once(inputs, count), generation_config=greedy, logits_processor=[sampling]
        )
        samples = list(map(Sample, processor.sentences(generated), sampling.likelihoods()))
        return [samples[start : start + count] for start in range(0, len(samples), count)]

    def _read_once(self, inputs: Any, count: int) -> dict[str, Any]:
        """`generate`'s inputs for `count` rows of each prompt. Left to itself, it would project and hold the prompt's
        keys and values once for every row, which takes longer than writing does."""

        def shared(tensor: Tensor) -> Tensor:
            return tensor[:, None].expand(-1, count, *tensor.shape[1:]).flatten(0, 1)

        start = inputs["input_ids"].new_full(
            (len(inputs["input_ids"]), 1), self.generation_config.decoder_start_token_id
        )
        first = self.seq2seq(**inputs, decoder_input_ids=start, use_cache=True)
        memory = first.cache.cross_attention_cache
        for layer in memory.layers:
            layer.keys, layer.values = shared(layer.keys), shared(layer.values)
        states: Any = shared(first.encoder_last_hidden_state)
        return {name: shared(tensor) for name, tensor in inputs.items()} | {
            "encoder_outputs": BaseModelOutput(states),
            "cache": EncoderDecoderCache(DynamicCache(), memory),
        }


def _adapted(base: Any, config: WriterConfig) -> Any:
    from peft import LoraConfig, inject_adapter_in_model  # slow to import

    output = base.get_output_embeddings()
    layers = [name for name, layer in base.named_modules() if isinstance(layer, nn.Linear) and layer is not output]
    adapter = LoraConfig(r=config.adapter_rank, lora_alpha=2 * config.adapter_rank, target_modules=layers)
    return inject_adapter_in_model(adapter, base)


Writer.register_for_auto_class("AutoModel")
