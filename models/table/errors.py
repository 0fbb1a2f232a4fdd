"""What is wrong with a table, kept in parts so that Python and the commands can each word it."""

import contextlib
import inspect
import re
import shlex
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .cells.words import in_quotes

MAX_QUOTED = 60  # characters of a cell: enough to find it by
LIST_SPECIALS = re.compile('[,"]')  # an item of --order that has one needs quotes


@dataclass(frozen=True)
class Remedy:
    """One way out: a setting, and what to give it."""

    setting: str  # a flag's name, with _ for -
    values: tuple[str, ...] = ()
    column: str = ""  # if it concerns one column
    lead: str = ""  # words to put first, such as "if it is a class,"

    def in_python(self) -> str:
        """Word the remedy for someone who has called fit or predict."""
        if self.setting == "missing":
            return f"pass missing={ {self.column: list(self.values)}!r}"
        if self.setting == "order":
            return f"pass order={list(self.values)!r}"
        if self.setting == "categorical":
            return f"make {self.column!r} a categorical"
        if self.setting == "drop":
            return f"fill {self.column!r} with NaN"
        return f"pass {self.setting}={self.values[0]!r}"

    def as_flags(self) -> str:
        """Word the remedy for someone who has run a command."""
        return f"add {self.flags()}"

    def flags(self) -> str:
        """Return flags that can be pasted."""
        if self.setting == "missing":
            arguments = [f"{self.column}={value}" for value in self.values]
        elif self.setting == "order":
            arguments = [",".join(in_quotes(value, LIST_SPECIALS) for value in self.values)]
        else:
            arguments = list(self.values) or [self.column]
        flag = "--" + self.setting.replace("_", "-")
        flags = [
            flag + ("=" if text.startswith("-") else " ") + shell_word(text) for text in arguments
        ]
        return " ".join(flags).replace("\n", " ")


@dataclass(frozen=True)
class Fault:
    """One thing wrong, the row where it first shows, and the remedies."""

    cause: str
    row: int | None = None
    remedies: Sequence[Remedy] = ()

    def advised(self, word: Callable[[Remedy], str]) -> str:
        """Return the cause, followed by the remedies."""
        remedies = [f"{remedy.lead} {word(remedy)}".lstrip() for remedy in self.remedies]
        if not remedies:
            return self.cause
        return f"{self.cause}; {', or '.join(remedies)}"

    def __str__(self) -> str:
        place = "" if self.row is None else f"row {self.row}: "
        return place + self.advised(Remedy.in_python)


class TableError(ValueError):
    """Every fault that was found, so that one run can report them all."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = list(faults)

    def __str__(self) -> str:
        return ". Also, ".join(map(str, self.faults))


class FileError(ValueError):
    """A file that cannot be read as a table."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        place = "" if line is None else f", line {line}"
        super().__init__(f"{path}{place}: {cause}")


@contextlib.contextmanager
def on_lines(path: Path, line_numbers: np.ndarray) -> Iterator[None]:
    """Add a file's name and lines to an error from code that knows only of rows."""
    try:
        yield
    except FileError:
        raise
    except TableError as error:
        messages = []
        for fault in error.faults:
            place = "" if fault.row is None else f", line {line_numbers[fault.row]}"
            messages.append(f"{place}: {fault.advised(Remedy.as_flags)}")
        raise ValueError(f"{path}{'. Also'.join(messages)}") from None
    except ValueError as error:
        raise FileError(path, str(error)) from None


def shell_word(text: str) -> str:
    """Quote text for a shell: with double quotes if possible, which Windows understands too."""
    needs_quotes = shlex.quote(text) != text
    if needs_quotes and not set(text) & set('"$`\\!'):
        return f'"{text}"'
    return shlex.quote(text)


def callers_level() -> int:
    """Return the `stacklevel` at which a warning names the user's own line."""
    package = str(Path(__file__).parent.parent)
    level = 0
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        if not frame.f_code.co_filename.startswith(package):
            break
        level += 1
    return level


def quoted(text: str) -> str:
    """Show a cell in a message."""
    return repr(text.strip()[:MAX_QUOTED])
