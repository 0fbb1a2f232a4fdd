"""Use torch inside someone else's program, whatever modes it has on, and leave no trace."""

import contextlib
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import torch

_changing_threads = threading.Lock()


@contextlib.contextmanager
def plain_torch(with_gradients: bool) -> Iterator[None]:
    """Work on the CPU, in the precision that we ask for."""
    with contextlib.ExitStack() as modes:
        if torch.get_default_device().type != "cpu":  # only then, as this mode slows every call
            modes.enter_context(torch.device("cpu"))
        if torch.is_autocast_enabled("cpu"):
            modes.enter_context(torch.autocast("cpu", enabled=False))
        modes.enter_context(torch.inference_mode(False))
        modes.enter_context(torch.set_grad_enabled(with_gradients))
        yield


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Small products gain nothing from more cores, and lose much when other programs want them."""
    before = torch.get_num_threads()
    set_own_threads(1)
    try:
        yield
    finally:
        set_own_threads(before)


def set_own_threads(count: int) -> None:
    """Change the thread count for this thread alone.

    torch.set_num_threads also sets the count that a thread gets when it first uses torch. Only
    another thread can put that back without undoing ours.
    """
    if count == torch.get_num_threads():
        return
    with _changing_threads, ThreadPoolExecutor(1) as other_thread:
        for_new_threads = other_thread.submit(torch.get_num_threads).result()
        torch.set_num_threads(count)
        other_thread.submit(torch.set_num_threads, for_new_threads).result()
