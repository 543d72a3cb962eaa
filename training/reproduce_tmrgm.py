"""TMRGM's Tables 1, 3 and 7, ours beside the paper's."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from biodraft.evaluation.dispatch import evaluate
from biodraft.evaluation.request import Request
from biodraft.training.reproduction import Results, scored, table, trained
from biodraft.training.tmrgm import TmrgmRecipe, train_tmrgm

_TABLE_1 = {
    **{f"{name} top 10": f"labels/{name.lower()}_top_10" for name in ("Precision", "Recall", "F1")},
    **{f"Recall@{top}": f"labels/recall_at_{top}" for top in (5, 10, 20)},
    **{f"{name} top 2": f"labels/{name.lower()}_top_2" for name in ("Precision", "Recall", "F1")},
}
_TABLE_3 = {
    "Accuracy": "normal or abnormal/accuracy",
    "Normal found (the paper's sensitivity)": "normal or abnormal/tmrgm_sensitivity",
    "Abnormal found (its specificity)": "normal or abnormal/tmrgm_specificity",
}
_TABLE_7 = {
    **{f"BLEU-{order}": f"text/bleu_{order}" for order in range(1, 5)},
    "METEOR": "text/meteor",
    "ROUGE-L": "text/rouge_l",
    "CIDEr": "text/cider",
    "Distinct reports": "text/distinct_reports",
    "Finding F1": "findings/macro_f1_main_11",
}
_PUBLISHED_1 = {"paper: ResNet-152": (0.112, 0.698, 0.181, 0.605, 0.698, 0.767, 0.311, 0.488, 0.355)}
_PUBLISHED_3 = {"paper: ResNet-152": (0.730, 0.649, 0.789)}
_PUBLISHED_7 = {
    "paper: co-attention alone": (0.303, 0.181, 0.121, 0.084, 0.132, 0.249, 0.175, None, None),
    "paper: adaptive attention alone": (0.378, 0.255, 0.185, 0.138, 0.162, 0.316, 0.387, None, None),
    "paper: no template": (0.380, 0.259, 0.188, 0.141, 0.163, 0.317, 0.391, None, None),
    "paper: TMRGM": (0.419, 0.281, 0.201, 0.145, 0.183, 0.280, 0.359, None, None),
}
_ABLATIONS = {"co-attention alone": "adaptive_attention", "adaptive attention alone": "co_attention"}


def reproduce(
    data: Path, out: Path, recipe: TmrgmRecipe, configs: Sequence[str], backbones: Sequence[str], seeds: int, split: str
) -> Iterator[str]:
    """Each table as Markdown. Table 7 uses the first backbone."""

    def results(folder: Path, config: str, controls: bool = False) -> Results:
        request = Request(str(folder), data=data, config=config, split=split, controls=controls, resamples=1)
        return scored(folder / f"scores-{split}.json", lambda: evaluate(request))

    def runs(name: str, settings: TmrgmRecipe) -> list[Path]:
        folder = out / settings.config / f"{settings.backbone}-{name.replace(' ', '-')}"
        return [trained(folder / f"seed-{n}", data, replace(settings, seed=n), train_tmrgm) for n in range(seeds)]

    for config in configs:
        recipes = {backbone: replace(recipe, config=config, backbone=backbone) for backbone in backbones}
        whole = {backbone: runs("tmrgm", settings) for backbone, settings in recipes.items()}
        first = [results(folder, config, controls=True) for folder in whole[backbones[0]]]
        controls = {f"control: {name}": [seed[name] for seed in first] for name in first[0] if name != "model"}
        by_backbone = {name: [results(run, config)["model"] for run in folders] for name, folders in whole.items()}
        yield table(f"Table 1, `{config}`", _TABLE_1, {**_PUBLISHED_1, **by_backbone, **controls})
        yield table(f"Table 3, `{config}`", _TABLE_3, {**_PUBLISHED_3, **by_backbone, **controls})

        variants = {
            name: runs(name, replace(recipes[backbones[0]], use_template=False, **{switch: False}))  # type: ignore[arg-type]
            for name, switch in _ABLATIONS.items()
        }
        variants |= {"no template": list(map(_without_template, whole[backbones[0]])), "TMRGM": whole[backbones[0]]}
        ours = {name: [results(run, config)["model"] for run in folders] for name, folders in variants.items()}
        yield table(f"Table 7, `{config}`, {backbones[0]}", _TABLE_7, {**_PUBLISHED_7, **ours, **controls})


def _without_template(run: Path) -> Path:
    """The template plays no part in training, so this ablation has the same weights."""
    copy = shutil.copytree(
        run, run.with_name(f"{run.name}-no-template"), ignore=shutil.ignore_patterns("scores-*"), dirs_exist_ok=True
    )
    config = json.loads((run / "config.json").read_text(encoding="utf-8"))
    (copy / "config.json").write_text(json.dumps(config | {"use_template": False}), encoding="utf-8")
    return copy
