"""Lay out text and tables, so that they fit the width of a page."""

import textwrap
from collections.abc import Sequence

WIDTH = 100  # characters
MAX_NAME = 30  # characters of a column's name or value in a table
GAP = "  "  # between a table's columns, and as an indent


def paragraph(text: str, indent: str = "", unbroken: Sequence[str] = ()) -> str:
    """Wrap text, followed by pieces that would not work if they were broken, such as flags."""
    lines = textwrap.wrap(
        text, WIDTH, initial_indent=indent, subsequent_indent=indent + GAP, break_on_hyphens=False
    )
    for piece in unbroken:
        if len(lines[-1]) + 1 + len(piece) <= WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(indent + GAP + piece)
    return "\n".join(lines)


def shortened(name: str) -> str:
    """Cut the middle out of a long name, since a survey's questions often start alike.

    >>> shortened("How satisfied were you with the staff?")
    'How satisfied ..ith the staff?'
    """
    name = " ".join(name.splitlines())
    half = MAX_NAME // 2 - 1
    return name if len(name) <= MAX_NAME else f"{name[:half]}..{name[-half:]}"


def class_headings(classes: list[str], room: int) -> tuple[list[str], list[str]]:
    """Return a heading and a full name for each class. Without room, the headings are numbers."""
    names = [shortened(name) for name in classes]
    numbers = [f"({number})" for number in range(1, len(names) + 1)]
    if len(GAP.join(names)) <= max(room, len(GAP.join(numbers))):
        return names, names
    return numbers, [f"{number} {name}" for number, name in zip(numbers, names, strict=True)]


def grid(rows: list[list[str]]) -> str:
    """Align the first column left and the others right. A wide table goes on in further blocks."""
    first, *others = zip(*rows, strict=True)
    stubs = [cell.ljust(max(map(len, first))) for cell in first]
    blocks = [stubs]
    for column in others:
        width = max(map(len, column))
        if len(blocks[-1][0] + GAP) + width > WIDTH:
            blocks.append(stubs)
        pairs = zip(blocks[-1], column, strict=True)
        blocks[-1] = [line + GAP + cell.rjust(width) for line, cell in pairs]
    return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks)
