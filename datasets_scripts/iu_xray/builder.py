"""The IU X-ray builder, with one config for each split protocol."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar

import datasets

from biodraft.datasets_scripts.iu_xray import sources, splits
from biodraft.datasets_scripts.storage import SPLITS, write_dataset
from biodraft.datasets_scripts.workspace import workspace
from biodraft.datasets_scripts.xray_rows import FEATURES
from biodraft.documents.errors import InputError
from biodraft.documents.folders import check_vacant
from biodraft.metrics.findings import findings_from_tags
from biodraft.metrics.labeller import reads_as_normal, stated_findings
from biodraft.metrics.protocols import PROTOCOLS, rare_word_mask, scored_text

LABELS_FILE = "labels.json"


class IuXray(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    DEFAULT_CONFIG_NAME = "study"
    DEFAULT_WRITER_BATCH_SIZE = 100
    BUILDER_CONFIGS: ClassVar = [
        datasets.BuilderConfig(
            "study",
            description="Every study with text and an image. Test is report number % 5 == 0, and validation is "
            "report number % 10 == 1.",
        ),
        datasets.BuilderConfig(
            "paper",
            description="TMRGM's split, by image. Most held-out images have their own study's report in training.",
        ),
        datasets.BuilderConfig("r2gen", description="R2Gen's split: two views, and Findings only."),
    ]

    def __init__(self, items: list[splits.Item], images: Mapping[str, Path], **kwargs: Any) -> None:
        self.items, self.images = items, images
        super().__init__(**kwargs)
        training = (item.report.findings for item in items if item.split == "train")
        self._mask = rare_word_mask(training) if self.config.name == "r2gen" else str

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=FEATURES)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        filled = {item.split for item in self.items}
        return [datasets.SplitGenerator(split, {"split": split}) for split in SPLITS if split in filled]

    def _generate_examples(self, split: str) -> Iterator[tuple[str, dict[str, Any]]]:
        for item in self.items:
            if item.split == split:
                yield item.id, self._row(item.id, item.report)

    def _row(self, identifier: str, report: sources.Report) -> dict[str, Any]:
        tags = [tag.lower() for tag in report.major]
        return {
            "id": identifier,
            "study_id": f"CXR{report.number}",
            "images": [{"bytes": self.images[image].read_bytes(), "path": None} for image in report.image_ids],
            "image_ids": list(report.image_ids),
            "findings": report.findings,
            "impression": report.impression,
            "reference": self._mask(scored_text(report.findings, report.impression, PROTOCOLS[self.config.name])),
            "labels": splits.labels(report),
            "major": list(report.major),
            # R2Gen's layout has no tags, so there the labeller reads the report.
            "finding_labels": findings_from_tags(tags) if tags else stated_findings(report.findings),
            "normal": tags == ["normal"] if tags else reads_as_normal(report.findings),
        }


def build(
    out: Path, reports: Path | None, images: Path | None, annotation: Path | None = None, overwrite: bool = False
) -> dict[str, dict[str, int]]:
    """Write each config that the sources allow, downloading those not given. Returns each config's counts."""
    check_vacant(out, overwrite, "*/train-*.parquet")
    skipped = []

    def skip(error: InputError) -> None:
        skipped.append(error)
        print(f"skipped {error}", file=sys.stderr)

    r2gen = sources.read_r2gen(annotation) if annotation else []
    if reports is None and not (r2gen and images):  # R2Gen's layout is complete without them
        reports = sources.download("NLMCXR_reports.tgz")
    read = sources.read_reports(reports, skip) if reports else []
    with workspace(out) as work:
        staged = sources.stage_images(images or sources.download("NLMCXR_png.tgz"), work, skip)
        selections = {"study": splits.by_study(read, staged)} if read else {}
        if any(report.automatic for report in read):
            selections["paper"] = splits.by_image(read, staged)
        else:
            print("warning: no `paper` config, since only Open-i's reports have its MTI tags", file=sys.stderr)
        if r2gen:
            selections["r2gen"] = splits.as_r2gen(r2gen, read, staged)
        configs, counts = {}, {"files": {"images read": len(staged), "skipped, unreadable": len(skipped)}}
        for name, selection in selections.items():
            sizes = Counter(item.split for item in selection.items)
            counts[name] = selection.counts | {split: sizes[split] for split in SPLITS}
            if selection.items:
                builder = IuXray(selection.items, staged, config_name=name, cache_dir=str(work.scratch))
                builder.download_and_prepare()
                configs[name] = builder.as_dataset()
        metadata = {"pretty_name": "IU X-ray", "license": "cc-by-nc-nd-4.0", "task_categories": ["image-to-text"]}
        # The paper's label head covers the whole collection's labels, whichever split they fall in.
        labels = work.scratch / LABELS_FILE
        labels.write_text(json.dumps(sorted({name for each in read for name in splits.labels(each)})), encoding="utf-8")
        write_dataset(out, configs, _card(counts), metadata, [labels])
    return counts


def _card(counts: Mapping[str, Mapping[str, int]]) -> str:
    configs = "\n".join(
        f"| `{config.name}` | {config.description} | {' / '.join(str(sizes[split]) for split in SPLITS)} |"
        for config in IuXray.BUILDER_CONFIGS
        if (sizes := counts.get(config.name))
    )
    return f"""# IU X-ray

Chest radiographs and their reports from the Indiana University collection (Demner-Fushman et al. 2016, Open-i), under
CC BY-NC-ND 4.0: not for commercial use, and not to be shared in changed form. Built with `biodraft data iu-xray`.

| config | what it is | train / validation / test |
|---|---|---|
{configs}

`findings` and `impression` are as written, and `reference` is the text that the config's protocol scores. `major` holds
the tags that people coded, `finding_labels` the findings that those mean, and `normal` says whether the only one is
"normal". `labels` are TMRGM's, from MTI's tags.
The configs split the same studies differently, so score a model only on the config that it was trained on.
"""
