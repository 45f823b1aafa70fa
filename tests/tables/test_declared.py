"""Files that declare their columns: ARFF, Orange's headers and Parquet."""

from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tables.helpers import cells, read, saved, workbook
from treestep.base.errors import TableError
from treestep.tables import kind_of, read_table
from treestep.tables.options import Declared

HEAD = "@relation r\n@attribute 'patient\\'s age' real % years\n@attribute c {b,a,'x y'} % note\n"


def arff(data, head=HEAD):
    return read(f"{head}@data\n{data}\n")


def rows(table):
    return [cells(row) for row in table.frame.to_numpy()]


@pytest.mark.parametrize(
    "data",
    [
        "1,a % note, it's\n% a line\n\n2,b",
        "1\ta\n2   b",
        "1 , 'a',\r\n\"2\",,b",
        "{0 1, 1 a}\n{0 2}",
        "1,a,{1}\n2e0,b",
    ],
)
def test_arff_rows_as_weka_reads_them(data):
    table = arff(data)
    assert list(table.frame) == ["patient's age", "c"]
    assert rows(table) == [[1, "a"], [2, "b"]]
    assert list(table.frame["c"].cat.categories) == ["b", "a"]


def test_arff_strings_stay_as_written():
    head = "@relation r\n@attribute s string\n@attribute n real\n"
    table = arff("1.10,1\n1.1,2\n'?',3\n?,4\n'5% {a}, \\\\',5\n,6\né\xa0é,7", head)
    assert cells(table.frame["s"]) == ["1.10", "1.1", "?", None, "5% {a}, \\", None, "é\xa0é"]


def test_arff_row_weights():
    table = arff("1,a,{5}\n2,b\n{1 'x y'}, {0.5}", HEAD.replace("'patient\\'s age'", "weight"))
    assert rows(table) == [[1, "a", 5], [2, "b", 1], [0, "x y", 0.5]]
    assert (table.weight, table.target, table.features) == ("weight (2)", "c", ["weight"])


@pytest.mark.parametrize(
    ("pattern", "cell", "moment"),
    [
        ("MM/dd/yyyy", "01/02/2024", "2024-01-02"),
        ("yy-MM-dd", "24-01-02", "2024-01-02"),
        ("yyyyMMdd", "20240102", "2024-01-02"),
        ("yyyy-MM-dd'T'HH:mm:ss.SSS", "2024-01-02T03:04:05.060", "2024-01-02 03:04:05.06"),
        ("d MMM yyyy 'at' h:mm a", "2 Jan 2024 at 3:04 PM", "2024-01-02 15:04"),
    ],
)
def test_the_declared_format_decides_an_arff_date(pattern, cell, moment):
    table = arff(f"'{cell}',1", f'@relation r\n@attribute d date "{pattern}"\n@attribute n real\n')
    assert cells(table.frame["d"]) == [pd.Timestamp(moment)]


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ("1,a\n2,z", "Line 6 .* “z” where “c” needs one of its declared levels"),
        ("1o,a", "Line 5 .* “1o” where .* needs a number"),
        ("1,a,3", "Line 5 .* 3 values for 2 attributes"),
        ("1,'a", "Line 5 .* quote that is never closed"),
        ("{2 1}", "Line 5 .* “2” for the number of an attribute"),
        ("{0 1", "Line 5 .* braces"),
        ("1,a,{x}", "Line 5 .* “weight” needs a number"),
        ("", "no rows"),
    ],
)
def test_a_fault_in_an_arff_file_is_named(data, fault):
    with pytest.raises(TableError, match=fault):
        arff(data)


@pytest.mark.parametrize(
    "header",
    [
        "len\tkind\nc\td\n\tclass",
        "len\tkind\ncontinuous\ta b\nunit=cm\tc",
        "len\tkind\r\nc\tdiscrete\r\n\tclass",
        "C#len\tcD#kind",
    ],
)
def test_an_orange_header(header):
    text = f"{header}\n1.5\ta\n2.5\tb\n"
    sheet = workbook(Sheet=[line.split("\t") for line in text.splitlines()])
    for table in (read(text), read(text.replace("\t", ",")), read_table(sheet)):
        assert list(table.frame) == ["len", "kind"]
        assert rows(table) == [[1.5, "a"], [2.5, "b"]]
        assert table.reading.declared == Declared(
            "kind", None, {"len": "number", "kind": "category"}
        )


@pytest.mark.parametrize(
    "header",
    [
        "y\tw\tname\tx\tz\nd\tc\ts\td\tc\nclass\tweight\t\t\tignore",
        "cD#y\twC#w\tmS#name\tD#x\tiC#z",
    ],
)
def test_orange_roles(header):
    table = read(f"{header}\n" + "0\t2\tAnn\t1\t5\n1\t3\tBo\t2\t6\n" * 2)
    assert (table.target, table.weight, table.features) == ("y", "w", ["x"])
    assert kind_of(table.frame["x"]) == kind_of(table.frame["y"]) == "category"


@pytest.mark.parametrize("flags", ["\t", ""])
def test_an_orange_header_without_roles(flags):
    assert rows(read(f"a\tb\nd\td\n{flags}\nx\tu\ny\tv\n")) == [["x", "u"], ["y", "v"]]


@pytest.mark.parametrize(
    "text",
    ["p,q\nc,d\nm,c\nc,d\n", "p,q\nNew York,La Paz\n,\nx,y\nx,z\n", "C#years,q\n1,a\n2,b\n3,a\n"],
)
def test_data_that_only_looks_like_an_orange_header(text):
    table = read(text)
    assert (len(table.frame), table.reading.declared) == (3, Declared())


def parquet(column, **options):
    table = pa.table({"x": column, "y": range(len(column))})
    return read_table(saved(lambda file: pq.write_table(table, file, **options))).frame["x"]


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view(), pa.json_()])
def test_parquet_strings_are_not_retyped(kind):
    column = parquet(pa.array(["1.10", "1.1", None]).cast(kind))
    assert (kind_of(column), cells(column)) == ("category", ["1.10", "1.1", None])


@pytest.mark.parametrize("kind", [pa.binary(), pa.binary_view(), pa.large_binary()])
def test_parquet_bytes_are_not_retyped(kind):
    assert cells(parquet(pa.array([b"1.10", b"1.1", None], kind))) == ["1.10", "1.1", None]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        (pa.array(np.array([0.1, 65504], "float16")), [0.0999755859375, 65504]),
        (pa.array([Decimal("1.200"), Decimal("0.297"), None]), [1.2, 0.297, None]),
        (pa.array([Decimal(2**53 + 1)], pa.decimal256(18)), [2**53 + 1]),
        (pa.array([date(9999, 12, 31), date(1, 1, 1)]), [datetime(9999, 12, 31), datetime.min]),
        (pa.array([time(9, 30), time(12)]), ["09:30:00", "12:00:00"]),
        (pa.array([1, 10**9], pa.time64("ns")), ["00:00:00.000000001", "00:00:01"]),
        (pa.array([90, None], pa.duration("s")), [pd.Timedelta(seconds=90), None]),
        (pa.array([255, 0], pa.uint8()), [255, 0]),
        (pa.array(["1.10", "1.1"]).dictionary_encode(), ["1.10", "1.1"]),
        (pa.nulls(2), [None, None]),
    ],
)
def test_parquet_values_are_kept(column, values):
    assert cells(parquet(column)) == values


def test_a_far_date_in_int96():
    far = [datetime(9999, 12, 31), datetime(2024, 1, 2, 3, 4, 5)]
    assert cells(parquet(pa.array(far), use_deprecated_int96_timestamps=True)) == far


def test_parquet_from_a_frame_of_arrow_types():
    frame = pd.DataFrame({"x": np.array([0.5, 1.5], "float16"), "s": ["1.10", "1.1"]})
    frame["d"] = [Decimal("1.5"), Decimal("2.5")]
    frame["t"] = [time(9), time(10)]
    frame = pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype)
    assert rows(read_table(saved(frame.to_parquet))) == [
        [0.5, "1.10", 1.5, "09:00:00"],
        [1.5, "1.1", 2.5, "10:00:00"],
    ]
