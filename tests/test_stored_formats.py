"""What users stored with an earlier version still opens. These fixtures are never made anew."""

import json
import shutil

import pytest
from stored import FIXTURES, results
from transformers import AutoConfig

from biodraft import InputError

FOLDERS = sorted(folder for folder in FIXTURES.glob("format-*/*") if folder.is_dir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_a_stored_fixture_gives_the_same_results(folder):
    expected = json.loads((folder.parent / "expected.json").read_text(encoding="utf-8"))[folder.name]
    assert results(folder) == {"texts": expected["texts"], "numbers": pytest.approx(expected["numbers"], abs=1e-3)}


@pytest.mark.parametrize(
    ("name", "file", "version"),
    [("thesis", "config.json", '"format_version": '), ("citation-data", "README.md", "biodraft_format: ")],
)
def test_a_newer_format_says_to_upgrade(name, file, version, tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1" / name, tmp_path / name)
    text = (folder / file).read_text(encoding="utf-8")
    (folder / file).write_text(text.replace(f"{version}1", f"{version}99"), encoding="utf-8")
    with pytest.raises(InputError, match=r"version 99.*upgrade"):
        results(folder)
    if file == "config.json":
        with pytest.raises(Exception, match=r"version 99.*upgrade"):
            AutoConfig.from_pretrained(folder, trust_remote_code=False)


def test_a_models_own_code_and_pickled_weights_are_never_run(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1" / "thesis", tmp_path / "model")
    for module in ("configuration", "modeling", "processing"):
        (folder / f"{module}_citation_transformer.py").write_text("raise SystemExit('the folder\\'s code ran')")
    assert results(folder)["texts"]
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="no safetensors weights"):
        results(folder)
