"""What a tree is grown from, with the app's defaults for whatever is not given."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import pandas as pd

from treestep.base.errors import TableError
from treestep.tables import Table, roles, targets
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.spelling import find
from treestep.tables.derived import Derived
from treestep.trees.frames import Rows, as_frame, holds_values, is_unnamed, usual_names, with_column


class Inputs(NamedTuple):
    frame: pd.DataFrame
    readings: Mapping[str, ColumnReading]  # how a table's columns were written; none for a frame
    target: str
    features: list[str]
    weight: str | None
    left_out: dict[str, str]  # why each other column is no feature
    derived: Derived | None  # how the target was worked out, if the source does not have it

    @classmethod
    def of(
        cls,
        source: Rows,
        target: Any,
        features: Sequence[str | int] | None,
        weight: Any,
    ) -> "Inputs":
        table = source if isinstance(source, Table) else None
        frame, derived = as_frame(source), None
        features = [features] if isinstance(features, str | int) else features
        if is_unnamed(frame) and not isinstance(source, pd.DataFrame):
            frame = frame.set_axis(usual := usual_names(frame.shape[1]), axis="columns")
            target, weight = _placed(target, usual), _placed(weight, usual)
            features = None if features is None else [_placed(name, usual) for name in features]
        frame = with_text_names(frame)
        if holds_values(target) and not _names_a_column(target, frame):
            if table and features is None:  # its own target is no feature
                features = table.features
            if (own := getattr(target, "name", None)) in list(frame) and frame[own].equals(target):
                target = own  # as in Tree(frame, frame["y"]), where it would predict itself
                features = features and [name for name in features if name != own]
            else:
                frame, target = with_column(frame, target, "y")
        if holds_values(weight) and not _names_a_column(weight, frame):
            frame, weight = with_column(frame, weight, "weight")
        if isinstance(target, Derived):
            derived, target = target, target.column
        target = table.target if table and target is None else target
        if target is None:
            raise TableError("Name the column to predict, as in Tree(frame, target).")
        target, weight = str(target), None if weight is None else str(weight)
        names = None if features is None else [str(name) for name in features]
        if table and weight is None and table.weight not in (target, *(names or ())):
            weight = table.weight
        taken = [target] if weight is None else [target, weight]
        need_columns(frame, taken + (names or []))
        if twice := [name for name, uses in Counter(taken + (names or [])).items() if uses > 1]:
            raise TableError(f"“{twice[0]}” is used twice, as target, weight or feature.")
        if frame.empty:
            raise TableError(f"No row has a value for the target “{target}”.")

        others, left_out = [name for name in frame.columns if name not in taken], {}
        if names is None:
            poor = table.unsuitable if table else roles.unsuitable_columns(frame)
            left_out = roles.left_out(poor, others)
            # If the others are all empty, it is plain why nothing grows.
            if table or set(left_out.values()) - {roles.EMPTY}:
                roles.need_features(others, left_out, target)
            names = [name for name in others if name not in left_out]
        readings = {name: column.reading for name, column in table.columns.items()} if table else {}
        if derived:
            target = derived.name(frame.columns)
            frame[target] = derived.for_training(frame[derived.column])
        return cls(frame, readings, target, names, weight, left_out, derived)

    @property
    def suits_regression(self) -> bool:
        return targets.propose_task(self.frame[self.target]) == "regression"


def _names_a_column(given: Any, frame: pd.DataFrame) -> bool:
    """As a tuple does under a header of two rows."""
    return isinstance(given, tuple) and str(given) in frame.columns


def _placed(column: Any, names: list[str]) -> Any:
    """An array's column may be given by its place."""
    text = str(column) if isinstance(column, str | Integral) else ""
    is_place = text.removeprefix("-").isdecimal() and -len(names) <= int(text) < len(names)
    return names[int(text)] if is_place else column


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    """A view of the frame that later changes to it do not reach, with text for column names."""
    frame = frame.set_axis([str(name) for name in frame.columns], axis="columns")
    if not frame.columns.is_unique:
        raise TableError(f"Two columns are named “{frame.columns[frame.columns.duplicated()][0]}”.")
    return frame


def need_columns(frame: pd.DataFrame, names: Sequence[str]) -> None:
    if absent := [f"“{name}”" for name in names if name not in frame.columns]:
        raise TableError(f"The table has no column {', '.join(absent)}.")


def new_columns(
    rows: pd.DataFrame, names: Sequence[str], others: Collection[str]
) -> list[pd.Series]:
    """These columns of new rows. A name may differ in case and spacing, unless it is another's."""
    frame = with_text_names(rows)
    columns, absent = [], []
    for name in names:
        try:
            columns.append(find(frame, name, others))
        except KeyError:
            absent.append(name)
    need_columns(frame, absent)
    return columns
