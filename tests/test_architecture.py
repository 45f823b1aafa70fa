"""Data flows one way: file -> table -> tree -> picture or explanation -> page."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
ENGINE = ROOT / "engine" / "treestep"


def imported(source, package):
    """The full name of everything that the source imports, at any depth."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports(folder):
    """(file, imported name) for every Python file under the folder."""
    files = sorted(folder.rglob("*.py"))
    assert files, f"{folder} holds no code"
    top = ENGINE.parent if folder.is_relative_to(ENGINE) else ROOT
    return [
        (file.relative_to(top).as_posix(), name)
        for file in files
        for name in imported(file.read_bytes(), ".".join(file.parent.relative_to(top).parts))
    ]


def within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def test_every_form_of_import_is_seen():
    source = "import a.b as c\nfrom .. import draw\ndef f():\n    from .scan import best"
    names = set(imported(source, "treestep.trees"))
    assert names == {"a.b", "treestep.draw", "treestep.trees.scan.best"}


def test_only_the_command_imports_streamlit():
    files = {file for file, name in imports(ENGINE) if within(name, "streamlit")}
    assert files == {"treestep/cli.py"}


def test_cart_knows_nothing_of_the_rest_of_treestep():
    ours = [(file, name) for file, name in imports(ENGINE / "trees") if within(name, "treestep")]
    allowed = "treestep.trees", "treestep.base", "treestep.tables"
    assert [pair for pair in ours if not within(pair[1], *allowed)] == []


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("engine/treestep/trees", ["plotly", "graphviz", "pygraphviz"]),
        ("engine/treestep/tables", ["treestep.draw", "treestep.teach", "treestep.export"]),
        ("engine/treestep", ["sklearn", "pages"]),
        ("pages", ["sklearn"]),
    ],
)
def test_forbidden_imports(folder, forbidden):
    assert [pair for pair in imports(ROOT / folder) if within(pair[1], *forbidden)] == []
