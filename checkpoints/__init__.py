"""The trained defaults, and the one loader for them and for users' checkpoints.

A bundled checkpoint stores only what was trained. Its model's `base_weights()` supplies the rest, from the base
model at the revision that its config pins.
"""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from biodraft.checkpoints.provenance import TrainedIds
from biodraft.documents.errors import InputError, first_line

DEFAULT_XRAY = "xray"
DEFAULT_WRITER = "writer"
BUNDLED = (DEFAULT_XRAY, DEFAULT_WRITER, "tmrgm", "extractor")
FETCH = "`biodraft fetch` downloads the base models, once there is a network"
TRAINED_WEIGHTS = "trained.safetensors"  # not model.safetensors, which `from_pretrained` would take for the whole
TRAINING_RECORD = "training.json"

_LOADING = threading.Lock()


def bundled(name: str) -> Path:
    return Path(__file__).parent / name


def locate(model: str | Path) -> Path:
    """The folder of a checkpoint given as a bundled name, a folder or a Hub id."""
    folder = Path(model).expanduser()
    if model in BUNDLED and not (folder / "config.json").exists():
        folder = bundled(str(model))
    if not folder.exists():
        if folder.parent.is_dir() or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", str(model)):
            raise InputError(f"{model}: no such model folder")
        folder = _download(str(model))
    if not (folder / "config.json").is_file():
        raise InputError(f"{model}: not a model folder, since it has no config.json")
    return folder


def _download(repo_id: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(repo_id, allow_patterns=["*.json", "*.safetensors"]))
    except OSError as error:
        raise InputError(f"{repo_id}: no such folder, and the Hub did not supply it: {first_line(error)}") from error


def model_type(model: str | Path) -> str:
    folder = locate(model)
    with _loading(model):
        return str(json.loads((folder / "config.json").read_bytes()).get("model_type"))


def load(model: str | Path) -> tuple[Any, Any]:
    """A model, in full precision and ready to draft on the best device, and its processor."""
    folder = locate(model)
    from transformers import AutoProcessor

    with _loading(model):
        return _load_network(folder), AutoProcessor.from_pretrained(folder, trust_remote_code=False)


def load_shared(model: str | Path) -> tuple[Any, Any]:
    """As `load`, but kept between calls until the folder is trained or calibrated anew. Leave the model unchanged."""
    folder = locate(model).resolve()
    with _LOADING:
        return _kept(model, folder, (folder / "config.json").stat().st_mtime_ns)


@lru_cache(maxsize=2)  # a model of each half
def _kept(model: str | Path, folder: Path, modified: int) -> tuple[Any, Any]:
    return load(model)


def load_network(model: str | Path) -> Any:
    folder = locate(model)
    with _loading(model):
        return _load_network(folder)


@contextmanager
def _loading(model: str | Path) -> Iterator[None]:
    from safetensors import SafetensorError

    from biodraft.modeling.quiet import quiet_loading

    try:
        with quiet_loading():
            yield
    except (ValueError, RuntimeError, OSError, SafetensorError) as error:
        raise InputError(f"{model}: can't be loaded: {first_line(error)}") from error


def _load_network(folder: Path) -> Any:
    import torch
    from safetensors.torch import load_file
    from transformers import MODEL_MAPPING, AutoConfig

    from biodraft.modeling.format_version import refuse_newer  # importing it registers the models
    from biodraft.modeling.precision import best_device

    if not any(folder.glob("*.safetensors")):
        raise ValueError("it has no safetensors weights")
    refuse_newer(SimpleNamespace(**json.loads((folder / "config.json").read_bytes())))  # it may be of an unknown kind
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    model_class: Any = MODEL_MAPPING[type(config)]
    if not model_class.__module__.startswith("biodraft."):
        raise ValueError(f"a {config.model_type} model is not one of biodraft's")
    options = {"config": config, "dtype": torch.float32, "output_loading_info": True, "use_kernels": False}
    if (folder / TRAINED_WEIGHTS).exists():
        weights = base_weights(model_class, config) | load_file(folder / TRAINED_WEIGHTS)
        network, loading = model_class.from_pretrained(None, state_dict=weights, **options)
    else:
        network, loading = model_class.from_pretrained(folder, use_safetensors=True, **options)
    if missing := sorted(loading["missing_keys"]):
        raise ValueError(f"{len(missing)} weights are missing, such as {missing[0]}")
    return network.to(best_device()).eval()


def base_weights(model_class: Any, config: Any) -> Any:
    from biodraft.modeling.quiet import cached_first

    try:
        return cached_first(lambda: model_class.base_weights(config))
    except (OSError, RuntimeError) as error:
        raise OSError(f"its base model is not at hand ({FETCH}): {first_line(error)}") from error


def save(folder: Path, network: Any, processor: Any = None) -> None:
    """A whole checkpoint, with the code that lets transformers load it alone."""
    from biodraft.modeling.format_version import FORMAT_VERSION
    from biodraft.modeling.quiet import quiet_loading

    network.config.format_version = FORMAT_VERSION
    if network.config.model_type == "citation_transformer":
        network.config.auto_map = {"AutoModelForSeq2SeqLM": "modeling_citation_transformer.CitationTransformer"}
    with quiet_loading():
        network.save_pretrained(folder)
        if processor is not None:
            processor.save_pretrained(folder)


def trained_ids(model: str | Path) -> TrainedIds:
    """The studies or papers that a checkpoint was trained on; none if it doesn't say."""
    record = locate(model) / TRAINING_RECORD
    return TrainedIds.from_record(json.loads(record.read_text(encoding="utf-8")) if record.exists() else {})
