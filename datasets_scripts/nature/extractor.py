"""The objective-sentence extractor, as the builder uses it."""

from collections.abc import Sequence
from pathlib import Path

from biodraft import checkpoints
from biodraft.documents.errors import InputError


class Extractor:
    """Loaded at its first use in each process."""

    def __init__(self, model: str | Path) -> None:
        if (kind := checkpoints.model_type(model)) != "objective_extractor":
            raise InputError(f"{model}: is a {kind} model, not an extractor")
        self._folder = checkpoints.locate(model).resolve()
        self.identity = f"{self._folder} {(self._folder / 'config.json').stat().st_mtime_ns}"

    def probabilities(self, sentences: Sequence[str]) -> list[float]:
        network, processor = checkpoints.load_shared(self._folder)
        return list(network.probabilities(processor, sentences))
