import json

import articles

from biodraft.datasets_scripts.nature.extractor import Extractor
from biodraft.datasets_scripts.nature.objective_labels import distant_labels, labelled_sentences
from biodraft.documents.reading import parse_article
from biodraft.training.extractor import ExtractorRecipe, train_extractor


def write_labels(folder, uci=""):
    for name, numbers in {"train": range(20), "dev": range(20, 26), "test": range(26, 32)}.items():
        rows = (
            {"sentences": [articles.objective(number), articles.citing(number)], "labels": ["objective", "background"]}
            for number in numbers
        )
        (folder / f"csabstruct_{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for name in ("train", "test"):
        (folder / f"uci_{name}.tsv").write_text(uci)


def test_it_learns_and_its_card_has_the_test_scores(tmp_path):
    write_labels(tmp_path)
    recipe = ExtractorRecipe(layers=1, epochs=6, learning_rate=2e-3, tracker="none", precision="no")
    train_extractor(tmp_path, [], tmp_path / "out", recipe)
    aim, background = Extractor(tmp_path / "out").probabilities([articles.objective(33), articles.citing(33)])
    assert aim > 0.5 > background
    assert "| CSAbstruct | 40 | 12 | 1.00 / 1.00 / 1.00 |" in (tmp_path / "out" / "README.md").read_text()


def test_a_sentence_in_both_uci_files_counts_once(tmp_path):
    write_labels(tmp_path, "".join(f"AIMX\tWe aim at {n}\nMISC--Others saw {n}\n" for n in range(30)))
    texts = [each.text for each in labelled_sentences(tmp_path, [], 0) if each.source == "UCI"]
    assert len(texts) == len(set(texts)) > 40


def test_a_structured_abstract_labels_its_own_sentences_and_the_introductions():
    aim, result = articles.objective(1).replace("The aim of this study was to", "To"), articles.body(1)["Results"][0]
    parts = f"<sec><title>Objective</title><p>{aim}</p></sec><sec><title>Results</title><p>{result}</p></sec>"
    article = parse_article("a.xml", articles.jats(1).replace(b"<abstract>", f"<abstract>{parts}".encode()))
    labels = {each.text: each.objective for each in distant_labels(article)}
    assert (labels[aim], labels[result], labels[articles.objective(1)]) == (True, False, True)
