"""Watch a decision tree being built, split by split."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from treestep.base.errors import TableError, TreestepError

if TYPE_CHECKING:
    from treestep.tables import Table, read_table
    from treestep.tree import Tree, depth_curve, from_sklearn, pruning_curve
    from treestep.trees.question import Question
    from treestep.trees.settings import Stop

__all__ = [
    "Question",
    "Stop",
    "Table",
    "TableError",
    "Tree",
    "TreestepError",
    "depth_curve",
    "from_sklearn",
    "pruning_curve",
    "read_table",
]

# Loaded on first use, so that the command can start its server while pandas is still loading.
_MODULES = {
    "Question": "trees.question",
    "Stop": "trees.settings",
    "Table": "tables",
    "Tree": "tree",
    "depth_curve": "tree",
    "from_sklearn": "tree",
    "pruning_curve": "tree",
    "read_table": "tables",
}


def __getattr__(name: str) -> Any:
    if name == "sklearn":
        return import_module("treestep.sklearn")
    if name not in _MODULES:
        raise AttributeError(f"module 'treestep' has no attribute {name!r}")
    return getattr(import_module(f"treestep.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
