"""The device that a model takes when it is given none."""

import torch


def default_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def default_device_name() -> str:
    """Its kind and, for a CUDA device, its model."""
    kind = default_device().type
    return f"cuda: {torch.cuda.get_device_name()}" if kind == "cuda" else kind
