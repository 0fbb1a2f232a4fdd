"""Decide what a file's columns are: the label, predictors, or something to leave out."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from .inputs import Columns, check_classes, stray_word, to_codes
from .table import Cell, Table, has_words, key, parse_cell

# Such as id, user_id, RespondentID, rownames, "Unnamed: 0", or no heading at all.
ID_NAME = re.compile(r"(?i:(.*[\W_])?id|index|row[\W_]*(id|names?)?|unnamed.*|#|)|.*[a-z]I[Dd]")


def spell(cell: Cell) -> str:
    """Write a cell as a person would: 3, not 3.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else cell


@dataclass
class Labels:
    """The label column's name, and its classes from lowest to highest."""

    name: str
    classes: list[Cell]
    from_order: bool  # listed by the user, rather than found in the training file

    def ranks(self, table: Table, column: np.ndarray, lines: np.ndarray) -> np.ndarray:
        """Return the rank of each label, none of which is blank."""
        ranks = to_codes(column, {key(label): rank for rank, label in enumerate(self.classes)})
        for row in np.flatnonzero(np.isnan(ranks))[:1]:
            known = ", ".join(map(spell, self.classes))
            advice = "correct it, or train with it in --order"
            if row == 0:
                advice = f"delete this line if it is a second header row; otherwise {advice}"
            cause = f"the label {spell(column[row])!r} is not one of {known}; {advice}"
            raise table.error(cause, lines[row])
        return ranks.astype(np.int64)

    def widened(self, column: np.ndarray) -> "Labels":
        """Make room for numeric labels that the training file happened not to have."""
        if self.from_order:
            return self
        numbers = {c for c in set(column.tolist()) if isinstance(c, float) and np.isfinite(c)}
        return Labels(self.name, [*sorted(numbers.union(map(float, self.classes)))], False)


def find_labels(table: Table, name: str, column: np.ndarray, order: list[str] | None) -> Labels:
    """Put the classes in order: as listed, or as numbers. Never alphabetically."""
    counts = Counter(map(key, column.tolist()))
    if not counts:
        raise table.error(f"the label column {name!r} is empty")
    with table.blame():
        check_classes(len(counts), len(order or []))
    if order:
        classes = [parse_cell(label, table.decimal_comma and "," in label) for label in order]
        if len(set(map(key, classes))) < len(classes) or any(c != c for c in classes):
            raise ValueError("--order must list each label once, and no blank (such as NA)")
        return Labels(name, classes, from_order=True)
    if 2 * sum(n for cell, n in counts.items() if isinstance(cell, str)) < len(column):
        return Labels(name, [], from_order=False).widened(column)  # `ranks` names any word
    spellings = {key(cell): spell(cell) for cell in column.tolist()}
    found = ", ".join(f"{spellings[cell]!r} ({n})" for cell, n in counts.most_common())
    raise table.error(
        f"give the labels of {name!r} from lowest to highest with --order; found {found}"
    )


def check_numbers(table: Table, name: str, column: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Return the column as floats, or name the first cell that is not a finite number."""
    if column.dtype == object:
        bad = [isinstance(cell, str) or abs(cell) == np.inf for cell in column]
    else:
        bad = np.isinf(column)
    for row in np.flatnonzero(bad)[:1]:
        mark = "comma" if table.decimal_comma else "point"
        raise table.error(
            f"{spell(column[row])!r} in column {name!r} is not a plain number with a decimal "
            f"{mark}; correct or empty it, or train with --categorical or --drop for this column",
            lines[row],
        )
    return column.astype(float, copy=False)


def reason_to_leave_out(table: Table, name: str, column: np.ndarray) -> str | None:
    """Say why a column cannot help a prediction, if that is plain to see."""
    values = column[column == column]
    distinct = len(set(map(key, set(values))) if values.dtype == object else np.unique(values))
    if distinct == 0 or (distinct == 1 and len(values) == len(column)):
        return "constant" if distinct else "empty"
    words = values.dtype == object
    whole = not words and (values == values.round()).all()
    named_id = table.header and ID_NAME.fullmatch(table.headings[table.names.index(name)].strip())
    if named_id and (whole or words) and distinct > min(20, len(values) / 2):
        return "an ID"
    if words and distinct >= max(10, 0.9 * len(values)) and stray_word(column) is None:
        return "an ID or free text"
    if whole and distinct == len(values) >= 10:
        gapless = np.ptp(values) == distinct - 1
        if gapless and values.min() in (0, 1):
            return "a row number"
        if gapless or abs(np.sign(np.diff(values)).sum()) == distinct - 1:  # or sorted
            raise table.error(
                f"column {name!r} holds a sequence of whole numbers, as an ID does; "
                f"add --drop {name!r} if it is one, or --keep {name!r} if it is a predictor"
            )
    return None


def choose_predictors(
    table: Table, columns: Columns, lines: np.ndarray, keep: list[str], categorical: list[str]
) -> tuple[Columns, list[str]]:
    """Return the usable columns, each as numbers or categories, and a note for each of the rest."""
    predictors, left_out = {}, []
    for name, column in columns.items():
        if name in categorical:
            predictors[name] = column.astype(object)
        elif name not in keep and (reason := reason_to_leave_out(table, name, column)):
            left_out.append(f"{name} ({reason})")
        elif column.dtype == object and has_words(column) and stray_word(column) is None:
            predictors[name] = column
        else:
            predictors[name] = check_numbers(table, name, column, lines)
    if not predictors:
        raise table.error(f"no predictors are left; see --keep. Left out: {left_out}")
    return predictors, left_out
