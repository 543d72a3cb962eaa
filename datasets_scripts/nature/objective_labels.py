"""Sentences labelled as objectives or not, in place of the thesis's 2,076, which are not public (4.3.1)."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from biodraft.datasets_scripts.hashed_splits import split_of
from biodraft.datasets_scripts.nature.words import jaccard, normalised, vocabulary, words
from biodraft.documents import sections
from biodraft.documents.article import Article
from biodraft.documents.errors import InputError, existing, first_line

CSABSTRUCT, UCI, ABSTRACTS, INTRODUCTIONS = SOURCES = ("CSAbstruct", "UCI", "structured abstracts", "introductions")

_CSABSTRUCT_SPLITS = {"train": "train", "dev": "validation", "test": "test"}
_UCI_LINE = re.compile(r"(AIMX|OWNX|CONT|BASE|MISC)\W+(.+)")  # some labels run into their text: "AIMX--on"
_UCI_PLACEHOLDER = re.compile(r"\b(?:CITATION|SYMBOL|NUMBER)\b")
_AIM_HEADING = re.compile(r"(?:study )?(?:objectives?|aims?|purpose)(?: of .*)?")
_CLOSING_SENTENCES = 5  # of an introduction, where its objective is looked for
_RESTATED_JACCARD, _UNRELATED_JACCARD = 0.4, 0.25
_MIN_WORDS = 8


@dataclass(frozen=True)
class Labelled:
    text: str
    objective: bool
    source: str
    split: str
    paper_id: str = ""  # where the label comes from an article


def labelled_sentences(folder: Path, articles: Iterable[Article], seed: int) -> list[Labelled]:
    """Distinct sentences, with as many objectives as others in each source and split, as in Table 4.4."""
    found = chain(_csabstruct(folder), _uci(folder), chain.from_iterable(map(distant_labels, articles)))
    copies = defaultdict(list)
    for sentence in found:
        copies[normalised(sentence.text)].append(sentence)
    groups = defaultdict(list)
    for first, *others in copies.values():
        if all(other.objective == first.objective for other in others):
            groups[first.source, first.split].append(first)
    generator, balanced = random.Random(seed), []
    for group in groups.values():
        classes = [[each for each in group if each.objective == objective] for objective in (True, False)]
        for members in classes:
            balanced += generator.sample(members, min(map(len, classes)))
    return balanced


def _lines(path: Path) -> list[str]:
    return [line for line in existing(path).read_text(encoding="utf-8-sig", errors="replace").split("\n") if line]


def _csabstruct(folder: Path) -> Iterator[Labelled]:
    for name, split in _CSABSTRUCT_SPLITS.items():
        path = folder / f"csabstruct_{name}.jsonl"
        lines = _lines(path)
        try:
            for abstract in map(json.loads, lines):
                for text, label in zip(abstract["sentences"], abstract["labels"], strict=True):
                    yield Labelled(text, label == "objective", CSABSTRUCT, split)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: not CSAbstruct's JSON Lines ({first_line(error)})") from error


def _uci(folder: Path) -> Iterator[Labelled]:
    """Its two files overlap, and spell one sentence in two ways, so it is split anew."""
    for line in _lines(folder / "uci_train.tsv") + _lines(folder / "uci_test.tsv"):
        if found := _UCI_LINE.match(line):
            text = " ".join(_UCI_PLACEHOLDER.sub("", found[2]).split())
            yield Labelled(text, found[1] == "AIMX", UCI, split_of(normalised(text)))


def distant_labels(article: Article) -> list[Labelled]:
    """What a structured abstract tells of its own sentences, and of the introduction's."""
    parts = [
        (sections.heading_words(part.heading), [each.text for each in part.sentences])
        for part in article.abstract_parts
    ]
    aims = [texts for heading, texts in parts if _AIM_HEADING.fullmatch(heading)]
    backgrounds = [texts for heading, texts in parts if sections.role(heading) == "introduction"]
    if not aims and not backgrounds:
        return []
    aim = (aims or backgrounds)[0][-1]
    introduction = sections.introduction(article)
    overlaps = {each: jaccard(vocabulary(each.text), vocabulary(aim)) for each in introduction}
    closing = max(introduction[-_CLOSING_SENTENCES:], key=overlaps.__getitem__, default=None)
    restated = closing.text if closing and not closing.marks and overlaps[closing] >= _RESTATED_JACCARD else ""
    # A part of several sentences often ends on the aim, but only the introduction can confirm it.
    if not restated and not (aims and len(aims[0]) == 1):
        return []

    others = [text for _, texts in parts if texts not in aims + backgrounds for text in texts]
    labels = [(aim, True, ABSTRACTS), *((text, False, ABSTRACTS) for text in others)]
    if restated:
        earlier = [each for each in introduction[:-_CLOSING_SENTENCES] if overlaps[each] < _UNRELATED_JACCARD]
        labels += [
            (restated, True, INTRODUCTIONS),
            *((each.text, False, INTRODUCTIONS) for each in earlier if not each.marks),
        ]
    return [
        Labelled(*label, split_of(article.id), article.id) for label in labels if len(words(label[0])) >= _MIN_WORDS
    ]
