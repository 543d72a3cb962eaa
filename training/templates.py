"""Mine the normal report's template by the steps that TMRGM's section 3.3 takes by hand."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from nltk.stem import PorterStemmer
from sklearn.cluster import AgglomerativeClustering

from biodraft.datasets_scripts.nature.embedding import sentence_encoder
from biodraft.modeling.tmrgm.report_text import NUMBER, as_sentence, words

SENTENCES = {"impression": 2, "findings": 4}
SAME_MEANING = 0.25  # the mean cosine distance within which two groups merge
MOST_FORMS = 2_000  # clustering is quadratic, and rarer forms can't change the top ranks

Embed = Callable[[list[str]], Any]


def mine_template(sentences: Sequence[tuple[str, str]], embed: Embed | None = None) -> dict[str, list[str]]:
    """From the section and text of normal reports' sentences: the commonest of each section's commonest meanings."""
    merged = {name: _merged(text for section, text in sentences if section == name) for name in SENTENCES}
    return {name: _by_meaning(counts, embed or _embed)[: SENTENCES[name]] for name, counts in merged.items() if counts}


def _embed(sentences: list[str]) -> Any:
    return sentence_encoder().encode(sentences, show_progress_bar=False)


def _merged(sentences: Iterable[str]) -> Counter[str]:
    """Step 1: sentences that differ only in inflection count as their commonest form."""
    stem = PorterStemmer().stem
    forms: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for sentence, count in Counter(sentences).items():
        if not {"xxxx", NUMBER} & set(words(sentence)):  # a masked word or a measurement is about one patient
            forms[tuple(map(stem, words(sentence)))][as_sentence(sentence)] += count
    return Counter({counts.most_common(1)[0][0]: counts.total() for counts in forms.values()})


def _by_meaning(counts: Counter[str], embed: Embed) -> list[str]:
    """Steps 2 and 4: group the sentences, rank the groups by their total, and name each by its commonest."""
    sentences = [sentence for sentence, _ in counts.most_common(MOST_FORMS)]
    if len(sentences) < 2:
        return sentences
    clustering = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=SAME_MEANING)
    groups = defaultdict(list)
    for sentence, group in zip(sentences, clustering.fit_predict(embed(sentences)), strict=True):
        groups[group].append(sentence)
    return [group[0] for group in sorted(groups.values(), key=lambda group: -sum(map(counts.__getitem__, group)))]
