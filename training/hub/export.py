"""A model, a metric or the demo as a complete Hub repository."""

import json
import shutil
from pathlib import Path
from typing import Any

from biodraft import checkpoints, metrics
from biodraft.documents.errors import InputError
from biodraft.documents.folders import check_vacant, replacing
from biodraft.metrics.space import write_space
from biodraft.metrics.standalone import flattened, libraries, source_file
from biodraft.training.hub.kinds import KINDS

DEMO = "demo"
_DEMO_FILES = ("README.md", "app.py", "requirements.txt")
_DEMO_PACKAGES = ("checkpoints", "documents", "drafting", "modeling", "spaces_demo")


def export(name: str | Path, out: Path, overwrite: bool = False) -> None:
    if name == DEMO or name in metrics.NAMES:
        check_vacant(out, overwrite, "biodraft" if name == DEMO else f"{name}.py")
        with replacing(out) as folder:
            _write_demo(folder) if name == DEMO else write_space(str(name), folder)
        return
    source = checkpoints.locate(name)
    check_vacant(out, overwrite, "config.json")
    with replacing(out) as folder:
        _write_model(source, folder)


def _write_model(source: Path, folder: Path) -> None:
    from biodraft.training.hub.cards import model_card

    if (kind := KINDS.get(checkpoints.model_type(source))) is None:
        raise InputError(f"{source}: is not a model that biodraft exports")
    network, processor = checkpoints.load(source)
    network.config.custom_pipelines = {kind.task: {"impl": kind.pipeline, "pt": ["AutoModel"]}}
    checkpoints.save(folder, network, processor)
    for module, code in flattened(Path(__file__).with_name(f"{kind.pipeline.partition('.')[0]}.py")).items():
        (folder / f"{module}.py").write_text(code, encoding="utf-8")
    requirements = libraries(file.read_text(encoding="utf-8") for file in folder.glob("*.py"))
    (folder / "requirements.txt").write_text("".join(f"{each}\n" for each in requirements), encoding="utf-8")
    card = model_card(source, kind, network.config.to_dict(), requirements)
    (folder / "README.md").write_text(card, encoding="utf-8")
    if (source / checkpoints.TRAINING_RECORD).exists():
        shutil.copyfile(source / checkpoints.TRAINING_RECORD, folder / checkpoints.TRAINING_RECORD)


def _write_demo(folder: Path) -> None:
    """The package goes along as a folder: a Space installs its requirements before it has its own files."""
    (folder / "biodraft").mkdir()
    shutil.copyfile(source_file("biodraft"), folder / "biodraft" / "__init__.py")
    for package in _DEMO_PACKAGES:
        home = source_file(f"biodraft.{package}").parent
        shutil.copytree(home, folder / "biodraft" / package, ignore=shutil.ignore_patterns("__pycache__"))
    for file in _DEMO_FILES:
        (folder / "biodraft" / "spaces_demo" / file).rename(folder / file)


def held_text(folder: Path) -> dict[str, list[str]]:
    """The text from its training data that a model's folder holds, by kind, for its owner to read before sharing."""
    config, processor = _settings(folder / "config.json"), _settings(folder / "processor_config.json")
    phrases = [entry[part] for entry in config.get("phrasebook", {}).values() for part in ("findings", "impression")]
    held = {
        "labels": config.get("label_names"),
        "template": [text for texts in config.get("template", {}).values() for text in texts],
        "sentences": [*phrases, *(denial["text"] for denial in config.get("denials", ()))],
        "vocabulary": processor.get("vocabulary"),
    }
    return {kind: texts for kind, texts in held.items() if texts}


def _settings(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.exists() else {}
