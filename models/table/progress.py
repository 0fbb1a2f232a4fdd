"""How slow work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str], None]


def silent(text: str) -> None:
    """Tell nobody."""
