"""A tree from the library, as the work of a user of the app."""

from dataclasses import fields, replace

import pandas as pd

from treestep.session.steps import Lay
from treestep.session.work import Setup, Work
from treestep.tables import Reading, Table, check_shape
from treestep.tables.columns.assemble import read_cells
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.rules import Column, Rules
from treestep.tables.options import Options
from treestep.trees.dataset import Dataset
from treestep.trees.structure import structure_of
from treestep.trees.survey import models_search, without_front
from treestep.trees.tree import Tree


def work_of(tree: Tree) -> Work:
    """With its table, its held-out rows, its settings and its very questions."""
    search, tree = models_search(tree), without_front(tree)
    data, derived = tree.data, tree.data.derived
    frame = data.frame.drop(columns=[data.target] if derived else []).reset_index(drop=True)
    check_shape(*frame.shape)
    target, (share, seed, rare_too) = derived.column if derived else data.target, data.held_by
    columns = {name: _column(data, name, frame[name], target) for name in frame.columns}
    table = Table.of("Your table", columns, Reading("frame"), Options(), [], False)
    setup = Setup(target, tuple(tree.features), data.weight_column, share, seed, tree.settings)
    if derived:
        setup = replace(setup, log=derived.above is None, above=derived.above)
    setup = replace(setup, rare_held_at=share * rare_too, whole_rows=data.whole_rows)
    root = Work.start(replace(table, target=target, proposed=False), setup)
    return root.replay([Lay(structure_of(tree), True, search)]) if search else root.holding(tree)


def _column(data: Dataset, name: str, cells: pd.Series, target: str) -> Column:
    """Text that the tree took as levels stays so, though it might be read as numbers or dates."""
    feature = next((feature for feature in data.features if feature.name == name), None)
    is_levels = feature.has_levels if feature else name == target and not data.regression
    if is_levels and pd.api.types.is_string_dtype(cells.dtype):
        cells = cells.astype("category")
    column = read_cells(name, cells, Rules())
    if feature is None:
        return column
    reading = {field.name: getattr(feature, field.name) for field in fields(ColumnReading)}
    return replace(column, reading=ColumnReading(**reading))
