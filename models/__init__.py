"""Ordinal classification for your own table: ExtendedBinary, Midpoint and Multiclass."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .methods import ExtendedBinary, Midpoint, Multiclass

__all__ = ["ExtendedBinary", "Midpoint", "Multiclass"]


def __getattr__(name: str) -> Any:
    """Import torch only when a method is asked for, so that `--help` answers at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import methods

    return getattr(methods, name)
