"""Talk to the user: a line of progress on a terminal, and remarks that cannot stop the work."""

import errno
import os
import sys
from typing import IO

WIDTH = 70  # of the progress line, so that it never wraps


def show(text: str) -> None:
    """Replace the progress line. An empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r{text[:WIDTH]:<{WIDTH}}\r", end="", file=sys.stderr, flush=True)


def say(text: str, stream: IO[str] | None = None) -> None:
    """Print, and carry on if nobody is reading: a closed pipe must not cost a trained model."""
    show("")
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        silence(stream or sys.stdout)


def is_closed_pipe(error: OSError) -> bool:
    """Say whether the reader has gone, as `head` does. Windows calls that an invalid argument."""
    return error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None


def silence(stream: IO[str]) -> None:
    """Send the rest of a stream nowhere, so that Python exits without complaint."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
