"""The example tables.

A share link holds only an example's key, size, noise and seed, so those four must give the same
table in every release. Hence `RandomState`, whose stream NumPy has frozen, and the rounding, which
hides the last bits in which machines differ. To change a table, give it a new key.
"""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
import pandas as pd

from treestep.base.errors import TreestepError
from treestep.base.paths import APP_FOLDER

MIN_SIZE, MAX_SIZE = 4, 100_000
MAX_NOISE = 1.0
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Example:
    """What the app says about an example table, and the settings that it opens with."""

    title: str
    about: str
    target: str
    regression: bool = False
    log: bool = False  # the target's logarithm is predicted
    above: float | None = None  # or whether it is above this
    weight: str | None = None
    missing: str | None = None
    axes: tuple[str, str] | None = None  # the two columns that make the best picture
    generated: bool = False  # takes a size, a noise and a seed
    size: int | None = None
    noise: float | None = None
    algorithm: str = "cart"  # that courses teach it with, and that it is picked with in the app


def _generated(title: str, about: str, size: int, noise: float) -> Example:
    return Example(title, about, "class", axes=("x1", "x2"), generated=True, size=size, noise=noise)


EXAMPLES: dict[str, Example] = {
    "penguins_complete": Example(
        "Penguins",
        "333 penguins of three species, with lengths in millimetres and mass in grams. "
        "Measured by Kristen Gorman at Palmer Station, Antarctica.",
        target="species",
        axes=("flipper length", "bill length"),
    ),
    "penguins": Example(
        "Penguins with blanks",
        "344 penguins of three species, with lengths in millimetres and mass in grams. "
        "Measured by Kristen Gorman at Palmer Station, Antarctica.",
        target="species",
        axes=("flipper length", "bill length"),
    ),
    "iris": Example(
        "Iris",
        "150 irises of three species, measured in centimetres. From Fisher (1936).",
        target="species",
        axes=("petal length", "petal width"),
    ),
    "heart": Example(
        "Heart disease",
        "303 patients and three yes/no questions. "
        "A reconstruction from the counts in a StatQuest video, not real patient records.",
        target="heart disease",
        missing="skip",
        axes=("good circulation", "blocked arteries"),
    ),
    "heart_counts": Example(
        "Heart disease, as counts",
        "The heart disease reconstruction again: each row stands for a number of patients.",
        target="heart disease",
        weight="patients",
        missing="skip",
        axes=("good circulation", "blocked arteries"),
    ),
    "weights": Example(
        "Five weights",
        "Five patients from a StatQuest video: few enough to score every threshold by hand.",
        target="heart disease",
    ),
    "jokes": Example(
        "Jokes and colours",
        "Twelve made-up listeners rate the jokes from 1 to 4, name a favourite colour, and come "
        "back or don't. One column is ranked and the other is multiple choice.",
        target="comes back",
        axes=("rating", "colour"),
    ),
    "tennis": Example(
        "Play tennis",
        "The weather on 14 days, and whether to play. From Quinlan (1986).",
        target="play",
        axes=("outlook", "humidity"),
        algorithm="id3",
    ),
    "restaurant": Example(
        "Restaurant",
        "Twelve visits to a restaurant, and whether to wait for a table. From Russell and Norvig. "
        "Pat is how full it is, Hun whether we are hungry, and Est the wait in minutes.",
        target="Wait",
        axes=("Pat", "Hun"),
        algorithm="id3",
    ),
    "hitters": Example(
        "Hitters",
        "263 baseball players' records to 1986, and their 1987 salaries in thousands of dollars. "
        "From An Introduction to Statistical Learning, whose first tree uses only Years and Hits.",
        target="Salary",
        regression=True,
        log=True,
        axes=("Years", "Hits"),
    ),
    "carseats": Example(
        "Carseats",
        "Simulated sales of child car seats, in thousands, at 400 stores. "
        "From An Introduction to Statistical Learning.",
        target="Sales",
        above=8.0,
        axes=("Price", "ShelveLoc"),
    ),
    "blocks": _generated(
        "Two blocks",
        "Generated: two blocks of points either side of x1 = 1.",
        size=200,
        noise=0.0,
    ),
    "diagonal": _generated(
        "Diagonal",
        "Generated: two classes either side of the line x2 = x1, "
        "which a tree can only follow as a staircase.",
        size=1000,
        noise=0.1,
    ),
    "xor": _generated(
        "XOR",
        "Generated: opposite quarters share a class, so neither column says anything alone.",
        size=200,
        noise=0.0,
    ),
    "moons": _generated("Moons", "Generated: two interlocking half circles.", size=300, noise=0.2),
    "circles": _generated("Circles", "Generated: one ring inside another.", size=300, noise=0.12),
    "xor4": Example(
        "XOR on four rows",
        "The truth table of exclusive or. No first split helps, yet two levels solve it.",
        target="class",
        axes=("x1", "x2"),
    ),
    "mice": Example(
        "Mice",
        "24 made-up mice. Predict a number, size in centimetres, from weight in grams and age in "
        "weeks.",
        target="size",
        regression=True,
        axes=("weight", "age"),
    ),
    "greedy": Example(
        "A trap for greed",
        "40 made-up points. Two levels can get them all right, but not by starting with the split "
        "that looks best.",
        target="class",
        axes=("x1", "x2"),
    ),
}

# The ranked columns of each stored table, lowest level first. Other text is multiple choice.
_RANKED = {
    "jokes": {"rating": ["1", "2", "3", "4"]},
    "tennis": {"temperature": ["cool", "mild", "hot"]},
    "restaurant": {
        "Pat": ["none", "some", "full"],
        "Price": ["$", "$$", "$$$"],
        "Est": ["0-10", "10-30", "30-60", ">60"],
    },
}


def load_example(
    key: str, size: int | None = None, noise: float | None = None, seed: int = 0
) -> pd.DataFrame:
    """A new copy of an example's table. Size, noise and seed matter only if it is generated."""
    if not isinstance(key, str) or key not in EXAMPLES:
        raise TreestepError(f"There is no such example. Choose from {', '.join(EXAMPLES)}.")
    example = EXAMPLES[key]
    if example.size is None or example.noise is None:
        return _DERIVED[key]() if key in _DERIVED else _stored(key)
    size = example.size if size is None else size
    noise = example.noise if noise is None else noise
    _check("size", size, Integral, MIN_SIZE, MAX_SIZE)
    _check("noise", noise, Real, 0, MAX_NOISE)
    _check("seed", seed, Integral, 0, MAX_SEED)
    return _scatter(_SHAPES[key], size, noise, seed)


def _check(name: str, value: float, kind: type, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, kind) or not low <= value <= high:
        number = "a whole number" if kind is Integral else "a number"
        raise TreestepError(f"The {name} must be {number} from {low:,.0f} to {high:,.0f}.")


def _stored(key: str) -> pd.DataFrame:
    ranked = {
        column: pd.CategoricalDtype(levels, ordered=True)
        for column, levels in _RANKED.get(key, {}).items()
    }
    frame = pd.read_csv(APP_FOLDER / "data" / f"{key}.csv", dtype=ranked)
    return frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category"))


def _patients() -> pd.DataFrame:
    """One row a patient, shuffled so that the first few rows look like the whole table."""
    counts = _stored("heart_counts")
    rows = np.repeat(counts.index, counts.pop("patients"))
    return counts.loc[np.random.RandomState(0).permutation(rows)].reset_index(drop=True)


def _complete_penguins() -> pd.DataFrame:
    return _stored("penguins").dropna(ignore_index=True)


_DERIVED = {"heart": _patients, "penguins_complete": _complete_penguins}

# A shape turns two uniform numbers a row, u and v, into x1, x2 and "is it a triangle?".
Points = tuple[np.ndarray, np.ndarray, np.ndarray]
Shape = Callable[[np.ndarray, np.ndarray], Points]


def _scatter(shape: Shape, size: int, noise: float, seed: int) -> pd.DataFrame:
    """Points of a shape, each then moved by Gaussian noise of that standard deviation."""
    # With a stream each for place and noise, a larger size adds points and moves none.
    u, v = np.random.RandomState([seed, 0]).random_sample((size, 2)).T
    jitter = np.random.RandomState([seed, 1]).standard_normal((size, 2))
    x1, x2, triangle = shape(u, v)
    points = (np.column_stack([x1, x2]) + noise * jitter).round(3) + 0.0  # -0.0 becomes 0.0
    classes = pd.Categorical.from_codes(triangle.astype(int), pd.Index(["circle", "triangle"]))
    return pd.DataFrame({"x1": points[:, 0], "x2": points[:, 1], "class": classes})


def _every_other(rows: np.ndarray) -> np.ndarray:
    return np.arange(len(rows)) % 2 == 1


def _blocks(u: np.ndarray, v: np.ndarray) -> Points:
    right = _every_other(u)
    return 0.95 * u + 1.05 * right, v, right


def _diagonal(u: np.ndarray, v: np.ndarray) -> Points:
    return u, v, v < u


def _xor(u: np.ndarray, v: np.ndarray) -> Points:
    return 2 * u - 1, 2 * v - 1, (u < 0.5) != (v < 0.5)


def _moons(u: np.ndarray, _: np.ndarray) -> Points:
    lower = _every_other(u)
    x, y = np.cos(np.pi * u), np.sin(np.pi * u)
    return np.where(lower, 1 - x, x), np.where(lower, 0.5 - y, y), lower


def _circles(u: np.ndarray, _: np.ndarray) -> Points:
    inner = _every_other(u)
    radius = np.where(inner, 0.5, 1.0)
    return radius * np.cos(2 * np.pi * u), radius * np.sin(2 * np.pi * u), inner


_SHAPES: dict[str, Shape] = {
    "blocks": _blocks,
    "diagonal": _diagonal,
    "xor": _xor,
    "moons": _moons,
    "circles": _circles,
}
