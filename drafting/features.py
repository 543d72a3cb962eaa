"""A dataset's images as a backbone's features, computed once and kept on disk.

With a frozen backbone, encoding is nearly all the cost of training or scoring an X-ray model.
"""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from tqdm.auto import tqdm

from biodraft.documents.folders import cache_folder, replacing_file
from biodraft.documents.radiograph import parse_radiograph
from biodraft.modeling.precision import process_state
from biodraft.modeling.tmrgm.drafts import Draft
from biodraft.modeling.tmrgm.studies import pad_views

BATCH_SIZE = 16


def stored_images(rows: datasets.Dataset) -> datasets.Dataset:
    """The rows with each image left as its file's bytes, for `row_images`."""
    return rows.cast_column("images", datasets.List(datasets.Image(decode=False)))


def row_images(row: dict[str, Any]) -> list[Image.Image]:
    """The distinct images, through the same reader as a user's files."""
    return [parse_radiograph(row["id"], content).image for content in _distinct(row)]


def _distinct(row: dict[str, Any]) -> list[bytes]:
    return list(dict.fromkeys(image["bytes"] for image in row["images"]))


class RowFeatures:
    """`features[i]` is row i's [views, regions, channels]. Images not yet in the cache are encoded on creation."""

    def __init__(self, model: Any, processor: Any, rows: datasets.Dataset) -> None:
        folder = cache_folder("features") / _signature(model, processor)
        folder.mkdir(parents=True, exist_ok=True)
        self.files: list[list[Path]] = []
        self._rows = stored_images(rows).select_columns(["id", "images"])
        for row in tqdm(self._rows, "encoding", leave=False, disable=None):
            files = [folder / f"{hashlib.sha256(content).hexdigest()}.npy" for content in _distinct(row)]
            if not all(file.exists() for file in files):
                _encode(model, processor, row_images(row), files)
            self.files.append(files)

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, row: int) -> Tensor:
        return torch.from_numpy(np.stack([np.load(file) for file in self.files[row]])).float()

    def images(self, row: int) -> list[Image.Image]:
        return row_images(self._rows[row])

    def batches(self, device: torch.device) -> Iterator[tuple[Tensor, Tensor]]:
        """Padded features, and the mask of real views."""
        for batch in torch.arange(len(self)).split(BATCH_SIZE):
            yield pad_views([self[row].to(device) for row in batch.tolist()])


def shared_features(model: Any, processor: Any, rows: datasets.Dataset) -> RowFeatures:
    """`RowFeatures`, with each rank encoding its share of the images first. Every rank must call it."""
    if (state := process_state()).num_processes > 1:
        RowFeatures(model, processor, rows.select(range(len(rows))[state.process_index :: state.num_processes]))
        state.wait_for_everyone()
    return RowFeatures(model, processor, rows)


def draft_rows(model: Any, processor: Any, rows: datasets.Dataset) -> list[Draft]:
    features = shared_features(model, processor, rows)
    drafts = (draft for batch in features.batches(model.device) for draft in model.draft_features(processor, *batch))
    return [processor.refusal(features.images(row)) or draft for row, draft in enumerate(drafts)]


def embed_rows(model: Any, processor: Any, rows: datasets.Dataset) -> NDArray[np.float32]:
    """Each row's mean feature vector."""
    features = shared_features(model, processor, rows)
    return np.stack([features[row].mean((0, 1)).numpy() for row in range(len(features))])


def _signature(model: Any, processor: Any) -> str:
    """Changes with the backbone's weights, and with anything in how an image is prepared for it."""
    digest = hashlib.sha256(model.config.model_type.encode())
    digest.update(processor.pixels(Image.radial_gradient("L")).mul(100).round().int().numpy().tobytes())
    for name, weight in sorted(model.backbone.state_dict().items()):
        digest.update(name.encode() + weight.float().cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


@torch.inference_mode()
def _encode(model: Any, processor: Any, images: Sequence[Image.Image], files: Sequence[Path]) -> None:
    pixels = torch.stack([processor.pixels(image) for image in images])
    for file, features in zip(files, model.eval().encode(pixels.to(model.device)), strict=True):
        with replacing_file(file) as partial, partial.open("wb") as stream:
            np.save(stream, features.half().cpu().numpy())
