"""The command line: `python -m models` in a clone, or `ordinal` once installed."""

import gc
import io
import signal
import sys
from argparse import Namespace

from .cli.arguments import make_parser
from .cli.terminal import is_closed_pipe, show, silence
lazy from .cli import cross_validate, score, train

SIGNALLED = 128  # a shell reports a program that a signal stopped as this plus the signal
SIGPIPE = 13  # which Windows has no name for


def main() -> None:
    """Run one command. Whatever goes wrong with the input ends it with one line."""
    options = make_parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would turn a quoted CR LF into CR CR LF
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    # Leave by an exception, as Ctrl-C does, so that a half-written file is removed.
    terminate = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(SIGNALLED + number))
    gc.disable()  # for speed: importing and reading make millions of objects, and no garbage
    try:
        run(options)
    finally:
        show("")
        signal.signal(signal.SIGTERM, terminate)
        gc.freeze()  # or it would search them all once more on the way out
        gc.enable()


def run(options: Namespace) -> None:
    """Run the command, and turn each failure into a message and an exit status."""
    try:
        match options.command:
            case "train":
                train.run(options)
            case "score":
                score.run(options)
            case "cross-validate":
                cross_validate.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(SIGNALLED + signal.SIGINT)
    except OSError as error:
        if is_closed_pipe(error) and not options.out:
            silence(sys.stdout)
            sys.exit(SIGNALLED + SIGPIPE)
        sys.exit(f"error: {error.filename or options.out or 'standard output'}: {error.strerror}")
    except ValueError as error:
        sys.exit(f"error: {error}")
    except (MemoryError, RuntimeError) as error:  # torch's allocator raises the second
        if isinstance(error, RuntimeError) and "alloc" not in str(error):
            raise
        sys.exit(f"error: {options.file}: out of memory; use fewer rows or columns")


if __name__ == "__main__":
    main()
