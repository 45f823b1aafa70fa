"""Small files for the reader's tests."""

import io

import openpyxl
import pandas as pd

from treestep.tables import read_table

LOANS = """\
town,age,income,joined,repaid
Zürich,41,52000.5,2021-03-15,yes
Lyon,29,1800.25,2022-11-02,no
Zürich,63,730.75,2020-07-28,yes
Córdoba,35,24100.0,2023-01-09,no
Lyon,52,9000.1,2019-12-31,yes
Córdoba,47,31500.9,2021-06-20,no
"""


def read(text, **options):
    return read_table(text.encode(), **options)


def cells(column):
    """The column as a list, with None for a blank."""
    return [None if pd.isna(value) else value for value in column]


def column_of(*values, name="x", separator="\t", **options):
    """A table whose first column has these cells."""
    rows = [f"{value}{separator}{'pq'[row % 2]}" for row, value in enumerate(values)]
    return read("\n".join([f"{name}{separator}kind", *rows]), **options)


def noted(table, *parts):
    return any(all(part in note for part in parts) for note in table.notes)


def assert_loans(table):
    pd.testing.assert_frame_equal(table.frame, read(LOANS).frame)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def saved(write, **options):
    file = io.BytesIO()
    write(file, **options)
    return file.getvalue()
