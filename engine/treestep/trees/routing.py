"""New rows on their way down a tree."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from treestep.base.arrays import Floats, Ints
from treestep.base.errors import TableError
from treestep.base.wording import counted, listed, quoted
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.dataset import Dataset
from treestep.trees.features import Feature
from treestep.trees.frames import Rows, as_frame, is_unnamed
from treestep.trees.inputs import new_columns


class Routed:
    """The rows of a frame, and where each ends. Columns match by name; an array's, by place."""

    def __init__(self, nodes: Nodes, rows: Rows) -> None:
        self.values: dict[int, Floats]  # by the feature's place: those that the tree asks about
        rows = nodes.data.front(rows) if nodes.data.front else rows
        if _is_ready(nodes.data, rows):  # a DataFrame would take longer to make than the walk
            numbers = rows.astype(float, copy=False)
            self.values = {place: numbers[:, place] for place in nodes.columns}
            self.index, n_rows = None, len(rows)
        else:
            frame = named(nodes.data, rows)
            features = [nodes.data.features[place] for place in nodes.columns]
            columns = new_columns(frame, [f.name for f in features], nodes.data.frame.columns)
            self.values = dict(
                zip(nodes.columns, map(Feature.encode, features, columns), strict=True)
            )
            self.index, n_rows = frame.index, len(frame)
        self._nodes, self.ends = nodes, nodes.descend(self.values, n_rows)

    def each_row(self, of_nodes: np.ndarray) -> np.ndarray:
        return of_nodes.take(self.ends, axis=0)

    @property
    def predicted(self) -> Floats | Ints:
        """For each row, a mean or the place of a class."""
        return self.each_row(self._nodes.predictions)

    def shares(self, most: int | None = None) -> Floats:
        """[row, class], for all rows or the first `most`."""
        summary, ends = self._nodes.summary, self._nodes.speakers.take(self.ends[:most])
        return np.asarray(summary.value[ends]) / summary.n[ends, None]

    def answers(self) -> Iterator[tuple[Ints, Ints, Floats, Ints]]:
        """Rows, features, values and answers, a level at a time from each row's end upwards."""
        nodes = self._nodes
        if not nodes.columns:
            return
        values = np.array([self.values[column] for column in nodes.columns])
        rows = np.arange(len(self.ends))
        node = np.where(nodes.is_split[self.ends], self.ends, nodes.parent[self.ends])
        while len(rows):
            x = values[nodes.slots[node], rows]
            yield rows, nodes.splits.column[node], x, nodes.splits.answer(node, x)
            rows, node = rows[node > 0], nodes.parent[node[node > 0]]


def _is_ready(data: Dataset, rows: Rows) -> bool:
    """Whether the rows are an array of the features that has nothing left to read."""
    if type(rows) is not np.ndarray or rows.dtype.kind not in "iuf" or data.reordered:
        return False
    return rows.shape[1:] == (len(data.features),) and data.all_plain_numbers


def named(data: Dataset, rows: Rows) -> pd.DataFrame:
    """As a DataFrame. An array's columns get the names of the table's."""
    frame = as_frame(rows)
    if is_unnamed(frame) and frame.shape[1] and not _is_numbered(data, rows):
        return frame.set_axis(_names_by_place(data, frame.shape[1]), axis="columns")
    return frame


def _is_numbered(data: Dataset, rows: Rows) -> bool:
    """Whether a DataFrame's 0, 1, 2 are names, as they were in training."""
    return isinstance(rows, pd.DataFrame) and any(f.name.isdecimal() for f in data.features)


def _names_by_place(data: Dataset, width: int) -> list[str]:
    """An array holds the features, or the table's columns with or without target and weight."""
    features, every = [feature.name for feature in data.features], list(data.frame.columns)
    roles = data.target, data.derived and data.derived.column, data.weight_column
    if data.reordered and width == len(features):
        raise TableError(
            "The tree's features were named in another order than its table's, so an array could "
            "be read in either. Give a DataFrame."
        )
    for names in features, [name for name in every if name not in roles], every:
        if len(names) == width:
            return names
    raise TableError(
        f"The array has {counted(width, 'column')}, and the tree has "
        f"{counted(len(features), 'feature')}: {listed([*map(quoted, features)])}."
    )
