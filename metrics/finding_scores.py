"""How well the findings that reports state agree with the true ones."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from biodraft.metrics.classification import auc_per_label
from biodraft.metrics.findings import FINDINGS, MAIN_FINDINGS, OBSERVATIONS, observations
from biodraft.metrics.labeller import reads_as_normal, stated_findings
from biodraft.metrics.score import Array, Score, check_columns, divide, from_sums, share


@dataclass(frozen=True)
class FindingScores:
    overall: dict[str, Score]
    per_finding: dict[str, Score]  # F1, for the findings that some item truly has
    per_observation: dict[str, Score]  # the same for CheXpert's observations


def finding_scores(
    reports: Sequence[str], truths: Sequence[Collection[str]], abnormal: Sequence[bool]
) -> FindingScores:
    """`truths` holds each item's findings, from `findings_from_tags` or from `stated_findings` of its reference."""
    check_columns(predictions=reports, references=truths)
    stated = [stated_findings(report) for report in reports]
    findings = _Agreement(stated, truths, FINDINGS)
    # An empty report hasn't said that there is no finding.
    observed = [observations(found) if report.strip() else [] for report, found in zip(reports, stated, strict=True)]
    chexpert = _Agreement(observed, [observations(truth) for truth in truths], OBSERVATIONS)
    silent = np.array([reads_as_normal(report) for report in reports])
    overall = {
        "micro_f1": findings.micro_f1(FINDINGS),
        "macro_f1": findings.macro_f1(FINDINGS),
        "macro_f1_main_11": findings.macro_f1(MAIN_FINDINGS),
        "abnormal_reported_normal": share(np.array(abnormal) & silent, abnormal, better="lower"),
        "micro_precision": share(findings.agreed.sum(axis=1), findings.stated.sum(axis=1)),
        "micro_recall": share(findings.agreed.sum(axis=1), findings.true.sum(axis=1)),
        "chexpert_micro_f1": chexpert.micro_f1(OBSERVATIONS),
        "chexpert_macro_f1": chexpert.macro_f1(OBSERVATIONS),
    }
    return FindingScores(overall, findings.f1_of_each(), chexpert.f1_of_each())


def finding_aucs(confidences: Sequence[Mapping[str, float]], truths: Sequence[Collection[str]]) -> dict[str, Score]:
    """AUC for each finding that is both scored and present, after their mean over the main 11 if all of those are."""
    each = auc_per_label(confidences, truths)
    if not each.keys() >= set(MAIN_FINDINGS):
        return each

    def macro(weights: Array) -> Array:
        aucs = np.array([each[finding].resampled(weights) for finding in MAIN_FINDINGS])
        return divide(np.nansum(aucs, axis=0), np.isfinite(aucs).sum(axis=0))

    return {"macro_main_11": Score(macro, len(truths)), **each}


class _Agreement:
    """Which of `names` each item states, and truly has: [items, names]."""

    def __init__(
        self, stated: Iterable[Collection[str]], true: Iterable[Collection[str]], names: Sequence[str]
    ) -> None:
        self._names = names
        self.stated, self.true = (
            np.array([[name in item for name in names] for item in items], dtype=float) for items in (stated, true)
        )
        self.agreed = self.stated * self.true

    def micro_f1(self, names: Collection[str]) -> Score:
        chosen = np.isin(self._names, list(names))
        return share(2 * self.agreed[:, chosen].sum(axis=1), (self.stated + self.true)[:, chosen].sum(axis=1))

    def macro_f1(self, names: Collection[str]) -> Score:
        """Over the names with a true case, so that every system is averaged over the same ones."""
        chosen = np.isin(self._names, list(names))

        def formula(sums: Array) -> Array:
            agreed, stated, true = np.split(sums, 3, axis=1)
            return divide(divide(2 * agreed, stated + true, 0).sum(axis=1), (true > 0).sum(axis=1))

        return from_sums(np.hstack([part[:, chosen] for part in (self.agreed, self.stated, self.true)]), formula)

    def f1_of_each(self) -> dict[str, Score]:
        return {name: self.micro_f1([name]) for name, true in zip(self._names, self.true.T, strict=True) if true.any()}
