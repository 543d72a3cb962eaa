import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "app",
    "spaces_demo",
    "training",
    "evaluation",
    "drafting",
    "datasets_scripts",
    "metrics",
    "checkpoints",
    "modeling",
    "documents",
]


def imported(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module or ''}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_imports_point_down(layer):
    above = {"cli", *LAYERS[: LAYERS.index(layer)]}
    names = [name for file in (ROOT / layer).rglob("*.py") for name in imported(file)]
    assert names
    assert [name for name in names if name.startswith("biodraft.") and name.split(".")[1] in above] == []


def test_a_models_folder_imports_only_its_siblings_and_libraries():
    names = [name for file in ROOT.glob("modeling/*/*.py") for name in imported(file)]
    assert [name for name in names if name.split(".")[0] in ("biodraft", *LAYERS) or name.startswith("..")] == []


@pytest.mark.parametrize(
    "command",
    [
        "report gone",
        "objective gone",
        "cite gone --ref 1",
        "data iu-xray --reports gone --out out",
        "data nature --articles gone --out out",
        "data xray --table gone --images . --out out",
        "evaluate --model xray --data gone",
        "calibrate --data gone --out out",
        "reproduce tmrgm --data gone --out out",
        "label gone",
        "push gone user/name",
    ],
)
def test_a_missing_file_is_one_line_and_needs_no_torch(command, tmp_path):
    code = "import sys; sys.modules['torch'] = None; from biodraft.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code, *command.split()], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "biodraft: gone: no such file or folder\n")
