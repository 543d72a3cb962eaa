"""What each stored fixture gives. `python tests/support/stored.py` makes the fixtures of a new format version."""

import hashlib
import json
import tempfile
from pathlib import Path

import articles
import films
import torch

from biodraft import checkpoints
from biodraft.datasets_scripts.storage import config_splits, load_split
from biodraft.modeling.writer.passage import Passage

FIXTURES = Path(__file__).parents[1] / "fixtures"
SENTENCES = [each for section in articles.body(1).values() for each in dict.fromkeys(section)]


def results(folder):
    """Texts, and numbers that may differ by rounding."""
    if not (folder / "config.json").exists():
        splits = [(config, split) for config, names in config_splits(folder).items() for split in names]
        rows = [load_split(folder, *each).data.to_pylist() for each in splits]
        return {"texts": [hashlib.sha256(repr(rows).encode()).hexdigest()], "numbers": list(map(len, rows))}
    kind, body = checkpoints.model_type(folder), Passage(SENTENCES)
    if kind == "sentence_selector":
        return {"texts": [], "numbers": checkpoints.load_network(folder).ranking(body)}
    network, processor = checkpoints.load(folder)
    if kind == "objective_extractor":
        return {"texts": [], "numbers": network.probabilities(processor, SENTENCES)}
    if kind == "citation_transformer":
        return {"texts": list(network.write(processor, [["we gave insulin to adults ."]])[0]), "numbers": []}
    if kind == "introduction_writer":
        prompt = network.objective_brief(body).prompt
        return {"texts": [prompt], "numbers": [network(**processor([prompt], [articles.objective(1)])).loss.item()]}
    with torch.no_grad():
        features = network.encode(processor.pixels(films.chest("heart"))[None])[None]
    (draft,) = network.draft_features(processor, features, torch.ones(1, 1, dtype=torch.bool))
    return {"texts": [draft.findings, draft.impression], "numbers": [draft.p_normal, draft.labels[0].score]}


def make(out, work):
    from transformers import BertTokenizer, Dinov2Config, Dinov2Model

    from biodraft.datasets_scripts.iu_xray.builder import build as build_xray
    from biodraft.datasets_scripts.nature.builder import Options, Source, build
    from biodraft.modeling import ObjectiveExtractor, ObjectiveExtractorConfig, ObjectiveExtractorProcessor
    from biodraft.training import citation_transformer, finding_reporter, selector, tmrgm, writer
    from biodraft.training.bundle import bundle

    quiet = {"tracker": "none", "precision": "no"}
    sources, pubmed = articles.corpus(work)
    build(work / "nature", Source((sources,)), Options(("basic", "random"), (pubmed,)))
    reports, images = films.open_i_collection(work)
    build_xray(work / "xray", reports, images)
    for image in sorted(images.iterdir())[3:]:
        image.unlink()
    build_xray(out / "xray-data", reports, images)
    build(work / "few", Source((sources,), limit=3), Options(("basic", "random"), (pubmed,)))
    (work / "few" / "citation").rename(out / "citation-data")

    tmrgm.train_tmrgm(work / "xray", work / "tmrgm", films.tiny_tmrgm_recipe(epochs=20, hidden_size=8))
    bundle(work / "tmrgm", out / "tmrgm")
    Dinov2Model(Dinov2Config(hidden_size=8, num_attention_heads=1, num_hidden_layers=2, image_size=56)).save_pretrained(
        work / "dino"
    )
    sizes = {
        "depth": 2,
        "image_size": 56,
        "patch_size": 4,
        "hidden_size": 8,
        "members": 2,
        "min_patients": 1,
        "min_cases": 3,
    }
    recipe = finding_reporter.ReporterRecipe(backbone=str(work / "dino"), epochs=3, **sizes, **quiet)
    finding_reporter.train_finding_reporter(work / "xray", out / "finding-reporter", recipe)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "heads": 2, "epochs": 60, "learning_rate": 1e-2}
    recipe = citation_transformer.CitationRecipe(config="random", **sizes, **quiet)
    citation_transformer.train_citation_transformer(work / "nature" / "objective", out / "thesis", recipe)
    selector.train_selector(work / "nature", out / "selector", selector.SelectorRecipe(epochs=5, papers=1, **quiet))
    recipe = writer.WriterRecipe(
        base=str(articles.tiny_bart(work / "bart")), selector=str(out / "selector"), rank=2, epochs=2, **quiet
    )
    writer.train_writer(work / "nature", out / "writer", recipe)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "we", "the", "insulin"]
    config = ObjectiveExtractorConfig(
        vocab_size=8,
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        initializer_range=0.5,
    )
    tokenizer = BertTokenizer({word: number for number, word in enumerate(words)})
    checkpoints.save(out / "extractor", ObjectiveExtractor(config), ObjectiveExtractorProcessor(tokenizer))

    for code in out.glob("*/*.py"):  # it is the installed code that must open them
        code.unlink()
    for settings in out.glob("*/*.json"):
        text = settings.read_text(encoding="utf-8").replace(f"{work}/", "").replace(f"{out}/", "")
        settings.write_text(text, encoding="utf-8")
    expected = {folder.name: results(folder) for folder in sorted(out.iterdir())}
    (out / "expected.json").write_text(json.dumps(expected, indent=1), encoding="utf-8")


if __name__ == "__main__":
    from biodraft.modeling.format_version import FORMAT_VERSION

    (FIXTURES / f"format-{FORMAT_VERSION}").mkdir()
    with tempfile.TemporaryDirectory() as folder:
        make(FIXTURES / f"format-{FORMAT_VERSION}", Path(folder))
