"""What the user may decide about a file, and what was decided."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

from treestep.base.errors import TableError
from treestep.base.kinds import Kind
from treestep.base.wording import listed, quoted

WIDE_GAP = "  "  # in lined-up columns whose values have single spaces
SEPARATORS = {
    "\t": "tab",
    ";": "semicolon",
    "|": "pipe",
    ",": "comma",
    " ": "space",
    WIDE_GAP: "gap of two spaces or more",
}
ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman", "cp1250", "cp1251"),
    *("cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5"),
)

Missing = Collection[object] | Mapping[str, Collection[object]]


@dataclass(frozen=True)
class Options:
    """The options of `read_table`. None means "guess"."""

    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    decimal: str | None = None
    day_first: bool | None = None
    missing: Missing | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)
    orders: Mapping[str, Sequence[object]] = field(default_factory=dict)
    keep_rows: bool = False
    merge_spellings: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise TableError("The decimal mark must be a point or a comma.")
        mark = self.separator
        if mark not in (None, WIDE_GAP) and not re.fullmatch(r"[\t !#-~]", str(mark)):
            raise TableError("The separator must be one character, such as a comma or a tab.")
        if (
            self.header is not None
            and self.header is not False
            and not (isinstance(self.header, Integral) and self.header > 0)
        ):
            raise TableError("The header must be a row number, counted from 1, or False for none.")
        for kind in self.kinds.values():
            if kind not in list(Kind):
                kinds = listed(list(Kind), "or")
                raise TableError(f"{quoted(kind)} is no kind of column: use {kinds}.")

    def missing_in(self, column: str) -> frozenset[str] | None:
        """The words given as missing for this column, if any were."""
        words = self.missing.get(column) if isinstance(self.missing, Mapping) else self.missing
        if words is None:
            return None
        if isinstance(words, str | int | float):
            words = [words]
        return frozenset(str(word).strip() for word in words)

    def with_kinds(
        self, kinds: Mapping[str, str], orders: Mapping[str, Sequence[object]]
    ) -> "Options":
        """A new kind ends a column's old order, and a new order its old kind."""
        new = {*kinds, *orders}
        return replace(
            self,
            kinds={name: kind for name, kind in self.kinds.items() if name not in new} | {**kinds},
            orders={name: order for name, order in self.orders.items() if name not in new}
            | {**orders},
        )

    def for_columns(self, names: Mapping[str, str]) -> "Options":
        """Under these new names of the columns, and without what it says of any others."""

        def renamed(by_column: Any) -> Any:
            if not isinstance(by_column, Mapping):
                return by_column
            return {names[name]: value for name, value in by_column.items() if name in names}

        kinds, orders, missing = map(renamed, (self.kinds, self.orders, self.missing))
        return replace(self, kinds=kinds, orders=orders, missing=missing)

    def check_columns(self, columns: Iterable[str]) -> None:
        """Refuse an option for a column that the table lacks."""
        named = [*self.kinds, *self.orders]
        if isinstance(self.missing, Mapping):
            named += self.missing
        for name in named:
            check_column(name, columns)


@dataclass(frozen=True)
class Declared:
    """What a file itself says of its columns, by their names."""

    target: str | None = None
    weight: str | None = None
    kinds: dict[str, str] = field(default_factory=dict)
    date_formats: dict[str, str] = field(default_factory=dict)  # as for strptime
    ignored: tuple[str, ...] = ()  # marked as no features
    fractions: bool = False  # a cell such as 29% shows the number 0.29

    def for_columns(self, names: Mapping[str, str]) -> "Declared":
        """The roles under these new names. The rest is in each column's reading by now."""
        ignored = tuple(names[name] for name in self.ignored if name in names)
        return Declared(weight=names.get(self.weight or ""), ignored=ignored)


@dataclass(frozen=True)
class Reading:
    """How the file was read. None where a field does not apply."""

    format: str  # "text", "xlsx", "xls", "ods", "arff", "parquet", "grid" or "frame"
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None  # the line or row, counted from 1; False if the file has none
    decimal: str | None = None
    day_first: bool | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] | None = None
    declared: Declared = field(default_factory=Declared)


def check_column(name: str, columns: Iterable[str]) -> None:
    if name not in columns:
        known = listed([quoted(column) for column in columns])
        raise TableError(f"The table has no column {quoted(name)}. It has {known}.")
