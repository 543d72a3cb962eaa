"""What an X-ray model returns for a study."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.float32]


@dataclass(frozen=True)
class Label:
    label: str
    score: float


@dataclass(frozen=True)
class Sentence:
    text: str
    section: str  # "findings" or "impression"
    finding: str | None = None  # the label that it states, where the model knows
    probability: float | None = None
    heatmaps: Grid | None = field(default=None, repr=False, compare=False)  # [images, rows, columns]


@dataclass(frozen=True)
class Draft:
    normal: bool
    p_normal: float
    labels: tuple[Label, ...]  # all of them, best first
    sentences: tuple[Sentence, ...]
    called: tuple[str, ...] = ()  # the findings that the model decided on, where it does decide
    not_assessed: tuple[str, ...] = ()
    refusal: str | None = None  # why there is no report; the rest is then empty
    refused_image: int | None = None

    @classmethod
    def refused(cls, image: int, reason: str) -> "Draft":
        return cls(False, 0.0, (), (), refusal=reason, refused_image=image)

    @property
    def findings(self) -> str:
        return self._text("findings")

    @property
    def impression(self) -> str:
        return self._text("impression")

    def _text(self, section: str) -> str:
        return " ".join(sentence.text for sentence in self.sentences if sentence.section == section)


def ranked_labels(names: list[str], scores: list[float]) -> tuple[Label, ...]:
    return tuple(sorted(map(Label, names, scores), key=lambda label: -label.score))
