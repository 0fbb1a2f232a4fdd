"""Use torch inside someone else's program, whatever modes it has on, and leave no trace."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator

import torch

_first_process = os.getpid()  # any other is a forked child
_locks: dict[int, threading.Lock] = {}  # by process, as a child inherits a held lock as held


@contextlib.contextmanager
def plain_torch(with_gradients: bool) -> Iterator[None]:
    """Work on the CPU, in the precision that we ask for."""
    with contextlib.ExitStack() as modes:
        if torch.get_default_device().type != "cpu":  # only then, as this mode slows every call
            modes.enter_context(torch.device("cpu"))
        if torch.is_autocast_enabled("cpu"):
            modes.enter_context(torch.autocast("cpu", enabled=False))
        if os.getpid() != _first_process:  # torch would wait for threads that a fork does not copy
            modes.enter_context(one_thread())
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
    with _locks.setdefault(os.getpid(), threading.Lock()):
        for_new_threads = in_new_thread(torch.get_num_threads)
        torch.set_num_threads(count)
        in_new_thread(lambda: torch.set_num_threads(for_new_threads))


def in_new_thread[Result](work: Callable[[], Result]) -> Result:
    """Do some work and wait for it. An executor would refuse once the main thread has ended."""
    results: list[Result] = []
    thread = threading.Thread(target=lambda: results.append(work()))
    thread.start()
    thread.join()
    return results[0]
