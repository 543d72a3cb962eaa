import json

import articles
import pytest
from datasets import load_dataset
from tokenizers import Tokenizer

from biodraft.datasets_scripts.hashed_splits import split_of
from biodraft.datasets_scripts.nature import filters
from biodraft.datasets_scripts.nature.configs import CONFIGS, VARIANTS
from biodraft.datasets_scripts.nature.extractor import Extractor
from biodraft.datasets_scripts.storage import config_splits, load_split


def first_row(data, task, config):
    return next(row for row in load_split(data / task, config, split_of("PMC1")) if row["paper_id"] == "PMC1")


def test_both_tasks_have_every_config_and_the_same_split(nature_data):
    papers = {}
    for task in ("objective", "citation"):
        assert config_splits(nature_data / task) == {config: ["train", "validation", "test"] for config in CONFIGS}
        papers[task] = {split: set(rows["paper_id"]) for split, rows in load_dataset(str(nature_data / task)).items()}
    assert papers["objective"] == papers["citation"]
    assert sum(map(len, papers["objective"].values())) == articles.PAPERS


def test_basic_keeps_the_body_as_written(nature_data):
    row = first_row(nature_data, "objective", "basic")
    assert row["target"] == articles.objective(1)
    assert row["body"] == [sentence for section in articles.body(1).values() for sentence in section]


def test_a_citation_has_its_abstract_and_type_2_is_left_out(nature_data):
    row = first_row(nature_data, "citation", "basic")
    assert (row["target"], row["cited_abstract"]) == (articles.citing(1), articles.cited_abstract(1))
    assert sum(map(len, load_dataset(str(nature_data / "citation")).values())) == articles.PAPERS


def test_high_similarity_starts_with_what_is_closest_to_the_answer(nature_data):
    row = first_row(nature_data, "citation", "high_similarity")
    assert row["cited_source"][0].startswith("in older patients insulin lowered inflammation")
    assert first_row(nature_data, "citation", "high_average_probability")["cited_source"][0].startswith("each of the")
    source = first_row(nature_data, "objective", "high_similarity")["source"]
    assert (
        "in the liver insulin lowered tissue stiffness by 0 units and reduced fibrosis in diabetic adults ."
        in source[:2]
    )


@pytest.mark.parametrize("variant", VARIANTS)
def test_sentences_are_taken_until_they_pass_100_subwords(variant, nature_data):
    bpe = Tokenizer.from_file(str(nature_data / "objective" / "tokenizer.json"))
    for source in load_split(nature_data / "objective", variant, "train")["source"]:
        lengths = [len(bpe.encode(sentence)) for sentence in source]
        assert sum(lengths[:-1]) <= 100 < sum(lengths)


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        (articles.objective(1), ""),
        ("We studied insulin.", "not 15 to 50 words"),
        (articles.objective(1).replace("diabetic", "these"), "has these, their, them or those"),
        ("In the study presented here we tested if insulin is as good as people say it is", "over 75% school words"),
        (articles.objective(2), "no keyword of the title"),
    ],
)
def test_the_objective_filters(sentence, fault):
    assert filters.objective_fault(sentence, filters.title_keywords("The uses of insulin")) == fault


def test_the_bundled_extractor_tells_an_aim_from_background():
    aim, background = Extractor("extractor").probabilities([articles.objective(1), articles.citing(1)])
    assert aim > filters.OBJECTIVE_THRESHOLD > 0.3 > background


def test_files_are_filtered_and_a_bad_one_is_named(cli, tmp_path):
    folder, pubmed = articles.corpus(tmp_path, 3)
    (folder / "00.xml").write_text("<article>")
    (folder / "01.xml").write_bytes(articles.jats(1, "Elsewhere"))
    command = (
        "data",
        "nature",
        "--articles",
        folder,
        "--pubmed",
        pubmed,
        "--configs",
        "basic",
        "--out",
        tmp_path / "out",
    )
    status, out, err = cli(*command, "--journals", "nature tests", "--limit", 1)
    assert (status, "00.xml: not well-formed" in err, "1  another journal" in out) == (0, True, True)
    assert (tmp_path / "out" / "article_ids.txt").read_text() == "PMC2\n"
    cli(*command, "--overwrite")
    assert sum(map(len, load_dataset(str(tmp_path / "out" / "objective"), "basic").values())) == 3


def test_a_query_is_fetched_and_its_ids_rebuild_it(server, cli, tmp_path):
    hits = {"resultList": {"result": [{"pmcid": f"PMC{number}"} for number in (1, 2, 3)]}}
    server.routes |= {f"/PMC{number}/fullTextXML": articles.jats(number) for number in (1, 2)}
    server.routes |= {"/search": json.dumps(hits).encode(), "/efetch.fcgi": articles.pubmed_xml([1, 2])}
    status, _, err = cli("data", "nature", "--configs", "basic", "--out", tmp_path / "first")
    assert (status, "PMC3: Europe PMC has no full text" in err) == (0, True)
    assert 'JOURNAL:"Nature Communications"' in server.requests[0][1]["query"]
    del server.routes["/search"]
    cli(
        "data",
        "nature",
        "--ids",
        tmp_path / "first" / "article_ids.txt",
        "--configs",
        "basic",
        "--out",
        tmp_path / "again",
    )
    first, again = (load_split(tmp_path / name / "citation", "basic", "train").to_list() for name in ("first", "again"))
    assert first == again
    assert first[0]["cited_abstract"] == articles.cited_abstract(1)
