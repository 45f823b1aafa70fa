"""Generated tables of every kind of column, in every format, get one answer on every route."""

import csv
import datetime as dt
import io

import numpy as np
import pandas as pd
import pytest

from routes import assert_one_answer, by_download, by_sql, sklearn_script
from tables.helpers import saved
from treestep import Tree, read_table
from treestep.export import saved as saved_file
from treestep.session.drafts import Draft
from treestep.session.work import Work

ROWS = 48
TOWNS = ["Zürich", "São Paulo", "Ayr", "New York"]
DATES = {"en": "%m/%d/%Y", "de": "%d.%m.%Y", "iso": "%Y-%m-%d"}


def generated(rng):
    """True values, which the test writes out by itself."""
    days = pd.Timestamp(2023, 1, 1) + pd.to_timedelta(rng.integers(0, 700, ROWS), unit="D")
    frame = pd.DataFrame(
        {
            "count": rng.integers(-5, 3000, ROWS).astype(float),
            "amount": rng.integers(0, 3_000_000, ROWS) / 1000,
            "price": rng.integers(0, 500_000, ROWS) / 100,
            "mass": rng.integers(400, 1200, ROWS) / 10,
            "share": rng.integers(0, 100, ROWS).astype(float),
            "when": days,
            "lasted": pd.to_timedelta(rng.integers(0, 400_000, ROWS), unit="s"),
            "town": rng.choice(TOWNS, ROWS),
            "size": rng.choice(["low", "medium", "high"], ROWS),
            "member": pd.array(rng.random(ROWS) < 0.5, dtype="boolean"),
            "code": rng.choice(["007", "012", "900"], ROWS),
            "region": rng.choice(["NA", "EU", "APAC"], ROWS),
        }
    )
    frame = frame.mask(rng.random(frame.shape) < 0.06)
    frame.loc[0, ["amount", "when"]] = 2.5, pd.Timestamp(2023, 12, 25)  # these show the convention
    return frame.assign(y=rng.choice(["u", "v", "w"], ROWS))


def as_text(frame, style, rng):
    def number(x, pattern):
        text = pattern.format(x)
        return text.translate(str.maketrans(".,", ",.")) if style == "de" else text

    writers = {
        "count": lambda x: f"{x:.0f}",
        "amount": lambda x: number(x, "{:.10g}"),
        "price": lambda x: number(x, "${:,.2f}"),
        "mass": lambda x: number(x, "{:.1f} kg"),
        "share": lambda x: f"{x:.0f}%",
        "when": lambda x: x.strftime(DATES[style]),
        "lasted": lambda x: str(x.to_pytimedelta() if style == "en" else x),
        "town": lambda x: rng.choice([x, x, x, x, x.upper(), x.lower()]),
        "member": lambda x: str(x).upper() if style == "en" else str(x).lower(),
    }
    blank = {"en": "N/A", "de": "", "iso": "?"}[style]
    return pd.DataFrame(
        {
            name: [blank if pd.isna(x) else writers.get(name, str)(x) for x in column]
            for name, column in frame.items()
        }
    )


def delimited(text, separator, encoding):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([text.columns, *text.to_numpy()])
    return file.getvalue().encode(encoding)


def sheet(frame, engine):
    cells = frame.astype(object).where(frame.notna(), None)
    cells["lasted"] = [x and str(x) for x in cells["lasted"]]
    cells["when"] = [x and dt.datetime(x.year, x.month, x.day) for x in cells["when"]]
    return saved(cells.to_excel, index=False, engine=engine)


def arff(frame):
    kinds = {"f": "numeric", "M": 'date "dd/MM/yyyy"'}
    head = [f"@attribute {name} {kinds.get(x.dtype.kind, 'string')}" for name, x in frame.items()]

    def cell(x):
        if pd.isna(x):
            return "?"
        return f"{x:%d/%m/%Y}" if isinstance(x, pd.Timestamp) else f"'{x}'"

    rows = (",".join(map(cell, row)) for row in frame.astype(object).to_numpy())
    return "\n".join(["@relation t", *head, "@data", *rows]).encode()


FORMATS = {
    "csv": lambda frame, rng: delimited(as_text(frame, "en", rng), ",", "utf-8"),
    "german": lambda frame, rng: delimited(as_text(frame, "de", rng), ";", "cp1252"),
    "unicode": lambda frame, rng: delimited(as_text(frame, "iso", rng), "\t", "utf-16"),
    "xlsx": lambda frame, rng: sheet(frame, "openpyxl"),
    "ods": lambda frame, rng: sheet(frame, "odf"),
    "parquet": lambda frame, rng: saved(frame.to_parquet),
    "arff": lambda frame, rng: arff(frame),
}
WITH_UNITS = {"csv": "en", "german": "de", "unicode": "iso"}


def after_an_edit(table):
    """A cell of the target changes and changes back, and a row comes and goes."""
    draft = Draft.of(table)
    longer = pd.concat([draft.cells, draft.cells[:1]])
    longer.iloc[1, -1] = "x"
    table = draft.with_cells(longer).read()
    return Draft.of(table).with_cells(draft.cells).read()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("format", FORMATS)
def test_every_route_gives_the_same_predictions(format, seed):
    rng = np.random.default_rng([seed, len(format)])
    truth, new = generated(rng), generated(rng)
    if format == "arff":  # it has no type for durations
        truth = truth.drop(columns="lasted")
    # The reference never meets the reader: it is grown on the true values and predicts from them.
    sizes = pd.CategoricalDtype(["low", "medium", "high"], ordered=True)
    reference = Tree(truth.astype({"size": sizes}), "y", truth.columns[:-1]).grow()
    expected = reference.predict(new).tolist()

    first = read_table(FORMATS[format](truth, rng), target="y")
    edited = after_an_edit(first)
    for table in first, edited, saved_file.load(saved_file.dump(Work.start(edited))).table:
        tree = Tree(table).grow()
        assert tree.train_score == 1
        assert tree.predict(new).tolist() == by_sql(tree, new) == expected
        written = as_text(new, WITH_UNITS[format], rng) if format in WITH_UNITS else new
        assert_one_answer(tree, written, expected, sql=False)
        script = sklearn_script(tree, table.frame)
        pd.testing.assert_frame_equal(script["features"](written), script["features"](new))
        # A table without units refuses numbers that have them.
        others = [name for name in FORMATS if format in WITH_UNITS or name not in WITH_UNITS]
        for other in others if table is first else [format]:
            assert by_download(tree, table, FORMATS[other](new, rng)) == expected, other
