from typing import Any

import datasets
import evaluate

from biodraft.metrics.classification import auc_per_label, ranking_scores
from biodraft.metrics.module_parts import TEXT, Checked, described, numbers


class ReportLabels(Checked, evaluate.Metric):  # type: ignore[misc]
    """Ranked labels against the true ones: TMRGM's Table 1 (Wang et al. 2021), and AUC for each label."""

    def _info(self) -> evaluate.MetricInfo:
        return described(
            self,
            predictions=datasets.List({"label": TEXT, "score": datasets.Value("float64")}),
            references=datasets.List(TEXT),
        )

    def _compute(self, predictions: Any, references: Any) -> dict[str, Any]:
        ranked = [sorted(labels, key=lambda label: -label["score"]) for labels in predictions]
        scores = [{label["label"]: label["score"] for label in labels} for labels in ranked]
        ranking = ranking_scores([list(labels) for labels in scores], references)
        return {**numbers(ranking), "auc": numbers(auc_per_label(scores, references))}
