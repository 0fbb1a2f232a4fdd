"""How slow work tells its caller how far it has come."""

from collections.abc import Callable

type Progress = Callable[[str], None]


def silent(text: str) -> None:
    """Tell nobody."""
