"""A model or a metric as a folder that the Hugging Face libraries load without biodraft."""

import shutil
from pathlib import Path

from biodraft import checkpoints, metrics
from biodraft.documents.folders import check_vacant, replacing
from biodraft.metrics.space import write_space


def export(name: str, out: Path, overwrite: bool = False) -> dict[str, list[str]]:
    """Returns the text that the export holds, by kind, for its owner to read before sharing it."""
    check_vacant(out, overwrite, f"{name}.py" if name in metrics.NAMES else "config.json")
    if name in metrics.NAMES:
        with replacing(out) as folder:
            write_space(name, folder)
        return {}
    source = checkpoints.locate(name)
    network, processor = checkpoints.load(source)
    with replacing(out) as folder:
        checkpoints.save(folder, network, processor)
        for file in ("README.md", checkpoints.TRAINING_RECORD):
            if (source / file).exists():
                shutil.copyfile(source / file, folder / file)
    config = network.config.to_dict()
    held = {
        "labels": config.get("label_names"),
        "template": [text for texts in config.get("template", {}).values() for text in texts],
        "sentences": [
            *(
                entry[section]
                for entry in config.get("phrasebook", {}).values()
                for section in ("findings", "impression")
            ),
            *(denial["text"] for denial in config.get("denials", ())),
        ],
        "vocabulary": getattr(processor, "vocabulary", None),
    }
    return {kind: texts for kind, texts in held.items() if texts}
