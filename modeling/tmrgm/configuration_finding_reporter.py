"""Settings of the finding reporter."""

from copy import deepcopy
from dataclasses import field
from typing import Any

from huggingface_hub.dataclasses import strict
from transformers import PreTrainedConfig

from .phrasebook import DENIALS, PHRASEBOOK


@strict
class FindingReporterConfig(PreTrainedConfig):
    model_type = "finding_reporter"
    label_source = "finding_labels"  # the dataset's column that the labels come from

    backbone: str = "facebook/dinov2-small"  # any DINOv2
    backbone_revision: str | None = None  # the commit of its pretrained weights on the Hub
    backbone_settings: dict[str, Any] = field(default_factory=dict)  # its own config
    layers: list[int] = field(default_factory=lambda: [4, 6, 8])  # that are read; those above them are dropped
    patch_size: int = 320  # dimensions that each patch is reduced to
    hidden_size: int = 64
    members: int = 4  # each leaves out one fold of the patients
    dropout: float | int = 0.2
    label_names: list[str] = field(
        default_factory=lambda: list(PHRASEBOOK)
    )  # findings; "normal" is an output beside them
    phrasebook: dict[str, dict[str, Any]] = field(default_factory=lambda: deepcopy(PHRASEBOOK))
    denials: list[dict[str, Any]] = field(default_factory=lambda: deepcopy(DENIALS))
    # By label, "normal" included: `slope` and `intercept` turn its logit into a probability. A finding is called from
    # its `threshold` up, and isn't assessed without one; of side, zone and severity only its `qualifiers` are stated.
    # For "normal", `by_sensitivity` holds the threshold that catches 0, 1, ... 100% of abnormal studies.
    calibration: dict[str, dict[str, Any]] = field(default_factory=dict)
    strangeness_limit: float | None = None  # an image that is less like a chest than this is refused

    def __post_init__(self, **kwargs: object) -> None:
        if min(self.patch_size, self.hidden_size, *self.layers) < 1 or self.members < 2:
            raise ValueError("sizes and layers must be above 0, and members above 1")
        super().__post_init__(**kwargs)


FindingReporterConfig.register_for_auto_class()
