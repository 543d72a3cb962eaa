import json
import math
import shutil
from functools import cache

import evaluate
import pytest
from loopback import Server
from pycocoevalcap.bleu.bleu import Bleu
from pytest import approx  # noqa: PT013
from sklearn.metrics import roc_auc_score
from standalone import without_biodraft

import biodraft
from biodraft.metrics import meteor_process
from biodraft.metrics.classification import auc
from biodraft.metrics.score import ScoreWarning

pytestmark = pytest.mark.filterwarnings("ignore::biodraft.metrics.score.ScoreWarning")
needs_java = pytest.mark.skipif(not shutil.which("java"), reason="METEOR needs Java")


@cache
def metric(name):
    return evaluate.load(biodraft.metrics.path(name))


@pytest.mark.parametrize("source", ["title", "abstract"])
def test_keyword_scores_count_ties_apart(source):
    scores = metric(f"rouge_{source}").compute(
        predictions=["the liver of the mouse", "a river", ""],
        references=["a liver", "a mountain", "the mouse"],
        **{f"{source}s": ["mouse liver and kidney disease"] * 3},
    )
    assert (scores["precision"], scores["recall"], scores["f1"]) == approx((1 / 3, 1 / 6, 2 / 9))
    assert scores["human_f1"] == approx(0.8 / 3)
    assert (scores["at_least_equal_f1"], scores["higher_f1"], scores["tied_f1"]) == approx((2 / 3, 1 / 3, 1 / 3))


def test_the_thesis_scores():
    pairs = {"predictions": ["the liver of the mouse", ""], "references": ["the liver of a rat", "a rat"]}
    scores = metric("thesis_scores").compute(**pairs, bertscore_model=None)
    expected = {"rouge_1": 0.3, "rouge_1_std": 0.3, "rouge_2": 0.25, "rouge_l": 0.3, "rouge_1_filtered": 0.25}
    assert {name: scores[name] for name in expected} == approx(expected)
    assert (scores["length"], scores["human_length"]) == (2.5, 3.5)


def test_bertscore_is_1_for_a_copy_and_0_for_nothing():
    pairs = {"predictions": ["a big mouse", ""], "references": ["a big mouse", "a rat"]}
    scores = metric("thesis_scores").compute(**pairs, bertscore_model="sentence-transformers/all-MiniLM-L6-v2")
    assert (scores["bertscore"], scores["bertscore_std"], scores["final_score"]) == approx((0.5, 0.5, 50))


def test_bleu_is_the_coco_tools():
    predictions = ["the lungs are clear and the heart is big", "no effusion is seen", ""]
    references = ["the lungs are clear and the heart is small today", "no effusion is seen here", "a nodule"]
    scores = metric("report_overlap").compute(predictions=predictions, references=references, protocol=None)
    theirs, _ = Bleu().compute_score(
        *({n: [text] for n, text in enumerate(side)} for side in (references, predictions))
    )
    assert [scores[f"bleu_{order}"] for order in range(1, 5)] == approx(theirs)
    assert scores["bleu_1"] == approx(12 / 13 * math.exp(1 - 17 / 13))


def test_without_java_meteor_is_missing_and_cider_wants_a_corpus(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(meteor_process, "_process", meteor_process._process.__wrapped__)
    with pytest.warns(ScoreWarning) as caught:
        scores = metric("report_overlap").compute(predictions=["Clear."], references=["Clear."])
    assert "meteor" not in scores
    assert {"METEOR", "CIDEr"} <= {str(warning.message).split()[0] for warning in caught}


@needs_java
def test_published_reports_get_their_published_scores(shared_data, cli):
    folder = shared_data / "iu-xray"
    files = (
        "--predictions",
        folder / "published" / "cvt2distilgpt2_reports.csv",
        "--references",
        folder / "r2gen_annotation.json",
    )
    _, out, _ = cli("evaluate", *files, "--protocol", "r2gen", "--no-controls", "--resamples", 10, "--json")
    ours = json.loads(out)["rows"][0]["scores"]["text"]
    published = json.loads((folder / "published" / "cvt2distilgpt2_scores.json").read_text())
    del published["n"]
    for name, score in published.items():
        assert ours[name]["value"] == approx(score, abs=0.01 if name == "cider" else 0.002)
    assert ours["distinct_reports"]["value"] == 4


def test_labels():
    ranked = [{"label": name, "score": -place} for place, name in enumerate("abcdefghijkl")]
    scores = metric("report_labels").compute(predictions=[ranked, ranked[::-1]], references=[["a", "g", "l"], ["b"]])
    assert (scores["precision_top_10"], scores["recall_top_10"]) == approx((0.15, 5 / 6))
    assert (scores["f1_top_2"], scores["recall_at_5"], scores["recall_at_20"]) == approx((8 / 15, 2 / 3, 1))
    assert scores["auc"]["a"] == 0.5


def test_auc_with_ties_is_scikit_learns():
    confidences, truth = [0.1, 0.4, 0.4, 0.8, 0.3], [0, 1, 0, 1, 1]
    assert auc(confidences, truth).value == approx(roc_auc_score(truth, confidences))


def test_table_3_of_the_paper_comes_out_of_its_counts():
    truth = [True] * 211 + [False] * 289
    called = [True] * 137 + [False] * 74 + [True] * 61 + [False] * 228
    scores = metric("report_normality").compute(predictions=called, references=truth)
    found = (scores["accuracy"], *scores["accuracy_interval"], scores["tmrgm_sensitivity"], scores["tmrgm_specificity"])
    assert found == approx((0.73, 0.691, 0.769, 0.649, 0.789), abs=5e-4)
    assert scores["clinical_sensitivity"] == scores["tmrgm_specificity"]


def test_findings():
    scores = metric("report_findings").compute(
        predictions=["The heart is enlarged. No effusion.", "The lungs are clear.", "A nodule."],
        references=["Cardiomegaly and an effusion.", "An effusion.", "Normal."],
    )
    assert scores["per_finding"] == {"cardiomegaly": 1, "pleural effusion": 0}
    assert (scores["micro_f1"], scores["macro_f1"], scores["abnormal_reported_normal"]) == approx((0.4, 0.5, 0.5))


@pytest.mark.parametrize(
    ("predictions", "references", "cause"),
    [("ab", ["a", "b"], "must be a list"), (["a"], ["a", "b"], "differ in length")],
)
def test_bad_lists_are_refused(predictions, references, cause):
    with pytest.raises(ValueError, match=cause):
        metric("report_findings").compute(predictions=predictions, references=references)


def test_every_module_loads_from_a_space_without_biodraft(cli, tmp_path):
    with Server() as hub:
        for name in biodraft.metrics.NAMES:
            assert cli("export", name, tmp_path / name)[0] == 0
            for file in (tmp_path / name).iterdir():
                hub.routes[f"/spaces/lab/{name}/resolve/main/{file.name}"] = file.read_bytes()
        code = f"""
import evaluate
loaded = {{name: evaluate.load("lab/" + name, revision="main") for name in {biodraft.metrics.NAMES}}}
scores = loaded["rouge_title"].compute(predictions=["a liver"], references=["a"], titles=["mouse liver"])
print(json.dumps([len(loaded), scores["recall"]]))
"""
        assert without_biodraft(code, tmp_path, HF_ENDPOINT=hub.url) == [7, 0.5]
