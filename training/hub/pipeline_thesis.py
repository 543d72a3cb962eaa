"""`pipeline("introduction-sentence")`, which travels with an exported Transformer of the thesis."""

from typing import Any

from biodraft.documents.article import Reference
from biodraft.documents.formats.markdown import read_markdown
from biodraft.documents.preparation import abbreviations, prepare_abstract, prepare_body
from biodraft.training.hub.pipeline_base import OneStepPipeline


class ThesisPipeline(OneStepPipeline):
    """Takes a manuscript as Markdown or plain text. A citation model also needs `reference={"abstract": ...}`."""

    def answer(self, text: str, reference: dict[str, Any] | None = None, n: int = 3) -> dict[str, Any]:
        article = read_markdown("manuscript.md", text)
        body = [each.text for each in prepare_body(article, abbreviations(article))]
        cited = reference and [[each.text for each in prepare_abstract(Reference(**reference))]]
        (draft,) = self.model.draft(self.processor, [body], cited, n)
        return {"candidates": [{"text": written} for written in draft.texts]}
