"""The device to compute on, and the precision that is fast on it."""

import os
from typing import Literal

import torch
from accelerate import PartialState
from accelerate.utils import parse_flag_from_env

Precision = Literal["no", "bf16", "fp16"]


def process_state() -> PartialState:
    """This rank and its device. A bare `PartialState()` would fix each CPU rank as a run of its own."""
    return PartialState(cpu=parse_flag_from_env("ACCELERATE_USE_CPU"))


def best_device() -> torch.device:
    if "LOCAL_RANK" in os.environ:  # each rank of a launch has a device of its own
        device: torch.device = process_state().device
        return device
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def mixed_precision(device: torch.device) -> Precision:
    """In Accelerate's terms. Emulated bf16 is slower than fp32, so it is chosen only where the hardware has it."""
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        return "bf16"
    return "no"


def autocast(device: torch.device) -> torch.autocast:
    precision = mixed_precision(device)
    return torch.autocast(
        device.type, torch.float16 if precision == "fp16" else torch.bfloat16, enabled=precision != "no"
    )
