"""Authors' sentences, made into what the writer should learn to write."""

import re
import zlib
from collections.abc import Iterable

from biodraft.modeling.writer.rules import is_well_formed, speaks_as_author

# These tie a sentence to the one before it, which a draft doesn't have.
_LINK = re.compile(
    r"^(?:However|Therefore|Thus|Hence|Furthermore|Further|Moreover|Additionally|In addition|Also|Indeed|Similarly"
    r"|Likewise|Interestingly|Importantly|Notably|Finally|Nevertheless|Nonetheless|Consequently|Accordingly|Conversely"
    r"|In contrast|By contrast|On the other hand|For example|For instance|In fact|In particular|Specifically|Overall"
    r"|Meanwhile|Besides|Yet|So|To this end|As such|First(?:ly)?|Second(?:ly)?|Third(?:ly)?|In conclusion|In summary"
    r"|Taken together|Together|Collectively|Briefly|In brief|Surprisingly|Unfortunately), "
)
_REFERS_BACK = re.compile(
    r"^(?:This|These|Those|That|They|Their|Its|Such|Both|Other|Another|The (?:latter|former|authors))\b"
)
_NAME = r"(?:(?:van|von|de|der) )*[A-ZÀ-Þ][\w'’-]+"
_AUTHORS = re.compile(
    rf"^{_NAME}(?: {_NAME})?(?:,? et al\.?,?| and (?:colleagues|co-?workers)|(?: and {_NAME})?(?= \(\d{{4}}))"
    r"(?: ?\(\d{4}[a-z]?\))? (?=(?:\w+ly )?(?:\w+ed|found)\b)"
)
_OWN_EARLIER_WORK = re.compile(
    r"^(?:(?:In (?:a|our) (?:previous|recent|earlier) \w+|Previously|Recently),? )?(?:[Ww]e|Our (?:\w+ ){1,2}?)"
    r" ?(?:and others )?(?:ha(?:ve|s) )?(?:previously |recently |also )*"
    r"(?:show(?:n|ed)|found|demonstrated|reported|observed) (?:previously |recently )?that "
)
_FINDING = re.compile(
    r"^(?:(?:In (?:this|the present|the current|our) \w+|Here),? )?"
    r"(?:[Ww]e|(?:[Oo]ur|[Tt]his|[Tt]he (?:present|current)|[Tt]hese|[Tt]he) (?:study|trial|results|findings|data|work)"
    r"(?: of (?:this|the present|the current|our) (?:study|trial))?) (?:ha(?:ve|s) )?"
    r"(?P<verb>show|found|find|demonstrate|reveal|indicate|suggest)\w* that (?P<claim>.+)"
)
_FRAMES = (
    "A previous study {} that",
    "Previous work {} that",
    "An earlier study {} that",
    "A recent study {} that",
)
_PAST = {"show": "showed", "demonstrate": "demonstrated", "suggest": "suggested", "indicate": "indicated"}
_AIM = re.compile(
    r"\b(?:aim|objective|purpose|goal)s?\b.* to |^(?:To|We|Here,? we|In this \w+,? we|This \w+) (?:\w+ to )?"
    r"(?:investigat|examin|evaluat|assess|determin|compar|test|explor|describ|report|present|stud|identif)"
)
_FIGURE = re.compile(r" \((?:[^()]*\b(?:Fig|Table|Supplementary|Additional file)[^()]*)\)")


def standalone(sentence: str) -> str:
    sentence = _FIGURE.sub("", sentence)
    rest = _LINK.sub("", sentence)
    return rest[0].upper() + rest[1:] if re.match(r"[a-z]+\b", rest) else rest


def citing_target(sentence: str) -> str:
    """Without the names of authors, which the model could only invent. Empty if the sentence can't stand alone."""
    sentence = _AUTHORS.sub("A previous study ", standalone(sentence))
    sentence = _OWN_EARLIER_WORK.sub("A previous study showed that ", sentence)
    usable = is_well_formed(sentence) and not (speaks_as_author(sentence) or _REFERS_BACK.match(sentence))
    return sentence if usable and not re.search(r"\b(?:19|20)\d\d[a-z]?\)|\bcolleagues\b", sentence) else ""


def findings_as_cited(discussion: Iterable[str]) -> list[str]:
    """A paper's "We found that ...", as another paper would cite it: a faithful rewording of its own abstract."""
    cited = []
    for sentence in discussion:
        if found := _FINDING.match(standalone(sentence)):
            frame = _FRAMES[zlib.crc32(sentence.encode()) % len(_FRAMES)]
            cited.append(citing_target(f"{frame.format(_PAST.get(found['verb'], 'found'))} {found['claim']}"))
    return [sentence for sentence in cited if sentence and not re.search(r"\bth(?:is|ese)\b", sentence)]


def stated_aim(abstract: Iterable[str]) -> str:
    return next((standalone(each) for each in abstract if _AIM.search(each) and is_well_formed(each)), "")
