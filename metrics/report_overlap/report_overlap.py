from typing import Any

import evaluate

from biodraft.metrics.caption_scores import caption_scores
from biodraft.metrics.module_parts import TEXT, Checked, described, numbers, texts
from biodraft.metrics.protocols import rare_word_mask, tokens


class ReportOverlap(Checked, evaluate.Metric):  # type: ignore[misc]
    """BLEU-1 to 4, METEOR 1.5, ROUGE-L and CIDEr of radiology reports, as the COCO caption tool computes them."""

    def _info(self) -> evaluate.MetricInfo:
        return described(self, predictions=TEXT, references=TEXT)

    def _compute(
        self, predictions: Any, references: Any, protocol: str | None = "r2gen", training: list[str] | None = None
    ) -> dict[str, float]:
        predictions, references = texts(predictions, references)
        if protocol:
            predictions, references = ([tokens(text, protocol) for text in side] for side in (predictions, references))
        if training:
            references = list(map(rare_word_mask(training), references))
        return numbers(caption_scores(predictions, references))
