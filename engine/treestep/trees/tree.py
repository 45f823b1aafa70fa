"""A tree on a table: the steps that build it, and what it predicts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from treestep.base.caching import cached_property
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.trees import scores
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.arrays.splits import threshold_of
from treestep.trees.batches import grow_each
from treestep.trees.candidate import Candidate
from treestep.trees.candidate_table import candidate_table
from treestep.trees.criterion import usual_criterion
from treestep.trees.dataset import Dataset
from treestep.trees.estimates import pruned_by_estimates
from treestep.trees.frames import Rows
from treestep.trees.growth import grow
from treestep.trees.inputs import Inputs
from treestep.trees.lottery import Lottery
from treestep.trees.node import Node
from treestep.trees.origin import Origin
from treestep.trees.pruning import cut_back, pruned, pruning_path
from treestep.trees.pruning_curve import PruningCurve, cross_validate_pruning
from treestep.trees.question import Question
from treestep.trees.routing import Routed
from treestep.trees.sampling import hold_out
from treestep.trees.settings import Settings, StoppedError, with_algorithm
from treestep.trees.structure import lay
from treestep.trees.validation import DepthCurve, Folds, cross_validate


class Tree:
    """A decision tree on a table; at first, only its root. A node's path names it.

    It never changes: each step returns a new tree.

    A `Table` brings its target, features and readings. Without `features`, identifiers and the
    like are `left_out`; without a `criterion`, the target decides between classes and numbers.
    `options` are the fields of `Settings`, and `algorithm`: "cart", "id3" or "c4.5", which chooses
    their defaults. `weight` names a column of counts or weights; with `whole_rows`, a row's count
    is never shared among folds or held out in part.
    `held_out` is a share of the rows, drawn with `seed`, that no split gets to see. A class that
    would be held out whole stays in training, unless `hold_out_rare`.

    `frame` may also be an array, or anything that converts to a DataFrame. `target` and `weight`
    may be values, one a row, in place of a column's name.
    """

    origin: Origin | None = None  # the fitted model that it was copied from

    def __init__(
        self,
        frame: Rows,
        target: Any = None,
        features: Sequence[str | int] | None = None,
        *,
        weight: Any = None,
        held_out: float = 0.0,
        seed: int = 0,
        hold_out_rare: bool = False,
        whole_rows: bool = False,
        **options: Any,
    ) -> None:
        also = "weight", "held_out", "seed", "hold_out_rare", "whole_rows"
        options = with_algorithm(options, also)
        inputs = Inputs.of(frame, target, features, weight)
        if options.get("criterion") is None:
            options["criterion"] = usual_criterion(inputs.suits_regression).key
        settings = Settings(**options)
        data = replace(Dataset.of(inputs, settings.regression), whole_rows=whole_rows)
        self._begin(Nodes.root(hold_out(data, held_out, seed, hold_out_rare), settings), settings)

    def _begin(self, nodes: Nodes, settings: Settings) -> Self:
        self.data, self.settings, self._nodes = nodes.data, settings, nodes
        self._whole: Nodes | None = None
        self._rankings: dict[int, list[Candidate]] = {}  # of the nodes that were looked at last
        return self

    def _with(self, nodes: Nodes, settings: Settings | None = None) -> Self:
        tree = object.__new__(type(self))._begin(nodes, settings or self.settings)
        tree.origin = self.origin
        return tree

    def __repr__(self) -> str:
        leaves = "1 leaf" if self.n_leaves == 1 else f"{self.n_leaves} leaves"
        return f"<Tree for {self.data.target!r}: depth {self.depth}, {leaves}>"

    @property
    def depth(self) -> int:
        return int(self._nodes.depth.max())

    @cached_property
    def n_leaves(self) -> int:
        return len(self._nodes) - int(np.count_nonzero(self._nodes.is_split))

    @property
    def classes(self) -> list[Any]:
        """In the order of the target's categories, or else sorted; none for a regression tree."""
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
        return [self.data.features[column].name for column in self._nodes.columns]

    @property
    def options(self) -> dict[str, Any]:
        """The settings, as keywords for another `Tree`."""
        return asdict(self.settings)

    def node(self, path: str = "") -> Node:
        if not isinstance(path, str):
            raise TreestepError(f'A node is named by its path, as "" or "LR" is; not by {path!r}.')
        node, rest = self._nodes.follow(path)
        if rest:
            raise TreestepError(f"The tree has no node “{path[:60]}”.")
        return Node(self, node)

    def walk(self, path: str = "") -> Iterator[Node]:
        """Every node from `path` down: a parent, then each of its branches in turn."""
        waiting = [self.node(path)]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if node.is_leaf]

    def candidates(self, path: str = "", every: bool = False) -> pd.DataFrame:
        """The best candidate of each feature at a node, or `every` one, best first.

        Where the question is a fitted model's, it is among them, and `chosen` marks it.
        """
        node = self.node(path)
        table = candidate_table(ranking := node.ranking(every), self.settings, self.data.weighted)
        if self.origin:
            chosen = node.question if node.is_models_choice else None
            table["chosen"] = [candidate.question == chosen for candidate in ranking]
        return table

    def split(self, path: str = "", question: Question | None = None) -> Self:
        """Split a node by its best question or by this one. Whatever was below the node goes."""
        node = self.node(path)
        if not node.is_leaf:
            return self.collapse(path).split(path, question)
        if question is None:
            if node.stop:
                raise StoppedError(node.stop)
            question = node.ranking()[0].question
        threshold_of(self.data, question)  # `lay` would pass over a misspelt level
        tree, misfits = lay(self, [question, *[None] * question.n_branches], path)
        if misfits:
            raise misfits[0].reason
        return tree

    def grow_level(self) -> Self:
        """Split every leaf that the rules allow, once."""
        if not self.settings.looks_ahead:
            return self._with(grow(self._nodes, self.settings, levels=1))
        # Whether a split survives max_leaf_nodes and pruning is known only from the whole tree.
        whole = self._completed()
        tree = self._with(whole.keeping(np.arange(len(whole)) < len(self._nodes)))
        tree._whole = whole
        return tree

    def grow(self, progress: Progress | None = None, *, prune: bool = True) -> Self:
        """Split leaves until the rules stop them all. With a `confidence`, then `prune` as C4.5."""
        tree = self._with(self._completed(progress))
        if prune and self.settings.confidence:
            tree = tree.prune_by_estimates()
        tree._whole = tree._nodes
        return tree

    def _completed(self, progress: Progress | None = None) -> Nodes:
        """The nodes after growing on from here to the end. These nodes keep their numbers."""
        if self._whole is None:
            settings, budget = self.settings, self.settings.max_leaf_nodes
            levels = None if budget is None else max(budget - self.n_leaves, 1)
            nodes = grow(self._nodes, settings, levels, progress)
            self._whole = cut_back(nodes, settings, self._nodes.is_split)
        return self._whole

    @cached_property
    def _unpruned(self) -> Nodes:
        return self._with(
            self._nodes, replace(self.settings, ccp_alpha=0.0, ccp_cost="impurity")
        )._completed()

    def collapse(self, path: str = "") -> Self:
        """Make a node a leaf again."""
        return self._with(self._nodes.keeping(np.arange(len(self._nodes)) != self.node(path).id))

    def top(self, depth: int) -> Self:
        """The tree cut off at a depth, which becomes its `max_depth`."""
        settings = replace(self.settings, max_depth=depth)
        return self._with(self._nodes.keeping(self._nodes.depth < depth), settings)

    def prune(self, alpha: float, cost: str | None = None) -> Self:
        """Remove the branches that lower the cost by `alpha` a leaf or less.

        The cost is "impurity" or "errors"; by default, the tree's `ccp_cost`.
        """
        settings, nodes = replace(self._costing(cost), ccp_alpha=alpha), self._nodes
        keep = pruned(nodes, nodes.is_split, alpha, settings.ccp_cost)
        return self._with(nodes.keeping(keep), settings)

    def prune_by_estimates(self, path: str = "") -> Self:
        """C4.5's pruning, at the tree's `confidence`, from `path` down."""
        return self._with(pruned_by_estimates(self._nodes, self._confidence, self.node(path).id))

    @property
    def _confidence(self) -> float:
        if self.settings.confidence is None:
            raise TreestepError("C4.5's pruning needs a confidence, such as confidence=0.25.")
        return self.settings.confidence

    def restart(self, **options: Any) -> Self:
        """A root on the same sorted table, with other options."""
        options = with_algorithm(options)
        if options.get("criterion", self.settings.criterion) is None:
            options["criterion"] = usual_criterion(self.data.regression).key
        settings = replace(self.settings, **options)
        if settings.regression != self.settings.regression:
            raise TreestepError("To switch between classes and numbers, make a new Tree.")
        return object.__new__(type(self))._begin(Nodes.root(self.data, settings), settings)

    def predict(self, frame: Rows) -> np.ndarray:
        """A class or a number for each row. Columns match by name; an array's, by place."""
        predictions = self._nodes.predictions
        if not self.data.regression:
            predictions = pd.Series(self.data.classes).to_numpy()[predictions.astype(np.intp)]
        return Routed(self._nodes, frame).each_row(predictions)

    def predict_proba(self, frame: Rows) -> pd.DataFrame:
        """The class shares of each row's leaf, a column a class."""
        self.data.need_classes("Class shares")
        routed = Routed(self._nodes, frame)
        return pd.DataFrame(routed.shares(), routed.index, self.classes)

    @cached_property
    def train_score(self) -> float:
        """Accuracy, or R² for a regression tree, on the rows that the tree was grown from."""
        return scores.score(self.data, self._nodes.fitted, self.data.weight)

    @cached_property
    def held_out_score(self) -> float | None:
        """The same on the held-out rows, if there are any."""
        held = self.data.held
        return scores.score(self.data, self._nodes.fitted, held) if held.any() else None

    def confusion(self, held_out: bool = False) -> pd.DataFrame:
        """Counts of rows, by true class (down) and predicted class (across)."""
        self.data.need_classes("Confusion counts")
        weight = self.data.held if held_out else self.data.weight
        rows = scores.Sample(self.data.y, weight)
        counts = scores.confusion(rows, self._nodes.fitted, len(self.classes))
        return pd.DataFrame(counts, self.classes, self.classes)

    def importances(self) -> pd.Series:
        """Each feature's share of the impurity that the tree removes."""
        nodes, split = self._nodes, self._nodes.is_split
        removed = np.bincount(nodes.splits.column[split], nodes.improve[split], len(self.features))
        return pd.Series(removed / (removed.sum() or 1), self.features)

    def pruning_path(self, cost: str | None = None) -> pd.DataFrame:
        """Each step of cost-complexity pruning, from this tree down to its root.

        From `alpha` up, the branch under the node with the id `node` goes. That leaves `n_leaves`
        leaves, whose weighted impurity is `impurity`. The first row is the tree as it stands.

        By the `cost` "errors", `impurity` is the share of rows that are misclassified, and `errors`
        their number. Many branches then tie, and go in one row; those that mend no error, at 0.
        """
        return pruning_path(self._nodes, self._costing(cost).ccp_cost)

    def cross_validate(
        self,
        depths: Iterable[int] = range(1, 12),
        folds: Folds = 5,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> DepthCurve:
        """Score trees with these settings at each depth. Held-out rows take no part."""
        return cross_validate(self.data, self.settings, depths, folds, seed, progress)

    def cross_validate_pruning(
        self,
        folds: Folds = 10,
        seed: int = 0,
        cost: str | None = None,
        progress: Progress | None = None,
    ) -> PruningCurve:
        """Score each size to which cost-complexity prunes the whole tree of these settings."""
        return cross_validate_pruning(self.data, self._costing(cost), folds, seed, progress)

    def _costing(self, cost: str | None) -> Settings:
        return self.settings if cost is None else replace(self.settings, ccp_cost=cost)


def grown_on(data: Dataset, settings: Settings) -> Tree:
    """A whole tree, on a table that is already in a tree's terms."""
    return next(grown_on_each([data], settings))


def grown_on_each(
    tables: Iterable[Dataset], settings: Settings, lottery: Lottery | None = None
) -> Iterator[Tree]:
    """The same for each fold, resample or rotation of a table. Small ones grow together."""
    for nodes in grow_each(tables, settings, lottery):
        tree = object.__new__(Tree)._begin(cut_back(nodes, settings), settings)
        tree._whole = tree._nodes
        yield tree.grow()  # all that is left to do is C4.5's pruning
