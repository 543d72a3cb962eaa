"""Settings of the sentence selector."""

from dataclasses import field

from huggingface_hub.dataclasses import strict
from transformers import PreTrainedConfig


@strict
class SelectorConfig(PreTrainedConfig):
    model_type = "sentence_selector"

    known_words: int = 4000  # the commonest words each have a vector
    word_size: int = 16
    hidden_size: int = 64
    topics: int = 4  # guesses at the words of the sentence to be written
    dropout: float = 0.2
    rarities: dict[str, float] = field(default_factory=dict)  # see `Lexicon`
    general_words: list[str] = field(default_factory=list)


SelectorConfig.register_for_auto_class()
