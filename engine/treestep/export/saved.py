"""One JSON file with the table, the settings, the tree's questions and its steps.

The file also comes in two parts, for a store that is sent the table once and the rest at each step.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import Struct

from treestep.base import memory
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.session import format
from treestep.session.format import RecipeRecord, WorkRecord, checked, from_json, to_json
from treestep.session.format_steps import read_structure, write_structure
from treestep.session.format_table import TableRecord, read_table, write_table
from treestep.session.steps import Lay
from treestep.session.work import Display, Work
from treestep.tables import Table, check_size
from treestep.trees.structure import structure_of

VERSION = 3
_NAME = "treestep"
_MOST_CELLS_VISITED = 1e10
_LEAST_EFFORT, _MOST_EFFORT = 1_000, 20_000


class _Display(Struct):
    sklearn_labels: bool = False
    axes: tuple[str, str | None] | None = None


class _Saved(WorkRecord):
    recipe: RecipeRecord | None
    questions: list[str] | None = None  # None in version 1, and in the browser's own storage
    display: _Display | None = None


def is_saved(name: str, content: bytes) -> bool:
    """Whether a file is meant as a saved tree, and not as a table."""
    return name.lower().endswith(".json") or content.startswith(b'{"format":"treestep"')


def dump(work: Work) -> bytes:
    display = format.fields_of(work.display, _Display)
    rest = {"questions": _questions(work), "display": display, "table": write_table(work.table)}
    return to_json(_record(work) | rest)


def load(data: bytes, progress: Progress | None = None, what: str = "The saved file") -> Work:
    with format.opening(what):
        record = _parse(data)
        return _work(record, _table(record.get("table")), progress)


def dump_steps(work: Work) -> bytes:
    """What changes at a step. It is soon read again, so the steps alone give the tree."""
    return to_json(_record(work))


def dump_table(table: Table, with_file: bool = False) -> bytes:
    """`with_file` adds the file that the table was read from, so that it can be read again."""
    return to_json(write_table(table, with_file))


def load_parts(steps: bytes, table: bytes | Work, progress: Progress | None = None) -> Work:
    """In place of the packed table, other work on it lends all that it can."""
    with format.opening("The work that this browser kept"):
        record = _parse(steps)
        if not isinstance(table, Work):
            return _work(record, _table(_plain(table)), progress)
        if from_json(dump_steps(table)) == record:
            return table
        return _work(record, table.table, progress, table)


def _questions(work: Work) -> list[str]:
    return write_structure(structure_of(work.tree))


def _most_effort(table: Table) -> float:
    return min(max(_MOST_CELLS_VISITED / table.frame.size, _LEAST_EFFORT), _MOST_EFFORT)


def _record(work: Work) -> dict[str, Any]:
    """A history that would take too long to replay is left out: the tree is one step then."""
    if format.effort(work.steps, work.setup) > _most_effort(work.table):
        work = replace(work, steps=(Lay(structure_of(work.tree), format.is_copy(work)),))
    head = {
        "format": _NAME,
        "version": 3 if format.needs_version_3(work) else 2,
        "recipe": work.recipe and format.write_recipe(work.recipe),
    }
    return head | format.fields_of(format.write_work(work), WorkRecord)


def _plain(data: bytes) -> Any:
    check_size(len(data), "It", saved=True)
    memory.need(2 * len(data) + 70 * data.count(b","), "This saved file")
    return from_json(data)


def _table(plain: Any) -> Table:
    return read_table(checked(plain, TableRecord))


def _parse(data: bytes) -> dict[str, Any]:
    record = _plain(data)
    if not isinstance(record, dict) or record.get("format") != _NAME:
        raise TreestepError("It is JSON, but Treestep did not save it.")
    format.check_version(record.get("version"), VERSION)
    return record


def _work(
    plain: dict[str, Any], table: Table, progress: Progress | None, lender: Work | None = None
) -> Work:
    record = checked(plain, _Saved)
    # A table that was edited in the file is no example, and must stay out of the address.
    recipe = format.read_recipe(record.recipe) if record.recipe else None
    if recipe and not recipe.table().frame.equals(table.frame):
        recipe = None
    replayed = partial(
        format.read_work, record, table, recipe, _most_effort(table), progress, lender
    )
    if record.questions is None:
        return replayed()
    display = Display(**format.fields_of(record.display or _Display(), _Display))
    with suppress(TreestepError):
        if _questions(work := replayed()) == record.questions:
            return replace(work, display=display)
    # The questions are the tree, whatever this release makes of the steps.
    root = replace(format.read_root(record.setup, table), recipe=recipe)
    work = root.replay([Lay(read_structure(record.questions), exact=True)])
    return replace(work, display=display).select(record.node)
