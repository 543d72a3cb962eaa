import json

import pytest
from ranks import in_two_ranks

REFERENCES = ["The heart is enlarged.", "The lungs are clear. No effusion.", "A small effusion."]
QUICK = ("--resamples", 20, "--no-bertscore")


@pytest.fixture
def evaluate(cli):
    def run(*arguments):
        status, out, err = cli("evaluate", *arguments, *QUICK, "--json")
        assert status == 0, err
        table = json.loads(out)
        return {row["name"]: row for row in table["rows"]}, table

    return run


def value(row, section, name):
    return row["scores"][section][name]["value"]


def test_a_model_that_reads_the_film_beats_the_controls_that_dont(evaluate, tiny_tmrgm, xray_data, tmp_path):
    rows, table = evaluate("--model", tiny_tmrgm, "--data", xray_data, "--save", tmp_path / "saved.csv")
    f1 = {name: value(row, "findings", "macro_f1") for name, row in rows.items()}
    assert f1.pop("shuffled images") < 0.7
    assert f1.pop("best fixed report") <= 0.25
    assert f1 == {"model": 1, "template": 0, "nearest image": 1}
    assert value(rows["template"], "findings", "abnormal_reported_normal") == 1
    assert value(rows["model"], "text", "distinct_reports") >= 3 > value(rows["template"], "text", "distinct_reports")
    assert table["signature"].startswith("protocol:tmrgm|config:study|split:test")
    assert not any("trained on" in warning for warning in table["warnings"])

    again, _ = evaluate("--predictions", tmp_path / "saved.csv", "--data", xray_data, "--no-controls")
    for section in ("text", "findings", "labels", "normal or abnormal"):
        for name in again["predictions"]["scores"][section]:
            assert value(again["predictions"], section, name) == value(rows["model"], section, name)


def test_overlap_with_training_is_a_warning(evaluate, tiny_tmrgm, xray_data):
    _, table = evaluate("--model", tiny_tmrgm, "--data", xray_data, "--split", "train", "--limit", 4, "--no-controls")
    assert "the model was trained on 4 of the 4 studies scored here: scores are inflated" in table["warnings"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id;prediction\nc;\na;The heart is enlarged.\nb;Clear."),
        ("a.json", json.dumps({"b": "Clear.", "a": "The heart is enlarged.", "c": ""})),
        ("a.jsonl", '{"generated": "The heart is enlarged."}\n{"generated": "Clear."}\n{"generated": null}'),
    ],
)
def test_another_systems_file_against_references(name, content, evaluate, tmp_path):
    (tmp_path / name).write_text(content)
    (tmp_path / "truth.json").write_text(json.dumps(dict(zip("abc", REFERENCES, strict=True))))
    rows, table = evaluate("--predictions", tmp_path / name, "--references", tmp_path / "truth.json")
    assert value(rows["predictions"], "findings", "micro_recall") == 0.5
    assert rows["best fixed report"]["sees"] == "the answers"
    assert "protocol:r2gen" in table["signature"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("id,prediction\na,Clear.", "no prediction for 2 of the 3"), ("prediction\nClear.", "1 predictions for 3")],
)
def test_predictions_that_dont_match_are_refused(content, cause, cli, tmp_path):
    (tmp_path / "a.csv").write_text(content)
    (tmp_path / "truth.json").write_text(json.dumps(dict(zip("abc", REFERENCES, strict=True))))
    status, _, err = cli("evaluate", "--predictions", tmp_path / "a.csv", "--references", tmp_path / "truth.json")
    assert (status, cause in err, err.count("\n")) == (2, True, 1)


@pytest.mark.parametrize("config", ["basic", "high_similarity"])
def test_a_writer_stands_beside_every_control(config, evaluate, tiny_thesis_models, nature_data):
    rows, _ = evaluate(
        "--model",
        tiny_thesis_models["citation"],
        "--data",
        nature_data / "citation",
        "--config",
        config,
        "--split",
        "train",
    )
    assert {name: row["sees"] for name, row in rows.items()} == {
        "model": "" if config == "basic" else "the answer",
        "fixed sentence": "",
        "random body sentence": "",
        "Discussion's first sentence": "",
        "title in a template": "" if config == "basic" else "the cited title",
        "cited abstract's best sentence": "",
        "swapped sources": "",
    }
    assert value(rows["model"], "sentence", "rouge_1") > value(rows["random body sentence"], "sentence", "rouge_1")


@pytest.mark.parametrize(("style", "mark"), [((), "predictions - best control"), (("--markdown",), "| --- |")])
def test_sentences_in_one_file_as_text_and_markdown(style, mark, cli, tmp_path):
    (tmp_path / "both.csv").write_text("prediction,reference,title\na mouse,a mouse,mouse\na rat,the liver,liver")
    _, out, _ = cli("evaluate", "--predictions", tmp_path / "both.csv", *QUICK, *style)
    for expected in (mark, "0.500 [", "ROUGE-TITLE", "protocol:thesis"):
        assert expected in out


def test_label_reads_past_the_indication(cli, tmp_path):
    (tmp_path / "reports.csv").write_text("accession,report\n007,HISTORY: Pneumonia. FINDINGS: A nodule. No effusion.")
    _, out, _ = cli("label", tmp_path / "reports.csv", "--json")
    assert json.loads(out) == {"id": "007", "present": ["nodule"], "uncertain": [], "absent": ["pleural effusion"]}


def test_two_ranks_score_each_item_once(nature_data, tiny_writer, cli, tmp_path):
    command = ["evaluate", "--model", tiny_writer, "--data", nature_data / "objective", "--split", "train"]
    command += ["--limit", "5", "--no-bertscore", "--no-controls", "--json", "--save"]
    _, alone, _ = cli(*command, tmp_path / "one.jsonl")
    shared = in_two_ranks("-m", "biodraft", *command, tmp_path / "two.jsonl")
    assert json.loads(shared.splitlines()[-1]) == json.loads(alone)
    assert (tmp_path / "two.jsonl").read_text() == (tmp_path / "one.jsonl").read_text()
    assert len({json.loads(line)["prediction"] for line in (tmp_path / "two.jsonl").read_text().splitlines()}) > 1
