"""Writing output folders so that a failure loses nothing."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from biodraft.documents.errors import InputError


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("BIODRAFT_CACHE") or platformdirs.user_cache_dir("biodraft")) / name


def check_vacant(folder: Path, overwrite: bool, ours: str) -> None:
    """Refuse to write over anything unasked, and over anything but our own output (it holds `ours`) even if asked."""
    if not folder.exists() and (old := _aside(folder, "old")).exists():  # a replacement was killed halfway
        old.rename(folder)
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
    new, old = _aside(folder, "partial"), _aside(folder, "old")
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


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Yield a name to write to, which takes the place of `path` only if the block completes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _aside(folder: Path, suffix: str) -> Path:
    return folder.resolve().with_name(f".{folder.resolve().name}.{suffix}")
