"""`pipeline("radiology-report")`, which travels with an exported X-ray model."""

from dataclasses import asdict
from typing import Any

from PIL import Image

from biodraft.documents.radiograph import NOTICE, from_image, read_radiograph
from biodraft.training.hub.pipeline_base import OneStepPipeline


class ReportPipeline(OneStepPipeline):
    """Takes a PIL image or a file, or `{"images": [...]}` for the views of one study."""

    def answer(self, study: Any, **options: Any) -> dict[str, Any]:
        views = study["images"] if isinstance(study, dict) else study if isinstance(study, list) else [study]
        films = [
            from_image("image", each) if isinstance(each, Image.Image) else read_radiograph(each) for each in views
        ]
        (draft,) = self.model.draft(self.processor, [[film.image for film in films]], **options)
        if draft.refusal:
            raise ValueError(f"{films[draft.refused_image].name}: {draft.refusal}")
        fields = ("findings", "impression", "normal", "p_normal", "not_assessed")
        labels = list(map(asdict, draft.labels[: getattr(self.model.config, "top_labels", None)]))
        return {name: getattr(draft, name) for name in fields} | {"labels": labels, "notice": NOTICE}
