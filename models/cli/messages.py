"""Word a table's faults for the command line: with the file, the line, and flags to paste."""

import contextlib
import shlex
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..columns.faults import Fault, TableError
from .writer import csv_line


def shell_word(text: str) -> str:
    """Quote text for a shell: with double quotes if possible, which Windows understands too."""
    needless = shlex.quote(text) == text
    return shlex.quote(text) if needless or set(text) & set('"$`\\!') else f'"{text}"'


def worded(fault: Fault, lines: np.ndarray) -> str:
    """Write a fault as it follows the file's name, with flags that can be pasted."""
    ways = []
    for flag, values in fault.remedies.items():
        start = "add"
        if flag in ("order", "classes"):
            start = "rearrange this, lowest first:" if flag == "order" else "if it is a class, add"
            flag, values = "order", [csv_line(values)]
        flags = (f"--{flag}{'=' if v[:1] == '-' else ' '}{shell_word(v)}" for v in values)
        ways.append(" ".join([start, *flags]).replace("\n", " "))
    return ("" if fault.row is None else f", line {lines[fault.row]}") + f": {fault.advised(ways)}"


@contextlib.contextmanager
def blame(path: Path, lines: np.ndarray) -> Iterator[None]:
    """Add the file's name and lines to an error from code that knows only of rows."""
    try:
        yield
    except TableError as error:
        raise ValueError(f"{path}{'. Also'.join(worded(f, lines) for f in error.args)}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
