"""What training either X-ray model takes from a dataset, and what it must not take."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor

from biodraft.datasets_scripts.xray_rows import is_private, load_studies, patients
from biodraft.documents.errors import InputError
from biodraft.drafting.radiology import load_xray_model
from biodraft.modeling.tmrgm.studies import pad_views
from biodraft.training.recipe import Recipe, option

Item = TypeVar("Item", bound=Hashable)
Report = dict[str, Any]  # a row without its images


@dataclass(frozen=True)
class XrayRecipe(Recipe):
    config: str = option("study", "the dataset's split protocol")
    limit: int = option(0, "train on this many examples; 0 uses all")
    init: str = option("", "fine-tune this checkpoint, whose backbone and sizes then hold")
    min_patients: int = option(
        10, "on your own data, keep a word, sentence or label only if this many patients have it"
    )


class XrayData:
    def __init__(self, folder: Path, recipe: XrayRecipe) -> None:
        self.train = load_studies(folder, recipe.config, "train", recipe.limit)
        self.validation = load_studies(folder, recipe.config, "validation", recipe.limit)
        self.private = is_private(self.train)
        self._min_patients = recipe.min_patients if self.private else 1
        rows = zip(self.train.remove_columns("images").to_list(), patients(self.train), strict=True)
        # The `paper` config repeats a report for each of its images.
        self.reports: list[Report] = list({row["study_id"]: row | {"patient": each} for row, each in rows}.values())

    def common(self, items_of: Callable[[Report], Iterable[Item]]) -> set[Item]:
        """The items that enough patients have for a checkpoint to hold them. A name or an accession number hasn't."""
        by_patient: dict[str, set[Item]] = defaultdict(set)
        for report in self.reports:
            by_patient[report["patient"]].update(items_of(report))
        counts = Counter(item for items in by_patient.values() for item in items)
        return {item for item, count in counts.items() if count >= self._min_patients}


def load_initial(name: str, model_type: str) -> tuple[Any, Any]:
    model, processor = load_xray_model(name)
    if model.config.model_type != model_type:
        script = f"biodraft.training.{model.config.model_type}"
        raise InputError(f"--init {name}: is a {model.config.model_type} model, which {script} fine-tunes")
    return model, processor


@torch.no_grad()
def inherit(model: torch.nn.Module, initial: torch.nn.Module) -> None:
    """Copy every weight into a model that has the same labels and words, and more after them."""
    own = model.state_dict()
    for name, weight in initial.state_dict().items():
        own[name][tuple(map(slice, weight.shape))] = weight


def collate_studies(examples: list[dict[str, Tensor]]) -> dict[str, Tensor]:
    batch = {}
    for name in examples[0]:
        tensors = [example[name] for example in examples]
        if name in ("features", "patches", "pixel_values"):
            batch[name], batch["view_mask"] = pad_views(tensors)
        else:
            batch[name] = torch.stack(tensors)
    return batch
