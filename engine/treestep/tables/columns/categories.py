"""From a column of words to categories, ranked or not."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treestep.base import memory
from treestep.base.errors import TableError
from treestep.base.kinds import Kind
from treestep.base.wording import listed, quoted
from treestep.tables.columns import levels
from treestep.tables.columns.cells import Distinct, spelled
from treestep.tables.columns.missing import missing_in_text
from treestep.tables.columns.reading import ColumnReading
from treestep.tables.columns.rules import Column, Rules
from treestep.tables.columns.spelling import level_reader

_MOST_TIDIED = 20_000  # more levels are names or free text, not worth merging and sorting


def read_levels(name: str, text: Distinct, rules: Rules, notes: list[str]) -> Column:
    order, missing = [*map(spelled, rules.order or ())], rules.missing
    known, doubt = order or list(rules.levels), None
    if missing is None:
        missing = missing_in_text(name, text.values[:300].to_pylist(), rules.habits.na_is_missing)
        if "NA" not in missing and text.among(frozenset({"NA"})).any():
            notes.append(f"In {quoted(name)}, “NA” is read as a level, not as missing.")
            doubt = "NA"
        missing = missing.difference(known)
    blank, ranked = text.among(missing | {""}), rules.kind == Kind.RANKED

    merged: dict[str, str] = {}
    if len(text.values) > _MOST_TIDIED and not known:
        found, codes = text.values.filter(~blank), np.cumsum(~blank) - 1
    else:
        values = text.values
        if merged := _respellings(text, blank, known, rules.merge_spellings):
            pairs = [f"{quoted(word)} as {quoted(merged[word])}" for word in sorted(merged)]
            notes.append(f"In {quoted(name)}, spellings are merged: {listed(pairs)}.")
            values = pa.array([merged.get(word, word) for word in values.to_pylist()], pa.string())
        found = levels.sorted_levels(values.filter(~blank).unique())
        if order:
            _check_order(name, order, found)
            found = pa.array(order)
        elif known:
            found = pa.array(_placed(known, found.to_pylist(), ranked))
        elif ranking := _ranking(found, rules):
            found, ranked = pa.array(ranking), True
            notes.append(levels.ranked_note(name, ranking))
        codes = pc.index_in(values, found).fill_null(-1).to_numpy()

    categories = pd.Index(pd.array(found, dtype="str"))
    codes = np.where(blank, -1, codes).astype(np.min_scalar_type(-len(found) - 1))
    reading = ColumnReading(
        name,
        Kind.RANKED if ranked else Kind.CATEGORY,
        merged=merged,
        missing_given=rules.missing,
        missing_seen=frozenset(text.where(blank)) - {""},
    )
    with memory.for_levels(len(found), found.nbytes):
        dtype = pd.CategoricalDtype(categories, ranked)
    values = pd.Categorical.from_codes(codes.take(text.codes), dtype=dtype, validate=False)
    return Column(values, reading, (), text.only(blank | text.among(frozenset(merged))), doubt)


def _respellings(
    text: Distinct, blank: np.ndarray, known: list[str], merging: bool | None
) -> dict[str, str]:
    """The level of each word that is not one itself. The `known` levels stay as they are."""
    if merging is False:
        return {}
    words = text.values.filter(~blank)
    merged = levels.respellings(words, lambda: text.counts[~blank], codes_too=bool(merging))
    if known:
        read, given = level_reader(known), set(known)
        found = {word: read(word) for word in words.to_pylist()}
        merged = {w: level for w, level in merged.items() if w not in given}
        merged |= {w: level for w, level in found.items() if level in given and level != w}
    return merged


def _placed(known: list[str], found: list[str], ranked: bool) -> list[str]:
    """New levels go where they belong in the known ones' order, or else last."""
    every = list(dict.fromkeys([*known, *found]))
    natural = levels.ranking(every) if ranked else levels.sorted_levels(pa.array(every)).to_pylist()
    old = set(known)
    return natural if natural and [level for level in natural if level in old] == known else every


def _check_order(name: str, order: list[str], found: pa.StringArray) -> None:
    unseen = found.filter(pc.invert(pc.is_in(found, pa.array(order)))).to_pylist()
    if unseen or len(set(order)) < len(order):
        lacking = listed([quoted(level) for level in unseen])
        fault = f"lacks {lacking}" if unseen else "names a level twice"
        raise TableError(f"The order given for {quoted(name)} {fault}.")


def _ranking(found: pa.StringArray, rules: Rules) -> list[str] | None:
    """Two levels split in only one way, so they are ranked only on request."""
    wanted = rules.kind == Kind.RANKED or (rules.kind is None and len(found) > 2)
    return levels.ranking(found[:300].to_pylist()) if wanted else None
