import numpy as np
import pydicom
import pytest
from films import chest, save_dicom
from PIL import Image
from pydicom.uid import JPEG2000Lossless

from biodraft import InputError
from biodraft.documents.radiograph import read_radiograph

FILM = chest("fluid")
GREY = np.asarray(FILM)


def rotated_jpeg(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    FILM.rotate(90).save(path, "JPEG", quality=95, exif=exif)


def with_voi_lut(path):
    table = pydicom.Dataset()
    table.add_new("LUTDescriptor", "US", [256, 0, 8])
    table.add_new("LUTData", "US", list(range(255, -1, -1)))
    save_dicom(
        path, Image.fromarray(255 - GREY), bits=10, RescaleSlope=255 / 1023, RescaleIntercept=0, VOILUTSequence=[table]
    )


def as_jpeg_2000(path):
    dicom = pydicom.dcmread(save_dicom(path, FILM))
    dicom.compress(JPEG2000Lossless)
    dicom.save_as(path)


SAVERS = {
    "8-bit": lambda path: FILM.save(path, "PNG"),
    "12 of 16 bits": lambda path: Image.fromarray(GREY.astype(np.uint16) * 16).save(path, "PNG"),
    "RGB": lambda path: FILM.convert("RGB").save(path, "PNG"),
    "RGBA": lambda path: FILM.convert("RGBA").save(path, "PNG"),
    "palette": lambda path: FILM.convert("P").save(path, "PNG"),
    "big-endian TIFF": lambda path: Image.fromarray((GREY.astype(int) * 200).astype(">u2")).save(path, "TIFF"),
    "EXIF rotation": rotated_jpeg,
    "DICOM, 10 bits": lambda path: save_dicom(path, FILM, bits=10),
    "MONOCHROME1, 15 bits": lambda path: save_dicom(path, FILM, bits=15, inverted=True),
    "rescale and window": lambda path: save_dicom(
        path, FILM, RescaleSlope=2, RescaleIntercept=-1000, WindowCenter=3095, WindowWidth=8190
    ),
    "VOI LUT": with_voi_lut,
    "JPEG 2000": as_jpeg_2000,
}


@pytest.mark.parametrize("form", SAVERS)
def test_every_format_gives_the_same_film_without_an_extension(form, tmp_path):
    SAVERS[form](tmp_path / "film")
    read = np.asarray(read_radiograph(tmp_path / "film").image.convert("L"))
    assert np.corrcoef(read.ravel(), GREY.ravel())[0, 1] > 0.998


def without_pixels(path):
    dicom = pydicom.dcmread(save_dicom(path, FILM, PatientName="Secret^Name"))
    del dicom.PixelData
    dicom.save_as(path)


def cut(save):
    def write(path):
        save(path)
        path.write_bytes(path.read_bytes()[:3000])

    return write


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.touch(), "empty"),
        (lambda path: path.write_text("Findings: none"), "not an image"),
        (cut(SAVERS["8-bit"]), "cut short"),
        (cut(lambda path: save_dicom(path, FILM, PatientName="Secret^Name")), "cut short"),
        (without_pixels, "no pixels"),
        (lambda path: save_dicom(path, FILM, Modality="CT"), "says CT"),
        (lambda path: save_dicom(path, FILM, Rows=20_000, Columns=20_000), "more than 80,000,000 pixels"),
        (lambda path: Image.new("1", (10_000, 9_000)).save(path, "PNG"), "more than 80,000,000 pixels"),
    ],
)
def test_a_bad_file_is_one_line_with_its_name_and_cause(write, cause, tmp_path):
    write(tmp_path / "film")
    with pytest.raises(InputError, match=f"^{tmp_path}/film: .*{cause}.*$") as raised:
        read_radiograph(tmp_path / "film")
    assert "Secret" not in str(raised.value)
