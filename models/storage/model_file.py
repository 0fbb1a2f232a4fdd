"""Save a model, and load one of any released format."""

import io
import zipfile
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import torch

from ..estimator.base import Estimator
from ..estimator.conventions import check_fitted
from ..learner.fitted import FittedLearner
from ..learner.torch_state import plain_torch
from ..methods import METHOD_NAMES
from ..table.cells.words import spell
from . import format_1, format_2, format_3
from .format_4 import FORMAT, describe, rebuild
from .safe_write import replacing

MIGRATIONS = [format_1.migrate, format_2.migrate, format_3.migrate]  # each to the next format
USE_PICKLE = "use pickle or joblib, and open only files that you trust"


def save(model: Estimator, path: str | PathLike[str]) -> None:
    """Write a fitted model to a file that `load` and the `score` command read."""
    if not isinstance(model, Estimator):
        raise ValueError(
            f"save takes one of our three methods, and not a {type(model).__name__}; for a search, "
            f"pass its best_estimator_; for a Pipeline, {USE_PICKLE}"
        )
    check_fitted(model)
    if not isinstance(model.learner_, FittedLearner) or type(model) not in METHOD_NAMES:
        raise ValueError(
            "a model with your own classifier or class cannot be saved, because loading must run "
            f"no code; {USE_PICKLE}"
        )
    buffer = io.BytesIO()  # so that a full disk is a plain OSError, not one of torch's own
    torch.save(plain(describe(model, model.learner_)), buffer)
    with replacing(Path(path), "wb") as file:
        file.write(buffer.getvalue())


def load(path: str | PathLike[str]) -> Any:
    """Read a model that `save` or the `train` command wrote. A file cannot run code."""
    content = Path(path).read_bytes()
    try:
        with plain_torch(with_gradients=False):
            saved = unpack(content)
            version = saved["format"]
            if version in range(1, FORMAT + 1):
                for migrate in MIGRATIONS[version - 1 :]:
                    saved = migrate(saved)
                return rebuild(saved)
    except Exception as error:  # any part of a file may be wrong; the cause stays attached
        raise ValueError(f"{path}: damaged, or not a model that `train` saved") from error
    raise ValueError(f"{path}: format {version!r} needs a newer release than this one")


def unpack(content: bytes) -> dict[str, Any]:
    """Return the tensors and plain values in a file."""
    if zipfile.ZipFile(io.BytesIO(content)).testzip():  # torch.load skips the checksums
        raise zipfile.BadZipFile("a checksum does not match")
    return torch.load(io.BytesIO(content), weights_only=True)


def plain(value: Any) -> Any:
    """Leave only tensors and plain values, which is all that `load` will accept."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, torch.Tensor):
        return value.detach().clone()
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple | range | set):
        return [plain(item) for item in value]
    if value is None or type(value) in (bool, int, float):
        return value
    return spell(value)
