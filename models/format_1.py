"""Rewrite the contents of a format-1 model file as format 2, keeping every score the same."""

import math
from typing import Any

import torch

from .columns.words import spell


def migrate(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had only numbers and categories, one network or linear model, and no settings."""
    features, labels, weights = saved["features"], saved["labels"], saved["weights"]
    classes = labels["classes"]
    if any(isinstance(label, str) for label in classes):
        classes = [spell(label) for label in classes]
    elif all(label.is_integer() for label in classes):
        classes = [int(label) for label in classes]

    def kind(name: str) -> dict[str, Any]:
        words = [spell(word) for word in features["categories"].get(name, [])]
        used = "number" if name in features["scaling"] else "category"
        return {
            "type": used if name in saved["columns"] else "unused",
            "words": words, "exact": False, "scale": False, "unit": "", "separator": "",
            "reason": "", "spelling": None, "extent": [-math.inf, math.inf], "joins_digits": True,
        }  # fmt: skip

    names = [name for name in saved["numbered"] or saved["columns"] if name != labels["name"]]
    if is_network := "last" in weights:
        weights["shared"], weights["own"] = weights["last"].tensor_split([1], dim=2)
    return {
        "method": saved["method"],
        "settings": {
            "learner": "network" if is_network else "logistic",
            "order": classes if labels["from_order"] else None,
        },
        "label": {
            "name": labels["name"], "classes": classes,
            "frequencies": None, "median": saved["median"],
        },
        "columns": {name: kind(name) for name in names},
        "named": not saved["numbered"],
        "ordered": False,
        "features": features | {
            "numeric": list(features["scaling"]), "coded": list(features["categories"]),
            "cycles": {}, "summaries": {}, "scaling": list(features["scaling"].values()),
        },
        "start": torch.zeros_like(weights["bias"][0, 0]),
        "parts": [{"type": "network" if is_network else "linear", "share": 1, "weights": weights}],
        "mirrored": saved["mirrored"],
    }  # fmt: skip
