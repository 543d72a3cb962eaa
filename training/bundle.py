"""Reduce a checkpoint to what was trained, in half precision: `python -m biodraft.training.bundle MODEL OUT`."""

import argparse
import shutil
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file

from biodraft import checkpoints
from biodraft.documents.errors import exit_status
from biodraft.documents.folders import check_vacant, replacing


def bundle(model: str | Path, out: Path, overwrite: bool = False) -> None:
    check_vacant(out, overwrite, checkpoints.TRAINED_WEIGHTS)
    network, _ = checkpoints.load(model)
    base = checkpoints.base_weights(type(network), network.config)
    trained = {
        name: (weight.half() if weight.is_floating_point() else weight).contiguous()
        for name, weight in network.cpu().state_dict().items()
        if name not in base or not torch.equal(weight, base[name].to(weight.dtype))
    }
    with replacing(out) as folder:
        save_file(trained, folder / checkpoints.TRAINED_WEIGHTS)
        for file in checkpoints.locate(model).iterdir():
            if file.suffix in (".json", ".md"):
                shutil.copyfile(file, folder / file.name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("out", type=Path)
    parser.add_argument("--overwrite", action="store_true")
    sys.exit(exit_status(lambda: bundle(**vars(parser.parse_args()))))
