"""The thesis's four variants on both tasks (6.2, 6.3) and its cross test (6.4), ours beside the thesis's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from biodraft.datasets_scripts.nature.configs import SEE_THE_ANSWER, VARIANTS
from biodraft.evaluation.dispatch import evaluate
from biodraft.evaluation.request import Request
from biodraft.evaluation.writing_items import WITHOUT_THE_ANSWER
from biodraft.training.citation_transformer import CitationRecipe, train_citation_transformer
from biodraft.training.reproduction import Results, scored, table, trained

_CROSS_TEST = "cross test"
_COLUMNS = {
    "ROUGE-1 filtered": "sentence/rouge_1_filtered",
    "ROUGE-1": "sentence/rouge_1",
    "ROUGE-2": "sentence/rouge_2",
    "ROUGE-L": "sentence/rouge_l",
    "BERTScore": "sentence/bertscore",
    "Words": "sentence/length",
    "ROUGE-TITLE": "ROUGE-TITLE/f1",
    "≥ author on it": "ROUGE-TITLE/at_least_equal_f1",
    "ROUGE-ABSTRACT": "ROUGE-ABSTRACT/f1",
    "≥ author on that": "ROUGE-ABSTRACT/at_least_equal_f1",
    "Distinct": "sentence/distinct_sentences",
}
# Tables 6.5 to 6.36, in the order of the columns.
_PUBLISHED = {
    "objective": {
        "high_similarity": (0.186, 0.313, 0.088, 0.254, 0.865, 24.8, 0.170, 0.175, 0.089, 0.140),
        "high_average_probability": (0.114, 0.275, 0.067, 0.226, 0.858, 25.1, 0.122, 0.120, 0.068, 0.089),
        "high_score": (0.156, 0.296, 0.078, 0.241, 0.862, 24.9, 0.157, 0.162, 0.083, 0.131),
        "random": (0.136, 0.285, 0.071, 0.233, 0.860, 25.0, 0.139, 0.138, 0.076, 0.104),
        _CROSS_TEST: (0.141, 0.277, 0.070, 0.227, 0.854, 25.1, 0.146, 0.149, 0.088, 0.153),
    },
    "citation": {
        "high_similarity": (0.040, 0.156, 0.015, 0.128, 0.828, 22.9, 0.031, 0.087, 0.031, 0.118),
        "high_average_probability": (0.030, 0.151, 0.013, 0.127, 0.825, 22.5, 0.025, 0.074, 0.026, 0.097),
        "high_score": (0.036, 0.159, 0.015, 0.132, 0.830, 22.7, 0.032, 0.090, 0.029, 0.109),
        "random": (0.029, 0.153, 0.013, 0.128, 0.828, 22.1, 0.024, 0.070, 0.027, 0.104),
        _CROSS_TEST: (0.032, 0.149, 0.013, 0.124, 0.825, 23.0, 0.026, 0.074, 0.028, 0.108),
    },
}


def reproduce(
    data: Path, out: Path, recipe: CitationRecipe, tasks: Sequence[str], seeds: int, split: str, bertscore: str | None
) -> Iterator[str]:
    """Each task's table as Markdown. The controls are those of the cross test, which is how a writer uses a model."""

    def results(task: str, trained_on: str, tested_on: str) -> Iterator[Results]:
        for seed in range(seeds):
            settings = replace(recipe, config=trained_on, seed=seed)  # type: ignore[arg-type]
            run = trained(out / task / trained_on / f"seed-{seed}", data / task, settings, train_citation_transformer)
            request = Request(str(run), data=data / task, config=tested_on, split=split, bertscore_model=bertscore)
            request = replace(request, controls=trained_on != tested_on, resamples=1)
            yield scored(run / f"scores-{tested_on}-{split}.json", partial(evaluate, request))

    for task in tasks:
        ours = {variant: list(results(task, variant, variant)) for variant in VARIANTS}
        crossed = ours[_CROSS_TEST] = list(results(task, "high_similarity", WITHOUT_THE_ANSWER))
        rows: dict[str, Sequence[object]] = {}
        for name, by_seed in ours.items():
            rows[f"thesis: {name}"] = (*_PUBLISHED[task][name], None)
            rows[name + (" (sees the answer)" if name in SEE_THE_ANSWER else "")] = [seed["model"] for seed in by_seed]
        rows |= {f"control: {name}": [seed[name] for seed in crossed] for name in crossed[0] if name != "model"}
        yield table(f"{task.capitalize()} sentences", _COLUMNS, rows)
