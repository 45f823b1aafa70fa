"""Sensitive: a few rows more or fewer can give quite another tree."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treestep.base import wording
from treestep.base.errors import TreestepError
from treestep.base.progress import Progress, counting
from treestep.session.work import Recipe
from treestep.teach.experiments import variants
from treestep.trees.dataset import Dataset
from treestep.trees.regions import typical
from treestep.trees.sampling import individuals
from treestep.trees.survey import fitted
from treestep.trees.tree import Tree, grown_on, grown_on_each

EXAMPLE = Recipe("diagonal", size=60)
DEPTH = 2
MOST_ROWS = 5000
RESAMPLES = 200
MOST_TRIED = 400  # rows, in the search for the one that matters most


@dataclass(frozen=True)
class Remove:
    """One point goes: a row, or one of those that a row counts."""

    row: int


@dataclass(frozen=True)
class Add:
    """A new row. Values are as the tree holds them; a column that is not given is typical."""

    values: Mapping[str, float]
    target: float  # a number, or a class's place


@dataclass(frozen=True)
class Resample:
    """A bootstrap of the original rows. It replaces the edits before it."""

    number: int


Edit = Remove | Add | Resample


@dataclass(frozen=True, eq=False)
class Change:
    """A tree, and the one that the same settings grow after some edits to its table."""

    before: Tree
    after: Tree
    edits: tuple[Edit, ...] = ()
    seed: int = 0

    def then(self, edit: Edit) -> "Change":
        original, data = self.before.data, self.after.data
        match edit:
            case Remove(row):
                data = _without_point(data, row, original)
            case Add():
                data = _with_point(data, edit, original)
            case Resample(number):
                (data,) = variants.resamples(original, self.seed, [number])
        after = grown_on(data, self.before.settings)
        return replace(self, after=after, edits=(*self.edits, edit))

    def restored(self) -> "Change":
        return replace(self, after=self.before, edits=())

    def undone(self) -> "Change":
        change = self.restored()
        for edit in self.edits[:-1]:
            change = change.then(edit)
        return change

    def resampled(self) -> "Change":
        return self.then(Resample(sum(isinstance(edit, Resample) for edit in self.edits)))

    @property
    def moved(self) -> float:
        """Over the original rows: the share whose class changed, or the mean shift of a number."""
        data = self.before.data
        old, new = fitted(self.before), fitted(self.after)[: len(data.y)]
        shift = np.abs(new - old) if data.regression else new != old
        return float(np.average(shift, weights=data.weight))

    @property
    def in_force(self) -> tuple[Edit, ...]:
        """The edits from the last resample on."""
        resamples = [i for i, edit in enumerate(self.edits) if isinstance(edit, Resample)]
        return self.edits[max(resamples, default=0) :]

    @property
    def verdict(self) -> str:
        if not self.edits:
            return ""
        done = Counter(type(edit) for edit in self.in_force)
        edits = ["a resample"] * done[Resample]
        for kind, verb in (Remove, "removing"), (Add, "adding"):
            edits += [f"{verb} {wording.counted(done[kind], 'point')}"] * bool(done[kind])
        old, new = (str(tree.node().question) for tree in (self.before, self.after))
        root = "is the same" if old == new else "has changed"
        moved = (
            f"the original rows' predictions move by {wording.number(self.moved)} on average"
            if self.before.data.regression
            else f"{wording.percent(self.moved)} of the original rows get another prediction"
        )
        return f"After {wording.listed(edits)}, the root's question {root} and {moved}."


def unchanged(tree: Tree, depth: int = DEPTH, seed: int = 0) -> Change:
    """The start: a tree grown to `depth` with these settings, on at most `MOST_ROWS` rows."""
    data = variants.training_part(tree.data)
    if len(data.rows) > MOST_ROWS:
        data = data.with_rows(variants.at_most(data.rows, MOST_ROWS, seed))
    before = grown_on(data, replace(tree.settings, max_depth=depth))
    return Change(before, before, seed=seed)


def most_telling(change: Change, progress: Progress | None = None) -> Remove:
    """The point, of at most `MOST_TRIED`, without which the predictions move furthest."""
    rows = variants.at_most(change.after.data.rows, MOST_TRIED, change.seed).tolist()
    original, data = change.before.data, change.after.data
    tables = (_without_point(data, rows[i], original) for i in counting(len(rows), progress))
    trees = grown_on_each(tables, change.before.settings)
    moved = [replace(change, after=tree).moved for tree in trees]
    if max(moved) <= change.moved:
        raise TreestepError(
            f"Of {wording.counted(len(rows), 'point')} tried, no one alone moves the predictions "
            "further. Remove several by hand, or resample."
        )
    return Remove(rows[int(np.argmax(moved))])


def _without_point(data: Dataset, row: int, original: Dataset) -> Dataset:
    weight = data.weight.copy()
    counts = len(individuals(original)[0]) > len(original.rows)
    weight[row] = max(weight[row] - 1, 0) if counts else 0
    if not weight.any():
        raise TreestepError("That is the last point, and a tree needs one.")
    return data.reweighted(weight)


def _with_point(data: Dataset, point: Add, original: Dataset) -> Dataset:
    more = data.with_rows(np.append(np.arange(len(data.y)), data.rows[0]))
    for column, feature in enumerate(data.features):
        usual = typical(original, original.rows, column)
        more.values[column, -1] = point.values.get(feature.name, usual)
    more.y[-1], more.weight[-1] = point.target, np.median(individuals(original)[1])
    return more


class Wins(NamedTuple):
    """How often a column is asked about at the root, and by which questions, commonest first."""

    feature: str | None  # None where the root stays a leaf
    n: int
    tests: list[tuple[str, int]]


def root_wins(
    tree: Tree, resamples: int = RESAMPLES, seed: int = 0, progress: Progress | None = None
) -> list[Wins]:
    """Who wins the root in each of many bootstraps. The commonest column comes first."""
    # Whether pruning spares the root depends on the levels below it.
    settings = tree.settings if tree.settings.ccp_alpha else replace(tree.settings, max_depth=1)
    tests: dict[str | None, Counter[str]] = {}
    tables = variants.resamples(tree.data, seed, counting(resamples, progress))
    for grown in grown_on_each(tables, settings):
        asked = grown.node().question
        feature, test = (asked.feature, asked.test) if asked else (None, "")
        tests.setdefault(feature, Counter())[test] += 1
    wins = [Wins(name, won.total(), won.most_common()) for name, won in tests.items()]
    return sorted(wins, key=lambda column: -column.n)
