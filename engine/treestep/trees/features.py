"""Columns of any kind as float64, with NaN for a blank, and the way back."""

import math
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from treestep.base.arrays import Floats
from treestep.base.caching import cached_property
from treestep.base.errors import TableError, TreestepError
from treestep.base.kinds import Kind
from treestep.base.wording import quoted
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.spelling import label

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

    def has_level(self, level: object) -> bool:
        return label(level) in self._places

    def places(self, levels: Iterable[object]) -> list[int]:
        """Of levels that a question names."""
        try:
            return [self._places[label(level)] for level in levels]
        except KeyError as error:
            raise TreestepError(f"“{self.name}” has no level “{error.args[0]}”.") from None

    @cached_property
    def _places(self) -> dict[str, int]:
        return {level: i for i, level in enumerate(self.levels)}

    def threshold(self, value: object) -> float:
        """The inverse of `decode`, for a question's threshold. It may be written as a cell is."""
        if self.has_levels:
            return self.places([value])[0]
        x = math.nan
        if self.kind is Kind.NUMBER and isinstance(value, float):
            x = value
        elif self.kind is Kind.DATE and isinstance(value, pd.Timestamp):
            x = float(value.as_unit("us").asm8.view(np.int64))
        else:
            with suppress(TableError):
                x = float(self.encode(pd.Series([value]))[0])
        if not math.isfinite(x):
            like = ", like 2024-12-31" if self.kind is Kind.DATE else ""
            raise TreestepError(f"The threshold for “{self.name}” must be a {self.kind}{like}.")
        return x
