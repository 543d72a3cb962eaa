import shutil

import pytest
from safetensors.torch import load_file, save_file

from biodraft import InputError, checkpoints
from biodraft.training.bundle import bundle


@pytest.mark.parametrize(("name", "megabytes"), [("xray", 25), ("writer", 30), ("tmrgm", 25), ("extractor", 6)])
def test_a_bundled_checkpoint_is_small_and_says_how_it_was_made(name, megabytes):
    folder = checkpoints.bundled(name)
    assert sum(file.stat().st_size for file in folder.iterdir()) < megabytes * 10**6
    assert "accelerate launch" in (folder / "README.md").read_text(encoding="utf-8")
    assert len(checkpoints.trained_ids(name).public) > 500


def test_a_bundle_holds_only_what_was_trained_and_needs_all_of_it(tiny_tmrgm, tmp_path):
    bundle(tiny_tmrgm, tmp_path / "bundle")
    weights = load_file(tmp_path / "bundle" / checkpoints.TRAINED_WEIGHTS)
    assert not any(name.startswith("backbone.") for name in weights)
    whole, bundled = (checkpoints.load(folder)[0].state_dict() for folder in (tiny_tmrgm, tmp_path / "bundle"))
    assert all(whole[name].allclose(bundled[name], rtol=1e-3, atol=1e-4) for name in whole)
    del weights["label_head.bias"]
    save_file(weights, tmp_path / "bundle" / checkpoints.TRAINED_WEIGHTS)
    with pytest.raises(InputError, match="1 weights are missing"):
        checkpoints.load(tmp_path / "bundle")


@pytest.mark.parametrize("damaged", ["config.json", "model.safetensors"])
def test_a_damaged_checkpoint_is_bad_input(damaged, tiny_tmrgm, tmp_path):
    shutil.copytree(tiny_tmrgm, tmp_path / "copy")
    (tmp_path / "copy" / damaged).write_text("{")
    with pytest.raises(InputError, match="can't be loaded"):
        checkpoints.load(tmp_path / "copy")


def test_the_hub_is_not_asked_for_what_is_in_the_cache(server, monkeypatch, tmp_path):
    checkpoints.load("xray")
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", server.url)
    monkeypatch.setattr(
        "huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/{revision}/{filename}"
    )
    checkpoints.load("xray")
    assert server.requests == []
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(InputError, match="biodraft fetch"):
        checkpoints.load("xray")
    assert server.requests
