"""Every way from a tree and new rows to predictions."""

import contextlib
import csv
import io
import sqlite3

import pandas as pd

from treestep.export.predictions import Predictions
from treestep.export.scikit import to_sklearn
from treestep.session.sources import Source


def records(frame):
    rows = zip(*(frame[name].tolist() for name in frame), strict=True)
    return [dict(zip(frame, row, strict=True)) for row in rows]


def by_follow(tree, frame):
    return [tree.follow(row).prediction for row in records(frame)]


def by_python(tree, frame):
    namespace = {}
    exec(tree.to_python(), namespace)
    return [namespace["predict"](row) for row in records(frame)]


def by_sql(tree, frame):
    """Durations go in as the query's header asks, and intervals as their text."""
    frame = frame.copy()
    for name, column in frame.items():
        if column.dtype.kind == "m":
            frame[name] = column.dt.total_seconds()
        elif column.dtype == "category" and column.cat.categories.dtype == "interval":
            frame[name] = column.astype(str)
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql('new "rows"', database, index=False)
        return [row[-1] for row in database.execute(tree.to_sql('new "rows"'))]


def sklearn_script(tree, frame):
    namespace = {"frame": frame}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(to_sklearn(tree), namespace)
    return namespace


def second_file(tree, training, content):
    return Predictions(tree, Source("new", content, like=training).read(), training)


def by_download(tree, training, content):
    text = second_file(tree, training, content).to_csv().decode("utf-8-sig")
    separator = ";" if ";predicted" in text else ","
    header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    place = next(i for i, name in enumerate(header) if name.startswith("predicted"))
    return [row[place] for row in rows]


def assert_one_answer(tree, frame, expected, sql=True):
    frame = pd.DataFrame(frame)
    assert tree.predict(frame).tolist() == expected
    assert by_follow(tree, frame) == expected
    assert by_python(tree, frame) == expected
    assert not sql or by_sql(tree, frame) == expected
