"""What a writer is asked for, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from biodraft.documents.article import Article, Reference, Section
from biodraft.documents.sections import role
from biodraft.documents.sentences import split_sentences

if TYPE_CHECKING:
    from biodraft.modeling.writer.passage import Passage
    from biodraft.modeling.writer.support import Candidate


@dataclass(frozen=True)
class Manuscript:
    article: Article
    sections: tuple[Section, ...]  # those that drafts are made from

    @cached_property
    def body(self) -> "Passage":
        from biodraft.modeling.writer.passage import Passage  # it loads torch, which bad input need not wait for

        pairs = [(each.text, role(section.heading)) for section in self.sections for each in section.sentences]
        return Passage([text for text, _ in pairs], [own for _, own in pairs])


@dataclass(frozen=True)
class Job:
    """One sentence: the objective, or one that cites all of `works`."""

    manuscript: Manuscript
    works: tuple[Reference, ...] = ()
    about: str = ""

    @cached_property
    def sources(self) -> "list[Passage]":
        """What the sentence must be true to. A citation may not borrow the manuscript's own results."""
        from biodraft.modeling.writer.passage import Passage

        works = [Passage.of_work(work.title, split_sentences(work.abstract)) for work in self.works]
        return works or [self.manuscript.body]

    def brief(self, network: Any) -> Any:
        """The job as the default writer takes it."""
        body = self.manuscript.body
        return network.citation_brief(body, self.sources, self.about) if self.works else network.objective_brief(body)


class Writer(Protocol):
    network: Any
    processor: Any

    def fault(self, job: Job) -> str:
        """Why it can't do the job, if it can't."""

    def draft(self, jobs: Sequence[Job], n: int) -> "list[tuple[Candidate, ...]]":
        """Up to `n` candidates for each job, best first and without citation marks."""
