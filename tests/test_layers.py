"""Imports in models/ run one way, from the command line down to the parts that stand alone."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest
from conftest import ROOT

# For each package, its parts from the top down.
LAYERS = {
    "models": [
        {"__init__", "__main__"},
        {"cli"},
        {"storage", "evaluation"},
        {"methods"},
        {"estimator"},
        {"learner"},
        {"table", "heads", "decisions", "extended_binary"},
    ],
    "models.table": [
        {"__init__", "files", "frames"},
        {"dataset", "scale"},
        {"schema", "labels"},
        {"reading", "drift", "ids", "header", "order"},
        {"spelling"},
        {"types"},
        {"settings", "rows"},
        {"raw", "errors", "groups", "progress"},
        {"cells"},
    ],
}


def find_imports():
    """Return what each module imports of the project."""
    imports = {}
    for path in (ROOT / "models").rglob("*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        imports[module] = {
            resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for node in nodes
            if isinstance(node, ast.ImportFrom) and node.level
        }
    return imports


IMPORTS = find_imports()


def part_of(module, package):
    """Return the part of a package that a module is in, or None."""
    inside = module.removeprefix(f"{package}.")
    return None if inside == module else inside.split(".")[0]


def importers_of(prefix):
    return {module for module in IMPORTS if any(o.startswith(prefix) for o in IMPORTS[module])}


@pytest.mark.parametrize("package", LAYERS)
def test_a_layer_imports_only_lower_ones(package):
    depth = {name: depth for depth, names in enumerate(LAYERS[package]) for name in names}
    assert {part_of(module, package) for module in IMPORTS} - {None} == set(depth)
    for module, others in IMPORTS.items():
        own = part_of(module, package)
        for other in {part_of(other, package) for other in others} - {None, own}:
            assert own is None or depth[other] > depth[own], (module, other)


def test_only_the_commands_use_files_and_they_use_no_frames():
    assert all(
        m.startswith(("models.cli", "models.table.files"))
        for m in importers_of("models.table.files")
    )
    assert not any(m.startswith("models.cli") for m in importers_of("models.table.frames"))


def test_nothing_outside_the_types_names_one():
    room = "models.table.types"
    for module, others in IMPORTS.items():
        if not module.startswith(room):
            assert {other for other in others if other.startswith(room)} <= {room, f"{room}.base"}


def test_nothing_calls_another_objects_private_methods():
    for path in (ROOT / "models").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Attribute) and node.attr[0] == "_" and node.attr[1] != "_":
                assert ast.unparse(node.value) in ("self", "super()"), (path, node.lineno)


def test_tables_are_read_without_torch():
    program = "import sys, models.table.files.training_file; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
