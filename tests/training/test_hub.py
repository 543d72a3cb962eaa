import json
import os
import subprocess
import sys

import films
import pytest
from hub import Hub
from standalone import without_biodraft

import biodraft
from biodraft.datasets_scripts.storage import load_split


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The clients in this process, and in those that get `hub.environment`, speak only to a hub on this machine."""
    with Hub() as running:
        running.environment |= {"HF_HOME": str(tmp_path / "home"), "HF_HUB_CACHE": str(tmp_path / "home" / "hub")}
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", running.url)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_XET", True)
        yield running


def test_a_pushed_model_drafts_the_same_by_its_id_without_biodraft(tiny_tmrgm, hub, cli, tmp_path):
    films.chest("fluid").save(tmp_path / "film.png")
    status, out, err = cli("push", tiny_tmrgm, "user/xray")
    assert (status, out) == (0, f"{hub.url}/user/xray (private)\n"), err
    files = hub.repos["models/user/xray"]["files"]
    assert {"model.safetensors", "config.json", "processor_config.json", "pipeline_report.py"} <= set(files)
    assert all(part in files["README.md"] for part in (b"pipeline_tag: image-to-text", b"## Scores", b"## Limits"))
    code = """
from PIL import Image
from transformers import AutoModel, AutoProcessor, pipeline
piped = pipeline(model="user/xray", trust_remote_code=True)("film.png")
model, processor = (each.from_pretrained("user/xray", trust_remote_code=True) for each in (AutoModel, AutoProcessor))
(draft,) = model.draft(processor, [[Image.open("film.png")]])
print(json.dumps([[piped["findings"], piped["p_normal"]], [draft.findings, draft.p_normal]]))
"""
    ours = biodraft.report(tmp_path / "film.png", model=tiny_tmrgm)
    assert without_biodraft(code, tmp_path) == [[ours.findings, pytest.approx(ours.p_normal, abs=1e-5)]] * 2
    command = [sys.executable, "-m", "biodraft", "report", "film.png", "--model", "user/xray", "--json"]
    assert json.loads(subprocess.check_output(command, cwd=tmp_path))["findings"] == ours.findings


def test_a_dataset_and_a_metric_load_by_their_ids(nature_data, hub, cli, tmp_path):
    assert cli("push", nature_data / "objective", "user/objective")[0] == 0
    assert cli("push", "rouge_title", "user/rouge_title", "--public")[0] == 0
    assert [repo["private"] for repo in hub.repos.values()] == [True, False]
    code = """
import datasets, evaluate
def no_viewer(*args, **options):  # it would ask another host
    raise datasets.utils._dataset_viewer.DatasetViewerError
datasets.load._dataset_viewer.get_exported_dataset_infos = no_viewer
names = datasets.get_dataset_config_names("user/objective")
score = evaluate.load("user/rouge_title").compute(predictions=["red cells"], references=["mice"], titles=["red cells"])
rows = datasets.load_dataset("user/objective", "random", split="test")
print(json.dumps([len(names), list(rows["id"]), score["f1"]]))
"""
    ids = list(load_split(nature_data / "objective", "random", "test")["id"])
    assert without_biodraft(code, tmp_path, HF_HUB_DISABLE_IMPLICIT_TOKEN="0") == [5, ids, 1.0]


def test_a_dry_run_lists_the_files_and_warns_of_the_licence(xray_data, tiny_tmrgm, hub, cli):
    status, out, err = cli("push", xray_data, "user/iu", "--dry-run")
    assert (status, "study/train-00000.parquet" in out, "CC BY-NC-ND" in err) == (0, True, True)
    assert "names nobody" in cli("push", tiny_tmrgm, "user/xray", "--dry-run")[1]
    assert hub.repos == {}


def test_a_refused_token_says_how_to_log_in(xray_data, hub, cli, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    status, _, err = cli("push", xray_data, "user/iu")
    assert (status, "refused your token" in err, "hf_wrong" in err, hub.repos) == (2, True, False, {})


def test_a_public_repository_is_not_pushed_to_unasked(xray_data, hub, cli):
    hub.repos["datasets/user/iu"] = {"private": False, "files": {}}
    assert "pass --public" in cli("push", xray_data, "user/iu")[2]
    assert hub.repos["datasets/user/iu"]["files"] == {}


@pytest.mark.parametrize("sent", [0, 2, 5])
def test_a_broken_upload_changes_nothing_and_goes_on(sent, nature_data, hub, cli):
    earlier = {"basic/train-00009.parquet": b"old", "NOTES.md": b"mine"}
    hub.repos["datasets/user/data"] = {"private": True, "files": dict(earlier)}
    hub.uploads_left = sent
    status, _, err = cli("push", nature_data / "objective", "user/data")
    assert (status, "repeat it" in err, hub.repos["datasets/user/data"]["files"]) == (1, True, earlier)
    hub.uploads_left, hub.uploads, arrived = 100, [], set(hub.large)
    assert cli("push", nature_data / "objective", "user/data")[0] == 0
    assert arrived.isdisjoint(hub.uploads)
    assert set(earlier) & set(hub.repos["datasets/user/data"]["files"]) == {"NOTES.md"}


def test_training_pushes_when_it_is_done(nature_data, hub, tmp_path):
    flags = "--epochs 1 --hidden-size 16 --tracker none --push-to-hub user/thesis"
    script = [sys.executable, "-m", "biodraft.training.citation_transformer", *flags.split()]
    command = [*script, "--data", nature_data / "objective", "--out", tmp_path / "run"]
    refused = subprocess.run(command, env=os.environ | {"HF_TOKEN": "hf_wrong"}, capture_output=True)
    assert (refused.returncode, (tmp_path / "run").exists()) == (2, False)
    subprocess.run(command, check=True)
    assert "generation_config.json" in hub.repos["models/user/thesis"]["files"]


@pytest.mark.parametrize(("name", "cause"), [("gone", "no such file"), (".", "is not a model, a dataset or a Space")])
def test_only_what_biodraft_wrote_is_pushed(name, cause, hub, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in cli("push", name, "user/a")[2]
