import os
from pathlib import Path

import pytest

# The libraries read these when they are imported.
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import articles
import films
from loopback import Server


@pytest.fixture(scope="session")
def shared_data():
    """The real collections, which are other people's and so live beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data is not beside this checkout")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _own_caches(tmp_path_factory):
    import datasets

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIODRAFT_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path_factory.mktemp("datasets"))
        yield


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Stands in for Open-i, PubMed and Europe PMC."""
    with Server() as running:
        for service in ("OPEN_I", "EUTILS", "EUROPE_PMC"):
            monkeypatch.setenv(f"BIODRAFT_{service}_URL", running.url)
        monkeypatch.setenv("BIODRAFT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr("biodraft.documents.services.FIRST_PAUSE", 0.01)
        yield running


@pytest.fixture
def cli(capsys):
    """Run `biodraft ...`, and return its status, stdout and stderr."""
    from biodraft.cli import main

    def run(*arguments):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def xray_data(tmp_path_factory):
    from biodraft.datasets_scripts.iu_xray.builder import build

    folder = tmp_path_factory.mktemp("xray")
    build(folder / "data", *films.open_i_collection(folder))
    return folder / "data"


@pytest.fixture(scope="session")
def tiny_tmrgm(xray_data, tmp_path_factory):
    from biodraft.training.tmrgm import train_tmrgm

    folder = tmp_path_factory.mktemp("tmrgm")
    train_tmrgm(xray_data, folder, films.tiny_tmrgm_recipe(epochs=45, schedule="cosine"))
    return folder


@pytest.fixture(scope="session")
def nature_data(tmp_path_factory):
    from biodraft.datasets_scripts.nature.builder import build
    from biodraft.datasets_scripts.nature.configs import Options
    from biodraft.datasets_scripts.nature.sources import Source

    folder = tmp_path_factory.mktemp("nature")
    sources, pubmed = articles.corpus(folder)
    build(folder / "data", Source((sources,)), Options(pubmed=(pubmed,)))
    return folder / "data"


@pytest.fixture(scope="session")
def tiny_thesis_models(nature_data, tmp_path_factory):
    from biodraft.training.citation_transformer import CitationRecipe, train_citation_transformer

    recipe = CitationRecipe(
        epochs=60, learning_rate=1e-2, hidden_size=32, intermediate_size=32, heads=2, tracker="none", precision="no"
    )
    folders = {task: tmp_path_factory.mktemp(task) for task in ("objective", "citation")}
    for task, folder in folders.items():
        train_citation_transformer(nature_data / task, folder, recipe)
    return folders


@pytest.fixture(scope="session")
def tiny_writer(nature_data, tmp_path_factory):
    """The default writer's kind, by its two training commands."""
    from biodraft.training.selector import SelectorRecipe, train_selector
    from biodraft.training.writer import WriterRecipe, train_writer

    selector, folder = tmp_path_factory.mktemp("selector"), tmp_path_factory.mktemp("writer")
    base, quiet = articles.tiny_bart(tmp_path_factory.mktemp("base")), {"tracker": "none", "precision": "no"}
    train_selector(nature_data, selector, SelectorRecipe(epochs=12, learning_rate=1e-2, papers=2, **quiet))
    recipe = WriterRecipe(base=str(base), selector=str(selector), rank=16, epochs=25, learning_rate=1e-2, **quiet)
    train_writer(nature_data, folder, recipe)
    return folder
