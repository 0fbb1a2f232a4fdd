"""Imports in models/ run one way, from the command line down to the parts that stand alone."""

import ast

import pytest
from conftest import ROOT

LAYERS = [
    {"__main__"},
    {"cli"},
    {"storage", "evaluation"},
    {"methods"},
    {"estimator"},
    {"learner"},
    {"table", "heads", "decisions", "extended_binary"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
MODELS = ROOT / "models"


def imported_layers(path):
    """Return the top-level parts of models/ that a file imports, other than its own."""
    steps_to_top = len(path.relative_to(MODELS).parts)
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    return {node.module.split(".")[0] for node in imports if node.level == steps_to_top}


@pytest.mark.parametrize("layer", sorted(DEPTH))
def test_a_layer_imports_only_lower_ones(layer):
    paths = [*MODELS.glob(f"{layer}.py"), *MODELS.glob(f"{layer}/**/*.py")]
    assert paths
    for path in paths:
        assert all(DEPTH[other] > DEPTH[layer] for other in imported_layers(path)), path


def test_every_part_has_a_layer():
    parts = {path.relative_to(MODELS).parts[0].removesuffix(".py") for path in MODELS.rglob("*.py")}
    assert parts == {*DEPTH, "__init__"}


def test_tables_are_read_without_torch():
    for path in (MODELS / "table").rglob("*.py"):
        assert "import torch" not in path.read_text(encoding="utf-8"), path
