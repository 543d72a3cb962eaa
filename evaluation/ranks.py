"""Sharing a model's work among the ranks of `accelerate launch`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from accelerate.utils import gather_object
from tqdm import tqdm

from biodraft.modeling.precision import process_state

Item = TypeVar("Item")
Result = TypeVar("Result")


def across_ranks(
    work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item], batch_size: int, title: str
) -> list[Result]:
    """Every item's result, once and in order, on every rank. The batches are the same for any number of ranks."""
    state = process_state()
    starts = range(0, len(items), batch_size)[state.process_index :: state.num_processes]
    bar = tqdm(starts, title, unit=" batches", leave=False, disable=None if state.is_local_main_process else True)
    done = gather_object([(start, work(items[start : start + batch_size])) for start in bar])
    return [result for _, results in sorted(done, key=lambda batch: batch[0]) for result in results]
