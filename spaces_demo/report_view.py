"""A report's evidence as HTML. The films are inside it, so the server keeps no picture of them."""

import base64
import io
from html import escape

from PIL import Image

from biodraft.drafting.heatmaps import overlay, scaled
from biodraft.drafting.radiology import Report
from biodraft.spaces_demo.drafts import DraftedStudy

_SIDE = 640
_BARS = 6


def report_text(report: Report) -> str:
    return f"FINDINGS: {report.findings}\n\nIMPRESSION: {report.impression}"


def evidence_html(study: DraftedStudy) -> str:
    films = [film.image.copy() for film in study.films]
    for film in films:
        film.thumbnail((_SIDE, _SIDE))
    choices, panels = [], []
    for sentence in (each for each in study.draft.sentences if each.section == "findings"):
        if sentence.heatmaps is not None:
            choices.append(f'{escape(sentence.text)} <span class="badge">{sentence.probability or 0:.0%}</span>')
            heated = [overlay(film, heat) for film, heat in zip(films, scaled(sentence.heatmaps), strict=True)]
            panels.append(_pictures(heated, f"Heat map for: {sentence.text}"))
    hint = (
        "Select a sentence to see where the model looked."
        if choices
        else "No finding is stated, so there is no heat map."
    )
    choices.append("The film alone")
    panels.append(_pictures(films, "The radiograph"))
    buttons = "".join(
        f'<button class="choice" data-choice="{at}" aria-pressed="{str(not at).lower()}">{text}</button>'
        for at, text in enumerate(choices if len(choices) > 1 else ())
    )
    shown = "".join(
        f'<div class="films" data-panel="{at}"{" hidden" * bool(at)}>{each}</div>' for at, each in enumerate(panels)
    )
    return f'<div class="chooser">{shown}<p class="hint">{hint}</p>{buttons}</div>'


def probabilities_html(report: Report) -> str:
    assessed = [label for label in report.labels if label.label not in report.not_assessed][:_BARS]
    stated = {sentence.finding for sentence in report.sentences}
    bars = [("normal study", report.p_normal, report.normal)]
    bars += [(label.label, label.score, label.label in stated) for label in assessed]
    rows = "".join(
        f'<div class="bar{" stated" * is_stated}"><span>{escape(name)}</span>'
        f'<i><b style="width:{score:.0%}"></b></i><span>{score:.0%}</span></div>'
        for name, score, is_stated in bars
    )
    limits = f"<strong>Not assessed, so not ruled out:</strong> {escape(', '.join(report.not_assessed))}."
    return f'<div class="card"><h3>Probabilities</h3>{rows}<p class="hint">{limits}</p></div>'


def _pictures(images: list[Image.Image], description: str) -> str:
    tags = []
    for image in images:
        content = io.BytesIO()
        image.save(content, "JPEG", quality=85)
        source = base64.b64encode(content.getvalue()).decode()
        tags.append(f'<img alt="{escape(description)}" src="data:image/jpeg;base64,{source}">')
    return "".join(tags)
