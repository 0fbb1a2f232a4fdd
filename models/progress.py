"""One line of progress on a terminal. The commands turn it on; the Python classes stay silent."""

import contextlib
import sys
from collections.abc import Iterator

_titles: list[str] = []


@contextlib.contextmanager
def stage(title: str) -> Iterator[None]:
    """Show progress under this title while the block runs, then wipe the line."""
    _titles.append(title)
    try:
        yield
    finally:
        _write("")
        _titles.pop()


def show(text: str) -> None:
    """Replace the progress line, if a stage is open. No text wipes it."""
    if _titles:
        _write(f"{_titles[-1]}: {text}" if text else "")


def _write(line: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{line:<70}\r", end="", file=sys.stderr, flush=True)
