"""A target that is worked out from a column of numbers, which itself stays as it is."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from treestep.base.arrays import Floats
from treestep.base.errors import TableError
from treestep.base.wording import counted, quoted
from treestep.tables.columns.spelling import label

ANSWERS = ("no", "yes")


@dataclass(frozen=True)
class Derived:
    """Whether the column is `above` a value or, without one, its natural logarithm."""

    column: str
    above: float | None = None

    def name(self, taken: Collection[str]) -> str:
        """One that no column has."""
        log = self.above is None
        name = f"log({self.column})" if log else f"{self.column} above {label(self.above)}"
        while name in taken:
            name += "′"
        return name

    def of(self, numbers: Floats) -> Floats | ExtensionArray:
        """A blank stays blank, and a number without a logarithm becomes one."""
        if self.above is None:
            return np.log(np.where(numbers > 0, numbers, np.nan))
        codes = np.where(np.isnan(numbers), -1, numbers > self.above)
        return pd.Categorical.from_codes(codes, pd.Index(ANSWERS))

    def for_training(self, column: pd.Series) -> Floats | ExtensionArray:
        """As `of`, but no row may be lost."""
        if column.dtype.kind not in "iuf":
            what = "logarithm" if self.above is None else f"values above {label(self.above)}"
            raise TableError(f"{quoted(self.column)} does not hold numbers, so it has no {what}.")
        numbers = column.to_numpy(float, na_value=np.nan)
        if self.above is None and len(rows := np.flatnonzero(numbers <= 0)):
            raise TableError(
                f"Only a number above 0 has a logarithm, and {quoted(self.column)} is 0 or less in "
                f"{counted(len(rows), 'row')}: row {rows[0] + 1:,} has {label(numbers[rows[0]])}."
            )
        return self.of(numbers)
