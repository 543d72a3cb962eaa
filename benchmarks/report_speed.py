"""`report --each` beside its two baselines: `python benchmarks/report_speed.py FOLDER_OF_FILMS`."""

import contextlib
import io
import json
import sys
import time
from pathlib import Path

import torch

from biodraft import checkpoints
from biodraft.cli import main
from biodraft.documents.radiograph import read_radiograph
from biodraft.modeling.precision import autocast

files = sorted(Path(sys.argv[1]).iterdir())
network, processor = checkpoints.load_shared(checkpoints.bundled("xray"))
pixels = processor.pixels(read_radiograph(files[0]).image).to(network.device).expand(8, -1, -1, -1)


def each(*paths):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()):
        main(["report", "--each", "--json", *map(str, paths)])
    return [json.loads(line).get("findings", "") for line in out.getvalue().splitlines()]


@torch.inference_mode()
def bare():
    for start in range(0, len(files), len(pixels)):
        films = [read_radiograph(file) for file in files[start : start + len(pixels)]]
        with autocast(network.device):
            network.backbone(pixels[: len(films)]).last_hidden_state.sum().item()


@torch.inference_mode()
def one_at_a_time():
    mask, reports = torch.ones(1, 1, dtype=torch.bool, device=network.device), []
    for file in files:
        features = network.encode(processor.pixels(read_radiograph(file).image)[None].to(network.device))
        reports.append(network.draft_features(processor, features[None], mask)[0].findings)
    return reports


each(*files[:4])
rates, reports = {}, {}
for name, work in {"--each": lambda: each(*files), "bare encoder": bare, "fp32, one at a time": one_at_a_time}.items():
    start = time.perf_counter()
    reports[name] = work()
    rates[name] = len(files) / (time.perf_counter() - start)
    print(f"{name}: {rates[name]:.1f} films/s; --each has {rates['--each'] / rates[name]:.2f} times that")
same = sum(ours == plain for ours, plain in zip(reports["--each"], reports["fp32, one at a time"], strict=True))
print(f"the same findings in {same} of {len(files)}")
