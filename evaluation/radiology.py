"""Reports from a model or a file, against a dataset or a file of references, beside the X-ray controls."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from datasets import Dataset

from biodraft import checkpoints
from biodraft.datasets_scripts.storage import config_splits, load_split
from biodraft.documents.errors import InputError
from biodraft.evaluation.comparison import Row, Table, compare, derangement, overlap_warnings, signature
from biodraft.evaluation.matching import REFERENCE, Entry, matched_entries, read_entries
from biodraft.evaluation.report_controls import TrainingReports
from biodraft.evaluation.report_files import read_answer, saved_answer
from biodraft.evaluation.report_model import STAND_IN, Reader, template_of
from biodraft.evaluation.report_scores import DETAILS, Answer, Case, report_sections, report_text
from biodraft.evaluation.request import Request
from biodraft.metrics.findings import FINDINGS
from biodraft.metrics.labeller import reads_as_normal, stated_findings
from biodraft.metrics.protocols import PROTOCOLS, rare_word_mask, tokens
from biodraft.metrics.score import ScoreWarning

TrueLabels = Callable[[Case], Sequence[str]]
Control = tuple[str, Sequence[Answer], str]  # its name, its answers, and what it sees that the system doesn't


def evaluate_reports(request: Request) -> Table:
    """`request.model` or `request.predictions` against a split of `request.data`."""
    assert request.data
    config = request.config or next(iter(config_splits(request.data)))
    protocol = PROTOCOLS.get(config, "tmrgm")
    if request.protocol not in (None, protocol):
        raise InputError(f"{request.data}: config {config!r} is scored by the {protocol} protocol only")
    whole = load_split(request.data, config, request.split)
    rows = whole.select(range(min(len(whole), request.limit or len(whole))))
    cases = _cases(rows, protocol)
    if request.predictions:
        entries = matched_entries(request.predictions, list(whole["id"]), request.limit, request.split)
        answers, notes = _read_answers(request, entries, protocol), []
        reader = None
    else:
        assert request.model
        reader = Reader(request.model)
        answers = reader.answers(rows, protocol)
        notes = overlap_warnings(checkpoints.trained_ids(request.model), [case.study for case in cases], "studies")
    true_labels = _true_labels(answers)

    def controls() -> Iterator[Control]:
        assert request.data
        if "train" not in config_splits(request.data)[config]:
            warnings.warn("the dataset has no training split, so only the shuffled control was run", ScoreWarning, 2)
            return
        training = load_split(request.data, config, "train")
        known = TrainingReports(_cases(training, protocol), true_labels)
        yield "template", [known.template(template_of(request.model), protocol)] * len(cases), ""
        yield "best fixed report", [known.best_fixed()] * len(cases), ""
        encoder = reader or Reader(STAND_IN)
        yield "nearest image", known.nearest(encoder.embed(training), cases, encoder.embed(rows)), ""

    settings = {
        "protocol": protocol,
        "config": config,
        "split": request.split,
        "truth": "tags" if any(rows["major"]) else "labeller",
    } | ({"rare-words": "masked"} if protocol == "r2gen" else {})
    return _table(request, settings, cases, answers, true_labels, controls(), notes)


def evaluate_report_files(
    request: Request, protocol: str, predictions: Sequence[Entry], references: Sequence[Entry]
) -> Table:
    """With no tags, the labeller's reading of each reference is the truth; with no images, none can be nearest."""
    training = _training_reports(request) if protocol == "r2gen" else []
    mask, cases = rare_word_mask(training) if training else str, []
    for number, entry in enumerate(references, 1):
        own, text = entry.id or str(number), report_text(entry.text, entry.impression, protocol)
        study = str(entry.fields.get("study_id") or own)
        cases.append(Case(own, study, text, mask(tokens(text, protocol)), stated_findings(text), reads_as_normal(text)))
    _warn_of_missing_stops("references", [case.text for case in cases])
    answers = _read_answers(request, predictions, protocol)
    true_labels = _true_labels(answers)

    def controls() -> Iterator[Control]:
        known = TrainingReports(cases, true_labels)
        yield "template", [known.template(template_of(None), protocol)] * len(cases), ""
        yield "best fixed report", [known.best_fixed()] * len(cases), "the answers"

    settings = {"protocol": protocol, "truth": "labeller"} | ({"rare-words": "masked"} if training else {})
    return _table(request, settings, cases, answers, true_labels, controls(), [])


def _training_reports(request: Request) -> list[str]:
    """Those in a file of references that holds every split, as R2Gen's annotation does."""
    if request.references is None:
        return []
    try:
        training, scored = (read_entries(request.references, REFERENCE, split) for split in ("train", request.split))
    except InputError:  # it holds several splits, but not that one
        return []
    return [] if training == scored else [entry.text for entry in training]


def _table(
    request: Request,
    settings: dict[str, str],
    cases: Sequence[Case],
    answers: Sequence[Answer],
    true_labels: TrueLabels,
    controls: Iterator[Control],
    notes: Sequence[str],
) -> Table:
    protocol, studies = settings["protocol"], [case.study for case in cases]
    system = report_sections(answers, cases, protocol, true_labels)
    rows = [Row("model" if request.model else "predictions", system)]
    others = list(controls) if request.controls else []
    if request.controls and len(set(studies)) > 1:
        # A study's draft depends on its images alone, so shuffling the images only shuffles the drafts.
        others.append(("shuffled images", [answers[donor] for donor in derangement(studies, request.seed)], ""))
    for name, written, sees in others:
        sections = report_sections(written, cases, protocol, true_labels)
        rows.append(Row(name, {title: scores for title, scores in sections.items() if system[title]}, True, sees))
    bootstrap = {"items": len(cases), "resamples": request.resamples, "seed": request.seed}
    return Table(
        compare(rows, studies, request.resamples, request.seed),
        signature(
            {**settings, **bootstrap, "meteor": "1.5" if "meteor" in system["text"] else None}, ["pycocoevalcap"]
        ),
        notes,
        DETAILS,
        [saved_answer(answer, case) for answer, case in zip(answers, cases, strict=True)],
    )


def _cases(rows: Dataset, protocol: str) -> list[Case]:
    cases = []
    for row in rows.remove_columns("images").to_list():
        text = report_text(row["findings"], row["impression"], protocol)
        truth = row["finding_labels"], row["normal"], row["labels"]
        cases.append(Case(row["id"], row["study_id"], text, row["reference"], *truth))
    return cases


def _true_labels(answers: Sequence[Answer]) -> TrueLabels:
    """A system whose labels are all findings is held to the findings, and any other to TMRGM's labels."""
    names = {label for answer in answers for label in answer.labels}
    calls_findings = any(answer.called is not None for answer in answers)
    return attrgetter("findings" if calls_findings or names <= set(FINDINGS) else "labels")


def _read_answers(request: Request, entries: Sequence[Entry], protocol: str) -> list[Answer]:
    assert request.predictions
    answers = [read_answer(request.predictions, entry, protocol) for entry in entries]
    _warn_of_missing_stops("predictions", [answer.text for answer in answers])
    return answers


def _warn_of_missing_stops(side: str, texts: Sequence[str]) -> None:
    if sum(bool(text) and "." not in text for text in texts) > len(texts) / 2:
        message = f"most {side} have no full stop, so the labeller can't tell where a denial ends and misses findings"
        warnings.warn(message, ScoreWarning, 2)
