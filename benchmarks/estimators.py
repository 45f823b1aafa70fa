"""`fit` and `predict` through the scikit-learn wrappers, beside scikit-learn's own trees.

The clock is CPU time, since a parallel search leaves no core free for Treestep's threads.
"""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import timing
from growth import peer, table
from timing import Row
from treestep import from_sklearn
from treestep.sklearn import TreeClassifier, TreeRegressor

race = partial(timing.race, clock=time.process_time)


def fit_and_predict(work: str, ours: Any, theirs: Any, X: Any, y: Any) -> Iterator[Row]:
    yield f"Fit, {work}", "scikit-learn", *race(lambda: ours.fit(X, y), lambda: theirs.fit(X, y))
    times = race(lambda: ours.predict(X), lambda: theirs.predict(X))
    yield f"Predict, {work}", "scikit-learn", *times


def measure(seed: int) -> Iterator[Row]:
    for rows, columns in (150, 4), (1000, 20), (100_000, 20):
        X, size = table(seed, rows, 2, columns), f"{rows:,} × {columns}"
        y, ours, theirs = X.pop("y").to_numpy(), TreeClassifier(), peer()
        yield from fit_and_predict(f"{size}, DataFrame", ours, theirs, X, y)
        X = X.to_numpy().copy()  # a row at a time in memory, as is usual for an array
        yield from fit_and_predict(f"{size}, array", ours, theirs, X, y)
    times = race(lambda: ours.predict(X[:1]), lambda: theirs.predict(X[:1]))
    yield "Predict one row with that tree", "scikit-learn", *times
    times = race(lambda: from_sklearn(theirs, X, y), lambda: peer().fit(X, y))
    yield f"`from_sklearn`, {size}", "its fit", *times
    X = table(seed, 100_000, 0)
    y = X.pop("y")
    yield from fit_and_predict(f"{size}, regression", TreeRegressor(), peer("squared_error"), X, y)
