"""What a build saw, and what each filter dropped."""

from collections import Counter
from dataclasses import dataclass, field

KEPT = "kept"
ARTICLES = "articles"
OBJECTIVES = "introduction sentences, as objectives"
CITING_SENTENCES = "introduction sentences that cite"
PAIRS = "citation pairs"
_STAGES = (ARTICLES, OBJECTIVES, CITING_SENTENCES, PAIRS)


@dataclass
class Tally:
    """Every item of a stage is counted once: as kept, or under the first filter that dropped it."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, stage: str, outcome: str) -> None:
        self.counts[stage, outcome] += 1

    def passes(self, stage: str, fault: str) -> bool:
        """Count the fault, if there is one."""
        if fault:
            self.add(stage, fault)
        return not fault

    def __str__(self) -> str:
        lines = []
        for stage in _STAGES:
            outcomes = Counter({outcome: count for (name, outcome), count in self.counts.items() if name == stage})
            if total := outcomes.total():
                lines.append(f"{stage}: kept {outcomes.pop(KEPT, 0):,} of {total:,}")
                lines += [f"{count:>11,}  {fault}" for fault, count in outcomes.most_common()]
        return "\n".join(lines)
