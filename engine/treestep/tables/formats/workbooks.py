"""Excel and OpenDocument workbooks to a grid."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

from treestep.base import memory
from treestep.base.errors import TableError
from treestep.base.limits import SPARE_COLUMNS, SPARE_ROWS, Limits, check_shape, check_size
from treestep.base.wording import listed, quoted
from treestep.tables.grid import Grid
from treestep.tables.options import Declared, Options, Reading

_BROKEN = "The workbook is damaged and cannot be read. Save it again from your spreadsheet."
_SECONDS = 120
_BARE, _MOST_MEMORY = 2**28, 3 * 2**30  # bytes of the reader's addresses
_PER_BYTE = 8  # of memory, in both processes, for a byte of a sheet's XML


def read_workbook(data: bytes, options: Options, notes: list[str]) -> tuple[Grid, Reading]:
    kind, size = _zipped_format(data) if data.startswith(b"PK") else ("xls", 4 * len(data))
    limits = Limits.current()
    # Titles and margins do not count towards the limits, which are checked again without them.
    most = {
        "rows": limits.rows + SPARE_ROWS,
        "columns": limits.columns + SPARE_COLUMNS,
        "cells": min(Limits.cells, 2 * limits.cells + SPARE_ROWS * SPARE_COLUMNS),
        "bytes": limits.bytes,
    }
    request = json.dumps([kind, options.sheet, options.decimal or ".", most])
    done = _ask(request, data, _PER_BYTE * size)
    if done.returncode and _ran_short(done):  # a small file may span a vast sheet
        done = _ask(request, data, _MOST_MEMORY)
    if done.returncode:
        # calamine reports an OpenDocument sheet that is too large as a format it does not know.
        if kind == "ods" or _ran_short(done) or b"cell limit" in done.stderr.lower():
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
    memory.need_table(len(rows), max(map(len, rows)))
    grid = Grid.of_rows(rows, range(answer["first"], answer["first"] + len(rows)))
    declared = Declared(fractions=answer["fractions"])
    return grid, Reading(kind, sheet=sheet, sheets=tuple(sheets), declared=declared)


def _ask(request: str, data: bytes, room: int) -> subprocess.CompletedProcess[bytes]:
    """The reader cannot take much more than the `room` that is claimed for it."""
    memory.need(room, "This workbook")
    reader, most = Path(__file__).with_name("_sheet_reader.py"), min(room + _BARE, _MOST_MEMORY)
    command = [sys.executable, "-P", str(reader), request, str(most)]
    try:
        return subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise TableError("The workbook takes too long to read. Save its table as CSV.") from None


def _ran_short(done: subprocess.CompletedProcess[bytes]) -> bool:
    return b"memory" in done.stderr.lower()


def _zipped_format(data: bytes) -> tuple[str, int]:
    """Also its size when unpacked."""
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise TableError(_BROKEN) from None
    check_size(size := sum(member.file_size for member in members), "Unpacked, the workbook")
    names = [member.filename for member in members]
    if "content.xml" in names:
        return "ods", size
    if any(name.startswith("xl/") for name in names):
        return "xlsx", size
    raise TableError(
        "The file is a zip archive or a document, not a workbook. Unpack or export its table."
    )
