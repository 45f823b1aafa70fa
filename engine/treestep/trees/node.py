"""One node of a tree, opened up: its rows, its candidates and why it is a leaf."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from treestep.base.caching import cached_property
from treestep.base.kinds import Kind
from treestep.trees.arrays import Ints
from treestep.trees.growth import stops
from treestep.trees.level import Level, enough_decrease, least_weight
from treestep.trees.model import Model
from treestep.trees.question import Question, decode
from treestep.trees.ranking import Candidate, Scan, rank, scan
from treestep.trees.settings import Stop, in_rows
from treestep.trees.splits import Answer
from treestep.trees.subsets import ALL_SETS_UP_TO
from treestep.trees.summary import Summary
from treestep.trees.trial import Trial, try_question

_REMEMBERED = 8  # rankings a tree


class Node:
    """A view of node `id` of a tree. Each fact is worked out when it is first asked for."""

    def __init__(self, tree: Model, id: int) -> None:
        self.tree, self.id = tree, id
        self.depth = int(tree.nodes.depth[id])
        self.is_leaf = bool(tree.nodes.left[id] < 0)

    def __repr__(self) -> str:
        return f"<Node {self.path!r}: {self.question or self.prediction}, {self.summary.n:g} rows>"

    @cached_property
    def path(self) -> str:
        return self.tree.nodes.path(self.id)

    @cached_property
    def summary(self) -> Summary:
        return self.tree.nodes.summary.one(self.id)

    @property
    def prediction(self) -> Any:
        """The most common class, or the mean."""
        data, predicted = self.tree.data, self.tree.node_predictions[self.id]
        return float(predicted) if data.regression else data.classes[predicted]

    @cached_property
    def question(self) -> Question | None:
        return None if self.is_leaf else decode(self.tree.data, self.tree.nodes.splits, self.id)

    @property
    def children(self) -> tuple["Node", ...]:
        """Yes, then no; none for a leaf."""
        yes = int(self.tree.nodes.left[self.id])
        return () if self.is_leaf else (Node(self.tree, yes), Node(self.tree, yes + 1))

    @property
    def unseen_answer(self) -> bool:
        """Whether a blank or a level that this node never met goes the way of yes."""
        nodes = self.tree.nodes
        return bool(nodes.moves[self.id, Answer.UNSEEN] == nodes.left[self.id])

    @cached_property
    def rows(self) -> Ints:
        """The places in the table of the training rows that reach this node."""
        rows = self.tree.data.rows
        return rows[self.tree.nodes.below(self.id)[self.tree.ends[rows]]] if self.id else rows

    @cached_property
    def heuristic_features(self) -> list[str]:
        """Columns with too many levels here to try every set, where that may miss the best one."""
        data = self.tree.data
        if len(data.classes) <= 2 and not self.tree.settings.limits_leaves:
            return []
        return [
            feature.name
            for feature, x in zip(data.features, data.values, strict=True)
            if feature.kind is Kind.CATEGORY and len(feature.levels) > ALL_SETS_UP_TO
            if np.isfinite(np.unique(x[self.rows])).sum() > ALL_SETS_UP_TO
        ]

    def ranking(self, every: bool = False, limit: int | None = None) -> list[Candidate]:
        """Each column's best candidate, or `every` one, best first.

        Those with a child that is too small for the settings come last.
        """
        if every:
            return self._rank(every, limit)
        found = self.tree.rankings.get(self.id) or self._rank(every, None)
        self.tree.rankings = dict([*self.tree.rankings.items(), (self.id, found)][-_REMEMBERED:])
        return found[:limit]

    def _rank(self, every: bool, limit: int | None) -> list[Candidate]:
        level = self._level()
        ranked = rank(level, every, limit)
        if ranked is None:
            return []
        s = ranked.scored
        return [
            ranked.candidate(level, i, self._rule(s.fewest_rows[i], not s.allowed[i], s.improve[i]))
            for i in range(len(s.cut))
        ]

    def scan(self, feature: str) -> Scan:
        """For a column of numbers, dates or ranked levels."""
        return scan(self._level(self.tree.data.column(feature)))

    def _level(self, column: int | None = None) -> Level:
        tree = self.tree
        outside = np.ones(len(tree.data.y), dtype=np.int8)
        outside[self.rows] = 0
        summary = tree.nodes.summary.take(np.array([self.id]))
        return Level.of(tree.data, tree.settings, summary, outside, column)

    def trial(self, question: Question) -> Trial:
        """Try any question here, without splitting."""
        return try_question(self.tree.data, self.tree.settings, self.rows, question)

    def table(self, question: Question | None = None, limit: int | None = None) -> pd.DataFrame:
        """The node's rows, by their number from 1. A question puts them in order and answers."""
        data, rows = self.tree.data, self.rows
        first = [data.target]
        if question:
            rows = rows[data.values[data.column(question.feature), rows].argsort(kind="stable")]
            first.insert(0, question.feature)
        rows = rows[:limit]
        names = dict.fromkeys([*first, *filter(None, [data.weight_column]), *self.tree.features])
        frame = data.frame.iloc[rows][list(names)].set_axis(pd.Index(rows + 1, name="row"))
        if question:
            answers = self.trial(question).split.answer_rows(data, np.zeros_like(rows), rows)
            frame.insert(0, f"{question}?", np.array(["yes", "no", "stays"])[answers])
        return frame

    def rule_against(self, trial: Trial) -> Stop | None:
        """The stopping rule that keeps automatic growth from making this split, if any."""
        tree, children = self.tree, trial.children
        too_light = children.n.min() < least_weight(tree.data, tree.settings)
        return self._rule(children.n_rows.min(), too_light, trial.improve)

    def _rule(self, fewest_rows: float, too_light: bool, improve: float) -> Stop | None:
        data, settings = self.tree.data, self.tree.settings
        if self._closed:
            return self._closed
        if fewest_rows < in_rows(settings.min_samples_leaf, len(data.rows)):
            return Stop.MIN_SAMPLES_LEAF
        if too_light:
            return Stop.MIN_WEIGHT_FRACTION_LEAF
        if improve <= 0:
            return Stop.NO_GAIN
        enough = enough_decrease(data, settings, np.array(improve))
        return None if enough else Stop.MIN_IMPURITY_DECREASE

    @cached_property
    def _closed(self) -> Stop | None:
        """The reason against every split of this node, whatever its question."""
        tree, me = self.tree, np.array([self.id])
        found = stops(tree.data, tree.settings, tree.nodes.summary.take(me), tree.nodes.depth[me])
        full = self.is_leaf and tree.n_leaves >= (tree.settings.max_leaf_nodes or np.inf)
        reasons = (stop for stop, holds in found.items() if holds[0])
        return next(reasons, Stop.MAX_LEAF_NODES if full else None)

    @cached_property
    def stop(self) -> Stop | None:
        """Why this node is a leaf. None if it is not one, or has only not been grown yet."""
        if not self.is_leaf:
            return None
        if self._closed:
            return self._closed
        ranking = self.ranking()
        if not ranking:
            return Stop.NO_CANDIDATES
        settings, rule = self.tree.settings, ranking[0].forbidden_by
        if rule is Stop.NO_GAIN and settings.limits_leaves:  # a forbidden split may have helped
            return self._limit_in_the_way() or rule
        if rule or not settings.trims or self.tree.completed().is_split[self.id]:
            return rule
        both = settings.ccp_alpha and settings.max_leaf_nodes
        pruned = self.tree.unpruned.is_split[self.id] if both else settings.ccp_alpha
        return Stop.CCP_ALPHA if pruned else Stop.MAX_LEAF_NODES

    def _limit_in_the_way(self) -> Stop | None:
        """The limit on a leaf's size that forbids the best split, if that split has a gain."""
        free = replace(self.tree.settings, min_samples_leaf=1, min_weight_fraction_leaf=0.0)
        ranking = Node(
            Model(self.tree.data, self.tree.held, free, self.tree.nodes), self.id
        ).ranking()
        return self.rule_against(self.trial(ranking[0].question)) if ranking[0].gain else None
