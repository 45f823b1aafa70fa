"""Columns of any kind as float64, with NaN for a blank, and the way back."""

import numpy as np
import pandas as pd

from treestep.base.errors import TableError
from treestep.base.kinds import Kind
from treestep.base.wording import quoted
from treestep.tables.columns.reading import ColumnReading
from treestep.trees.arrays import Floats

Value = float | pd.Timestamp | str


class Feature(ColumnReading):
    """A column that questions can ask about.

    A date is held as microseconds since 1970 (UTC, if it has a zone), a duration as seconds and a
    level as its place in `levels`. The place after the last stands for every other level.
    """

    @property
    def affirmative(self) -> int:
        """The place of the level that means "yes", or −1. Questions prefer to name it."""
        words = (level.lower() in ("yes", "y", "true", "1") for level in self.levels)
        return next((i for i, means_yes in enumerate(words) if means_yes), -1)

    def encode(self, column: pd.Series) -> Floats:
        """Refuses a cell that the column's reading cannot read."""
        values, unread = self.read(column)
        if len(unread):
            row = f" in row {unread[0] + 1:,}," * (len(column) > 1)
            fault = self.fault(column.iloc[unread[0]])
            raise TableError(f"Column {quoted(self.name)} must hold {self.noun}s:{row} {fault}.")
        if self.has_levels:
            places = np.minimum(values.codes.astype(float), len(self.levels))
            return np.where(places < 0, np.nan, places)
        if self.kind is Kind.DATE:
            moments = values.astype("datetime64[us]").view(np.int64)
            return np.where(np.isnat(values), np.nan, moments)
        return np.asarray(values, dtype=np.float64)

    def decode(self, x: float) -> Value:
        if self.has_levels:
            return self.levels[int(x)]
        return pd.Timestamp(int(x), unit="us") if self.kind is Kind.DATE else float(x)
