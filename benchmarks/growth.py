"""The library beside scikit-learn and rpart. Trees are grown in full from a DataFrame."""

import shutil
import subprocess
import tempfile
import tracemalloc
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification, make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, validation_curve
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from timing import Row, race, seconds
from treestep import Tree, depth_curve
from treestep.teach.experiments.averaging import grow_forest

# rpart goes no deeper than 30 levels, so both sides stop there.
RPART = """
args <- commandArgs(TRUE); n <- as.integer(args[2])
d <- as.data.frame(matrix(readBin(args[1], "double", file.size(args[1]) / 8), n))
y <- factor(d[[ncol(d)]]); d[[ncol(d)]] <- NULL; d$y <- y
library(rpart)
control <- rpart.control(minsplit = 2, minbucket = 1, cp = -1, maxcompete = 0, maxsurrogate = 0,
                         xval = 0, maxdepth = 30)
cat(system.time(rpart(y ~ ., d, control = control))[["elapsed"]])
"""


def table(seed: int, rows: int, classes: int = 2, columns: int = 20) -> pd.DataFrame:
    """Half the columns matter, and 5% of the labels are noise. No classes: a numeric target."""
    informative = min(columns // 2, 10)
    X, y = make_classification(
        rows, columns, n_informative=informative, n_classes=classes or 2, flip_y=0.05,
        random_state=seed,
    )  # fmt: skip
    if not classes:
        y = y + X[:, 0] * X[:, 1] + X[:, 2] + np.random.default_rng(seed).normal(size=rows)
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def with_blanks(frame: pd.DataFrame, seed: int) -> pd.DataFrame:
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < 0.1).assign(y=frame.y)


def with_categories(frame: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Every other column becomes 3 to 30 levels, in no order."""
    rng, frame = np.random.default_rng(seed), frame.copy()
    for name, levels in zip(frame.columns[:-1:2], [3, 5, 8, 12, 30] * 2, strict=True):
        bins = pd.qcut(frame[name], levels, labels=False)
        frame[name] = pd.Categorical(rng.permutation(levels)[bins])
    return frame


def peer(criterion: str = "gini") -> Any:
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    return kind(criterion=criterion, min_impurity_decrease=1e-12, random_state=0)


def grow(work: str, frame: pd.DataFrame, criterion: str = "gini") -> Row:
    X = pd.get_dummies(frame.drop(columns="y")).to_numpy(np.float32, copy=True)
    times = race(
        lambda: Tree(frame, "y", criterion=criterion).grow(),
        lambda: peer(criterion).fit(X, frame.y),
    )
    return f"Grow, {work}", "scikit-learn", *times


def beside_rpart(work: str, frame: pd.DataFrame) -> Iterator[Row]:
    if not shutil.which("Rscript"):
        print(f"Skipped: {work} beside rpart, which needs Rscript (Debian: r-cran-rpart).")
        return
    with tempfile.TemporaryDirectory() as folder:
        frame.to_numpy(float).T.tofile(path := Path(folder) / "table")
        (script := Path(folder) / "fit.R").write_text(RPART)
        theirs = float(subprocess.check_output(["Rscript", script, path, str(len(frame))]))
    ours = seconds(Tree(frame, "y", max_depth=30).grow)
    yield f"Grow to depth 30, {work}", "rpart", ours, theirs


def forest(seed: int) -> Row:
    """Averaging's whole job, with its one ordinary tree and every tree's vote on each row."""
    X, y = make_moons(714, noise=0.3, random_state=seed)
    root = Tree(X, y, held_out=0.3)
    X, y = X[root.data.rows], y[root.data.rows]
    theirs = RandomForestClassifier(100, max_depth=12, max_features=None, n_jobs=1, random_state=0)
    times = race(lambda: grow_forest(root, 100), lambda: theirs.fit(X, y))
    return f"100 bootstrap trees, {len(y)} × 2, depth 12", "scikit-learn's forest", *times


def measure_small(seed: int) -> Iterator[Row]:
    yield forest(seed)
    yield grow("150 × 4, 2 classes", table(seed, 150, 2, 4))
    for classes in 2, 5:
        yield grow(f"1,000 × 20, {classes} classes", table(seed, 1_000, classes))
    yield depths(table(seed, 500))


def measure(seed: int) -> Iterator[Row]:
    for rows in 10_000, 100_000:
        for classes in 2, 5:
            yield grow(f"{rows:,} × 20, {classes} classes", table(seed, rows, classes))
    for classes in 2, 5:
        yield from beside_rpart(f"100,000 × 20, {classes} classes", table(seed, 100_000, classes))
    frame = table(seed, 100_000, 3)
    yield grow("100,000 × 20, entropy", frame, "entropy")
    yield grow("100,000 × 20, regression", table(seed, 100_000, 0), "squared_error")
    yield grow("100,000 × 20, 10% blanks", with_blanks(frame, seed))
    yield grow("100,000 × 20, whole numbers", frame.mul(2).round().assign(y=frame.y))
    for classes in 2, 3:
        categories = with_categories(table(seed, 100_000, classes), seed)
        yield grow(f"100,000 × 20, half categories, {classes} classes", categories)
    yield grow("100,000 × 200", table(seed, 100_000, 2, 200))
    for rows in 5_000, 50_000:
        yield depths(table(seed, rows))
    yield predict(frame, table(seed + 1, 1_000_000).drop(columns="y"))


def measure_large(seed: int) -> Iterator[Row]:
    for classes in 2, 5:
        frame, work = table(seed, 1_000_000, classes), f"1,000,000 × 20, {classes} classes"
        yield grow(work, frame)
        yield from beside_rpart(work, frame)


def depths(frame: pd.DataFrame) -> Row:
    X, folds = frame.drop(columns="y"), StratifiedKFold(5, shuffle=True, random_state=0)
    grid = {"param_name": "max_depth", "param_range": range(1, 12), "cv": folds}
    times = race(
        lambda: depth_curve(frame, "y"),
        lambda: validation_curve(peer(), X, frame.y, **grid),
    )
    return f"Depths 1 to 11, 5 folds, {len(frame):,} rows", "validation_curve", *times


def predict(frame: pd.DataFrame, new: pd.DataFrame) -> Row:
    ours, theirs = Tree(frame, "y").grow(), peer().fit(frame.drop(columns="y"), frame.y)
    times = race(lambda: ours.predict(new), lambda: theirs.predict(new))
    return f"Predict {len(new):,} rows", "scikit-learn", *times


def measure_memory(seed: int) -> Iterator[Row]:
    """Megabytes, not seconds."""
    for rows, rounded in product((100_000, 1_000_000), (False, True)):
        frame = table(seed, rows, 5).round(3) if rounded else table(seed, rows, 5)
        yield (
            f"Peak in growth, {rows:,} × 20{', repeated values' * rounded}",
            "the table",
            peak(frame),
            frame.memory_usage().sum() / 1e6,
        )
    many, two = (peak(bands(seed, 800_000, classes)) for classes in (100, 2))
    yield "Peak in growth, 800,000 × 3, 100 classes", "2 classes", many, two


def bands(seed: int, rows: int, classes: int) -> pd.DataFrame:
    """The classes are equal bands of the sum of three columns, with noise."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 3))).add_prefix("x")
    band = pd.qcut(frame.sum(axis=1) + 0.3 * rng.normal(size=rows), classes, labels=False)
    return frame.assign(y=pd.Categorical(band))


def peak(frame: pd.DataFrame) -> float:
    tracemalloc.start()
    Tree(frame, "y").grow()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / 1e6
