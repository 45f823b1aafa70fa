"""Whatever a program holds its rows in, as a DataFrame."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from treestep.base.errors import TableError
from treestep.tables import Table

Rows = Any  # a DataFrame, a Table, an array, or anything else that `as_frame` takes


def as_frame(rows: Rows) -> pd.DataFrame:
    """Columns without names of their own are numbered: see `is_unnamed`."""
    if isinstance(rows, pd.DataFrame):
        return rows
    if isinstance(rows, Table):
        return rows.frame
    kind = type(rows).__name__
    if hasattr(rows, "collect_schema") and hasattr(rows, "collect"):  # Polars' LazyFrame
        rows = rows.collect()
    if hasattr(rows, "to_pandas"):  # Polars, Arrow
        rows = rows.to_pandas()
    elif hasattr(rows, "toarray"):  # a sparse matrix
        rows = rows.toarray()
    elif hasattr(rows, "__arrow_c_stream__") and not isinstance(rows, pd.Series):
        rows = pa.table(rows).to_pandas()
    elif hasattr(rows, "__array__"):
        rows = np.asanyarray(rows)
    if isinstance(rows, Iterator):
        rows = list(rows)
    if _is_flat(rows):
        raise TableError(
            f"The table needs rows and columns, and this {kind} has one dimension. Reshape it: "
            "[values] is one row, and np.reshape(values, (-1, 1)) one column."
        )
    try:
        if isinstance(rows, Iterable):
            return pd.DataFrame(rows).infer_objects()
        why = ""
    except (TypeError, ValueError) as error:
        why = f" pandas says: {error}"
    raise TableError(
        f"The table must be a DataFrame, or convert to one; this {kind} does not.{why}"
    )


def _is_flat(rows: Any) -> bool:
    if isinstance(rows, list | tuple):
        return bool(rows) and pd.api.types.is_scalar(rows[0])
    return getattr(rows, "ndim", 2) == 1 and not getattr(rows.dtype, "names", None)


def is_unnamed(frame: pd.DataFrame) -> bool:
    """Whether its columns are known only by their places, as an array's are."""
    return isinstance(frame.columns, pd.RangeIndex) and frame.columns.equals(
        pd.RangeIndex(frame.shape[1])
    )


def usual_names(n_columns: int) -> list[str]:
    """For an array's columns, as in scikit-learn."""
    return [f"x{place}" for place in range(n_columns)]


def holds_values(given: Any) -> bool:
    """Whether a target or a weight is given row by row, and not as a column's name."""
    return isinstance(given, list | tuple | range) or np.ndim(given) > 0


def with_column(frame: pd.DataFrame, values: Any, usual: str) -> tuple[pd.DataFrame, str]:
    """With a value for each row, matched by place, under their own name or else the `usual` one."""
    column = as_column(values, usual)
    if len(column) != len(frame):
        raise TableError(f"The table has {len(frame):,} rows, but {usual} has {len(column):,}.")
    name = column.name if isinstance(column.name, str) and column.name else usual
    while name in frame.columns:
        name += "_"
    frame = frame.copy(deep=False)
    frame[name] = column.set_axis(frame.index)
    return frame, name


def as_column(values: Any, what: str) -> pd.Series:
    if isinstance(values, pd.Series) and values.dtype != object:
        return values
    if hasattr(values, "to_pandas"):
        values = values.to_pandas()
    elif hasattr(values, "__array__") and not isinstance(values, pd.Series | pd.DataFrame):
        values = values if hasattr(values, "dtype") else np.asarray(values)
    if not holds_values(values):
        raise TableError(f"{what} must have a value for each row; it is a {type(values).__name__}.")
    columns = pd.DataFrame(list(values) if isinstance(values, tuple) else values)
    if columns.shape[1] > 1:
        raise TableError(f"{what} must be one column, not {columns.shape[1]:,}.")
    return columns.iloc[:, 0].infer_objects() if columns.shape[1] else pd.Series()
