"""Limits, and files that hold no table."""

import contextlib
import io
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tables.helpers import LOANS, assert_loans, read, saved, workbook
from treestep.base.errors import TableError
from treestep.tables import Limits, Table, read_table

FRAME = read(LOANS).frame


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


REFUSED = {
    "empty": [b"", b" \n\n", b",,\n,,\n", b"\xef\xbb\xbf", workbook(Sheet=[])],
    "no rows": [b"a,b\n"],
    "picture": [b"\x89PNG\r\n\x1a\n" + bytes(50), b"\xff\xd8\xff\xe0 JFIF"],
    "PDF": [b"%PDF-1.7\n"],
    "JSON": [b'[{"a": 1}, {"a": 2}]'],
    "web page": [b"<!DOCTYPE html>\n<html>"],
    "LaTeX": [
        b"\\begin{tabular}{ll}\na & b \\\\\n1 & x \\\\\n\\end{tabular}\n",
        b"% by xtable\n\\begin{table}[ht]\n\\centering\n",
        b"a & b \\\\ \\hline\n1 & x \\\\\n",
    ],
    "binary": [bytes(range(128)) * 4],
    "zip archive": [zipped("a.csv", LOANS)],
    "damaged": [
        workbook(Sheet=[["a"], [1]])[:-200],
        zipped("xl/workbook.xml", "<"),
        b"\xd0\xcf\x11\xe0" + bytes(600),
        saved(FRAME.to_parquet)[:-20],
    ],
    "columns than the limit of 2,000": [b"1," * 2000 + b"1\n", b"1," * 300_000],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    for data in REFUSED[cause]:
        with pytest.raises(TableError, match=cause):
            read_table(data)


@pytest.mark.parametrize(
    ("data", "options", "settings"),
    [
        (REFUSED["picture"][0], {}, ()),
        (REFUSED["damaged"][0], {}, ()),
        (b"1," * 2000 + b"1\n", {}, ()),
        (b"@relation r\n@attribute a real\n@data\nx\n", {}, ()),
        (LOANS.encode("utf-16-le"), {}, ("encoding",)),
        (LOANS.encode("cp1252"), {"encoding": "utf-8"}, ("encoding",)),
        (LOANS.replace("730.75", "730,75").encode(), {}, ("separator", "header")),
        (b"a,b\n", {}, ("header",)),
        (workbook(A=[]), {}, ()),
        (workbook(A=[], B=[["a"], [1]]), {"sheet": "A"}, ("sheet",)),
    ],
    ids=lambda value: "file" if isinstance(value, bytes) else None,
)
def test_a_refusal_names_only_the_settings_that_could_help(data, options, settings):
    with pytest.raises(TableError) as refusal:
        read_table(data, **options)
    assert refusal.value.settings == settings


@pytest.mark.parametrize(("limit", "fits"), [("rows", 6), ("columns", 5), ("cells", 30)])
def test_limits_are_exact_and_can_be_lowered(monkeypatch, limit, fits):
    files = [
        b"A title\n" + LOANS.encode(),
        saved(FRAME.to_parquet),
        saved(FRAME.to_excel, index=False),
    ]
    monkeypatch.setenv(f"TREESTEP_MAX_{limit.upper()}", str(fits))
    for data in files:
        assert_loans(read_table(data))
    monkeypatch.setenv(f"TREESTEP_MAX_{limit.upper()}", str(fits - 1))
    for data in files:
        with pytest.raises(TableError, match=f"more {limit} than the limit of {fits - 1}"):
            read_table(data)
    with pytest.raises(TableError, match=limit):
        Table.from_frame(FRAME)


def test_limits_cannot_be_raised_or_garbled(monkeypatch):
    monkeypatch.setenv("TREESTEP_MAX_MB", "9000")
    assert Limits.current() == Limits()
    monkeypatch.setenv("TREESTEP_MAX_MB", "lots")
    with pytest.raises(TableError, match="TREESTEP_MAX_MB"):
        read(LOANS)


def test_size_is_measured_unpacked(monkeypatch):
    monkeypatch.setenv("TREESTEP_MAX_MB", "1")
    repeated = pa.table({"text": ["x" * 10_000] * 1000})
    for data in (
        b"x\n" * 2**20,
        zipped("xl/sharedStrings.xml", b" " * 2**21),
        saved(lambda file: pq.write_table(repeated, file)),
        saved(lambda file: pq.write_table(repeated, file, use_dictionary=False)),
        workbook(Sheet=[["x" * 30_000]] * 100),
    ):
        with pytest.raises(TableError, match="limit of 1 MB"):
            read_table(data)


@pytest.mark.parametrize("corner", ["XFD1048576", "XFD2"])
def test_a_tiny_workbook_with_a_vast_sheet(corner):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[corner] = 1
    with pytest.raises(TableError, match="limit"):
        read_table(saved(book.save))


PIECES = [
    *",;\t| \"'\n\n\n\r#%-.:?",
    "1",
    "0",
    "1.200",
    "2,5",
    "a",
    "NA",
    "Total",
    "1/2/2024",
    "é",
    "$",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_a_table_or_a_refusal(text):
    with contextlib.suppress(TableError):
        table = read(text)
        assert isinstance(table.frame.index, pd.RangeIndex)
        assert table.target not in table.features
        assert set(table.summaries) == set(table.frame.columns)
