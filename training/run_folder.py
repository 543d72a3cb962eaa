"""What a training run keeps in its output folder: the state to resume from, then the finished checkpoint."""

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch

from biodraft.checkpoints import TRAINING_RECORD
from biodraft.documents.errors import InputError
from biodraft.documents.folders import check_vacant, replacing_file


@dataclass(frozen=True)
class RunFolder:
    path: Path
    overwrite: bool = False

    @property
    def _work(self) -> Path:
        return self.path / "unfinished-run"

    @property
    def logs(self) -> Path:
        return self._work / "logs"

    def check(self) -> None:
        """Call this before any slow preparation, so that a folder in use is refused at once."""
        if not self._work.is_dir():
            check_vacant(self.path, self.overwrite, TRAINING_RECORD)

    def load_state(self, identity: dict[str, Any]) -> dict[str, Any] | None:
        file = self._work / "state.pt"
        if self.overwrite or not file.exists():
            return None
        try:
            state: dict[str, Any] = torch.load(file, map_location="cpu", weights_only=True)
        except (EOFError, OSError, RuntimeError, UnpicklingError) as error:
            raise InputError(f"{file}: is damaged; pass --overwrite to start afresh") from error
        if changed := [name for name, value in identity.items() if state["identity"].get(name) != value]:
            raise InputError(
                f"{self.path}: holds an unfinished run with a different {', '.join(changed)}; "
                "repeat its command to resume it, or pass --overwrite"
            )
        return state

    def start(self) -> None:
        if self.overwrite:
            shutil.rmtree(self._work, ignore_errors=True)
        self.logs.mkdir(parents=True, exist_ok=True)

    def save_state(self, state: dict[str, Any]) -> None:
        with replacing_file(self._work / "state.pt") as partial, partial.open("wb") as file:
            torch.save(state, file)
            file.flush()
            os.fsync(file.fileno())

    def finish(self, save: Callable[[Path], object], record: dict[str, Any]) -> None:
        """Write the checkpoint aside, then move it in: an earlier one stays whole until the new one exists."""
        staged = self._work / "checkpoint"
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir()
        save(staged)
        (staged / TRAINING_RECORD).write_text(json.dumps(record) + "\n", encoding="utf-8")
        # config.json is what makes a folder a model, so it goes first and comes back last.
        (self.path / "config.json").unlink(missing_ok=True)
        for earlier in self.path.glob("*.safetensors"):  # under another name, they would be loaded in place of the new
            earlier.unlink()
        shutil.copytree(self.logs, staged / "logs")
        for file in sorted(staged.iterdir(), key=lambda file: file.name == "config.json"):
            if file.is_dir():
                shutil.rmtree(self.path / file.name, ignore_errors=True)
            file.replace(self.path / file.name)
        shutil.rmtree(self._work)
