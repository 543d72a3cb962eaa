"""Sentences as vectors, for the thesis's similarity in meaning (4.4.1)."""

from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from biodraft.checkpoints import FETCH
from biodraft.datasets_scripts.nature.configs import SENTENCE_ENCODER, SENTENCE_ENCODER_REVISION
from biodraft.documents.errors import InputError, first_line
from biodraft.modeling.precision import autocast
from biodraft.modeling.quiet import cached_first

Vectors = NDArray[np.float16]


@cache
def sentence_encoder() -> Any:
    from sentence_transformers import SentenceTransformer  # slow to import, and two variants do without

    try:
        return cached_first(lambda: SentenceTransformer(SENTENCE_ENCODER, revision=SENTENCE_ENCODER_REVISION))
    except OSError as error:
        raise InputError(f"{SENTENCE_ENCODER}: not at hand ({FETCH}): {first_line(error)}") from error


def embed(texts: list[str]) -> Vectors:
    """Of unit length."""
    with autocast(sentence_encoder().device):
        vectors = sentence_encoder().encode(texts, batch_size=16, convert_to_tensor=True, show_progress_bar=False)
    return torch.nn.functional.normalize(vectors.float()).half().cpu().numpy()
