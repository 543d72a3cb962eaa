"""Train the thesis's Transformer on DIR/objective or DIR/citation of `biodraft data nature`."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from accelerate.utils import set_seed
from tokenizers import Tokenizer
from transformers import BatchFeature

from biodraft import checkpoints
from biodraft.datasets_scripts.storage import load_split
from biodraft.documents.errors import InputError, existing
from biodraft.modeling.citation_transformer.modeling_citation_transformer import CitationTransformer
from biodraft.modeling.citation_transformer.processing_citation_transformer import CitationTransformerProcessor
from biodraft.training.loop import Task, train
from biodraft.training.recipe import Recipe, option, run_script
from biodraft.training.run_folder import RunFolder

Variant = Literal["high_similarity", "high_average_probability", "high_score", "random"]


@dataclass(frozen=True)
class CitationRecipe(Recipe):
    config: Variant = option("high_similarity", "how the dataset's input sentences were chosen")
    limit: int = option(0, "train on this many examples; 0 uses all")
    hidden_size: int = option(512, "the model's dimensions")
    intermediate_size: int = option(2048, "the feed-forward network's dimensions")
    heads: int = option(8, "attention heads")
    layers: int = option(1, "layers of each encoder, and of the decoder")
    dropout: float = option(0.1, "dropout on embeddings and sub-layers")


PRESETS = {
    "cpu": CitationRecipe(
        epochs=30,
        patience=2,
        batch_size=16,
        learning_rate=2e-3,
        schedule="exponential",
        warmup_steps=50,
        hidden_size=128,
        intermediate_size=512,
        heads=4,
    ),
    # 5.2, which gives no batch size.
    "paper": CitationRecipe(epochs=100, batch_size=128, learning_rate=1e-3, schedule="exponential", decay=0.95),
}


def collate(processor: CitationTransformerProcessor, rows: list[dict[str, Any]]) -> BatchFeature:
    cited = [row["cited_source"] for row in rows] if "cited_source" in rows[0] else None
    return processor([row["source"] for row in rows], cited, [row["prepared_target"] for row in rows])


def train_citation_transformer(data: Path, out: Path, recipe: CitationRecipe, overwrite: bool = False) -> None:
    run = RunFolder(out, overwrite)
    run.check()
    training, validation = (load_split(data, recipe.config, split, recipe.limit) for split in ("train", "validation"))
    processor = CitationTransformerProcessor.from_bpe(Tokenizer.from_file(str(existing(data / "tokenizer.json"))))
    set_seed(recipe.seed)
    model = _untrained(processor, "citation" if "cited_source" in training.column_names else "objective", recipe)

    save = partial(checkpoints.save, network=model, processor=processor)
    task = Task(
        model,
        training,
        validation,
        partial(collate, processor),
        save,
        trained_ids=training["paper_id"],
        weight=lambda row: len(processor.subword_ids(row["prepared_target"])),
    )
    train(task, recipe, run)


def _untrained(processor: CitationTransformerProcessor, task: str, recipe: CitationRecipe) -> CitationTransformer:
    try:
        return CitationTransformer.for_processor(
            processor,
            task=task,
            hidden_size=recipe.hidden_size,
            intermediate_size=recipe.intermediate_size,
            num_attention_heads=recipe.heads,
            num_hidden_layers=recipe.layers,
            dropout=recipe.dropout,
        )
    except ValueError as error:
        raise InputError(str(error)) from error


if __name__ == "__main__":
    run_script(__doc__, PRESETS, train_citation_transformer)
