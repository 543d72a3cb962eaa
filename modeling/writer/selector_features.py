"""What the selector sees of a passage: where and how often each word is used, and where each sentence stands."""

import math
from collections import Counter

import torch
from torch import Tensor

from .lexicon import Lexicon
from .passage import ROLES, Passage

OPENING_WORDS = 3
TERM_FEATURES = 9 + 2 * len(ROLES)
SENTENCE_FEATURES = 10 + len(ROLES)
_SECTION_OPENING = 3  # sentences

Features = dict[str, Tensor]


def passage_features(passage: Passage, lexicon: Lexicon, manuscript: Passage | None = None) -> Features:
    """`manuscript` is the citing paper, where `passage` is a cited work."""
    sizes, seen, in_section = Counter(passage.roles), Counter[str](), []
    for role in passage.roles:
        in_section.append(seen[role])
        seen[role] += 1
    roles = torch.eye(len(ROLES))[[ROLES.index(role) for role in passage.roles]]
    opens = roles * (torch.tensor(in_section) < _SECTION_OPENING)[:, None]

    pairs = [(term, place) for term, places in enumerate(passage.places.values()) for place in places]
    term_of, sentence_of = torch.tensor(pairs, dtype=torch.long).reshape(-1, 2).unbind(1)
    by_role = torch.zeros(len(passage.places), 2 * len(ROLES))
    by_role.index_add_(0, term_of, torch.cat([roles, opens], 1)[sentence_of])
    symbols = {word.key for each in passage.words for word in each if word.text[1:] != word.text[1:].lower()}
    elsewhere = manuscript.places if manuscript else {}
    terms = [
        (
            lexicon.rarity(key) / 4,
            math.log(len(places)),
            math.sqrt(len(places) / len(passage)),
            places[0] / len(passage),
            places[-1] / len(passage),
            key[0].isdigit(),
            key in symbols,
            lexicon.is_general(key),
            math.log1p(len(elsewhere.get(key, ()))) / 2,
        )
        for key, places in passage.places.items()
    ]
    sentences = [
        (
            place / len(passage),
            1 / (1 + place),
            1 / (len(passage) - place),
            in_section[place] / sizes[role],
            1 / (1 + in_section[place]),
            1 / (sizes[role] - in_section[place]),
            math.log1p(len(words)) / 3,
            sum(word.is_number for word in words) / (1 + len(words)),
            sum(not word.is_content for word in words) / (1 + len(words)),
            math.log(len(passage)) / 5,
        )
        for place, (role, words) in enumerate(zip(passage.roles, passage.words, strict=True))
    ]
    ranks = [[lexicon.rank(word.key) for word in words] for words in passage.words]
    return {
        "terms": torch.cat([torch.tensor(terms).reshape(-1, 9), by_role.log1p()], 1),
        "term_ranks": torch.tensor([lexicon.rank(key) for key in passage.places], dtype=torch.long),
        "sentences": torch.cat([torch.tensor(sentences), roles], 1),
        "openings": torch.tensor([(each + [0] * OPENING_WORDS)[:OPENING_WORDS] for each in ranks]),
        "word_ranks": torch.tensor([rank for each in ranks for rank in each], dtype=torch.long),
        "word_counts": torch.tensor([len(each) for each in ranks]),
        "term_of": term_of,
        "sentence_of": sentence_of,
    }
