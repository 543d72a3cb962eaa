"""Loading a model without the bars, reports and needless requests that the libraries make on the way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from huggingface_hub import constants
from transformers.utils import logging

Loaded = TypeVar("Loaded")


@contextmanager
def quiet_loading() -> Iterator[None]:
    """We drop a base model's top layers on purpose, and check for missing weights ourselves."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda factory, args, options: factory(*args, **options | {"disable": True}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(verbosity)


def cached_first(load: Callable[[], Loaded]) -> Loaded:
    """Ask the Hub only if the cache can't serve `load`. With no network, each request is retried for half a minute."""
    with quiet_loading():
        was_offline, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
        try:
            with suppress(OSError, RuntimeError, ValueError):
                return load()
        finally:
            constants.HF_HUB_OFFLINE = was_offline
        return load()
