"""Built datasets on disk: Parquet files and a card, which `load_dataset` opens without biodraft."""

import hashlib
import math
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from datasets import Dataset, load_dataset
from huggingface_hub import DatasetCard, DatasetCardData

from biodraft.documents.errors import InputError, existing
from biodraft.documents.folders import replacing

FORMAT_VERSION = 1
SHARD_BYTES = 500_000_000
SPLITS = ("train", "validation", "test")


def write_dataset(
    out: Path,
    configs: Mapping[str, Mapping[str, Dataset]],
    card: str,
    metadata: Mapping[str, Any],
    files: Iterable[Path] = (),
) -> None:
    """Replace `out` with the splits of each config, the first being the default, and copy `files` beside them."""
    with replacing(out) as folder:
        entries = [entry for name, splits in configs.items() if (entry := _write_config(folder, name, splits))]
        if not entries:
            raise InputError(f"{out}: nothing to write, since no row passed the filters")
        entries[0]["default"] = True
        front_matter = DatasetCardData(**metadata, biodraft_format=FORMAT_VERSION, configs=entries).to_yaml()
        (folder / "README.md").write_text(f"---\n{front_matter}\n---\n\n{card}", encoding="utf-8")
        for file in files:
            shutil.copy(file, folder)


def _write_config(folder: Path, name: str, splits: Mapping[str, Dataset]) -> dict[str, Any] | None:
    digest, data_files = hashlib.sha256(), []
    for split, rows in splits.items():
        if not len(rows):  # `load_dataset` fails on a whole config if one of its splits is empty
            print(f"warning: {name} has no {split} rows, so that split is left out", file=sys.stderr)
            continue
        (folder / name).mkdir(exist_ok=True)
        shards = min(len(rows), math.ceil(rows.data.nbytes / SHARD_BYTES))
        for index in range(shards):
            path = folder / name / f"{split}-{index:05d}.parquet"
            rows.shard(shards, index).to_parquet(path)
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        data_files.append({"split": split, "path": f"{name}/{split}-*.parquet"})
    if not data_files:
        return None
    # `load_dataset` keys its cache on the front matter, not on the files: the hash makes a rebuild show.
    return {"config_name": name, "description": f"sha256:{digest.hexdigest()}", "data_files": data_files}


def config_splits(folder: str | Path) -> dict[str, list[str]]:
    """The splits of each config of a built dataset, the default config first."""
    card = existing(folder) / "README.md"
    metadata = DatasetCard.load(card).data if card.is_file() else {}
    if (version := metadata.get("biodraft_format", 1)) > FORMAT_VERSION:
        raise InputError(
            f"{folder}: its format is version {version}, and this biodraft reads up to {FORMAT_VERSION}: upgrade it"
        )
    if not (entries := metadata.get("configs")):
        raise InputError(f"{folder}: not a dataset built by `biodraft data`")
    return {entry["config_name"]: [files["split"] for files in entry["data_files"]] for entry in entries}


def load_split(folder: str | Path, config: str, split: str, sample: int = 0) -> Dataset:
    """With `sample`, a fixed random choice of that many rows."""
    available = config_splits(folder)
    if config not in available:
        raise InputError(f"{folder}: has no config {config!r}, only {', '.join(available)}")
    if split not in available[config]:
        raise InputError(f"{folder}: config {config!r} has no {split} rows")
    rows = load_dataset(str(existing(folder).resolve()), config, split=split)
    return rows.shuffle(seed=0, keep_in_memory=True).take(sample) if 0 < sample < len(rows) else rows
