"""Every image format, DICOM included, read into one `Radiograph`."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from biodraft.documents.errors import InputError, existing, first_line
from biodraft.documents.limits import MAX_PIXELS

NOTICE = "Research draft, not a medical device: never use it for patient care."

_FORMATS = ("PNG", "JPEG", "JPEG2000", "TIFF", "BMP", "WEBP", "GIF")
_OTHER_MODALITIES = {"CT": "CT", "MR": "MRI", "US": "ultrasound", "PT": "PET", "NM": "nuclear medicine"}


@dataclass(frozen=True)
class Radiograph:
    """Pixels only: nothing of a file's header, where a patient's details are, gets further than the reader."""

    name: str
    image: Image.Image  # 8-bit grey or RGB, upright, with bone white


def read_radiograph(path: str | Path) -> Radiograph:
    if existing(path).is_dir():
        raise InputError(f"{path}: the folder holds no files")
    try:
        with existing(path).open("rb") as file:
            return _read(str(path), file)
    except OSError as error:
        raise InputError(f"{path}: can't be read: {error.strerror}") from error


def parse_radiograph(name: str, data: bytes) -> Radiograph:
    return _read(name, io.BytesIO(data))


def from_image(name: str, image: Image.Image) -> Radiograph:
    _check_size(name, *image.size)
    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255
        return Radiograph(name, _stretched(np.asarray(upright)))
    if upright.has_transparency_data:
        upright = Image.alpha_composite(Image.new("RGBA", upright.size, "black"), upright.convert("RGBA"))
    pixels = upright.convert("L" if upright.mode in ("1", "L") else "RGB")
    pixels.info = {}
    return Radiograph(name, pixels)


def _read(name: str, file: IO[bytes]) -> Radiograph:
    start = file.read(132)
    if not start:
        raise InputError(f"{name}: the file is empty")
    file.seek(0)
    # Some archives drop DICOM's preamble, and start with the first element of group 2 or 8.
    if start[128:] == b"DICM" or start[:2] in (b"\x02\x00", b"\x08\x00"):
        return _read_dicom(name, file)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            return from_image(name, image)
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError(f"{name}: not an image (PNG, JPEG, TIFF or DICOM)") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"{name}: has more than {MAX_PIXELS:,} pixels") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{name}: the image is damaged or cut short: {first_line(error)}") from error


def _read_dicom(name: str, file: IO[bytes]) -> Radiograph:
    try:
        import pydicom
    except ImportError as error:  # an exported model may be used without it
        raise InputError(f"{name}: reading DICOM needs pydicom") from error

    # pydicom's warnings and errors can quote header values, so none of their text is passed on.
    try:
        with warnings.catch_warnings(action="ignore"):
            return Radiograph(name, _dicom_image(name, pydicom.dcmread(file, force=True), pydicom))
    except InputError:
        raise
    except Exception:  # each decoder raises its own kinds
        raise InputError(f"{name}: the DICOM file is damaged, cut short, or compressed in an unsupported way") from None


def _dicom_image(name: str, dicom: Any, pydicom: Any) -> Image.Image:
    if "PixelData" not in dicom:
        raise InputError(f"{name}: the DICOM file has no pixels, or is cut short")
    if modality := _OTHER_MODALITIES.get(dicom.get("Modality")):
        raise InputError(f"{name}: not a chest radiograph: its header says {modality}")
    if int(dicom.get("NumberOfFrames") or 1) > 1:
        raise InputError(f"{name}: not a chest radiograph: it holds several frames")
    _check_size(name, dicom.Columns, dicom.Rows)
    if "TransferSyntaxUID" not in dicom.file_meta:
        implicit, _ = dicom.original_encoding
        syntax = pydicom.uid.ImplicitVRLittleEndian if implicit else pydicom.uid.ExplicitVRLittleEndian
        dicom.file_meta.TransferSyntaxUID = syntax
    pixels = dicom.pixel_array
    if dicom.PhotometricInterpretation == "PALETTE COLOR":
        pixels = pydicom.pixels.apply_color_lut(pixels, dicom)
    if pixels.ndim == 3:
        return _stretched(pixels)
    pixels = pydicom.pixels.apply_modality_lut(pixels, dicom)
    if dicom.get("VOILUTSequence"):
        pixels = pixels.round().astype(np.int32)  # a table is indexed by whole numbers
    image = _stretched(pydicom.pixels.apply_voi_lut(pixels, dicom))
    inverted = dicom.PhotometricInterpretation == "MONOCHROME1" or dicom.get("PresentationLUTShape") == "INVERSE"
    return ImageOps.invert(image) if inverted else image


def _stretched(pixels: NDArray[Any]) -> Image.Image:
    """To 8 bits, by the range in use. A few stray values, such as a burnt-in marker's, don't set that range."""
    values = np.nan_to_num(pixels.astype(np.float32))
    low, high = np.percentile(values[::3, ::3], (0.1, 99.9))
    return Image.fromarray(((values - low) * (255 / (high - low or 1))).clip(0, 255).round().astype(np.uint8))


def _check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"{name}: has more than {MAX_PIXELS:,} pixels ({width:,} x {height:,})")
