"""Rewrite the contents of a format-3 model file as format 4, keeping every score the same."""

from typing import Any

# The fields that each type had, besides its words.
FIELDS = {
    "number": ["unit", "scale", "joins_digits"],
    "category": ["exact"],
    "options": ["separator"],
    "unused": ["reason"],
}


def migrate(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 3 kept the dates' cycles apart from their columns, and `percent` in two places."""
    features = saved["features"]
    encoders: dict[str, dict] = {name: {} for name in features["numeric"]}
    encoders |= {name: {"cycles": cycles} for name, cycles in features["cycles"].items()}
    percent = saved["settings"].get("percent") or saved["percent"]
    return saved | {
        "settings": saved["settings"] | {"percent": percent},
        "columns": {name: migrate_column(column) for name, column in saved["columns"].items()},
        "features": features | {"encoders": encoders, "target_encodings": features["summaries"]},
    }


def migrate_column(column: dict[str, Any]) -> dict[str, Any]:
    """Return format 4's record of one column."""
    keys = ["words", *FIELDS.get(column["type"], [])]
    fields = {key: column[key] for key in keys if key in column}
    if column["type"] == "date":
        fields["takes_any_year"] = True
    spelling = column["spelling"]
    return {
        "type": column["type"],
        "fields": fields,
        "spelling": spelling and {"format": spelling["way"], "style": spelling["style"]},
        "profile": column["profile"],
    }
