"""Score the finding labeller against IU's coded tags: `python benchmarks/labeller.py DIR SPLIT`."""

import sys

from datasets import load_dataset

from biodraft.metrics.finding_scores import finding_scores

rows = load_dataset(sys.argv[1], "study", split=sys.argv[2]).remove_columns("images").to_list()
reports = [f"{row['findings']}. {row['impression']}" for row in rows]
scores = finding_scores(reports, [row["finding_labels"] for row in rows], [not row["normal"] for row in rows])
for name, score in (scores.overall | scores.per_finding).items():
    print(f"{score.value:.3f}  {name}")
