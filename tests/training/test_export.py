import json
from dataclasses import asdict

import articles
import films
import pytest
import torch
from standalone import without_biodraft
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoProcessor, Trainer, TrainingArguments

import biodraft
import biodraft.modeling
from biodraft.drafting.examples import EXAMPLE_MANUSCRIPT, EXAMPLE_REFERENCE, example_film


def plain(result):
    return json.loads(json.dumps(asdict(result)))


def test_the_writers_pipeline_gives_our_own_drafts(cli, tmp_path):
    assert cli("export", "writer", tmp_path / "writer")[0] == 0
    title, abstract = EXAMPLE_REFERENCE.read_text(encoding="utf-8").strip().split("\n\n")
    reference = {"key": "reference", "title": title, "abstract": abstract}
    code = f"""
from transformers import pipeline
draft = pipeline("introduction-sentence", model="writer", trust_remote_code=True)
text = {EXAMPLE_MANUSCRIPT.read_text(encoding="utf-8")!r}
reference = {reference!r}
print(json.dumps([draft(text, n=2), draft(text, reference=reference)]))
"""
    objective, citation = without_biodraft(code, tmp_path, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "empty"))
    assert objective == plain(biodraft.objective(EXAMPLE_MANUSCRIPT, n=2))
    assert citation["candidates"] == plain(biodraft.cite(EXAMPLE_MANUSCRIPT, EXAMPLE_REFERENCE)[0])["candidates"]
    assert (tmp_path / "writer" / "generation_config.json").exists()


def test_the_other_pipelines_give_our_own_results(tiny_thesis_models, cli, tmp_path):
    for name, model in {"xray": "xray", "extractor": "extractor", "thesis": tiny_thesis_models["objective"]}.items():
        assert cli("export", model, tmp_path / name)[0] == 0
    code = f"""
from PIL import Image
from transformers import AutoModelForSeq2SeqLM, pipeline
xray, extractor, thesis = (pipeline(model=name, trust_remote_code=True) for name in ("xray", "extractor", "thesis"))
try:
    xray(Image.new("L", (200, 200)))
except ValueError as error:
    refusal = str(error)
scores = [each["score"] for each in extractor([{articles.objective(1)!r}, {articles.citing(1)!r}])]
drafts = thesis({EXAMPLE_MANUSCRIPT.read_text(encoding="utf-8")!r}, n=1)["candidates"]
loaded = type(AutoModelForSeq2SeqLM.from_pretrained("thesis", trust_remote_code=True)).__name__
print(json.dumps([xray({{"images": [{str(example_film())!r}]}}, sensitivity=0.9), refusal, scores, drafts, loaded]))
"""
    report, refusal, scores, drafts, loaded = without_biodraft(code, tmp_path)
    ours = biodraft.report(example_film(), sensitivity=0.9)
    assert (report["findings"], report["p_normal"]) == (ours.findings, pytest.approx(ours.p_normal, abs=0.02))
    assert "blank" in refusal
    assert scores[0] > 0.8 > scores[1]
    own = biodraft.objective(EXAMPLE_MANUSCRIPT, model=tiny_thesis_models["objective"], n=1)
    assert (drafts, loaded) == ([{"text": own.candidates[0].text}], "CitationTransformer")


def tmrgm_batch(processor, model):
    report = ("There is a left pleural effusion.", "Cardiomegaly.")
    label_targets = torch.eye(len(model.config.label_names))[:1]
    return {**processor([[films.chest("heart")]]), **processor.targets([report]), "label_targets": label_targets}


BATCHES = {
    "tmrgm": tmrgm_batch,
    "thesis": lambda processor, _: dict(
        processor([["we gave insulin ."]], targets=["samples were stored in the dark ."])
    ),
    "writer": lambda processor, _: dict(processor(["objective 3: We gave insulin."], ["Samples were stored."])),
}


@pytest.mark.parametrize("kind", BATCHES)
def test_the_stock_trainer_fine_tunes_an_export(kind, tiny_tmrgm, tiny_thesis_models, tiny_writer, cli, tmp_path):
    cli(
        "export",
        {"tmrgm": tiny_tmrgm, "thesis": tiny_thesis_models["objective"], "writer": tiny_writer}[kind],
        tmp_path / "m",
    )
    model = (AutoModelForSeq2SeqLM if kind == "thesis" else AutoModel).from_pretrained(tmp_path / "m")
    processor = AutoProcessor.from_pretrained(tmp_path / "m")
    batch = BATCHES[kind](processor, model)
    rows = [{name: tensor[0] for name, tensor in batch.items()}] * 2
    before = model.train()(**batch).loss.item()
    arguments = TrainingArguments(str(tmp_path / "run"), max_steps=8, learning_rate=2e-3, report_to=[], use_cpu=True)
    trainer = Trainer(model, arguments, train_dataset=rows, processing_class=processor)
    trainer.train()
    trainer.save_model(str(tmp_path / "tuned"))
    assert AutoModel.from_pretrained(tmp_path / "tuned").train()(**batch).loss.item() < before
