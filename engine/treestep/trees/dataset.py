"""A table as the arrays that a tree is grown from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from treestep.base import memory
from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.caching import cached_property
from treestep.base.errors import TableError
from treestep.base.kinds import Kind, holds_durations, kind_of
from treestep.base.limits import MAX_CLASSES
from treestep.tables.columns.cells import distinct, factorized
from treestep.tables.columns.spelling import label
from treestep.tables.derived import Derived
from treestep.trees.arrays.sorting import Presorted
from treestep.trees.criterion import TIE
from treestep.trees.features import Feature
from treestep.trees.inputs import Inputs

LARGEST = 1e100  # of a numeric target or a weight: sums of their squares must stay finite


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows keep their places in `frame`. One that takes no part has a weight of 0."""

    frame: pd.DataFrame
    target: str
    weight_column: str | None
    features: tuple[Feature, ...]
    classes: tuple[Any, ...]  # as they are shown; none for a numeric target
    tie_order: Ints  # their places in sorted order, which settles every tie
    values: Floats  # [feature, row]
    y: Any  # each row's place in `classes`, or its number
    weight: Floats
    held: Floats  # the weight of each row that is held out of training
    n_without_target: int
    presorted: Presorted
    left_out: Mapping[str, str]  # why the defaults made no feature of a column
    derived: Derived | None  # how the target was worked out from another column of `frame`
    class_weight: str | Mapping[str, float] | None = None  # as the settings have it
    front: Callable[[Any], Any] | None = None  # a pipeline's steps, which new rows go through first
    transformed: tuple[str, ...] = ()  # the features that they change under the same name
    whole_rows: bool = False  # even whole weights are no counts of individuals
    held_by: tuple[float, int, bool] = 0.0, 0, False  # the arguments of `hold_out`
    reordered: bool = False  # whether the features were named in another order than the table's

    @classmethod
    def of(cls, inputs: Inputs, regression: bool) -> "Dataset":
        frame, readings, target, names, weight, left_out, derived = inputs
        known = frame[target].notna().to_numpy()
        weights = np.where(known, 1.0 if weight is None else _weights(frame[weight]), 0.0)
        if not weights.any():
            above_zero = " and a weight above 0" if known.any() else ""
            raise TableError(f"No row has a value for the target “{target}”{above_zero}.")
        classes, tie_order = ((), np.empty(0, int)) if regression else _classes(frame[target])
        y = _numbers(frame[target]) if regression else _places(frame[target], classes)

        wanted = set(names)
        columns = [column for name, column in frame.items() if name in wanted]
        described = tuple(Feature.of(column, readings.get(str(column.name))) for column in columns)
        memory.need(len(frame) * (16 * len(columns) + 100), "A tree on this table")
        values = np.empty((len(columns), len(frame)))
        copies = {}
        for row, feature, column in zip(values, described, columns, strict=True):
            row[:] = feature.encode(column)
            if column.dtype == row.dtype and not feature.codes:
                copies[feature.name] = row
            _refuse(np.isinf(row), column, "is not a finite number")
        # The frame gives up its own copy, if that is worth holding all of `values` for.
        if values.nbytes > memory.SLIGHT and 2 * len(copies) >= len(values):
            frame = pd.DataFrame(dict(frame.items()) | copies, frame.index, copy=False)
        unordered = [feature.kind is Kind.CATEGORY for feature in described]
        presorted = Presorted(values, unordered, max(len(classes), 2))
        missing = int((~known).sum())
        return cls(
            frame,
            target,
            weight,
            described,
            classes,
            tie_order,
            values,
            y,
            weights,
            np.zeros(len(frame)),
            missing,
            presorted,
            left_out,
            derived,
            reordered=names != [feature.name for feature in described],
        )

    def reweighted(self, weight: Floats) -> "Dataset":
        """A fold or a resample of the same table. It shares the sorted columns."""
        weight = np.asarray(weight, dtype=np.float64)
        if weight.shape != self.weight.shape or not (weight.min() >= 0 and weight.any()):
            raise TableError("Each row needs a weight of 0 or more, and one row a weight above 0.")
        return replace(self, weight=weight)

    def weighing(self, class_weight: str | Mapping[str, float] | None) -> "Dataset":
        if class_weight == self.class_weight:
            return self
        if isinstance(class_weight, Mapping) and (unknown := class_weight.keys() - self.labels):
            raise TableError(f"class_weight names “{min(unknown)}”, no class of “{self.target}”.")
        return replace(self, class_weight=class_weight)

    @cached_property
    def class_factors(self) -> Floats:
        """What `class_weight` multiplies each class by. Balanced classes all weigh the same."""
        if self.class_weight != "balanced":
            given = self.class_weight if isinstance(self.class_weight, Mapping) else {}
            return np.array([given.get(name, 1.0) for name in self.labels])
        totals = np.bincount(self.y, self.weight, len(self.classes))
        return totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, np.inf)

    @cached_property
    def fit_weight(self) -> Floats:
        """What each row counts for in a node. Accuracy and folds go by `weight` alone."""
        if self.class_weight is None:
            return self.weight
        if not (weight := self.weight * self.class_factors.take(self.y)).any():
            raise TableError("class_weight leaves no training row with a weight above 0.")
        return weight

    def renamed(self, new: Mapping[str, str]) -> "Dataset":
        features = tuple(replace(f, name=new.get(f.name, f.name)) for f in self.features)
        return replace(self, frame=self.frame.rename(columns=new), features=features)

    def with_values(self, values: Floats) -> "Dataset":
        unordered = self.is_kind[Kind.CATEGORY].tolist()
        presorted = Presorted(values, unordered, self.presorted.n_sums)
        return replace(self, values=values, presorted=presorted)

    def with_rows(self, rows: Ints) -> "Dataset":
        """Classes and levels keep their places, and so their colours, even if no row has them."""
        y, weight, held = self.y[rows], self.weight[rows], self.held[rows]
        fewer = replace(self, frame=self.frame.iloc[rows], y=y, weight=weight, held=held)
        return fewer.with_values(self.values.take(rows, axis=1))

    def targets_in(self, rows: pd.DataFrame) -> pd.Series | None:
        """The right answers for new rows, if they hold the target or the column it comes from."""
        if self.derived and (name := self.derived.column) in rows:
            numbers = Feature(name, Kind.NUMBER).read(rows[name]).values.astype(float)
            return pd.Series(self.derived.of(numbers), rows.index, name=self.target)
        return rows.get(self.target)

    def column(self, name: str) -> int:
        """The place of a feature in `features` and `values`."""
        if name not in self._columns:
            raise TableError(f"“{name}” is not one of the tree's features.")
        return self._columns[name]

    def feature(self, name: str) -> Feature:
        return self.features[self.column(name)]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {feature.name: i for i, feature in enumerate(self.features)}

    @cached_property
    def is_kind(self) -> dict[Kind, Bools]:
        return {kind: np.array([f.kind is kind for f in self.features]) for kind in Kind}

    @cached_property
    def all_plain_numbers(self) -> bool:
        """Whether every feature reads any number as itself."""
        return all(f.kind is Kind.NUMBER and not f.codes and not f.bare for f in self.features)

    @cached_property
    def widths(self) -> Ints:
        """How many answers a question on each feature stores: one a level, and one to spare."""
        return np.array([f.has_levels * (len(f.levels) + 1) for f in self.features], dtype=int)

    @cached_property
    def affirmative(self) -> Ints:
        """Each feature's level that means "yes", or −1."""
        return np.array([feature.affirmative for feature in self.features], dtype=int)

    @property
    def regression(self) -> bool:
        return not self.classes

    def need_classes(self, what: str) -> None:
        if self.regression:
            raise TableError(f"{what} need a target with classes; “{self.target}” is a number.")

    def majority(self, counts: ArrayLike) -> Any:
        """The place of the most common class, for counts along the last axis."""
        counts = np.take(counts, self.tie_order, axis=-1)
        most = counts >= counts.max(axis=-1, keepdims=True) * (1 - TIE)
        return self.tie_order[most.argmax(axis=-1)]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The classes as text."""
        return tuple(map(label, self.classes))

    @cached_property
    def rows(self) -> Ints:
        """The rows that take part."""
        return np.flatnonzero(self.fit_weight)

    @cached_property
    def total_weight(self) -> float:
        return float(self.fit_weight.sum())

    @cached_property
    def target_range(self) -> tuple[float, float]:
        """The lowest and highest target among the rows that take part."""
        y = self.y[self.rows]
        return float(y.min()), float(y.max())

    @cached_property
    def weighted(self) -> bool:
        return bool((self.fit_weight[self.rows] != 1).any())


def _classes(column: pd.Series) -> tuple[tuple[Any, ...], Ints]:
    """In the order of the column's categories, or else sorted; and their places when sorted."""
    classes = {label(value): value for value in distinct(column)}
    if len(classes) > MAX_CLASSES:
        raise TableError(
            f"The target “{column.name}” has {len(classes):,} classes; the limit is {MAX_CLASSES}. "
            "Choose another target or, for a number, a regression tree (squared_error)."
        )
    declared = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else ()
    shown = [name for name in dict.fromkeys([*map(label, declared), *classes]) if name in classes]
    return tuple(classes[name] for name in shown), np.array([shown.index(c) for c in classes])


def _places(column: pd.Series, classes: tuple[Any, ...]) -> Ints:
    reading = Feature(str(column.name), Kind.CATEGORY, tuple(map(label, classes)))
    codes, values = factorized(column)
    return np.array([*reading.places(values.tolist()), 0], dtype=np.int8).take(codes)  # blanks: 0


def _numbers(column: pd.Series) -> Floats:
    if column.dtype.kind != "b" and kind_of(column) is not Kind.NUMBER:
        raise TableError(f"“{column.name}” must hold numbers, to be a weight or a numeric target.")
    reading = Feature(str(column.name), Kind.NUMBER, duration=holds_durations(column))
    numbers = reading.encode(column)
    _refuse(np.abs(numbers) > LARGEST, column, f"is beyond ±{LARGEST:g}")
    return np.nan_to_num(numbers)


def _weights(column: pd.Series) -> Floats:
    weights = _numbers(column)
    _refuse(column.isna().to_numpy() | (weights < 0), column, "is not a weight of 0 or more")
    _refuse((weights > 0) & (weights < 1 / LARGEST), column, "is too small for a weight")
    return weights


def _refuse(bad: Any, column: pd.Series, problem: str) -> None:
    if bad.any():
        row = int(bad.argmax())
        value = "a blank" if pd.isna(column.iloc[row]) else label(column.iloc[row])
        raise TableError(f"Column “{column.name}”, row {row + 1:,}: {value} {problem}.")
