"""The passes over the articles that all tasks and configs share, so that none is repeated."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from tokenizers import Tokenizer
from tqdm import tqdm

from biodraft.datasets_scripts.hashed_splits import split_of, subset_rank
from biodraft.datasets_scripts.nature import citations, extra, variants
from biodraft.datasets_scripts.nature.configs import SEE_THE_ANSWER
from biodraft.datasets_scripts.nature.extractor import Extractor
from biodraft.datasets_scripts.nature.papers import Example, Paper, likeliest_objective, read_papers
from biodraft.datasets_scripts.nature.sources import Source
from biodraft.datasets_scripts.nature.spool import Spool
from biodraft.datasets_scripts.nature.tally import Tally
from biodraft.datasets_scripts.nature.workers import parallel_map
from biodraft.datasets_scripts.workspace import Workspace
from biodraft.documents.article import Reference
from biodraft.documents.errors import InputError
from biodraft.modeling.citation_transformer.subwords import train_bpe


class Corpus:
    """Papers with their examples, spooled to disk. Call its public methods in their order."""

    def __init__(self, work: Workspace, num_proc: int = 1) -> None:
        self.work = work
        self.folder = folder = work.scratch
        self.num_proc = num_proc
        self.tally = Tally()
        self.article_ids: list[str] = []  # of every article read, with examples or not
        self.papers: Spool[Paper] = Spool(folder / "papers")
        self.training_papers: Spool[Paper] = Spool(folder / "training")  # with examples or only citing sentences
        self.prepared: Spool[variants.PreparedPaper] = Spool(folder / "prepared")
        self.cited: Spool[variants.Passage] = Spool(folder / "cited")  # by PMID
        self.tokenizer: Tokenizer | None = None
        self._screened: Spool[Paper] = Spool(folder / "screened")
        self._objectives: Spool[list[Example]] = Spool(folder / "objectives")
        self._paper_ids: dict[str, str] = {}  # by alias

    def read(self, source: Source) -> None:
        for paper in read_papers(source, self.work, self.tally, self.num_proc):
            self.article_ids.append(paper.article.id)
            self._paper_ids |= dict.fromkeys(citations.aliases(paper.article), paper.article.id)
            if paper.citing or any(paper.examples.values()):
                self._screened[paper.article.id] = paper

    def find_objectives(self, extractor: Extractor) -> None:
        texts = ([each.target for each in paper.examples["objective"]] for paper in self._screened.values())
        scored = parallel_map(self.work.remembered(extractor.probabilities, extractor.identity), texts, self.num_proc)
        for paper_id, own in zip(tqdm(self._screened, "objectives", unit=" papers", disable=None), scored, strict=True):
            self._objectives[paper_id] = likeliest_objective(
                self._screened[paper_id].examples["objective"], own, self.tally
            )

    def find_abstracts(self, pubmed: Sequence[Path]) -> None:
        """From local PubMed files, or from PubMed itself if there are none."""
        records: Spool[Reference] = Spool(self.folder / "records")
        citations.collect_abstracts(self._cited_works(with_extra=bool(pubmed)), pubmed, records, self.work)
        for paper_id, paper in self._screened.items():
            paper.examples["objective"] = self._objectives.get(paper_id, [])
            had_examples = any(paper.examples.values()) or paper.citing
            paper.examples["citation"] = citations.complete_pairs(paper, records, self._paper_ids, self.tally)
            paper.citing = list(extra.complete_citing(paper, records, self._paper_ids))
            if any(paper.examples.values()):
                self.papers[paper_id] = paper
            if had_examples and split_of(paper_id) == "train":
                self.training_papers[paper_id] = paper

    def _cited_works(self, with_extra: bool) -> Iterator[Reference]:
        """Asking PubMed for the works that only other sections cite would take several times as long."""
        for paper in self._screened.values():
            yield from (pair.cited for pair in paper.examples["citation"] if pair.cited)
            yield from (work for sentence in paper.citing for work in sentence.works if with_extra)

    def prepare_variants(self, configs: Sequence[str], limit: int | None = None) -> None:
        """Prepare and embed `limit` of the papers, and fit the BPE on the training ones."""
        paper_ids = sorted(self.papers, key=self._priority)[:limit]
        training_ids = [paper_id for paper_id in paper_ids if split_of(paper_id) == "train"]
        if not training_ids:
            raise InputError("no training paper has an example to fit the BPE on: add articles, or use --configs basic")
        with_vectors = any(config in SEE_THE_ANSWER for config in configs)

        papers = (self.papers[paper_id] for paper_id in paper_ids)
        prepare = self.work.remembered(
            partial(variants.prepare_paper, with_vectors=with_vectors), f"paper {with_vectors}"
        )
        prepared = parallel_map(prepare, papers, self.num_proc)
        for paper_id, paper in zip(tqdm(paper_ids, "preparing", unit=" papers", disable=None), prepared, strict=True):
            self.prepared[paper_id] = paper

        records: Spool[Reference] = Spool(self.folder / "cited_records")
        for paper_id in paper_ids:
            for pair in self.papers[paper_id].examples["citation"]:
                if pair.cited and pair.cited.pmid not in records:
                    records[pair.cited.pmid] = pair.cited
        cited = self.work.remembered(
            partial(variants.prepare_cited, with_vectors=with_vectors), f"cited {with_vectors}"
        )
        passages = parallel_map(cited, records.values(), self.num_proc)
        for pmid, passage in zip(tqdm(records, "preparing", unit=" abstracts", disable=None), passages, strict=True):
            self.cited[pmid] = passage

        self.tokenizer = train_bpe(text for paper_id in training_ids for text in self.prepared[paper_id].texts())

    def _priority(self, paper_id: str) -> tuple[bool, int]:
        """A fixed shuffle, with the papers that serve both tasks first: embedding a paper is most of the cost."""
        return not all(self.papers[paper_id].examples.values()), subset_rank(paper_id)
