"""The scores of both papers, and the `evaluate` modules that offer them."""

from pathlib import Path

from biodraft.documents.errors import InputError

__all__ = ["NAMES", "path"]

_HOME = Path(__file__).resolve().parent
NAMES = tuple(sorted(card.parent.name for card in _HOME.glob("*/README.md")))


def path(name: str) -> str:
    """What `evaluate.load` takes. It is absolute, since a relative path that is wrong is looked up on the Hub."""
    if name not in NAMES:
        raise InputError(f"{name}: no such metric; choose from {', '.join(NAMES)}")
    return str(_HOME / name)
