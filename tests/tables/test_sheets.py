"""What a sheet shows beyond its values: merged labels, percentages and durations."""

import io
from datetime import time, timedelta

import openpyxl
import pytest
import xlwt
from odf import number, style, table
from odf.opendocument import OpenDocumentSpreadsheet
from odf.text import P

from tables.helpers import LOANS, assert_loans, cells, saved, workbook
from treestep.tables import read_table
from treestep.tables.formats.parse import parse
from treestep.tables.options import Options

PERCENT, ELAPSED, CLOCK = "0.0%", "[h]:mm:ss", "h:mm:ss"


def places(rows):
    """Each cell's row, column, value and number format, in a table that starts at B3."""
    for row, values in enumerate(rows, 2):
        for column, cell in enumerate(values, 1):
            yield row, column, *(cell if isinstance(cell, tuple) else (cell, "General"))


def xlsx(rows, merged):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Table")
    for row, column, value, shown in places(rows):
        sheet.cell(row + 1, column + 1, value).number_format = shown
    for (row, column), height in merged.items():
        sheet.merge_cells(None, row + 1, column + 1, row + height, column + 1)
    return saved(book.save)


def xls(rows, merged):
    book = xlwt.Workbook()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Table")
    for row, column, value, shown in places(rows):
        look = xlwt.easyxf(num_format_str=shown)
        if value is not None:
            last = row + merged.get((row, column), 1) - 1
            days = value / timedelta(1) if isinstance(value, timedelta) else value
            sheet.write_merge(row, last, column, column, days, look)
    return saved(book.save)


def ods(rows, merged):
    book, sheet = OpenDocumentSpreadsheet(), table.Table(name="Table")
    book.styles.addElement(number.TimeStyle(name="N1", truncateonoverflow="false"))
    book.automaticstyles.addElement(
        style.Style(name="ce1", family="table-cell", datastylename="N1")
    )
    book.spreadsheet.addElement(table.Table(name="Empty"))
    book.spreadsheet.addElement(sheet)
    sheet.addElement(line := table.TableRow(numberrowsrepeated=2))
    line.addElement(table.TableCell())
    for row, column, value, shown in places(rows):
        if column == 1:
            sheet.addElement(line := table.TableRow())
            line.addElement(table.TableCell())
        if value is None:
            cell = table.CoveredTableCell()
        elif isinstance(value, str):
            cell = table.TableCell(valuetype="string")
            cell.addElement(P(text=value))
        elif isinstance(value, timedelta):
            minutes, seconds = divmod(int(value.total_seconds()), 60)
            stored = f"PT{minutes // 60:02}H{minutes % 60:02}M{seconds:02}S"
            cell = table.TableCell(valuetype="time", timevalue=stored)
            cell.setAttribute("stylename", "ce1" if shown == ELAPSED else "Default")
        else:
            cell = table.TableCell(
                valuetype="percentage" if shown == PERCENT else "float", value=value
            )
        if (row, column) in merged:
            cell.setAttribute("numberrowsspanned", merged[row, column])
        line.addElement(cell)
    book.write(file := io.BytesIO())
    return file.getvalue()


every_format = pytest.mark.parametrize("write", [xlsx, xls, ods])


def texts(data):
    grid, _ = parse(data, Options(), [])
    return [column.to_pylist()[1:] for column in grid.columns]


@every_format
def test_a_merged_label_is_in_each_of_its_rows(write):
    rows = [["n", "kind"], [1, "a"], [2, None], [3, None], [4, "b"], [5, None]]
    frame = read_table(write(rows, {(3, 2): 3})).frame
    assert cells(frame["kind"]) == ["a", "a", "a", "b", None]


@every_format
def test_a_row_merged_in_every_cell_is_one_row(write):
    rows = [["n", "kind"], [1, "a"], [None, None], [2, "b"]]
    frame = read_table(write(rows, {(3, 1): 2, (3, 2): 2})).frame
    assert frame.to_numpy().tolist() == [[1, "a"], [2, "b"]]


@every_format
def test_percentages_are_given_as_shown_but_in_full(write):
    rows = [
        ["share", "plain", "literal", "mixed"],
        [(0.297, PERCENT), 0.297, (5, '0"%"'), (0.5, PERCENT)],
        [(1, PERCENT), 1, (6, "0\\%"), (0.25, PERCENT)],
        [(-0.00007, PERCENT), (0.5, PERCENT), 7, 0.75],
    ]
    assert texts(write(rows, {})) == [
        ["29.7%", "100%", "-0.007%"],
        ["0.297", "1", "0.5"],
        ["5", "6", "7"],
        ["50%", "25%", "75%"],
    ]


@every_format
def test_a_percentage_in_a_sheet_is_the_same_value_as_in_text(write):
    table = read_table(write([["x", "y"], [(0.29, PERCENT), "a"], [(0.297, PERCENT), "b"]], {}))
    assert cells(table.frame["x"]) == [0.29, 0.297]
    assert cells(read_table(b"x\n29%\n29.7%\n", like=table).frame["x"]) == [0.29, 0.297]


@every_format
def test_a_year_above_percentages_stays_a_name(write):
    rows = [["land", 2019, 2020], *[["Chad", (0.1, PERCENT), (0.2, PERCENT)]] * 2]
    assert list(read_table(write(rows, {})).frame) == ["land", "2019", "2020"]


@every_format
def test_durations_are_told_from_times_of_day(write):
    long, short = timedelta(days=1, seconds=7384), timedelta(minutes=90)
    rows = [
        ["a", "b", "c"],
        *([(a, ELAPSED), (short, ELAPSED), (short, CLOCK)] for a in (long, short)),
    ]
    assert texts(write(rows, {})) == [
        ["1 days 02:03:04", "0 days 01:30:00"],
        ["0 days 01:30:00"] * 2,
        [str(time(1, 30))] * 2,
    ]


def test_a_negative_duration_with_a_fraction():
    rows = [["a", "b"], [(timedelta(seconds=-90.5), ELAPSED), 1]]
    assert texts(xlsx(rows, {}))[0] == ["-0 days 00:01:30.500000"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", ["", "Loans\n\n"])
def test_whole_lines_in_the_first_column(separator, title):
    lines = (title + LOANS.replace(",", separator)).splitlines()
    assert_loans(read_table(workbook(Sheet=[[line] for line in lines])))


@pytest.mark.parametrize(
    "column",
    [
        ["name", "Lee, Ann", "Kim, Bo"],
        ["tags", "a,b,c", "a,c,d", "b,c,d"],
        ["full name", "Ann Lee", "Bo Kim"],
        ["1,5", "2,5"],
    ],
)
def test_a_lone_column_of_values_is_not_split(column):
    assert read_table(workbook(Sheet=[[cell] for cell in column])).frame.shape[1] == 1
