"""A radiology report's Findings and Impression, found by their headings."""

import re

_HEADINGS = {
    "findings": r"findings?(?: and impressions?)?|observations?|description|report|results?",
    "impression": r"(?:final |overall )?impressions?|conclusions?|opinion|summary|interpretation",
    # What was asked or suspected is not what was seen, and a signature is a name.
    "other": r"(?:clinical )?(?:history|indications?|information|details|question)|reason for \w+|comparisons?"
    r"|technique|exam(?:ination)?|procedure|study|recommendations?|notification|patient(?: name| id)?|name|mrn|dob"
    r"|accession(?: number| no\.?| ?#)?|date(?: of \w+)?|referring \w+|radiologist"
    r"|(?:electronically )?(?:signed|dictated|reported|read|verified) by",
}
_NAMES = "|".join(f"(?P<{section}>{pattern})" for section, pattern in _HEADINGS.items())
# A heading ends in a colon, or has its line to itself.
_HEADING = re.compile(rf"(?i)(?:(?<=\n)|(?<![^\s.]))(?:{_NAMES})[ \t]*(?:(?P<colon>:)|(?=\n))")


def split_report(text: str) -> tuple[str, str]:
    """Findings and Impression. Without a heading for Findings, they are the text before the first heading."""
    text = text.replace("\r", "\n")
    headings = [found for found in _HEADING.finditer(text) if _is_heading(text, found)]
    parts: dict[str, list[str]] = {section: [] for section in _HEADINGS}
    starts = [found.start() for found in headings] + [len(text)]
    for found, end in zip(headings, starts[1:], strict=True):
        section = next(section for section in _HEADINGS if found[section])
        own, _, below = text[found.end() : end].strip().partition("\n\n")
        # Many reports give their Findings no heading, and start them a paragraph below the Comparison.
        parts[section].append(below if section == "other" else f"{own} {below}")
    findings = parts["findings"] or [text[: starts[0]], *parts["other"]]
    return " ".join(" ".join(findings).split()), " ".join(" ".join(parts["impression"]).split())


def _is_heading(text: str, found: re.Match[str]) -> bool:
    """Not the end of a sentence's first half, as in "stable since the last study: no effusion"."""
    before = text[max(0, found.start() - 40) : found.start()].rstrip(" \t")
    if not before or before.endswith("\n"):
        return True
    return bool(found["colon"]) and (found[0][0].isupper() or before.endswith("."))
