"""What a table was made from, kept so that any guess about it can be overridden later."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from treestep.base.errors import TableError
from treestep.session.work import Work
from treestep.tables import Reading, Table, read_table
from treestep.tables.options import Options

_CELLS = ("decimal", "day_first", "missing", "merge_spellings")
_SHEET = ("sheet", "header", "keep_rows", *_CELLS)
_OVERRIDES = {
    "text": ("encoding", "separator", "header", "keep_rows", *_CELLS),
    "arff": ("encoding", "missing"),
    **dict.fromkeys(("parquet", "frame"), ("missing",)),
    **dict.fromkeys(("xlsx", "xlsm", "xls", "ods"), _SHEET),
}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes | Table = field(repr=False)  # a table, where there is no file to read again
    options: Options = field(default_factory=Options)
    like: Table | None = None  # the training table, if these are rows to predict

    @classmethod
    def of(cls, table: Table, like: Table | None = None) -> "Source":
        return cls(table.name, table.file or table, table.options, like)

    def read(self) -> Table:
        """The table remembers its file and its options."""
        try:
            return self._read(self.options)
        except TableError:
            if not (self.options.kinds or self.options.orders):
                raise
        return replace(self._read_what_fits(), options=self.options)

    def start(self) -> Work:
        """A root on the table. One that gives a tree nothing to do may be laid out otherwise."""
        table = self.read()
        try:
            return Work.start(table)
        except TableError as error:
            helps = {
                "sheet": len(table.reading.sheets or ()) > 1,
                "separator": len(table.columns) == 1,
                "header": len(table.columns) == 1 and table.reading.header != 1,
                "missing": bool(table.features),
            }
            settings = [name for name in self.overrides(table.reading) if helps.get(name)]
            raise TableError(str(error), settings=tuple(settings)) from error

    def _read(self, options: Options) -> Table:
        if isinstance(self.content, Table):
            return self.content.with_options(options)
        table = read_table(self.content, name=self.name, like=self.like, **vars(options))
        return replace(table, file=self.content)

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

    def overrides(self, reading: Reading) -> tuple[str, ...]:
        """The options that can make a difference."""
        names = _OVERRIDES.get(reading.format, _CELLS)
        if reading.sheets:  # also where a sheet holds lines of text
            names = tuple("sheet" if name == "encoding" else name for name in names)
        if isinstance(self.content, Table):
            names = tuple(name for name in names if name in _CELLS)
        return tuple(name for name in names if not (self.like and name == "merge_spellings"))

    def rescues(self, helps: Sequence[str]) -> tuple[str, ...]:
        """For a refusal: the options that it names, and those set so far, which may be to blame."""
        usual = Options()
        given = (
            name
            for name in _OVERRIDES["text"] + _SHEET
            if vars(self.options)[name] is not vars(usual)[name]
        )
        return tuple(dict.fromkeys([*helps, *given]))

    @property
    def missing_words(self) -> list[str]:
        """Those given for the whole table, or else for its training table."""
        words = self.options.missing or (self.like and self.like.options.missing)
        return [] if isinstance(words, Mapping) else [*map(str, words or ())]

    def with_option(self, name: str, value: Any) -> "Source":
        """Another sheet is laid out in its own way, so only the kinds and orders go with it."""
        options = self.options
        if name == "sheet":
            options = Options(kinds=options.kinds, orders=options.orders)
        return replace(self, options=replace(options, **{name: value}))

    def with_kind(self, column: str, kind: str) -> "Source":
        return replace(self, options=self.options.with_kinds({column: kind}, {}))

    def with_order(self, column: str, lowest: Sequence[str], levels: Sequence[str]) -> "Source":
        options = self.options.with_kinds({}, {column: _ranked(lowest, levels)})
        return replace(self, options=options)


def _ranked(lowest: Sequence[object], levels: Sequence[object]) -> list[object]:
    """The `lowest` levels first, and after them the other `levels` as they are."""
    return list(dict.fromkeys([*lowest, *levels]))
