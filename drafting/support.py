"""Which of a draft's terms its sources don't hold."""

import re
from collections.abc import Iterable
from functools import lru_cache

from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from biodraft.modeling.citation_transformer.content_words import content_words

_MASKED_NUMBER = "0"
_stem = lru_cache(maxsize=100_000)(PorterStemmer().stem)


def unsupported_terms(draft: str, sources: Iterable[str]) -> tuple[str, ...]:
    """The draft's keywords that occur in no source in any inflection, and its masked number."""
    known = set(map(_stem, _words(" ".join(sources))))
    terms = [word for word in content_words(draft) if word not in ENGLISH_STOP_WORDS and _stem(word) not in known]
    if _MASKED_NUMBER in _words(draft):
        terms.append(_MASKED_NUMBER)  # it stands for a number that the model never saw
    return tuple(dict.fromkeys(terms))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))
