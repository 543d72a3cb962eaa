"""The exported Space, run without biodraft installed, through its API and in a browser."""

import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from configparser import ConfigParser
from pathlib import Path
from types import SimpleNamespace

import manuscripts
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from ranks import free_port

from biodraft.drafting.examples import EXAMPLE_MANUSCRIPT, EXAMPLE_REFERENCE, example_film
from biodraft.training.hub.export import export

MANUSCRIPT, REFERENCE = (file.read_text(encoding="utf-8") for file in (EXAMPLE_MANUSCRIPT, EXAMPLE_REFERENCE))
MARKUP = "<img src=x onerror=document.title='ran'>"
SLOW = 120_000  # ms
# The Space's own copy of the package must serve, and without the libraries that its requirements leave out.
START = """
import runpy, sys
sys.meta_path[:] = [finder for finder in sys.meta_path if "editable" not in repr(finder)]
unlisted = "datasets evaluate matplotlib openpyxl pycocoevalcap rouge_score sentence_transformers tensorboard scispacy"
sys.modules.update(dict.fromkeys(unlisted.split()))
import biodraft.spaces_demo.server as server
assert server.__file__.startswith(sys.argv[1])
server.UPLOAD_SECONDS, server.MAX_UPLOAD = 20, "1mb"
runpy.run_path("app.py", run_name="__main__")
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder, temporary = tmp_path_factory.mktemp("space"), tmp_path_factory.mktemp("temporary")
    export("demo", folder)
    port = free_port()
    settings = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port), "TMPDIR": str(temporary)}
    command = [sys.executable, "-u", "-c", START, str(folder)]
    with subprocess.Popen(command, cwd=folder, env=os.environ | settings, stdout=subprocess.PIPE, text=True) as server:
        assert any("Running on local URL" in line for line in server.stdout)
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", temporary=temporary)
        server.terminate()
    assert not list(temporary.glob("biodraft-uploads-*"))


@pytest.fixture
def client(demo):
    return Client(demo.url, verbose=False, analytics_enabled=False)


@pytest.fixture
def page(demo):
    if not (browser := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page(
            permissions=["clipboard-read", "clipboard-write"]
        )
        elsewhere = []
        page.route(
            lambda url: not url.startswith(demo.url), lambda route: elsewhere.append(route.request.url) or route.abort()
        )
        page.goto(demo.url)
        yield page
        assert (page.title(), elsewhere) == ("biodraft", [])


def test_the_xray_tab(page):
    expect(page.get_by_text("not a medical device")).to_contain_text("non-commercial")
    page.get_by_role("button", name="Try the example").click()
    report = page.locator("#report textarea")
    expect(report).to_have_value(re.compile("^FINDINGS: .*opacity"), timeout=SLOW)
    expect(report).to_be_editable()
    expect(page.locator(".bar.stated")).to_contain_text(["opacity"])
    expect(page.locator(".films:visible img")).to_have_attribute("alt", re.compile("^Heat map for: .*opacity"))
    page.get_by_role("button", name="The film alone").click()
    expect(page.locator(".films:visible img")).to_have_attribute("alt", "The radiograph")


@pytest.mark.parametrize("tab", ["Objective", "Citation"])
def test_a_sentence_tab(tab, page):
    page.get_by_role("tab", name=tab).click()
    page.get_by_role("button", name="Try the example").click()
    second = page.locator(".choice:visible").nth(1)
    second.get_by_role("button", name="Copy").click(timeout=SLOW)
    expect(second).to_have_attribute("aria-pressed", "true")
    assert page.evaluate("navigator.clipboard.readText()") == second.locator(".sentence").inner_text()
    assert page.locator(".source:visible mark").first.inner_text() in (MANUSCRIPT if tab == "Objective" else REFERENCE)


def test_a_visitors_text_stays_text(page):
    page.get_by_role("tab", name="Citation").click()
    page.get_by_role("button", name="Draft citations").click()
    expect(page.get_by_role("alert")).to_have_text("Upload or paste a manuscript first, or try the example.")
    page.locator("textarea:visible").first.fill(MANUSCRIPT)
    page.get_by_label("What to cite").fill(REFERENCE.replace("Timing", f"Timing {MARKUP}").replace("Regular", MARKUP))
    page.get_by_role("button", name="Draft citations").click()
    expect(page.locator("#cite-output h3").first).to_contain_text(MARKUP, timeout=SLOW)
    expect(page.locator(".source:visible")).to_contain_text(MARKUP)
    expect(page.locator("#cite-output img")).to_have_count(0)


def test_an_uploaded_file_is_read_and_its_name_stays_text(page):
    page.get_by_role("tab", name="Objective").click()
    panel = page.get_by_role("tabpanel")

    def draft_from(name, content):
        panel.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})
        expect(panel.get_by_role("link")).to_be_visible()
        page.get_by_role("button", name="Draft objectives").click()

    draft_from(f"{MARKUP}.txt", b"Too short.")
    expect(page.get_by_role("alert")).to_contain_text("too short")
    expect(page.locator("#objective-output img")).to_have_count(0)
    panel.get_by_role("button", name="Clear").click()
    draft_from("draft.docx", manuscripts.word())
    expect(page.locator(".sentence").first).to_contain_text("vitamin D", timeout=SLOW)


def test_unsupported_terms_are_marked():
    from biodraft.drafting.introduction import Objective
    from biodraft.modeling.writer.support import Candidate
    from biodraft.spaces_demo.drafts import DraftedSentences
    from biodraft.spaces_demo.sentence_view import sentences_html

    html = sentences_html([DraftedSentences(Objective((Candidate("<b> 3 rats in 30 days.", (), ("3", "rats")),)), ())])
    assert '&lt;b&gt; <mark class="flag">3</mark> <mark class="flag">rats</mark> in 30 days.' in html


def test_eight_clients_at_once_each_get_their_own(demo):
    drugs = ["aspirin", "digoxin", "heparin", "morphine", "caffeine", "nicotine", "codeine", "warfarin"]

    def ask(drug):
        client = Client(demo.url, verbose=False, analytics_enabled=False)
        return client.predict(text=manuscripts.plain().replace("vitamin D", drug), api_name="/objective")["candidates"]

    with ThreadPoolExecutor(8) as clients:
        answers = list(map(str, clients.map(ask, drugs)))
    assert [[drug for drug in drugs if drug in answer] for answer in answers] == [[drug] for drug in drugs]


def test_typed_paths_are_not_opened(client, tmp_path):
    (tmp_path / "private.tex").write_text(manuscripts.plain())
    with pytest.raises(AppError, match="too short"):
        client.predict(text=f"\\section{{Methods}}\\input{{{tmp_path / 'private'}}}", api_name="/objective")
    assert "vitamin" not in str(
        client.predict(text=MANUSCRIPT, reference=str(tmp_path / "private.tex"), api_name="/cite")
    )


def test_uploads_are_limited_and_deleted(client, demo, tmp_path):
    assert "opacity" in client.predict([handle_file(example_film())], api_name="/report")["findings"]
    Image.new("L", (200, 200)).save(tmp_path / "blank.png")
    with pytest.raises(AppError, match=r"^blank\.png: .*blank"):
        client.predict([handle_file(tmp_path / "blank.png")], api_name="/report")
    (tmp_path / "large.png").write_bytes(bytes(2_000_000))
    with pytest.raises(ValueError, match="exceeds the maximum file size"):
        client.predict([handle_file(tmp_path / "large.png")], api_name="/report")
    assert list(demo.temporary.rglob("blank.png"))
    deadline = time.monotonic() + 60
    while any(demo.temporary.rglob("*.png")) or any(demo.temporary.rglob("*.dcm")):
        assert time.monotonic() < deadline
        time.sleep(1)


def test_the_spaces_requirements_are_the_packages():
    root, setup = Path(__file__).parents[2], ConfigParser()
    setup.read(root / "setup.cfg")
    lines = (root / "spaces_demo" / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert {line for line in lines if line[0].isalpha()} < set(setup["options"]["install_requires"].split())
