"""What a user asks to have evaluated."""

from dataclasses import dataclass
from pathlib import Path

PROTOCOLS = ("r2gen", "tmrgm", "thesis")  # two for reports, and one for the sentences of an introduction


@dataclass(frozen=True)
class Request:
    """Give one of `model` and `predictions`, and one of `data` and `references`."""

    model: str | None = None  # a folder, a Hub id, or the name of a bundled model
    predictions: Path | None = None  # another system's output
    data: Path | None = None  # a folder that `biodraft data` built
    references: Path | None = None  # the texts that people wrote
    config: str | None = None  # the dataset's default if None
    split: str = "test"
    limit: int | None = None  # score the first items only
    protocol: str | None = None  # for `references`, one of PROTOCOLS; guessed if None. A dataset has its own
    controls: bool = True
    bertscore_model: str | None = "roberta-base"  # None leaves out BERTScore and Final Score
    resamples: int = 1000
    seed: int = 0
