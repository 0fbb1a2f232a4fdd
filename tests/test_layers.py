"""Imports in models/ run one way, from the command line down to the parts that stand alone."""

import ast

from conftest import ROOT

LAYERS = [
    {"__main__"},
    {"cli"},
    {"model_file", "explanation"},
    {"methods", "validation", "format_1"},
    {"estimator"},
    {"learners"},
    {"heads", "decisions", "columns", "evaluation", "conventions", "safe_write"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def test_imports_run_one_way():
    for path in (ROOT / "models").rglob("[!_]*.py"):
        parts = path.relative_to(ROOT / "models").with_suffix("").parts
        for node in ast.walk(ast.parse(source := path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                assert DEPTH[node.module.split(".")[0]] > DEPTH[parts[0]], (path, node.module)
        if parts[0] in ("columns", "evaluation"):
            assert "import torch" not in source
