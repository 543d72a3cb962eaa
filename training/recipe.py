"""The settings of a training run, and the command line that every training script makes from them."""

import argparse
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, NoReturn, TypeVar, get_args, get_origin, get_type_hints

from datasets import disable_progress_bars

from biodraft.documents.errors import InputError, exit_status
from biodraft.modeling.precision import process_state
from biodraft.training.hub import push

T = TypeVar("T")


def option(default: T, help: str) -> T:
    """A field of a recipe, with the help of its flag."""
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class Recipe:
    """A script adds its model's settings in a subclass: each field becomes a flag."""

    epochs: int = option(10, "passes over the training split")
    patience: int = option(0, "stop after this many epochs with no gain on validation; 0 never does")
    batch_size: int = option(16, "examples in one update, over all ranks and accumulation steps")
    accumulation: int = option(1, "pieces that each rank cuts its share of a batch into, to save memory")
    learning_rate: float = option(1e-3, "peak learning rate")
    schedule: Literal["constant", "cosine", "exponential", "plateau"] = option("constant", "how the rate falls")
    decay: float = option(0.95, "the rate's factor: each epoch if exponential, each plateau of 10 epochs if plateau")
    warmup_steps: int = option(0, "updates over which the rate rises from zero")
    weight_decay: float = option(0.0, "AdamW's; at 0 the optimiser is Adam")
    max_grad_norm: float = option(1.0, "clip gradients to this norm; 0 doesn't")
    precision: Literal["auto", "no", "bf16", "fp16"] = option("auto", "mixed precision; auto chooses by device")
    seed: int = option(0, "seeds the weights, the order of examples and dropout")
    workers: int = option(0, "data-loading processes for each rank")
    tracker: str = option("tensorboard", "an Accelerate tracker, or none")

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "accumulation", "learning_rate"):
            if not getattr(self, name) > 0:
                raise InputError(f"--{name.replace('_', '-')} must be above 0")
        for name in ("patience", "decay", "warmup_steps", "weight_decay", "max_grad_norm", "seed", "workers"):
            if not 0 <= getattr(self, name) < 2**32:
                raise InputError(f"--{name.replace('_', '-')} must be from 0 to {2**32 - 1}")

    def rate(self, step: int, steps_per_epoch: int, training_losses: Sequence[float]) -> float:
        """The learning rate of an update. It holds no state, so a resumed run needs none restored."""
        factor = 1.0
        if self.schedule == "cosine":
            factor = (1 + math.cos(math.pi * step / (steps_per_epoch * self.epochs))) / 2
        elif self.schedule == "exponential":
            factor = self.decay ** (step // steps_per_epoch)
        elif self.schedule == "plateau":
            factor = self.decay ** _plateaus(training_losses)
        return self.learning_rate * factor * min(1.0, (step + 1) / max(1, self.warmup_steps))


def _plateaus(losses: Sequence[float], length: int = 10) -> int:
    best, stalled, count = math.inf, 0, 0
    for loss in losses:
        best, stalled = (loss, 0) if loss < best else (best, stalled + 1)
        if stalled == length:
            stalled, count = 0, count + 1
    return count


R = TypeVar("R", bound=Recipe)


def script_parser(description: str | None, presets: Mapping[str, Recipe]) -> argparse.ArgumentParser:
    """`--data`, `--out`, `--overwrite`, `--preset` (the first is the default), and a flag for each setting."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the training data")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="an unfinished run there is resumed")
    parser.add_argument("--overwrite", action="store_true", help="start afresh, and replace an earlier run in --out")
    parser.add_argument("--push-to-hub", metavar="REPO_ID", help="publish the model when it is trained")
    parser.add_argument("--public", action="store_true", help="with --push-to-hub, which is private unless you ask")
    name, default = next(iter(presets.items()))
    parser.add_argument("--preset", choices=presets, default=name, help=f"the settings to start from (default: {name})")
    types = get_type_hints(type(default))
    for setting in fields(default):
        kind = types[setting.name]
        how: dict[str, Any] = {"type": kind, "metavar": "NAME" if kind is str else "N"}
        if kind is bool:
            how = {"action": argparse.BooleanOptionalAction}
        elif get_origin(kind) is Literal:
            how = {"choices": get_args(kind)}
        values = ", ".join(f"{name}: {getattr(preset, setting.name)}" for name, preset in presets.items())
        text = f"{setting.metadata['help']} ({values})".replace("%", "%%")
        parser.add_argument(f"--{setting.name.replace('_', '-')}", help=text, **how)
    return parser


def chosen_recipe(args: argparse.Namespace, presets: Mapping[str, R]) -> R:
    preset = presets[args.preset]
    given = {setting.name: value for setting in fields(preset) if (value := getattr(args, setting.name)) is not None}
    return replace(preset, **given)


def run_script(
    description: str | None, presets: Mapping[str, R], train: Callable[[Path, Path, R, bool], object]
) -> NoReturn:
    """The `__main__` of a script that needs no further flags: calls `train(data, out, recipe, overwrite)`."""
    args = script_parser(description, presets).parse_args()
    finish_script(args, lambda: train(args.data, args.out, chosen_recipe(args, presets), args.overwrite))


def finish_script(args: argparse.Namespace, train: Callable[[], object]) -> NoReturn:
    """Train, push if asked to, and exit."""

    def command() -> None:
        disable_progress_bars()  # one for each file of a dataset would bury the loop's
        if args.push_to_hub:
            push.check_access(args.push_to_hub)
        train()
        if args.push_to_hub and process_state().is_main_process:
            print(f"if the push fails, this repeats it: biodraft push {args.out} {args.push_to_hub}", file=sys.stderr)
            print(push.push(args.out, args.push_to_hub, args.public))

    sys.exit(exit_status(command))
