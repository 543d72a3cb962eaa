import articles
import pytest

from biodraft.documents import sections
from biodraft.documents.files import ARTICLE_SUFFIXES, iter_files
from biodraft.documents.reading import parse_article, read_manuscript

REFERENCES = "".join(f'<ref id="r{number}"/>' for number in range(1, 6))
TEXT = {"Methods": ["We gave IL-1β to mice.", "They slept."], "Results": ["It rose 2.5-fold."]}
MARKDOWN = "# A trial\n\n## Methods\n\nWe gave *IL-1β* to\nmice. They slept.\n\n## Results\n\nIt rose 2.5-fold.\n"
PLAIN = "Methods\nWe gave IL-1β to\nmice. They slept.\nResults\n\n    It rose 2.5-fold.\n"
PAGE = (
    '<!DOCTYPE html><html><h1>A trial</h1><section data-title="Methods"><h2>Methods</h2><p>We gave IL-1β to mice<sup>'
    '<a href="/a#ref-CR1">1</a></sup>. They slept.</p></section><section data-title="Inline Recommendations"><p>Read '
    'more.</p></section><section data-title="Results"><h2>Results</h2><p>It rose 2.5-fold.</p></section></html>'
)
JATS = (
    "<pmc-articleset><article><body><sec><title>Methods</title><p>We gave IL-1β <fig><caption>No.</caption></fig>to "
    "mice. They slept.</p></sec><sec><title>Results</title><p>It rose 2.5-fold.</p></sec></body><sub-article><body>"
    "<p>A review.</p></body></sub-article></article></pmc-articleset>"
)


def xref(number, label=None):
    return f'<xref ref-type="bibr" rid="r{number}">{label or number}</xref>'


@pytest.mark.parametrize(
    "content",
    [
        *(text.encode() for text in (MARKDOWN, PLAIN, PAGE, JATS)),
        MARKDOWN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
    ],
)
def test_every_format_gives_the_same_sentences(content, tmp_path):
    (tmp_path / "draft").write_bytes(content)
    read = read_manuscript(tmp_path / "draft")
    assert {section.heading: [each.text for each in section.sentences] for section in read.sections} == TEXT


@pytest.mark.parametrize(
    ("paragraph", "text", "marks"),
    [
        (f"It grows [{xref(1)}–{xref(3)}].", "It grows.", [["r1", "r2", "r3"]]),
        (f"It grows<sup>{xref(2, '2-4')}</sup>.", "It grows.", [["r2", "r3", "r4"]]),
        (f"It grows.<sup>{xref(1)},{xref(5)}</sup> Not so here.", "It grows.", [["r1", "r5"]]),
        (f"It grows ({xref(1, 'Li, 2001')}; {xref(2, 'Ng, 2002')}).", "It grows.", [["r1", "r2"]]),
        (f"It grows [{xref(1)}] and dies [{xref(2)}].", "It grows and dies.", [["r1"], ["r2"]]),
    ],
)
def test_citation_marks(paragraph, text, marks):
    content = f"<article><body><p>{paragraph}</p></body><back>{REFERENCES}</back></article>"
    first = parse_article("a.xml", content.encode()).sections[0].sentences[0]
    assert (first.text, list(map(list, first.marks))) == (text, marks)


def test_the_body_has_no_introduction_or_conclusion():
    article = parse_article("a.xml", articles.jats(1))
    assert [section.heading for section in sections.body(article)] == ["Methods", "Results", "Discussion"]
    assert sections.introduction(article)[-1].text == articles.objective(1)


def test_real_articles_of_every_markup_have_a_body(shared_data):
    archives = [shared_data / "articles" / name for name in ("jats-original.tar.xz", "nature-html.tar.xz")]
    read = [parse_article(*file) for file in iter_files(archives, ARTICLE_SUFFIXES)]
    assert len(read) == 166
    assert sum(bool(article.title and sections.body(article)) for article in read) >= 160
