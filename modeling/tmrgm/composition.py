"""From the finding reporter's decisions to its sentences. The text is made of the decisions, so it can't disagree."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .drafts import Grid, Sentence
from .report_text import as_sentence

QUALIFIERS = {
    "side": ("left", "right", "bilateral"),
    "zone": ("upper", "mid", "lower"),
    "severity": ("slight", "marked"),
}
CONFIDENT = 0.5  # under this probability, the Impression says that it is unsure

_NORMAL = "No acute cardiopulmonary abnormality among the findings assessed"
_UNSPECIFIC = "Indeterminate study: it may be abnormal, but has no definite finding"
_LATERAL_ONLY = "Only a lateral view was given, which limits this reading"

Phrasebook = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Call:
    finding: str
    probability: float
    heatmaps: Grid | None = None
    qualifiers: Mapping[str, str] = field(default_factory=dict)  # only those that the model is sure of


def without_repeats(calls: Sequence[Call], phrasebook: Phrasebook) -> list[Call]:
    """Leave out what only says less precisely what another call says."""
    called = {call.finding for call in calls}
    return [call for call in calls if called.isdisjoint(phrasebook[call.finding].get("part_of", ()))]


def compose(
    config: Any, normal: bool, calls: Sequence[Call], unlikely: Sequence[str], doubt: Call | None, frontal: bool
) -> tuple[Sentence, ...]:
    """`doubt` is the nearest miss of a study that has no call and yet isn't normal. A lateral view denies nothing."""
    called = {call.finding for call in calls}
    findings = [] if frontal else [Sentence(as_sentence(_LATERAL_ONLY), "findings")]
    findings += [_sentence(config.phrasebook, call, "findings") for call in calls]
    if doubt:
        findings.append(_sentence(config.phrasebook, doubt, "findings", wording="impression", frame="possible {}"))
        called.add(doubt.finding)
    findings += [
        Sentence(as_sentence(denial["text"]), "findings")
        for denial in config.denials
        if frontal
        and set(denial["denies"]) <= set(unlikely)
        and called.isdisjoint([*denial["denies"], *denial["unless"]])
    ]
    if not calls:
        return (*findings, Sentence(as_sentence(_NORMAL if normal else _UNSPECIFIC), "impression"))
    main = [call for call in calls if not config.phrasebook[call.finding].get("incidental")] or calls
    impression = (
        _sentence(
            config.phrasebook,
            call,
            "impression",
            frame="{}" if call.probability >= CONFIDENT else "{} (low confidence)",
        )
        for call in sorted(main, key=lambda call: -call.probability)
    )
    return (*findings, *impression)


def _sentence(phrasebook: Phrasebook, call: Call, section: str, wording: str = "", frame: str = "{}") -> Sentence:
    phrases = phrasebook[call.finding]
    side, zone, severity = (call.qualifiers.get(name, "") for name in QUALIFIERS)
    grades = dict(zip(QUALIFIERS["severity"], phrases.get("grades", ("mild", "moderate to severe")), strict=True))
    slots = {"severity": grades.get(severity, ""), "side": side, "place": _place(side, zone)}
    text = re.sub(r"\{(severity|side|place)\}", lambda slot: slots[slot[1]], phrases[wording or section])
    text = as_sentence(frame.format(" ".join(text.split())))
    return Sentence(text, section, call.finding, call.probability, call.heatmaps)


def _place(side: str, zone: str) -> str:
    if not side and not zone:
        return ""
    preposition, part = ("at", "lung base") if zone == "lower" else ("in", f"{zone} lung")
    return f"{preposition} both {part}s" if side == "bilateral" else f"{preposition} the {side} {part}"
