import zlib

import manuscripts
import pytest

from biodraft import InputError
from biodraft.documents.article import Reference
from biodraft.documents.mark_style import Marker, as_pasted
from biodraft.documents.reading import parse_manuscript, read_manuscript

OKAFOR = Reference("okafor2019", "Vitamin D lowers IL-6 in older adults", authors=("Okafor", "Li", "Ng"), year="2019")
LI = Reference("li2020", "Sunlight and inflammation in night workers", authors=("Li",), year="2020")
FULL_WIDTH = str.maketrans({"(": "（", ")": "）", "%": "％"})
FILES = {
    "a.md": lambda: manuscripts.markdown().encode(),
    "a.txt": lambda: manuscripts.plain().encode(),
    "a.xml": lambda: manuscripts.jats().encode(),
    "a.html": lambda: manuscripts.nature_page().encode(),
    "styles.docx": manuscripts.word,
    "bold.docx": lambda: manuscripts.word(styled=False),
    "a.pdf": manuscripts.pdf,
    "overleaf.zip": lambda: manuscripts.zipped({f"p/{name}": text for name, text in manuscripts.latex_files().items()}),
    "bom-crlf.md": lambda: manuscripts.markdown().replace("\n", "\r\n").encode("utf-8-sig"),
    "no-break-spaces.md": lambda: manuscripts.markdown().replace("# ", "#\u00a0").encode(),
    "utf16.txt": lambda: manuscripts.plain().encode("utf-16"),
    "utf16.html": lambda: manuscripts.nature_page().encode("utf-16"),
    "shift-jis.txt": lambda: manuscripts.plain().replace("We gave", "ここは後で確認する。We gave").encode("cp932"),
    "full-width.txt": lambda: manuscripts.plain().translate(FULL_WIDTH).replace(". ", "．").encode(),
    "notes.md": lambda: manuscripts.markdown().replace("Half", "Hier fehlt noch die Dosis. (要確認) Half").encode(),
}


def sentences(article):
    return {section.heading: [each.text for each in section.sentences] for section in article.sections}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_sentences(name):
    article = parse_manuscript(name, FILES[name]())
    assert (article.title, sentences(article)) == (manuscripts.TITLE, manuscripts.SENTENCES)
    assert sum(bool(each.marks) for section in article.sections for each in section.sentences) == 2


def test_windows_1252():
    text = manuscripts.plain().replace("IL-1β", "Naïve “µ” IL-1")
    assert sentences(parse_manuscript("a", text.encode("cp1252"))) == sentences(parse_manuscript("a", text.encode()))


def test_notes_in_another_language_are_named():
    skipped = parse_manuscript("notes.md", FILES["notes.md"]()).skipped
    assert skipped == ("not English: (要確認)", "not English: Hier fehlt noch die Dosis.")


@pytest.mark.parametrize("given", ["", "main.tex"])
def test_a_latex_project_brings_its_bibliography(given, tmp_path):
    article = read_manuscript(manuscripts.latex_folder(tmp_path) / given)
    assert sentences(article) == manuscripts.SENTENCES
    assert [entry.key for entry in article.references] == ["okafor2019", "li2020", "bare"]


@pytest.mark.parametrize("target", ["../outside", "{outside}", "link"])
def test_an_input_stays_inside_the_manuscripts_folder(target, tmp_path):
    (tmp_path / "outside.tex").write_text("This is a private note.")
    folder = manuscripts.latex_folder(tmp_path / "paper")
    (folder / "link.tex").symlink_to(tmp_path / "outside.tex")
    with (folder / "parts" / "methods.tex").open("a") as file:
        file.write(f"\\input{{{target.format(outside=tmp_path / 'outside')}}}")
    article = read_manuscript(folder)
    assert sentences(article) == manuscripts.SENTENCES
    assert article.skipped[0].startswith("not in the manuscript's folder")


def test_a_structured_abstract_is_not_the_methods():
    abstract = "Abstract\n\nMethods\n\nWe dosed mice.\n\nResults\n\nIt rose.\n\n2. MAT"
    article = parse_manuscript("a", manuscripts.plain().replace("2. MAT", abstract).encode())
    assert (article.abstract, sentences(article)) == ("We dosed mice. It rose.", manuscripts.SENTENCES)


LISTED = "\n\nReferences\n\n1. Ng C. Another paper. 2001.\n2. Okafor A. Vitamin D lowers IL-6 in older adults. 2019.\n"


@pytest.mark.parametrize(
    ("name", "content", "one", "both"),
    [
        ("overleaf.zip", None, r"By 3\%~\citep{okafor2019}.", r"~\citep{okafor2019,li2020}"),
        ("a.md", None, "By 3% [@okafor2019].", " [@okafor2019; @li2020]"),
        ("a.md", manuscripts.markdown(""), "By 3% [@okafor2019].", " [@okafor2019; @li2020]"),
        ("a.pdf", None, "By 3% (Okafor et al. 2019).", " (Okafor et al. 2019; Li 2020)"),
        ("a.txt", manuscripts.plain(""), "By 3% (Okafor et al., 2019).", " (Okafor et al., 2019; Li, 2020)"),
        ("a.txt", manuscripts.plain(" [1, 4-6]"), "By 3% [7].", " [7, 8]"),
        ("a.txt", manuscripts.plain() + LISTED, "By 3% [2].", " [2, 3]"),
        ("a.xml", None, "By 3% [2].", " [2, 3]"),
        ("bold.docx", None, "By 3%³.", "³˒⁴"),
    ],
)
def test_a_new_mark_has_the_manuscripts_style(name, content, one, both):
    article = parse_manuscript(name, content.encode() if content else FILES[name]())
    marker = Marker(article, [OKAFOR, LI])
    assert as_pasted("By 3%.", article.mark_style, marker.mark([OKAFOR])) == one
    assert marker.mark([OKAFOR, LI]) == both


def bomb_pdf():
    packer = zlib.compressobj(1)
    return b"%PDF-1.4\nstream\n" + b"".join(packer.compress(bytes(10**7)) for _ in range(52)) + packer.flush()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"<article><body>", "not well-formed"),
        (lambda: b"<book/>", "not a JATS article"),
        (lambda: b'<!DOCTYPE article [<!ENTITY a "aaa">]><article>&a;</article>', "entities are not expanded"),
        (lambda: b"%PDF-1.7", "damaged"),
        (lambda: manuscripts.pdf(scanned=True), "scanned"),
        (bomb_pdf, "unpacks to over"),
        (lambda: manuscripts.word()[:3000], "cannot be read"),
        (lambda: manuscripts.zipped({"[Content_Types].xml": " " * 60_000_000}), "unpacks to 60 MB"),
        (lambda: manuscripts.zipped({"[Content_Types].xml": "<a/>"}), "not a whole Word document"),
        (lambda: manuscripts.zipped({"notes.txt": "a"}), "no LaTeX file"),
        (lambda: manuscripts.zipped({"a.tex": r"\documentclass{a}\input{a}"}), "include each other"),
        (lambda: (r"\section{A}\def\a{" + r"\a" * 900 + r"}\a").encode(), "grows past"),
        (lambda: b"\xd0\xcf\x11\xe0", "old Word file"),
        (lambda: b"word " * 1_100_000, "over 5 MB"),
        (lambda: ("マウスにビタミンDを投与した。" * 30).encode(), "not English"),
        (lambda: ("Die Mäuse wurden mit Vitamin D behandelt und gewogen. " * 9).encode(), "not English"),
    ],
)
def test_a_bad_manuscript_names_its_cause(content, cause):
    with pytest.raises(InputError, match=f"^draft.*{cause}"):
        parse_manuscript("draft", content())
