"""New rows on their way down a tree."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from treestep.base.arrays import Floats, Ints
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.features import Feature
from treestep.trees.inputs import new_columns


class Routed:
    """The rows of a frame, and where each ends. Columns match by name."""

    def __init__(self, nodes: Nodes, frame: pd.DataFrame) -> None:
        features = [nodes.data.features[place] for place in nodes.columns]
        columns = new_columns(frame, [f.name for f in features], nodes.data.frame.columns)
        # By the feature's place: the columns that the tree asks about, as it holds them.
        self.values = dict(zip(nodes.columns, map(Feature.encode, features, columns), strict=True))
        self._nodes, self.ends = nodes, nodes.descend(self.values, len(frame))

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
        slot = np.searchsorted(nodes.columns, nodes.splits.column)
        rows = np.arange(len(self.ends))
        node = np.where(nodes.is_split[self.ends], self.ends, nodes.parent[self.ends])
        while len(rows):
            x = values[slot[node], rows]
            yield rows, nodes.splits.column[node], x, nodes.splits.answer(node, x)
            rows, node = rows[node > 0], nodes.parent[node[node > 0]]
