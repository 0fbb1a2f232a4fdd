"""Turn a model into the dictionary that its file holds, and back.

Every key is spelled out here, so that renaming an attribute cannot silently change the format.
"""

from typing import Any

import numpy as np
import torch

from ..estimator.base import Estimator, ProbabilityEstimator
from ..estimator.costs import lowest_first
from ..estimator.model import LabelFacts
from ..learner.features import Features
from ..learner.fitted import FittedLearner
from ..learner.network import Blend, Linear, Network, Part
from ..learner.packing import Packing
from ..methods import METHOD_NAMES, METHODS
from ..table.drift import Profile
from ..table.schema import Schema
from ..table.spelling import Spelling
from ..table.types import type_named

FORMAT = 4
# These keys are also attribute names, so saving fails if such an attribute is renamed.
SETTINGS = ["learner", "order", "missing", "seed", "decimal", "date_order", "percent"]
SPELLING = ["format", "style"]
PROFILE = ["lowest", "highest", "low", "high", "below", "above", "blank"]
WEIGHTS = {
    "linear": ["scale", "first", "bias"],
    "network": ["scale", "first", "first_bias", "second", "second_bias", "shared", "own", "bias"],
}


def record(source: object, keys: list[str]) -> dict[str, Any]:
    """Return the named attributes as a dictionary."""
    return {key: getattr(source, key) for key in keys}


def to_tensors(values: dict[str, Any]) -> dict[str, Any]:
    """Turn the numpy arrays among some values into tensors, which a file can hold."""
    return {
        key: torch.from_numpy(value) if isinstance(value, np.ndarray) else value
        for key, value in values.items()
    }


def to_arrays(values: dict[str, Any]) -> dict[str, Any]:
    """Undo `to_tensors`."""
    return {
        key: value.numpy() if isinstance(value, torch.Tensor) else value
        for key, value in values.items()
    }


def describe(model: Estimator, learner: FittedLearner) -> dict[str, Any]:
    """Return the contents of a file."""
    schema, features, blend = learner.schema, learner.features, learner.model
    packing = features.packing
    settings = record(model, SETTINGS)
    if isinstance(model, ProbabilityEstimator):
        settings["cost"] = lowest_first(model.cost, model.order_.tolist())
    return {
        "format": FORMAT,
        "method": METHOD_NAMES[type(model)],
        "settings": settings,
        "label": {
            "name": model.label_.name,
            "classes": model.label_.classes,
            "frequencies": model.label_.frequencies,
            "median": model.label_.median,
        },
        "columns": {name: describe_column(schema, name) for name in schema.types},
        "named": schema.is_named,
        "ordered": schema.is_ordered,
        "extra_headers": schema.extra_headers,
        "features": {
            "encoders": {name: to_tensors(each) for name, each in packing.encoders.items()},
            "coded": packing.coded,
            "target_encodings": to_tensors(packing.target_encodings),
            "scaling": packing.scaling,
            "ramps": features.ramps,
            "one_hots": features.one_hots,
            "flags": features.flags,
            "means": features.means,
        },
        "start": blend.start.float(),
        "parts": [describe_part(*pair) for pair in zip(blend.parts, blend.shares, strict=True)],
        "mirrored": learner.is_mirrored,
    }


def describe_column(schema: Schema, name: str) -> dict[str, Any]:
    """Return the record of one column."""
    spelling = schema.spellings.get(name)
    profile = schema.profiles.get(name)
    return {
        "type": schema.types[name].name,
        "fields": to_tensors(schema.types[name].to_record()),
        "spelling": record(spelling, SPELLING) if spelling else None,
        "profile": record(profile, PROFILE) if profile else None,
    }


def describe_part(part: Part, share: float) -> dict[str, Any]:
    """Return the record of a linear model or a network."""
    kind = "linear" if isinstance(part, Linear) else "network"
    weights = {key: getattr(part, key).float() for key in WEIGHTS[kind]}
    return {"type": kind, "share": share, "weights": weights}


def rebuild(saved: dict[str, Any]) -> Estimator:
    """Make the model that `describe` described."""
    parts = [rebuild_part(part) for part in saved["parts"]]
    blend = Blend(saved["start"], parts, [part["share"] for part in saved["parts"]])
    label = saved["label"]
    frequencies = None if label["frequencies"] is None else np.array(label["frequencies"])

    model = METHODS[saved["method"]](**saved["settings"])
    model.learner_ = FittedLearner(
        schema=rebuild_schema(saved),
        features=rebuild_features(saved["features"]),
        model=blend.requires_grad_(False).double(),
        is_mirrored=saved["mirrored"],
    )
    model.label_ = LabelFacts(
        label["name"], np.array(label["classes"]), frequencies, label["median"]
    )
    return model


def rebuild_schema(saved: dict[str, Any]) -> Schema:
    """Make the columns' types, and all else that reading them needs."""
    types, spellings, profiles = {}, {}, {}
    for name, column in saved["columns"].items():
        types[name] = type_named(column["type"]).from_record(to_arrays(column["fields"]))
        if column["spelling"]:
            spellings[name] = Spelling(**column["spelling"])
        if column["profile"]:
            profiles[name] = Profile(**column["profile"])
    return Schema(
        types,
        spellings,
        profiles,
        is_named=saved["named"],
        is_ordered=saved["ordered"],
        extra_headers=saved["extra_headers"],
    )


def rebuild_features(saved: dict[str, Any]) -> Features:
    """Make the step from columns to the network's inputs."""
    packing = Packing(
        encoders={name: to_arrays(each) for name, each in saved["encoders"].items()},
        coded=saved["coded"],
        target_encodings=to_arrays(saved["target_encodings"]),
        scaling=np.reshape(saved["scaling"], (-1, 2)),
    )
    return Features(packing, saved["ramps"], saved["one_hots"], saved["flags"], saved["means"])


def rebuild_part(saved: dict[str, Any]) -> Part:
    """Make a linear model or a network."""
    part = Linear if saved["type"] == "linear" else Network
    return part.from_weights(saved["weights"])
