"""A report from a study's chest radiographs."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from biodraft import checkpoints
from biodraft.documents.errors import InputError
from biodraft.documents.files import visible_files
from biodraft.documents.radiograph import NOTICE, Radiograph, from_image, read_radiograph
from biodraft.drafting.heatmaps import save_heatmaps

if TYPE_CHECKING:
    from biodraft.modeling.tmrgm.drafts import Draft, Label

MAX_VIEWS = 8  # more than any study has: these are several patients' films
DATA_NOTICE = "The bundled weights come from non-commercial data (IU X-ray, CC BY-NC-ND 4.0)."

Film = str | Path | Image.Image


@dataclass(frozen=True)
class ReportSentence:
    text: str
    section: str  # "findings" or "impression"
    finding: str | None  # the label that it states, where the model knows
    probability: float | None
    heatmaps: tuple[str, ...]  # a file for each image, if they were asked for


@dataclass(frozen=True)
class Report:
    images: tuple[str, ...]
    normal: bool
    p_normal: float
    findings: str
    impression: str
    labels: "tuple[Label, ...]"  # best first
    sentences: tuple[ReportSentence, ...]
    not_assessed: tuple[str, ...]  # findings that the model is too weak to state or rule out
    notice: str = f"{NOTICE} {DATA_NOTICE}"


@dataclass(frozen=True)
class Failure:
    images: tuple[str, ...]
    error: str


def report(
    images: Film | Sequence[Film],
    *,
    model: str | Path = checkpoints.DEFAULT_XRAY,
    sensitivity: float | None = None,
    heatmaps: str | Path | None = None,
) -> Report:
    """Draft the report of one study from its views, in any order: files, a folder or PIL images.

    `sensitivity` is the share of abnormal studies that must not be called normal. With `heatmaps`, each sentence's
    evidence is drawn over the images and saved in that folder. Raises `InputError` for what isn't a chest radiograph.
    """
    reporter = Reporter(model, sensitivity, heatmaps)
    return reporter.report(_read([images] if isinstance(images, Film) else images))


class Reporter:
    """Loads its model at the first readable study, so that a bad file is refused at once."""

    def __init__(self, model: str | Path, sensitivity: float | None = None, heatmaps: str | Path | None = None) -> None:
        if sensitivity is not None and not 0 < sensitivity < 1:
            raise InputError(f"sensitivity is a share between 0 and 1, such as 0.9, not {sensitivity}")
        self._heatmaps = None if heatmaps is None else Path(heatmaps).expanduser()
        if self._heatmaps and self._heatmaps.is_file():
            raise InputError(f"{heatmaps}: is a file, not a folder")
        self._name, self._options = model, {} if sensitivity is None else {"sensitivity": sensitivity}
        self._folder = checkpoints.locate(model)

    def report(self, films: Sequence[Radiograph]) -> Report:
        return self.described(films, self.draft(films))

    def draft(self, films: Sequence[Radiograph]) -> "Draft":
        network, processor = self._model()
        drafts: list[Draft] = network.draft(processor, [[film.image for film in films]], **self._options)
        return drafts[0]

    def described(self, films: Sequence[Radiograph], draft: "Draft") -> Report:
        network, _ = self._model()
        if draft.refused_image is not None:
            raise InputError(f"{films[draft.refused_image].name}: {draft.refusal}")
        files = save_heatmaps(self._heatmaps, films, draft.sentences) if self._heatmaps else [()] * len(draft.sentences)
        sentences = tuple(
            ReportSentence(sentence.text, sentence.section, sentence.finding, sentence.probability, own)
            for sentence, own in zip(draft.sentences, files, strict=True)
        )
        names, labels = tuple(film.name for film in films), draft.labels[: getattr(network.config, "top_labels", None)]
        return Report(
            names, draft.normal, draft.p_normal, draft.findings, draft.impression, labels, sentences, draft.not_assessed
        )

    def attempt(self, files: Sequence[Path]) -> Report | Failure:
        """For a batch, which a bad study must not stop. A bad model still does."""
        try:
            films = _read(files)
        except InputError as error:
            return Failure(tuple(map(str, files)), str(error))
        self._model()
        try:
            return self.report(films)
        except InputError as error:
            return Failure(tuple(map(str, files)), str(error))

    @cached_property
    def signature(self) -> str:
        """The same for two reporters only if they write the same reports."""
        digest = hashlib.sha256(repr(self._options).encode())
        for file in [self._folder / "config.json", *sorted(self._folder.glob("*.safetensors"))]:
            digest.update(file.read_bytes())
        return digest.hexdigest()[:12]

    def _model(self) -> tuple[Any, Any]:
        network, processor = load_xray_model(self._folder, shared=True)
        if self._options and not hasattr(network.config, "calibration"):
            raise InputError(f"{self._name}: has no calibrated probabilities, so it can't be given a sensitivity")
        return network, processor


def load_xray_model(model: str | Path, shared: bool = False) -> tuple[Any, Any]:
    network, processor = checkpoints.load_shared(model) if shared else checkpoints.load(model)
    if not hasattr(network, "draft_features"):
        raise InputError(f"{model}: is a {network.config.model_type} model, which reads no radiographs")
    return network, processor


def _read(images: Sequence[Film]) -> list[Radiograph]:
    given = [each for image in images for each in ([image] if isinstance(image, Image.Image) else visible_files(image))]
    if not given:
        raise InputError("give at least one image")
    if len(given) > MAX_VIEWS:
        raise InputError(f"{len(given)} images are more than one study has: --each drafts for every file on its own")
    return [
        from_image(f"image {number}", image) if isinstance(image, Image.Image) else read_radiograph(image)
        for number, image in enumerate(given, 1)
    ]
