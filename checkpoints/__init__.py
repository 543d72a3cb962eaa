"""The trained defaults, and the one loader for them and for users' checkpoints.

A bundled checkpoint stores only what was trained. Its model's `base_weights()` supplies the rest, from the base
model at the revision that its config pins.
"""

import json
import re
from pathlib import Path
from typing import Any

from biodraft.checkpoints.provenance import TrainedIds
from biodraft.documents.errors import InputError, first_line

DEFAULT_XRAY = "xray"
TRAINED_WEIGHTS = "trained.safetensors"  # not model.safetensors, which `from_pretrained` would take for the whole
TRAINING_RECORD = "training.json"


def bundled(name: str) -> Path:
    return Path(__file__).parent / name


def locate(model: str | Path) -> Path:
    """The folder of a checkpoint given as a bundled name, a folder or a Hub id."""
    folder = Path(model).expanduser()
    if isinstance(model, str) and model.isidentifier() and not (folder / "config.json").exists():
        folder = bundled(model) if (bundled(model) / "config.json").exists() else folder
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


def load(model: str | Path) -> tuple[Any, Any]:
    """A model, in full precision and ready to draft on the best device, and its processor."""
    folder = locate(model)
    from safetensors import SafetensorError
    from transformers import AutoProcessor

    from biodraft.modeling.precision import best_device
    from biodraft.modeling.quiet import quiet_loading

    try:
        with quiet_loading():
            network = _load_network(folder)
        processor = AutoProcessor.from_pretrained(folder, trust_remote_code=False)
    except (ValueError, RuntimeError, OSError, SafetensorError) as error:
        raise InputError(f"{model}: can't be loaded: {first_line(error)}") from error
    return network.to(best_device()).eval(), processor


def _load_network(folder: Path) -> Any:
    import torch
    from safetensors.torch import load_file
    from transformers import MODEL_MAPPING, AutoConfig

    import biodraft.modeling  # noqa: F401

    if not any(folder.glob("*.safetensors")):
        raise ValueError("it has no safetensors weights")
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    model_class: Any = MODEL_MAPPING[type(config)]
    if not model_class.__module__.startswith("biodraft."):
        raise ValueError(f"a {config.model_type} model is not one of biodraft's")
    options = {"config": config, "dtype": torch.float32, "output_loading_info": True}
    if (folder / TRAINED_WEIGHTS).exists():
        weights = model_class.base_weights(config) | load_file(folder / TRAINED_WEIGHTS)
        network, loading = model_class.from_pretrained(None, state_dict=weights, **options)
    else:
        network, loading = model_class.from_pretrained(folder, use_safetensors=True, **options)
    if missing := sorted(loading["missing_keys"]):
        raise ValueError(f"{len(missing)} weights are missing, such as {missing[0]}")
    return network


def save(folder: Path, network: Any, processor: Any) -> None:
    """A whole checkpoint, with the code that lets transformers load it alone."""
    from biodraft.modeling.quiet import quiet_loading

    with quiet_loading():
        network.save_pretrained(folder)
        processor.save_pretrained(folder)


def trained_ids(model: str | Path) -> TrainedIds:
    """The studies or papers that a checkpoint was trained on; none if it doesn't say."""
    record = locate(model) / TRAINING_RECORD
    return TrainedIds.from_record(json.loads(record.read_text(encoding="utf-8")) if record.exists() else {})
