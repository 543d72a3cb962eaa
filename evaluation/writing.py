"""A writer of objective or citation sentences, or its predictions, beside the writing controls."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from biodraft import checkpoints
from biodraft.datasets_scripts.nature.sources import is_nature_family
from biodraft.datasets_scripts.storage import config_splits
from biodraft.evaluation.comparison import Row, Table, compare, derangement, overlap_warnings
from biodraft.evaluation.matching import predictions_for
from biodraft.evaluation.request import Request
from biodraft.evaluation.sentences import bert_scorer, sentence_sections, sentence_signature
from biodraft.evaluation.writing_controls import controls
from biodraft.evaluation.writing_items import WITHOUT_THE_ANSWER, Items
from biodraft.evaluation.writing_model import model_sentences
from biodraft.metrics.score import Score, ScoreWarning
from biodraft.metrics.token_similarity import BertScorer

Sections = dict[str, Mapping[str, Score | int]]

_SCORED_APART = ("rouge_1_filtered", "rouge_1", "rouge_2", "rouge_l")


def evaluate_writing(request: Request) -> Table:
    assert request.data is not None
    items = Items(request.data, request.config or _default_config(request.data, request), request.split, request.limit)
    ids, papers = items.column("id"), items.column("paper_id")
    if request.model:
        name, predictions = "model", model_sentences(request.model, items)
        overlap = overlap_warnings(checkpoints.trained_ids(request.model), papers, "papers")
    else:
        assert request.predictions is not None
        name, predictions = "predictions", predictions_for(request.predictions, items.all_ids, request.limit)
        overlap = []
    # A model's sentences are prepared already, and its "ms" is no short form to be spelt out.
    texts = predictions if request.model else items.comparable(predictions)

    bertscore = bert_scorer(request)
    rows = [Row(name, score_sentences(texts, items, bertscore), sees=items.sees)]
    if request.controls:
        rows += control_rows(items, texts, bertscore, request.seed)
    return Table(
        compare(rows, papers, request.resamples, request.seed),
        writing_signature(request, items),
        overlap,
        predictions=[
            {"id": own, "prediction": text, "reference": reference}
            for own, text, reference in zip(ids, predictions, items.references, strict=True)
        ],
    )


def _default_config(data: Path, request: Request) -> str:
    """The thesis's models are scored on prepared text, chosen without the answer, wherever that was built."""
    configs = config_splits(data)
    is_thesis = request.model and checkpoints.model_type(request.model) == "citation_transformer"
    return WITHOUT_THE_ANSWER if is_thesis and WITHOUT_THE_ANSWER in configs else next(iter(configs))


def score_sentences(texts: Sequence[str], items: Items, bertscore: BertScorer | None) -> Sections:
    """The sections of one row. Nature-family objectives, and seen and unseen references, are also scored apart."""
    scores = sentence_sections(texts, items.references, items.titles, items.abstracts, bertscore)
    sections: Sections = {**scores, "sentence": {**scores["sentence"], "distinct_sentences": len(set(texts))}}
    if items.task == "citation":
        seen = items.column("cited_seen")
        groups = {"seen references": seen, "unseen references": [not each for each in seen]}
    else:
        groups = {"Nature family": list(map(is_nature_family, items.column("journal")))}
    for name, chosen in groups.items():
        if any(chosen):
            apart = {score: scores["sentence"][score].among(chosen) for score in _SCORED_APART}
            sections[name] = {**apart, "pairs": sum(chosen)}
    return sections


def control_rows(items: Items, texts: Sequence[str], bertscore: BertScorer | None, seed: int) -> Iterator[Row]:
    """The controls for a system that wrote `texts`."""
    for control in controls(items, seed):
        yield Row(control.name, score_sentences(control.texts, items, bertscore), control=True, sees=control.sees)
    papers = items.column("paper_id")
    if len(set(papers)) < 2:
        warnings.warn("the swapped sources are left out, since all the items are of one paper", ScoreWarning, 2)
        return
    # A system writes from its sources alone, so given another paper's it writes what it wrote for that paper.
    swapped = [texts[donor] for donor in derangement(papers, seed)]
    yield Row("swapped sources", score_sentences(swapped, items, bertscore), control=True)


def writing_signature(request: Request, items: Items, **settings: object) -> str:
    described = {"task": items.task, "config": items.config, "split": items.split, "items": len(items.rows)}
    text = "prepared" if items.is_prepared else "as-written"
    return sentence_signature(request, **(described | {"text": text} | settings))
