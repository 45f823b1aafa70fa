"""The columns' readings as Python source, with a copy of the engine's own rules for them."""

import ast
import inspect
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from treestep.tables.columns import spelling
from treestep.tables.columns.reading import ColumnReading


def literal(value: object) -> str:
    """Python source for a name, a level or a class. What has no literal is written as text."""
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or isinstance(value, int | float):
        return repr(value)
    text = repr(str(spelling.label(value)))
    return text if '"' in text else f'"{text[1:-1]}"'


def listing(items: Iterable[str], brackets: str = "[]", indent: str = "") -> str:
    """A list in Python, on several lines if it is long. No line breaks inside an item."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > 80:
            lines.append("")
        lines[-1] += f"{item}, "
    if len(lines) == 1:
        return brackets[0] + lines[0].removesuffix(", ") + brackets[1]
    body = "".join(f"{indent}    {line.rstrip()}\n" for line in lines)
    return f"{brackets[0]}\n{body}{indent}{brackets[1]}"


def readers(columns: Sequence[ColumnReading], names: Iterable[str]) -> tuple[str, str]:
    """The imports and the code that define `READ`, a reader for each column, and `column`.

    `names` are those of all the training table's columns.
    """
    words: dict[frozenset[str], str] = {}
    calls = [f"    {literal(column.name)}: {_call(column, words)},\n" for column in columns]
    keys = {spelling.name_key(column.name) for column in columns}
    others = [literal(name) for name in names if spelling.name_key(name) in keys]
    others = others if len(others) > len(keys) else []
    imports, rules = _copied({"find", *(column.rule[0].__name__ for column in columns)})
    parts = [
        "# How people write numbers, dates and levels: Treestep's own rules.\n\n" + rules,
        "def column(rows, name):\n    return find(rows, name"
        + f", others={listing(others, indent='    ')}" * bool(others)
        + ")",
        "# How the training table wrote each column.\n"
        + "".join(
            f"{name} = {listing(map(literal, sorted(w)), '{}')}\n" for w, name in words.items()
        )
        + f"READ = {{\n{''.join(calls)}}}\n",
    ]
    return imports, "\n\n\n".join(parts)


def _call(column: ColumnReading, words: dict[frozenset[str], str]) -> str:
    """Columns with the same missing words share a constant, which joins `words`."""

    def source(value: object) -> str:
        if isinstance(value, frozenset):
            return words.setdefault(value, f"MISSING_{len(words) + 1}")
        if isinstance(value, Mapping):
            return listing((f"{literal(k)}: {literal(v)}" for k, v in value.items()), "{}", "    ")
        if isinstance(value, tuple | list):
            return listing(map(literal, value), indent="    ")
        return literal(value)

    make, arguments = column.rule
    said = {k: v for k, v in arguments.items() if v or k in ("levels", "day_first")}
    return f"{make.__name__}({', '.join(f'{k}={source(v)}' for k, v in said.items())})"


def _copied(wanted: set[str]) -> tuple[str, str]:
    """These definitions of `spelling` with all that they use, and the imports for them."""
    imports, definitions = _spelling()
    kept: list[str] = []
    for name, (code, uses) in reversed(definitions.items()):  # each uses only earlier ones
        if name in wanted:
            kept.insert(0, code)
            wanted = wanted | uses
    lines = []
    for start, names in imports:
        if used := [name for name in names if name in wanted]:
            lines.append(f"{start} {', '.join(used)}")
    return "\n".join(lines), re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept)).strip()


@cache
def _spelling() -> tuple[list[tuple[str, list[str]]], dict[str, tuple[str, set[str]]]]:
    """Each import's start and names, and each definition's source and the names that it uses."""
    lines = inspect.getsource(spelling).splitlines()
    imports, definitions = [], {}
    for node in ast.parse("\n".join(lines)).body:
        uses = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = "import" if isinstance(node, ast.Import) else f"from {node.module} import"
            imports.append((start, [alias.name for alias in node.names]))
        elif isinstance(node, ast.Assign):
            code = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            definitions[ast.unparse(node.targets[0])] = code, uses
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            code = "\n".join(lines[node.lineno - 1 - len(node.decorator_list) : node.end_lineno])
            definitions[node.name] = f"\n\n{code}\n\n", uses
    return imports, definitions
