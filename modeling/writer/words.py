"""The words of a sentence, in a form in which two wordings of one thing compare equal."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

# "IL-6" and "TGF-β" are one word each, but "12-week" and "18-65" are two.
_WORD = re.compile(r"\d+(?:[.,·]\d+)*|[^\W\d_][^\W_]*(?:[-–](?:\d|[α-ω])[^\W_]*)*(?:['’]t\b)?")
_FUNCTION_WORDS = """
    a about above across after again against al all along also although among an and another any are around as at be
    because been before being below between both but by can cannot could despite did do does done due during e each
    either eg et even for from further furthermore g had has have having he her here herein his how however i ie if in
    into is it its itself least many may might moreover most much must neither nor not of off on once one only onto or
    other others our out over own per rather s same several she should since so some still such than that the their
    them themselves then there thereby therefore these they this those though through throughout thus to too toward
    towards under until up upon us versus very via vs was we well were what when where whereas whether which while who
    whom whose why will with within would yet no
"""
_NUMBER_WORDS = """
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand half twice
"""
_SAME_AS = {
    **dict(zip(_NUMBER_WORDS.split(), map(str, [*range(2, 20), *range(20, 101, 10), 1000, 0.5, 2]), strict=True)),
    "mice": "mouse",
    "children": "child",
    "women": "woman",
    "men": "man",
    "bacteria": "bacterial",
    "analyses": "analysis",
    "programme": "program",
    "programmes": "program",
}
_BRITISH = ((r"(?<=\w{3})is(?=e|ing|ation)", "iz"), (r"(?<=\w{3})our", "or"), (r"[ao]e(?=\w{2})", "e"))

FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


class Word(NamedTuple):
    text: str  # as written
    key: str  # its stem, or its number
    is_content: bool

    @property
    def is_number(self) -> bool:
        return self.key[0].isdigit()

    @property
    def is_symbol(self) -> bool:
        """Spelt as only a name is: "BRCA1", "mRNA", "β"."""
        return not self.is_number and bool(re.search(r"\d|.[A-Z]|[α-ω]", self.text))


def words(text: str) -> list[Word]:
    return [_word(written) for written in _WORD.findall(text)]


def content_keys(text: str) -> frozenset[str]:
    return frozenset(word.key for word in words(text) if word.is_content)


@lru_cache(maxsize=200_000)
def _word(written: str) -> Word:
    lower = written.lower()
    if written[0].isdigit():
        return Word(written, re.sub(r",(?=\d{3}\b)", "", lower).replace("·", "."), True)
    if lower in FUNCTION_WORDS and not (len(written) > 1 and written.isupper()):  # "WHO" and "US" are names
        return Word(written, lower, False)
    plain = re.sub(r"[-–]|(?<=[A-Z\d])s$", "", written).lower()
    plain = _SAME_AS.get(plain, plain)
    for british, american in _BRITISH:
        plain = re.sub(british, american, plain)
    return Word(written, _stemmer().stem(plain), True)


@cache
def _stemmer() -> Any:
    from nltk.stem.snowball import EnglishStemmer  # two seconds that an X-ray model need not wait

    return EnglishStemmer()
