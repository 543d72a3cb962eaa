"""How many planted errors the evidence check flags: `python benchmarks/evidence_check.py DIR/objective SPLIT`.

Authors' own sentences are checked: the results in a paper's abstract against its body, as for an objective, and the
findings in its Discussion against its abstract, as for a citation. An error is planted in each that has no flag.
"""

import random
import re
import sys
from collections import defaultdict

from datasets import load_dataset

from biodraft.documents.article import Reference
from biodraft.documents.sentences import split_sentences
from biodraft.drafting.jobs import Job
from biodraft.drafting.writers import checked
from biodraft.evaluation.writing_model import job_of
from biodraft.training.writer_targets import findings_as_cited

NAMES = "metformin insulin aspirin tamoxifen rats mice zebrafish Salmonella BRCA1 TP53 IL-6 EGFR".split()  # noqa: SIM905
OPPOSITES = {"increased": "decreased", "higher": "lower", "improved": "worsened", "more": "less", "enhanced": "reduced"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
chance = random.Random(0)


def other_number(found):
    return f"{float(found[0]) + chance.randint(1, 9):g}"


def other_name(found):
    return chance.choice([name for name in NAMES if name not in found.string])


ERRORS = {
    "number": (r"(?<![\w.,-])\d+(?:\.\d+)?(?![\w,]|\.\d)", other_number),
    "name": (r"(?<= )(?:\w*[a-zA-Z][A-Z\d][\w-]*|mice|rats|[a-z]{4,}(?:mab|nib|cin|ine))\b", other_name),
    "negation added": (r"\b(was|were|is|are|can|may)\b(?! no)", r"\1 not"),
    "negation dropped": (r"\b(?:not|no) (?!only)", ""),
    "direction": (rf"\b(?:{'|'.join(OPPOSITES)})\b", lambda found: OPPOSITES[found[0]]),
}


def flagged(sentence, job):
    found = checked(sentence, job)
    return bool(found.unsupported or found.conflicts)


outcomes = defaultdict(list)
for row in load_dataset(sys.argv[1], "basic", split=sys.argv[2]):
    paper, abstract = job_of(row), split_sentences(row["abstract"])
    cited = Job(paper.manuscript, (Reference(title=row["title"], abstract=row["abstract"]),))
    discussion = [text for text, role in zip(row["body"], row["body_roles"], strict=True) if role == "discussion"]
    cases = [("body", each, paper) for each in abstract[len(abstract) // 2 :][:3]]
    cases += [("abstract", each, cited) for each in findings_as_cited(discussion)]
    for source, sentence, job in cases:
        outcomes[source, "as written"].append(was_flagged := flagged(sentence, job))
        outcomes[source, "as written, for a negation or direction"].append(bool(checked(sentence, job).conflicts))
        for kind, (pattern, change) in ERRORS.items():
            if not was_flagged and (planted := re.sub(pattern, change, sentence, count=1)) != sentence:
                outcomes[source, kind].append(flagged(planted, job))
for (source, kind), flags in sorted(outcomes.items()):
    print(f"against the {source}, {kind}: {sum(flags) / len(flags):.0%} of {len(flags)} flagged")
