"""A trained model's file: tensors and plain values, so that reading it runs no code."""

import json
import os
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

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
    data = Path(path).read_bytes()
    try:
        stored = torch.load(_verified(data), map_location="cpu", weights_only=True)
        found, content, weights = (stored[key] for key in ("format", "content", "weights"))
    except Exception as error:  # bytes that are damaged can raise nearly anything
        raise ValueError(
            f"{path} is damaged, or was not written by NeuralEigenmaps.save"
        ) from error
    if found != FORMAT:
        raise ValueError(f"{path} has format {found}, and this version reads format {FORMAT}")
    return json.loads(content), weights


def _verified(data: bytes) -> BytesIO:
    """PyTorch writes a zip archive with checksums, and reads it without them. It gets a new archive
    of the members that passed theirs, so that a damaged header cannot mislead it either."""
    with ZipFile(BytesIO(data)) as archive, ZipFile(out := BytesIO(), "w") as copy:
        if not any(member.CRC for member in archive.infolist()):  # switched off by the user
            return BytesIO(data)
        for member in archive.infolist():
            copy.writestr(member.filename, archive.read(member))
    return BytesIO(out.getvalue())
