"""From a run of headings and paragraphs, which every reader gives, to an article's sections."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from biodraft.documents.article import Section, Sentence
from biodraft.documents.marks import cited_sentences, unflagged
from biodraft.documents.sections import heading_words, is_standard, role


@dataclass(frozen=True)
class Block:
    text: str  # with its citation marks flagged
    level: int = 0  # 0 for a paragraph; for a heading, larger is deeper


@dataclass
class _OpenSection:
    heading: str
    level: int
    sentences: list[Sentence] = field(default_factory=list)

    def ends_at(self, heading: str, level: int) -> bool:
        if level <= self.level or heading_words(self.heading) in ("", "main", "main text"):
            return True
        # Some articles nest all their sections under the first.
        return role(self.heading) == "introduction" and is_standard(heading)


def gather_sections(blocks: Iterable[Block], order: Sequence[str] = ()) -> tuple[Section, ...]:
    """Sub-sections join their section, except those that Table 4.3 removes, such as a Discussion's "Conclusions"."""
    main = current = _OpenSection("", 0)
    sections = [main]
    for block in blocks:
        if not block.level:
            current.sentences += cited_sentences(block.text, order)
            continue
        heading = unflagged(block.text)
        if main.ends_at(heading, block.level):
            main = current = _OpenSection(heading, block.level)
            sections.append(main)
        elif current is main or block.level <= current.level:
            current = main
            if role(heading) == "removed" and role(main.heading) not in ("removed", "introduction"):
                current = _OpenSection(heading, block.level)
                sections.append(current)
    return tuple(Section(section.heading, tuple(section.sentences)) for section in sections if section.sentences)


def running_text(sections: Iterable[Section]) -> str:
    return " ".join(sentence.text for section in sections for sentence in section.sentences)
