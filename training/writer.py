"""Train the default writer on the folder that `biodraft data nature` built."""

import random
import sys
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from accelerate.utils import set_seed
from transformers import AutoConfig, AutoTokenizer, BatchFeature

from biodraft import checkpoints
from biodraft.documents.errors import InputError, existing, first_line
from biodraft.modeling.precision import process_state
from biodraft.modeling.quiet import cached_first
from biodraft.modeling.writer.configuration_writer import WriterConfig
from biodraft.modeling.writer.modeling_selector import Selector
from biodraft.modeling.writer.modeling_writer import Writer
from biodraft.modeling.writer.processing_writer import WriterProcessor
from biodraft.modeling.writer.prompts import support_of
from biodraft.training.loop import Task, train
from biodraft.training.recipe import Recipe, option, run_script
from biodraft.training.run_folder import RunFolder
from biodraft.training.writer_examples import Example, writer_examples

_PINNED = {"facebook/bart-base": "aadd2ab0ae0c8268c7c9693540e9904811f36177"}
_WORTH = {"objective": 3, "introduction": 4, "abstract": 2, "finding": 2, "together": 0.5}


@dataclass(frozen=True)
class WriterRecipe(Recipe):
    base: str = option("facebook/bart-base", "the pretrained encoder-decoder, as a Hub id or a folder")
    selector: str = option("writer", "a folder of biodraft.training.selector, or a writer whose selector to take")
    rank: int = option(32, "of the LoRA adapter on every linear layer")
    prompt_tokens: int = option(512, "where a prompt is cut")
    limit: int = option(0, "train on this many examples, of the most useful kinds; 0 uses all")


PRESETS = {
    "gpu": WriterRecipe(epochs=4, batch_size=64, learning_rate=6e-4, schedule="cosine", warmup_steps=100, workers=4),
    "cpu": WriterRecipe(
        epochs=1, batch_size=4, learning_rate=4e-4, schedule="cosine", warmup_steps=20, prompt_tokens=256, limit=1600
    ),
}


def train_writer(data: Path, out: Path, recipe: WriterRecipe, overwrite: bool = False) -> None:
    run = RunFolder(out, overwrite)
    run.check()
    existing(data / "objective")
    selector = _selector(recipe.selector)
    set_seed(recipe.seed)
    try:
        model, processor = cached_first(partial(_untrained, recipe, selector))
    except (OSError, ValueError) as error:
        raise InputError(f"--base {recipe.base}: not a usable encoder-decoder: {first_line(error)}") from error
    with process_state().main_process_first():
        training, validation = (writer_examples(data, split, selector) for split in ("train", "validation"))
    if recipe.limit:
        training, validation = _sample(training, recipe.limit), _sample(validation, max(recipe.limit // 20, 1))
    kinds = Counter(example["kind"] for example in training)
    print(", ".join(f"{count:,} {kind}" for kind, count in kinds.items()), file=sys.stderr)

    task = Task(
        model,
        training,
        validation,
        partial(_collate, processor),
        partial(checkpoints.save, network=model, processor=processor),
        trained_ids=(example["paper_id"] for example in training),
        weight=lambda example: len(processor.tokenizer.backend_tokenizer.encode(f" {example['target']}")),
        init=recipe.selector,
    )
    train(task, recipe, run)


def _selector(name: str) -> Selector:
    if (kind := checkpoints.model_type(name)) not in ("sentence_selector", "introduction_writer"):
        raise InputError(f"--selector {name}: is a {kind} model, which holds no selector")
    network = checkpoints.load_network(name)
    selector: Selector = getattr(network, "selector", network)
    return selector.cpu()


def _untrained(recipe: WriterRecipe, selector: Selector) -> tuple[Writer, WriterProcessor]:
    source = {"revision": _PINNED.get(recipe.base, "main"), "trust_remote_code": False}
    base = AutoConfig.from_pretrained(recipe.base, **source)
    config = WriterConfig(
        base_name=recipe.base,
        base_revision=_PINNED.get(recipe.base),
        base_settings=base.to_diff_dict(),
        selector_settings=selector.config.to_diff_dict(),
        adapter_rank=recipe.rank,
    )
    tokenizer = AutoTokenizer.from_pretrained(recipe.base, **source)
    return Writer.from_base(config, selector), WriterProcessor(tokenizer, recipe.prompt_tokens)


def _sample(examples: list[Example], count: int) -> list[Example]:
    """A short run learns most from well-supported sentences of the kinds that it will be asked for."""
    chance = random.Random(0)
    useful = [each for each in examples if each["kind"] in _WORTH and support_of(each["prompt"]) >= 2] or examples
    return sorted(useful, key=lambda each: chance.random() / _WORTH.get(each["kind"], 1))[:count]


def _collate(processor: WriterProcessor, examples: list[Example]) -> BatchFeature:
    return processor([example["prompt"] for example in examples], [example["target"] for example in examples])


if __name__ == "__main__":
    run_script(__doc__, PRESETS, train_writer)
