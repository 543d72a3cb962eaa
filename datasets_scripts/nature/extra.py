"""More for the default writer to learn from, in training papers only: their titles, aims and other citations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import datasets

from biodraft.datasets_scripts.hashed_splits import split_of
from biodraft.datasets_scripts.nature import citations
from biodraft.datasets_scripts.nature.papers import CitingSentence, Paper
from biodraft.documents.article import Reference

_TEXT, _TEXTS = datasets.Value("string"), datasets.List(datasets.Value("string"))
FEATURES = datasets.Features(
    {
        **dict.fromkeys(("id", "paper_id", "title", "abstract"), _TEXT),
        **dict.fromkeys(("body", "body_roles"), _TEXTS),
        "citations": datasets.List({"target": _TEXT, "titles": _TEXTS, "abstracts": _TEXTS}),
    }
)


def complete_citing(
    paper: Paper, records: Mapping[str, Reference], paper_ids: Mapping[str, str]
) -> Iterator[CitingSentence]:
    """The paper's citing sentences, with whatever is known of the works: an abstract, or else a title alone."""
    for sentence in paper.citing:
        works = []
        for cited in sentence.works:
            record, fault = citations.record_of(cited, records)
            work = replace(cited, abstract="") if fault else record
            own = {paper_ids[alias] for alias in citations.aliases(work) if alias in paper_ids}
            if work.title and not any(each == paper.article.id or split_of(each) != "train" for each in own):
                works.append(work)
        if works:
            yield CitingSentence(sentence.text, tuple(works))


def citing_column(paper: Paper) -> list[dict[str, Any]]:
    return [
        {
            "target": sentence.text,
            "titles": [work.title for work in sentence.works],
            "abstracts": [work.abstract for work in sentence.works],
        }
        for sentence in paper.citing
    ]
