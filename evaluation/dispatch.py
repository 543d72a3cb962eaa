"""From a request to its table, whichever half of biodraft it is about."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from biodraft.datasets_scripts.nature.configs import IDS_FILE
from biodraft.datasets_scripts.storage import config_splits, load_split
from biodraft.documents.errors import InputError
from biodraft.evaluation.comparison import Table
from biodraft.evaluation.matching import REFERENCE, Entry, distinct_ids, matched_entries, read_entries
from biodraft.evaluation.request import Request
from biodraft.metrics.labeller import mentions
from biodraft.metrics.score import ScoreWarning


def evaluate(request: Request) -> Table:
    """What the scores warn of on the way ends up in the table, once."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ScoreWarning)
        table = _against_dataset(request) if request.data else _against_file(request)
    notes = [str(warning.message) for warning in caught if warning.category is ScoreWarning]
    return replace(table, warnings=list(dict.fromkeys([*table.warnings, *notes])))


def _against_dataset(request: Request) -> Table:
    assert request.data
    if (request.data / IDS_FILE).exists():
        raise InputError(f"{request.data}: holds two datasets: give its objective or its citation folder")
    config = request.config or next(iter(config_splits(request.data)))
    if "images" in load_split(request.data, config, request.split).column_names:
        from biodraft.evaluation.radiology import evaluate_reports

        return evaluate_reports(request)
    from biodraft.evaluation.writing import evaluate_writing

    return evaluate_writing(request)


def _against_file(request: Request) -> Table:
    if request.predictions is None:
        raise InputError("a model needs its inputs: give it --data")
    if request.references is None:
        references = read_entries(request.predictions, REFERENCE, request.split, only=True)
    else:
        references = read_entries(request.references, REFERENCE, request.split)
    ids = distinct_ids(request.references or request.predictions, references)
    predictions = matched_entries(request.predictions, ids or len(references), request.limit, request.split)
    references = references[: request.limit]
    if not any(entry.text or entry.impression for entry in references):
        raise InputError(f"{request.references or request.predictions}: every reference is empty")
    if (protocol := request.protocol or _likely_protocol(references)) == "thesis":
        from biodraft.evaluation.sentences import evaluate_sentence_files

        return evaluate_sentence_files(request, predictions, references)
    from biodraft.evaluation.radiology import evaluate_report_files

    return evaluate_report_files(request, protocol, predictions, references)


def _likely_protocol(references: Sequence[Entry]) -> str:
    """Nearly every report states or denies some finding, and only TMRGM's protocol scores an Impression."""
    if any(entry.impression for entry in references):
        protocol = "tmrgm"
    else:
        protocol = (
            "r2gen" if sum(bool(mentions(entry.text)) for entry in references) > len(references) / 2 else "thesis"
        )
    warnings.warn(f"the {protocol} protocol was guessed from the references; --protocol sets it", ScoreWarning, 2)
    return protocol
