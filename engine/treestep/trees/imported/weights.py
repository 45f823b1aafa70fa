"""The weights that a model gave its rows. It does not keep them, but they can be made again."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from treestep.base.arrays import Floats, Ints


class Weights(NamedTuple):
    of_rows: Floats
    of_classes: Floats | None  # in the model's order


def likely(model: Any, y: Ints | None, given: Floats, drawn: Ints | None) -> Iterator[Weights]:
    """The likeliest first. `y` has the places of classes, and `drawn` is an ensemble's sample.

    Only a model's own counts can tell which is right.
    """
    if drawn is None:
        yield Weights(given, None if y is None else _own(model, y))
    if drawn is not None or _may_be_of_a_forest(model):
        for counts in _samples(model, y, given) if drawn is None else [drawn]:
            # A forest either draws by the weights, or draws evenly and then applies them.
            for weight in [counts.astype(float)] + [counts * given] * bool((given != 1).any()):
                yield Weights(weight, None if y is None else _implied(model, y, weight))


def balanced(y: Ints, n_classes: int) -> Floats:
    """scikit-learn's: by the rows of each class, whatever their weights."""
    return len(y) / (n_classes * np.bincount(y, minlength=n_classes).clip(1))


def _own(model: Any, y: Ints) -> Floats | None:
    if isinstance(model.class_weight, Mapping):
        return np.array([model.class_weight.get(name, 1) for name in model.classes_], dtype=float)
    return balanced(y, len(model.classes_)) if model.class_weight == "balanced" else None


def _may_be_of_a_forest(model: Any) -> bool:
    """A forest gives each tree a seed, its classes as 0.0, 1.0 and so on, and no column names."""
    classes = getattr(model, "classes_", np.zeros(1))
    numbered = classes.dtype.kind == "f" and (classes == np.arange(len(classes))).all()
    seeded = isinstance(model.random_state, int)
    return numbered and seeded and not hasattr(model, "feature_names_in_")


def _samples(model: Any, y: Ints | None, given: Floats) -> Iterator[Ints]:
    """What a forest would have drawn with the tree's seed."""
    n, total = len(given), model.tree_.weighted_n_node_samples[0]
    yield np.ones(n, dtype=int)
    odds = [given]
    if y is not None:  # with its classes balanced
        odds.append(given / np.bincount(y, given).clip(1e-300)[y])
    for size in dict.fromkeys([round(min(total, 10 * n)), n]):
        yield np.bincount(np.random.RandomState(model.random_state).randint(0, n, size), None, n)
        for p in odds:
            rows = np.random.RandomState(model.random_state).choice(n, size, p=p / p.sum())
            yield np.bincount(rows, None, n)


def _implied(model: Any, y: Ints, weight: Floats) -> Floats | None:
    """A forest keeps its class weights to itself, but the tree's root shows them."""
    theirs = model.tree_.value[0, 0] * model.tree_.weighted_n_node_samples[0]
    ours = np.bincount(y, weight, len(theirs))
    if np.allclose(theirs, ours, rtol=1e-9, atol=0):
        return None
    return np.divide(theirs, ours, out=np.ones_like(theirs), where=ours > 0)
