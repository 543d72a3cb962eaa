"""Downloading a large file into the cache, going on from where an earlier try stopped."""

import hashlib
import http.client
import shutil
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tqdm import tqdm

from biodraft.documents.folders import cache_folder
from biodraft.documents.services import TIMEOUT, with_retries


def download(url: str) -> Path:
    """The file has its name only once it is whole."""
    path = cache_folder("downloads") / hashlib.sha256(url.encode()).hexdigest()[:12] / url.rpartition("/")[2]
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.partial")
        with_retries(f"the download of {url}", lambda: _go_on(url, partial))
        partial.replace(path)
    return path


def _go_on(url: str, partial: Path) -> None:
    start = partial.stat().st_size if partial.exists() else 0
    try:
        reply = urlopen(Request(url, headers={"Range": f"bytes={start}-"} if start else {}), timeout=TIMEOUT)
    except HTTPError as error:
        if not (start and error.code == http.HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE):
            raise
        partial.unlink()
        return _go_on(url, partial)
    start = start if reply.status == http.HTTPStatus.PARTIAL_CONTENT else 0  # a server may ignore the range
    size = start + reply.length if reply.length is not None else None
    bar = tqdm.wrapattr(reply, "read", size, initial=start, desc=partial.stem, leave=False, disable=None)
    with reply, bar as counted, partial.open("ab" if start else "wb") as file:
        shutil.copyfileobj(counted, file)
    if size is not None and partial.stat().st_size < size:
        raise http.client.IncompleteRead(b"")
    return None
