from typing import Any

import datasets
import evaluate

from biodraft.metrics.classification import normality_scores
from biodraft.metrics.module_parts import Checked, described, numbers


class ReportNormality(Checked, evaluate.Metric):  # type: ignore[misc]
    """Normal against abnormal: TMRGM's Table 3 (Wang et al. 2021), with each sensitivity named."""

    def _info(self) -> evaluate.MetricInfo:
        return described(self, predictions=datasets.Value("bool"), references=datasets.Value("bool"))

    def _compute(self, predictions: Any, references: Any) -> dict[str, Any]:
        scores = numbers(normality_scores(predictions, references))
        accuracy = scores["accuracy"]
        margin = 1.96 * (accuracy * (1 - accuracy) / len(references)) ** 0.5
        return {**scores, "accuracy_interval": (max(0, accuracy - margin), min(1, accuracy + margin))}
