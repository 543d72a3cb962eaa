"""`pipeline("introduction-sentence")`, which travels with an exported writer."""

from dataclasses import asdict, replace
from typing import Any

from biodraft.documents.article import Reference
from biodraft.documents.formats.markdown import read_markdown
from biodraft.documents.mark_style import Marker, as_pasted
from biodraft.drafting.jobs import Job
from biodraft.drafting.section_choice import to_draft_from
from biodraft.training.hub.pipeline_base import OneStepPipeline


class IntroductionPipeline(OneStepPipeline):
    """Takes a manuscript, as Markdown or plain text, and gives its objective.

    For a citation, add `reference={"title": ..., "abstract": ...}`. With its `key`, or its `authors` and `year`, the
    sentence gets a citation mark too. `n` and `about` are as in biodraft.
    """

    def answer(self, text: str, reference: dict[str, Any] | None = None, about: str = "", n: int = 3) -> dict[str, Any]:
        article, works = read_markdown("manuscript.md", text), (Reference(**reference),) if reference else ()
        job = Job(to_draft_from("manuscript", article), works, about)
        (candidates,) = self.model.draft(self.processor, [job.brief(self.model)], n)
        mark = Marker(article, works).mark(works) if any(each.key or each.authors for each in works) else ""
        pasted = (replace(each, text=as_pasted(each.text, article.mark_style, mark)) for each in candidates)
        return {"candidates": list(map(asdict, pasted))}
