"""The tree as a Python function that needs only the standard library."""

import keyword
import re
import unicodedata

import pandas as pd

from treestep.export.branches import Condition, branches
from treestep.export.readers import literal, readers
from treestep.trees.features import Feature
from treestep.trees.tree import Tree

_HEAD = '''\
def predict(row):
    """A decision tree from Treestep. `row` maps column names to values; None or NaN is a blank."""
'''
_READ = '''\
def read(row, name):
    """A value as the training table's were read: see READ, at the end."""
    return READ[name](column(row, name))
'''
_RESERVED = {*keyword.kwlist, "row", "read", "datetime", "float"}


def to_python(tree: Tree) -> str:
    features = [tree.data.feature(name) for name in tree.used_features]
    names = _variables(features)
    lines = [f"{names[f.name]} = read(row, {literal(f.name)})" for f in features]
    lines += [""] * bool(features)
    classes = [*map(literal, tree.classes)]
    for nesting, condition, answer in branches(tree):
        if condition:
            lines.append(
                "    " * nesting + f"if {_test(names[condition.feature.name], condition)}:"
            )
        if answer is not None:
            value = classes[answer] if classes else repr(answer)
            lines.append("    " * (nesting + bool(condition)) + f"return {value}")
    function = _HEAD + "".join(f"    {line}\n" if line else "\n" for line in lines)
    if not features:
        return function
    imports, reading = readers(features, tree.data.frame.columns)
    return "\n\n".join([f"{imports}\n", function, _READ, reading])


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
