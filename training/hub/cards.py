"""An exported model's card."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard

from biodraft.checkpoints import TRAINING_RECORD
from biodraft.training.hub.kinds import Kind

_USE = "## Use"


def model_card(source: Path, kind: Kind, config: Mapping[str, Any], requirements: Sequence[str]) -> str:
    """The checkpoint's own card if it has one, or else one from its training record, and then how to load it."""
    own = source / "README.md"
    card = ModelCard(
        own.read_text(encoding="utf-8") if own.exists() else f"---\nlanguage: en\n---\n{_text(source, kind)}"
    )
    metadata: Any = card.data
    metadata.library_name, metadata.pipeline_tag = "transformers", kind.tag
    metadata.tags = sorted({*(metadata.tags or ()), "biodraft", "biomedical", "custom_code"})
    base = config.get("base_name") or config.get("backbone") or ""
    if base and not metadata.base_model and not Path(base).exists():
        metadata.base_model = base if "/" in base else f"timm/{base}"
    described = card.text.partition(f"\n{_USE}\n")[0].strip()
    return f"""---
{metadata.to_yaml()}
---

{described}

{_USE}

It needs no biodraft: `pip install {" ".join(requirements)}`

```python
from transformers import pipeline

draft = pipeline("{kind.task}", model="THIS_REPOSITORY", trust_remote_code=True)
{kind.call}
```

`AutoModel` and `AutoProcessor` load it too, with the same flag.
"""


def _text(source: Path, kind: Kind) -> str:
    parts = [f"# {kind.title}\n\nTrained with biodraft."]
    file = source / TRAINING_RECORD
    record = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    if "history" in record:
        figures = record["history"][record["selected_epoch"] - 1]
        scores = _table({name.replace("_", " "): f"{value:.4f}" for name, value in figures.items()})
        parts += [
            f"## Scores\n\nAt epoch {record['selected_epoch']}, the best on validation. "
            f"`biodraft evaluate` gives test scores beside controls.\n\n{scores}",
            f"## Training\n\n{_table(record['recipe'])}",
        ]
    return "\n\n".join([*parts, f"## Limits\n\n{kind.limits} Its weights are bound by the terms of its training data."])


def _table(values: Mapping[str, Any]) -> str:
    return "\n".join(["| | |", "|---|---|", *(f"| {name} | {value} |" for name, value in values.items())])
