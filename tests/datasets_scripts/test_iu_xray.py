import json
import shutil

import films
import pytest
from datasets import load_dataset

from biodraft.datasets_scripts.iu_xray import sources, splits
from biodraft.datasets_scripts.storage import config_splits, load_split


@pytest.fixture
def collection(tmp_path):
    return films.open_i_collection(tmp_path)


def test_studies_are_split_by_their_number(xray_data):
    data = load_dataset(str(xray_data))
    assert list(data["test"]["id"]) == [f"CXR{number}" for number in range(5, 46, 5)]
    assert list(data["validation"]["id"]) == ["CXR1", "CXR11", "CXR21", "CXR31", "CXR41"]
    row = data["test"][3]
    assert (len(row["images"]), row["normal"], row["finding_labels"]) == (2, False, ["pleural effusion"])
    assert row["reference"] == "left effusion there is a left pleural effusion"


def test_the_paper_config_has_a_row_for_each_image(xray_data):
    data = load_dataset(str(xray_data), "paper")
    assert {split: len(rows) for split, rows in data.items()} == {"train": 46, "validation": 5, "test": 5}


def test_drops_are_printed_and_a_rebuild_shows(collection, cli, tmp_path):
    reports, images = collection
    command = ("data", "iu-xray", "--reports", reports, "--images", images, "--out", tmp_path / "out")
    assert cli(*command)[0] == 0
    assert len(load_dataset(str(tmp_path / "out"), split="test")) == 9
    (images / "CXR5_IM-0005-1001.png").write_bytes(b"broken")
    assert "pass --overwrite" in cli(*command)[2]
    _, out, err = cli(*command, "--overwrite")
    assert "1  dropped, no image" in out
    assert "CXR5_IM-0005-1001.png: not an image" in err
    assert len(load_dataset(str(tmp_path / "out"), split="test")) == 8


def test_a_folder_of_other_files_is_never_replaced(collection, cli):
    reports, images = collection
    status, _, err = cli("data", "iu-xray", "--reports", reports, "--images", images, "--out", images, "--overwrite")
    assert (status, "holds other files" in err, len(list(images.iterdir()))) == (2, True, 56)


def test_open_i_is_downloaded_when_no_path_is_given(collection, server, cli, tmp_path):
    for name, folder in zip(("reports", "png"), collection, strict=True):
        archive = shutil.make_archive(tmp_path / name, "gztar", folder)
        server.routes[f"/NLMCXR_{name}.tgz"] = (tmp_path / archive).read_bytes()
    assert cli("data", "iu-xray", "--out", tmp_path / "out")[0] == 0
    assert len(load_split(tmp_path / "out", "study", "train")) == 31


def test_kaggles_layout(cli, tmp_path):
    (tmp_path / "indiana_reports.csv").write_text("uid,MeSH,findings,impression\n2,Cardiomegaly/mild;Nodule,Big.,Big.")
    (tmp_path / "indiana_projections.csv").write_text("uid,filename\n2,2_IM-0652-1001.dcm.png")
    films.chest(size=1024).save(tmp_path / "2_IM-0652-1001.dcm.png")
    cli("data", "iu-xray", "--reports", tmp_path, "--images", tmp_path, "--out", tmp_path / "out")
    (row,) = load_split(tmp_path / "out", "study", "train")
    assert (row["finding_labels"], row["images"][0].size) == (["cardiomegaly", "nodule"], (512, 512))


def test_r2gens_layout(cli, tmp_path):
    study = tmp_path / "images" / "CXR2_IM-0652"
    study.mkdir(parents=True)
    for view in (0, 1):
        films.chest(seed=view).save(study / f"{view}.png")
    rows = {
        "train": [{"id": study.name, "report": "Cardiomegaly. Cardiomegaly. Mild cardiomegaly."}],
        "val": [],
        "test": [],
    }
    (annotation := tmp_path / "annotation.json").write_text(json.dumps(rows))
    cli("data", "iu-xray", "--images", study.parent, "--annotation", annotation, "--out", tmp_path / "out")
    assert config_splits(tmp_path / "out") == {"r2gen": ["train"]}
    (row,) = load_split(tmp_path / "out", "r2gen", "train")
    assert (row["reference"], row["finding_labels"]) == (
        "cardiomegaly . cardiomegaly . <unk> cardiomegaly .",
        ["cardiomegaly"],
    )


def test_the_real_reports_give_the_papers_counts(shared_data):
    reports = sources.read_reports(shared_data / "iu-xray" / "NLMCXR_reports.tgz", pytest.fail)
    counts = splits.by_image(reports, {}).counts
    assert (counts["reports kept"], counts["image ids"], counts["labels"]) == (3657, 6909, 587)
