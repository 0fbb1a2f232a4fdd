"""Write files so that a failure loses nothing, and save and load trained models."""

import contextlib
import io
import os
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
import torch

from .columns import Labels
from .estimator import Estimator
from .features import Features
from .methods import METHODS

FORMAT_VERSION = 1


@dataclass
class Model:
    """A fitted method, with what `score` must know about the file it was trained on."""

    method: str
    estimator: Estimator
    labels: Labels
    median: int  # the training rows' median rank, for the baseline
    numbered: list[str] | None  # every column of a file without a header


@contextlib.contextmanager
def replacing(path: Path, inputs: list[Path], mode: str, **options: str) -> Iterator[IO[Any]]:
    """Open a file beside `path` that takes its place only if the block finishes."""
    if path.exists() and not path.is_file():
        raise ValueError(f"{path}: --out must be an ordinary file")
    if path.exists() and any(path.samefile(source) for source in inputs):
        raise ValueError(f"{path}: this is an input; choose another --out")
    path = path.resolve()  # write through a link, rather than over it
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with open(part, mode, **options) as file:  # type: ignore[call-overload]
            if path.exists():
                shutil.copymode(path, part)
            yield file
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def save(model: Model, file: IO[bytes]) -> None:
    """Write only tensors and plain values, which is all that `load` will accept."""
    estimator = model.estimator
    saved = {
        "format": FORMAT_VERSION,
        "method": model.method,
        "labels": vars(model.labels),
        "median": model.median,
        "numbered": model.numbered,
        "columns": estimator.columns_,
        "features": vars(estimator.features_),
        "weights": estimator.weights_,
        "mirrored": estimator.mirrored_,
    }
    buffer = io.BytesIO()  # so that a full disk is a plain OSError, not one of torch's own
    torch.save(saved, buffer)
    file.write(buffer.getvalue())


def load(path: Path) -> Model:
    """Read a model. With weights_only, a file cannot run code."""
    content = io.BytesIO(path.read_bytes())
    try:
        if zipfile.ZipFile(content).testzip():  # torch.load skips the checksums
            raise zipfile.BadZipFile
        content.seek(0)
        saved = torch.load(content, weights_only=True)
        if saved["format"] == FORMAT_VERSION:
            labels, estimator = Labels(**saved["labels"]), METHODS[saved["method"]]()
            estimator.classes_ = np.array(labels.classes, dtype=object)
            estimator.columns_ = saved["columns"]
            estimator.features_ = Features(**saved["features"])
            estimator.weights_, estimator.mirrored_ = saved["weights"], saved["mirrored"]
            return Model(saved["method"], estimator, labels, saved["median"], saved["numbered"])
    except Exception:  # a damaged file fails in too many ways to list
        raise ValueError(f"{path}: damaged, or not a model that `train` saved") from None
    raise ValueError(f"{path}: format {saved['format']!r} needs a newer release than this one")
