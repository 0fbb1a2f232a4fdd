"""Ordinal classification for your own table, or your own network. Start at extended_binary.py."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .evaluation.explanation import explain as explain
    from .heads import OrdinalHead as OrdinalHead
    from .heads import ordinal_loss as ordinal_loss
    from .heads import ordinal_probabilities as ordinal_probabilities
    from .heads import ordinal_ranks as ordinal_ranks
    from .methods import ExtendedBinary as ExtendedBinary
    from .methods import Midpoint as Midpoint
    from .methods import Multiclass as Multiclass
    from .storage.model_file import load as load
    from .storage.model_file import save as save

_HOMES = {
    "methods": ["ExtendedBinary", "Midpoint", "Multiclass"],
    "storage.model_file": ["save", "load"],
    "evaluation.explanation": ["explain"],
    "heads": ["OrdinalHead", "ordinal_loss", "ordinal_ranks", "ordinal_probabilities"],
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    """Import torch only when something is asked for, so that `--help` answers at once."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
