"""One made-up manuscript, as each kind of file that writers have."""

import io
import textwrap
import zipfile
from pathlib import Path

import docx
import matplotlib
from fpdf import FPDF

TITLE = "Vitamin D and inflammation in mice"
# "@" stands where the sentence cites.
SECTIONS = {
    "2. MATERIALS AND METHODS": [
        "We gave vitamin D to 40 mice for 12 weeks, as in an earlier dose-finding study of inflammation@.",
        "The insulin receptor (IR) and protein kinase C were measured in the liver of each mouse.",
        "Half of the mice were kept in the dark, and the others were kept under ultraviolet lamps.",
    ],
    "Results and discussion": [
        "IL-1β rose 2.5-fold with vitamin D.",
        "It activates protein kinase C.",
        "The effect was small in 10% of the mice, and others have seen the same in rats@.",
        "We saw this in Fig. 1.",
        "Body weight did not differ between the two groups of mice.",
    ],
}
SUBHEADING = "Animals and their diet"
CAPTION = "Figure 1. Levels of the cytokine in each of the groups."
SENTENCES = {heading: [each.replace("@", "") for each in sentences] for heading, sentences in SECTIONS.items()}
BIB = """@article{okafor2019, author = {Okafor, A. and Li, B. and Ng, C.}, year = {2019},
  title = {Vitamin {D} lowers {IL-6} in older adults with arthritis},
  abstract = {We gave vitamin D or placebo to 80 older adults with arthritis. Vitamin D lowered serum IL-6 by 30%
  after six months. Joint pain did not improve with vitamin D. Sleep was longer in the treated group. Vitamin D may
  reduce inflammation in older adults with arthritis.}}
@article{li2020, author = {Li, B.}, year = {2020}, title = {Sunlight and inflammation in night workers},
  abstract = {We followed 300 night workers for two years. Workers with less sunlight had lower vitamin D and higher
  serum IL-6. Low vitamin D was associated with inflammation in night workers.}}
@misc{bare, title = {A note with no abstract}}
"""


def paragraphs(mark):
    return {heading: " ".join(sentences).replace("@", mark) for heading, sentences in SECTIONS.items()}


def markdown(mark=" [@okafor2019]"):
    (methods, first), (results, second) = paragraphs(mark).items()
    return f"# {TITLE}\n\n## {methods}\n\n### {SUBHEADING}\n\n{first}\n\n{CAPTION}\n\n## {results}\n\n{second}\n"


def plain(mark=" [1]"):
    (methods, first), (results, second) = ((name, textwrap.fill(text, 62)) for name, text in paragraphs(mark).items())
    return f"{TITLE}\n\n{methods}\n\n{SUBHEADING}\n\n{first}\n{results}\n{second}\n"


def jats():
    cited = paragraphs(' [<xref ref-type="bibr" rid="r1">1</xref>]')
    body = "".join(f"<sec><title>{heading}</title><p>{text}</p></sec>" for heading, text in cited.items())
    front = f"<front><article-meta><title-group><article-title>{TITLE}</article-title></title-group></article-meta>"
    return f'<article>{front}</front><body>{body}</body><back><ref id="r1"/></back></article>'


def nature_page():
    cited = paragraphs('<sup><a href="/a#ref-CR1">1</a></sup>')
    body = "".join(
        f'<section data-title="{name}"><h2>{name}</h2><p>{text}</p></section>' for name, text in cited.items()
    )
    return f"<!DOCTYPE html><html><h1>{TITLE}</h1>{body}</html>"


def latex_files():
    escaped = paragraphs(r"~\citep[see][]{okafor2019,li2020}").items()
    (methods, first), (results, second) = (
        (name, text.replace("%", r"\%").replace("IL-1β", r"\il{}").replace("Fig. 1", r"Fig.~\ref{fig:a}"))
        for name, text in escaped
    )
    main = rf"""\documentclass{{article}}
\newcommand{{\il}}{{IL-1$\beta$}}
\newcommand{{\revised}}[2]{{#2}}
\title{{{TITLE}}}
\begin{{document}}
\maketitle
\input{{parts/methods}}
\section{{{results}}} % An old remark. It is gone.
\iffalse An old result was dropped. \fi
\begin{{figure}}\caption{{Not prose.}}\label{{fig:a}}\end{{figure}}
\revised{{Old.}}{{{second}}}\footnote{{Nor is this.}}\deleted{{ Nor this.}}
\begin{{equation}} a = b \end{{equation}}
\bibliography{{refs}}
\end{{document}}"""
    return {
        "main.tex": main,
        "parts/methods.tex": f"\\section*{{{methods}}}\n\\subsection{{{SUBHEADING}}}\n{first}\n",
        "refs.bib": BIB,
        "cover.tex": "\\documentclass{article}\\begin{document}Dear editor.\\end{document}",
    }


def latex_folder(folder):
    for name, text in latex_files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def word(styled=True):
    """With superscript marks and tracked changes. Its headings have Word's styles, or else are only bold."""
    document = docx.Document()

    def heading(text, level):
        if styled:
            document.add_heading(text, level)
        else:
            document.add_paragraph().add_run(text).bold = True

    heading(TITLE, 0)
    for name, text in paragraphs("@").items():
        heading(name, 1)
        heading(SUBHEADING, 2)
        before, after = text.split("@")
        paragraph = document.add_paragraph(before)
        paragraph.add_run("1,2").font.superscript = True
        for tag, words in (("w:del", " and an old claim"), ("w:ins", after)):
            change, run = docx.oxml.OxmlElement(tag), paragraph.add_run(words)._r
            paragraph._p.append(change)
            change.append(run)
        document.add_table(1, 1).cell(0, 0).text = "A table's cell is not prose."
        document.add_paragraph(CAPTION)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def pdf(scanned=False):
    """Narrow, on several pages, with a running head and page numbers."""

    class Manuscript(FPDF):
        def header(self):
            self.set_font("sans", "", 10)
            self.cell(text=f"Submitted manuscript, page {self.page_no()}", new_x="LMARGIN", new_y="NEXT", h=8)

    document = Manuscript(format=(110, 75))
    fonts = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    document.add_font("sans", "", fonts / "DejaVuSans.ttf")
    document.add_font("sans", "B", fonts / "DejaVuSans-Bold.ttf")
    document.add_page()

    def write(text, style="", size=10):
        document.set_font("sans", style, size)
        document.multi_cell(0, 6, text, new_x="LMARGIN", new_y="NEXT")

    if not scanned:
        write(TITLE, "B", 14)
        for name, text in paragraphs(" (Okafor et al. 2019)").items():
            write(name, "B", 12)
            if "METHODS" in name:
                write(SUBHEADING, "B")
            write(text)
    return bytes(document.output())
