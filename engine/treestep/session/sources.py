"""What a table was made from, kept so that any guess about it can be overridden later."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from treestep.base.errors import TableError
from treestep.tables import EXTENSIONS, Reading, Table, read_table
from treestep.tables.options import Options

_CELLS = ("decimal", "day_first", "missing", "merge_spellings")
_SHEET = ("sheet", "header", "keep_rows", *_CELLS)
_OVERRIDES = {
    "text": ("encoding", "separator", "header", "keep_rows", *_CELLS),
    "arff": ("encoding", "missing"),
    "parquet": ("missing",),
    **dict.fromkeys(("xlsx", "xlsm", "xls", "ods"), _SHEET),
}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes | Path | Table = field(repr=False)  # a table, where there never was a file
    options: Options = field(default_factory=Options)

    def read(self) -> Table:
        """Always from the start, so that a kind that blanks some cells can be taken back."""
        if isinstance(self.content, Table):
            return self.content.with_kinds(self.options.kinds, self.options.orders)
        try:
            return self._read(self.options)
        except TableError:
            if not (self.options.kinds or self.options.orders):
                raise
        return self._read_what_fits()

    def _read(self, options: Options) -> Table:
        assert not isinstance(self.content, Table)
        return read_table(self.content, name=self.name, **vars(options))

    def _read_what_fits(self) -> Table:
        """Kinds and orders wait for columns that this reading lacks. New levels rank last."""
        plain = replace(self.options, kinds={}, orders={})
        columns = self._read(plain).frame.columns
        wanted = {**self.options.kinds, **dict.fromkeys(self.options.orders, "ranked")}
        table = self._read(replace(plain, kinds={c: wanted[c] for c in columns if c in wanted}))
        orders = {}
        for name in filter(columns.__contains__, self.options.orders):
            levels = list(table.frame[name].cat.categories)
            orders[name] = _ranked([v for v in self.options.orders[name] if v in levels], levels)
        return table.with_kinds(orders=orders)

    def overrides(self, reading: Reading | None) -> tuple[str, ...]:
        """The options that can make a difference. A file that was refused has no `reading`."""
        if isinstance(self.content, Table) or not self.content:
            return ()
        if reading:
            return _OVERRIDES[reading.format]
        suffix = Path(self.name).suffix[1:].lower()
        return _OVERRIDES.get(suffix, _OVERRIDES["text"]) if suffix in ("", *EXTENSIONS) else ()

    def with_option(self, name: str, value: Any) -> "Source":
        """Another sheet is laid out in its own way, so only the kinds and orders go with it."""
        options = self.options
        if name == "sheet":
            options = Options(kinds=options.kinds, orders=options.orders)
        return replace(self, options=replace(options, **{name: value}))

    def with_kind(self, column: str, kind: str) -> "Source":
        orders = {name: order for name, order in self.options.orders.items() if name != column}
        kinds = {**self.options.kinds, column: kind}
        return replace(self, options=replace(self.options, kinds=kinds, orders=orders))

    def with_order(self, column: str, lowest: Sequence[str], levels: Sequence[str]) -> "Source":
        return self.with_option("orders", {**self.options.orders, column: _ranked(lowest, levels)})


def _ranked(lowest: Sequence[object], levels: Sequence[object]) -> list[object]:
    """The `lowest` levels first, and after them the other `levels` as they are."""
    return list(dict.fromkeys([*lowest, *levels]))
