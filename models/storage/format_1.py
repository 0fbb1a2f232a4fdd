"""Rewrite the contents of a format-1 model file as format 2, keeping every score the same."""

import math
from typing import Any

import torch

from ..table.cells.words import spell


def migrate(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had only numbers and categories, one network or linear model, and no settings."""
    features, labels, weights = saved["features"], saved["labels"], saved["weights"]
    classes = migrate_classes(labels["classes"])
    names = [name for name in saved["numbered"] or saved["columns"] if name != labels["name"]]
    is_network = "last" in weights
    if is_network:
        weights["shared"], weights["own"] = weights.pop("last").tensor_split([1], dim=2)
    layout = {
        "numeric": list(features["scaling"]),
        "coded": list(features["categories"]),
        "cycles": {},
        "summaries": {},
        "scaling": list(features["scaling"].values()),
    }
    return {
        "method": saved["method"],
        "settings": {
            "learner": "network" if is_network else "logistic",
            "order": classes if labels["from_order"] else None,
        },
        "label": {
            "name": labels["name"],
            "classes": classes,
            "frequencies": None,
            "median": saved["median"],
        },
        "columns": {name: migrate_column(name, saved) for name in names},
        "named": not saved["numbered"],
        "ordered": False,
        "features": features | layout,
        "start": torch.zeros_like(weights["bias"][0, 0]),
        "parts": [{"type": "network" if is_network else "linear", "share": 1, "weights": weights}],
        "mirrored": saved["mirrored"],
    }


def migrate_classes(classes: list[Any]) -> list[Any]:
    """Format 1 kept every number as a float, even among words."""
    if any(isinstance(label, str) for label in classes):
        return [spell(label) for label in classes]
    if all(label.is_integer() for label in classes):
        return [int(label) for label in classes]
    return classes


def migrate_column(name: str, saved: dict[str, Any]) -> dict[str, Any]:
    """Return format 2's record of one column."""
    if name not in saved["columns"]:
        column_type = "unused"
    elif name in saved["features"]["scaling"]:
        column_type = "number"
    else:
        column_type = "category"
    return {
        "type": column_type,
        "words": [spell(word) for word in saved["features"]["categories"].get(name, [])],
        "exact": False,
        "scale": False,
        "unit": "",
        "separator": "",
        "reason": "",
        "spelling": None,
        "extent": [-math.inf, math.inf],
        "joins_digits": True,
    }
