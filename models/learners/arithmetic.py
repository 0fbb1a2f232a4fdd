"""Set torch up for training, and then put it back as it was."""

import contextlib
import threading
from collections.abc import Iterator

import torch

SHORT = 10_000  # rows. Below this the products are too small to share out among cores
_thread_count = threading.Lock()  # the count belongs to the whole program, so fits take turns


@contextlib.contextmanager
def quick_arithmetic(rows: int) -> Iterator[None]:
    """Turn gradients on, round denormal floats (which are slow) to 0, and choose the threads."""
    with contextlib.ExitStack() as undo:
        if rows < SHORT:
            undo.enter_context(_thread_count)
            undo.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        undo.callback(torch.set_flush_denormal, not torch.tensor(1e-40, dtype=torch.float32) > 0)
        torch.set_flush_denormal(True)
        with torch.inference_mode(False), torch.enable_grad():
            yield
