"""Keeping a corpus on disk between the passes over it."""

import os
import pickle
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar, cast

Value = TypeVar("Value")


class Spool(Mapping[str, Value]):
    """An ordered mapping with only its keys in memory. `shelve` has no order, and caps values on some systems."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._offsets: dict[str, int] = {}

    def __setitem__(self, key: str, value: Value) -> None:
        with self._path.open("ab") as file:
            self._offsets[key] = file.seek(0, os.SEEK_END)
            pickle.dump(value, file)

    def __getitem__(self, key: str) -> Value:
        offset = self._offsets[key]
        with self._path.open("rb") as file:
            file.seek(offset)
            return cast(Value, pickle.load(file))

    def __contains__(self, key: object) -> bool:
        return key in self._offsets

    def __iter__(self) -> Iterator[str]:
        return iter(self._offsets)

    def __len__(self) -> int:
        return len(self._offsets)
