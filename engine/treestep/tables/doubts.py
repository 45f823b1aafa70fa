"""What nothing in a file decides, and the option that takes the other reading."""

from typing import NamedTuple

from treestep.base.kinds import Kind
from treestep.base.wording import listed, quoted
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.spelling import date_reader, label, number_reader
from treestep.tables.table import Table


class Doubt(NamedTuple):
    said: str  # what was taken
    other: str  # what it could also be
    option: str  # of `read_table`
    value: str | bool


def doubts(table: Table) -> list[Doubt]:
    """At most one about the decimal mark, and one about the order of day and month."""
    found = []
    for kind, option in (Kind.NUMBER, "decimal"), (Kind.DATE, "day_first"):
        columns = [c for c in table.columns.values() if c.doubt and c.reading.kind is kind]
        if columns and getattr(table.options, option) is None:
            reading, cell = columns[0].reading, str(columns[0].doubt)
            ways = (True, False) if kind is Kind.DATE else (",", ".")
            own, other = ways if getattr(reading, option) == ways[0] else ways[::-1]
            names = listed([quoted(column.reading.name) for column in columns])
            said = (
                f"Nothing in the file decides how to read {names}: "
                f"{quoted(cell)} is taken as {_read_as(reading, cell, own)}."
            )
            found.append(Doubt(said, _read_as(reading, cell, other), option, other))
    return found


def _read_as(reading: ColumnReading, cell: str, way: str | bool) -> str:
    if isinstance(way, str):
        return label(number_reader(way, reading.units, reading.fractions)(cell))
    date = date_reader(way)(cell)
    return f"{date.day} {date:%B} {date.year}" if date else ""
