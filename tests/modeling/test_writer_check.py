import pytest

from biodraft.documents.article import Article, Reference
from biodraft.drafting.jobs import Job, Manuscript
from biodraft.drafting.writers import checked
from biodraft.modeling.writer.rules import copies_from, is_well_formed, speaks_as_author
from biodraft.modeling.writer.words import content_keys

RESULT = "Metformin lowered serum IL-6 by 2.5-fold in obese mice after 12 weeks."
NO_RESULT = "Body weight did not differ between the groups, but sleep was longer with metformin."
ABSTRACT = f"We tested whether metformin changes body weight. We housed 40 mice in 8 cages. {RESULT} {NO_RESULT}"


def check(sentence):
    return checked(sentence, Job(Manuscript(Article(""), ()), (Reference(abstract=ABSTRACT),)))


@pytest.mark.parametrize(
    ("sentence", "unsupported", "conflicts"),
    [
        ("A previous study showed that metformin reduces IL6 in obese mice within twelve weeks.", (), ()),
        ("There was no difference in body weight between the groups.", (), ()),
        ("Metformin lowered serum IL-8 by 3.5-fold in obese rats.", ("IL-8", "3.5", "rats"), ()),
        ("Aspirin lowered serum IL-6 in obese mice after 8 weeks.", ("Aspirin", "8"), ()),
        ("Metformin raised serum IL-6 in obese mice.", (), ('says "raised" where the source says "lowered"',)),
        ("Sleep was shorter with metformin.", (), ('says "shorter" where the source says "longer"',)),
        ("Metformin did not lower serum IL-6 in obese mice.", (), ('says "not" where the source does not',)),
        ("Body weight differed between the groups.", (), ('leaves out the source\'s "not"',)),
    ],
)
def test_what_the_check_flags(sentence, unsupported, conflicts):
    found = check(sentence)
    assert (found.unsupported, found.conflicts) == (unsupported, conflicts)


def test_evidence_is_the_fewest_sentences_that_hold_the_words():
    assert check("Metformin lowered IL-6 in obese mice.").evidence == (RESULT,)
    assert check("Metformin lowered serum IL-6 in obese mice, but sleep was longer.").evidence == (RESULT, NO_RESULT)
    assert (check("Penguins swim.").evidence, check("Penguins swim.").support) == ((), 0)


@pytest.mark.parametrize(
    ("first", "second"),
    [("tumours", "tumor"), ("haemoglobin", "hemoglobin"), ("RCTs", "RCT"), ("mice", "mouse"), ("1,200", "1200")],
)
def test_two_spellings_are_one_word(first, second):
    assert content_keys(first) == content_keys(second) != set()


def test_ten_words_may_be_copied_and_eleven_may_not():
    source = "One two three four five six, seven eight nine ten eleven twelve."
    assert not copies_from("So two three four five six seven eight nine ten eleven.", [source])
    assert copies_from("So two three four five six seven eight nine ten eleven Twelve.", [source])


@pytest.mark.parametrize(
    ("sentence", "as_author"),
    [
        ("We saw it.", True),
        ("In our hands it fell.", True),
        ("This pilot trial saw it.", True),
        ("A US trial saw it.", False),
    ],
)
def test_speaking_as_the_author(sentence, as_author):
    assert speaks_as_author(sentence) == as_author


@pytest.mark.parametrize(
    "sentence",
    [RESULT[:-1], RESULT.replace("obese", "obese and obese"), RESULT.replace("by", "(by"), f"Li et al. saw {RESULT}"],
)
def test_a_malformed_sentence_is_no_candidate(sentence):
    assert (is_well_formed(RESULT), is_well_formed(sentence)) == (True, False)
