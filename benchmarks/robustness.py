"""How often the model keeps its decision on changed films: `python benchmarks/robustness.py DIR SPLIT STUDIES`."""

import sys
from collections import Counter

from datasets import load_dataset
from PIL import ImageEnhance

from biodraft import checkpoints

CHANGES = {
    "brightness x 0.7": lambda image: ImageEnhance.Brightness(image).enhance(0.7),
    "brightness x 1.15": lambda image: ImageEnhance.Brightness(image).enhance(1.15),
    "contrast x 0.7": lambda image: ImageEnhance.Contrast(image).enhance(0.7),
    "contrast x 1.2": lambda image: ImageEnhance.Contrast(image).enhance(1.2),
    "size 600 x 720": lambda image: image.resize((600, 720)),
    "size 192 x 192": lambda image: image.resize((192, 192)),
}

model, processor = checkpoints.load("xray")
rows = load_dataset(sys.argv[1], "study", split=sys.argv[2]).shuffle(seed=0).take(int(sys.argv[3]))
same_decision, same_findings = Counter(), Counter()
for images in rows["images"]:
    plain, *changed = model.draft(processor, [images, *(list(map(change, images)) for change in CHANGES.values())])
    for name, draft in zip(CHANGES, changed, strict=True):
        same_decision[name] += (draft.normal, draft.refusal) == (plain.normal, plain.refusal)
        same_findings[name] += draft.called == plain.called
for name in CHANGES:
    print(f"{name:20} decision {same_decision[name] / len(rows):.1%}  findings {same_findings[name] / len(rows):.1%}")
