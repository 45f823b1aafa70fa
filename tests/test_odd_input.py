"""Every page and tab on odd tables, as a root and fully grown. None may raise."""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from screens import tour
from treestep.session.steps import GrowFully
from treestep.session.work import Setup, Work
from treestep.tables import Table

AWKWARD = ["<=50K", "R&D", 'a"b', "c\\", "$x$", "**b**", "=1+1", "東京", "a\nb", "long" * 2000]
NUMERIC = {"criterion": "squared_error"}


def table(rows=24, **columns):
    rng = np.random.default_rng(0)
    usual = {"a": rng.normal(size=rows), "b": rng.integers(0, 5, rows), "y": ["no", "yes", "yes"]}
    cells = {name: x for name, x in (usual | columns).items() if x is not None}
    return pd.DataFrame({name: np.resize(x, rows) for name, x in cells.items()})


def names(count):
    return [f"k{i}" for i in range(count)]


ODD = {
    "one row": (table(1), {}),
    "one class": (table(y=["yes"]), {}),
    "no features": (table(a=None, b=None), {}),
    "one feature": (table(b=None), {}),
    "constant features": (table(a=[1.0], b=["same"]), {}),
    "a blank column": (table(a=[np.nan]), {}),
    "dates only": (table(a=pd.date_range("1500-01-01", periods=24, freq="9999D"), b=None), {}),
    "constant target": (table(y=[7.0]), NUMERIC),
    "huge target": (table(y=np.linspace(-1e100, 1e100, 7)), NUMERIC),
    "weights": (table(w=[0, 1e-30, 0.5, 3, 1e30]), {"weight": "w"}),
    "weighted numbers": (table(y=np.arange(7.0), w=[1e-30, 2, 1e9]), {"weight": "w", **NUMERIC}),
    "held out": (table(w=[1, 2, 40, 3]), {"weight": "w", "held_out": 0.5}),
    "skip": (table(a=[1, np.nan, 2, 3, 5], b=["p", "q", None, "r"]), {"missing": "skip"}),
    "100 classes": (table(200, y=names(100)), {}),
    "300 levels": (table(330, b=names(300), y=names(7)), {}),
    "largest floats": (table(a=np.array([-1, -0.9, 0, 0.9, 1]) * sys.float_info.max), {}),
    "2,000 deep": (table(2000, a=np.arange(2000), b=None, y=["even", "odd"]), {}),
    "awkward labels": (
        table(40, b=AWKWARD[1:], y=AWKWARD).rename(columns={"a": "<b>x</b>", "b": AWKWARD[-1]}),
        {},
    ),
}


@cache
def odd_work(name, grown):
    if grown:
        return odd_work(name, False).do(GrowFully())
    frame, options = ODD[name]
    roles = {role: options[role] for role in ("weight", "held_out") if role in options}
    setup = Setup("y", tuple(column for column in frame if column not in ("y", "w")))
    setup = replace(setup, **roles).with_settings(**{k: options[k] for k in options.keys() - roles})
    return Work.start(Table.from_frame(frame, name, "y"), setup)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("grown", [False, True], ids=["root", "grown"])
@pytest.mark.parametrize("name", ODD)
def test_every_view_shows(name, grown):
    tour(odd_work(name, grown))
