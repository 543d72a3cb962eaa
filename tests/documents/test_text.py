import pytest

from biodraft.documents.abbreviations import find_abbreviations
from biodraft.documents.preparation import prepare_text
from biodraft.documents.report_sections import split_report
from biodraft.documents.sections import role
from biodraft.documents.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Okafor et al. (2019) saw this in Fig. 3.", 1),
        ("It activates protein kinase C. The effect was small.", 2),
        ("We grew E. coli for 5 min. at 37 degrees. Then we stopped.", 2),
        ("It rose 2.5-fold (see Fig. 2. for more). It then fell.", 2),
    ],
)
def test_sentences(text, count):
    assert len(split_sentences(text)) == count


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "the insulin receptor (IR) binds the leptin receptor (LR)",
            {"IR": "insulin receptor", "LR": "leptin receptor"},
        ),
        ("in alpine meadows (Aman et al., 2004)", {}),
        ("as in (iii) above", {}),
    ],
)
def test_abbreviations(text, found):
    assert {short: long for short, long in find_abbreviations([text]).items() if short.isupper()} == found


@pytest.mark.parametrize(
    ("written", "prepared"),
    [
        ("See https://example.org/a for MORE.", "see for more ."),
        (f"The {'acgt' * 12} primer", "the primer"),
        ("IL-1β and α cells", "il 0 and cells"),
        ("A vitamin D dose", "vitamin dose"),
        ("Cells (n = 4 (or 5)) grew", "cells grew"),
        ("As Fig. 2 and Li et al. show, i.e. twice.", "as fig 0 and li et al show ie twice ."),
        ("Aged 10-79 years, 2.5 mg of HDAC5", "aged 0 years 0 mg of hdac5"),
        ("The IR fell", "the insulin receptor fell"),
    ],
)
def test_each_rule_of_the_thesis(written, prepared):
    assert prepare_text(written, {"IR": "insulin receptor"}) == prepared


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("2. MATERIALS AND METHODS", "methods"),
        ("Patients and methods", "methods"),
        ("Results and discussion", "results"),
        ("Background", "introduction"),
        ("Main", "introduction"),
        ("Concluding remarks", "removed"),
        ("Data availability", "removed"),
        ("A model of the hinge", "other"),
    ],
)
def test_section_roles(heading, expected):
    assert role(heading) == expected


@pytest.mark.parametrize(
    "report",
    [
        "FINDINGS: Clear lungs. IMPRESSION: Normal.",
        "History: pneumonia?\r\nFindings\r\nClear lungs.\r\n\r\nConclusion\r\nNormal.",
        "Clear lungs. Impression: Normal.\nElectronically signed by: A. Reader",
        "IMPRESSION: Normal.\nCOMPARISON: None.\n\nClear lungs.",
    ],
)
def test_a_report_is_split_by_its_headings(report):
    assert split_report(report) == ("Clear lungs.", "Normal.")


def test_a_word_in_a_sentence_is_no_heading():
    report = "Stable since the last study: no effusion. These findings\nare old."
    assert split_report(report) == (" ".join(report.split()), "")
