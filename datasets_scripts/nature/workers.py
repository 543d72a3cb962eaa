"""An ordered parallel map that reads its input only as fast as it is used."""

import multiprocessing
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_WAITING_PER_PROCESS = 8


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], num_proc: int, uses_torch: bool = True
) -> Iterator[Result]:
    """`Pool.imap` would read all of `items` into memory first."""
    if num_proc == 1:
        yield from map(function, items)
        return
    # A forked worker need not import everything again, but neither CUDA nor OpenMP survives a fork.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" and not uses_torch else "spawn")
    threads = max(torch.get_num_threads() // num_proc, 1)
    with ProcessPoolExecutor(num_proc, context, initializer=torch.set_num_threads, initargs=(threads,)) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > _WAITING_PER_PROCESS * num_proc:
                yield waiting.popleft().result()
        for future in waiting:
            yield future.result()
