"""LaTeX, as the text that it prints."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from biodraft.documents.article import Article
from biodraft.documents.errors import InputError, first_line
from biodraft.documents.formats.latex_source import Project
from biodraft.documents.formats.outline import Block
from biodraft.documents.formats.tex_text import tex_formula
from biodraft.documents.formats.typed_outline import UNRANKED, typed_article
from biodraft.documents.mark_style import LATEX
from biodraft.documents.marks import flag
from biodraft.documents.sentences import superscript

_HEADINGS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": UNRANKED, "bmhead": 3}
_IN_BRACKETS = ("cite", "citep", "parencite", "autocite", "supercite", "footcite", "citealp", "Citep")
_IN_TEXT = ("citet", "textcite", "citeauthor", "Citet", "Textcite")
_LINKS = ("ref", "eqref", "autoref", "cref", "Cref")
# The arguments of each macro, and which of them it prints: the revision marks print their final text.
_PRINTS: dict[str, tuple[str, tuple[int, ...]]] = {
    **dict.fromkeys(
        ("footnote", "todo", "deleted", "comment", "author", "affil", "affiliation", "address"), ("*[{", ())
    ),
    **dict.fromkeys(
        ("label", "thanks", "sout", "st", "DIFdel", "bibliography", "bibliographystyle", "nocite"), ("{", ())
    ),
    **dict.fromkeys(("title", "date", "email", "keywords", "caption", "includegraphics", "index"), ("*[{", ())),
    **dict.fromkeys(("maketitle", "item"), ("[", ())),
    **dict.fromkeys(("hl", "DIFadd", "textsubscript", "mbox", "texttt", "textsf", "ce", "gls", "num"), ("{", (0,))),
    **dict.fromkeys(("SI", "qty"), ("[{{", (1, 2))),
    "hyperref": ("[{", (1,)),
    "added": ("[{", (1,)),
    "replaced": ("[{{", (1,)),
    "textcolor": ("[{{", (2,)),
    "href": ("{{", (1,)),
}
_SIGNS = {"percent": "%", "milli": "m", "micro": "µ", "nano": "n", "kilo": "k", "centi": "c", "gram": "g", "per": "/"}
_SIGNS |= {"litre": "L", "liter": "L", "metre": "m", "meter": "m", "molar": "M", "second": "s", "minute": "min"}
_SIGNS |= {"hour": "h", "celsius": "°C", "degreeCelsius": "°C", "textmu": "µ", "textdegree": "°"}
_SIGNS |= {"textless": "<", "textgreater": ">"}
_NOT_PROSE = re.compile(
    r"(?:(?:sideways|wrap|long|sub)?(?:figure|table)|tabular[xy]?|equation|align|gather|multline|eqnarray|displaymath"
    r"|algorithm|lstlisting|verbatim|tikzpicture|thebibliography|keywords?)\*?"
)
_HEADING = "\ufdd3"  # a non-character, before a heading's level


def read_latex(project: Project) -> Article:
    name, source = project.name, project.source
    preamble, begins, body = source.partition(r"\begin{document}")
    body = body.partition(r"\end{document}")[0] if begins else preamble
    printer = _Printer(_label_numbers(body), project)
    try:
        titled = re.search(r"\\title(?![a-zA-Z])", source)
        title = printer.argument(printer.parse(source[titled.start() :][:2000])[0], 2) if titled else ""
        text = printer.nodelist_to_text(printer.parse(body))
    except (AttributeError, IndexError, KeyError, RecursionError, TypeError, latexwalker.LatexWalkerError) as error:
        raise InputError(f"{name}: its LaTeX can't be read: {first_line(error)}") from error
    article = typed_article(name, _blocks(text), " ".join(title.split()))
    command = next(iter(printer.commands.most_common(1)), ("cite",))[0]
    return replace(
        article,
        references=project.references,
        mark_style=replace(LATEX, opening=f"~\\{command}{{"),
        skipped=(*project.skipped, *article.skipped),
    )


def _blocks(text: str) -> Iterator[Block]:
    for paragraph in re.split(r"\n\s*\n", text):
        heading = re.match(rf"\s*{_HEADING}(\d+) ", paragraph)
        yield Block(paragraph[heading.end() :], int(heading[1])) if heading else Block(paragraph)


def _label_numbers(body: str) -> dict[str, str]:
    """Each label takes the number of the last figure, table, equation or section before it."""
    counts, numbers, last = Counter[str](), {}, "section"
    for found in re.finditer(r"\\begin\{(figure|table|equation)|\\(section)\{|\\label\{([^{}]*)\}", body):
        if found[3] is None:
            last = found[1] or found[2]
            counts[last] += 1
        else:
            numbers[found[3]] = str(counts[last])
    return numbers


class _Printer(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def __init__(self, numbers: dict[str, str], project: Project) -> None:
        super().__init__()
        self.numbers = numbers
        self.authors = {entry.key: entry.authors for entry in project.references}
        self.commands = Counter[str]()
        arguments = {name: spec for name, (spec, _) in _PRINTS.items()} | dict.fromkeys(_HEADINGS, "*[{")
        arguments |= dict.fromkeys((*_IN_BRACKETS, *_IN_TEXT), "*[[{")
        arguments |= dict.fromkeys((*_LINKS, "textsuperscript", "abstract"), "{")
        self.grammar = latexwalker.get_default_latex_context_db()
        specs = [macrospec.MacroSpec(name, spec) for name, spec in arguments.items()]
        self.grammar.add_context_category("manuscript", macros=specs, prepend=True)

    def parse(self, source: str) -> Any:
        return latexwalker.LatexWalker(source, self.grammar, tolerant_parsing=True).get_latex_nodes()[0]

    def argument(self, node: Any, place: int) -> str:
        found = node.nodeargd.argnlist[place] if node.nodeargd and node.nodeargd.argnlist else None
        return "" if found is None else str(self.nodelist_to_text([found]))

    def macro_node_to_text(self, node: Any) -> str:
        name: str = node.macroname
        if name in _HEADINGS:
            return f"\n\n{_HEADING}{_HEADINGS[name]} {' '.join(self.argument(node, 2).split())}\n\n"
        if name == "abstract":
            return _abstract(self.argument(node, 0))
        if name in (*_IN_BRACKETS, *_IN_TEXT):
            return self._citation(name, self.argument(node, 3).replace(",", " ").split())
        if name in _LINKS:
            return self.numbers.get(self.argument(node, 0), "?")
        if name == "textsuperscript":
            return superscript(node.parsing_state.s[max(node.pos - 1, 0) : node.pos], self.argument(node, 0))
        if name in _PRINTS:
            return " ".join(self.argument(node, place) for place in _PRINTS[name][1]) + "\n\n" * (name == "item")
        return _SIGNS.get(name) or str(super().macro_node_to_text(node))

    def environment_node_to_text(self, node: Any) -> str:
        if _NOT_PROSE.fullmatch(node.environmentname):
            return " "
        text = str(self.nodelist_to_text(node.nodelist))
        return _abstract(text) if node.environmentname == "abstract" else text

    def math_node_to_text(self, node: Any) -> str:
        if node.displaytype == "display":
            return " "
        return tex_formula("".join(child.latex_verbatim() for child in node.nodelist))

    def _citation(self, command: str, keys: list[str]) -> str:
        if command in _IN_BRACKETS:
            self.commands[command.lower()] += 1
            return flag(keys)
        self.commands["citep" if command.lower() == "citet" else "parencite"] += 0
        names = self.authors.get(keys[0] if keys else "") or ("Others",)
        return flag(keys, " and ".join(names) if len(names) < 3 else f"{names[0]} et al.")


def _abstract(text: str) -> str:
    return f"\n\n{_HEADING}2 Abstract\n\n{text}\n\n"
