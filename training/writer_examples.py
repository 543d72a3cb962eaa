"""The writer's prompts and targets, from the objective, citation and extra datasets."""

import hashlib
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from biodraft import __version__
from biodraft.datasets_scripts.nature.configs import BASIC, EXTRA, TASKS
from biodraft.datasets_scripts.nature.filters import is_near_duplicate
from biodraft.datasets_scripts.storage import load_split
from biodraft.documents.errors import existing
from biodraft.documents.folders import cache_folder, replacing_file
from biodraft.documents.sentences import split_sentences
from biodraft.modeling.writer import prompts
from biodraft.modeling.writer.modeling_selector import Selector
from biodraft.modeling.writer.passage import TITLE, Passage
from biodraft.modeling.writer.rules import copies_from
from biodraft.modeling.writer.words import content_keys
from biodraft.training import writer_targets

Example = dict[str, str]  # paper_id, kind, prompt and target
Row = dict[str, Any]

_MAX_TOGETHER = 4
_FINDINGS_PER_PAPER = 3
_TITLE_ONLY_KEPT = (0.0, 0.15, 1.0, 1.0)  # by level: a title seldom holds what is said of its paper
_TRUE_FOCUS = 0.6  # how often the focus is what the target draws on, so that `--about` can steer
_FOCUS_ALONE = 0.3  # of those, how often the rest of the abstract is left out, as it is with `--about`


def writer_examples(data: Path, split: str, selector: Selector) -> list[Example]:
    """Kept on disk, since making them takes longer than a GPU takes to learn them."""
    names = [*TASKS, EXTRA] if split == "train" and (data / EXTRA).exists() else TASKS
    path = _cache_file([data / name for name in names], split, selector)
    if not path.exists():
        with replacing_file(path) as partial, partial.open("w", encoding="utf-8") as file:
            for name in names:
                for row in tqdm(load_split(data / name, BASIC, split), name, leave=False, disable=None):
                    file.writelines(f"{json.dumps(each)}\n" for each in getattr(_Paper(row, selector), name)())
    with path.open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def _cache_file(datasets: Iterable[Path], split: str, selector: Selector) -> Path:
    digest = hashlib.sha256(f"{__version__} {split}".encode())
    for folder in datasets:
        digest.update(existing(folder / "README.md").read_bytes())  # it holds a hash of the rows
    for weight in selector.state_dict().values():
        digest.update(weight.cpu().numpy().tobytes())
    return cache_folder("writer-examples") / f"{digest.hexdigest()}.jsonl"


class _Paper:
    """The examples of one row. Each public method is named after the dataset whose rows it takes."""

    def __init__(self, row: Row, selector: Selector) -> None:
        self.row, self.selector, self.lexicon = row, selector, selector.lexicon
        self.body = Passage(row["body"], row["body_roles"])
        self.chance = random.Random(row["id"])

    def objective(self) -> Iterator[Example]:
        yield from self._from_body({"objective": writer_targets.standalone(self.row["target"])})

    def citation(self) -> Iterator[Example]:
        work = Passage.of_work(self.row["cited_title"], split_sentences(self.row["cited_abstract"]))
        yield from self._citing("introduction", self.row["target"], [work])

    def extra(self) -> Iterator[Example]:
        title, abstract = self.row["title"], split_sentences(self.row["abstract"])
        yield from self._from_body({"title": title, "aim": writer_targets.stated_aim(abstract)})
        discussion = (self.body.sentences[place] for place in self.body.with_role("discussion"))
        for finding in writer_targets.findings_as_cited(discussion)[:_FINDINGS_PER_PAPER] if abstract else ():
            yield from self._citing("finding", finding, [Passage.of_work(title, abstract)])
        for sentence in self.row["citations"]:
            cited = zip(sentence["titles"], sentence["abstracts"], strict=True)
            works = [Passage.of_work(title, split_sentences(abstract)) for title, abstract in cited]
            for work in works:
                yield from self._citing("abstract" if len(work) > 1 else "title only", sentence["target"], [work])
            if len(works) > 1:
                yield from self._citing("together", sentence["target"], works[:_MAX_TOGETHER])

    def _from_body(self, targets: dict[str, str]) -> Iterator[Example]:
        text = prompts.body_text(self.body, self.selector.ranking(self.body))
        for task, target in targets.items():
            if target:
                level = prompts.level(target, content_keys(text), self.lexicon)
                yield self._example(task, prompts.prompt(task, level, text), target)

    def _citing(self, kind: str, written: str, works: Sequence[Passage]) -> Iterator[Example]:
        level = prompts.level(written, {key for work in works for key in work.places}, self.lexicon)
        if all(len(work) == 1 for work in works) and self.chance.random() >= _TITLE_ONLY_KEPT[level]:
            return
        target = writer_targets.citing_target(written)
        if not target or copies_from(target, (" ".join(work.sentences) for work in works)):
            return
        focus, others = zip(*(self._focus(work, target, alone=len(works) > 1) for work in works), strict=True)
        related = self.body.closest(prompts.topic_keys(works, focus), self.lexicon)
        text = prompts.citation_text(works, focus, self.body, self._context(related, written, kind), others[0])
        yield self._example(kind, prompts.prompt("cite", level, text), target)

    def _focus(self, work: Passage, target: str, alone: bool) -> tuple[list[int], list[int]]:
        """The sentences that the prompt puts first, and the others that it holds."""
        if work.roles == [TITLE]:
            return [], []
        ranking = self.selector.abstract_ranking(work, self.body)
        if self.chance.random() >= _TRUE_FOCUS:
            return ranking[: prompts.FOCUS_SENTENCES], [] if alone else ranking
        closest = [place for place in work.closest(content_keys(target), self.lexicon) if work.roles[place] != TITLE]
        return closest[: prompts.FOCUS_SENTENCES], [] if alone or self.chance.random() < _FOCUS_ALONE else ranking

    def _context(self, related: Iterable[int], written: str, kind: str) -> Iterator[int]:
        """Never the target itself. A paper that cites itself shows only its Methods, which hold no finding."""
        for place in related:
            hidden = kind == "finding" and self.body.roles[place] != "methods"
            if not hidden and not is_near_duplicate(self.body.sentences[place], written):
                yield place

    def _example(self, kind: str, prompt: str, target: str) -> Example:
        return {"paper_id": self.row["paper_id"], "kind": kind, "prompt": prompt, "target": target}
