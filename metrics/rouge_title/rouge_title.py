from typing import Any

import evaluate

from biodraft.metrics.module_parts import TEXT, Checked, described, numbers, texts
from biodraft.metrics.sentence_overlap import keyword_scores


class RougeTitle(Checked, evaluate.Metric):  # type: ignore[misc]
    """ROUGE-TITLE (Maeno 2021, 6.1): the title's keywords in the generated and in the human sentence."""

    def _info(self) -> evaluate.MetricInfo:
        return described(self, predictions=TEXT, references=TEXT, titles=TEXT)

    def _compute(self, predictions: Any, references: Any, titles: Any) -> dict[str, float]:
        return numbers(keyword_scores(*texts(predictions, references, titles)))
