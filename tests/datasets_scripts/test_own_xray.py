import csv

import films
import pytest
from datasets import load_dataset

from biodraft.datasets_scripts.own_xray.labels import study_labels


@pytest.fixture(scope="module")
def hospital(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    return folder, films.hospital(folder, 24)


@pytest.fixture
def build(hospital, cli, tmp_path):
    def run(rows, *options, delimiter=","):
        with (tmp_path / "reports.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
        paths = ("--table", tmp_path / "reports.csv", "--images", hospital[0], "--out", tmp_path / "out")
        status, out, err = cli("data", "xray", *paths, "--overwrite", *options)
        data = {} if status else load_dataset(str(tmp_path / "out")).remove_columns("images")
        return [row | {"split": split} for split, part in data.items() for row in part], out + err

    return run


def test_reports_are_split_and_labelled_and_patients_stay_together(hospital, build):
    rows, _ = build(hospital[1])
    row = next(row for row in rows if row["id"] == "000701")
    assert (row["findings"], row["impression"]) == films.REPORTS["heart"][:2]
    assert (row["finding_labels"], row["normal"], row["patient_id"]) == (["cardiomegaly"], False, "00000")
    assert len({row["split"] for row in rows}) > 1
    assert len({(row["patient_id"], row["split"]) for row in rows}) == 12


def test_other_ways_to_write_the_table_give_the_same_dataset(hospital, build):
    header, *body = hospital[1]
    clean, _ = build(hospital[1])
    assert build([["Chest films, 2026"], [], header, *body[:3], [""] * 4, *body[3:]], delimiter=";")[0] == clean
    assert build([[*row[:2], row[3]] for row in hospital[1]])[0] == clean  # found by the study's folder
    assert build([header, *([*row[:2], f"D:\\pacs\\{row[2].upper()}", row[3]] for row in body)])[0] == clean
    names = ("--columns", "patient=Wer", "study=Nr", "images=Bild", "report=Befund")
    assert build([["Wer", "Nr", "Bild", "Befund"], *body], *names)[0] == clean
    stripped, _ = build([header, *([str(int(row[0])), *row[1:]] for row in body)])
    assert [(row["id"], row["split"]) for row in stripped] == [(row["id"], row["split"]) for row in clean]


def test_each_drop_is_counted_and_named(hospital, build):
    header, *body = map(list, hospital[1])
    body[0][2], body[1][3], body[2][0], body[4][2] = "gone.dcm", "", "", body[6][2]
    rows, printed = build([header, *body])
    assert len(rows) == 19
    for line in ("study 000700: no image found", "1  dropped, no report", "1  dropped, no patient"):
        assert line in printed
    assert "2  dropped, an image is listed for two patients" in printed


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["study", "report"], ["1", "Clear."]], "pass --columns patient=NAME"),
        ([["patient", "study", "report"], ["1", "1.23457E+11", "Clear."]], "rounded the study id"),
        ([["patient", "study", "report"], ["1", "5", "Clear."]], "nothing to write"),
    ],
)
def test_a_table_that_cant_be_used_names_the_cause(rows, cause, build):
    assert cause in build(rows)[1]


@pytest.mark.parametrize(
    ("cell", "findings"),
    [
        ("Edema|Atelectasis", ["pulmonary atelectasis", "pulmonary edema"]),
        ("Catheters, Indwelling; Lung/hypoinflation/mild", ["catheters, indwelling", "hypoinflation"]),
        ("cardiomegaly, tuberculosis", ["cardiomegaly", "tuberculosis"]),
        ("No Finding", []),
        ("", ["nodule"]),
    ],
)
def test_a_labels_column_comes_before_the_labeller(cell, findings):
    assert study_labels(cell, "A nodule.")[1:] == (findings, not findings)
