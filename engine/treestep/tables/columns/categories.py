"""From a column of words to categories, ranked or not."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base.errors import TableError
from treestep.base.wording import listed, quoted
from treestep.tables.columns import levels
from treestep.tables.columns.cells import Distinct, spelled
from treestep.tables.columns.missing import missing_in_text
from treestep.tables.columns.rules import Column, Habits, Rules

_SAMPLE = 300
_MOST_TIDIED = 20_000  # more levels are names or free text, not worth merging and sorting


def read_levels(name: str, text: Distinct, rules: Rules, notes: list[str]) -> Column:
    missing = _missing_words(name, text, rules)
    blank = text.among(missing | {""})
    undecided = (
        rules.missing is None and "NA" not in missing and text.among(frozenset({"NA"})).any()
    )
    if undecided:
        notes.append(f"In {quoted(name)}, “NA” is read as a level, not as missing.")

    known = () if rules.known_levels is None else rules.known_levels.categories
    expected = list(rules.order or known)
    spellings = [spelled(level) for level in expected]
    ranked = rules.kind == "ranked"
    if len(text.values) > _MOST_TIDIED and not expected:
        found, codes = text.values.filter(~blank), np.cumsum(~blank) - 1
    else:
        values = _respelled(name, text, blank, spellings, rules, notes)
        found = levels.sorted_levels(values.filter(~blank).unique())
        if expected:
            found = _after(spellings, found, name, rules, notes)
        elif order := _ranking(found, rules):
            found, ranked = pa.array(order), True
            notes.append(levels.ranked_note(name, order))
        codes = pc.index_in(values, found).fill_null(-1).to_numpy()

    categories = pd.Index(pd.array(found, dtype="str"))
    if not all(isinstance(level, str) for level in known) and not rules.order:
        categories = pd.Index([*known, *categories[len(known) :]])
    codes = np.where(blank, -1, codes).astype(np.min_scalar_type(-len(found) - 1))
    return Column(
        pd.Categorical.from_codes(codes.take(text.codes), categories, ranked, validate=False),
        habits=Habits(missing=frozenset(text.where(blank)) - {""}),
        undecided=bool(undecided),
    )


def _missing_words(name: str, text: Distinct, rules: Rules) -> frozenset[str]:
    if rules.missing is not None:
        return rules.missing
    missing = missing_in_text(name, text.values[:_SAMPLE].to_pylist(), "NA" in rules.habits.missing)
    if rules.known_levels is not None:
        known = set(map(spelled, rules.known_levels.categories[:_MOST_TIDIED]))
        missing = (missing | rules.habits.missing) - known
    return missing - set(map(spelled, rules.order or ()))


def _respelled(
    name: str,
    text: Distinct,
    blank: np.ndarray,
    expected: list[str],
    rules: Rules,
    notes: list[str],
) -> pa.StringArray:
    """The distinct values, with one spelling for each level."""
    words, merging = text.values.filter(~blank), rules.merge_spellings
    merged = {}
    if merging is not False:
        merged = levels.respellings(words, lambda: text.counts[~blank], codes_too=bool(merging))
    if expected and (merging is not False or rules.known_levels is not None):
        merged = levels.matched(words.to_pylist(), expected, merged)
    if not merged:
        return text.values
    pairs = [f"{quoted(word)} as {quoted(merged[word])}" for word in sorted(merged)]
    notes.append(f"In {quoted(name)}, spellings are merged: {listed(pairs)}.")
    return pa.array([merged.get(word, word) for word in text.values.to_pylist()], pa.string())


def _after(
    expected: list[str], found: pa.StringArray, name: str, rules: Rules, notes: list[str]
) -> pa.StringArray:
    """The expected levels, then any others. An order given by the user must name them all."""
    unseen = found.filter(pc.invert(pc.is_in(found, pa.array(expected)))).to_pylist()
    named = listed([quoted(level) for level in unseen])
    if rules.order and (unseen or len(set(expected)) < len(expected)):
        fault = f"lacks {named}" if unseen else "names a level twice"
        raise TableError(f"The order given for {quoted(name)} {fault}.")
    if unseen:
        notes.append(f"{quoted(name)} has levels that the training table lacks: {named}.")
    return pa.array(expected + unseen)


def _ranking(found: pa.StringArray, rules: Rules) -> list[str] | None:
    """Two levels split in only one way, so they are ranked only on request."""
    wanted = rules.kind == "ranked" or (rules.kind is None and len(found) > 2)
    return levels.ranking(found[:_SAMPLE].to_pylist()) if wanted else None
