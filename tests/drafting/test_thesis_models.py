import json

import articles
import pytest

import biodraft
from biodraft import checkpoints
from biodraft.datasets_scripts.hashed_splits import split_of
from biodraft.datasets_scripts.storage import load_split


@pytest.fixture
def manuscript(tmp_path):
    (tmp_path / "draft.xml").write_bytes(articles.jats(1))
    return tmp_path / "draft.xml"


def test_drafting_reads_what_training_would_have(manuscript, tiny_thesis_models, nature_data, tmp_path, monkeypatch):
    network, _ = checkpoints.load(tiny_thesis_models["citation"])
    read = []
    monkeypatch.setattr(type(network), "write", lambda _, processor, *sources: read.extend(sources[:2]) or [("Text.",)])
    (tmp_path / "cited.xml").write_bytes(articles.pubmed_xml([1]))
    biodraft.cite(manuscript, [tmp_path / "cited.xml"], model=tiny_thesis_models["citation"])
    rows = load_split(nature_data / "citation", "high_average_probability", split_of("PMC1"))
    row = next(row for row in rows if row["paper_id"] == "PMC1")
    assert read == [[row["source"]], [row["cited_source"]]]


def test_objective_gives_candidates_with_their_evidence(manuscript, tiny_thesis_models, cli):
    _, out, _ = cli("objective", manuscript, "--model", tiny_thesis_models["objective"], "-n", 2, "--json")
    first, second = json.loads(out)["candidates"]
    assert first["text"].startswith("The aim of this study")
    assert first["text"] != second["text"]
    assert first["evidence"]
    assert set(first["evidence"]) <= {sentence for section in articles.body(1).values() for sentence in section}


def test_one_bad_reference_doesnt_stop_the_others(manuscript, tiny_thesis_models, server, cli):
    server.routes["/efetch.fcgi"] = articles.pubmed_xml([1])
    status, out, _ = cli(
        "cite", manuscript, "--ref", "nonsense", "101", "--model", tiny_thesis_models["citation"], "--json"
    )
    bad, good = map(json.loads, out.splitlines())
    assert (status, bad["reference"], "not a file" in bad["error"]) == (2, "nonsense", True)
    assert good["candidates"][0]["text"].startswith("Earlier trials")


def test_the_example_runs(tiny_thesis_models, cli):
    status, out, _ = cli("cite", "--example", "--model", tiny_thesis_models["citation"])
    assert (status, "1. Earlier trials" in out) == (0, True)


def test_the_wrong_model_is_named(manuscript, tiny_thesis_models, cli):
    assert "writes citation sentences" in cli("objective", manuscript, "--model", tiny_thesis_models["citation"])[2]
    assert (
        "neither --about" in cli("cite", "--example", "--about", "sleep", "--model", tiny_thesis_models["citation"])[2]
    )
