"""Long jobs that are stopped, or run out of disk."""

import gzip
import signal
from contextlib import contextmanager
from pathlib import Path

import articles
import films
import pytest

from biodraft.datasets_scripts import storage
from biodraft.datasets_scripts.iu_xray import sources
from biodraft.datasets_scripts.nature import citations, papers
from biodraft.documents.downloads import download
from biodraft.documents.errors import InputError, exit_status
from biodraft.documents.folders import check_vacant
from biodraft.training.citation_transformer import CitationRecipe, train_citation_transformer


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def count_calls(monkeypatch, owner, name, stop_at=0):
    """The list of calls, of which number `stop_at` is interrupted."""
    calls, real = [], getattr(owner, name)

    def counted(*arguments):
        calls.append(arguments)
        if len(calls) == stop_at:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(owner, name, counted)
    return calls


@contextmanager
def disk_with_room_for(size):
    resource = pytest.importorskip("resource")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.fixture
def build(cli, tmp_path):
    folder, pubmed = articles.corpus(tmp_path, 6)
    command = ("data", "nature", "--articles", folder, "--pubmed", pubmed, "--configs", "basic", "--overwrite")
    return lambda *more: cli(*command, "--out", tmp_path / "out", *more)


@pytest.mark.parametrize(
    ("owner", "step", "call", "read_again"),
    [(papers, "parse_article", 5, 2), (citations, "complete_pairs", 3, 0), (storage, "_write_config", 2, 0)],
)
def test_a_stopped_build_keeps_the_last_and_goes_on(owner, step, call, read_again, build, tmp_path, monkeypatch):
    build()
    whole = contents(tmp_path / "out")
    build("--limit", 2)
    earlier = contents(tmp_path / "out")
    count_calls(monkeypatch, owner, step, stop_at=call)
    assert (build()[0], contents(tmp_path / "out")) == (130, earlier)
    read = count_calls(monkeypatch, papers, "parse_article")
    assert (build()[0], len(read), contents(tmp_path / "out")) == (0, read_again, whole)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["articles", "out", "pubmed.xml"]


def test_a_stopped_image_build_goes_on(cli, tmp_path, monkeypatch):
    reports, images = films.open_i_collection(tmp_path)
    command = ("data", "iu-xray", "--reports", reports, "--images", images, "--out", tmp_path / "out")
    read = count_calls(monkeypatch, sources, "parse_radiograph", stop_at=20)
    assert (cli(*command)[0], (tmp_path / "out").exists()) == (130, False)
    assert (cli(*command)[0], len(read)) == (0, len(list(images.iterdir())) + 1)


@pytest.mark.parametrize("room", [3_000, 30_000])
def test_a_full_disk_costs_a_build_nothing(room, build, tmp_path):
    build("--limit", 2)
    earlier = contents(tmp_path / "out")
    with disk_with_room_for(room):
        status, _, err = build()
    assert (status, "make room" in err, "Traceback" in err, contents(tmp_path / "out")) == (1, True, False, earlier)
    assert build()[0] == 0


def test_a_full_disk_costs_training_nothing(nature_data, tmp_path, capsys):
    recipe = CitationRecipe(epochs=1, hidden_size=32, intermediate_size=32, heads=2, tracker="none", precision="no")

    def train():
        return exit_status(lambda: train_citation_transformer(nature_data / "objective", tmp_path, recipe, True))

    train()
    earlier = (tmp_path / "model.safetensors").read_bytes()
    with disk_with_room_for(50_000):
        status = train()
    assert (status, "make room" in capsys.readouterr().err) == (1, True)
    assert ((tmp_path / "model.safetensors").read_bytes(), train()) == (earlier, 0)


def test_a_file_that_doesnt_unpack_is_named_and_counted(build, tmp_path):
    (tmp_path / "articles" / "00.xml.gz").write_bytes(gzip.compress(articles.jats(9))[:200])
    status, out, err = build()
    assert (status, "00.xml.gz: cannot be read" in err, "1  unreadable" in out) == (0, True, True)


def test_a_cut_download_goes_on_where_it_stopped(server):
    content = bytes(range(256)) * 40
    server.routes["/a.tgz"] = [(200, content[:3000], len(content)), (404, b"")]
    with pytest.raises(OSError, match="404"):
        download(f"{server.url}/a.tgz")
    server.routes["/a.tgz"] = [(200, content[:7000], len(content)), content]
    assert (download(f"{server.url}/a.tgz").read_bytes(), server.ranges) == (content, [3000, 7000])


def test_a_result_that_was_set_aside_comes_back(tmp_path):
    (tmp_path / ".out.old").mkdir()
    (tmp_path / ".out.old" / "config.json").write_text("{}")
    with pytest.raises(InputError, match="holds an earlier result"):
        check_vacant(tmp_path / "out", False, "config.json")
    assert contents(tmp_path / "out") == {Path("config.json"): b"{}"}
