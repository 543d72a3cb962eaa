"""Settings of the citation Transformer. The defaults are the thesis's (5.1, 5.2)."""

from huggingface_hub.dataclasses import strict
from transformers import PreTrainedConfig

from .subwords import VOCABULARY_SIZE


@strict
class CitationTransformerConfig(PreTrainedConfig):
    model_type = "citation_transformer"

    task: str = "objective"  # "citation" adds a second encoder, for the cited abstract
    vocab_size: int = VOCABULARY_SIZE
    hidden_size: int = 512
    intermediate_size: int = 2048
    num_attention_heads: int = 8
    num_hidden_layers: int = 1  # of each encoder, and of the decoder
    dropout: float | int = 0.1
    pad_token_id: int = 0
    decoder_start_token_id: int = 1
    eos_token_id: int = 2
    is_encoder_decoder: bool = True

    def __post_init__(self, **kwargs: object) -> None:
        if self.task not in ("objective", "citation"):
            raise ValueError(f"task is 'objective' or 'citation', not {self.task!r}")
        if min(self.hidden_size, self.intermediate_size, self.num_attention_heads, self.num_hidden_layers) < 1:
            raise ValueError("sizes, heads and layers must be above 0")
        if self.hidden_size % 2 or self.hidden_size % self.num_attention_heads:
            raise ValueError(f"hidden_size must be even and a multiple of the {self.num_attention_heads} heads")
        # `register_for_auto_class` takes one class, and AutoModel has that place.
        kwargs.setdefault("auto_map", {"AutoModelForSeq2SeqLM": "modeling_citation_transformer.CitationTransformer"})
        super().__post_init__(**kwargs)


CitationTransformerConfig.register_for_auto_class()
