"""The extractor's model card, with its scores on the test split."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support

from biodraft.datasets_scripts.nature.filters import OBJECTIVE_THRESHOLD
from biodraft.datasets_scripts.nature.objective_labels import SOURCES, Labelled
from biodraft.training.recipe import Recipe


def model_card(
    recipe: Recipe,
    articles: Sequence[Path],
    training: Sequence[Labelled],
    test: Sequence[Labelled],
    probabilities: Sequence[float],
) -> str:
    rows = []
    for name, sources in {**{source: (source,) for source in SOURCES}, "all": SOURCES}.items():
        scored = [(each.objective, p) for each, p in zip(test, probabilities, strict=True) if each.source in sources]
        if scored:
            trained = sum(each.source in sources for each in training)
            scores = " | ".join(_scores(scored, threshold) for threshold in (0.5, OBJECTIVE_THRESHOLD))
            rows.append(f"| {name} | {trained:,} | {len(scored):,} | {scores} |\n")
    settings = asdict(recipe)
    inputs = f" --articles {' '.join(path.name for path in articles)}" if articles else ""
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in settings.items())
    return f"""---
language: en
base_model: {settings["base"]}
pipeline_tag: text-classification
---

# Objective-sentence extractor

Gives the probability that a sentence of an introduction states the paper's objective. `biodraft data nature` uses it to
find the targets of the objective task, at a threshold of {OBJECTIVE_THRESHOLD}.

## Scores

Precision / recall / F1 on the test split. Every source has as many objectives as other sentences, so precision is
lower in a whole introduction, where objectives are rare.

| labels | training sentences | test sentences | at 0.5 | at {OBJECTIVE_THRESHOLD} |
|---|---|---|---|---|
{"".join(rows)}
## Data

- **CSAbstruct** (Cohan et al. 2019, Apache-2.0): computer-science abstracts labelled by people, in its own splits.
- **UCI** Sentence Classification: labelled by people. Copies are merged, sentences with conflicting labels dropped,
  and the rest split by a hash of their text.
- **structured abstracts**: an article's stated aim, against the sentences of its abstract's other parts.
- **introductions**: the closing sentence that restates that aim, against earlier sentences that cite nothing.

The last two are labelled by rule, so they hold errors and favour plainly worded aims. They follow the Nature dataset's
split by paper, and `training.json` lists the training papers.

## Training

The epoch with the best validation F1 is kept.

```
accelerate launch -m biodraft.training.extractor --data objective-labels{inputs} --out DIR {flags}
```
"""


def _scores(scored: Sequence[tuple[bool, float]], threshold: float) -> str:
    truth, predicted = [label for label, _ in scored], [probability >= threshold for _, probability in scored]
    scores = precision_recall_fscore_support(truth, predicted, average="binary", zero_division=0)[:3]
    return " / ".join(f"{score:.2f}" for score in scores)
