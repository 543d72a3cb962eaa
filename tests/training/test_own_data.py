"""The path of docs/own-data.md on a made-up hospital, some of whose reports name a patient."""

import csv
import json
from dataclasses import replace
from itertools import islice

import films
import pytest

import biodraft
from biodraft import checkpoints
from biodraft.datasets_scripts.iu_xray.sources import image_id, read_reports, report_number
from biodraft.datasets_scripts.own_xray.builder import build
from biodraft.datasets_scripts.storage import load_split
from biodraft.documents.files import iter_files
from biodraft.documents.radiograph import parse_radiograph
from biodraft.drafting.features import draft_rows
from biodraft.evaluation.dispatch import evaluate
from biodraft.evaluation.request import Request
from biodraft.training.finding_reporter import PRESETS, train_finding_reporter
from biodraft.training.tmrgm import train_tmrgm

NAME, ACCESSION = "Zebulon", "QX884213"
SMALL = {"depth": 1, "image_size": 84, "patch_size": 16, "hidden_size": 16, "members": 2}
QUICK = {
    "epochs": 25,
    "learning_rate": 2e-2,
    "warmup_steps": 0,
    "min_cases": 4,
    "layout_penalty": 0.1,
    "tracker": "none",
    "precision": "no",
}


@pytest.fixture(scope="module")
def hospital(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hospital")

    def extra(number):
        return f"Told {NAME} of {ACCESSION}. " * 4 if number < 7 else "Supine film."

    header, *rows = films.hospital(folder / "films", extra=extra)
    labels = {"normal": "normal", "heart": "cardiomegaly; boot heart", "fluid": "pleural effusion"}
    rows = [[*row, labels[films.kind_of(n)] + (f"; {NAME}" if n == 1 else "")] for n, row in enumerate(rows)]
    with (folder / "reports.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[*header, "Labels"], *rows])
    build(folder / "data", folder / "reports.csv", folder / "films", {})
    return folder / "data"


@pytest.fixture(scope="module")
def reporter(xray_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reporter")
    train_finding_reporter(xray_data, folder, replace(PRESETS["cpu"], **SMALL | QUICK))
    # Five validation films are too few to say how strange a real one can be.
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"strangeness_limit": None}))
    return folder


@pytest.fixture(scope="module")
def tuned(hospital, reporter, tiny_tmrgm, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    train_finding_reporter(hospital, folder / "reporter", replace(PRESETS["fine-tune"], init=str(reporter), **QUICK))
    train_tmrgm(hospital, folder / "tmrgm", films.tiny_tmrgm_recipe(init=str(tiny_tmrgm), learning_rate=1e-5))
    return folder


def test_a_trained_reporter_reads_new_films(reporter, xray_data):
    scores = evaluate(Request(str(reporter), data=xray_data, controls=False, resamples=1)).rows["model"].scores
    assert scores["findings"]["macro_f1"].value == scores["normal or abnormal"]["accuracy"].value == 1
    assert scores["findings"]["contradictions"].value == 0


@pytest.mark.parametrize("name", ["reporter", "tiny_tmrgm"])
def test_training_and_drafting_read_a_film_alike(name, hospital, request):
    model, processor = checkpoints.load(request.getfixturevalue(name))
    rows = load_split(hospital, "study", "train").take(1)
    drafted = biodraft.report(hospital.parent / "films" / rows[0]["image_ids"][0], model=request.getfixturevalue(name))
    assert draft_rows(model, processor, rows)[0].p_normal == pytest.approx(drafted.p_normal, abs=1e-3)


def test_fine_tuning_adds_labels_and_words_and_keeps_what_was_learnt(tuned, hospital):
    film = load_split(hospital, "study", "train")[1]["images"]
    model, processor = checkpoints.load(tuned / "reporter")
    assert set(model.draft(processor, [film])[0].called) == {"cardiomegaly", "boot heart"}
    model, processor = checkpoints.load(tuned / "tmrgm")
    assert ("supine" in processor.vocabulary, model.config.label_names[-1]) == (True, "boot heart")
    assert model.draft(processor, [[films.chest("heart")]])[0].impression == "Cardiomegaly."


@pytest.mark.parametrize("model", ["reporter", "tmrgm"])
def test_an_export_names_nobody_and_still_knows_its_studies(model, tuned, hospital, cli, tmp_path):
    training = load_split(hospital, "study", "train")
    assert sum(NAME in findings for findings in training["findings"]) == 7
    _, shown, _ = cli("export", tuned / model, tmp_path / "out")
    assert "text from your own reports" in cli("push", tmp_path / "out", "user/name", "--dry-run")[2]
    assert "boot heart" in shown
    content = b"".join(file.read_bytes() for file in (tmp_path / "out").rglob("*") if file.is_file()).lower()
    for secret in (NAME, ACCESSION, *(f'"{study}"' for study in training["study_id"])):
        assert secret.lower().encode() not in content
    seen = checkpoints.trained_ids(tmp_path / "out")
    assert ["000700" in seen, "CXR2" in seen, "000712" in seen] == [True, True, False]


def test_calibration_mends_wrong_probabilities(reporter, hospital, cli, tmp_path):
    model, processor = checkpoints.load(reporter)
    model.config.calibration["cardiomegaly"]["intercept"] -= 6
    checkpoints.save(tmp_path / "shifted", model, processor)
    status, out, _ = cli(
        "calibrate", "--model", tmp_path / "shifted", "--data", hospital, "--out", tmp_path / "out", "--min-cases", 4
    )
    _, _, before, _, after, *_ = next(line for line in out.splitlines() if line.startswith("cardiomegaly")).split()
    assert (status, float(after) < float(before) / 4) == (0, True)
    assert {"reliability.png", "roc.png"} < {file.name for file in (tmp_path / "out").iterdir()}
    assert checkpoints.load(tmp_path / "out")[0].layout.weight.equal(model.layout.weight)


def test_calibration_refuses_the_studies_that_were_trained_on(tuned, hospital, cli, tmp_path):
    status, _, err = cli("calibrate", "--model", tuned / "reporter", "--data", hospital, "--out", tmp_path / "out")
    assert (status, "has 6 studies that" in err) == (2, True)


def test_the_bundled_model_is_calibrated_on_real_films_from_another_detector(shared_data, cli, tmp_path):
    collection = shared_data / "iu-xray"
    reports = {report.number: report for report in read_reports(collection / "NLMCXR_reports.tgz", pytest.fail)}
    rows = [["Chest films"], ["MRN", "Accession", "Report"]]
    for name, content in islice(iter_files([collection / "NLMCXR_images_256.tgz"], (".jpg",)), 50):
        report = reports[report_number(image_id(name))]
        darker = parse_radiograph(name, content).image.point(lambda grey: 255 * (grey / 255) ** 1.8)
        accession = f"A{report.number}"
        films.save_dicom(tmp_path / "films" / image_id(name), darker, inverted=True, AccessionNumber=accession)
        rows.append([f"{report.number:06d}", accession, f"{report.findings}\nIMPRESSION: {report.impression}"])
    with (tmp_path / "reports.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    build(tmp_path / "data", tmp_path / "reports.csv", tmp_path / "films", {})

    assert cli("calibrate", "--data", tmp_path / "data", "--out", tmp_path / "model")[0] == 0
    before, after = (checkpoints.load(model)[0].config.calibration for model in ("xray", tmp_path / "model"))
    assert after["cardiomegaly"]["intercept"] != before["cardiomegaly"]["intercept"]
    request = Request(str(tmp_path / "model"), data=tmp_path / "data", split="train", controls=False, resamples=1)
    table = evaluate(request)
    assert table.rows["model"].scores["findings"]["contradictions"].value == 0
    assert table.rows["model"].scores["text"]["distinct_reports"].value > 5
    assert "was trained on" in table.warnings[0]
