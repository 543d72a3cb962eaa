"""Train the writer's sentence selector on the folder that `biodraft data nature` built."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import set_seed
from datasets import Dataset
from torch import Tensor
from tqdm import tqdm

from biodraft import checkpoints
from biodraft.datasets_scripts.hashed_splits import subset_rank
from biodraft.datasets_scripts.nature.configs import BASIC, TASKS
from biodraft.datasets_scripts.storage import load_split
from biodraft.documents.sentences import split_sentences
from biodraft.modeling.precision import process_state
from biodraft.modeling.writer.configuration_selector import SelectorConfig
from biodraft.modeling.writer.lexicon import Lexicon
from biodraft.modeling.writer.modeling_selector import Selector
from biodraft.modeling.writer.passage import TITLE, Passage
from biodraft.modeling.writer.selector_features import Features, passage_features
from biodraft.modeling.writer.words import content_keys
from biodraft.training.high_similarity import similarities
from biodraft.training.loop import Task, train
from biodraft.training.recipe import Recipe, option, run_script
from biodraft.training.run_folder import RunFolder

Example = tuple[Features, Tensor]


@dataclass(frozen=True)
class SelectorRecipe(Recipe):
    papers: int = option(240, "bodies to embed, with twice as many abstracts; each takes a CPU core 3 s")


PRESETS = {
    "default": SelectorRecipe(
        epochs=3, batch_size=16, learning_rate=3e-3, schedule="cosine", weight_decay=0.1, precision="no"
    )
}


def train_selector(data: Path, out: Path, recipe: SelectorRecipe, overwrite: bool = False) -> None:
    run = RunFolder(out, overwrite)
    run.check()
    objectives, citations = (load_split(data / task, BASIC, "train") for task in TASKS)
    lexicon = Lexicon.fit(map(" ".join, objectives["body"]), map(_discussion, objectives))
    embedded = (max(recipe.papers // 8, 1), max(recipe.papers // 4, 1))  # of validation's bodies and abstracts
    with process_state().main_process_first():
        training = [*_examples(objectives, recipe.papers, lexicon), *_examples(citations, 2 * recipe.papers, lexicon)]
        bodies, abstracts = (
            list(_examples(load_split(data / task, BASIC, "validation"), count, lexicon))
            for task, count in zip(TASKS, embedded, strict=True)
        )
    set_seed(recipe.seed)
    model = Selector(SelectorConfig(rarities=lexicon.rarities, general_words=list(lexicon.general)))

    save = partial(checkpoints.save, network=model)
    papers = [*objectives["paper_id"], *citations["paper_id"]]
    train(Task(model, training, bodies + abstracts, _collate, save, papers), recipe, run)
    print(f"body: {_agreement(model.cpu(), bodies[: embedded[0]], 10)}", file=sys.stderr)
    print(f"abstract: {_agreement(model, abstracts[: embedded[1]], 2)}", file=sys.stderr)


def _discussion(row: dict[str, Any]) -> str:
    return " ".join(text for text, role in zip(row["body"], row["body_roles"], strict=True) if role == "discussion")


def _examples(rows: Dataset, embedded: int, lexicon: Lexicon) -> Iterator[Example]:
    """The first `embedded` are labelled by the rule itself, and the rest by shared words, which cost nothing."""
    ids = list(rows["id"])
    shuffled = rows.select(sorted(range(len(ids)), key=lambda place: subset_rank(ids[place])))
    for number, row in enumerate(tqdm(shuffled, "similarities", leave=False, disable=None)):
        passage, manuscript = Passage(row["body"], row["body_roles"]), None
        if "cited_abstract" in row:
            passage, manuscript = Passage.of_work(row["cited_title"], split_sentences(row["cited_abstract"])), passage
        titles = len(passage.with_role(TITLE))
        if number < embedded:
            cosines = similarities(passage.sentences[titles:], row["target"]).tolist()
        else:
            cosines = [_word_cosine(keys, content_keys(row["target"]), lexicon) for keys in passage.keys[titles:]]
        # The writer always reads the title, so the selector learns never to choose it.
        yield passage_features(passage, lexicon, manuscript), torch.tensor([-1.0] * titles + cosines)


def _word_cosine(first: frozenset[str], second: frozenset[str], lexicon: Lexicon) -> float:
    shared, *own = (math.fsum(map(lexicon.weight, keys)) for keys in (first & second, first, second))
    return shared / math.sqrt(own[0] * own[1]) if shared else 0.0


def _collate(examples: list[Example]) -> dict[str, Any]:
    passages, labels = zip(*examples, strict=True)
    return {"passages": passages, "labels": labels}


@torch.no_grad()
def _agreement(model: Selector, examples: Sequence[Example], count: int) -> str:
    found = by_chance = 0.0
    for features, cosines in examples:
        ours, rules = (set(each.argsort()[-count:].tolist()) for each in (model([features]).logits, cosines))
        found += len(ours & rules) / len(rules) / len(examples)
        by_chance += len(rules) / len(cosines) / len(examples)
    return f"finds {found:.0%} of the rule's best {count} (chance: {by_chance:.0%}) in {len(examples)} held-out texts"


if __name__ == "__main__":
    run_script(__doc__, PRESETS, train_selector)
