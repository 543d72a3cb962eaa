"""A table of studies, with the column names that hospitals and public collections use."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from biodraft.documents.errors import InputError
from biodraft.documents.tables import column_name, read_table

# By role, the likeliest name first.
COLUMNS = {
    "patient": "patient patient_id patientid pat_id pid subject_id subject mrn patient_number patient_no",
    "study": "study study_id studyid accession accession_number accession_no study_instance_uid study_uid exam_id uid",
    "images": "images image files file filename filenames file_name file_names path paths image_path image_paths "
    "file_path image_id image_ids image_file image_files dicom dicom_id dicom_path dicom_file",
    "report": "report report_text radiology_report full_report text narrative",
    "findings": "findings",
    "impression": "impression conclusion",
    "labels": "labels label finding_labels tags diagnosis diagnoses",
}
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


def parse_columns(pairs: Sequence[str]) -> dict[str, str]:
    """From `patient=MRN` and `report=Final text`."""
    columns = {}
    for pair in (part for given in pairs for part in re.split(r",\s*(?=\w+=)", given)):
        role, _, name = pair.partition("=")
        if role not in COLUMNS or not name:
            raise InputError(f"--columns {pair}: write ROLE=NAME, where ROLE is one of {', '.join(COLUMNS)}")
        columns[role] = name
    return columns


def read_studies(path: Path, columns: Mapping[str, str], needed: Sequence[Sequence[str]]) -> list[dict[str, str]]:
    """Each row by role, for the roles that the table has. It must have one of each group in `needed`."""
    names = {role: [column_name(columns[role])] if role in columns else COLUMNS[role].split() for role in COLUMNS}
    records = read_table(path, [name for role in names for name in names[role]])
    present = list(dict.fromkeys(name for record in records for name in record))
    found = {role: name for role in names for name in reversed(names[role]) if name in present}
    for roles in [*([role] for role in columns), *needed]:
        if found.keys().isdisjoint(roles):
            wanted = repr(columns[roles[0]]) if roles[0] in columns else f"for the {roles[0]}"
            raise InputError(
                f"{path}: has no column {wanted} among {', '.join(present)[:200]}: pass --columns {roles[0]}=NAME"
            )
    rows = [{role: _cell(record.get(name)) for role, name in found.items()} for record in records]
    for role in ("patient", "study"):
        if rounded := next((row[role] for row in rows if _ROUNDED_NUMBER.fullmatch(row.get(role, ""))), None):
            raise InputError(f"{path}: a spreadsheet has rounded the {role} id {rounded}: save that column as text")
    return rows


def _cell(value: object) -> str:
    return ";".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value).strip()


def id_key(identifier: str) -> str:
    """One spelling of an id, since spreadsheets drop leading zeros and people vary the case."""
    number = re.fullmatch(r"0*(\d+)(?:\.0)?", identifier)
    return number[1] if number else identifier.casefold()
