"""A piece of TeX, such as a formula or a BibTeX field, as the text that it prints."""

import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text

from biodraft.documents.sentences import tidy

_PRINTER = LatexNodes2Text()


@lru_cache(maxsize=4096)
def tex_formula(source: str) -> str:
    """A formula as the other formats give it: "CO2", "Ca2+", "10^5". PMC wraps each in a whole document."""
    source = source.rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
    source = re.sub(r"\\up(?=[a-z]{2})(?!arrow)", r"\\", source).strip().strip("$")
    return " ".join(re.sub(r"_|(?<!\d)\^|\^(?![-−+]?\d)", "", _printed(source).replace("^∘", "°")).split())


def tex_field(source: str) -> str:
    """A BibTeX field. Reference managers leave the % and & of an abstract unescaped."""
    pieces = re.split(r"(?<!\\)\$([^$]*)\$", re.sub(r"(?<!\\)([%&#])", r"\\\1", source))
    return tidy("".join(tex_formula(piece) if index % 2 else _printed(piece) for index, piece in enumerate(pieces)))


def _printed(source: str) -> str:
    try:
        return str(_PRINTER.latex_to_text(source))
    except (IndexError, KeyError, TypeError, ValueError, AttributeError, RecursionError):
        return ""  # pylatexenc trips over macros that lack their arguments
