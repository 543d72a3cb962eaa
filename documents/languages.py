"""Telling a manuscript's English from the notes that its author left in another language."""

import re

NOT_ENGLISH = "its text is not English, the only language that drafts are made from"

# Cyrillic, Hebrew and Arabic, the scripts of South Asia and Thai, then Chinese, Japanese and Korean.
_SCRIPT = "[\u0400-\u06ff\u0900-\u0e7f\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f]"
_NOTE = re.compile(
    rf"(?:[(\[【「※] ?)?(?:\b[A-Za-z\d-]{{1,20}}?)?{_SCRIPT}(?:[^.!?()]{{0,20}}?{_SCRIPT})+[.!?:]? ?[)\]】」]?"
)
_ENGLISH_WORDS = """
    a after all an and are as at be between by each for from had has have in is it no not of on or our than that the
    these this to was we were which with
"""
# The commonest words of German, French, Spanish, Portuguese, Italian, Dutch, Swedish, Polish, Turkish and Indonesian.
_OTHER_WORDS = """
    aber auch das der die ein eine für hier ist mit muss nicht noch oder sind und von wir wurde wurden zu avec cette
    dans des du est faut la le les nous pas pour que qui sont sur une aquí con del el en esta este falta fueron las los
    para por se una com da dos foi foram não os uma che della di gli il sono een het niet nog zijn att och är det jest
    nie się bir bu için ve ile dan dengan ini untuk yang
"""
_ENGLISH, _OTHER = frozenset(_ENGLISH_WORDS.split()), frozenset(_OTHER_WORDS.split())
_MIN_ENGLISH_SHARE = 0.1  # a paper has about a third


def without_other_scripts(paragraph: str) -> tuple[str, list[str]]:
    """The paragraph without its notes, and the notes."""
    if not re.search(_SCRIPT, paragraph):
        return paragraph, []
    return _NOTE.sub(" ", paragraph), _NOTE.findall(paragraph)


def is_note(sentence: str) -> bool:
    """Whether a sentence in the Latin alphabet is in another language."""
    words = re.findall(r"[^\W\d]+", sentence)
    other = sum(word in _OTHER for word in [words[0].lower(), *words[1:]]) if words else 0
    return other > 1 and other > 2 * sum(word.lower() in _ENGLISH for word in words)


def is_english(text: str) -> bool:
    words = re.findall(rf"{_SCRIPT}|[^\W\d]+", text.lower())
    english = sum(word in _ENGLISH for word in words)
    return english >= _MIN_ENGLISH_SHARE * len(words) and english >= sum(word in _OTHER for word in words)
