"""Sentences scored as the thesis scores them, and a file of them against a file of references."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from biodraft.checkpoints import FETCH
from biodraft.documents.errors import InputError, first_line
from biodraft.evaluation.comparison import Row, Table, compare, derangement, signature
from biodraft.evaluation.fixed_text import best_fixed_text
from biodraft.evaluation.matching import Entry
from biodraft.evaluation.request import Request
from biodraft.metrics.score import Score
from biodraft.metrics.sentence_overlap import keyword_scores, sentence_scores
from biodraft.metrics.token_similarity import BertScorer
from biodraft.modeling.quiet import cached_first


def bert_scorer(request: Request) -> BertScorer | None:
    if request.bertscore_model is None:
        return None
    try:
        return cached_first(partial(BertScorer, request.bertscore_model))
    except (OSError, ValueError) as error:
        raise InputError(
            f"{request.bertscore_model}: can't be loaded for BERTScore (--no-bertscore leaves it out; {FETCH}): "
            f"{first_line(error)}"
        ) from error


def sentence_signature(request: Request, **settings: object) -> str:
    bootstrap = {"resamples": request.resamples, "seed": request.seed}
    bertscore = request.bertscore_model and Path(request.bertscore_model).name
    return signature(
        {"protocol": "thesis", **settings, "bertscore": bertscore, **bootstrap}, ["rouge-score", "textblob"]
    )


def sentence_sections(
    predictions: Sequence[str],
    references: Sequence[str],
    titles: Sequence[str] | None,
    abstracts: Sequence[str] | None,
    bertscore: BertScorer | None,
) -> dict[str, Mapping[str, Score]]:
    """The sections of a row. ROUGE-TITLE and ROUGE-ABSTRACT are left out without their sources."""
    sources = {"ROUGE-TITLE": titles, "ROUGE-ABSTRACT": abstracts}
    return {
        "sentence": sentence_scores(predictions, references, bertscore),
        **{name: keyword_scores(predictions, references, texts) for name, texts in sources.items() if texts},
    }


def evaluate_sentence_files(request: Request, predictions: Sequence[Entry], references: Sequence[Entry]) -> Table:
    texts, targets = [entry.text for entry in predictions], [entry.text for entry in references]
    ids = [entry.id or str(number) for number, entry in enumerate(references, 1)]
    papers = [str(entry.fields.get("paper_id") or own) for own, entry in zip(ids, references, strict=True)]
    titles, abstracts = _sources(references, "title"), _sources(references, "abstract")
    bertscore = bert_scorer(request)

    def row(name: str, written: Sequence[str], control: bool = True, sees: str = "") -> Row:
        return Row(name, sentence_sections(written, targets, titles, abstracts, bertscore), control, sees)

    rows = [row("predictions", texts, control=False)]
    if request.controls and len(set(papers)) > 1:
        fixed = targets[best_fixed_text([target.lower() for target in targets])]
        rows += [
            row("shuffled predictions", [texts[donor] for donor in derangement(papers, request.seed)]),
            row("best fixed sentence", [fixed] * len(texts), sees="the answers"),
        ]
    return Table(
        compare(rows, papers, request.resamples, request.seed),
        sentence_signature(request, items=len(texts)),
        predictions=[
            {"id": own, "prediction": text, "reference": target}
            for own, text, target in zip(ids, texts, targets, strict=True)
        ],
    )


def _sources(references: Sequence[Entry], column: str) -> list[str] | None:
    """A citation sentence is held against the cited paper's title or abstract, and an objective against its own."""
    texts = [str(entry.fields.get(f"cited_{column}") or entry.fields.get(column) or "") for entry in references]
    return texts if any(texts) else None
