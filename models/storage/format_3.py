"""A model as a dictionary, and back. The keys are written out, so renaming a field changes none."""

from typing import Any

import numpy as np
import torch

from ..estimator.base import Estimator, LabelFacts, built_in
from ..estimator.costs import lowest_first
from ..learner.features import Features
from ..learner.fitted import BuiltIn
from ..learner.network import Blend, Linear, Network, Part
from ..learner.packing import Packing
from ..methods import METHOD_NAMES, METHODS
from ..table.drift import Profile
from ..table.schema import Schema
from ..table.spelling import Spelling
from ..table.types import TYPES
from ..table.types.base import Unused

FORMAT = 3
# Each dict goes from the key in the file to the name in the code.
SETTINGS = {
    "learner": "learner",
    "order": "order",
    "missing": "missing",
    "seed": "seed",
    "cost": "cost",
    "decimal": "decimal",
    "date_order": "date_order",
    "percent": "percent",
}
TYPE_FIELDS = {  # a type has those that it needs
    "words": "words",
    "exact": "is_exact",
    "scale": "is_scale",
    "unit": "unit",
    "separator": "separator",
    "reason": "reason",
    "joins_digits": "joins_digits",
}
SPELLING = {"way": "way", "style": "style"}
PROFILE = {"low": "low", "high": "high", "below": "below", "above": "above", "blank": "blank"}
WEIGHTS = {
    "linear": {"scale": "scale", "first": "first", "bias": "bias"},
    "network": {
        "scale": "scale",
        "first": "first",
        "first_bias": "first_bias",
        "second": "second",
        "second_bias": "second_bias",
        "shared": "shared",
        "own": "own",
        "bias": "bias",
    },
}


def to_keys(values: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """Put values under the file's keys."""
    return {key: values[name] for key, name in names.items() if name in values}


def to_names(saved: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """Put values under the code's names."""
    return {name: saved[key] for key, name in names.items() if key in saved}


def describe(model: Estimator) -> dict[str, Any]:
    """Return the contents of a file."""
    learner = built_in(model)
    schema, features, blend = learner.schema, learner.features, learner.model
    settings = to_keys(model.get_params(deep=False), SETTINGS)
    if "cost" in settings:
        settings["cost"] = lowest_first(settings["cost"], model.order_.tolist())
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
        "percent": schema.percent,
        "named": schema.is_named,
        "ordered": schema.is_ordered,
        "extra_headers": schema.extra_headers,
        "features": {
            "numeric": features.packing.numeric,
            "coded": features.packing.coded,
            "cycles": features.packing.cycles,
            "summaries": {
                name: torch.from_numpy(summary)
                for name, summary in features.packing.summaries.items()
            },
            "scaling": features.packing.scaling,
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
        **to_keys(vars(schema.types[name]), TYPE_FIELDS),
        "spelling": to_keys(spelling._asdict(), SPELLING) if spelling else None,
        "profile": to_keys(profile._asdict(), PROFILE) if profile else None,
    }


def describe_part(part: Part, share: float) -> dict[str, Any]:
    """Return the record of a linear model or a network."""
    kind = "linear" if isinstance(part, Linear) else "network"
    weights = {name: weight.float() for name, weight in part.state_dict().items()}
    return {"type": kind, "share": share, "weights": to_keys(weights, WEIGHTS[kind])}


def rebuild(saved: dict[str, Any]) -> Estimator:
    """Make the model that `describe` described."""
    parts = [rebuild_part(part) for part in saved["parts"]]
    blend = Blend(saved["start"], parts, [part["share"] for part in saved["parts"]])
    label = saved["label"]
    frequencies = None if label["frequencies"] is None else np.array(label["frequencies"])

    model = METHODS[saved["method"]](**to_names(saved["settings"], SETTINGS))
    model.learner_ = BuiltIn(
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
    classes = {column_type.name: column_type for column_type in TYPES} | {Unused.name: Unused}
    types, spellings, profiles = {}, {}, {}
    for name, column in saved["columns"].items():
        column_type = classes[column["type"]]
        fields = to_names(column, TYPE_FIELDS)
        own_fields = fields.keys() & vars(column_type())
        types[name] = column_type(**{field: fields[field] for field in own_fields})
        if column["spelling"]:
            spellings[name] = Spelling(**to_names(column["spelling"], SPELLING))
        if column["profile"]:
            profiles[name] = Profile(**to_names(column["profile"], PROFILE))
    return Schema(
        types,
        spellings,
        profiles,
        percent=saved["percent"],
        is_named=saved["named"],
        is_ordered=saved["ordered"],
        extra_headers=saved["extra_headers"],
    )


def rebuild_features(saved: dict[str, Any]) -> Features:
    """Make the step from columns to the network's inputs."""
    packing = Packing(
        numeric=saved["numeric"],
        coded=saved["coded"],
        cycles=saved["cycles"],
        summaries={name: summary.numpy() for name, summary in saved["summaries"].items()},
        scaling=np.reshape(saved["scaling"], (-1, 2)),
    )
    return Features(packing, saved["ramps"], saved["one_hots"], saved["flags"], saved["means"])


def rebuild_part(saved: dict[str, Any]) -> Part:
    """Make a linear model or a network."""
    part = Linear if saved["type"] == "linear" else Network
    return part.from_weights(to_names(saved["weights"], WEIGHTS[saved["type"]]))
