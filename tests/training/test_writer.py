import articles
import pytest
import torch

from biodraft import checkpoints
from biodraft.datasets_scripts.hashed_splits import split_of
from biodraft.datasets_scripts.storage import load_split
from biodraft.documents.reading import parse_article
from biodraft.drafting.jobs import Job
from biodraft.drafting.section_choice import to_draft_from
from biodraft.evaluation.writing_model import job_of
from biodraft.training.bundle import bundle
from biodraft.training.writer_examples import writer_examples
from biodraft.training.writer_targets import citing_target, findings_as_cited

CLAIM = "insulin lowers glucose in the blood of adult mice."


def test_training_drafting_and_evaluation_read_the_same(tiny_writer, nature_data):
    network, _ = checkpoints.load(tiny_writer)
    row = load_split(nature_data / "objective", "basic", "train")[0]
    drafted = Job(to_draft_from("", parse_article("", articles.jats(int(row["paper_id"][3:]))))).brief(network).prompt
    learnt = writer_examples(nature_data, "train", network.selector)[0]
    assert job_of(row).brief(network).prompt == drafted
    assert (learnt["target"], learnt["prompt"].partition(":")[2]) == (row["target"], drafted.partition(":")[2])


def test_only_training_papers_are_learnt_from(tiny_writer, nature_data):
    examples = writer_examples(nature_data, "train", checkpoints.load_network(tiny_writer).selector)
    assert {split_of(each["paper_id"]) for each in examples} == {"train"}
    assert {"objective", "introduction", "title", "finding"} <= {each["kind"] for each in examples}
    assert not any(each["target"] in each["prompt"] for each in examples)


def test_only_the_adapter_and_the_selector_are_bundled(tiny_writer, tmp_path):
    from safetensors.torch import load_file

    bundle(tiny_writer, tmp_path)
    assert all("lora_" in name or name.startswith("selector.") for name in load_file(tmp_path / "trained.safetensors"))
    (whole, processor), (completed, _) = checkpoints.load(tiny_writer), checkpoints.load(tmp_path)
    batch = processor(["objective 3: We gave insulin."], [articles.objective(1)])
    torch.testing.assert_close(completed(**batch).loss, whole(**batch).loss, atol=0.05, rtol=0)


def test_samples_are_the_same_alone_in_a_batch_and_under_any_seed(tiny_writer):
    network, processor = checkpoints.load(tiny_writer)
    prompts = ["objective 3: We gave insulin.", f"cite 3: {articles.cited_abstract(1)}"]
    together = [sample.text for sample in network.sample(processor, prompts)[0]]
    torch.manual_seed(5)
    assert [sample.text for sample in network.sample(processor, prompts[:1])[0]] == together
    assert len(set(together)) > 1


@pytest.mark.parametrize(
    ("written", "target"),
    [
        (f"However, {CLAIM}", CLAIM.capitalize()),
        (f"Okafor et al. (2019) showed that {CLAIM}", f"A previous study showed that {CLAIM}"),
        (f"We have previously shown that {CLAIM}", f"A previous study showed that {CLAIM}"),
        (f"In our hands, {CLAIM}", ""),
        (f"This suggests that {CLAIM}", ""),
    ],
)
def test_a_target_names_no_author_and_stands_alone(written, target):
    assert citing_target(written) == target


def test_a_papers_own_finding_becomes_a_citation_of_it():
    (cited,) = findings_as_cited([f"In this study, we found that {CLAIM}", f"Others say that {CLAIM}"])
    assert (cited.endswith(f"found that {CLAIM}"), "we" in cited.split()) == (True, False)


def test_a_base_with_its_own_output_matrix_keeps_it(tiny_writer, tmp_path):
    from safetensors.torch import load_file, save_file
    from transformers import AutoModelForSeq2SeqLM

    trained, processor = checkpoints.load(tiny_writer)
    file = articles.tiny_bart(tmp_path / "base") / "model.safetensors"
    weights = load_file(file)
    save_file(weights | {"lm_head.weight": torch.randn_like(weights["model.shared.weight"])}, file, {"format": "pt"})
    trained.config.base_name = str(file.parent)
    checkpoints.save(tmp_path / "writer", type(trained).from_base(trained.config, trained.selector), processor)
    batch = processor(["We gave insulin."], [articles.objective(1)])
    expected = AutoModelForSeq2SeqLM.from_pretrained(file.parent)(**batch).loss
    torch.testing.assert_close(checkpoints.load(tmp_path / "writer")[0](**batch).loss, expected)
