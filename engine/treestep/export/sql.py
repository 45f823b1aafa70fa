"""The tree as one SELECT with a CASE, in standard SQL that SQLite runs."""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd

from treestep.export.branches import Condition, branches, prediction_name
from treestep.export.sql_columns import converted, must_hold
from treestep.trees.tree import Tree

_ABOUT = "-- A decision tree from Treestep. A blank is NULL, and otherwise the columns must hold:"
_MOST_NESTED = 8  # SQLite's parser overflows at 16 nested CASEs, or fewer inside a larger query
_WHOLE_UP_TO = 2**53  # past this, the tree rounds a whole number and a database does not


def to_sql(tree: Tree, table: str = "data") -> str:
    """The query gives every column of `table`, and the prediction."""
    with closing(sqlite3.connect(":memory:")) as database:
        writer = _Writer(tree, database)
        case = "\n".join(writer.case())
    if writer.conversions:  # they are made once a row, under the columns' own names
        columns = ",\n".join(
            "\n".join(f"    {line}" for line in lines) + f" AS {_name(name)}"
            for name, lines in writer.conversions.items()
        )
        case = f"(SELECT\n{case}\n  FROM (SELECT\n{columns}\n  ) AS v\n)"
    lines = [
        _ABOUT if tree.used_features else _ABOUT.partition(" A blank")[0],
        *(must_hold(tree.data.feature(name)) for name in tree.used_features),
        "SELECT t.*,",
        f"{case} AS {_name(prediction_name(tree))}",
        f"FROM {_name(table)} AS t;\n",
    ]
    return "\n".join(lines)


def _name(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


class _Writer:
    def __init__(self, tree: Tree, database: sqlite3.Connection) -> None:
        self.tree, self.database = tree, database
        self.classes = [self.literal(value) for value in tree.classes]
        self.conversions: dict[str, list[str]] = {}
        for name in tree.used_features:
            feature, column = tree.data.feature(name), tree.data.frame[name]
            if lines := converted(feature, f"t.{_name(name)}", column, self.literal):
                self.conversions[name] = lines

    def case(self) -> Iterator[str]:
        """A CASE a block. Blocks nested too deeply for that are joined by AND."""
        if self.tree.n_leaves == 1:
            yield f"  {self.prediction(self.tree.node().predicted)}"
            return
        yield "  CASE"
        joined: list[str] = []  # the conditions of the open blocks that have no CASE of their own
        for nesting, condition, answer in branches(self.tree):
            indent = "  " * (2 + min(nesting, _MOST_NESTED))
            del joined[max(nesting - _MOST_NESTED, 0) :]
            tests = [*joined, *([self.test(condition)] if condition else [])]
            when = " AND ".join(f"({test})" for test in tests) if joined else "".join(tests)
            if answer is None and nesting >= _MOST_NESTED:
                joined = tests
            elif answer is None:
                yield f"{indent}WHEN {when} THEN CASE"
            elif tests:
                yield f"{indent}WHEN {when} THEN {self.prediction(answer)}"
            else:
                yield f"{indent}ELSE {self.prediction(answer)}"
                yield f"{indent[2:]}END"

    def prediction(self, predicted: Any) -> str:
        return self.classes[predicted] if self.classes else self.literal(predicted)

    def test(self, condition: Condition) -> str:
        # Without "t.", SQLite would read the name of a column that is not there as text.
        name, negated = condition.feature.name, condition.negated
        x = f"{'v' if name in self.conversions else 't'}.{_name(name)}"
        if (threshold := condition.threshold) is not None:
            rounds = isinstance(threshold, float) and abs(threshold) >= _WHOLE_UP_TO
            value = f"CAST({x} AS DOUBLE PRECISION)" if rounds else x
            test = f"{value} {'>' if negated else '<='} {self.threshold(threshold)}"
        elif condition.levels:
            among = ", ".join(map(self.literal, condition.levels))
            test = f"{x} {'NOT IN' if negated else 'IN'} ({among})"
        else:
            return f"{x} IS NULL" if condition.blank else f"{x} IS NOT NULL"
        return f"{test} OR {x} IS NULL" if condition.blank else test

    def threshold(self, value: float | pd.Timestamp) -> str:
        if isinstance(value, pd.Timestamp):  # in full, so that shorter spellings sort before it
            return self.literal(value.isoformat(" ", "microseconds"))
        return self.literal(value)

    def literal(self, value: Any) -> str:
        value = value.item() if isinstance(value, np.number | np.bool_) else value
        if isinstance(value, int):
            return str(value).upper()
        if isinstance(value, float):
            return self.number(value)
        return "'" + str(value).replace("'", "''").replace("\0", "' || char(0) || '") + "'"

    def number(self, x: float) -> str:
        """SQLite misreads the last bit of a few decimals. Those are written with powers of two."""
        text = repr(x).replace("inf", "9e999")
        if self.database.execute("SELECT CAST(? AS REAL)", (text,)).fetchone()[0] == x:
            return text
        fraction, exponent = math.frexp(x)
        times, rest = divmod(abs(exponent - 53), 62)
        sign = " * " if exponent > 53 else " / "
        factors = sign.join(map(str, [2**rest, *[2**62] * times]))
        return f"(CAST({int(fraction * 2**53)} AS DOUBLE PRECISION){sign}{factors} /* {text} */)"
