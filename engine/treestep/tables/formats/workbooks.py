"""Excel and OpenDocument workbooks to a grid."""

import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from treestep.base.errors import TableError
from treestep.base.limits import SPARE_COLUMNS, SPARE_ROWS, Limits, check_shape, check_size
from treestep.base.wording import listed, quoted
from treestep.tables.grid import Grid
from treestep.tables.options import Declared, Options, Reading

_BROKEN = "The workbook is damaged and cannot be read. Save it again from your spreadsheet."
_SECONDS = 120


def read_workbook(data: bytes, options: Options, notes: list[str]) -> tuple[Grid, Reading]:
    kind = _zipped_format(data) if data.startswith(b"PK") else "xls"
    limits = Limits.current()
    # Titles and margins do not count towards the limits, which are checked again without them.
    most = {
        "rows": limits.rows + SPARE_ROWS,
        "columns": limits.columns + SPARE_COLUMNS,
        "cells": min(Limits.cells, 2 * limits.cells + SPARE_ROWS * SPARE_COLUMNS),
        "bytes": limits.bytes,
    }
    request = json.dumps([kind, options.sheet, options.decimal or ".", most])
    command = [sys.executable, "-P", str(Path(__file__).with_name("_sheet_reader.py")), request]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise TableError("The workbook takes too long to read. Save its table as CSV.") from None
    if done.returncode:
        # calamine reports an OpenDocument sheet that is too large as a format it does not know.
        if kind == "ods" or re.search(rb"(?i)memory|cell limit", done.stderr):
            raise TableError(
                f"A sheet spans more cells than the limit of {limits.cells:,.0f}, or the workbook "
                "is damaged. Look for a stray cell far from the table."
            )
        raise TableError(_BROKEN)
    answer = json.loads(done.stdout)
    if "locked" in answer:
        raise TableError("The workbook has a password. Save a copy without one.")
    sheets = answer["sheets"]
    if "sheet" not in answer:
        known = listed([quoted(name) for name in sheets]) or "none"
        raise TableError(
            f"The workbook has no sheet {quoted(options.sheet)}. It has {known}.",
            settings=("sheet",) if sheets else (),
        )
    if "rows" not in answer:
        check_size(answer.get("size", 0), "Unpacked, the workbook")
        check_shape(*answer["shape"])
    rows, sheet = answer["rows"], answer["sheet"]
    others = [quoted(name) for name in sheets if name != sheet]
    if not any(rows):
        settings = ("sheet",) if others else ()
        raise TableError(f"The sheet {quoted(sheet)} is empty.", settings=settings)
    if others:
        notes.append(f"Read the sheet {quoted(sheet)}. The workbook also has {listed(others)}.")
    grid = Grid.of_rows(rows, range(answer["first"], answer["first"] + len(rows)))
    declared = Declared(fractions=answer["fractions"])
    return grid, Reading(kind, sheet=sheet, sheets=tuple(sheets), declared=declared)


def _zipped_format(data: bytes) -> str:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise TableError(_BROKEN) from None
    check_size(sum(member.file_size for member in members), "Unpacked, the workbook")
    names = [member.filename for member in members]
    if "content.xml" in names:
        return "ods"
    if any(name.startswith("xl/") for name in names):
        return "xlsx"
    raise TableError(
        "The file is a zip archive or a document, not a workbook. Unpack or export its table."
    )
