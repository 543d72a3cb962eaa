"""Settings of the default writer."""

from dataclasses import field
from typing import Any

from huggingface_hub.dataclasses import strict
from transformers import AutoConfig, PreTrainedConfig

from .configuration_selector import SelectorConfig


@strict
class WriterConfig(PreTrainedConfig):
    model_type = "introduction_writer"

    base_name: str = ""  # the pretrained encoder-decoder, as a Hub id or a folder
    base_revision: str | None = None
    base_settings: dict[str, Any] = field(default_factory=dict)  # its config, so that an export needs no download
    selector_settings: dict[str, Any] = field(default_factory=dict)
    adapter_rank: int = 32

    objective_support: int = 3  # the level asked for; see prompts.py
    citation_support: int = 3

    def base_config(self) -> PreTrainedConfig:
        config: PreTrainedConfig = AutoConfig.for_model(**self.base_settings)
        return config

    def selector_config(self) -> SelectorConfig:
        return SelectorConfig(**self.selector_settings)


WriterConfig.register_for_auto_class()
