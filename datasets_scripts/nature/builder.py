"""The Nature builder: a dataset for each task, with `basic` and the thesis's four variants as configs."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import datasets

from biodraft.datasets_scripts.nature.configs import BASIC, CONFIGS, EXTRA, IDS_FILE, TASKS, VARIANTS, Options
from biodraft.datasets_scripts.nature.corpus import Corpus
from biodraft.datasets_scripts.nature.extractor import Extractor
from biodraft.datasets_scripts.nature.rows import ExtraRows, Rows, features
from biodraft.datasets_scripts.nature.sources import Source
from biodraft.datasets_scripts.nature.tally import Tally
from biodraft.datasets_scripts.storage import SPLITS, write_dataset
from biodraft.datasets_scripts.workspace import workspace
from biodraft.documents.abbreviations import require_corpus_extra
from biodraft.documents.errors import InputError
from biodraft.documents.folders import check_vacant, replacing

Sizes = dict[str, dict[str, int]]  # rows, by config and split


@dataclass(frozen=True)
class Summary:
    tally: Tally
    sizes: dict[str, Sizes]  # by task


class Nature(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    DEFAULT_WRITER_BATCH_SIZE = 200
    BUILDER_CONFIGS: ClassVar = [datasets.BuilderConfig(name, description=text) for name, text in CONFIGS.items()]

    def __init__(self, rows: Rows | ExtraRows, task: str, **kwargs: Any) -> None:
        self.rows, self.task = rows, task
        super().__init__(dataset_name=task, **kwargs)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=features(self.task, self.config.name))

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, {"split": split}) for split in SPLITS if split in self.rows.paper_ids]

    def _generate_examples(self, split: str) -> Iterator[tuple[str, dict[str, Any]]]:
        for row in self.rows.of_split(split):
            yield row["id"], row


def build(out: Path, source: Source, options: Options, overwrite: bool = False) -> Summary:
    """Write `out`/objective, `out`/citation, `out`/extra and the list of the articles' ids."""
    check_vacant(out, overwrite, IDS_FILE)
    if chosen_variants := [config for config in options.configs if config in VARIANTS]:
        require_corpus_extra()
    extractor = Extractor(options.extractor)
    with workspace(out) as work:
        corpus = Corpus(work, options.num_proc)
        corpus.read(source)
        corpus.find_objectives(extractor)
        corpus.find_abstracts(options.pubmed)
        if not corpus.papers:
            print(corpus.tally, file=sys.stderr)
            raise InputError(f"{out}: nothing to write: none of the {len(corpus.article_ids)} articles gave a row")
        if chosen_variants:
            corpus.prepare_variants(chosen_variants, options.variant_limit)
        with replacing(out) as folder:
            sizes = {task: _write_task(folder / task, corpus, options) for task in TASKS}
            if BASIC in options.configs and corpus.training_papers:
                _write_extra(folder / EXTRA, corpus)
            (folder / IDS_FILE).write_text("".join(f"{each}\n" for each in corpus.article_ids), encoding="utf-8")
    return Summary(corpus.tally, sizes)


def _write_task(folder: Path, corpus: Corpus, options: Options) -> Sizes:
    task, configs, files = folder.name, {}, []
    for config in CONFIGS:
        if config in options.configs and (rows := Rows(corpus, task, config)).paper_ids:
            configs[config] = _generated(rows, task, config, corpus.folder)
    if not configs:
        print(f"warning: no row passed the filters of the {task} task, so it is left out", file=sys.stderr)
        return {}
    if corpus.tokenizer:
        files.append(corpus.folder / "tokenizer.json")
        corpus.tokenizer.save(str(files[0]))
    sizes = {name: {split: len(splits.get(split, ())) for split in SPLITS} for name, splits in configs.items()}
    metadata = {"pretty_name": f"Nature {task} sentences", "language": "en", "task_categories": ["summarization"]}
    write_dataset(folder, configs, _card(task, sizes), metadata, files)
    return sizes


def _write_extra(folder: Path, corpus: Corpus) -> None:
    card = """# More to learn from

A row for each training paper of the objective and citation datasets: its title, abstract and body, and each sentence
outside its Methods that cites, with the titles of the cited works and their abstracts where those were found. No
held-out paper is among the cited works. Built with `biodraft data nature`. Each article keeps its own licence.
"""
    splits = _generated(ExtraRows(corpus), EXTRA, BASIC, corpus.folder)
    write_dataset(folder, {BASIC: splits}, card, {"pretty_name": "Nature training papers", "language": "en"})


def _generated(rows: Rows | ExtraRows, task: str, config: str, work: Path) -> datasets.DatasetDict:
    builder = Nature(rows, task, config_name=config, cache_dir=str(work / task))
    builder.download_and_prepare()
    return builder.as_dataset()


def _card(task: str, sizes: Mapping[str, Mapping[str, int]]) -> str:
    rows = "\n".join(f"| `{name}` | {CONFIGS[name]} | {' / '.join(map(str, sizes[name].values()))} |" for name in sizes)
    return f"""# Nature {task} sentences

The {task} sentences of papers' introductions, each with the text that it is to be written from, by the method of Maeno
(2021), chapter 4. Built with `biodraft data nature`. Each article keeps its own licence.

| config | its input | train / validation / test |
|---|---|---|
{rows}

**`high_similarity` and `high_score` look at the answer** when they choose the input. A score on their test rows is not
what a writer gets, since a writer doesn't have the sentence yet: score on `high_average_probability` or `basic`.

`target` is as written. A variant's `source` and `prepared_target` are prepared by section 4.2, and `tokenizer.json` is
the BPE that counted their subwords. Papers are split 80/10/10 by a hash of their id, the same in both tasks.
"""
