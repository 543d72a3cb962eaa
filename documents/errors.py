"""The error that every layer raises for a fault that the user can mend."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path


class InputError(ValueError):
    """Bad input. The message is one line that names the file or value, and the cause."""


def existing(path: str | Path) -> Path:
    """Return `path` once it is known to exist."""
    found = Path(path).expanduser()
    if not found.exists():
        raise InputError(f"{path}: no such file or folder")
    return found


def first_line(error: BaseException) -> str:
    """A library's error, cut to fit in a one-line message."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def exit_status(command: Callable[[], int | None]) -> int:
    """Run a command, and turn the faults that need no traceback into one line and an exit status."""
    try:
        return command() or 0
    except InputError as error:
        print(f"biodraft: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if not (cause := _lack_of_space(error) or (isinstance(error, OSError) and first_line(error))):
            raise
        print(f"biodraft: {cause}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("biodraft: interrupted", file=sys.stderr)
        return 130


def _lack_of_space(error: BaseException | None) -> str:
    """torch, safetensors and datasets each wrap it in an error of their own."""
    while error is not None:
        if found := re.search("No space left on device|Disk quota exceeded|File too large", str(error)):
            return f"{found[0]}: make room, then repeat the command to go on"
        error = error.__cause__ or error.__context__
    return ""
