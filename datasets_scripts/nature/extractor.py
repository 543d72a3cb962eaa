"""The objective-sentence extractor, as the builder uses it."""

from collections.abc import Sequence
from pathlib import Path

from biodraft import checkpoints
from biodraft.documents.errors import InputError


class Extractor:
    def __init__(self, model: str | Path) -> None:
        self._network, self._processor = checkpoints.load(model)
        if self._network.config.model_type != "objective_extractor":
            raise InputError(f"{model}: is a {self._network.config.model_type} model, not an extractor")

    def probabilities(self, sentences: Sequence[str]) -> list[float]:
        return list(self._network.probabilities(self._processor, sentences))
