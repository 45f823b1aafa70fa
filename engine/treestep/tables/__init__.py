"""From a file, pasted cells or a frame to typed columns, with notes on how they were read."""

from treestep.base.kinds import Kind, kind_of
from treestep.base.limits import MAX_CLASSES, Limits, check_shape, check_size
from treestep.tables.columns.summary import ColumnSummary
from treestep.tables.editing import from_grid, to_grid
from treestep.tables.formats.parse import EXTENSIONS
from treestep.tables.options import ENCODINGS, SEPARATORS, Reading
from treestep.tables.read import read_table
from treestep.tables.table import Table
from treestep.tables.targets import Task, propose_task

__all__ = [
    "ENCODINGS",
    "EXTENSIONS",
    "MAX_CLASSES",
    "SEPARATORS",
    "ColumnSummary",
    "Kind",
    "Limits",
    "Reading",
    "Table",
    "Task",
    "check_shape",
    "check_size",
    "from_grid",
    "kind_of",
    "propose_task",
    "read_table",
    "to_grid",
]
