"""What must hold of any text, tried on a fixed stream of odd ones."""

from contextlib import suppress

import manuscripts
from hypothesis import given, settings
from hypothesis import strategies as st

from biodraft import InputError
from biodraft.documents.bibliography import records_in
from biodraft.documents.marks import cited_sentences, flag, printed_numbers
from biodraft.documents.preparation import prepare_text
from biodraft.documents.radiograph import parse_radiograph
from biodraft.documents.reading import parse_manuscript
from biodraft.documents.sentences import split_sentences, tidy

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
PIECES = [
    *("Methods", "Results", "References", "We gave it to mice", "IL-1β", "et al.", "Fig. 3", "2.5", ". ", ", ", "\n\n"),
    *" \n()[]{}$%\\*^²。\ufdd0",
    *(r"\section{", r"\cite{a}", r"\input{", r"\begin{figure}", r"\newcommand{\a}[2]{#1}", r"\a", r"\title", "# "),
    *("[1-3]", "[@a]", "(Li, 2001)", "確認", "<p>", "</p>", "@article{a,", "TY  - ", "PMID- "),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)
runs = st.lists(st.tuples(st.integers(1, 3), st.integers(0, 4)), min_size=1, max_size=5)


@seeded
@given(texts)
def test_splitting_loses_no_letter_and_tidying_is_done_at_once(text):
    assert "".join(split_sentences(text)).replace(" ", "") == tidy(text).replace(" ", "")
    assert tidy(tidy(text)) == tidy(text)


@seeded
@given(texts)
def test_prepared_text_has_no_capital_or_bare_number(text):
    prepared = prepare_text(text, {})
    assert not any("A" <= letter <= "Z" for letter in prepared)
    assert {word for word in prepared.split() if word.isascii() and word.isdigit()} <= {"0"}


@seeded
@given(runs, st.sampled_from("-–"))
def test_a_range_cites_every_reference_in_it(steps, dash):
    spans, last = [], 0
    for gap, length in steps:
        spans.append((last + gap, last := last + gap + length))
    numbers = [number for first, end in spans for number in range(first, end + 1)]
    order = list(map(str, range(1, last + 1)))

    def printed(show):
        return ",".join(dash.join(map(show, dict.fromkeys(span))) for span in spans)

    assert printed_numbers(printed(str)) == numbers
    (sentence,) = cited_sentences(f"It grows [{printed(lambda number: flag([str(number)], str(number)))}].", order)
    assert (sentence.text, sentence.marks) == ("It grows.", (tuple(map(str, numbers)),))


@seeded
@given(st.sampled_from(["", "\\section{Methods}\n", "<article><body>"]), texts)
def test_any_text_is_read_or_refused_in_one_line(opening, text):
    for read in (parse_manuscript, records_in):
        try:
            read("draft", (opening + text).encode())
        except InputError as error:
            message = str(error)
        else:
            message = "draft"
        assert (message.startswith("draft"), "\n" in message) == (True, False)


FILES = [manuscripts.word(), manuscripts.pdf(), manuscripts.zipped(manuscripts.latex_files())]


@seeded
@given(st.sampled_from(FILES), st.floats(0, 1), st.binary(min_size=1, max_size=8), st.booleans())
def test_a_damaged_file_raises_nothing_but_input_errors(content, where, noise, cut):
    place = int(where * len(content))
    damaged = content[:place] + noise + (b"" if cut else content[place + len(noise) :])
    with suppress(InputError):
        assert parse_manuscript("draft", damaged).id in ("draft", "main.tex", "cover.tex")
    with suppress(InputError):
        assert parse_radiograph("draft", damaged) is None
