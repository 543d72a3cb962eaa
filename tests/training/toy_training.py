"""A training script around a model of 33 weights, for the loop's tests to import and to launch."""

import os
import signal
from dataclasses import dataclass
from typing import NamedTuple

import torch
from accelerate.utils import set_seed
from safetensors.torch import save_file
from torch import nn

from biodraft.modeling.precision import process_state
from biodraft.training.loop import Task, train
from biodraft.training.recipe import Recipe, option, run_script
from biodraft.training.run_folder import RunFolder


@dataclass(frozen=True)
class ToyRecipe(Recipe):
    noisy: bool = option(False, "use dropout, and add noise to the inputs")


PRESETS = {
    "small": ToyRecipe(epochs=3, batch_size=6, learning_rate=0.05, schedule="cosine", precision="no", tracker="none"),
    "large": ToyRecipe(epochs=100),
}


class Output(NamedTuple):
    loss: torch.Tensor
    logits: torch.Tensor


class Toy(nn.Module):
    def __init__(self, dropout):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(2, 8), nn.Tanh(), nn.Dropout(dropout), nn.Linear(8, 1))
        self.calls, self.terminate_at = 0, None

    def forward(self, x, y, weight):
        self.calls += self.training
        if self.calls == self.terminate_at:
            os.kill(os.getpid(), signal.SIGTERM)
        logits = self.layers(x)[:, 0]
        return Output(((logits - y) ** 2 * weight).sum() / weight.sum(), logits)


def toy_task(recipe, **changes):
    """19 examples of unequal weight: in batches of 6 the last has one example, too few for two ranks."""
    set_seed(recipe.seed)
    points = torch.randn(26, 2, generator=torch.Generator().manual_seed(0))
    examples = [{"x": x, "y": x[0] - x[1], "weight": torch.tensor(1.0 + n % 3)} for n, x in enumerate(points)]
    model = Toy(0.3 if recipe.noisy else 0.0).to(process_state().device)  # before the loop, as the scripts do

    def collate(rows):
        batch = torch.utils.data.default_collate(rows)
        return batch | {"x": batch["x"] + 0.1 * recipe.noisy * torch.randn_like(batch["x"])}

    def save(folder):
        save_file(model.state_dict(), folder / "model.safetensors", {"ranks": str(process_state().num_processes)})
        (folder / "config.json").write_text("{}")

    parts = {"train": examples[:19], "validation": examples[19:], "trained_ids": ["b", "a", "b"], "save": save}
    return Task(model, collate=collate, weight=lambda row: float(row["weight"]), **parts | changes)


if __name__ == "__main__":
    run_script(__doc__, PRESETS, lambda data, out, recipe, overwrite: train(toy_task(recipe), recipe, RunFolder(out)))
