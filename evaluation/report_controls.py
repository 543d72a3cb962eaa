"""Reports written without reading the film, or without understanding it, which a model has to beat."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from biodraft.evaluation.fixed_text import best_fixed_text
from biodraft.evaluation.report_scores import Answer, Case, report_text

_ITEMS_AT_ONCE = 1000  # bounds the memory that the similarities take


class TrainingReports:
    """The controls that a set of reports gives. Each ranks labels by how frequent they are among those."""

    def __init__(self, cases: Sequence[Case], true_labels: Callable[[Case], Sequence[str]]) -> None:
        self._cases, self._true_labels = cases, true_labels
        counts = Counter(label for case in cases for label in true_labels(case))
        self._frequencies = {label: count / len(cases) for label, count in counts.most_common()}
        self._share_normal = sum(case.normal for case in cases) / len(cases)

    def template(self, sections: Mapping[str, Sequence[str]], protocol: str) -> Answer:
        findings, impression = (
            " ".join(f"{sentence.rstrip('. ')}." for sentence in sections.get(name, ()))
            for name in ("findings", "impression")
        )
        return Answer(report_text(findings, impression, protocol), True, 1.0, self._frequencies)

    def best_fixed(self) -> Answer:
        """The report with the best BLEU-4, and the commoner of normal and abnormal."""
        text = self._cases[best_fixed_text([case.tokens for case in self._cases])].text
        return Answer(text, self._share_normal >= 0.5, self._share_normal, self._frequencies)

    def nearest(self, embeddings: ArrayLike, cases: Sequence[Case], case_embeddings: ArrayLike) -> list[Answer]:
        """For each of `cases`, a copy of the other item whose images are most alike by cosine."""
        centre = np.mean(np.asarray(embeddings), axis=0)  # what all films share says nothing of which are alike
        known, queries = (_unit(np.asarray(vectors) - centre) for vectors in (embeddings, case_embeddings))
        positions = {case.id: position for position, case in enumerate(self._cases)}
        answers = []
        for start in range(0, len(cases), _ITEMS_AT_ONCE):
            part = slice(start, start + _ITEMS_AT_ONCE)
            for case, similarities in zip(cases[part], queries[part] @ known.T, strict=True):
                if case.id in positions:
                    similarities[positions[case.id]] = -np.inf
                answers.append(self._copy(self._cases[int(similarities.argmax())]))
        return answers

    def _copy(self, case: Case) -> Answer:
        own = dict.fromkeys(self._true_labels(case), 1.0)
        # The left `own` puts its labels first, and the right one keeps their scores.
        return Answer(case.text, case.normal, float(case.normal), own | self._frequencies | own)


def _unit(embeddings: ArrayLike) -> NDArray[np.float32]:
    vectors = np.asarray(embeddings, dtype=np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))
