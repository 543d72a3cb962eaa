from typing import Any

import evaluate

from biodraft.metrics.finding_scores import finding_scores
from biodraft.metrics.labeller import reads_as_normal, stated_findings
from biodraft.metrics.module_parts import TEXT, Checked, described, numbers, texts


class ReportFindings(Checked, evaluate.Metric):  # type: ignore[misc]
    """The findings that generated chest X-ray reports state, against those that the references state."""

    def _info(self) -> evaluate.MetricInfo:
        return described(self, predictions=TEXT, references=TEXT)

    def _compute(self, predictions: Any, references: Any) -> dict[str, Any]:
        predictions, references = texts(predictions, references)
        abnormal = [not reads_as_normal(reference) for reference in references]
        scores = finding_scores(predictions, list(map(stated_findings, references)), abnormal)
        each = {"per_finding": numbers(scores.per_finding), "per_observation": numbers(scores.per_observation)}
        return {**numbers(scores.overall), **each}
