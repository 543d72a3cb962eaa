"""Drawn chests and made-up reports, laid out as real collections are."""

import numpy as np
import pydicom
from PIL import Image, ImageDraw, ImageFilter
from pydicom.uid import DigitalXRayImageStorageForPresentation, ExplicitVRLittleEndian, generate_uid

# By kind: Findings, Impression, the coded tag, and MTI's.
REPORTS = {
    "normal": ("The lungs are clear. The heart is normal in size.", "No acute disease.", "normal", ""),
    "heart": ("The heart is enlarged. The lungs are clear.", "Cardiomegaly.", "Cardiomegaly/mild", "cardiomegaly"),
    "fluid": ("There is a left pleural effusion.", "1. Left effusion.", "Pleural Effusion/left", "pleural effusion"),
}
STUDIES = 45


def kind_of(number):
    return list(REPORTS)[number % 3]


def chest(kind="normal", seed=0, size=128):
    image = Image.new("L", (128, 128), 150)
    draw = ImageDraw.Draw(image)
    draw.ellipse((14, 16, 58, 112), 40)
    draw.ellipse((70, 16, 114, 112), 40)
    draw.ellipse((26, 44, 102, 104) if kind == "heart" else (54, 64, 80, 96), 210)
    if kind == "fluid":
        draw.rectangle((70, 70, 116, 114), 150)
    noise = np.random.default_rng(seed).normal(0, 3, (128, 128))
    grey = np.asarray(image.filter(ImageFilter.GaussianBlur(2))) + noise
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8)).resize((size, size))


def example_film():
    """The real radiograph that `--example` uses, at 512 pixels."""
    from importlib.resources import files

    from biodraft.documents.radiograph import read_radiograph

    return read_radiograph(str(files("data_store") / "data" / "RG1_J2KI.dcm")).image.resize((512, 512))


def save_dicom(path, image, bits=12, inverted=False, **tags):
    values = (np.asarray(image, float) / 255 * (2**bits - 1)).round().astype(np.uint16)
    dicom = pydicom.Dataset()
    dicom.file_meta = pydicom.dataset.FileMetaDataset()
    dicom.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    dicom.SOPClassUID, dicom.SOPInstanceUID = DigitalXRayImageStorageForPresentation, generate_uid()
    dicom.Modality = "DX"
    dicom.set_pixel_data(2**bits - 1 - values if inverted else values, f"MONOCHROME{1 if inverted else 2}", bits)
    dicom.update(tags)
    path.parent.mkdir(parents=True, exist_ok=True)
    dicom.save_as(path, enforce_file_format=True)
    return path


def open_i_collection(folder):
    """The folders of reports and of images. Every fourth study has two views."""
    reports, images = folder / "reports", folder / "images"
    reports.mkdir()
    images.mkdir()
    for number in range(1, STUDIES + 1):
        findings, impression, major, automatic = REPORTS[kind_of(number)]
        names = [f"CXR{number}_IM-{number:04d}-{view}001" for view in range(1, 2 + (number % 4 == 0))]
        for view, name in enumerate(names):
            chest(kind_of(number), 10 * number + view).save(images / f"{name}.png")
        (reports / f"{number}.xml").write_text(
            f'<eCitation><uId id="CXR{number}"/><Abstract><AbstractText Label="FINDINGS">{findings}</AbstractText>'
            f'<AbstractText Label="IMPRESSION">{impression}</AbstractText></Abstract><MeSH><major>{major}</major>'
            + (f"<automatic>{automatic}</automatic>" if automatic else "")
            + "</MeSH>"
            + "".join(f'<parentImage id="{name}"/>' for name in names)
            + "</eCitation>"
        )
    return reports, images


def hospital(folder, studies=60, extra=lambda number: ""):
    """A folder of DICOMs, and the rows of its table. Each patient has two studies."""
    rows = [["Patient ID", "Accession", "Files", "Report"]]
    for number in range(studies):
        findings, impression, *_ = REPORTS[kind_of(number)]
        tags = {"StudyInstanceUID": f"1.2.3.{number + 1}", "AccessionNumber": f"{number + 700:06d}"}
        save_dicom(folder / f"{number + 700:06d}" / f"film{number}.dcm", chest(kind_of(number), 999 + number), **tags)
        report = f"INDICATION: Rule out pneumonia.\nFINDINGS: {findings} {extra(number)}\nIMPRESSION: {impression}"
        rows.append([f"{number // 2:05d}", tags["AccessionNumber"], f"film{number}.dcm", report])
    return rows


def tiny_tmrgm_recipe(**settings):
    from biodraft.training.tmrgm import TmrgmRecipe

    tiny = {"backbone": "resnet18.a1_in1k", "freeze_backbone": True, "image_size": 64, "hidden_size": 24, "epochs": 1}
    quick = {"dropout": 0.0, "learning_rate": 2e-2, "min_word_count": 1, "tracker": "none", "precision": "no"}
    return TmrgmRecipe(**tiny | quick | settings)
