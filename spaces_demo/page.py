"""The three tabs, and the API that `gradio_client` calls."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.utils import get_upload_folder

from biodraft.documents.errors import InputError
from biodraft.documents.radiograph import NOTICE
from biodraft.drafting.examples import EXAMPLE_MANUSCRIPT, EXAMPLE_REFERENCE, example_film
from biodraft.drafting.radiology import DATA_NOTICE
from biodraft.spaces_demo import drafts
from biodraft.spaces_demo.report_view import evidence_html, probabilities_html, report_text
from biodraft.spaces_demo.sentence_view import message_html, sentences_html

_HEADER = "<header><h1>biodraft</h1><p>Biomedical drafts that show their evidence.</p></header>"
_PRIVATE: dict[str, Any] = {"api_visibility": "private"}
_MODEL_WORK: dict[str, Any] = {"concurrency_id": "models", "concurrency_limit": 2}


def build_page(upload_seconds: int) -> gr.Blocks:
    cleaning = (max(upload_seconds // 10, 1), upload_seconds)
    with gr.Blocks(title="biodraft", analytics_enabled=False, delete_cache=cleaning) as page:
        gr.HTML(_HEADER, padding=False)
        with gr.Tab("Chest X-ray"):
            _xray_tab()
        with gr.Tab("Objective"):
            _sentence_tab("objective")
        with gr.Tab("Citation"):
            _sentence_tab("cite")
        gr.HTML(f'<p class="hint">Uploads are deleted after {upload_seconds // 60} minutes.</p>', padding=False)
    return page  # type: ignore[no-any-return]


def _xray_tab() -> None:
    gr.HTML(message_html(f"{NOTICE} {DATA_NOTICE}", "notice"), padding=False)
    with gr.Row():
        with gr.Column():
            films = gr.File(label="One study: images or DICOM", file_count="multiple", height=150)
            run, example = _buttons("Draft the report")
            evidence = gr.HTML(padding=False, elem_id="film")
        with gr.Column():
            text = gr.Textbox(
                label="Report, which you can edit", lines=7, interactive=True, elem_id="report", buttons=["copy"]
            )
            probabilities = gr.HTML(padding=False, elem_id="probabilities")

    def show(uploads: list[str] | None) -> tuple[str, str, str]:
        try:
            study = drafts.draft_study(uploads)
        except InputError as error:
            return message_html(str(error)), "", ""
        return evidence_html(study), report_text(study.report), probabilities_html(study.report)

    def report(images: list[str]) -> dict[str, Any]:
        return asdict(_for_api(drafts.draft_study, images).report)

    filled = example.click(_example_film, outputs=films, **_PRIVATE)
    for trigger in (run.click, filled.then):
        trigger(show, films, [evidence, text, probabilities], show_progress_on=text, **_PRIVATE, **_MODEL_WORK)
    _endpoint(report, [films])


def _sentence_tab(task: str) -> None:
    cites = task == "cite"
    with gr.Row():
        with gr.Column(scale=2):
            upload = gr.File(label="Manuscript: Word, PDF, LaTeX…", height=150)
            lines = 4 if cites else 11
            hint = "Methods, Results and Discussion are enough."
            pasted = gr.Textbox(
                "", label="Or paste it", lines=lines, max_lines=lines, placeholder=hint, autoscroll=False
            )
            inputs: list[Any] = [upload, pasted]
            if cites:
                hint = "An abstract under its title, a BibTeX entry, or PMIDs and DOIs, one a line."
                inputs.append(
                    gr.Textbox("", label="What to cite", lines=4, max_lines=4, placeholder=hint, autoscroll=False)
                )
                inputs.append(gr.Textbox("", label="Which result (optional)", placeholder="such as: sleep duration"))
            run, example = _buttons("Draft citations" if cites else "Draft objectives")
        with gr.Column(scale=3):
            waiting = message_html("Candidates appear here, each with the sentences that support it.", "waiting")
            output = gr.HTML(waiting, padding=False, min_height=160, elem_id=f"{task}-output")
    draft: Callable[..., list[drafts.DraftedSentences]] = drafts.draft_citing if cites else drafts.draft_objectives

    def show(*given: str | None) -> str:
        try:
            return sentences_html(draft(*given))
        except InputError as error:
            return message_html(str(error))

    def objective(file: str | None = None, text: str = "") -> dict[str, Any]:
        return asdict(_for_api(draft, file, text)[0].result)

    def cite(file: str | None = None, text: str = "", reference: str = "", about: str = "") -> list[dict[str, Any]]:
        return [asdict(each.result) for each in _for_api(draft, file, text, reference, about)]

    texts = [file.read_text(encoding="utf-8") for file in (EXAMPLE_MANUSCRIPT, EXAMPLE_REFERENCE)]
    filled = example.click(
        lambda: [None, *texts, ""][: len(inputs)], outputs=inputs, show_progress="hidden", **_PRIVATE
    )
    for trigger in (run.click, filled.then):
        trigger(show, inputs, output, **_PRIVATE, **_MODEL_WORK)
    # The manuscript is the one that was given last.
    upload.upload(lambda: "", outputs=pasted, show_progress="hidden", **_PRIVATE)
    pasted.input(None, outputs=upload, js="() => null", **_PRIVATE)
    _endpoint(cite if cites else objective, inputs)


def _buttons(action: str) -> tuple[gr.Button, gr.Button]:
    with gr.Row():
        return gr.Button(action, variant="primary", size="md", min_width=140), gr.Button(
            "Try the example", size="md", min_width=140
        )


def _example_film() -> list[str]:
    """A copy, since Gradio serves only files of its own folder."""
    return [shutil.copyfile(example_film(), Path(tempfile.mkdtemp(dir=get_upload_folder())) / "example.dcm").as_posix()]


def _endpoint(function: Callable[..., Any], inputs: list[Any]) -> None:
    gr.Button(visible=False).click(function, inputs, gr.JSON(visible=False), api_name=function.__name__, **_MODEL_WORK)


def _for_api(draft: Callable[..., Any], *given: Any) -> Any:
    try:
        return draft(*given)
    except InputError as error:
        raise gr.Error(escape(str(error), quote=False), print_exception=False) from error
