"""The files inside files, folders and archives, read one at a time and never extracted to disk."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, cast

import charset_normalizer

from biodraft.documents.errors import InputError, existing, first_line
from biodraft.documents.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES

ARTICLE_SUFFIXES = (".xml", ".nxml", ".html", ".htm")
ZIP_SIGNATURE = b"PK\x03\x04"
PDF_SIGNATURE = b"%PDF-"

_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".txz", ".tar.bz2")
# zipfile raises RuntimeError for a password, and its subclass NotImplementedError for an unknown compression.
_DAMAGE = (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error)


def iter_files(
    paths: Iterable[str | Path], suffixes: tuple[str, ...], skip: Callable[[InputError], None] | None = None
) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file. Inside a folder or archive, only those with one of `suffixes` count.

    With `skip`, a file that is too large or doesn't unpack is passed to it, and the others go on.
    """
    for name, stream in iter_streams(paths, suffixes):
        try:
            content = read_bounded(name, stream)
        except InputError as error:
            if skip is None:
                raise
            skip(error)
        else:
            yield name, content


def iter_streams(paths: Iterable[str | Path], suffixes: tuple[str, ...]) -> Iterator[tuple[str, IO[bytes]]]:
    """As `iter_files`, for files too large to hold. Read each stream, inside `unreadable`, before taking the next."""
    for path in [existing(path) for path in paths]:
        files = [path]
        if path.is_dir():
            wanted = (*suffixes, *_TAR_SUFFIXES, ".zip")
            files = sorted(file for file in path.rglob("*") if file.is_file() and is_wanted(file.name, wanted))
        for file in files:
            with unreadable(str(file)):
                for name, stream in _members(file, suffixes):
                    yield name, _unzipped(name, stream)


def _members(file: Path, suffixes: tuple[str, ...]) -> Iterator[tuple[str, IO[bytes]]]:
    if file.name.lower().endswith(_TAR_SUFFIXES):
        with tarfile.open(file) as tar:
            for member in tar:
                if member.isfile() and is_wanted(member.name, suffixes) and (stream := tar.extractfile(member)):
                    yield f"{file}/{member.name}", stream
    elif file.suffix.lower() == ".zip":
        with zipfile.ZipFile(file) as archive:
            for name in archive.namelist():
                if is_wanted(name, suffixes):
                    with archive.open(name) as stream:
                        yield f"{file}/{name}", stream
    else:
        with file.open("rb") as stream:
            yield str(file), stream


def _unzipped(name: str, stream: IO[bytes]) -> IO[bytes]:
    return cast("IO[bytes]", gzip.GzipFile(fileobj=stream)) if name.lower().endswith(".gz") else stream


def visible_files(path: str | Path) -> list[Path]:
    """The files of a folder and its sub-folders, without hidden ones and a DICOM disc's index; else `path` alone."""
    root = Path(path).expanduser()
    found = (file for file in root.rglob("*") if file.is_file() and file.name not in ("DICOMDIR", "Thumbs.db"))
    # An empty folder stands for itself, so that its reader names it in an error.
    return sorted(file for file in found if not any(part[0] == "." for part in file.relative_to(root).parts)) or [root]


def is_wanted(name: str, suffixes: tuple[str, ...]) -> bool:
    """Hidden files don't count: macOS adds a "._name" beside every file that it packs."""
    return name.lower().removesuffix(".gz").endswith(suffixes) and not PurePath(name).name.startswith(".")


@contextmanager
def unreadable(name: str) -> Iterator[None]:
    """Turn the faults of a damaged or forbidden file into an error that names it."""
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{name}: cannot be read: {getattr(error, 'strerror', '') or first_line(error)}") from error


def read_bounded(name: str, stream: IO[bytes], limit: int = MAX_FILE_BYTES) -> bytes:
    with unreadable(name):
        content = io.BytesIO()
        while chunk := stream.read(1 << 20):
            if content.tell() + len(chunk) > limit:
                raise InputError(f"{name}: larger than {limit // 10**6} MB, which no document is")
            content.write(chunk)
    return content.getvalue()


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with unreadable(str(path)), path.open("rb") as stream:
        return read_bounded(str(path), _unzipped(path.name, stream), limit)


def open_zip(name: str, data: bytes) -> zipfile.ZipFile:
    with unreadable(name):
        return zipfile.ZipFile(io.BytesIO(data))


def check_unpacked(name: str, archive: zipfile.ZipFile, markup_limit: int = MAX_UNPACKED_BYTES) -> None:
    """For an Office file, which its library unpacks whole. zipfile reads no more than the sizes that it declares."""
    sizes = [(member.filename.endswith((".xml", ".rels")), member.file_size) for member in archive.infolist()]
    total = sum(size for _, size in sizes)
    if total > MAX_UNPACKED_BYTES or sum(size for is_markup, size in sizes if is_markup) > markup_limit:
        raise InputError(f"{name}: unpacks to {total // 10**6:,} MB, which is past the limit")


def decode(name: str, data: bytes) -> str:
    """Text in any usual encoding, with Unix line ends."""
    encodings = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp932"]
    # Valid UTF-8 is UTF-8. The detector takes a short text with one Greek letter for Windows-1252.
    text = data.decode("utf-8-sig", errors="replace")
    if text.count("\0") > len(text) / 4 or text.count("\ufffd") > data.count("\ufffd".encode()):
        match = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=0.5).best()
        if match is None:
            raise InputError(f"{name}: not text in UTF-8, UTF-16, Windows-1252 or Shift-JIS")
        text = str(match)
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def is_binary(data: bytes) -> bool:
    """A PDF, or a zip such as a .docx."""
    return data.startswith(ZIP_SIGNATURE) or PDF_SIGNATURE in data[:1024]
