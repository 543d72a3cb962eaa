"""From the headings and paragraphs of a manuscript whose author typed its structure, to an `Article`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from biodraft.documents.article import Article, MarkStyle, Reference
from biodraft.documents.errors import InputError
from biodraft.documents.formats.outline import Block, gather_sections, running_text
from biodraft.documents.formats.typed_marks import flag_typed_marks
from biodraft.documents.identifiers import doi_in
from biodraft.documents.languages import NOT_ENGLISH, is_english, is_note, without_other_scripts
from biodraft.documents.marks import unflagged
from biodraft.documents.sections import heading_words, is_standard, role
from biodraft.documents.sentences import tidy

UNRANKED = 99  # the level of a heading that is known only by its looks or its words
CAPTION = re.compile(
    r"(?:Supplementary |Extended Data )?(?:Fig(?:ure|\.)?|Table) S?\d+ ?(?:[.:|] |\| ?|$)", re.IGNORECASE
)

_REFERENCE_LIST = re.compile(r"references?(?: and notes| cited)?|bibliography|(?:literature|works) cited")
_ENTRY_NUMBER = re.compile(r"(?:^| )\[?\d{1,3}[.\]] (?=[^\W\d])")
_ABSTRACT_SPAN = 200  # paragraphs after an abstract, within which the paper's own sections begin
_MAX_HEADING_WORDS, _MAX_SECTION_NAME_WORDS = 20, 5


def names_a_section(line: str) -> bool:
    words = heading_words(line).split()
    if line.endswith((".", ",")) or not 0 < len(words) <= _MAX_SECTION_NAME_WORDS or line[0].islower():
        return False
    return is_standard(line) or role(line) == "removed"


def may_be_heading(line: str) -> bool:
    return len(line.split()) <= _MAX_HEADING_WORDS and not re.search(r"[.,;!。][)\"”]?$", unflagged(line))


def typed_article(name: str, blocks: Iterable[Block], title: str = "", style: MarkStyle | None = None) -> Article:
    """`style` is that of the format, for a manuscript that has no citation mark yet."""
    blocks, notes = _in_english(name, [Block(tidy(block.text), block.level) for block in blocks])
    if not title and blocks and blocks[0].level and role(blocks[0].text) == "other":
        title = unflagged(blocks.pop(0).text)
    blocks, entries = _without_references(list(_ranked(blocks)))
    texts, style = flag_typed_marks([block.text for block in blocks], style)
    sections = []
    for section in gather_sections(Block(text, block.level) for text, block in zip(texts, blocks, strict=True)):
        notes += [sentence.text for sentence in section.sentences if is_note(sentence.text)]
        sections.append(replace(section, sentences=tuple(each for each in section.sentences if not is_note(each.text))))
    abstract = [section for section in sections if heading_words(section.heading) == "abstract"]
    return Article(
        PurePath(name).name,
        title,
        running_text(abstract),
        tuple(section for section in sections if section.sentences and section not in abstract),
        tuple(Reference(str(number), entry, doi=doi_in(entry)) for number, entry in enumerate(entries, 1)),
        mark_style=style,
        skipped=tuple(f"not English: {note.strip()}" for note in notes),
    )


def _in_english(name: str, blocks: Sequence[Block]) -> tuple[list[Block], list[str]]:
    cleaned = [without_other_scripts(block.text) for block in blocks]
    kept = [Block(text.strip(), block.level) for (text, _), block in zip(cleaned, blocks, strict=True) if text.strip()]
    notes = [note for _, own in cleaned for note in own]
    text = " ".join(block.text for block in kept)
    if len("".join(notes)) > len(text) or (len(text) > 200 and not is_english(text)):
        raise InputError(f"{name}: {NOT_ENGLISH}")
    return kept, notes


def _ranked(blocks: Sequence[Block]) -> Iterator[Block]:
    """A line that only names a section ranks with the marked headings that do. Captions are dropped."""
    level = min((each.level for each in blocks if 0 < each.level < UNRANKED and is_standard(each.text)), default=1)
    in_abstract = False
    for place, block in enumerate(blocks):
        if block.level in (0, UNRANKED) and names_a_section(block.text):
            # A structured abstract's "Methods" is told from the paper's by coming before it.
            later = (blocks[at].text for at in range(place + 1, min(place + _ABSTRACT_SPAN, len(blocks))))
            in_abstract = in_abstract and _is_repeated(block.text, later)
            block = Block(block.text, UNRANKED if in_abstract else level)
            in_abstract = in_abstract or heading_words(block.text) == "abstract"
        if not CAPTION.match(block.text):
            yield block


def _is_repeated(heading: str, later: Iterable[str]) -> bool:
    return any(
        names_a_section(each) and is_standard(each) and role(each) in ("introduction", role(heading)) for each in later
    )


def _without_references(blocks: Sequence[Block]) -> tuple[list[Block], list[str]]:
    kept, listed, level = [], [], 0
    for block in blocks:
        if block.level and _REFERENCE_LIST.fullmatch(heading_words(block.text)):
            level = block.level
        elif level and not 0 < block.level <= level:
            listed.append(block.text)
        else:
            level = 0
            kept.append(block)
    if listed and _ENTRY_NUMBER.match(listed[0]):  # a PDF's entries run together
        return kept, _numbered_entries(" ".join(listed))
    return kept, listed


def _numbered_entries(text: str) -> list[str]:
    starts: list[int] = []
    for found in _ENTRY_NUMBER.finditer(text):
        if int(found[0].strip(" [].")) == len(starts) + 1:
            starts.append(found.start())
    return [text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=False)]
