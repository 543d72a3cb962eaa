"""Downloading every base model that a default needs."""

from collections.abc import Iterator

from biodraft import checkpoints
from biodraft.datasets_scripts.nature.configs import SENTENCE_ENCODER
from biodraft.datasets_scripts.nature.embedding import embed
from biodraft.evaluation.request import Request
from biodraft.evaluation.sentences import bert_scorer


def fetch_base_models() -> Iterator[str]:
    """Each is loaded as it will be in use, so that no file is missed. Yields what is ready."""
    for name in checkpoints.BUNDLED:
        checkpoints.load(name)
        yield f"{name}: ready"
    embed([""])
    yield f"{SENTENCE_ENCODER}, for building datasets: ready"
    bert_scorer(Request())
    yield f"{Request.bertscore_model}, for BERTScore: ready"
