"""The thesis's high-similarity rule (4.4.1), which looks at the answer. The selector learns to predict it."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from biodraft.datasets_scripts.nature.configs import SENTENCE_ENCODER_REVISION
from biodraft.datasets_scripts.nature.embedding import embed
from biodraft.documents.folders import cache_folder, replacing_file


def similarities(sentences: Sequence[str], target: str) -> NDArray[np.float32]:
    """Each sentence's cosine with the target. Kept on disk, since a paper takes seconds on a CPU."""
    key = hashlib.sha256(repr((SENTENCE_ENCODER_REVISION, list(sentences), target)).encode()).hexdigest()
    path = cache_folder("similarities") / key
    if not path.exists():
        vectors = embed([target, *sentences]).astype(np.float32)
        with replacing_file(path) as partial:
            partial.write_bytes((vectors[1:] @ vectors[0]).tobytes())
    return np.fromfile(path, np.float32)
