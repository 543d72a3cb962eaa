"""Settings of TMRGM. The defaults are the paper's (4.2.1)."""

from dataclasses import field

from huggingface_hub.dataclasses import strict
from transformers import PreTrainedConfig

from .report_text import MAX_SENTENCES, MAX_WORDS

NORMAL = "normal"


@strict
class TmrgmConfig(PreTrainedConfig):
    model_type = "tmrgm"
    label_source = "labels"  # the dataset's column that the labels come from

    backbone: str = "resnet152.tv_in1k"  # any timm model
    backbone_revision: str | None = None  # the commit of its pretrained weights on the Hub
    label_names: list[str] = field(default_factory=lambda: [NORMAL])
    top_labels: int = 10
    vocab_size: int = 1177
    hidden_size: int = 512
    dropout: float | int = 0.5
    max_sentences: int = MAX_SENTENCES
    max_words: int = MAX_WORDS
    # The sentences of a normal report, under "findings" and "impression". Edit them freely.
    template: dict[str, list[str]] = field(default_factory=dict)
    # Table 7's ablations. Only the first can be changed after training.
    use_template: bool = True
    co_attention: bool = True
    adaptive_attention: bool = True

    def __post_init__(self, **kwargs: object) -> None:
        if NORMAL not in self.label_names:
            raise ValueError(f"label_names must include {NORMAL!r}")
        if unknown := set(self.template) - {"findings", "impression"}:
            raise ValueError(f"a template has findings and impression, not {unknown.pop()!r}")
        super().__post_init__(**kwargs)


TmrgmConfig.register_for_auto_class()
