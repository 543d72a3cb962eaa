"""Which split and which subset a paper or a patient belongs to. Both follow from its id alone."""

import hashlib


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])


def split_of(identifier: str) -> str:
    """80/10/10, so an id keeps its split whatever else the dataset holds."""
    return {8: "validation", 9: "test"}.get(_hash(identifier) % 10, "train")


def subset_rank(identifier: str) -> int:
    """A fixed shuffle of ids, independent of their splits."""
    return _hash(f"subset {identifier}")
