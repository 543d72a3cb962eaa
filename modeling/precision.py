"""The device to compute on, and the precision that is fast on it."""

from typing import Literal

import torch

Precision = Literal["no", "bf16", "fp16"]


def best_device() -> torch.device:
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
