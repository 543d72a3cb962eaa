"""Keeping the predictions that a table was computed from."""

import hashlib
import io
from pathlib import Path

from biodraft.documents.folders import cache_folder
from biodraft.documents.tables import table_format, write_table
from biodraft.evaluation.comparison import Table


def save_predictions(table: Table, file: Path | None = None) -> Path:
    """In the format that the file's name says, which `--predictions` reads. With no file, they go to the cache."""
    text = io.StringIO()
    write_table(text, table.predictions, table_format(file) if file else "jsonl")
    content = text.getvalue().encode()
    file = file or cache_folder("predictions") / f"{hashlib.sha256(content).hexdigest()[:12]}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file
