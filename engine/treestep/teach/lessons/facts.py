"""All that a lesson's placeholders can name. `{split.yes.n}` is `Facts.split.yes.n`.

A whole number prints as a count, any other as an impurity, and with `:%` as a percentage.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np
import pandas as pd

from treestep.base.caching import cached_property
from treestep.explain.route import Route, follow
from treestep.session.work import Work
from treestep.tables import Table
from treestep.tables.columns.spelling import label
from treestep.teach.experiments import averaging, greedy, rotation, sensitivity
from treestep.teach.lessons.scene import Scene, best_of, path_of
from treestep.trees.branch_costs import Branch, branches
from treestep.trees.node import Node
from treestep.trees.pruning_curve import PruningCurve
from treestep.trees.question import Question
from treestep.trees.reviews import Review, review
from treestep.trees.settings import in_rows
from treestep.trees.summary import Summary
from treestep.trees.tree import Tree
from treestep.trees.validation import DepthCurve

T = TypeVar("T")


class Lookup(Generic[T]):
    """Lets a placeholder pass an argument, in square brackets."""

    def __init__(self, find: Callable[..., T]) -> None:
        self._find = find

    def __getitem__(self, key: str | int) -> T:
        return self._find(key)


class Group:
    """Some rows: a node's, or those on one side of a question."""

    def __init__(self, tree: Tree, summary: Summary) -> None:
        self.summary, self.n, self.impurity = summary, summary.n_rows, summary.impurity
        self.measure = tree.settings.measure
        if tree.data.regression:
            self.mean = summary.value[0]
            return
        self.count = dict(zip(tree.data.labels, map(round, summary.value), strict=True))
        self.share = {name: n / (summary.n or 1) for name, n in self.count.items()}
        self.squares = sum(p * p for p in self.share.values())
        self.gini, self.nats = 1 - self.squares, self.impurity * math.log(2)  # slips for entropy
        self.errors = self.n - max(self.count.values())
        self.predicts = tree.data.labels[tree.data.majority(summary.value)]


class Asked:
    """One question tried at one node."""

    def __init__(self, node: Node, question: Question) -> None:
        self.trial = trial = node.trial(question)
        self.question, self.feature = trial.question, question.feature
        self.known, *groups = (Group(node.tree, part) for part in (trial.known, *trial.children))
        self.branch = dict(zip(trial.question.answers, groups, strict=True))
        if not question.branches:
            self.yes, self.no = groups
        self.weighted, self.gain, self.improve = trial.weighted_impurity, trial.gain, trial.improve
        self.blanks = round(trial.n_blank)
        self.threshold = "" if question.at_most is None else label(question.at_most)
        self.plain_average = sum(group.impurity for group in groups) / len(groups)  # a common slip
        self.plain_gain = self.known.impurity - self.plain_average
        self.smaller_side = min(group.n for group in groups)


class At(Group):
    """A node. `by[feature]` is a feature's best question, and `cuts[feature]` all of them."""

    def __init__(self, node: Node) -> None:
        super().__init__(node.tree, node.summary)
        self.node, self.question, self.is_leaf = node, node.question, node.is_leaf
        self.stop = str(node.stop or "none")
        self.by = Lookup(lambda feature: Asked(node, best_of(node, feature)))
        self.cuts = Lookup(self._cuts)
        self.sorted = Lookup(self._sorted)

    @property
    def best(self) -> Asked:
        return Asked(self.node, self.node.ranking()[0].question)

    @property
    def worst(self) -> Asked:
        return Asked(self.node, self.node.ranking(every=True)[-1].question)

    @property
    def branch_errors(self) -> int:
        """Of the leaves below it."""
        tree = self.node.tree
        return sum(Group(tree, n.summary).errors for n in tree.walk(self.node.path) if n.is_leaf)

    @property
    def mended(self) -> int:
        return self.errors - self.branch_errors

    @property
    def n_candidates(self) -> int:
        return len(self.node.ranking(every=True))

    @property
    def n_allowed(self) -> int:
        return sum(not c.forbidden_by for c in self.node.ranking(every=True))

    def _cuts(self, feature: str) -> list[Asked]:
        column, thresholds = self.node.tree.data.feature(feature), self.node.scan(feature).threshold
        return [Asked(self.node, Question(feature, column.decode(t))) for t in thresholds]

    def _sorted(self, feature: str) -> list[str]:
        data = self.node.tree.data
        values = np.unique(data.values[data.column(feature), self.node.rows])
        return [label(data.feature(feature).decode(value)) for value in values]


class Valleys:
    """The shape of the curve of scores along one feature."""

    def __init__(self, scores: np.ndarray) -> None:
        self.n_cuts, self.lowest = len(scores), float(scores.min())
        walled = np.pad(scores, 1, constant_values=np.inf)
        self.n = int(((scores < walled[:-2]) & (scores < walled[2:])).sum())
        while len(scores) > 1:  # binary search: keep the half towards which the middle slopes down
            half = (len(scores) + 1) // 2
            scores = scores[half:] if scores[half] < scores[half - 1] else scores[:half]
        self.bisected = float(scores[0])


class Sizes:
    """The leaves of the trees that cross-validation chooses, and their errors."""

    def __init__(self, curve: PruningCurve) -> None:
        self.curve, mean = curve, curve.cv_error
        self.best, self.simplest = curve.n_leaves[[curve.best, curve.simplest]]
        self.error = {"whole": mean[0], "best": mean[curve.best]}


class Facts:
    """The facts of one scene. `before` holds those of the same step before its answer."""

    def __init__(self, scene: Scene, before: "Facts | None" = None) -> None:
        self.scene, self.before = scene, before or self
        self.work = scene.work()
        self.tree = tree = self.work.tree
        self.settings = tree.settings
        self.at = Lookup(lambda name: At(tree.node(path_of(name))))
        self.node = self.at[scene.node]
        self.levels = Lookup(lambda name: len(tree.data.feature(name).levels))

    @cached_property
    def split(self) -> Asked:
        """The question that the scene looks at."""
        node, feature, cut = self.node, self.scene.feature, self.scene.cut
        if feature is None:
            return node.best
        return node.by[feature] if cut is None else node.cuts[feature][cut]

    @property
    def in_two(self) -> Asked:
        """The best yes/no question on the same feature, at the root."""
        return At(self.tree.restart(multiway=False).node()).by[self.split.feature]

    @property
    def review(self) -> Review:
        return review(self.node.node)

    @property
    def links(self) -> list[Branch]:
        """The weakest first."""
        return branches(self.tree)

    @property
    def link(self) -> Branch:
        return next(link for link in self.links if link.node.id == self.node.node.id)

    @cached_property
    def sizes(self) -> Sizes:
        return Sizes(self.tree.cross_validate_pruning())

    @property
    def valleys(self) -> Valleys:
        return Valleys(self.node.node.scan(self.split.feature).weighted_impurity)

    @property
    def smallest_leaf(self) -> int:
        return min(leaf.summary.n_rows for leaf in self.tree.leaves())

    @property
    def least_leaf(self) -> int:
        """The fewest rows that `min_weight_fraction_leaf` allows."""
        return in_rows(self.settings.min_weight_fraction_leaf, self.node.n)

    @property
    def blank(self) -> Group:
        """The rows that have no value for the scene's feature."""
        asks = Question(self.split.feature)
        return Asked(self.tree.restart(missing="best_side").node(), asks).yes

    @property
    def giant(self) -> float:
        """The prediction for the scene's row with every feature doubled."""
        return float(self.tree.predict(2 * self.work.table.frame.iloc[[self.scene.row]])[0])

    @property
    def row(self) -> dict[str, str]:
        """The values of the scene's row, by column."""
        values = self.work.table.frame.iloc[self.scene.row]
        return {str(name): label(value) for name, value in values.items()}

    @cached_property
    def route(self) -> Route:
        return follow(self.tree, self.work.table.frame.iloc[self.scene.row])

    @property
    def end(self) -> At:
        """Where the scene's row ends."""
        return At(self.route.end)

    @cached_property
    def curve(self) -> DepthCurve:
        return self.tree.cross_validate()

    @property
    def cv(self) -> dict[int, float]:
        """The cross-validated score, by depth."""
        return dict(zip(self.curve.depths, self.curve.frame["cv_score"], strict=True))

    @cached_property
    def contest(self) -> greedy.Contest:
        return greedy.contest(self.tree)

    @cached_property
    def pictured(self) -> Tree:
        """The tree in the scene's pictures. A few of them show another than its own."""
        others = {
            "best of depth two": lambda: self.contest.best,
            "turned": lambda: self.turned.trees[0],
            "one row fewer": lambda: self.change.after,
        }
        return next((others[name]() for name in self.scene.pictures if name in others), self.tree)

    @cached_property
    def carried(self) -> Work:
        """That tree on its own points, to carry on with."""
        tree, work = self.pictured, self.work
        if tree is self.tree:
            return work
        if (data := tree.data) is not self.tree.data:
            frame = pd.DataFrame(data.values.T, columns=tree.features)
            frame[data.target] = data.frame[data.target].array
            name = f"{work.table.name}, {self.scene.pictures[0]}"
            table = Table.from_frame(frame.iloc[data.rows], name, data.target)
            work = Work.start(table, replace(work.setup, features=tuple(tree.features)))
        return work.holding(tree)

    @cached_property
    def turned(self) -> rotation.Rotation:
        """The same points, turned by half a right angle."""
        x, y = self.tree.features
        return rotation.rotate(self.tree, x, y, angles=(45,))

    @cached_property
    def telling(self) -> sensitivity.Remove:
        """The removal of the one row that matters most."""
        return sensitivity.most_telling(sensitivity.unchanged(self.tree, self.tree.depth))

    @cached_property
    def change(self) -> sensitivity.Change:
        return sensitivity.unchanged(self.tree, self.tree.depth).then(self.telling)

    @property
    def changed_root(self) -> At:
        return At(self.change.after.node())

    @cached_property
    def forest(self) -> averaging.Forest:
        return averaging.grow_forest(self.tree, n_trees=25)

    @property
    def n_trees(self) -> int:
        return len(self.forest.trees)

    @property
    def forest_score(self) -> float:
        return self.forest.scores[-1]
