"""An X-ray model, as far as evaluation needs it."""

import json
from typing import Any

from datasets import Dataset

from biodraft import checkpoints
from biodraft.drafting.features import draft_rows, embed_rows
from biodraft.drafting.radiology import load_xray_model
from biodraft.evaluation.report_scores import Answer, report_text

STAND_IN = "tmrgm"  # the bundled model that lends its template and image encoder to another system's controls


def template_of(model: str | None) -> dict[str, list[str]]:
    """The model's own template of a normal report, if it has one."""
    config = checkpoints.locate(model or STAND_IN) / "config.json"
    return json.loads(config.read_text(encoding="utf-8")).get("template") or template_of(None)


class Reader:
    def __init__(self, name: str) -> None:
        self._model, self._processor = load_xray_model(name)

    def answers(self, rows: Dataset, protocol: str) -> list[Answer]:
        calls_findings = self._model.config.label_source == "finding_labels"
        return [
            Answer(
                report_text(draft.findings, draft.impression, protocol),
                draft.normal,
                draft.p_normal,
                {label.label: label.score for label in draft.labels},
                draft.called if calls_findings else None,
                bool(draft.refusal),
            )
            for draft in draft_rows(self._model, self._processor, rows)
        ]

    def embed(self, rows: Dataset) -> Any:
        return embed_rows(self._model, self._processor, rows)
