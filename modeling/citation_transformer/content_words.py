"""The words that the thesis counts as keywords (4.4.2, 6.1). Exported metrics hold a copy, so it needs no torch."""

import re
from functools import cache
from typing import Any

_WORD = re.compile(r"[^\W_]+")
_CONTENT_TAGS = ("NN", "JJ", "RB")


def content_words(text: str) -> list[str]:
    """The nouns, adjectives and adverbs of `text`, in order and in lower case.

    Case and punctuation are dropped before tagging, so that a sentence has the same keywords as written and prepared.
    """
    words = _WORD.findall(text.lower())
    if not words:
        return []
    return [word for word, tag in _tagger().tag(" ".join(words), tokenize=False) if tag.startswith(_CONTENT_TAGS)]


@cache
def _tagger() -> Any:
    from textblob.taggers import PatternTagger  # two seconds that an X-ray model need not wait

    return PatternTagger()
