import csv
import io

import openpyxl
import pytest

from biodraft import InputError
from biodraft.documents.tables import read_table, write_table

ROWS = [["ID", "Report"], ["007", "Clear; no effusion, é."], ["008", 'A "large"\nheart.']]
EXPECTED = [{"id": number, "report": text} for number, text in ROWS[1:]]


def delimited(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        delimited(ROWS),
        b"```csv\n" + delimited(ROWS).replace(b"007", b"007\0") + b"```\n",
        delimited(ROWS, ";", "utf-8-sig"),
        delimited(ROWS, "\t", "utf-16"),
        delimited([["Reports, March"], [], ROWS[0], ROWS[1], ["", ""], ROWS[2]], ";", "cp1252"),
        workbook([["Export"], *ROWS]),
    ],
)
def test_tables_as_people_save_them(content, tmp_path):
    (tmp_path / "table.csv").write_bytes(content)
    assert read_table(tmp_path / "table.csv", ["report"]) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,note\n1,a", "no column named report"),
        ("id,report\n1,a,b", "row 2 has more cells"),
        ("id,report", "no rows"),
    ],
)
def test_a_bad_table_names_its_cause(text, cause, tmp_path):
    (tmp_path / "table.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "table.csv", ["report"])


def test_no_text_becomes_a_formula():
    written = io.StringIO()
    write_table(written, [{"a": "=1+1", "b": "@x", "c": -1}], "csv")
    assert written.getvalue() == "a,b,c\n'=1+1,'@x,-1\n"
