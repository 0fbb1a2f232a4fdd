"""Write a file so that a failure, or a slip in its name, loses nothing."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any


def check_output(path: Path, inputs: Sequence[Path] = ()) -> Path:
    """Return where a path really leads, after links and "..", if that may be written."""
    real = Path(os.path.realpath(path))
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        path.stat()  # raises the errors that `exists` hides, such as a loop of links
    if any(p.exists() and not p.is_file() for p in (path, real)):
        raise ValueError(f"{path}: the output must be an ordinary file")
    if real.exists():
        if any(source.exists() and real.samefile(source) for source in inputs):
            raise ValueError(f"{path}: this is an input, or a stream in use; choose another --out")
        if not (real.stat().st_mode & 0o222 and os.access(real, os.W_OK)):
            raise ValueError(f"{path}: this file is read-only; choose another name")
    folder = next(parent for parent in real.parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise ValueError(f"{path}: {folder} is not a folder that can be written to")
    for name in real.relative_to(folder).parts:  # each is still to be made, and may be too long
        try:
            (folder / name).stat()
        except FileNotFoundError:
            continue
        except OSError as error:
            raise ValueError(f"{path}: {error.strerror}") from None
    return real


@contextlib.contextmanager
def replacing(path: Path, mode: str, **options: Any) -> Iterator[IO[Any]]:
    """Open a file beside `path` that takes its place only if the block finishes."""
    real = check_output(path)
    real.parent.mkdir(parents=True, exist_ok=True)
    part = real.with_name(f"{uuid.uuid4().hex}.part")
    try:
        with open(part, mode, **options) as file:
            if real.exists():
                shutil.copymode(real, part)
            yield file
        part.replace(real)
    except OSError as error:
        if error.errno and error.filename in (None, part, str(part)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with contextlib.suppress(OSError):  # which would hide the error that matters
            part.unlink()
