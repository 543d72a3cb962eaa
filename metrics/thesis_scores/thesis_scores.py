from typing import Any

import evaluate

from biodraft.metrics.module_parts import TEXT, Checked, described, numbers, texts
from biodraft.metrics.sentence_overlap import sentence_scores


class ThesisScores(Checked, evaluate.Metric):  # type: ignore[misc]
    """A sentence against the human one (Maeno 2021, 6.1): ROUGE, BERTScore, length and Final Score."""

    def _info(self) -> evaluate.MetricInfo:
        return described(self, predictions=TEXT, references=TEXT)

    def _compute(
        self, predictions: Any, references: Any, bertscore_model: str | None = "roberta-base"
    ) -> dict[str, float]:
        bertscore = None
        if bertscore_model:
            from biodraft.metrics.token_similarity import BertScorer  # it loads torch

            bertscore = BertScorer(bertscore_model)
        predictions, references = texts(predictions, references)
        return numbers(sentence_scores(predictions, references, bertscore))
