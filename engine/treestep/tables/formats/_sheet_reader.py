"""Read one sheet of a workbook. This is a program of its own, run by workbooks.py.

A tiny workbook with a cell in each far corner makes calamine ask for hundreds of gigabytes, and
a failed allocation ends the process. So it must not be the app's process.
"""

import contextlib
import io
import json
import re
import sys
from datetime import datetime
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

_MEMORY = 3 * 2**30
_ASIDE = re.compile(r"note|read ?me|about|info|meta|dictionary|codebook|legend|description", re.I)


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime) else str(cell)


def _promise(sheet: CalamineSheet) -> tuple[bool, float]:
    """How likely the sheet is to hold the table: by its name, then by its filled cells."""
    rows = sheet.to_python(nrows=50)
    filled = [count for row in rows if (count := sum(cell != "" for cell in row)) > 1]
    cells = sum(filled) * sheet.height / len(rows) if rows else 0
    return len(filled) > 1 and not _ASIDE.search(sheet.name), cells or sheet.height / 100


def _read(
    data: bytes, wanted: str | int | None, decimal: str, most: dict[str, float]
) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        choice = [
            sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible
        ] or names
    else:
        choice = [name for number, name in enumerate(names, 1) if wanted in (name, number)]
    if not choice:
        return {"sheets": names}
    sheet = max(
        (book.get_sheet_by_name(name, load_merged_cells=False) for name in choice), key=_promise
    )
    answer: dict[str, Any] = {
        "sheets": names,
        "sheet": sheet.name,
        "shape": [sheet.height, sheet.width],
    }
    if (
        sheet.height <= most["rows"]
        and sheet.width <= most["columns"]
        and sheet.height * sheet.width <= most["cells"]
    ):
        found = enumerate(sheet.to_python(), (sheet.start or (0, 0))[0] + 1)
        filled = {number: row for number, row in found if row.count("") < len(row)}
        rows = [[_text(cell, decimal) for cell in row] for row in filled.values()]
        # One long text, stored once, may fill every cell.
        answer["size"] = sum(len(cell) for row in rows for cell in row)
        if answer["size"] <= most["bytes"]:
            answer |= {"rows": rows, "numbers": list(filled)}
    return answer


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    try:
        result = _read(sys.stdin.buffer.read(), *json.loads(sys.argv[1]))
    except PasswordError:
        result = {"locked": True}
    sys.stdout.write(json.dumps(result))
