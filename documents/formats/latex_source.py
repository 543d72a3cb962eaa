"""A LaTeX project's files, and its main file with comments dropped and inputs and macros filled in."""

import posixpath
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

from biodraft.documents.article import Reference
from biodraft.documents.bibliography import records_in
from biodraft.documents.errors import InputError
from biodraft.documents.files import decode, is_wanted, read_bounded, read_file, unreadable
from biodraft.documents.limits import MAX_NESTING, MAX_TEXT_BYTES

_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%.*(?:\n[ \t]*(?!\s))?")
_INPUT = re.compile(r"\\(?:input|include|subfile)(?:\s*\{([^{}]{1,300})\}| ([\w./-]{1,300}))")
_BRACES = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,500}\}){0,500}\}){0,2000}+)\}"  # up to three deep
_DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand\*?|providecommand|def)\s*\{{?\\([a-zA-Z]+)\}}?(?:\[(\d)\])?{_BRACES}"
)
_READ_AS_USUAL = re.compile(r"(?:sub)*section|[a-z]*cite[a-z]*|title|the[a-z]+")  # even if they are redefined
_BIBLIOGRAPHY = re.compile(r"\\(?:bibliography|addbibresource)\{([^{}]{1,300})\}")
_SWITCHED_OFF = {r"\iffalse": re.compile(r"\\(?:fi|else)\b"), r"\begin{comment}": re.compile(r"\\end\{comment\}")}

Reader = Callable[[str], bytes | None]  # a file of the project by its relative name; None if it has no such file


class Project:
    def __init__(self, name: str, main: str, read: Reader, bibliographies: Iterable[str] = ()) -> None:
        """`bibliographies` serve if the source names none."""
        self.name, self._main, self._read = name, main, read
        self._bibliographies = list(bibliographies)
        self._size = 0
        self.skipped: list[str] = []

    @classmethod
    def of_file(cls, name: str, text: str, folder: Path | None) -> Self:
        return cls(name, text, _inside(folder) if folder else lambda _: None)

    @classmethod
    def of_folder(cls, folder: Path) -> Self:
        names = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.suffix in (".tex", ".bib")]
        return cls._of_files(str(folder), names, _inside(folder))

    @classmethod
    def of_zip(cls, name: str, archive: zipfile.ZipFile) -> Self:
        names = set(archive.namelist())

        def read(member: str) -> bytes | None:
            with unreadable(name):
                return (
                    read_bounded(f"{name}/{member}", archive.open(member), MAX_TEXT_BYTES) if member in names else None
                )

        return cls._of_files(name, names, read)

    @classmethod
    def _of_files(cls, name: str, names: Iterable[str], read: Reader) -> Self:
        """The main file is the one with a document class: main.tex if there are several, else the one with Results."""
        names = sorted(each for each in names if is_wanted(each, (".tex", ".bib")))
        ranked = []
        for each in (each for each in names if each.endswith(".tex")):
            text = _COMMENT.sub(r"\1", decode(f"{name}/{each}", read(each) or b""))
            if re.search(r"\\documentclass(?![^\n]{0,200}\{(?:subfiles|standalone|letter)\})", text):
                aside = bool(re.search("(?i)supp|cover|respon|rebut|^si\\b", posixpath.basename(each)))
                ranked.append((posixpath.basename(each) != "main.tex", aside, each.count("/"), -len(text), each))
        if not ranked:
            raise InputError(f"{name}: holds no LaTeX file with a \\documentclass")
        main = min(ranked)[-1]
        home = posixpath.dirname(main)
        return cls(
            f"{name}/{main}",
            decode(f"{name}/{main}", read(main) or b""),
            lambda relative: read(posixpath.normpath(posixpath.join(home, relative))),
            (posixpath.relpath(each, home or ".") for each in names if each.endswith(".bib")),
        )

    @cached_property
    def source(self) -> str:
        text = self._with_inputs(self._main, depth=0)
        defined = (found for found in _DEFINITION.finditer(text) if not _READ_AS_USUAL.fullmatch(found[1]))
        macros = {found[1]: (int(found[2] or 0), found[3]) for found in defined}
        text = _DEFINITION.sub("", text)
        for _ in range(3):  # a macro may use another
            text = "".join(self._expanded(text, macros))
        return text

    @cached_property
    def references(self) -> tuple[Reference, ...]:
        named = [each.strip() for found in _BIBLIOGRAPHY.findall(self.source) for each in found.split(",")]
        files = {name: self._read(f"{name.removesuffix('.bib')}.bib") for name in named or self._bibliographies}
        references: list[Reference] = []
        for name, data in files.items():
            try:
                references += records_in(name, data or b"")
            except InputError as error:
                self.skipped.append(str(error))
        return tuple(references)

    def _with_inputs(self, text: str, depth: int) -> str:
        self._size += len(text) + 1000  # so that many empty files count too
        self._check_size(self._size)
        if depth > MAX_NESTING:
            raise InputError(f"{self.name}: its \\input files nest over {MAX_NESTING} deep, or include each other")

        def included(found: re.Match[str]) -> str:
            name = (found[1] or found[2]).strip()
            data = self._read(f"{name}.tex") or self._read(name)
            if data is None:
                self.skipped.append(f"not in the manuscript's folder: \\input{{{name}}}")
                return ""
            inner = decode(name, data).rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
            return self._with_inputs(inner, depth + 1)

        return _INPUT.sub(included, _switched_on(_COMMENT.sub(r"\1", text)))

    def _expanded(self, text: str, macros: Mapping[str, tuple[int, str]]) -> Iterator[str]:
        """`macros` gives each one's number of arguments and its meaning."""
        done, size = 0, len(text)
        for use in re.finditer(r"\\([a-zA-Z]+)", text):
            if use[1] in macros and use.start() >= done:
                count, meaning = macros[use[1]]
                if arguments := re.compile(_BRACES * count).match(text, use.end()):
                    for number, argument in enumerate(arguments.groups(), 1):
                        self._check_size(size + meaning.count(f"#{number}") * len(argument))
                        meaning = meaning.replace(f"#{number}", argument)
                    self._check_size(size := size + len(meaning))
                    yield f"{text[done : use.start()]}{{{meaning}}}"
                    done = arguments.end()
        yield text[done:]

    def _check_size(self, size: int) -> None:
        if size > MAX_TEXT_BYTES:
            raise InputError(f"{self.name}: its text grows past {MAX_TEXT_BYTES // 10**6} MB")


def _inside(folder: Path) -> Reader:
    root = folder.resolve()

    def read(relative: str) -> bytes | None:
        path = (root / relative).resolve()
        return read_file(path, MAX_TEXT_BYTES) if path.is_relative_to(root) and path.is_file() else None

    return read


def _switched_on(text: str) -> str:
    for opening, closing in _SWITCHED_OFF.items():
        first, *others = text.split(opening)
        text = first + "".join(closing.split(other, maxsplit=1)[-1] for other in others)
    return text
