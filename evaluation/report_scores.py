"""Every score of one system's reports, by section."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from biodraft.metrics.caption_scores import caption_scores
from biodraft.metrics.classification import auc, normality_scores, ranking_scores
from biodraft.metrics.finding_scores import finding_aucs, finding_scores
from biodraft.metrics.findings import FINDINGS
from biodraft.metrics.labeller import mentions, reads_as_normal, stated_findings
from biodraft.metrics.protocols import tokens
from biodraft.metrics.score import Score

Sections = dict[str, Mapping[str, Score | int]]

DETAILS = ("AUC", "F1 per finding", "F1 per CheXpert observation")
_ON_ABNORMAL = ("bleu_1", "bleu_4", "meteor", "rouge_l", "cider", "micro_f1", "macro_f1_main_11")


@dataclass(frozen=True)
class Case:
    """What people wrote and coded for one item."""

    id: str
    study: str
    text: str
    tokens: str  # the text as the protocol scores it
    findings: Sequence[str]
    normal: bool
    labels: Sequence[str] = ()  # TMRGM's


@dataclass(frozen=True)
class Answer:
    """What a system gave for one item. It is scored on as much of this as it gives."""

    text: str
    normal: bool | None = None
    p_normal: float | None = None
    labels: Mapping[str, float] = field(default_factory=dict)  # best first
    called: Collection[str] | None = None  # the findings that the text is meant to state
    refused: bool = False


def report_text(findings: str, impression: str, protocol: str) -> str:
    """The sections that the protocol scores, in its order, as one text."""
    if protocol == "r2gen" or not impression:
        return findings
    return f"{impression.rstrip('. ')}. {findings}".strip()


def report_sections(
    answers: Sequence[Answer], cases: Sequence[Case], protocol: str, true_labels: Callable[[Case], Sequence[str]]
) -> Sections:
    texts = [tokens(answer.text, protocol) for answer in answers]
    abnormal = [not case.normal for case in cases]
    overlap = caption_scores(texts, [case.tokens for case in cases])
    stated = finding_scores([answer.text for answer in answers], [case.findings for case in cases], abnormal)
    counts = {"distinct_reports": len(set(texts))}
    if refused := sum(answer.refused for answer in answers):
        counts["refused"] = refused
    contradictions = [_contradicts_itself(answer) for answer in answers if answer.called is not None]
    labelled = any(answer.labels for answer in answers)
    truths = [true_labels(case) for case in cases]
    return {
        "text": {**overlap, **counts},
        "findings": {**stated.overall, **({"contradictions": sum(contradictions)} if contradictions else {})},
        "abnormal studies": {
            name: score.among(abnormal) for name, score in (overlap | stated.overall).items() if name in _ON_ABNORMAL
        },
        "normal or abnormal": _normality(answers, cases),
        "labels": ranking_scores([[*answer.labels] for answer in answers], truths) if labelled and any(truths) else {},
        "AUC": finding_aucs([answer.labels for answer in answers], [case.findings for case in cases]),
        "F1 per finding": stated.per_finding,
        "F1 per CheXpert observation": stated.per_observation,
    }


def _normality(answers: Sequence[Answer], cases: Sequence[Case]) -> dict[str, Score | int]:
    """A system that gives no decision is taken at its text's word."""
    truth = [case.normal for case in cases]
    called = [reads_as_normal(answer.text) if answer.normal is None else answer.normal for answer in answers]
    scores = normality_scores(called, truth)
    confidences = np.array([answer.p_normal for answer in answers], dtype=float)
    return scores if np.isnan(confidences).any() else {"auc": auc(confidences, truth), **scores}


def _contradicts_itself(answer: Answer) -> bool:
    """A called finding is left out or denied, or the text states one that wasn't called or in a normal study."""
    stated = set(stated_findings(answer.text))
    denied = {finding for finding, status in mentions(answer.text) if status == "absent"}
    return stated != set(answer.called or ()) & set(FINDINGS) or bool(stated & denied) or bool(stated and answer.normal)
