"""Fine-tune the objective-sentence extractor on the public labels in --data and on --articles' structured abstracts."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import set_seed
from sklearn.metrics import f1_score
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers import AutoTokenizer, BertConfig

from biodraft import checkpoints
from biodraft.datasets_scripts.nature.configs import SENTENCE_ENCODER, SENTENCE_ENCODER_REVISION
from biodraft.datasets_scripts.nature.objective_labels import Labelled, labelled_sentences
from biodraft.datasets_scripts.storage import SPLITS
from biodraft.documents.article import Article
from biodraft.documents.errors import InputError, existing, first_line
from biodraft.documents.files import ARTICLE_SUFFIXES, iter_files
from biodraft.documents.reading import parse_article
from biodraft.modeling.objective_extractor.configuration_objective_extractor import ObjectiveExtractorConfig
from biodraft.modeling.objective_extractor.modeling_objective_extractor import ObjectiveExtractor
from biodraft.modeling.objective_extractor.processing_objective_extractor import ObjectiveExtractorProcessor
from biodraft.modeling.precision import process_state
from biodraft.modeling.quiet import quiet_loading
from biodraft.training.extractor_card import model_card
from biodraft.training.loop import Task, train
from biodraft.training.recipe import Recipe, chosen_recipe, finish_script, option, script_parser
from biodraft.training.run_folder import RunFolder

Example = tuple[torch.Tensor, bool]  # a sentence's states under the tuned layers, and its label


@dataclass(frozen=True)
class ExtractorRecipe(Recipe):
    base: str = option(SENTENCE_ENCODER, "a pretrained BERT, as a Hub id or a folder")
    layers: int = option(3, "how many of its layers to keep, from the bottom")
    tuned_layers: int = option(1, "how many of those to fine-tune, from the top")
    max_length: int = option(30, "tokens read of each sentence")
    dropout: float = option(0.1, "dropout before the classifier")


PRESETS = {
    "cpu": ExtractorRecipe(epochs=3, batch_size=32, learning_rate=5e-4, schedule="cosine", warmup_steps=20),
    # 4.3.1, which gives neither BERT's size nor the batch's.
    "paper": ExtractorRecipe(
        epochs=4,
        batch_size=32,
        learning_rate=2e-5,
        weight_decay=0.01,
        base="google-bert/bert-base-uncased",
        layers=12,
        tuned_layers=12,
        dropout=0.4,
    ),
}


def train_extractor(
    labels: Path, articles: Sequence[Path], out: Path, recipe: ExtractorRecipe, overwrite: bool = False
) -> None:
    run = RunFolder(out, overwrite)
    run.check()
    for path in (labels, *articles):
        existing(path)
    set_seed(recipe.seed)
    model, processor = _pretrained(recipe)
    sentences = labelled_sentences(labels, _read(articles), recipe.seed)
    training, validation, test = ([each for each in sentences if each.split == split] for split in SPLITS)
    truth = [each.objective for each in validation]

    def save(folder: Path) -> None:
        checkpoints.save(folder, model, processor)
        probabilities = model.probabilities(processor, [each.text for each in test])
        card = model_card(recipe, articles, training, test, probabilities)
        (folder / "README.md").write_text(card, encoding="utf-8")

    task = Task(
        model,
        _examples(model, processor, training),
        _examples(model, processor, validation),
        _collate,
        save,
        trained_ids=(each.paper_id for each in training if each.paper_id),
        score=lambda logits: float(f1_score(truth, logits > 0, zero_division=0)),
    )
    train(task, recipe, run)


def _pretrained(recipe: ExtractorRecipe) -> tuple[ObjectiveExtractor, ObjectiveExtractorProcessor]:
    revision = SENTENCE_ENCODER_REVISION if recipe.base == SENTENCE_ENCODER else "main"
    try:
        settings, _ = BertConfig.get_config_dict(recipe.base, revision=revision)
        if settings.pop("model_type", "") != "bert" or recipe.layers > settings["num_hidden_layers"]:
            raise ValueError(f"not a BERT of {recipe.layers} layers or more")
        settings |= {"num_hidden_layers": recipe.layers, "classifier_dropout": recipe.dropout}
        config = ObjectiveExtractorConfig(
            **settings, base_name=recipe.base, base_revision=revision, tuned_layers=recipe.tuned_layers
        )
        tokenizer = AutoTokenizer.from_pretrained(recipe.base, revision=revision, model_max_length=recipe.max_length)
        with quiet_loading():
            return ObjectiveExtractor.from_base(config), ObjectiveExtractorProcessor(tokenizer)
    except (OSError, ValueError) as error:
        raise InputError(f"{recipe.base}: {first_line(error)}") from error


def _read(paths: Sequence[Path]) -> Iterator[Article]:
    for name, content in tqdm(iter_files(paths, ARTICLE_SUFFIXES), "reading", unit=" articles", disable=None):
        try:
            yield parse_article(name, content)
        except InputError as error:
            tqdm.write(f"skipped {error}", file=sys.stderr)


@torch.no_grad()
def _examples(
    model: ObjectiveExtractor, processor: ObjectiveExtractorProcessor, sentences: list[Labelled]
) -> list[Example]:
    model.to(process_state().device).eval()
    states = []
    for start in tqdm(range(0, len(sentences), 32), "frozen layers", unit=" batches", disable=None):
        batch = processor([each.text for each in sentences[start : start + 32]]).to(model.device)
        padded = model.lower_states(**batch).half().cpu()
        states += [each[:length] for each, length in zip(padded, batch["attention_mask"].sum(1).tolist(), strict=True)]
    return list(zip(states, (each.objective for each in sentences), strict=True))


def _collate(examples: list[Example]) -> dict[str, Any]:
    states = [each.float() for each, _ in examples]
    return {
        "lower_states": pad_sequence(states, batch_first=True),
        "attention_mask": pad_sequence([torch.ones(len(each)) for each in states], batch_first=True),
        "labels": torch.tensor([label for _, label in examples]),
    }


if __name__ == "__main__":
    parser = script_parser(__doc__, PRESETS)
    parser.add_argument(
        "--articles", type=Path, nargs="+", default=[], metavar="PATH", help="files, folders or archives"
    )
    args = parser.parse_args()
    finish_script(
        args, lambda: train_extractor(args.data, args.articles, args.out, chosen_recipe(args, PRESETS), args.overwrite)
    )
