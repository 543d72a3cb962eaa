"""A build's working folder, which keeps the slow steps' results so that a stopped build goes on."""

import hashlib
import pickle
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from biodraft import __version__
from biodraft.documents.errors import InputError
from biodraft.documents.folders import replacing_file

Result = TypeVar("Result")


@dataclass(frozen=True)
class Remembered(Generic[Result]):
    """A function that is called once for each distinct input, in this build or an earlier try at it."""

    function: Callable[[Any], Result]
    folder: Path
    identity: str

    def __call__(self, item: Any) -> Result:
        key = hashlib.sha256(f"{__version__} {self.identity} {item!r}".encode(errors="backslashreplace")).hexdigest()
        path = self.folder / key[:2] / key
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return cast(Result, pickle.loads(path.read_bytes()))
        result = self.function(item)
        with replacing_file(path) as partial:
            partial.write_bytes(pickle.dumps(result))
        return result


@dataclass(frozen=True)
class Workspace:
    folder: Path

    @property
    def scratch(self) -> Path:
        """Empty at the start of each try: a `datasets` cache that was kept would answer with its old rows."""
        return self.folder / "scratch"

    def remembered(self, function: Callable[[Any], Result], identity: str) -> Remembered[Result]:
        """`identity` names the function, and whatever else than its input changes its result."""
        return Remembered(function, self.folder / "done", identity)


@contextmanager
def workspace(out: Path) -> Iterator[Workspace]:
    """A folder beside `out`, which is removed once the build is complete."""
    work = Workspace(out.resolve().with_name(f"{out.resolve().name}.unfinished-build"))
    if work.folder.exists() and not {each.name for each in work.folder.iterdir()} <= {"scratch", "done"}:
        raise InputError(f"{work.folder}: holds other files, and the build needs that name")
    if (work.folder / "done").exists():
        print(f"going on from the work in {work.folder}", file=sys.stderr)
    shutil.rmtree(work.scratch, ignore_errors=True)
    work.scratch.mkdir(parents=True)
    try:
        yield work
        shutil.rmtree(work.folder, ignore_errors=True)
    finally:
        shutil.rmtree(work.scratch, ignore_errors=True)
        with suppress(OSError):
            work.folder.rmdir()  # only if no work was done
