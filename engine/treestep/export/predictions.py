"""A second table with the tree's predictions beside it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from treestep.base import memory
from treestep.base.arrays import Bools
from treestep.base.caching import cached_property
from treestep.base.errors import TableError
from treestep.base.wording import counted, listed, quoted
from treestep.explain import phrases
from treestep.export import spreadsheet
from treestep.export.branches import prediction_name
from treestep.session.sources import Source
from treestep.tables import Table
from treestep.tables.columns.assemble import frame_columns
from treestep.tables.editing import readable
from treestep.tables.formats.parse import parse
from treestep.tables.grid import Grid
from treestep.tables.layout.find import find_layout
from treestep.tables.like import expected_names
from treestep.trees import scores
from treestep.trees.question import UNSEEN
from treestep.trees.survey import routed
from treestep.trees.tree import Tree

MOST_SHARES = 20_000_000  # rows × classes; past this, the download has the class alone


def accept(source: Source, tree: Tree) -> tuple[Table, float]:
    """Rows to predict and the bytes that their download will need, if there is room for both."""
    memory.release()
    rows = source.read()
    n, parsing = len(rows.frame), memory.release()  # the download parses the file again
    added = n + min(n * len(tree.classes), MOST_SHARES)
    room = parsing + 2 * len(rows.file or b"") + 30 * added
    memory.promise(rows, memory.Promise(8 * n * len(tree.features), room), new=True)
    return rows, room


class Predictions:
    """`rows` were read from the bytes in `rows.file`, like the `training` table."""

    def __init__(self, tree: Tree, rows: Table, training: Table) -> None:
        self.tree, self.rows, self.training, self.frame = tree, rows, training, rows.frame
        if absent := [quoted(name) for name in tree.used_features if name not in self.frame]:
            has = listed([quoted(name) for name in self.frame.columns])
            raise TableError(
                f"The tree asks about {listed(absent)}, which this table lacks. It has {has}."
            )
        memory.need(len(self.frame) * (16 * len(tree.used_features) + 100), "Predicting")
        self._routed = routed(tree, self.frame)

    def preview(self, most: int) -> pd.DataFrame:
        """The first rows as they were read, with the predictions in front."""
        first = readable(self.frame.head(most))
        return pd.concat([self._added(first.columns, most), first], axis=1)

    def to_csv(self) -> bytes:
        """The file's own cells, not the values read from them, and then the predictions."""
        cells, reading = self._cells(), self.rows.reading
        whole = pd.concat([cells, self._added(cells.columns)], axis=1)
        separator = ";" if reading.separator == ";" or reading.decimal == "," else ","
        return spreadsheet.to_csv(whole, separator, reading.decimal or ".")

    def _cells(self) -> pd.DataFrame:
        """The same rows under the file's own names and spellings: "12%" is not 12 here."""
        assert self.rows.file is not None
        content, _ = parse(self.rows.file, self.rows.options, [])
        if not isinstance(content, Grid):
            names, columns = frame_columns(content)
            return pd.concat(columns, axis=1).set_axis(names, axis=1)
        layout = find_layout(content, self.rows.options, "row", [], expected_names(self.training))
        cells = pd.concat([column.to_pandas() for column in layout.columns], axis=1)
        return cells.set_axis(layout.names if layout.header else self.frame.columns, axis=1)

    @cached_property
    def score(self) -> str:
        """How well the tree did, if the table has the answers."""
        data = self.tree.data
        try:
            known = scores.Sample.of(data, self.frame)
        except TableError:
            return ""
        y, weight, has_weights = known.y, known.weight, data.weight_column in self.frame
        weighted = f", weighted by {quoted(data.weight_column)}" * has_weights
        score = scores.score(replace(data, y=y), self._routed.predicted, weight)
        rows = f"the {counted((weight > 0).sum(), 'row')} with {quoted(data.target)}"
        text = f"{phrases.score(self.tree, score)}{'' if data.regression else ' right'}"
        text += f" on {rows}{weighted}."
        if not data.regression and (new := (y == len(data.labels)).sum()):
            text += f" The tree never saw the class of {counted(new, 'row')}; that counts as wrong."
        return text

    @cached_property
    def remarks(self) -> list[str]:
        """The rows that blanks and unseen levels affected, counted."""
        met, features = self._met(), self.tree.features
        stay = self.tree.settings.missing == "skip"
        blanks = "stayed at that node" if stay else "went the way of the training rows' blanks"
        sentences = {
            "word": "a word in {}, where a number or a date belongs, and went as a blank does",
            "blank": f"a blank in {{}}, and {blanks}",
            "new blank": "a blank in {} at a node that never saw one, and went to the larger child",
            "new level": "a level of {} that a node never saw, and went to the larger child",
        }
        found = []
        for what, sentence in sentences.items():
            rows, columns = met[what]
            if rows.any():
                names = listed([quoted(features[c]) for c in np.flatnonzero(columns)], "or")
                found.append(f"{counted(rows.sum(), 'row')} had {sentence.format(names)}.")
        if not self._with_shares and not self.tree.data.regression:
            found.append(f"Class shares are left out: they would pass {MOST_SHARES:,} cells.")
        return found or ["No question met a blank or an unseen level."]

    def _met(self) -> dict[str, tuple[Bools, Bools]]:
        """For each kind of trouble, the rows and the features that had it on the way down."""
        n_rows, n_features = len(self.frame), len(self.tree.features)
        met = {
            what: (np.zeros(n_rows, dtype=bool), np.zeros(n_features, dtype=bool))
            for what in ("word", "blank", "new blank", "new level")
        }
        words = [
            row * n_features + column
            for column in self._routed.values
            for row in self.rows.columns[self.tree.features[column]].unread
        ]
        for rows, columns, x, answer in self._routed.answers():
            word, unseen = np.isin(rows * n_features + columns, words), answer == UNSEEN
            blank = np.isnan(x) & ~word
            troubles = word, blank & ~unseen, blank & unseen, ~np.isnan(x) & unseen
            for (rows_met, columns_met), trouble in zip(met.values(), troubles, strict=True):
                rows_met[rows[trouble]] = columns_met[columns[trouble]] = True
        return met

    @property
    def _with_shares(self) -> bool:
        return 0 < len(self.frame) * len(self.tree.classes) <= MOST_SHARES

    def _added(self, taken: pd.Index, most: int | None = None) -> pd.DataFrame:
        """The new columns, under names that the table does not have."""
        tree, predicted = self.tree, self._routed.predicted[:most]
        labels = tree.data.labels
        column = pd.Series(labels).take(predicted.astype(np.intp)).array if labels else predicted
        added = {prediction_name(tree): column}
        if self._with_shares:
            shares = self._routed.shares(most).round(6)
            added |= {f"share of {label}": shares[:, i] for i, label in enumerate(labels)}
        used = {str(name).casefold() for name in taken}
        suffix, copy = "", 1
        while any(f"{name}{suffix}".casefold() in used for name in added):
            suffix = f" ({(copy := copy + 1)})"
        return pd.DataFrame(added).add_suffix(suffix)
