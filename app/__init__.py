"""Draft biomedical text from its evidence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from biodraft.documents.errors import InputError
    from biodraft.drafting.introduction import cite, objective
    from biodraft.drafting.radiology import report

__version__ = "0.1.0"
__all__ = ["InputError", "cite", "objective", "report"]

# Resolved on first use, so that `import biodraft` and `biodraft --help` don't load torch.
_HOMES = {
    "InputError": "documents.errors",
    "cite": "drafting.introduction",
    "objective": "drafting.introduction",
    "report": "drafting.radiology",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in ("metrics", "modeling"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
