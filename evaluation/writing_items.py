"""The rows of DIR/objective or DIR/citation that are to be scored, and the texts that they are scored against."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from biodraft.datasets_scripts.nature.configs import BASIC, SEE_THE_ANSWER
from biodraft.datasets_scripts.storage import config_splits, load_split
from biodraft.documents import preparation
from biodraft.documents.abbreviations import find_abbreviations
from biodraft.documents.errors import InputError

WITHOUT_THE_ANSWER = "high_average_probability"  # the thesis's usable choice of sentences (6.4)


class Items:
    """On a variant, every text is prepared by the thesis's 4.2 before it is scored. On `basic`, none is."""

    def __init__(self, data: Path, config: str, split: str, limit: int | None = None) -> None:
        self.data, self.config, self.split = data, config, split
        rows = load_split(data, config, split)
        if not {"paper_id", "target", "discussion_opening"} <= set(rows.column_names):
            raise InputError(f"{data}: not a dataset built by `biodraft data nature`")
        self.task = "citation" if "cited_abstract" in rows.column_names else "objective"
        self.is_prepared = "prepared_target" in rows.column_names
        self.all_ids: list[str] = list(rows["id"])
        self.rows: list[dict[str, Any]] = rows.select(range(min(len(rows), limit or len(rows)))).to_list()
        self._target = "prepared_target" if self.is_prepared else "target"

    def column(self, name: str) -> list[Any]:
        return [row[name] for row in self.rows]

    @property
    def sees(self) -> str:
        """What a system that reads this config's sources gets to see beyond a writer's manuscript."""
        return "the answer" if self.config in SEE_THE_ANSWER else ""

    @property
    def references(self) -> list[str]:
        return self.column(self._target)

    @cached_property
    def titles(self) -> list[str]:
        """For ROUGE-TITLE: the cited paper's for a citation, and the paper's own for an objective (6.1)."""
        return self._described("title")

    @cached_property
    def abstracts(self) -> list[str]:
        return self._described("abstract")

    def comparable(self, texts: Sequence[str], *, cited: bool = False) -> list[str]:
        """One text for each item, in the references' form. `cited` texts take the cited abstract's abbreviations."""
        if not self.is_prepared:
            return list(texts)
        return list(map(preparation.prepare_text, texts, self._cited_abbreviations if cited else self._abbreviations))

    def training_references(self) -> list[str]:
        if "train" not in config_splits(self.data)[self.config]:
            return []
        return list(load_split(self.data, self.config, "train")[self._target])

    def bodies(self) -> list[list[str]] | None:
        """Each paper's sentences as written. A variant doesn't hold them, so they are None if `basic` wasn't built."""
        if not self.is_prepared:
            return self.column("body")
        if BASIC not in config_splits(self.data):
            return None
        basic = load_split(self.data, BASIC, self.split)
        places = {identifier: place for place, identifier in enumerate(basic["id"])}
        return list(basic.select([places[identifier] for identifier in self.column("id")])["body"])

    def _described(self, part: str) -> list[str]:
        cited = self.task == "citation"
        return self.comparable(self.column(f"cited_{part}" if cited else part), cited=cited)

    @cached_property
    def _abbreviations(self) -> list[dict[str, str]]:
        return list(map(json.loads, self.column("abbreviations")))

    @cached_property
    def _cited_abbreviations(self) -> list[dict[str, str]]:
        return [find_abbreviations([row["cited_title"], row["cited_abstract"]]) for row in self.rows]
