"""Ordinal classification for your own table, or your own network. Start at extended_binary.py."""

# Lazy, because torch takes a second to import, and `--help` or a wrong flag should not wait for it.
lazy from .evaluation.explanation import explain
lazy from .evaluation.report import cross_validate
lazy from .heads import OrdinalHead, ordinal_loss, ordinal_probabilities, ordinal_ranks
lazy from .methods import ExtendedBinary, Midpoint, Multiclass
lazy from .storage.model_file import load, save

__version__ = "0.4.0"
__all__ = [
    "ExtendedBinary",
    "Midpoint",
    "Multiclass",
    "OrdinalHead",
    "cross_validate",
    "explain",
    "load",
    "ordinal_loss",
    "ordinal_probabilities",
    "ordinal_ranks",
    "save",
]
