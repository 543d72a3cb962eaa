import csv
import json

import films
import pytest

from biodraft.drafting.radiology import Reporter


@pytest.fixture
def archive(tmp_path):
    folder = tmp_path / "archive"
    films.save_dicom(folder / "a" / "1", films.chest("heart"), StudyInstanceUID="1.2.3")
    films.save_dicom(folder / "b" / "2", films.chest("heart", 1), StudyInstanceUID="1.2.3")
    (folder / "=sum").mkdir()
    for number in (3, 4):
        films.chest("fluid", number).save(folder / "=sum" / f"{number}.png")
    films.chest().save(folder / "5.png")
    return folder


@pytest.fixture
def run(archive, tiny_tmrgm, cli):
    return lambda *options: cli("report", "--studies", archive, "--model", tiny_tmrgm, *options)


def views(out):
    return {record["study"]: len(record["images"]) for record in map(json.loads, out.splitlines())}


def test_views_are_grouped_by_uid_by_folder_or_by_a_table(run, tmp_path):
    assert views(run()[1]) == {"1.2.3": 2, "=sum": 2, "5.png": 1}
    assert views(run("--by-folder")[1]) == {"a": 1, "b": 1, "=sum": 2, "5.png": 1}
    (tmp_path / "table.csv").write_text("Study;File\nx;3.png\nx;5.png\ny;gone.png")
    status, out, err = run("--table", tmp_path / "table.csv")
    assert (status, views(out), "study y: no image found" in err) == (2, {"x": 2, "y": 0}, True)


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_rerun_goes_on_from_a_line_that_was_cut(name, run, tmp_path, monkeypatch):
    run("--out", tmp_path / name)
    whole = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(whole[:-40])
    drafted, attempt = [], Reporter.attempt
    monkeypatch.setattr(Reporter, "attempt", lambda self, files: drafted.append(files) or attempt(self, files))
    assert run("--out", tmp_path / name)[0] == 0
    assert ((tmp_path / name).read_bytes(), len(drafted)) == (whole, 1)


def test_a_failed_study_is_tried_again_and_no_cell_is_a_formula(run, archive, tmp_path):
    (archive / "6.png").touch()
    assert run("--out", tmp_path / "out.csv")[0] == 2
    films.chest().save(archive / "6.png")
    assert run("--out", tmp_path / "out.csv")[0] == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [(row["study"], row["error"]) for row in rows] == [
        ("5.png", ""),
        ("'=sum", ""),
        ("1.2.3", ""),
        ("6.png", ""),
    ]


@pytest.mark.parametrize(
    ("content", "cause"), [("my notes", "something other"), ('{"study": "a", "model": "b"}\n', "another model")]
)
def test_another_file_is_left_alone(content, cause, run, tmp_path):
    (tmp_path / "out.jsonl").write_text(content)
    status, _, err = run("--out", tmp_path / "out.jsonl")
    assert (status, cause in err, (tmp_path / "out.jsonl").read_text()) == (2, True, content)
