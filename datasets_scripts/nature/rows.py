"""The rows of one task in one config."""

import json
from collections.abc import Iterator
from typing import Any

import datasets

from biodraft.datasets_scripts.hashed_splits import split_of
from biodraft.datasets_scripts.nature import citations, extra, variants
from biodraft.datasets_scripts.nature.configs import BASIC, EXTRA
from biodraft.datasets_scripts.nature.corpus import Corpus
from biodraft.datasets_scripts.nature.papers import Example
from biodraft.documents import sections
from biodraft.documents.article import Article

_TEXT, _TEXTS = datasets.Value("string"), datasets.List(datasets.Value("string"))


def features(task: str, config: str) -> datasets.Features:
    if task == EXTRA:
        return extra.FEATURES
    columns = dict.fromkeys(("id", "paper_id", "journal", "title", "abstract", "target", "discussion_opening"), _TEXT)
    if task == "citation":
        columns |= dict.fromkeys(("cited_pmid", "cited_title", "cited_abstract", "cited_paper_id"), _TEXT)
        columns["cited_seen"] = datasets.Value("bool")
    if config == BASIC:
        return datasets.Features(columns | {"body": _TEXTS, "body_roles": _TEXTS})
    columns |= {"source": _TEXTS, "prepared_target": _TEXT, "abbreviations": _TEXT}
    return datasets.Features(columns | ({"cited_source": _TEXTS} if task == "citation" else {}))


class Rows:
    def __init__(self, corpus: Corpus, task: str, config: str) -> None:
        self._corpus, self._task, self._config = corpus, task, config
        self.paper_ids: dict[str, list[str]] = {}  # by split, of the papers that have a row
        self._seen: set[str] = set()  # the papers that training reads, and the works that they cite
        for paper_id in corpus.papers if config == BASIC else corpus.prepared:
            if examples := corpus.papers[paper_id].examples[task]:
                self.paper_ids.setdefault(split_of(paper_id), []).append(paper_id)
                if split_of(paper_id) == "train":
                    self._seen |= {paper_id, *(example.cited.pmid for example in examples if example.cited)}
        if (task, config) == ("citation", BASIC):
            for paper_id, paper in corpus.training_papers.items():
                works = (work for sentence in paper.citing for work in sentence.works)
                self._seen |= {paper_id, *(alias for work in works for alias in citations.aliases(work))}

    def of_split(self, split: str) -> Iterator[dict[str, Any]]:
        for paper_id in self.paper_ids[split]:
            paper = self._corpus.papers[paper_id]
            for example in paper.examples[self._task]:
                text = _whole_body(paper.article) if self._config == BASIC else self._chosen(paper_id, example)
                yield _described(paper.article, example) | self._cited(example) | text

    def _cited(self, example: Example) -> dict[str, Any]:
        if example.cited is None:
            return {}
        return {
            "cited_pmid": example.cited.pmid,
            "cited_title": example.cited.title,
            "cited_abstract": example.cited.abstract,
            "cited_paper_id": example.cited_paper_id,
            "cited_seen": not self._seen.isdisjoint({*citations.aliases(example.cited), example.cited_paper_id}),
        }

    def _chosen(self, paper_id: str, example: Example) -> dict[str, Any]:
        paper, tokenizer = self._corpus.prepared[paper_id], self._corpus.tokenizer
        assert tokenizer is not None
        target = paper.targets[example.target]
        # A paper that says the same of a reference in its Discussion would hand the model its answer.
        copied = example.target if example.cited else ""
        row = {
            "source": variants.select(self._config, paper.body, target, tokenizer, seed=example.id, without=copied),
            "prepared_target": target.prepared,
            "abbreviations": json.dumps(paper.abbreviations),
        }
        if example.cited:
            abstract = self._corpus.cited[example.cited.pmid]
            row["cited_source"] = variants.select(self._config, abstract, target, tokenizer, seed=f"cited {example.id}")
        return row


class ExtraRows:
    def __init__(self, corpus: Corpus) -> None:
        self._papers = corpus.training_papers
        self.paper_ids = {"train": list(self._papers)} if self._papers else {}

    def of_split(self, split: str) -> Iterator[dict[str, Any]]:
        for paper_id in self.paper_ids[split]:
            paper = self._papers[paper_id]
            described = {"title": paper.article.title, "abstract": paper.article.abstract}
            row = {"id": paper_id, "paper_id": paper_id, "citations": extra.citing_column(paper)}
            yield row | described | _whole_body(paper.article)


def _described(article: Article, example: Example) -> dict[str, str]:
    return {
        "id": example.id,
        "paper_id": article.id,
        "journal": article.journal,
        "title": article.title,
        "abstract": article.abstract,
        "target": example.target,
        "discussion_opening": next((sentence.text for sentence in sections.discussion(article)), ""),
    }


def _whole_body(article: Article) -> dict[str, list[str]]:
    body = sections.body(article)
    return {
        "body": [sentence.text for section in body for sentence in section.sentences],
        "body_roles": [sections.role(section.heading) for section in body for _ in section.sentences],
    }
