"""Read one sheet of a workbook. This is a program of its own, run by workbooks.py.

A tiny workbook with a cell in each far corner makes calamine ask for hundreds of gigabytes, and
a failed allocation ends the process. So it must not be the app's process.
"""

import contextlib
import io
import json
import re
import sys
import xml.etree.ElementTree as ET
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import product
from typing import Any
from xml.parsers import expat

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

_SAMPLE = 200  # the rows whose number formats are looked at
_ISO_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_ASIDE = re.compile(r"note|read ?me|about|info|meta|dictionary|codebook|legend|description", re.I)


@dataclass
class _Looks:
    """What calamine does not tell of a sheet. Rows and columns are counted from 0 at A1."""

    percent: set[tuple[int, int]] = field(default_factory=set)  # cells in the first rows
    elapsed: set[int] = field(default_factory=set)  # columns of durations given as times
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # first row, last row, column


def _is_percent(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", number_format)


def _place(reference: bytes) -> tuple[int, int]:
    letters = reference.rstrip(b"0123456789")
    column = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(reference[len(letters) :]) - 1, column - 1


def _xlsx_looks(data: bytes, sheet: CalamineSheet) -> _Looks:
    archive, looks = zipfile.ZipFile(io.BytesIO(data)), _Looks()

    def part(name: str) -> ET.Element:
        return ET.fromstring(archive.read(f"xl/{name}"))

    entry = next(
        e for e in part("workbook.xml").iterfind("*/{*}sheet") if e.get("name") == sheet.name
    )
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    path = next(e.attrib["Target"] for e in part("_rels/workbook.xml.rels") if e.get("Id") == link)
    xml = archive.read(path[1:] if path.startswith("/") else f"xl/{path}")
    merges = rb"""mergeCell\s+ref=["']([A-Z]+\d+):([A-Z]+\d+)"""
    for first, last in re.findall(merges, xml[xml.rfind(b"sheetData") :]):
        looks.merged.append((_place(first)[0], _place(last)[0], _place(first)[1]))
    if "xl/styles.xml" not in archive.namelist():
        return looks
    styles = part("styles.xml")
    formats: dict[str | None, str] = {"9": "0%", "10": "0.00%"}
    for custom in styles.iterfind("{*}numFmts/*"):
        formats[custom.get("numFmtId")] = custom.get("formatCode", "")
    shown = [formats.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*")]
    percent = {number for number, code in enumerate(shown) if _is_percent(code)}
    cell = rb"""[<:]c(?=[^>]*\sr=["']([A-Z]+\d+))(?=[^>]*\ss=["'](\d+))?\s"""
    for match in re.finditer(cell, xml) if percent else ():
        if (place := _place(match[1]))[0] >= _sample_end(sheet):
            break
        if int(match[2] or 0) in percent:
            looks.percent.add(place)
    return looks


def _xls_looks(data: bytes, sheet: CalamineSheet) -> _Looks:
    import xlrd

    looks = _Looks(merged=[(top, end, at) for (top, at), (end, _) in sheet.merged_cell_ranges])
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=sys.stderr
    )
    percent = {
        style.xf_index
        for style in book.xf_list
        if not style.is_style and _is_percent(book.format_map[style.format_key].format_str or "")
    }
    if percent:  # only then is the slow second reading worth its time
        cells = book.sheet_by_name(sheet.name)
        places = product(range(min(cells.nrows, _sample_end(sheet))), range(cells.ncols))
        looks.percent = {place for place in places if cells.cell_xf_index(*place) in percent}
    return looks


def _ods_looks(data: bytes, sheet: CalamineSheet) -> _Looks:
    archive, looks = zipfile.ZipFile(io.BytesIO(data)), _Looks()
    xml = archive.read("content.xml")
    spans = re.search(rb"""rows-spanned=["'](?!1["'])""", xml)
    styles = archive.read("styles.xml") if "styles.xml" in archive.namelist() else b"<none/>"
    elapsed: set[str] = set()  # the styles that count hours past 24
    defaults: list[str] = []  # each column's style
    inside, row, column, rows = False, 0, 0, 1
    width = (sheet.end or (0, 0))[1] + 1

    def opened(tag: str, given: dict[str, str]) -> None:
        nonlocal inside, row, column, rows
        repeats = int(given.get("table:number-columns-repeated", 1))
        style = given.get("style:data-style-name")
        if given.get("number:truncate-on-overflow") == "false" or style in elapsed:
            elapsed.add(given["style:name"])
        elif tag == "table:table":
            inside, row, rows = given.get("table:name") == sheet.name, 0, 0
        elif inside and tag == "table:table-column":
            defaults.extend([given.get("table:default-cell-style-name", "")] * min(repeats, width))
        elif inside and tag == "table:table-row":
            row, column, rows = row + rows, 0, int(given.get("table:number-rows-repeated", 1))
        elif inside and tag.endswith("table-cell"):
            columns = range(column, min(column + repeats, width))
            kind = given.get("office:value-type")
            if kind == "percentage":
                sampled = range(row, min(row + rows, _sample_end(sheet)))
                looks.percent.update(product(sampled, columns))
            elif kind == "time":
                own = given.get("table:style-name")
                looks.elapsed.update(
                    at for at in columns if (own or "".join(defaults[at : at + 1])) in elapsed
                )
            if (height := int(given.get("table:number-rows-spanned", 1))) > 1:
                looks.merged.append((row, row + height - 1, column))
            column += repeats

    for text in (styles, xml):
        parser = expat.ParserCreate()
        parser.StartElementHandler = opened
        for start in range(0, len(text), 2**16):
            parser.Parse(text[start : start + 2**16])
            if inside and row >= _sample_end(sheet) and not spans:
                break
    return looks


def _sample_end(sheet: CalamineSheet) -> int:
    return (sheet.start or (0, 0))[0] + _SAMPLE


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, timedelta):
        clock = (datetime.min + abs(cell) % timedelta(1)).time()
        return f"{'-' * (cell.days < 0)}{abs(cell).days} days {clock}"
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime) else str(cell)


def _duration(cell: object) -> object:
    """OpenDocument stores a duration as it does a time of day."""
    if isinstance(cell, time):
        return datetime.combine(datetime.min, cell) - datetime.min
    if isinstance(cell, str) and (parts := _ISO_DURATION.fullmatch(cell)):
        days, hours, minutes, seconds = (float(part or 0) for part in parts.groups()[1:])
        length = timedelta(days, seconds, minutes=minutes, hours=hours)
        return -length if parts[1] else length
    return cell


def _as_shown(sheet: CalamineSheet, looks: _Looks, decimal: str) -> list[list[str]]:
    """The cells as text, and [] for an empty row."""
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    columns = range(left, left + sheet.width)
    for column in looks.elapsed.intersection(columns):
        for row in rows:
            row[column - left] = _duration(row[column - left])
    # A column has one unit, so most of its numbers decide for all, but for a year that heads it.
    for column in {column for _, column in looks.percent}.intersection(columns):
        at = column - left
        numbers = [n for n, row in enumerate(rows) if type(row[at]) in (int, float)]
        shown = [(top + n, column) in looks.percent for n in numbers if n < _SAMPLE]
        if shown and not shown[0] and rows[numbers[0]][at] >= 1000:
            numbers, shown = numbers[1:], shown[1:]
        for n in numbers if 2 * sum(shown) >= len(shown) > 0 else ():
            rows[n][at] = f"{Decimal(repr(rows[n][at])).scaleb(2):f}%".replace(".", decimal)
    empty = [row.count("") == len(row) for row in rows]
    for first, last, column in looks.merged:
        if first >= top and column in columns:
            for n in range(first - top + 1, min(last - top + 1, len(rows))):
                rows[n][column - left] = rows[first - top][column - left]
    return [
        # A row that is merged with the one above in every cell is no second row.
        []
        if empty[n] and (row == rows[n - 1] or row.count("") == len(row))
        else [_text(cell, decimal) for cell in row]
        for n, row in enumerate(rows)
    ]


def _promise(sheet: CalamineSheet) -> tuple[bool, float]:
    """How likely the sheet is to hold the table: by its name, then by its filled cells."""
    rows = sheet.to_python(nrows=50)
    filled = [count for row in rows if (count := sum(cell != "" for cell in row)) > 1]
    cells = sum(filled) * sheet.height / len(rows) if rows else 0
    return len(filled) > 1 and not _ASIDE.search(sheet.name), cells or sheet.height / 100


def _read(
    data: bytes, kind: str, wanted: str | int | None, decimal: str, most: dict[str, float]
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
        (book.get_sheet_by_name(name, load_merged_cells=kind == "xls") for name in choice),
        key=_promise,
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
        try:
            looks = {"xlsx": _xlsx_looks, "xls": _xls_looks, "ods": _ods_looks}[kind](data, sheet)
        except MemoryError:
            raise
        except Exception:  # calamine reads more, such as xlsb and damaged styles
            looks = _Looks()
        rows = _as_shown(sheet, looks, decimal)
        # One long text, stored once, may fill every cell.
        answer["size"] = sum(len(cell) for row in rows for cell in row)
        if answer["size"] <= most["bytes"]:
            answer |= {"rows": rows, "first": (sheet.start or (0, 0))[0] + 1}
            answer["fractions"] = bool(looks.percent)
    return answer


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[2]),) * 2)
    try:
        result = _read(sys.stdin.buffer.read(), *json.loads(sys.argv[1]))
    except PasswordError:
        result = {"locked": True}
    sys.stdout.write(json.dumps(result))
