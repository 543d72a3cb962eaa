"""Make a stand-in hospital to follow docs/own-data.md on: `python benchmarks/stand_in_hospital.py IU_DATASET OUT`.

The films are IU's validation and test studies, which the bundled model's weights have not seen, as DICOM from a worse
detector: another contrast curve, a slight blur and noise. The table has semicolons, and no labels.
"""

import csv
import sys
from pathlib import Path

import numpy as np
import pydicom
from datasets import load_dataset
from PIL import ImageFilter
from pydicom.uid import DigitalXRayImageStorageForPresentation, ExplicitVRLittleEndian, generate_uid

out, noise = Path(sys.argv[2]), np.random.default_rng(0)
(out / "films").mkdir(parents=True)
with (out / "reports.csv").open("w", encoding="utf-8-sig", newline="") as file:
    table = csv.writer(file, delimiter=";")
    table.writerows([["Chest radiographs"], [], ["MRN", "Accession Number", "Report Text"]])
    for number, row in enumerate(load_dataset(sys.argv[1], "study", split="validation+test"), 1):
        accession, study = f"{number:07d}", generate_uid(entropy_srcs=[row["id"]])
        table.writerow([f"{number:06d}", accession, f"FINDINGS: {row['findings']}\nIMPRESSION: {row['impression']}"])
        for view, image in enumerate(row["images"]):
            grey = (np.asarray(image.filter(ImageFilter.GaussianBlur(0.7))) / 255) ** 1.8
            values = 4095 - (200 + 3000 * grey + noise.normal(0, 15, grey.shape)).clip(0, 4095)
            dicom = pydicom.Dataset()
            dicom.file_meta = pydicom.dataset.FileMetaDataset()
            dicom.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
            dicom.SOPClassUID, dicom.Modality = DigitalXRayImageStorageForPresentation, "DX"
            dicom.AccessionNumber, dicom.StudyInstanceUID = accession, study
            dicom.set_pixel_data(values.astype(np.uint16), "MONOCHROME1", 12)
            dicom.save_as(out / "films" / f"IM{number:05d}{view}", enforce_file_format=True)
