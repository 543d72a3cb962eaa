"""`pipeline("objective-detection")`, which travels with an exported extractor."""

from typing import Any

from biodraft.training.hub.pipeline_base import OneStepPipeline


class ExtractorPipeline(OneStepPipeline):
    """Takes a sentence, and gives the probability that it states its paper's objective."""

    def answer(self, sentence: str) -> dict[str, Any]:
        return {"label": "objective", "score": self.model.probabilities(self.processor, [sentence])[0]}
