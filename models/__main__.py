"""The command line: `python -m models` in a clone, or `ordinal` once installed."""

import gc
import io
import signal
import sys

from .cli.arguments import make_parser
from .cli.progress import show, silence


def main() -> None:
    """Run one command. Whatever goes wrong with the input ends it with one line."""
    options = make_parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Leave by an exception, as Ctrl-C does, so that a half-written file is removed.
    terminate = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.disable()  # for speed: importing and reading make millions of objects, and no garbage
    try:
        from .cli import commands  # only now, since importing torch takes a second

        getattr(commands, options.command.replace("-", "_"))(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # the reader has gone, as `head` does
        silence(sys.stdout)
        sys.exit(141)
    except OSError as error:
        sys.exit(f"error: {error.filename or options.out or 'standard output'}: {error.strerror}")
    except ValueError as error:
        sys.exit(f"error: {error}")
    except (MemoryError, RuntimeError) as error:  # torch's allocator raises the second
        if isinstance(error, RuntimeError) and "alloc" not in str(error):
            raise
        sys.exit(f"error: {options.file}: out of memory; use fewer rows or columns")
    finally:
        show("")
        signal.signal(signal.SIGTERM, terminate)
        gc.freeze()  # or it would search them all once more on the way out
        gc.enable()


if __name__ == "__main__":
    main()
