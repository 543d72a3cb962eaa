"""Find what a chest X-ray report states, doubts and denies, with rules in the manner of NegEx (Chapman et al. 2001)."""

import re
from functools import lru_cache
from typing import Literal

from biodraft.metrics.finding_phrases import NORMAL_HEART, PHRASES

Status = Literal["present", "uncertain", "absent"]

_WEAKEST_FIRST: tuple[Status, ...] = ("absent", "uncertain", "present")

# A cue reaches no further than its clause. A comma ends one only where a list of denials can't be going on.
_CLAUSE_END = re.compile(
    r"(?<!\d)\.|\.(?!\d)|[;!?]|\n\s*(?:\n|[-*•])|\b(?:but|however|although|though|except|(?:aside|apart) from)\b"
    r"|\bother than\b|(?<!\bif )\b(?=there (?:is|are)\b)"
    r"|(?:,|\band|\bwith) (?=(?:an? )?(?:mild|moderate|small|minimal|stable|persistent|unchanged)\b(?![^.]{0,200} or ))"
)

# Neither a statement nor a denial. In "can't be assessed because of an effusion", the effusion is stated.
_UNASSESSED = re.compile(
    r"^.*?\b(?:not|cannot|can't|unable to)(?: be)?(?: \w+ly| well)? (?:assess|evaluat).*?(?=due to|because|$)"
    r"|^.*\bmay not be (?:demonstrated|seen|visible)"
    r"|\b(?:(?:evaluat\w+|assess\w*|sensitiv\w+|detect\w*|correlat\w+(?: clinically)?) (?:for|of)|history of|if"
    r"|(?:could|may) obscure|(?<!difficult )to (?:exclude|rule.out))\b.*?(?=due to|because|$)"
)
_FALSE_NEGATION = re.compile(
    r"\b(?:no|not|without) (?:(?:significant|interval|appreciabl|substantial)\w* )*(?:change|increase)\w*"
    r"|\bnot (?:\w+ly )?(?:\w+ )?(?:previously|on (?:the )?(?:prior|previous|lateral|frontal))"
    r"|\b(?:partial|incomplete|near|almost|not)\w*(?: \w+)? (?:resol|cleared|clearing)\w*"
)
_NOT_EXCLUDED = re.compile(
    r"\b(?:not|cannot|can't|difficult to)(?: be| \w+ly)* (?:exclude|rule)(?P<passive>d)?(?: out)?\b"
)

_DENIAL_BEFORE = re.compile(
    r"\b(?:no|not|nor|neither|without|negative|(?:clear|free|absence|resolution|removal|clearing) of|resolved)\b"
)
_DENIAL_AFTER = re.compile(
    r"(?:(?! with | which )[^,])*\b(?:resolved|removed|cleared|absent"
    r"|(?:not|no longer) (?:\w+ )?(?:seen|present|identified|visuali[sz]ed|visible|evident|appreciated))\b"
    r"|(?: (?:is|are|appears?|symmetric|and))* (?:within (?:normal|limits of normal)|normal$)|: (?:none|no|negative)\b"
)
_DOUBT_BEFORE = re.compile(
    r"\b(?:may|maybe|might|could|possibl[ey]|possibility|question\w*|suspect\w*|suspicio\w+|concern\w*|worrisome"
    r"|suggest\w*|differential|versus|vs|equivocal|perhaps)\b"
)
_DOUBT_AFTER = re.compile(
    r"(?: \w+)? (?:versus|vs)\b"
    r"|(?:(?! with )[^,])* "
    r"(?:(?:is|are) (?:also )?(?:possible|questioned|in the differential)|suspected|may be present)\b"
)


def label_report(text: str) -> dict[str, Status]:
    """The status of each finding that `text` mentions. One statement outweighs a doubt, and a doubt a denial."""
    found = mentions(text)
    return {finding: status for status in _WEAKEST_FIRST for finding in PHRASES if (finding, status) in found}


def mentions(text: str) -> set[tuple[str, Status]]:
    """Everything that `text` says of each finding, contradictions included."""
    return {mention for clause in _CLAUSE_END.split(text.lower()) for mention in _mentions(clause)}


def reads_as_normal(text: str) -> bool:
    """Whether a reader would come away with no finding, stated or doubted."""
    return all(status == "absent" for _, status in mentions(text))


def stated_findings(text: str) -> list[str]:
    """The findings that `text` says are present. IU's coders left most doubted findings untagged, and so does this."""
    return [finding for finding, status in label_report(text).items() if status == "present"]


@lru_cache(maxsize=1 << 16)
def _mentions(clause: str) -> frozenset[tuple[str, Status]]:
    clause = _NOT_EXCLUDED.sub(lambda cue: "is possible" if cue["passive"] else "possible", " ".join(clause.split()))
    clause = _FALSE_NEGATION.sub("stable", _UNASSESSED.sub("", clause))
    found = {
        (finding, _status(clause[: match.end()], clause[match.end() :]))
        for finding, phrase in PHRASES.items()
        for match in phrase.finditer(clause)
    }
    if NORMAL_HEART.search(clause):
        found.add(("cardiomegaly", "absent"))
    if "granulomatous" not in clause and any(finding == "calcified granuloma" for finding, _ in found):
        found = {mention for mention in found if mention[0] != "granulomatous disease"}
    return frozenset(found)


def _status(before: str, after: str) -> Status:
    if _DENIAL_BEFORE.search(before) or _DENIAL_AFTER.match(after):
        return "absent"
    if _DOUBT_BEFORE.search(before) or _DOUBT_AFTER.match(after):
        return "uncertain"
    return "present"
