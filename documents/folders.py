"""Writing output folders so that a failure loses nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from biodraft.documents.errors import InputError


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("BIODRAFT_CACHE") or platformdirs.user_cache_dir("biodraft")) / name


def check_vacant(folder: Path, overwrite: bool, ours: str) -> None:
    """Refuse to write over anything unasked, and over anything but our own output (it holds `ours`) even if asked."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, not a folder")
    if not folder.exists() or not any(folder.iterdir()):
        return
    if not any(folder.glob(ours)):
        raise InputError(f"{folder}: holds other files; choose a new or empty folder")
    if not overwrite:
        raise InputError(f"{folder}: holds an earlier result; pass --overwrite to replace it")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` only if the block completes."""
    folder = folder.resolve()
    new, old = (folder.with_name(f".{folder.name}.{suffix}") for suffix in ("partial", "old"))
    shutil.rmtree(new, ignore_errors=True)
    new.mkdir(parents=True)
    try:
        yield new
        if folder.exists():
            shutil.rmtree(old, ignore_errors=True)
            folder.rename(old)
        new.rename(folder)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(new, ignore_errors=True)
