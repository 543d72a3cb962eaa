"""The inputs of `--example`."""

from importlib.resources import files
from pathlib import Path

EXAMPLE_MANUSCRIPT = Path(__file__).parent / "example" / "manuscript.md"
EXAMPLE_REFERENCE = Path(__file__).parent / "example" / "reference.txt"


def example_film() -> Path:
    """A real chest radiograph, from pydicom's samples."""
    return Path(str(files("data_store") / "data" / "RG1_J2KI.dcm"))
