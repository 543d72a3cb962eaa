"""A folder of films: which of them make a study, and which a table means."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath

from tqdm.auto import tqdm

from biodraft.documents.errors import InputError, existing
from biodraft.documents.files import visible_files
from biodraft.documents.study_table import id_key

_NOT_FILMS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".txt", ".md", ".xml", ".pdf", ".log", ".ini")
_FILM_SUFFIX = re.compile(r"(?:\.(?:dcm|dicom|png|jpe?g|jp2|tiff?|bmp|webp))+$", re.IGNORECASE)
_HEADER_IDS = ("StudyInstanceUID", "AccessionNumber")


class FilmFolder:
    def __init__(self, folder: str | Path) -> None:
        self.root = existing(folder)
        self.files = [file for file in visible_files(self.root) if file.suffix.lower() not in _NOT_FILMS]
        if not self.root.is_dir() or self.files in ([], [self.root]):
            raise InputError(f"{folder}: not a folder with films in it")

    def studies(self, by_uid: bool = True) -> dict[str, list[Path]]:
        """Films that share a StudyInstanceUID; else those that share a sub-folder; else each film alone."""
        studies = defaultdict(list)
        for file in self.files:
            place = (file if file.parent == self.root else file.parent).relative_to(self.root).as_posix()
            studies[(by_uid and self._header_ids[file].get("StudyInstanceUID")) or place].append(file)
        return dict(studies)

    def of_row(self, row: Mapping[str, str]) -> list[Path]:
        """The films that a row names, or else those of its study. A `LookupError` says why they can't be found."""
        if cell := row.get("images"):
            names = [cell] if _key(cell) in self._by_name else re.split(r"\s*[;,|\n]\s*", cell.strip("[]"))
            names = [part for name in names for part in ([name] if _key(name) in self._by_name else name.split())]
            return list(dict.fromkeys(file for name in names for file in self._named(name)))
        if _key(study := row.get("study", "")) in self._by_name:
            return self._named(study)
        if study and (files := self._by_header.get(id_key(study))):
            return files
        raise LookupError("no image found")

    def _named(self, name: str) -> list[Path]:
        parts = _key(name)
        # A table made on another machine has that machine's folders in front.
        matches = next((found for start in range(len(parts)) if (found := self._by_name.get(parts[start:]))), None)
        if not matches:
            raise LookupError("no image found")
        if len(matches) > 1:
            raise LookupError("several files or folders have its image's name")
        return next(iter(matches.values()))

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], dict[Path, list[Path]]]:
        """By each ending of a path: the files or folders that end so, and the films in each."""
        index: dict[tuple[str, ...], dict[Path, list[Path]]] = defaultdict(lambda: defaultdict(list))
        for file in self.files:
            relative = file.relative_to(self.root)
            for place in (relative, *relative.parents[:-1]):
                parts = _key(place.as_posix())
                for start in range(len(parts)):
                    index[parts[start:]][place].append(file)
        return dict(index)

    @cached_property
    def _by_header(self) -> dict[str, list[Path]]:
        index = defaultdict(list)
        for file, identifiers in self._header_ids.items():
            for identifier in identifiers.values():
                index[id_key(identifier)].append(file)
        return dict(index)

    @cached_property
    def _header_ids(self) -> dict[Path, dict[str, str]]:
        return {file: dict(_ids_of(file)) for file in tqdm(self.files, "headers", leave=False, disable=None)}


def _key(name: str) -> tuple[str, ...]:
    return tuple(map(id_key, PurePosixPath(_FILM_SUFFIX.sub("", name.strip("'\" ").replace("\\", "/"))).parts))


def _ids_of(file: Path) -> Iterable[tuple[str, str]]:
    import pydicom

    try:
        with warnings.catch_warnings(action="ignore"):
            header = pydicom.dcmread(file, stop_before_pixels=True, specific_tags=list(_HEADER_IDS))
            return [(tag, str(header.get(tag))) for tag in _HEADER_IDS if header.get(tag)]
    except Exception:  # not DICOM, or damaged: reading its pixels will say which
        return []
