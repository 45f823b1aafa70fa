"""The steps that build a tree. Each returns a new tree and leaves the old one as it was."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from treestep.base.errors import TreestepError
from treestep.tables import Table
from treestep.trees.arrays import Floats
from treestep.trees.dataset import Dataset
from treestep.trees.growth import Progress, grow, root
from treestep.trees.inputs import Inputs
from treestep.trees.model import Model
from treestep.trees.node import Node
from treestep.trees.nodes import Branching
from treestep.trees.pruning import pruned
from treestep.trees.question import Question
from treestep.trees.sampling import hold_out
from treestep.trees.settings import Settings, Stop
from treestep.trees.validation import DepthCurve, Folds, cross_validate

CANDIDATE_COLUMNS = ["feature", "question", "weighted_impurity", "gain", "n_left", "n_right"]


class StoppedError(TreestepError):
    """A split that the node or the settings do not allow."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(f"This node cannot be split: {stop}.")
        self.stop = stop


class Tree(Model):
    """A decision tree on a table; at first, only its root. A node's path of L and R names it.

    A `Table` brings its target, features and readings. Without `features`, identifiers and the
    like are `left_out`; without a `criterion`, the target decides between classes and numbers.
    `options` are the fields of `Settings`. `weight` names a column of counts or weights.
    `held_out` is a share of the rows, drawn with `seed`, that no split gets to see.
    """

    def __init__(
        self,
        frame: pd.DataFrame | Table,
        target: str | None = None,
        features: Sequence[str] | None = None,
        *,
        weight: str | None = None,
        held_out: float = 0.0,
        seed: int = 0,
        **options: Any,
    ) -> None:
        inputs = Inputs.of(frame, target, features, weight)
        if options.get("criterion") is None:
            options["criterion"] = "squared_error" if inputs.suits_regression else "gini"
        settings = Settings(**options)
        data = Dataset.of(inputs, settings.regression)
        held = hold_out(data, held_out, seed)
        data = data.reweighted(data.weight - held)
        super().__init__(data, held, settings, root(data, settings))

    def __repr__(self) -> str:
        leaves = "1 leaf" if self.n_leaves == 1 else f"{self.n_leaves} leaves"
        return f"<Tree for {self.data.target!r}: depth {self.depth}, {leaves}>"

    def node(self, path: str = "") -> Node:
        return Node(self, self.nodes.find(path))

    def walk(self) -> Iterator[Node]:
        """Every node: a parent, then its yes branch, then its no branch."""
        waiting = [Node(self, 0)]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if node.is_leaf]

    def candidates(self, path: str = "", every: bool = False) -> pd.DataFrame:
        """The best candidate of each feature at a node, or `every` one, best first."""
        rows = [
            {**vars(c), "feature": c.question.feature, "question": str(c.question)}
            for c in self.node(path).ranking(every)
        ]
        frame = pd.DataFrame(rows, columns=[*CANDIDATE_COLUMNS, "improve", "tied", "forbidden_by"])
        return frame if self.data.weighted else frame.astype({"n_left": int, "n_right": int})

    def split(self, path: str = "", question: Question | None = None) -> Self:
        """Split a node by its best question or by this one. Whatever was below the node goes."""
        node = self.node(path)
        if not node.is_leaf:
            return self.collapse(path).split(path, question)
        if question is None:
            if node.stop:
                raise StoppedError(node.stop)
            question = node.ranking()[0].question
        trial = node.trial(question)
        if (rule := node.rule_against(trial)) and rule.binds_by_hand:
            raise StoppedError(rule)
        me, improve, depth = np.array([node.id]), np.array([trial.improve]), [node.depth + 1] * 2
        step = Branching(me, trial.split, improve, trial.children, np.array(depth))
        return self._one_level_on(self.nodes.branched([step]))

    def grow_level(self) -> Self:
        """Split every leaf that the rules allow, once."""
        if not self.settings.trims:
            return self._one_level_on(grow(self.data, self.settings, self.nodes, self.ends, 1))
        # Whether a split survives max_leaf_nodes and pruning is known only from the whole tree.
        whole = self.completed()
        tree = self._one_level_on(whole.keeping(np.arange(len(whole)) < len(self.nodes)))
        tree._completed = whole
        return tree

    def grow(self, progress: Progress | None = None) -> Self:
        """Split leaves until the rules stop them all."""
        tree = self._with(self.completed(progress))
        tree._completed = tree.nodes
        return tree

    def collapse(self, path: str = "") -> Self:
        """Make a node a leaf again."""
        return self._with(self.nodes.keeping(np.arange(len(self.nodes)) != self.nodes.find(path)))

    def top(self, depth: int) -> Self:
        """The tree cut off at a depth, which becomes its `max_depth`."""
        settings = replace(self.settings, max_depth=depth)
        return self._with(self.nodes.keeping(self.nodes.depth < depth), settings=settings)

    def prune(self, alpha: float) -> Self:
        """Remove the branches that lower impurity by `alpha` a leaf or less."""
        settings = replace(self.settings, ccp_alpha=alpha)
        keep = pruned(self.nodes, self.nodes.is_split, alpha)
        return self._with(self.nodes.keeping(keep), settings=settings)

    def restart(self, weight: Floats | None = None, **options: Any) -> Self:
        """A root on the same sorted table, with other options or other weights for its rows."""
        settings = replace(self.settings, **options)
        if settings.regression != self.settings.regression:
            raise TreestepError("To switch between classes and numbers, make a new Tree.")
        data = self.data if weight is None else self.data.reweighted(weight)
        return self._with(root(data, settings), data=data, settings=settings)

    def cross_validate(
        self,
        depths: Iterable[int] = range(1, 12),
        folds: Folds = 5,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> DepthCurve:
        """Score trees with these settings at each depth. Held-out rows take no part."""
        return cross_validate(self.data, self.settings, depths, folds, seed, progress)

    @property
    def options(self) -> dict[str, Any]:
        """The settings, as keywords for another `Tree`."""
        return asdict(self.settings)
