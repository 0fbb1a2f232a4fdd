"""Talk to the user: a line of progress on a terminal, and remarks that cannot stop the work."""

import os
import sys
from typing import IO


def show(text: str) -> None:
    """Replace the progress line. No text wipes it."""
    if sys.stderr.isatty():
        print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)


def say(text: str, stream: IO[str] | None = None) -> None:
    """Print, and carry on if nobody is reading: a closed pipe must not cost a trained model."""
    show("")
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        silence(stream or sys.stdout)


def silence(stream: IO[str]) -> None:
    """Send the rest of a stream nowhere, so that Python exits without complaint."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
