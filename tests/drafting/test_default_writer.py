"""The bundled writer, as a user meets it."""

import json
import re

import manuscripts
import pytest

import biodraft
from biodraft.drafting.examples import EXAMPLE_MANUSCRIPT, EXAMPLE_REFERENCE
from biodraft.modeling.writer.rules import copies_from


@pytest.fixture
def project(tmp_path):
    return manuscripts.latex_folder(tmp_path)


def test_objectives_differ_and_show_their_evidence(cli):
    status, out, _ = cli("objective", "--example", "--json")
    candidates = json.loads(out)["candidates"]
    assert (status, len({each["text"] for each in candidates})) == (0, 3)
    first = candidates[0]
    assert (first["text"][0].isupper(), "walk" in first["text"], first["unsupported"]) == (True, True, [])
    assert first["evidence"]
    assert all(sentence in EXAMPLE_MANUSCRIPT.read_text(encoding="utf-8") for sentence in first["evidence"])


def test_another_manuscript_gets_another_objective(tmp_path):
    (tmp_path / "draft.docx").write_bytes(manuscripts.word())
    (candidate,) = biodraft.objective(tmp_path / "draft.docx", n=1).candidates
    assert ("vitamin D" in candidate.text, "walk" in candidate.text) == (True, False)


def test_every_entry_is_cited_in_the_manuscripts_style(project, cli):
    status, out, _ = cli("cite", project / "main.tex", "--all", "--offline", "--json")
    okafor, li, bare = map(json.loads, out.splitlines())
    assert (status, bare["error"].startswith("bare: has no abstract")) == (2, True)
    for citation in (okafor, li):
        for text in (each["text"] for each in citation["candidates"]):
            assert text.endswith(f"~\\citep{{{citation['reference']}}}.")
            assert not re.search(r"\b(?:[Ww]e|[Oo]ur)\b|(?<!\\)%", text)
            assert not copies_from(text, [manuscripts.BIB])
    assert "night workers" in li["candidates"][0]["text"]


def test_about_chooses_the_result():
    def first(about):
        (citation,) = biodraft.cite(EXAMPLE_MANUSCRIPT, EXAMPLE_REFERENCE, about=about, n=1)
        return citation.error or citation.candidates[0].text.lower()

    assert "sleep" in first("sleep duration")
    assert "sympathetic" in first("sympathetic nerves")
    assert "none of the words of 'penguins'" in first("penguins")


def test_together_cites_all_in_one_sentence(project):
    (citation,) = biodraft.cite(project, ["okafor2019", "li2020"], together=True, n=1)
    (candidate,) = citation.candidates
    assert candidate.text.endswith(r"~\citep{okafor2019,li2020}.")
    assert not re.match(r"An? \w+ study", candidate.text)
    assert [
        "arthritis" in candidate.evidence[0] or "IL-6" in candidate.evidence[0],
        "orkers" in candidate.evidence[1],
    ] == [True] * 2


def test_the_writers_own_sentence_is_checked(project, cli):
    sentence = r"Vitamin D raised serum IL-6 by 40\% in older adults~\cite{okafor2019}."
    status, out, _ = cli("cite", project, "--ref", "okafor2019", "--check", sentence)
    assert status == 0
    assert out.splitlines()[1] == f"1. {sentence}"
    assert all(flag in out for flag in ("Not in the sources: 40\n", 'says "raised" where the source says "lowered"'))


@pytest.mark.parametrize(("year", "unsupported"), [("2019", ()), ("2021", ("2021",))])
def test_the_cited_authors_and_year_need_no_evidence(year, unsupported, project):
    (citation,) = biodraft.cite(
        project, "okafor2019", check=f"Okafor et al. ({year}) found that vitamin D lowered IL-6."
    )
    assert citation.candidates[0].unsupported == unsupported


def test_show_sections_says_what_was_left_out(tmp_path, cli):
    (tmp_path / "a.md").write_text(
        manuscripts.markdown() + "\n要確認です。\n\n## Conclusions\n\nIt works.\n", encoding="utf-8"
    )
    assert cli("objective", tmp_path / "a.md", "--show-sections")[1].splitlines() == [
        "read      2. MATERIALS AND METHODS (3 sentences)",
        "read      Results and discussion (5 sentences)",
        "left out  Conclusions (1 sentence)",
        "left out  its title",
        "left out  not English: 要確認です.",
    ]
    assert "too short: the chosen sections hold 3" in cli("objective", tmp_path / "a.md", "--sections", "methods")[2]
