"""Lay out a table as text."""


def grid(rows: list[list[str]]) -> str:
    """Align the first column to the left and the others to the right."""
    rows = [[" ".join(cell.splitlines()) for cell in row] for row in rows]
    first_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = []
    for first, *others in rows:
        cells = [cell.rjust(width) for cell, width in zip(others, widths, strict=True)]
        lines.append("  ".join([first.ljust(first_width), *cells]).rstrip())
    return "\n".join(lines)
