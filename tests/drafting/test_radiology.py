"""The bundled models, on the real film of `--example`."""

import json
from pathlib import Path

import films
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance
from sklearn.datasets import load_sample_image
from standalone import without_biodraft

import biodraft
from biodraft.documents.radiograph import read_radiograph


@pytest.fixture(scope="module")
def film():
    return films.example_film()


@pytest.fixture(scope="module")
def plain(film):
    return biodraft.report(film)


def scores(report):
    return {label.label: label.score for label in report.labels} | {"normal": report.p_normal}


@pytest.mark.parametrize("model", ["xray", "tmrgm"])
def test_the_example_gives_a_report_and_its_notice(model, cli):
    status, out, err = cli("report", "--example", "--model", model, "--json")
    report = json.loads(out)
    assert (status, err) == (0, "")
    assert report["findings"][0].isupper()
    assert report["impression"].endswith(".")
    assert sorted(report["labels"], key=lambda label: -label["score"]) == report["labels"]
    assert "not a medical device" in report["notice"]


def test_what_is_too_weak_is_named_and_not_ruled_out(plain):
    assert "pneumothorax" in plain.not_assessed
    assert "pneumothorax" not in plain.findings + plain.impression
    assert {"cardiomegaly", "pleural effusion", "pulmonary atelectasis", "opacity"} < scores(plain).keys()


@pytest.mark.parametrize(
    "change",
    [
        lambda film: ImageEnhance.Brightness(film).enhance(0.7),
        lambda film: ImageEnhance.Contrast(film).enhance(0.6),
        lambda film: film.resize((1100, 1300)),
        lambda film: [film, film.copy()],
    ],
)
def test_brightness_contrast_size_and_repeats_change_little(change, film, plain):
    changed = biodraft.report(change(film))
    assert changed.normal == plain.normal
    assert scores(changed) == pytest.approx(scores(plain), abs=0.05)


def test_the_order_of_views_changes_nothing(film):
    other = film.rotate(3)
    assert scores(biodraft.report([film, other])) == scores(biodraft.report([other, film]))


def screenshot():
    image = Image.new("RGB", (640, 400), "white")
    ImageDraw.Draw(image).multiline_text(
        (20, 20), "The lungs are clear. The heart is normal in size.\n" * 12, "black", font_size=22
    )
    return image


def other_radiograph():
    from importlib.resources import files

    return read_radiograph(str(files("data_store") / "data" / "RG3_J2KI.dcm")).image


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        (lambda: Image.new("L", (512, 512), 90), "blank"),
        (lambda: Image.fromarray(load_sample_image("flower.jpg")), "in colour"),
        (lambda: Image.fromarray(load_sample_image("china.jpg")).convert("L"), "unlike any"),
        (screenshot, "unlike any"),
        (other_radiograph, "unlike any"),
    ],
)
def test_what_is_no_chest_is_refused_even_beside_one(image, reason, film):
    with pytest.raises(biodraft.InputError, match=f"image 2: not a chest radiograph: .*{reason}"):
        biodraft.report([film, image()])


def test_heat_maps_cover_the_film_and_hold_nothing_of_its_header(film, cli, tmp_path):
    path = films.save_dicom(tmp_path / "film", film.resize((400, 500)), inverted=True, PatientName="Secret^Name")
    _, out, err = cli("report", path, "--sensitivity", 0.999, "--heatmaps", tmp_path / "maps", "--json")
    abnormal = [sentence for sentence in json.loads(out)["sentences"] if sentence["finding"]]
    assert abnormal
    for sentence in abnormal:
        (file,) = sentence["heatmaps"]
        drawn = np.asarray(Image.open(file), int)
        assert (drawn.shape, np.ptp(drawn, axis=-1).max() > 80, 0 < sentence["probability"] < 1) == (
            (500, 400, 3),
            True,
            True,
        )
        assert b"Secret" not in Path(file).read_bytes() + (out + err).encode()


def test_a_bad_file_doesnt_stop_a_batch(film, plain, cli, tmp_path):
    (tmp_path / "a.png").touch()
    film.save(tmp_path / "b.png")
    status, out, _ = cli("report", "--each", tmp_path, "--json")
    bad, good = map(json.loads, out.splitlines())
    assert (status, bad["error"].endswith("a.png: the file is empty")) == (2, True)
    assert (good["findings"], good["p_normal"]) == (plain.findings, plain.p_normal)


def test_transformers_alone_gives_the_same_report(film, plain, cli, tmp_path):
    film.save(tmp_path / "film.png")
    for name in ("xray", "tmrgm"):
        cli("export", name, tmp_path / name)
    code = """
from PIL import Image
from transformers import AutoModel, AutoProcessor
drafts = []
for name in ("xray", "tmrgm"):
    model, processor = (auto.from_pretrained(name, trust_remote_code=True) for auto in (AutoModel, AutoProcessor))
    drafts += model.draft(processor, [[Image.open("film.png")]])
print(json.dumps([[draft.findings, draft.impression, draft.p_normal] for draft in drafts]))
"""
    ours = (plain, biodraft.report(film, model="tmrgm"))
    assert without_biodraft(code, tmp_path) == [
        [each.findings, each.impression, pytest.approx(each.p_normal, abs=1e-5)] for each in ours
    ]
