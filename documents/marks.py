"""Citation marks: a reader flags them in a paragraph, and `cited_sentences` lifts them out of its sentences.

A mark that is a word of its sentence ("Okafor et al. (2019) showed", "as described in [3]") stays in the text.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from biodraft.documents.article import Sentence
from biodraft.documents.sentences import sentence_spans, tidy

# Unicode reserves these three non-characters for use inside a program.
_FLAGGED = re.compile("\ufdd0([^\ufdd1]*)\ufdd1([^\ufdd2]*)\ufdd2")
# While a paragraph is edited, each mark is one private-use character, so that patterns can step over it.
_FIRST_SLOT = 0xF0000
_SLOT = "[\U000f0000-\U000ffffd]"
_DASH = "[-–—−]"

_NUMBERS = re.compile(rf"\d{{1,3}}[a-z]?(?:[\s,;]*{_DASH}*\s*\b\d{{1,3}}[a-z]?)*|")
_YEAR = re.compile(r"(?:\d{4})?[a-z]?")
_RUN = re.compile(rf"{_SLOT}(?:\s*(?:[,;]|{_DASH}+)?\s*{_SLOT})*")
_BRACKETS = (re.compile(r"\[[^\[\]]*\]"), re.compile(r"\([^()]*\)"))
_POINTER = re.compile(
    r"\b(?:see|also|e\.?\s?g|i\.?e|cf|refs?|references?|reviews?|reviewed|recent|recently|for|an?|in|by|as|and|but"
    r"|example|examples|instance|details|therein|others|among|p|pp)\b|[\W\d]",
    re.IGNORECASE,
)
_AUTHORS = re.compile(r"\b(?:[A-ZÀ-ÞĀ-Ž][\w'’-]*|et|al|van|von|de|der)\b")
_STRAY_SPACE = re.compile(r" (?=[.,;](?: |$)|\))")
_LOST_SPACE = re.compile(r"(?<=[a-z)]{3}\.)(?=[A-Z][a-z]+,? [a-z])")  # "each site.Details of"
_NEEDS_OBJECT = re.compile(r"\b(?:in|by|of|from|see|[Rr]efs?\.?|References?) ?$")


def flag(keys: Iterable[str], label: str = "") -> str:
    """The text that stands for a citation mark, printed as `label`, in a paragraph given to `cited_sentences`."""
    # Publishers put the brackets and the commas on either side of the link.
    core = label.strip().lstrip("([ ,;")
    while core.endswith((",", ";", " ", "]")) or (core.endswith(")") and core.count(")") > core.count("(")):
        core = core[:-1]
    before, _, after = label.partition(core) if core else ("", "", "")
    return f"{before}\ufdd0{' '.join(keys)}\ufdd1{core}\ufdd2{after}"


def unflagged(text: str) -> str:
    """A title or heading without its marks."""
    return tidy(_FLAGGED.sub("", text))


def flagged_marks(paragraph: str) -> Iterator[tuple[str, str]]:
    """The character before each mark, or "" inside a run of marks, and the mark's label."""
    end = -9
    for found in _FLAGGED.finditer(paragraph):
        if found.start() - end > 3:
            yield paragraph[max(found.start() - 3, 0) : found.start()].rstrip()[-1:], found[2]
        else:
            yield "", found[2]
        end = found.end()


def cited_sentences(paragraph: str, order: Sequence[str] = ()) -> list[Sentence]:
    """Split a flagged paragraph. `order` holds the keys of the reference list, through which ranges run."""
    text, places = _Marks(order).lift(_LOST_SPACE.sub(" ", _STRAY_SPACE.sub("", tidy(paragraph))))
    spans = sentence_spans(text)
    starts = [start for start, _ in spans]
    marks: list[list[tuple[str, ...]]] = [[] for _ in spans]
    for offset, keys in places:
        if keys and spans:
            marks[max(bisect_left(starts, offset) - 1, 0)].append(keys)
    sentences = (Sentence(text[start:end], tuple(own)) for (start, end), own in zip(spans, marks, strict=True))
    return [sentence for sentence in sentences if any(map(str.isalpha, sentence.text))]


@dataclass(frozen=True)
class _Mark:
    keys: tuple[str, ...]
    label: str = ""

    @property
    def numeric(self) -> bool:
        return bool(_NUMBERS.fullmatch(self.label))


class _Marks:
    """The marks of one paragraph."""

    def __init__(self, order: Sequence[str]) -> None:
        self.order = order
        self.slots: dict[str, _Mark] = {}

    def lift(self, paragraph: str) -> tuple[str, list[tuple[int, tuple[str, ...]]]]:
        """The clean text, and the offset and keys of each place that cites."""
        if "\ufdd0" not in paragraph:
            return paragraph, []
        paragraph = _FLAGGED.sub(self._read, re.sub(_SLOT, "", paragraph))
        for brackets in _BRACKETS:  # square ones first, for "(see [1]-[3])"
            paragraph = _RUN.sub(self._merge, brackets.sub(self._unbracket, paragraph))

        text, *pieces = re.split(f"({_SLOT})", paragraph)
        places = []
        for slot, following in zip(pieces[::2], pieces[1::2], strict=True):
            mark = self.slots[slot]
            if not mark.numeric:
                text += mark.label
            elif mark.label and _NEEDS_OBJECT.search(text[-12:]):
                text = f"{text.rstrip()} [{mark.label}]"
            else:
                text = text.rstrip()
                if text[-1:] + following[:1] in (",,", ",.", ".."):  # punctuation on both sides of the mark
                    text = text[:-1]
            places.append((len(text), mark.keys))
            if following[:1].isalpha():
                following = f" {following}"
            text += following if text else following.lstrip(" .,;:")
        return text, places

    def _slot(self, keys: Iterable[str], label: str = "") -> str:
        slot = chr(_FIRST_SLOT + len(self.slots))
        self.slots[slot] = _Mark(tuple(dict.fromkeys(keys)), label)
        return slot

    def _keys(self, text: str) -> list[str]:
        return [key for slot in re.findall(_SLOT, text) for key in self.slots[slot].keys]

    def _read(self, flagged: re.Match[str]) -> str:
        """A link that prints "4-6" or "4,9" may name only the first of its references."""
        keys, label = flagged[1].split(), flagged[2].strip()
        if not label.isdigit() and keys and keys[0] in self.order and _NUMBERS.fullmatch(label):
            numbers = printed_numbers(label)
            if len(numbers) > len(keys):
                places = (self.order.index(keys[0]) + number - numbers[0] for number in numbers)
                keys = [self.order[place] for place in places if 0 <= place < len(self.order)]
        return self._slot(keys, label)

    def _merge(self, run: re.Match[str]) -> str:
        """Neighbouring numbers are one mark, and a dash between two stands for those in between."""
        marks = [self.slots[slot] for slot in re.findall(_SLOT, run[0])]
        if len(marks) == 1 or not all(mark.numeric for mark in marks):
            return run[0]
        keys = list(marks[0].keys)
        for gap, mark in zip(re.split(_SLOT, run[0])[1:], marks[1:], strict=False):
            if re.search(_DASH, gap) and keys and mark.keys and keys[-1] in self.order and mark.keys[0] in self.order:
                keys += self.order[self.order.index(keys[-1]) : self.order.index(mark.keys[0])]
            keys += mark.keys
        printed = re.sub(_SLOT, lambda slot: self.slots[slot[0]].label, run[0])
        return self._slot(keys, printed if _NUMBERS.fullmatch(printed) else "")

    def _unbracket(self, brackets: re.Match[str]) -> str:
        """Drop the parts of a bracket that only cite, and the bracket itself when nothing else is in it."""
        opening, inside, closing = brackets[0][0], brackets[0][1:-1], brackets[0][-1]
        marks = [self.slots[slot] for slot in re.findall(_SLOT, inside)]
        if not marks:
            return brackets[0]
        if _RUN.fullmatch(inside.strip()):
            if all(mark.numeric for mark in marks):
                return inside.strip()
            if all(_YEAR.fullmatch(mark.label) for mark in marks):
                return brackets[0]  # the authors stand before the bracket
        parts = inside.split(";")
        citing = "".join(part for part in parts if self._only_cites(part))
        others = ";".join(part for part in parts if not self._only_cites(part)).strip()
        return (f"{opening}{others}{closing}" if others else "") + (self._slot(self._keys(citing)) if citing else "")

    def _only_cites(self, part: str) -> bool:
        labels = [self.slots[slot].label for slot in re.findall(_SLOT, part)]
        if any(label and _YEAR.fullmatch(label) for label in labels):
            part = _AUTHORS.sub("", part)
        elif re.search(r"[=<>%]|\d\.\d", part):
            return False
        return bool(labels) and not _POINTER.sub("", part)


def printed_numbers(label: str) -> list[int]:
    """The numbers that "1, 4-6" stands for."""
    ranges = re.findall(rf"(\d+)[a-z]?(?:\s*{_DASH}+\s*(\d+))?", label)
    return [number for first, last in ranges for number in range(int(first), int(last or first) + 1)]
