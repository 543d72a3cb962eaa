"""What the Hub is told of each kind of model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    title: str
    tag: str  # the Hub's nearest task
    task: str  # our pipeline's
    pipeline: str  # its module and class
    call: str  # an example of its use
    limits: str


_REPORT = {
    "tag": "image-to-text",
    "task": "radiology-report",
    "pipeline": "pipeline_report.ReportPipeline",
    "call": 'print(draft({"images": ["frontal.png", "lateral.png"]})["findings"])',
}
_NO_DEVICE = "It writes research drafts, and is no medical device: never use it for patient care."
_MANUSCRIPT = 'manuscript = open("draft.md", encoding="utf-8").read()\n'

KINDS = {
    "finding_reporter": Kind(
        "A finding reporter for chest X-rays",
        limits=f"{_NO_DEVICE} A finding that it lists as not assessed is never stated, and never ruled out.",
        **_REPORT,
    ),
    "tmrgm": Kind(
        "TMRGM (Wang et al. 2021), for chest X-rays",
        limits=f"{_NO_DEVICE} A template that ignores the image scores nearly as well on word overlap.",
        **_REPORT,
    ),
    "introduction_writer": Kind(
        "A writer of objective and citation sentences",
        "text-generation",
        "introduction-sentence",
        "pipeline_introduction.IntroductionPipeline",
        _MANUSCRIPT + 'print(draft(manuscript)["candidates"][0]["text"])\n'
        'print(draft(manuscript, reference={"title": "...", "abstract": "..."})["candidates"][0]["text"])',
        "Its check compares words, not meaning: read each draft beside its evidence. It reads English only.",
    ),
    "citation_transformer": Kind(
        "The Transformer of Maeno (2021), for an introduction's sentences",
        "text-generation",
        "introduction-sentence",
        "pipeline_thesis.ThesisPipeline",
        _MANUSCRIPT + 'print(draft(manuscript))  # a citation model also takes reference={"abstract": "..."}',
        "It writes lower-case text with every number a 0. Trained on a few thousand papers, it ignores its input.",
    ),
    "objective_extractor": Kind(
        "An extractor of objective sentences",
        "text-classification",
        "objective-detection",
        "pipeline_extractor.ExtractorPipeline",
        'print(draft("We aimed to test whether walking lowers blood pressure."))',
        "It reads one sentence at a time, and only its opening.",
    ),
}
