"""One of our modules with the helpers that it imports, as sibling files that run without biodraft."""

import re
from collections.abc import Iterable
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from pathlib import Path

_OWN_IMPORT = re.compile(r"from (biodraft(?:\.\w+)*\.(\w+)) import")
_LIBRARY = re.compile(r"^\s*(?:from (\w+)[\w.]* import|import (\w+))", re.MULTILINE)


def flattened(file: Path) -> dict[str, str]:
    """The source of each module by its last name, importing the others as siblings."""
    sources: dict[str, str] = {}
    waiting = [file]
    while waiting:
        if (file := waiting.pop()).stem not in sources:
            source = file.read_text(encoding="utf-8")
            sources[file.stem] = _OWN_IMPORT.sub(r"from .\2 import", source)
            waiting += [source_file(module) for module, _ in _OWN_IMPORT.findall(source)]
    return sources


def source_file(module: str) -> Path:
    spec = find_spec(module)
    assert spec is not None
    return Path(str(spec.origin))


def libraries(sources: Iterable[str]) -> list[str]:
    """What pip calls the libraries that the sources import."""
    imported = {first or second for source in sources for first, second in _LIBRARY.findall(source)}
    distributions = packages_distributions()
    return sorted({distributions[each][0].lower() for each in imported - {"biodraft"} if each in distributions})
