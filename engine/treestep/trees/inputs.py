"""What a tree is grown from, with the app's defaults for whatever is not given."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from treestep.base.errors import TableError
from treestep.tables import Table, roles, targets
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.spelling import find
from treestep.tables.derived import Derived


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
        source: pd.DataFrame | Table,
        target: str | Derived | None,
        features: Sequence[str] | None,
        weight: str | None,
    ) -> "Inputs":
        table = source if isinstance(source, Table) else None
        frame = with_text_names(table.frame if table else source)
        derived = None
        if isinstance(target, Derived):
            derived, target = target, target.column
        target = table.target if table and target is None else target
        if target is None:
            raise TableError("Name the column to predict, as in Tree(frame, target).")
        target, weight = str(target), None if weight is None else str(weight)
        features = [features] if isinstance(features, str) else features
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


def with_text_names(frame: object) -> pd.DataFrame:
    """A view of the frame that later changes to it do not reach, with text for column names."""
    if not isinstance(frame, pd.DataFrame):
        raise TableError(f"The table must be a pandas DataFrame, not a {type(frame).__name__}.")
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
