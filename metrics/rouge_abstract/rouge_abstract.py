from typing import Any

import evaluate

from biodraft.metrics.module_parts import TEXT, Checked, described, numbers, texts
from biodraft.metrics.sentence_overlap import keyword_scores


class RougeAbstract(Checked, evaluate.Metric):  # type: ignore[misc]
    """ROUGE-ABSTRACT (Maeno 2021, 6.1): the abstract's keywords in the generated and in the human sentence."""

    def _info(self) -> evaluate.MetricInfo:
        return described(self, predictions=TEXT, references=TEXT, abstracts=TEXT)

    def _compute(self, predictions: Any, references: Any, abstracts: Any) -> dict[str, float]:
        return numbers(keyword_scores(*texts(predictions, references, abstracts)))
