"""Tables of texts as people and programs save them: CSV, TSV, xlsx, JSON, JSON Lines, or one text to a line."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from biodraft.documents.errors import InputError, existing, first_line
from biodraft.documents.files import ZIP_SIGNATURE, check_unpacked, decode, open_zip, read_file
from biodraft.documents.limits import MAX_FILE_BYTES

Record = dict[str, Any]

BARE = "text"  # the column of a file that holds texts and no column names
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20  # the header is looked for this far down
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def column_name(name: object) -> str:
    """One spelling for `Study ID`, `study-id` and `StudyID`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()))


def table_format(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")


def read_table(path: Path, columns: Collection[str], part: str | None = None) -> list[Record]:
    """The rows of a table that has one of `columns`, keyed by `column_name`. `part` picks a list in a JSON object."""
    data = read_file(existing(path))
    if data.startswith(ZIP_SIGNATURE):
        records = _below_header(path, _sheet_rows(path, data), columns)
    else:
        records = _text_records(path, decode(str(path), data), columns, part)
    if not records:
        raise InputError(f"{path}: has no rows")
    names = list(dict.fromkeys(name for record in records for name in record))
    if not set(names) & set(columns):
        raise _no_column(path, names, columns)
    return records


def _text_records(path: Path, text: str, columns: Collection[str], part: str | None) -> list[Record]:
    if not text.strip():
        return []
    if fenced := re.fullmatch(r"\s*```\w*\n(.*\n)```\s*", text, re.DOTALL):  # as pasted from a chat or a README
        text = fenced[1]
    if table_format(path) in ("json", "jsonl", "ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json_records(path, _json(path, text), columns, part)
    if table_format(path) != "txt":
        return _delimited(path, text, columns)
    with suppress(InputError):  # Excel names its tab-separated files .txt
        return _delimited(path, text, columns)
    return [{BARE: line} for line in text.removesuffix("\n").split("\n")]


def _delimited(path: Path, text: str, columns: Collection[str]) -> list[Record]:
    """Parsed with the delimiter that finds the widest header. If none does, or no row fits it, the error says so."""
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]
    widths = {
        delimiter: len(next((row for row in csv.reader(lines, delimiter=delimiter) if _is_header(row, columns)), []))
        for delimiter in _DELIMITERS
    }
    errors = []
    for delimiter in [delimiter for delimiter in _DELIMITERS if widths[delimiter] == max(widths.values())]:
        # A tab-separated file is often written without any quoting, so a stray quote there is only text.
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t")
        try:
            return _below_header(path, list(reader), columns)
        except csv.Error as error:
            raise InputError(f"{path}: line {reader.line_num}: a quote is misplaced or never closed") from error
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _sheet_rows(path: Path, data: bytes) -> list[list[str]]:
    from openpyxl import load_workbook

    check_unpacked(str(path), open_zip(str(path), data))
    try:
        sheet = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets[0]
        return [["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True)]
    except Exception as error:  # openpyxl's errors share no base class
        raise InputError(f"{path}: not an Excel workbook: {first_line(error)}") from error


def _is_header(row: Sequence[str], columns: Collection[str]) -> bool:
    return any(column_name(cell) in columns for cell in row)


def _below_header(path: Path, rows: Sequence[Sequence[str]], columns: Collection[str]) -> list[Record]:
    headers = [number for number, row in enumerate(rows[:_TITLE_ROWS]) if _is_header(row, columns)]
    if not headers:
        raise _no_column(path, next((row for row in rows if any(row)), []), columns)
    # A title such as "Predictions" may stand above the real header, which is wider.
    start = max(headers, key=lambda number: sum(map(bool, rows[number])))
    names = [column_name(cell) for cell in rows[start]]
    if repeated := [name for name in names if name in columns and names.count(name) > 1]:
        raise InputError(f"{path}: has two columns named {repeated[0]!r}")
    records = []
    for number, row in enumerate(rows[start + 1 :], start + 2):
        cells = [cell.strip() for cell in row]
        if any(cells[len(names) :]):
            raise InputError(f"{path}: row {number} has more cells than the header: is a text not in quotes?")
        # In a table of one column, an empty cell is an empty text and not a gap.
        if (any(cells) or len(cells) == len(names) == 1) and list(row) != list(rows[start]):
            cells += [""] * (len(names) - len(cells))
            records.append({name: cell for name, cell in zip(names, cells, strict=False) if name})
    return records


def _no_column(path: Path, found: Iterable[str], columns: Collection[str]) -> InputError:
    return InputError(f"{path}: found {', '.join(found)[:80]!r}, but no column named {' or '.join([*columns][:12])}")


def _json(path: Path, text: str) -> Any:
    """One JSON value, or a list of those that follow one another, as in JSON Lines."""
    decoder, blank, values, end = json.JSONDecoder(), re.compile(r"\s*"), [], 0
    try:
        while (space := blank.match(text, end)) and space.end() < len(text):
            value, end = decoder.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: line {error.lineno}: not JSON: {error.msg}") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply to be a table") from error
    return values[0] if len(values) == 1 else values


def _json_records(path: Path, value: Any, columns: Collection[str], part: str | None) -> list[Record]:
    if not isinstance(value, dict):
        return [_record(item) for item in (value if isinstance(value, list) else [value])]
    lists = {name: inner for name, inner in value.items() if isinstance(inner, list) and _holds_objects(inner)}
    if part in lists:
        return _json_records(path, lists[part], columns, None)
    record = _record(value)
    wanted = [inner for name, inner in record.items() if name in columns]
    if any(isinstance(inner, str) for inner in wanted):  # JSON Lines with a single line
        return [record]
    for inner in lists.values():  # {"results": [{...}, ...]}
        if _record(inner[0]).keys() & set(columns):
            if sum(_record(other[0]).keys() == _record(inner[0]).keys() for other in lists.values()) > 1:
                raise InputError(f"{path}: holds several tables ({', '.join(lists)[:80]}): save one on its own")
            return _json_records(path, inner, columns, None)
    if wanted:
        return _from_columns(path, record)
    return [{"id": key} | _record(inner) for key, inner in value.items()]


def _from_columns(path: Path, record: Record) -> list[Record]:
    """Columns as lists, or as objects keyed by row, which is how pandas saves them."""
    keyed = {
        name: column if isinstance(column, dict) else dict(enumerate(column))
        for name, column in record.items()
        if isinstance(column, list | dict)
    }
    keys = list(next(iter(keyed.values()), {}))
    if any(column.keys() != set(keys) for column in keyed.values()):
        sizes = ", ".join(f"{len(column)} in {name}" for name, column in keyed.items())
        raise InputError(f"{path}: its columns don't have the same rows: {sizes}")
    named = not all(str(key).isdecimal() for key in keys)
    return [({"id": key} if named else {}) | {name: column[key] for name, column in keyed.items()} for key in keys]


def _holds_objects(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict)


def _record(item: Any) -> Record:
    return {column_name(name): value for name, value in item.items()} if isinstance(item, dict) else {BARE: item}


def write_table(file: IO[str], records: Sequence[Mapping[str, Any]], style: str) -> None:
    """`style` is "csv", "json" or "jsonl". In CSV a list or an object is written as JSON."""
    if style == "csv":
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in records for name in row)), lineterminator="\n")
        writer.writeheader()
        writer.writerows({name: csv_cell(value) for name, value in record.items()} for record in records)
    elif style == "json":
        print(json.dumps(records, indent=1), file=file)
    else:
        file.writelines(f"{json.dumps(record)}\n" for record in records)


def csv_cell(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"  # or a spreadsheet would run it
    return json.dumps(value) if isinstance(value, list | tuple | dict) else value
