import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import manuscripts
import pytest

from biodraft.drafting.examples import EXAMPLE_MANUSCRIPT, example_film
from biodraft.training.hub.export import export

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text(encoding="utf-8") for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
EXAMPLES = [
    pytest.param(code, id=f"{page.name}-{number}")
    for page, text in sorted(PAGES.items())
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
]


@pytest.fixture(scope="module")
def folder(nature_data, tmp_path_factory):
    """The files that the examples name."""
    folder = tmp_path_factory.mktemp("docs")
    for name in ("frontal.dcm", "lateral.dcm"):
        shutil.copy(example_film(), folder / name)
    shutil.copy(EXAMPLE_MANUSCRIPT, folder / "draft.md")
    shutil.copytree(nature_data, folder / "data" / "nature")
    (folder / "draft.docx").write_bytes(manuscripts.word())
    (folder / "refs.bib").write_text(manuscripts.BIB, encoding="utf-8")
    for name in ("writer", "xray"):
        export(name, folder / "exported" / name)
    return folder


@pytest.mark.parametrize("code", EXAMPLES)
def test_a_python_example_runs(code, folder):
    caches = {name: str(folder / name) for name in ("HF_MODULES_CACHE", "HF_DATASETS_CACHE")}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=os.environ | caches)
    assert bool(printed.strip()) == ("print(" in code)


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", PAGES[page]):
        linked = (page.parent / target).resolve() if target else page
        assert linked.exists(), target
        if anchor:
            assert anchor in [title.lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", PAGES[linked])]
