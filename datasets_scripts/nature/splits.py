"""Which split and which subset a paper belongs to. Both follow from its id alone."""

import hashlib


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])


def split_of(paper_id: str) -> str:
    """80/10/10, so a paper keeps its split whatever else the corpus holds."""
    return {8: "validation", 9: "test"}.get(_hash(paper_id) % 10, "train")


def subset_rank(paper_id: str) -> int:
    """A fixed shuffle of papers, independent of their splits."""
    return _hash(f"subset {paper_id}")
