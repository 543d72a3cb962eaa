"""The version of the layout of a checkpoint's config and weights."""

from typing import Any

FORMAT_VERSION = 1


def refuse_newer(config: Any) -> None:
    if (version := getattr(config, "format_version", 1)) > FORMAT_VERSION:
        raise ValueError(f"its format is version {version}, and this biodraft reads up to {FORMAT_VERSION}: upgrade it")
