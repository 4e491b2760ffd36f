"""A trained model's file: tensors and plain values, so that reading it runs no code."""

import json
import os
import pickle
from io import BytesIO
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from manifolds._common import write_file

FORMAT = 1


def write_model(path: str | os.PathLike[str], content: dict[str, Any], network: nn.Module) -> None:
    text = json.dumps(content, default=lambda number: number.item())  # NumPy's scalars
    torch.save(
        {"format": FORMAT, "content": text, "weights": network.state_dict()}, out := BytesIO()
    )
    write_file(Path(path), out.getvalue())


def read_model(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, Tensor]]:
    data = BytesIO(Path(path).read_bytes())
    try:
        stored = torch.load(data, map_location="cpu", weights_only=True)
        found, content, weights = (stored[key] for key in ("format", "content", "weights"))
    except (
        pickle.UnpicklingError,
        RuntimeError,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise ValueError(
            f"{path} is damaged, or was not written by NeuralEigenmaps.save"
        ) from error
    if found != FORMAT:
        raise ValueError(f"{path} has format {found}, and this version reads format {FORMAT}")
    return json.loads(content), weights
