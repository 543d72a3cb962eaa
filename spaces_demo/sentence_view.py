"""Candidates and their evidence as HTML. Every piece of a visitor's text is escaped here."""

import re
from collections.abc import Sequence
from html import escape

from biodraft.drafting.introduction import Citation
from biodraft.modeling.writer.support import Candidate
from biodraft.spaces_demo.drafts import DraftedSentences

_SHOWN_WHOLE = 12  # sentences; of a longer source, only the evidence and its neighbours are shown


def message_html(text: str, kind: str = "error") -> str:
    return f'<div class="message {kind}" role="{"alert" if kind == "error" else "note"}">{escape(text)}</div>'


def sentences_html(drafted: Sequence[DraftedSentences]) -> str:
    return "".join(map(_result, drafted))


def _result(drafted: DraftedSentences) -> str:
    result = drafted.result
    if isinstance(result, Citation) and result.error:
        return message_html(result.error)
    heading = f"<h3>Citing: {escape(result.reference)}</h3>" if isinstance(result, Citation) else ""
    cards = "".join(_card(at, candidate) for at, candidate in enumerate(result.candidates))
    panels = "".join(
        f'<p class="source" data-panel="{at}"{" hidden" * bool(at)}>{_highlighted(drafted.source, each.evidence)}</p>'
        for at, each in enumerate(result.candidates)
    )
    where = "the cited abstract" if heading else "your manuscript"
    return f'<div class="chooser">{heading}{cards}<div class="card"><h3>Evidence in {where}</h3>{panels}</div></div>'


def _card(place: int, candidate: Candidate) -> str:
    notes = [f"Not in the sources: {', '.join(candidate.unsupported)}"] * bool(candidate.unsupported)
    notes += [f"It {conflict}" for conflict in candidate.conflicts]
    flags = "".join(f'<span class="badge flag">{escape(note)}</span>' for note in notes)
    return (
        f'<div class="choice" data-choice="{place}" role="button" tabindex="0" aria-pressed="{str(not place).lower()}">'
        f'<p class="sentence">{_marked(candidate)}</p><div class="footer">'
        f'<span class="badge">Support {candidate.support:.0%}</span>{flags}'
        '<button class="copy">Copy</button></div></div>'
    )


def _marked(candidate: Candidate) -> str:
    terms = "|".join(map(re.escape, sorted(candidate.unsupported, key=len, reverse=True)))
    pieces = re.split(rf"(?<!\w)({terms})(?!\w)", candidate.text) if terms else [candidate.text]
    return "".join(
        f'<mark class="flag">{escape(each)}</mark>' if at % 2 else escape(each) for at, each in enumerate(pieces)
    )


def _highlighted(source: Sequence[str], evidence: Sequence[str]) -> str:
    found = {source.index(sentence) for sentence in evidence}
    pieces: list[str] = []
    for place, sentence in enumerate(source):
        if place in found:
            pieces.append(f"<mark>{escape(sentence)}</mark>")
        elif len(source) <= _SHOWN_WHOLE or found & {place - 1, place + 1}:
            pieces.append(escape(sentence if sentence.endswith((".", "?", "!")) else f"{sentence}."))
        elif pieces[-1:] != ["[…]"]:
            pieces.append("[…]")
    return " ".join(pieces)
