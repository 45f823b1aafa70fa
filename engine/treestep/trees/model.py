"""A tree as it stands, and what it predicts."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from treestep.base.caching import cached_property
from treestep.trees import scores
from treestep.trees.arrays import Floats, Ints
from treestep.trees.dataset import Dataset
from treestep.trees.growth import Progress, grow
from treestep.trees.inputs import new_columns
from treestep.trees.nodes import Nodes
from treestep.trees.pruning import trimmed, weakest_links
from treestep.trees.ranking import Candidate
from treestep.trees.settings import Settings


class Model:
    """Nothing here changes after it is made, so whatever is worked out can be kept."""

    def __init__(self, data: Dataset, held: Floats, settings: Settings, nodes: Nodes) -> None:
        self.data = data
        self.held = held  # the weight of each row that is held out of training
        self.settings = settings
        self.nodes = nodes
        self._completed: Nodes | None = None
        self.rankings: dict[int, list[Candidate]] = {}  # of the nodes that were looked at last

    def _with(
        self, nodes: Nodes, data: Dataset | None = None, settings: Settings | None = None
    ) -> Self:
        tree = object.__new__(type(self))
        Model.__init__(tree, data or self.data, self.held, settings or self.settings, nodes)
        return tree

    def _one_level_on(self, nodes: Nodes) -> Self:
        """With some leaves split. Their rows take one more step, not the whole way down again."""
        tree, ends = self._with(nodes), self.ends.copy()
        rows = np.flatnonzero(nodes.is_split.take(ends))
        at = ends.take(rows)
        ends[rows] = nodes.moves[at, nodes.splits.answer_rows(self.data, at, rows)]
        tree.ends = ends
        return tree

    @property
    def depth(self) -> int:
        return int(self.nodes.depth.max())

    @property
    def n_leaves(self) -> int:
        return (len(self.nodes) + 1) // 2

    @property
    def classes(self) -> list[Any]:
        """In sorted order; none for a regression tree."""
        return list(self.data.classes)

    @property
    def features(self) -> list[str]:
        return [feature.name for feature in self.data.features]

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that are no features by default, each with the reason."""
        return dict(self.data.left_out)

    @property
    def used_features(self) -> list[str]:
        """Those that the tree asks about. Prediction needs no others."""
        return [self.data.features[column].name for column in self.nodes.columns]

    @cached_property
    def ends(self) -> Ints:
        """The node at which each row of the training table ends."""
        return self.nodes.descend(self.data.values, len(self.data.y))

    @cached_property
    def node_predictions(self) -> Floats | Ints:
        return scores.predictions(self.data, self.nodes)

    def completed(self, progress: Progress | None = None) -> Nodes:
        """The nodes after growing on from here to the end. These nodes keep their numbers."""
        if self._completed is None:
            settings, budget = self.settings, self.settings.max_leaf_nodes
            levels = None if budget is None else max(budget - self.n_leaves, 1)
            nodes = grow(self.data, settings, self.nodes, self.ends, levels, progress)
            if settings.trims:
                fixed = np.pad(self.nodes.is_split, (0, len(nodes) - len(self.nodes)))
                nodes = nodes.keeping(trimmed(nodes, settings, nodes.is_split, fixed))
            self._completed = nodes
        return self._completed

    @cached_property
    def unpruned(self) -> Nodes:
        """As `completed`, without `ccp_alpha`."""
        return self._with(self.nodes, settings=replace(self.settings, ccp_alpha=0.0)).completed()

    def encode(self, frame: pd.DataFrame) -> dict[int, Floats]:
        """The columns of `frame` that the tree asks about, as it holds them."""
        columns = new_columns(frame, self.used_features, self.data.frame.columns)
        asked = zip(self.nodes.columns, columns, strict=True)
        return {place: self.data.features[place].encode(column) for place, column in asked}

    def apply(self, frame: pd.DataFrame) -> Ints:
        """The node at which each row ends."""
        return self.nodes.descend(self.encode(frame), len(frame))

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """A class or a number for each row. Columns match by name."""
        predictions = self.node_predictions
        if not self.data.regression:
            predictions = pd.Series(self.data.classes).to_numpy()[predictions.astype(np.intp)]
        return predictions.take(self.apply(frame))

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The class shares of each row's leaf, a column a class."""
        self.data.need_classes("Class shares")
        shares = self.nodes.summary.value / self.nodes.summary.n[:, None]
        return pd.DataFrame(shares[self.apply(frame)], frame.index, self.classes)

    @cached_property
    def fitted(self) -> Floats | Ints:
        """The prediction for each row of the training table: a number, or a class's place."""
        return self.node_predictions.take(self.ends)

    @cached_property
    def train_score(self) -> float:
        """Accuracy, or R² for a regression tree, on the rows that the tree was grown from."""
        return scores.score(self.data, self.fitted, self.data.weight)

    @cached_property
    def held_out_score(self) -> float | None:
        """The same on the held-out rows, if there are any."""
        return scores.score(self.data, self.fitted, self.held) if self.held.any() else None

    def confusion(self, held_out: bool = False) -> pd.DataFrame:
        """Counts of rows, by true class (down) and predicted class (across)."""
        self.data.need_classes("Confusion counts")
        weight = self.held if held_out else self.data.weight
        counts = scores.confusion(self.data, self.fitted, weight)
        return pd.DataFrame(counts, self.classes, self.classes)

    def importances(self) -> pd.Series:
        """Each feature's share of the impurity that the tree removes."""
        return pd.Series(scores.importances(self.data, self.nodes), self.features)

    def pruning_path(self) -> pd.DataFrame:
        """Each step of cost-complexity pruning, from this tree down to its root.

        From `alpha` up, the branch under `node` goes. That leaves `n_leaves` leaves, whose weighted
        impurity is `impurity`. The first row is the tree as it stands.
        """
        links = weakest_links(self.nodes, self.nodes.is_split)
        alpha = np.array([0.0, *(link.alpha for link in links)])
        n_splits = np.array([0, *(link.n_splits for link in links)])
        now = self.nodes.summary.impurity[0] - self.nodes.improve.sum() / self.nodes.summary.n[0]
        return pd.DataFrame(
            {
                "alpha": alpha,
                "impurity": np.maximum(now + (alpha * n_splits).cumsum(), 0),
                "n_leaves": self.n_leaves - n_splits.cumsum(),
                "node": [-1, *(link.node for link in links)],
            }
        )
