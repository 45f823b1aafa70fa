"""The tree as a Python function that needs only the standard library."""

import keyword
import math
import re
import unicodedata

import numpy as np
import pandas as pd

from treestep.export.branches import Condition, branches
from treestep.trees.features import Feature, Kind, label
from treestep.trees.model import Model

_HEAD = '''\
{imports}


def predict(row):
    """A decision tree from Treestep. `row` maps column names to values; None or NaN is a blank."""
'''

_READERS = {
    "blank": """
def blank(value):
    return not isinstance(value, str) and str(value) in ("None", "nan", "NaN", "NaT", "<NA>")
""",
    "number": """
def number(value):
    return None if blank(value) else float(value)
""",
    "moment": '''
def moment(value):
    """A date, a time or ISO text. A time with a zone becomes UTC."""
    if blank(value):
        return None
    time = datetime.fromisoformat(str(value))
    return time.astimezone(timezone.utc).replace(tzinfo=None) if time.tzinfo else time
''',
    "level": '''
def level(value):
    """As text: 1 and 1.0 are both "1", and a midnight is its date."""
    if blank(value):
        return None
    if isinstance(value, Real) and not isinstance(value, Integral):
        return repr(float(value) + 0.0).removesuffix(".0")
    return str(value).removesuffix(" 00:00:00" if isinstance(value, datetime) else "")
''',
}
_RESERVED = {*keyword.kwlist, *_READERS, "row", "datetime", "float"}


def to_python(tree: Model) -> str:
    features = [tree.data.feature(name) for name in tree.used_features]
    names = _variables(features)
    lines = [f"{names[f.name]} = {_reader(f)}(row[{literal(f.name)}])" for f in features]
    lines += [""] * bool(features)
    classes, predictions = [*map(literal, tree.classes)], tree.node_predictions.tolist()
    for nesting, condition, answer in branches(tree):
        if condition:
            lines.append(
                "    " * nesting + f"if {_test(names[condition.feature.name], condition)}:"
            )
        if answer is not None:
            value = classes[predictions[answer]] if classes else repr(predictions[answer])
            lines.append("    " * (nesting + bool(condition)) + f"return {value}")
    used = {"blank", *map(_reader, features)} if features else set()
    head = _HEAD.format(imports=_imports(used)).lstrip()
    body = "".join(f"    {line}\n" if line else "\n" for line in lines)
    return "\n".join([head + body, *(code for name, code in _READERS.items() if name in used)])


def literal(value: object) -> str:
    """Python source for a name, a level or a class. What has no literal is written as text."""
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or isinstance(value, int | float):
        return repr(value)
    text = repr(str(label(value)))
    return text if '"' in text else f'"{text[1:-1]}"'


def _imports(readers: set[str]) -> str:
    lines = []
    if readers & {"moment", "level"}:
        lines.append("from datetime import datetime" + ", timezone" * ("moment" in readers))
    if "level" in readers:
        lines.append("from numbers import Integral, Real")
    return "\n".join(lines)


def _reader(feature: Feature) -> str:
    return {Kind.NUMBER: "number", Kind.DATE: "moment"}.get(feature.kind, "level")


def _variables(features: list[Feature]) -> dict[str, str]:
    """A variable for each column, as near to its name as Python allows."""
    names, taken = {}, set(_RESERVED)
    for place, feature in enumerate(features, 1):
        # Python reads identifiers in this normal form, so two spellings could be one variable.
        name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", feature.name)[:40]).strip("_")
        if not (name.isidentifier() and unicodedata.is_normalized("NFKC", name)):
            name = f"column_{place}"
        while name in taken:
            name += f"_{place}"
        taken.add(name)
        names[feature.name] = name
    return names


def _test(x: str, condition: Condition) -> str:
    threshold, levels, negated = condition.threshold, condition.levels, condition.negated
    if threshold is not None:
        test = f"{x} {'>' if negated else '<='} {_threshold(threshold)}"
    elif len(levels) == 1:
        test = f"{x} {'!=' if negated else '=='} {literal(levels[0])}"
    elif levels:
        test = f"{x} {'not in' if negated else 'in'} {{{', '.join(map(literal, levels))}}}"
    else:
        return f"{x} is None" if condition.blank else f"{x} is not None"
    if levels and condition.blank == negated:  # None is not among the levels anyway
        return test
    return f"{x} is None or {test}" if condition.blank else f"{x} is not None and {test}"


def _threshold(t: float | pd.Timestamp) -> str:
    if not isinstance(t, pd.Timestamp):
        return repr(t)
    parts = [t.year, t.month, t.day, t.hour, t.minute, t.second, t.microsecond]
    while not parts[-1]:
        parts.pop()
    return f"datetime({', '.join(map(str, parts))})"
