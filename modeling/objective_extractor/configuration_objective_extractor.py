"""Settings of the objective-sentence extractor (4.3.1)."""

from huggingface_hub.dataclasses import strict
from transformers import BertConfig


@strict
class ObjectiveExtractorConfig(BertConfig):
    """BERT's own settings, where `num_hidden_layers` may keep only the base model's lowest layers."""

    model_type = "objective_extractor"

    base_name: str = ""  # the pretrained BERT, as a Hub id or a folder
    base_revision: str | None = None
    tuned_layers: int = 1  # counted from the top; the others, and the embeddings, stay as pretrained

    def __post_init__(self, **kwargs: object) -> None:
        if not 1 <= self.tuned_layers <= self.num_hidden_layers:
            raise ValueError(f"tuned_layers must be from 1 to the model's {self.num_hidden_layers} layers")
        super().__post_init__(**kwargs)


ObjectiveExtractorConfig.register_for_auto_class()
