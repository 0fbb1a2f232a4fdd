"""Rewrite the contents of a format-2 model file as format 3, keeping every score the same."""

from typing import Any

# Format 2 numbered the formats. It always read "Jan 04" as a month and a year.
FORMATS: dict[str, dict] = {
    "number": {0: "point", 1: "comma"},
    "date": {0: "dmy", 1: "mdy", None: "my"},
}
STYLES = {"number": ",", "date": ""}  # it did not keep the separator, so take the commonest


def migrate(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 2 had one record for every type of column, and knew only a column's extremes."""
    columns = {}
    for name, kind in saved["columns"].items():
        way = FORMATS.get(kind["type"], {}).get(kind["spelling"])
        style = ";" if way == "comma" else STYLES.get(kind["type"])
        lowest, highest = kind["extent"]
        low = max(0, lowest, -highest)  # in size
        high = max(-lowest, highest)
        columns[name] = kind | {
            "spelling": {"way": way, "style": style} if way else None,
            # Any share of blanks may have been usual.
            "profile": {
                "lowest": lowest,
                "highest": highest,
                "low": low,
                "high": high,
                "blank": 1.0,
            },
        }
    return saved | {"columns": columns, "percent": None, "extra_headers": []}
