"""A fitted model's settings and questions, laid on the table that it was fitted on."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from treestep.base.arrays import Floats, Ints
from treestep.base.errors import TableError
from treestep.base.wording import listed, quoted
from treestep.trees.arrays.nodes import Nodes
from treestep.trees.frames import Rows, as_column, as_frame, usual_names, with_column
from treestep.trees.imported import models, weights
from treestep.trees.imported.evidence import mismatch
from treestep.trees.imported.front import Front
from treestep.trees.imported.thresholds import restated
from treestep.trees.origin import Search
from treestep.trees.question import NO, UNSEEN, YES, Question
from treestep.trees.settings import SHARED_WITH_SKLEARN, in_rows
from treestep.trees.structure import AnyTree, Structure, lay
from treestep.trees.survey import as_fitted


def copied(
    kind: type[AnyTree], model: Any, X: Rows, y: Any, sample_weight: Any, place: int | None
) -> AnyTree:
    model, steps = models.unwrapped(model)
    front = Front(steps, X) if steps else None
    if isinstance(own := getattr(model, "tree_", None), kind):
        if (given := len(as_frame(X))) != len(own.data.y):
            raise TableError(f"X has {given:,} rows; the model was fitted on {len(own.data.y):,}.")
        return _behind(front, own) if front else own
    model, frame, drawn = models.find(model, front.output if front else X, place)
    features, frame = list(frame.columns), _as_numbers(frame)
    values = frame.to_numpy(float)
    frame, target = with_column(frame, _plain(as_column(y, "y")), "y")
    classes, y = _targets(model, frame[target])

    leaves = model.tree_.apply(np.ascontiguousarray(values, dtype=np.float32))
    found = _weights(model, leaves, y, _given(sample_weight, len(frame)), drawn)
    options = _options(model, found, y, classes)
    if (found.of_rows != 1).any():
        frame, options["weight"] = with_column(frame, found.of_rows, "weight")
        options["whole_rows"] = True
    tree, misfits = lay(
        kind(frame, target, features, **options),
        _structure(model.tree_, features, values),
        exact=True,
    )
    if misfits:
        raise TableError(
            f"The model's question “{misfits[0].question}” does not fit, so its options may have "
            f"been changed after it was fitted. {misfits[0].reason}"
        )
    tree = tree._with(_with_its_ties(tree._nodes, model))
    drew = model.max_features_ if model.max_features_ < len(features) else None
    tree = _behind(front, tree) if front else tree
    return as_fitted(tree, Search(drew, model.splitter == "random"))


def _behind(front: Front, tree: AnyTree) -> AnyTree:
    """Features that were known only by their places get the names of the front's output."""
    data, names = tree.data, list(front.output.columns)
    if tree.features == usual_names(len(names)) and data.target not in names:
        data = data.renamed(dict(zip(tree.features, names, strict=True)))
    return tree._with(
        replace(tree._nodes, data=replace(data, front=front, transformed=front.changed))
    )


def _as_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """To the model, booleans and categories of digits were numbers too."""
    columns = {}
    for name, column in frame.items():
        if not (isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf"):
            try:
                column = pd.Series(column.to_numpy(float, na_value=np.nan), frame.index)
            except (TypeError, ValueError):
                raise TableError(
                    f"Column {quoted(name)} of X does not hold numbers. Give the encoded columns "
                    "that the model saw, or the pipeline that encodes them."
                ) from None
        if (column.abs() > np.finfo(np.float32).max).any():
            raise TableError(f"Column {quoted(name)} of X has a value too large for the model.")
        columns[name] = column
    return pd.DataFrame(columns, frame.index)


def _plain(column: pd.Series) -> pd.Series:
    """Without categories, so that the classes come in the model's order."""
    if column.hasnans:
        raise TableError(f"y is blank in row {column.isna().argmax() + 1:,}; the model's was not.")
    return pd.Series(np.asarray(column), name=column.name)


def _targets(model: Any, column: pd.Series) -> tuple[list[Any], Any]:
    """The classes, and each row's place in them; or none, and the numbers."""
    if not hasattr(model, "classes_"):
        if column.dtype.kind not in "biuf":
            raise TableError("The model predicts a number, and y does not hold numbers.")
        return [], column.to_numpy(float)
    places, found = pd.factorize(column, sort=True)
    own, theirs = found.tolist(), model.classes_.tolist()
    if own != theirs and theirs != list(range(len(own))):  # an ensemble numbers them
        raise TableError(
            f"y has the classes {listed([*map(repr, own)])}, and the model has "
            f"{listed([*map(repr, theirs)])}."
        )
    return own, places


def _given(sample_weight: Any, n_rows: int) -> Floats:
    if sample_weight is None or np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, 1 if sample_weight is None else sample_weight)
    column = as_column(sample_weight, "sample_weight")
    if len(column) != n_rows:
        raise TableError(f"X has {n_rows:,} rows, but sample_weight has {len(column):,}.")
    if column.dtype.kind not in "biuf" or not column.between(0, 1e100).all() or not column.any():
        raise TableError("sample_weight must hold numbers of 0 or more, and one above 0.")
    return column.to_numpy(float)


def _weights(model: Any, leaves: Ints, y: Any, given: Floats, drawn: Any) -> weights.Weights:
    """Those under which the rows fill the model's leaves. Without any, the data is refused."""
    failed = []
    for tried in weights.likely(model, y if hasattr(model, "classes_") else None, given, drawn):
        if not (fault := mismatch(model, leaves, y, tried)):
            return tried
        failed.append(fault)
    raise TableError(max(failed, key=lambda fault: fault.passed).cause)


def _options(model: Any, found: weights.Weights, y: Any, classes: list[Any]) -> dict[str, Any]:
    options = {name: getattr(model, name) for name in SHARED_WITH_SKLEARN}
    options["criterion"] = model.criterion if classes else "squared_error"
    if model.tree_.n_node_samples[0] < len(y):  # its shares are of all rows, also those left out
        options["min_samples_leaf"] = in_rows(model.min_samples_leaf, len(y))
        options["min_samples_split"] = max(in_rows(model.min_samples_split, len(y)), 2)
    if found.of_classes is not None:
        plain = model.class_weight == "balanced" and (found.of_rows == 1).all()
        each = dict(zip(classes, found.of_classes.tolist(), strict=True))
        options["class_weight"] = "balanced" if plain else each
    return options


def _structure(fitted: Any, names: list[str], values: Floats) -> Structure:
    """Where a column has no blank in X, the model learnt nothing about its blanks."""
    thresholds, feature = fitted.threshold.copy(), fitted.feature
    for column in np.unique(feature[feature >= 0]):
        asking = (feature == column) & (thresholds < np.inf)
        thresholds[asking] = restated(thresholds[asking], values[:, column])
    has_blanks, blanks_left = [np.isnan(x).any() for x in values.T], fitted.missing_go_to_left

    def asked(node: int) -> Question | None:
        if (column := feature[node]) < 0:
            return None
        if thresholds[node] == np.inf:
            return Question(names[column])
        question = Question(names[column], thresholds.item(node))
        if has_blanks[column]:
            return replace(question, blanks="yes" if blanks_left[node] else "no")
        return question

    return [*map(asked, _preorder(fitted))]


def _sides(fitted: Any) -> Ints:
    """[answer, node]. For "is missing" it asks `x ≤ ∞`, and so has yes on the right."""
    sides = np.array([fitted.children_left, fitted.children_right])
    return np.where(fitted.threshold == np.inf, sides[::-1], sides)


def _preorder(fitted: Any) -> list[int]:
    sides, order, waiting = _sides(fitted).tolist(), [], [0]
    while waiting:
        order.append(node := waiting.pop())
        if sides[YES][node] >= 0:
            waiting += sides[NO][node], sides[YES][node]
    return order


def _with_its_ties(nodes: Nodes, model: Any) -> Nodes:
    """Keep the model's word on blanks and classes only where Treestep's own would differ."""
    sides, theirs = _sides(model.tree_), np.zeros(len(nodes), dtype=np.intp)
    for level in nodes.levels[1:]:
        parent = nodes.parent[level]
        theirs[level] = sides[level - nodes.first[parent], theirs[parent]]

    blank, met = nodes.splits.blank.copy(), np.zeros(len(nodes), dtype=bool)
    for column in nodes.columns:
        node = np.unique(nodes.ends[np.isnan(nodes.data.values[column]) & (nodes.ends >= 0)])
        while len(node := np.unique(nodes.parent[node[node > 0]])):
            met[node[nodes.splits.column[node] == column]] = True
    blank[nodes.is_split & ~met & (nodes.first + blank == nodes.largest)] = UNSEEN

    favoured = {}
    if not nodes.data.regression:  # between classes of equal weight, its rounding decides
        predicted = model.tree_.value[:, 0].argmax(axis=1)[theirs]
        favoured = {
            int(i): predicted.item(i) for i in np.flatnonzero(predicted != nodes.predictions)
        }
    return replace(nodes, splits=replace(nodes.splits, blank=blank), favoured=favoured)
