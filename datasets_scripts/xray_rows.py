"""The rows that every dataset of radiographs has."""

import io
from pathlib import Path

import datasets
from PIL import Image

from biodraft.datasets_scripts.storage import load_split
from biodraft.documents.errors import InputError

STORED_SIDE = 512  # Open-i's own size; hospitals' films are four times that, and no model here reads as much

_TEXT, _TEXTS = datasets.Value("string"), datasets.List(datasets.Value("string"))
FEATURES = datasets.Features(
    id=_TEXT,
    study_id=_TEXT,
    images=datasets.List(datasets.Image()),
    image_ids=_TEXTS,
    findings=_TEXT,
    impression=_TEXT,
    reference=_TEXT,
    labels=_TEXTS,
    major=_TEXTS,
    finding_labels=_TEXTS,
    normal=datasets.Value("bool"),
)


def stored_png(image: Image.Image) -> bytes:
    scale = min(1, STORED_SIDE / min(image.size))
    buffer = io.BytesIO()
    image.resize((round(image.width * scale), round(image.height * scale))).save(buffer, "PNG")
    return buffer.getvalue()


def load_studies(folder: Path, config: str, split: str, sample: int = 0) -> datasets.Dataset:
    rows = load_split(folder, config, split, sample)
    if not set(FEATURES) <= set(rows.column_names):
        raise InputError(f"{folder}: not a dataset of radiographs")
    return rows


def is_private(rows: datasets.Dataset) -> bool:
    """Only a user's own data names patients."""
    return "patient_id" in rows.column_names


def patients(rows: datasets.Dataset) -> list[str]:
    """Each row's patient. IU X-ray has one study for each."""
    return list(rows["patient_id" if is_private(rows) else "study_id"])
