"""Publishing a folder on the Hub, in one commit, so that an upload that breaks changes nothing there."""

import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, RepoCard, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id

from biodraft import __version__, checkpoints, metrics
from biodraft.checkpoints.provenance import TrainedIds
from biodraft.datasets_scripts.nature.configs import IDS_FILE
from biodraft.documents.errors import InputError, existing, first_line
from biodraft.training.hub.export import DEMO, export, held_text

_LEFT_OUT = re.compile(r"(?:^|/)(?:\.|__pycache__/)|^(?:logs|unfinished-run)/")
_WOULD_BE_LOADED = (".parquet", ".safetensors")  # an earlier push's are removed; any other file there stays
_LOGIN = "log in with `hf auth login`, or set HF_TOKEN to a token that may write"
_IU_TERMS = "the IU X-ray collection, whose licence (CC BY-NC-ND 4.0) forbids commercial use and sharing changed copies"


@dataclass(frozen=True)
class Repository:
    folder: Path
    kind: str  # "model", "dataset" or "space"

    @property
    def files(self) -> dict[str, Path]:
        found = {path.relative_to(self.folder).as_posix(): path for path in sorted(self.folder.rglob("*"))}
        return {name: path for name, path in found.items() if path.is_file() and not _LEFT_OUT.search(name)}

    def warn(self) -> None:
        for warning in self._warnings():
            print(f"warning: {warning}", file=sys.stderr)

    def _warnings(self) -> Iterator[str]:
        card = (self.folder / "README.md").read_text(encoding="utf-8")
        from_iu = "cc-by-nc-nd-4.0" in card.lower().replace(" ", "-")
        if self.kind == "dataset":
            if from_iu:
                yield f"this dataset is a changed copy of {_IU_TERMS}: keep it private"
            elif "radiographs" in card:
                yield "this dataset holds patients' films and reports"
            return
        trained = checkpoints.trained_ids(self.folder) if self.kind == "model" else TrainedIds()
        if from_iu or any(study.startswith("CXR") for study in trained.public):
            yield f"these weights come from {_IU_TERMS}"
        if trained.hashed and held_text(self.folder):
            yield "this model holds text from your own reports, which --dry-run shows: check that it names nobody"


@contextmanager
def repository(name: str | Path) -> Iterator[Repository]:
    """A folder that is a repository already, or else the export of a model, a metric or the demo."""
    folder = Path(name).expanduser()
    if name in (DEMO, *metrics.NAMES) and not (folder / "README.md").exists():
        kind = "space"
    elif name in checkpoints.BUNDLED and not (folder / "config.json").exists():
        kind = "model"
    elif (kind := _kind(existing(name))) != "model" or (folder / "requirements.txt").exists():
        yield Repository(folder, kind)
        return
    with tempfile.TemporaryDirectory() as work:
        export(name, Path(work) / "export")
        yield Repository(Path(work) / "export", kind)


def _kind(folder: Path) -> str:
    if (folder / "config.json").exists():
        return "model"
    if (folder / IDS_FILE).exists():
        raise InputError(f"{folder}: holds several datasets: push its objective and citation folders one by one")
    metadata = RepoCard.load(folder / "README.md").data if (folder / "README.md").is_file() else {}
    if not (metadata.get("configs") or metadata.get("sdk")):
        raise InputError(f"{folder}: is not a model, a dataset or a Space that biodraft wrote")
    return "dataset" if metadata.get("configs") else "space"


def check_repo_id(repo_id: str) -> None:
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise InputError(f"{repo_id}: not a repository's id, such as user/name") from error


def check_access(repo_id: str) -> None:
    """Call this before a long job that ends in a push."""
    check_repo_id(repo_id)
    if not get_token():
        raise InputError(f"{repo_id}: you have no Hub token: {_LOGIN}")
    with _hub_faults(repo_id):
        HfApi().whoami()


def push(name: str | Path, repo_id: str, public: bool = False) -> str:
    """Returns the repository's address."""
    check_repo_id(repo_id)
    with repository(name) as source:
        source.warn()
        return _upload(source, repo_id, public)


def _upload(source: Repository, repo_id: str, public: bool) -> str:
    check_access(repo_id)
    api, kind, files = HfApi(), source.kind, source.files
    with _hub_faults(repo_id):
        sdk = "gradio" if kind == "space" else None
        address = api.create_repo(repo_id, repo_type=kind, private=not public, exist_ok=True, space_sdk=sdk)
        there: Any = api.repo_info(address.repo_id, repo_type=kind)
        if not (there.private or public):
            raise InputError(f"{repo_id}: exists and is public; pass --public to push to it")
        earlier = (each.rfilename for each in there.siblings or ())
        stale = [
            CommitOperationDelete(name) for name in earlier if name not in files and name.endswith(_WOULD_BE_LOADED)
        ]
        added = [CommitOperationAdd(name, path) for name, path in files.items()]
        api.create_commit(address.repo_id, [*stale, *added], repo_type=kind, commit_message=f"biodraft {__version__}")
    return f"{address} ({'private' if there.private else 'public'})"


@contextmanager
def _hub_faults(repo_id: str) -> Iterator[None]:
    try:
        yield
    except (HfHubHTTPError, httpx2.HTTPError, OSError, RuntimeError) as error:
        if getattr(getattr(error, "response", None), "status_code", 0) in (401, 403):
            raise InputError(f"{repo_id}: the Hub refused your token: {_LOGIN}") from error
        cause = first_line(error.__cause__ or error)
        raise OSError(f"{repo_id}: the push failed, and changed no file there; repeat it to go on: {cause}") from error
