"""The one training loop.

An update always covers the same `batch_size` examples, however many ranks and accumulation steps share it, and each
piece's loss is weighted by its part of the whole. So the weights don't depend on the hardware, and no example is
dropped or repeated to even out the ranks. Every random draw is seeded by its place in the run, so a run that was
stopped, even inside an epoch, goes on as if it hadn't been.
"""

import hashlib
import math
import os
import signal
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.state import AcceleratorState
from accelerate.tracking import get_available_trackers
from accelerate.utils import gather_object, send_to_device, set_seed
from torch import Tensor, nn
from torch.utils.data import DataLoader
from tqdm.auto import tqdm

from biodraft.checkpoints import trained_ids
from biodraft.checkpoints.provenance import TrainedIds
from biodraft.documents.errors import InputError
from biodraft.modeling.precision import mixed_precision, process_state
from biodraft.training.recipe import Recipe
from biodraft.training.run_folder import RunFolder

# These change how a run is computed, not what it computes, so a run may resume with others.
_HARDWARE_SETTINGS = ("accumulation", "precision", "tracker", "workers")
SAVE_EVERY = 600  # seconds, inside a long epoch


class Examples(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Any: ...


@dataclass(frozen=True)
class Task:
    """What a script gives the loop. Call `set_seed(recipe.seed)` before building the model."""

    model: nn.Module  # `model(**collate(examples)).loss` is a mean over the examples, weighted by `weight`
    train: Examples
    validation: Examples
    collate: Callable[[list[Any]], Mapping[str, Any]]
    save: Callable[[Path], object]  # called once, on the main rank, with the selected weights in place
    trained_ids: Iterable[str]  # studies or papers, for evaluation's warning of overlap
    weight: Callable[[Any], float] | None = None  # an example's count in the loss's mean, such as its tokens; else 1
    score: Callable[[Tensor], float] | None = None  # from validation's `logits`, to maximise; else minus its loss
    private: bool = False  # keep `trained_ids` only as salted hashes
    init: str = ""  # the checkpoint that the model started from, whose ids it has seen too


def train(task: Task, recipe: Recipe, run: RunFolder) -> list[dict[str, float]]:
    """Train, or resume, and save the epoch that was best on validation. Returns each epoch's figures."""
    if not len(task.train) or not len(task.validation):
        raise InputError("training needs at least one training and one validation example")
    if recipe.tracker not in (trackers := [*map(str, get_available_trackers()), "none"]):
        raise InputError(f"--tracker {recipe.tracker}: not installed; choose from {', '.join(trackers)}")
    run.check()
    with _termination() as terminated:
        return _Training(task, recipe, run, terminated).complete()


class _Training:
    def __init__(self, task: Task, recipe: Recipe, run: RunFolder, terminated: threading.Event) -> None:
        self.task, self.recipe, self.run, self.terminated = task, recipe, run, terminated
        self.steps_per_epoch = math.ceil(len(task.train) / recipe.batch_size)
        self.weights = _weights(task, task.train)
        self.trained_ids = sorted(set(task.trained_ids))
        self.identity = {name: value for name, value in asdict(recipe).items() if name not in _HARDWARE_SETTINGS}
        self.identity["dataset"] = hashlib.sha256(repr((len(task.train), self.trained_ids)).encode()).hexdigest()
        state = run.load_state(self.identity)

        AcceleratorState._reset_state()  # or a second run in this process would inherit the first one's precision
        precision = mixed_precision(process_state().device) if recipe.precision == "auto" else recipe.precision
        self.accelerator = Accelerator(
            mixed_precision=precision,
            log_with=None if recipe.tracker == "none" else recipe.tracker,
            project_dir=run.logs,
            kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
        )
        task.model.to(self.accelerator.device)
        trainable = [parameter for parameter in task.model.parameters() if parameter.requires_grad]
        optimizer = torch.optim.AdamW(trainable, recipe.learning_rate, weight_decay=recipe.weight_decay, fused=True)
        self.model, self.optimizer = self.accelerator.prepare(task.model, optimizer)

        self.history: list[dict[str, float]] = []
        self.best: dict[str, Tensor] = {}
        self.step, self.loss_sum = 0, 0.0  # within the current epoch
        self.saved_at = time.monotonic()
        if state:
            self.history, self.best = state["history"], state["best"]
            self.step, self.loss_sum = state["step"], state["loss_sum"]
            task.model.load_state_dict(state["latest"], strict=False)
            self.optimizer.load_state_dict(state["optimizer"])
            if self.accelerator.scaler and state["scaler"]:
                self.accelerator.scaler.load_state_dict(state["scaler"])
            self._say(f"resuming at {self._position()}")

    def complete(self) -> list[dict[str, float]]:
        accelerator, task = self.accelerator, self.task
        accelerator.wait_for_everyone()  # every rank has looked at the folder before it changes
        if accelerator.is_main_process:
            self.run.start()
        accelerator.init_trackers("biodraft", asdict(self.recipe))
        while not self._done():
            self._epoch(len(self.history))
        for tracker in accelerator.trackers:
            tracker.finish()
        accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)
        task.model.load_state_dict(self.best, strict=False)
        task.model.eval()
        if accelerator.is_main_process:
            record = {"recipe": asdict(self.recipe), "selected_epoch": self._best_epoch() + 1, "history": self.history}
            earlier = trained_ids(task.init) if task.init else TrainedIds()
            self.run.finish(task.save, record | earlier.adding(self.trained_ids, task.private).to_record())
            self._say(f"saved epoch {record['selected_epoch']} in {self.run.path}")
        accelerator.wait_for_everyone()
        accelerator.free_memory()
        return self.history

    def _best_epoch(self) -> int:
        return max(range(len(self.history)), key=lambda epoch: _or_worst(self.history[epoch]["score"]))

    def _done(self) -> bool:
        epochs = len(self.history)
        return epochs >= self.recipe.epochs or (epochs > 0 and 0 < self.recipe.patience < epochs - self._best_epoch())

    def _epoch(self, epoch: int) -> None:
        self._fit(epoch)
        figures = {"training_loss": self.loss_sum / float(self.weights.sum())} | self._validate()
        self.history.append(figures)
        self.step, self.loss_sum = 0, 0.0
        if self._best_epoch() == epoch:
            self.best = _changing_weights(self.task.model)
        self.accelerator.log(figures, step=epoch + 1)
        self._save_state()
        self._say(f"epoch {epoch + 1}: " + ", ".join(f"{name} {value:.4f}" for name, value in figures.items()))

    def _fit(self, epoch: int) -> None:
        accelerator, recipe = self.accelerator, self.recipe
        shuffler = torch.Generator().manual_seed(self._seed("order"))
        batches = torch.randperm(len(self.task.train), generator=shuffler).split(recipe.batch_size)[self.step :]
        loaded = self._load(self.task.train, [piece for batch in batches for piece in self._share(batch)])
        losses = [figures["training_loss"] for figures in self.history]
        self.model.train()
        hidden = None if accelerator.is_local_main_process else True
        title, steps = f"epoch {epoch + 1}/{recipe.epochs}", self.steps_per_epoch
        with tqdm(batches, title, total=steps, initial=self.step, leave=False, disable=hidden) as bar:
            for batch in bar:
                for group in self.optimizer.param_groups:
                    group["lr"] = recipe.rate(epoch * steps + self.step, steps, losses)
                self._after_update(self._update(batch, loaded))

    def _update(self, batch: Tensor, loaded: Iterator[Mapping[str, Any]]) -> float:
        """Returns this rank's part of the batch's summed loss."""
        accelerator, share = self.accelerator, self._share(batch)
        total = torch.zeros((), device=accelerator.device)
        for piece, inputs in zip(share, islice(loaded, len(share)), strict=True):
            set_seed(self._seed("dropout", piece.tolist()))
            with nullcontext() if piece is share[-1] else accelerator.no_sync(self.model):
                loss = self.model(**inputs).loss * float(self.weights[piece].sum())
                # Gradients are averaged over the ranks, and we want their sum.
                accelerator.backward(loss * accelerator.num_processes / float(self.weights[batch].sum()))
            total += loss.detach()
        if self.recipe.max_grad_norm:
            accelerator.clip_grad_norm_(self.model.parameters(), self.recipe.max_grad_norm)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return float(total)

    def _after_update(self, own_loss: float) -> None:
        """The ranks pool what they know, so that all of them stop at the same update."""
        own = [own_loss, self.terminated.is_set(), time.monotonic() - self.saved_at > SAVE_EVERY]
        pooled = self.accelerator.reduce(torch.tensor(own, device=self.accelerator.device), "sum")
        loss, terminated, overdue = pooled.tolist()
        if not math.isfinite(loss):
            raise InputError(f"the loss diverged at {self._position()}: lower --learning-rate")
        self.step, self.loss_sum = self.step + 1, self.loss_sum + loss
        if terminated or overdue:
            self._save_state()
        if terminated:
            self._say(f"stopped at {self._position()}: repeat the command, without --overwrite, to go on")
            self.accelerator.wait_for_everyone()  # a launcher kills the other ranks once one has left
            raise SystemExit(128 + signal.SIGTERM)

    def _save_state(self) -> None:
        self.saved_at = time.monotonic()
        if self.accelerator.is_main_process:
            scaler = self.accelerator.scaler
            self.run.save_state(
                {
                    "identity": self.identity,
                    "history": self.history,
                    "step": self.step,
                    "loss_sum": self.loss_sum,
                    "latest": _changing_weights(self.task.model),
                    "best": self.best,
                    "optimizer": self.optimizer.state_dict(),
                    "scaler": scaler and scaler.state_dict(),
                }
            )

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        task = self.task
        task.model.eval()
        weights = _weights(task, task.validation)
        batches = torch.arange(len(task.validation)).split(self.recipe.batch_size)
        pieces = [piece for batch in batches for piece in self._share(batch) if len(piece)]
        results = []
        for piece, inputs in zip(pieces, self._load(task.validation, pieces), strict=True):
            output = task.model(**inputs)
            logits = output.logits.float().cpu() if task.score else None
            results.append((int(piece[0]), float(output.loss) * float(weights[piece].sum()), logits))
        _, losses, all_logits = zip(*sorted(gather_object(results), key=lambda result: result[0]), strict=True)
        loss = sum(losses) / float(weights.sum())
        return {"validation_loss": loss, "score": float(task.score(torch.cat(all_logits))) if task.score else -loss}

    def _share(self, batch: Tensor) -> list[Tensor]:
        """This rank's pieces of a batch. With none it gets an empty one, since it must still join the update."""
        mine = batch.tensor_split(self.accelerator.num_processes)[self.accelerator.process_index]
        return [piece for piece in mine.tensor_split(self.recipe.accumulation) if len(piece)] or [mine]

    def _load(self, examples: Examples, pieces: list[Tensor]) -> Iterator[Mapping[str, Any]]:
        indices = [piece.tolist() or [0] for piece in pieces]  # an empty piece runs a stand-in, at weight 0
        jobs: Any = [(self._seed("collate", piece), piece) for piece in indices]
        loader = DataLoader(
            jobs,
            batch_size=None,
            collate_fn=partial(_collated, examples, self.task.collate),
            num_workers=self.recipe.workers,
            worker_init_fn=_leave_process_group,
        )
        return (send_to_device(inputs, self.accelerator.device) for inputs in loader)

    def _seed(self, *purpose: object) -> int:
        return zlib.crc32(repr((self.recipe.seed, len(self.history), purpose)).encode())

    def _position(self) -> str:
        return f"epoch {len(self.history) + 1}, update {self.step} of {self.steps_per_epoch}"

    def _say(self, message: str) -> None:
        if self.accelerator.is_main_process:
            print(message, file=sys.stderr)


@contextmanager
def _termination() -> Iterator[threading.Event]:
    """An event that SIGTERM sets, instead of ending the process."""
    event = threading.Event()
    if threading.current_thread() is not threading.main_thread():  # only that one can take signals
        yield event
        return
    previous = signal.signal(signal.SIGTERM, lambda *_: event.set())
    try:
        yield event
    finally:
        signal.signal(signal.SIGTERM, previous)


def _leave_process_group(worker: int) -> None:
    """Launchers signal a rank's whole group, and a loader that died of it would take the rank down unsaved."""
    if sys.platform != "win32":
        os.setpgid(0, 0)


def _collated(examples: Examples, collate: Callable[[list[Any]], Any], job: Any) -> Any:
    seed, indices = job
    set_seed(seed)
    return collate([examples[index] for index in indices])


def _or_worst(score: float) -> float:
    return -math.inf if math.isnan(score) else score


def _weights(task: Task, examples: Examples) -> Tensor:
    if task.weight is None:
        return torch.ones(len(examples))
    return torch.tensor([task.weight(examples[index]) for index in range(len(examples))], dtype=torch.float32)


def _changing_weights(model: nn.Module) -> dict[str, Tensor]:
    frozen = {name for name, parameter in model.named_parameters(remove_duplicate=False) if not parameter.requires_grad}
    return {name: weight.to("cpu", copy=True) for name, weight in model.state_dict().items() if name not in frozen}
