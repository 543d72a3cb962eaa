"""Train TMRGM on a dataset of `biodraft data iu-xray` or `biodraft data xray`."""

import json
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from accelerate.utils import set_seed
from datasets import Dataset
from torch import Tensor

from biodraft import checkpoints
from biodraft.datasets_scripts.iu_xray.builder import LABELS_FILE
from biodraft.documents.errors import InputError, first_line
from biodraft.drafting.features import RowFeatures, row_images, shared_features, stored_images
from biodraft.modeling.precision import process_state
from biodraft.modeling.tmrgm.configuration_tmrgm import NORMAL, TmrgmConfig
from biodraft.modeling.tmrgm.modeling_tmrgm import Tmrgm
from biodraft.modeling.tmrgm.processing_tmrgm import TmrgmProcessor, build_vocabulary
from biodraft.modeling.tmrgm.report_text import split_sentences, words
from biodraft.training.loop import Task, train
from biodraft.training.recipe import option, run_script
from biodraft.training.run_folder import RunFolder
from biodraft.training.templates import SENTENCES, mine_template
from biodraft.training.xray_data import Report, XrayData, XrayRecipe, collate_studies, inherit, load_initial

# The commits that our checkpoints were trained on. Other backbones follow their repository's main branch.
REVISIONS = {
    "resnet18.a1_in1k": "491b427b45c94c7fb0e78b5474cc919aff584bbf",
    "resnet50.a1_in1k": "767268603ca0cb0bfe326fa87277f19c419566ef",
}


@dataclass(frozen=True)
class TmrgmRecipe(XrayRecipe):
    backbone: str = option("resnet152.tv_in1k", "any timm model")
    pretrained: bool = option(True, "start the backbone from its pretrained weights")
    freeze_backbone: bool = option(False, "train on features that are computed once and cached")
    image_size: int = option(224, "pixels on each side")
    hidden_size: int = option(512, "dimensions of the LSTMs and embeddings")
    dropout: float = option(0.5, "dropout on regions, pooled features and word states")
    min_word_count: int = option(6, "rarer words are unknown")
    use_template: bool = option(True, "report a healthy chest with the template")
    co_attention: bool = option(True, "attend to regions and labels for each sentence")
    adaptive_attention: bool = option(True, "attend to regions and the sentinel for each word")


PRESETS = {
    "cpu": TmrgmRecipe(
        backbone="resnet18.a1_in1k",
        freeze_backbone=True,
        hidden_size=128,
        dropout=0.2,
        epochs=6,
        learning_rate=3e-3,
        schedule="cosine",
        warmup_steps=30,
    ),
    # 4.2.1, which gives no number of epochs.
    "paper": TmrgmRecipe(config="paper", epochs=100, batch_size=16, learning_rate=3e-4, schedule="plateau", decay=0.9),
}


class Examples:
    """A split's rows as `Tmrgm.forward` takes them, from cached features if the backbone is frozen."""

    def __init__(self, rows: Dataset, model: Tmrgm, processor: TmrgmProcessor, frozen: bool) -> None:
        self.rows, self.processor = stored_images(rows), processor
        self.features = shared_features(model, processor, rows) if frozen else None
        self.texts = rows.select_columns(["findings", "impression", "labels"]).to_list()
        self.label_ids = {name: index for index, name in enumerate(model.config.label_names)}

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: int) -> dict[str, Tensor]:
        text = self.texts[index]
        targets = self.processor.targets([(text["findings"], text["impression"])])
        example = {name: tensor[0] for name, tensor in targets.items()}
        example["label_targets"] = torch.zeros(len(self.label_ids))
        example["label_targets"][[self.label_ids[name] for name in text["labels"] if name in self.label_ids]] = 1
        if self.features is not None:
            return example | {"features": self.features[index]}
        return example | {"pixel_values": self.processor([row_images(self.rows[index])])["pixel_values"][0]}


def train_tmrgm(folder: Path, out: Path, recipe: TmrgmRecipe, overwrite: bool = False) -> None:
    run = RunFolder(out, overwrite)
    run.check()
    data = XrayData(folder, recipe)
    set_seed(recipe.seed)
    texts = (report[section] for report in data.reports for section in SENTENCES)
    common = data.common(lambda report: words(f"{report['findings']} {report['impression']}"))
    vocabulary = build_vocabulary(texts, recipe.min_word_count, allowed=common)
    listed = json.loads((folder / LABELS_FILE).read_bytes()) if (folder / LABELS_FILE).exists() else []
    labels = sorted({NORMAL, *listed, *data.common(lambda report: report["labels"])})
    model, processor = (_extended if recipe.init else _untrained)(recipe, vocabulary, labels)
    if recipe.use_template:
        model.config.template |= _template(data)
    model.to(process_state().device)
    training, validation = (
        Examples(split, model, processor, recipe.freeze_backbone) for split in (data.train, data.validation)
    )
    model.backbone.requires_grad_(not recipe.freeze_backbone)
    if not recipe.init:
        if training.features is not None:
            _standardise(model, training.features)
        counts = [1 + sum(name in report["labels"] for report in data.reports) for name in labels]
        model.label_head.bias.data.copy_(torch.tensor(counts).log())  # or the first epochs go into learning the prior

    save = partial(checkpoints.save, network=model, processor=processor)
    ids = data.train["study_id"]
    task = Task(model, training, validation, collate_studies, save, ids, private=data.private, init=recipe.init)
    train(task, recipe, run)


def _template(data: XrayData) -> dict[str, list[str]]:
    def sentences(report: Report) -> list[tuple[str, str]]:
        return [
            (section, text) for section in SENTENCES for text in split_sentences(report[section]) if report["normal"]
        ]

    common = data.common(sentences)
    return mine_template([sentence for report in data.reports for sentence in sentences(report) if sentence in common])


def _untrained(recipe: TmrgmRecipe, vocabulary: list[str], labels: list[str]) -> tuple[Tmrgm, TmrgmProcessor]:
    config = TmrgmConfig(
        backbone=recipe.backbone,
        backbone_revision=REVISIONS.get(recipe.backbone),
        label_names=labels,
        vocab_size=len(vocabulary),
        hidden_size=recipe.hidden_size,
        dropout=recipe.dropout,
        use_template=recipe.use_template,
        co_attention=recipe.co_attention,
        adaptive_attention=recipe.adaptive_attention,
    )
    try:
        model = Tmrgm(config)
        if recipe.pretrained:
            model.load_state_dict(checkpoints.base_weights(Tmrgm, config), strict=False)
    except (RuntimeError, OSError) as error:
        raise InputError(f"--backbone {recipe.backbone}: can't be loaded: {first_line(error)}") from error
    statistics = model.backbone.pretrained_cfg
    return model, TmrgmProcessor(vocabulary, recipe.image_size, statistics["mean"], statistics["std"])


def _extended(recipe: TmrgmRecipe, vocabulary: list[str], labels: list[str]) -> tuple[Tmrgm, TmrgmProcessor]:
    initial, processor = load_initial(recipe.init, TmrgmConfig.model_type)
    known = {word.lower() for word in processor.vocabulary}
    vocabulary = [*processor.vocabulary, *(word for word in vocabulary if word.lower() not in known)]
    config = deepcopy(initial.config)
    config.label_names, config.vocab_size = list(dict.fromkeys([*config.label_names, *labels])), len(vocabulary)
    model = Tmrgm(config)
    inherit(model, initial)
    return model, TmrgmProcessor(vocabulary, processor.size, processor.mean, processor.std)


def _standardise(model: Tmrgm, features: RowFeatures, sample: int = 256) -> None:
    rows = range(0, len(features), max(1, len(features) // sample))
    deviation, mean = torch.std_mean(torch.cat([features[row].flatten(0, 1) for row in rows]), 0)
    model.feature_mean.copy_(mean)
    model.feature_scale.copy_(deviation + deviation.mean() / 2)  # a nearly silent channel isn't blown up


if __name__ == "__main__":
    run_script(__doc__, PRESETS, train_tmrgm)
