"""From images and reports to TMRGM's tensors, and from its words back to sentences (4.1)."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from .report_text import MAX_SENTENCES, MAX_WORDS, as_sentence, split_sentences, target_sentences, written_words
from .studies import StudyProcessor

SPECIAL = ("<pad>", "<start>", "<end>", "<unk>")
PAD, START, END, UNKNOWN = range(len(SPECIAL))


def build_vocabulary(texts: Iterable[str], min_count: int = 6, allowed: Container[str] | None = None) -> list[str]:
    """The frequent words, each in its usual case. The model reads them in lower case."""
    counts: Counter[str] = Counter()
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for sentence in split_sentences(text):
            for place, word in enumerate(written_words(sentence)):
                counts[word.lower()] += 1
                spellings[word.lower()][word.lower() if place == 0 and word.istitle() else word] += 1
    kept = [word for word in sorted(counts) if counts[word] >= min_count and (allowed is None or word in allowed)]
    return [*SPECIAL, *(spellings[word].most_common(1)[0][0] for word in kept)]


class TmrgmProcessor(StudyProcessor):
    def __init__(
        self,
        vocabulary: Sequence[str] = SPECIAL,
        size: int = 224,
        mean: Sequence[float] = (0.485, 0.456, 0.406),
        std: Sequence[float] = (0.229, 0.224, 0.225),
    ) -> None:
        super().__init__()
        self.vocabulary, self.size, self.mean, self.std = list(vocabulary), size, list(mean), list(std)
        self._ids = {word.lower(): index for index, word in enumerate(vocabulary)}

    def pixels(self, image: Image.Image) -> Tensor:
        resized = image.convert("L").resize((self.size, self.size), Image.Resampling.BILINEAR)
        grey = torch.from_numpy(np.asarray(resized, np.float32) / 255)
        return (grey - torch.tensor(self.mean)[:, None, None]) / torch.tensor(self.std)[:, None, None]

    def targets(self, reports: Sequence[tuple[str, str]]) -> dict[str, Tensor]:
        """From each report's Findings and Impression: its words, and which sentences belong to Findings."""
        labels = torch.full((len(reports), MAX_SENTENCES, MAX_WORDS + 1), PAD)
        in_findings = torch.zeros(len(reports), MAX_SENTENCES)
        for row, report in enumerate(reports):
            for place, (section, words) in enumerate(target_sentences(*report)):
                ids = [*(self._ids.get(word, UNKNOWN) for word in words), END]
                labels[row, place, : len(ids)] = torch.tensor(ids)
                in_findings[row, place] = section == "findings"
        return {"labels": labels, "in_findings": in_findings}

    def sentence(self, ids: Iterable[int]) -> str:
        return as_sentence(" ".join(self.vocabulary[index] for index in ids if index >= len(SPECIAL)))


TmrgmProcessor.register_for_auto_class()
