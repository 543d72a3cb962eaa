"""A sentence's evidence, drawn over the original image."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageOps

from biodraft.documents.radiograph import Radiograph

if TYPE_CHECKING:
    from biodraft.modeling.tmrgm.drafts import Grid, Sentence

_OPACITY = 0.55  # of the hottest point


def overlay(image: Image.Image, heat: "Grid") -> Image.Image:
    """`heat`, from 0 to 1, covers the whole image at any resolution."""
    levels = Image.fromarray((heat * 255).round().astype(np.uint8)).resize(image.size, Image.Resampling.BICUBIC)
    colours = ImageOps.colorize(levels, black="navy", mid="red", white="yellow")
    return Image.composite(colours, image.convert("RGB"), levels.point(lambda level: round(level * _OPACITY)))


def scaled(heatmaps: "Grid") -> "Grid":
    """From 0 to 1 on one scale for all views, so that a view which gave nothing stays cold."""
    heats: Grid = (heatmaps - heatmaps.min()) / (np.ptp(heatmaps) or 1)
    return heats


def save_heatmaps(folder: Path, films: Sequence[Radiograph], sentences: "Sequence[Sentence]") -> list[tuple[str, ...]]:
    """The files of each sentence, one for each film. Sentences about one finding share theirs."""
    folder.mkdir(parents=True, exist_ok=True)
    # Archives reuse file names from study to study, and the pixels tell them apart.
    study = hashlib.sha256(b"".join(hashlib.sha256(film.image.tobytes()).digest() for film in films)).hexdigest()[:8]
    subjects = [_slug(sentence.finding or f"sentence {number}") for number, sentence in enumerate(sentences, 1)]
    saved: dict[str, tuple[str, ...]] = {}
    for subject, sentence in zip(subjects, sentences, strict=True):
        if sentence.heatmaps is None or subject in saved:
            continue
        heats = scaled(sentence.heatmaps)
        files = [
            folder / f"{_slug(PurePath(film.name).stem)}-{study}-{view}-{subject}.png"
            for view, film in enumerate(films, 1)
        ]
        for file, film, heat in zip(files, films, heats, strict=True):
            overlay(film.image, heat).save(file, compress_level=1)
        saved[subject] = tuple(map(str, files))
    return [saved.get(subject, ()) for subject in subjects]


def _slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text))[:80]
