"""Orange's headers: rows of types and roles below the names, or names such as `cD#kind`."""

import re
from dataclasses import replace

from treestep.tables.columns.dates import is_date
from treestep.tables.grid import Grid, Row
from treestep.tables.layout.header import value_columns
from treestep.tables.options import Declared

_TYPES = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLES = ("class", "meta", "ignore", "weight")
_FLAG = re.compile(r"[cmiw]|class|meta|ignore|weight|.+=.*")
_PREFIXED = re.compile(r"(?=\w)([cmiw]?)([CNDST]?)([cmiw]?)#(\S.*)")

_Column = tuple[str, str, set[str]]  # a name, a key of _TYPES or "", and the initials of roles


def without_declarations(grid: Grid, notes: list[str]) -> tuple[Grid, Declared]:
    """The grid with plain names above its data, and what its header declared."""
    rows = grid[:25].rows()
    if len(rows) < 2 or rows[0].line != 1:
        return grid, Declared()
    if columns := _three_rows(rows):
        start = sum(row.line <= 3 for row in rows)
    elif columns := _prefixed(rows[0]):
        start = 1
    else:
        return grid, Declared()
    notes.append("The header declares the columns' types and roles, as Orange writes them.")

    def having(role: str) -> list[str]:
        return [name for name, _, roles in columns if name and role in roles]

    kinds, ignored = {}, [*having("m"), *having("i"), *having("c")[1:], *having("w")[1:]]
    for position, (name, mark, roles) in enumerate(columns):
        kind = _TYPES.get(mark)
        if name and kind == "text" and "c" not in roles:
            ignored.append(name)
        if kind == "date" and not any(is_date(row.cells[position]) for row in rows[start:]):
            continue  # Orange's times may be plain seconds
        if name and kind:
            kinds[name] = "category" if kind == "text" else kind
    target, weight = (next(iter(having(role)), None) for role in "cw")
    header = Grid.of_rows([[name for name, _, _ in columns][: rows[0].width]], [1])
    declared = Declared(target, weight, kinds, ignored=tuple(dict.fromkeys(ignored)))
    return replace(Grid.stacked([header, grid[start:]]), named=True), declared


def _three_rows(rows: list[Row]) -> list[_Column] | None:
    names, types = rows[:2]
    third = next((row.cells for row in rows if row.line == 3), [""] * len(names.cells))
    flags = [re.findall(r"(?:\\ |\S)+", cell) for cell in third]
    marks = ["d" if " " in cell else cell for cell in types.cells]  # a list of the levels
    words = [flag for cell in flags for flag in cell]
    if types.line != 2 or not all(map(_FLAG.fullmatch, words)) or set(marks) - {"", *_TYPES}:
        return None
    # Single letters may be data, unless the rows below bear them out.
    below = [row for row in rows if row.line > 3]
    numbers = {position for position, mark in enumerate(marks) if _TYPES.get(mark) == "number"}
    if not (
        set(words) & set(_ROLES)
        or {"continuous", "discrete"} & set(marks)
        or numbers & set(value_columns(below))
        or (set(types.filled) == {"d"} and not any("d" in row.cells for row in below))
    ):
        return None
    roles = [{flag[0] for flag in cell if "=" not in flag} for cell in flags]
    return list(zip((" ".join(name.split()) for name in names.cells), marks, roles, strict=True))


def _prefixed(header: Row) -> list[_Column] | None:
    columns: list[_Column] = []
    for name in (" ".join(cell.split()) for cell in header.cells):
        parts = _PREFIXED.fullmatch(name)
        columns.append(
            (parts[4], parts[2].lower(), {*parts[1], *parts[3]}) if parts else (name, "", set())
        )
    # One name such as "C#years" declares nothing.
    typed = sum(bool(mark) for _, mark, _ in columns)
    return columns if typed > 1 or any(roles for _, _, roles in columns) else None
