"""Weka's ARFF to a frame. The Python libraries know neither its comments, weights nor dates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from treestep.base import memory
from treestep.base.errors import TableError
from treestep.base.limits import check_raw_shape
from treestep.base.wording import counted, quoted
from treestep.tables.formats.declared import as_levels
from treestep.tables.options import Declared

# Commas and spaces are alike: they only part tokens. The last choice is a quote left open.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}]|%.*|[^\0- ,{}%'"]+|['"]""")
_NOT_PLAIN = re.compile(r"[^\t\r !#$&(-z]")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")
# Java's date fields: the shorter ones, such as "MM", are found without their repeats.
_DATE_FIELDS = {
    **{"yy": "%y", "y": "%Y", "MMM": "%b", "MMMM": "%B", "M": "%m", "d": "%d", "D": "%j"},
    **{"EEEE": "%A", "E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f"},
    **{"a": "%p", "z": "%Z", "Z": "%z", "X": "%z", "Y": "%Y", "YY": "%y"},
}


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str  # "numeric", "nominal", "string" or "date"
    details: list[str]  # the tokens of the levels, or of the date format

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving the value out."""
        if self.kind == "nominal" and self.details:
            return self.details[0]
        return "0" if self.kind == "numeric" else "?"


def is_arff(text: bytes) -> bool:
    return re.match(rb"(?i)(?:[ \t\r]*+(?:%[^\n]*+)?\n)*+[ \t]*@relation\b", text) is not None


def read_arff(data: bytes, notes: list[str]) -> tuple[pd.DataFrame, Declared]:
    memory.need(3 * len(data) + 60 * (n_lines := data.count(b"\n")), "This table")
    lines = enumerate(data.decode().split("\n"), 1)
    attributes = _attributes(lines)
    # Each cell is first a Python string.
    memory.need_table(n_lines, len(attributes), len(data) + 60 * n_lines * len(attributes))
    rows, numbers = [], []
    for number, line in lines:
        if tokens := _tokens(line, number):
            rows.append(_row(tokens, line, number, attributes))
            numbers.append(number)
            if len(rows) % 1000 == 0:  # short sparse lines may stand for very many cells
                check_raw_shape(len(rows), len(attributes))
    if not rows:
        raise TableError("The table has column names but no rows.")

    cells = np.array(rows, dtype=object)
    names = [attribute.name for attribute in attributes]
    weight = None
    if (cells[:, -1] != "1").any():
        free = (f"weight ({copy})" if copy > 1 else "weight" for copy in count(1))
        weight = next(name for name in free if name not in names)
        attributes.append(_Attribute(weight, "numeric", []))
        notes.append(f"The rows' weights are in a column called {quoted(weight)}.")
    columns = {
        attribute.name: _column(attribute, tokens, numbers, notes)
        for attribute, tokens in zip(attributes, cells.T, strict=False)
    }
    dates = [attribute for attribute in attributes if attribute.kind == "date"]
    formats = {date.name: _date_format(date) for date in dates if date.details}
    kinds = {date.name: "date" for date in dates}
    return pd.DataFrame(columns), Declared(weight=weight, kinds=kinds, date_formats=formats)


def _fault(number: int, fault: str) -> TableError:
    return TableError(f"Line {number} of the ARFF file {fault}.")


def _tokens(line: str, number: int) -> list[str]:
    """Quoted tokens keep their quotes, so that '?' and '{' are told from ? and {."""
    if not _NOT_PLAIN.search(line):
        return line.replace(",", " ").split()
    tokens = _TOKEN.findall(line)
    if "'" in tokens or '"' in tokens:
        raise _fault(number, "has a quote that is never closed")
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _text(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _attributes(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    """Read up to the @data line."""
    found: dict[str, _Attribute] = {}
    for number, line in lines:
        if re.match(r"(?i)\s*@relation", line) or not (tokens := _tokens(line, number)):
            continue
        if tokens[0].lower() == "@data" and found:
            return list(found.values())
        if tokens[0].lower() != "@attribute" or len(tokens) < 3:
            raise _fault(number, "is no @attribute with a name and a type")
        name, kind, details = " ".join(_text(tokens[1]).split()), tokens[2].lower(), tokens[3:]
        if kind == "{" and "}" in details:
            kind, details = "nominal", details[: details.index("}")]
        elif kind.partition("[")[0] in _NUMERIC:
            kind = "numeric"
        elif kind == "{":
            raise _fault(number, "has a list of levels that is never closed")
        elif kind not in ("string", "date"):
            raise _fault(number, f"has the type {quoted(kind)}, which no column can have")
        if name in found:
            raise _fault(number, f"repeats the name {quoted(name)}")
        found[name] = _Attribute(name, kind, details)
        check_raw_shape(0, len(found))
    raise TableError("The ARFF file has no @data line.")


def _row(tokens: list[str], line: str, number: int, attributes: list[_Attribute]) -> list[str]:
    """A token for each attribute, and then the row's weight."""
    if len(tokens) < len(attributes) and tokens[0] != "{":  # other programs write 1,,a for 1,?,a
        tokens = _tokens(re.sub(r"(^|,)(?=\s*(,|$))", r"\1?", line.rstrip()), number)
    weight = "1"
    if len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{":
        tokens, weight = tokens[:-3], tokens[-2]
    if tokens[0] == "{":
        pairs, closed = tokens[1:-1], tokens[-1] == "}" and len(tokens) % 2 == 0
        tokens = [attribute.omitted for attribute in attributes]
        for index, value in zip(pairs[::2], pairs[1::2], strict=False):
            if not (re.fullmatch("[0-9]{1,9}", index) and int(index) < len(tokens)):
                raise _fault(number, f"has {quoted(index)} for the number of an attribute")
            tokens[int(index)] = value
        if not closed:
            raise _fault(number, "is no list of attributes' numbers and values in braces")
    if len(tokens) != len(attributes):
        values, wanted = counted(len(tokens), "value"), counted(len(attributes), "attribute")
        raise _fault(number, f"has {values} for {wanted}")
    tokens.append(weight)
    return tokens


def _column(
    attribute: _Attribute, tokens: np.ndarray, numbers: list[int], notes: list[str]
) -> pd.Series:
    name, kind = attribute.name, attribute.kind
    levels = dict.fromkeys(_text(token).strip() for token in attribute.details)
    codes, distinct = pd.factorize(tokens)
    values: list[str | float | None] = []
    try:
        for token in distinct:
            text = _text(token).strip()
            if token == "?":
                values.append(None)
            elif kind == "nominal" and text not in levels:
                raise ValueError
            else:
                values.append(float(text) if kind == "numeric" else text)
    except ValueError:
        wanted = "a number" if kind == "numeric" else "one of its declared levels"
        number = numbers[np.argmax(codes == len(values))]
        raise _fault(number, f"has {quoted(text)} where {quoted(name)} needs {wanted}") from None
    column = pd.Series(pd.array(values, dtype=float if kind == "numeric" else "str").take(codes))
    if kind in ("numeric", "date"):
        return column
    return as_levels(name, column, list(levels) if kind == "nominal" else None, notes)


def _date_format(attribute: _Attribute) -> str:
    """Java's pattern as one for strptime."""
    pattern = _text(attribute.details[0])

    def translated(part: re.Match[str]) -> str:
        if not part[1]:
            return (part[0].strip("'") or "'").replace("%", "%%")
        if field := _DATE_FIELDS.get(part[0], _DATE_FIELDS.get(part[1])):
            return field
        raise TableError(
            f"The date format {quoted(pattern)} of {quoted(attribute.name)} has "
            f"{quoted(part[0])}, which cannot be read."
        )

    return re.sub(r"([A-Za-z])\1*|'[^']*'|%", translated, pattern)
