"""Save and load a model. The keys are written out, so that renaming a field cannot change them."""

import io
import zipfile
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from .columns.kinds import Kind
from .columns.layout import Layout
from .columns.words import spell
from .estimator import Estimator
from .format_1 import migrate
from .learners.features import Features
from .learners.network import Blend, Linear, Network
from .methods import METHOD_NAMES, METHODS
from .safe_write import replacing

FORMAT = 2
# The key in the file, and the name in the code.
KIND = {
    "type": "type", "words": "words", "exact": "exact", "scale": "scale", "unit": "unit",
    "separator": "separator", "reason": "reason", "spelling": "spelling", "extent": "extent",
    "joins_digits": "joins_digits",
}  # fmt: skip
WEIGHTS = {
    "linear": {"scale": "scale", "first": "weight", "bias": "bias"},
    "network": {
        "scale": "scale", "first": "hidden1.weight", "first_bias": "hidden1.bias",
        "second": "hidden2.weight", "second_bias": "hidden2.bias",
        "shared": "head.shared", "own": "head.own", "bias": "head.bias",
    },
}  # fmt: skip


def save(model: Estimator, path: str | PathLike[str]) -> None:
    """Write a fitted model to a file that `load` and the `score` command read."""
    model.check_fitted()
    if hasattr(model, "classifier_") or type(model) not in METHOD_NAMES:
        raise ValueError(
            "a model with your own classifier or class cannot be saved, because loading must run "
            "no code; use pickle or joblib, and open only files that you trust"
        )
    buffer = io.BytesIO()  # so that a full disk is a plain OSError, not one of torch's own
    torch.save(plain(describe(model)), buffer)
    with replacing(Path(path), "wb") as file:
        file.write(buffer.getvalue())


def load(path: str | PathLike[str]) -> Any:
    """Read a model that `save` or the `train` command wrote. A file cannot run code."""
    content = io.BytesIO(Path(path).read_bytes())
    try:
        if zipfile.ZipFile(content).testzip():  # torch.load skips the checksums
            raise zipfile.BadZipFile
        content.seek(0)
        saved = torch.load(content, weights_only=True)
        if saved["format"] <= FORMAT:
            return rebuild(migrate(saved) if saved["format"] == 1 else saved)
    except Exception:  # a damaged file fails in too many ways to list
        raise ValueError(f"{path}: damaged, or not a model that `train` saved") from None
    raise ValueError(f"{path}: format {saved['format']!r} needs a newer release than this one")


def plain(value: Any) -> Any:
    """Leave only tensors and plain values, which is all that `load` will accept."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, torch.Tensor):
        return value.detach().clone()
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple | range | set):
        return [plain(item) for item in value]
    return value if value is None or type(value) in (bool, int, float) else spell(value)


def describe(model: Estimator) -> dict[str, Any]:
    """Return the contents of a format-2 file."""
    layout, features, parts = model.layout_, model.features_, []
    for part, share in zip(model.model_.parts, model.model_.shares, strict=True):
        kind, state = "linear" if isinstance(part, Linear) else "network", part.state_dict()
        weights = {key: state[name].float() for key, name in WEIGHTS[kind].items()}
        parts.append({"type": kind, "share": share, "weights": weights})
    settings = {"learner": model.learner, "order": model.order, "missing": model.missing}
    cost = {"cost": model.cost} if hasattr(model, "cost") else {}
    return {
        "format": FORMAT,
        "method": METHOD_NAMES[type(model)],
        "settings": settings | {"seed": model.seed} | cost,
        "label": {
            "name": model.label_,
            "classes": model.order_,
            "frequencies": model.frequencies_,
            "median": model.median_,
        },
        "columns": {
            column: {key: getattr(kind, name) for key, name in KIND.items()}
            for column, kind in layout.kinds.items()
        },
        "named": layout.named,
        "ordered": layout.ordered,
        "features": {
            "numeric": features.numeric,
            "coded": features.coded,
            "cycles": features.cycles,
            "summaries": {name: torch.tensor(table) for name, table in features.summaries.items()},
            "scaling": features.scaling,
            "ramps": features.ramps,
            "one_hots": features.one_hots,
            "flags": features.flags,
            "means": features.means,
        },
        "start": model.model_.start.float(),
        "parts": parts,
        "mirrored": getattr(model, "mirrored_", False),
    }


def rebuild(saved: dict[str, Any]) -> Estimator:
    """Make the model that `describe` described."""
    model: Any = METHODS[saved["method"]](**saved["settings"])
    kinds = {
        column: Kind(**{name: kind[key] for key, name in KIND.items()})
        for column, kind in saved["columns"].items()
    }
    model.layout_ = Layout(kinds, saved["named"], saved["ordered"])

    f = saved["features"]
    summaries = {name: table.numpy() for name, table in f["summaries"].items()}
    model.features_ = features = Features(f["numeric"], f["coded"], f["cycles"], summaries)
    features.scaling = np.reshape(f["scaling"], (-1, 2))
    features.ramps, features.one_hots = f["ramps"], f["one_hots"]
    features.flags, features.means = f["flags"], f["means"]

    parts: list[nn.Module] = []
    for part in saved["parts"]:
        weights, build = part["weights"], Linear if part["type"] == "linear" else Network
        module = build(weights["scale"], weights["first"].shape[2], len(saved["start"])).float()
        module.load_state_dict({name: weights[key] for key, name in WEIGHTS[part["type"]].items()})
        parts.append(module.requires_grad_(False))
    model.model_ = Blend(saved["start"], parts, [part["share"] for part in saved["parts"]])
    model.model_.double()
    model.mirrored_ = saved["mirrored"]

    label = saved["label"]
    frequencies = label["frequencies"] and np.array(label["frequencies"])
    model.remember(label["name"], label["classes"], frequencies, label["median"])
    return model
