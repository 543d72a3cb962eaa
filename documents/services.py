"""What the clients of web services share: trying again, and saying why that did not help."""

import errno
import http.client
import os
from collections.abc import Callable
from typing import TypeVar
from urllib.error import HTTPError

import tenacity

from biodraft.documents.errors import first_line

ATTEMPTS = 4
FIRST_PAUSE = 1.0  # seconds; each pause is twice the one before
LONGEST_PAUSE = 60.0
TIMEOUT = 60.0

Reply = TypeVar("Reply")
# A ValueError is a reply that was cut, or that holds an error in place of the answer.
_FAULTS = (OSError, http.client.HTTPException, ValueError)
_DISK_FAULTS = (errno.ENOSPC, errno.EFBIG)


class ServiceError(OSError):
    """A service gave no usable answer. The message is one line, with the last cause."""


def with_retries(service: str, request: Callable[[], Reply]) -> Reply:
    """Call `request`, which fetches and parses a reply, until it works or can't."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=_pause,
        reraise=True,
    )
    try:
        return retrying(request)
    except _FAULTS as error:
        cause = _cause(error)
        if key := os.environ.get("NCBI_API_KEY"):
            cause = cause.replace(key, "<API key>")  # NCBI quotes a key that it rejects
        tried = f" after {ATTEMPTS} attempts" if _may_pass(error) else ""
        raise ServiceError(f"{service} failed{tried}: {cause}") from None


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, HTTPError):
        return error.code == 429 or error.code >= 500
    return isinstance(error, _FAULTS) and getattr(error, "errno", 0) not in _DISK_FAULTS


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.headers.get("Retry-After", "") if isinstance(error, HTTPError) else ""
    return min(float(asked) if asked.isdigit() else FIRST_PAUSE * 2.0 ** (state.attempt_number - 1), LONGEST_PAUSE)


def _cause(error: Exception) -> str:
    if isinstance(error, HTTPError):
        explained = error.headers.get_content_type() == "application/json"
        detail = " ".join(error.read(2000).decode(errors="replace").split()) if explained else ""
        return f"HTTP {error.code} {error.reason} {detail}".strip()
    if isinstance(error, http.client.IncompleteRead):
        return "the reply was cut short"
    if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
        return first_line(error)
    if isinstance(error, OSError):
        return f"no connection ({getattr(error, 'reason', None) or first_line(error)})"
    return first_line(error)
