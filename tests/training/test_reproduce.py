from dataclasses import replace

import films
import numpy as np
import pytest

from biodraft import InputError
from biodraft.training import reproduce_thesis, reproduce_tmrgm
from biodraft.training.citation_transformer import CitationRecipe
from biodraft.training.reproduction import table
from biodraft.training.templates import mine_template


def test_a_table_gives_the_mean_and_spread_of_its_seeds():
    rows = {"paper": (0.5, None), "ours": [{"a": 0.1, "b": 20.0}, {"a": 0.3, "b": 20.0}]}
    assert table("T", {"A": "a", "B": "b"}, rows).splitlines()[2:] == [
        "| *paper* | 0.500 | - |",
        "| ours | 0.200 ± 0.141 | 20 |",
    ]


def test_tmrgms_tables_are_not_trained_twice(xray_data, tmp_path):
    def tables(recipe):
        return list(reproduce_tmrgm.reproduce(xray_data, tmp_path, recipe, ["study"], [recipe.backbone], 1, "test"))

    recipe = films.tiny_tmrgm_recipe()
    first = tables(recipe)
    for row in ("co-attention alone", "adaptive attention alone", "no template", "TMRGM", "control: template"):
        assert f"\n| {row} | 0." in first[2]
    written = [file.stat().st_mtime_ns for file in tmp_path.glob("*/*/seed-0/model.safetensors")]
    assert tables(recipe) == first
    assert [file.stat().st_mtime_ns for file in tmp_path.glob("*/*/seed-0/model.safetensors")] == written
    with pytest.raises(InputError, match="other settings"):
        tables(replace(recipe, epochs=2))


def test_the_thesis_table_has_each_variant_and_the_cross_test(nature_data, tmp_path):
    recipe = CitationRecipe(epochs=1, hidden_size=8, intermediate_size=8, heads=1, tracker="none")
    (text,) = reproduce_thesis.reproduce(nature_data, tmp_path, recipe, ["objective"], 1, "test", None)
    for row in ("high_score (sees the answer)", "random", "cross test", "control: fixed sentence"):
        assert f"\n| {row} | 0." in text


def test_a_template_ranks_meanings_and_not_wordings():
    counts = {"Heart is normal": 5, "The lung is clear": 2, "The lungs is clear": 1, "Clear lungs": 2, "Lungs clear": 2}
    sentences = [("findings", text) for text, count in (counts | {"No XXXX": 9}).items() for _ in range(count)]
    template = mine_template(
        sentences, lambda texts: np.array([["lung" in text.lower(), "Heart" in text] for text in texts], float)
    )
    assert template == {"findings": ["The lung is clear.", "Heart is normal."]}
