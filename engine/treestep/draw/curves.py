"""Training and cross-validated score against depth, and what the curve says."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from treestep.base import wording
from treestep.draw import palette
from treestep.draw.axes import CLEAR, Trace, axis_layout, figure
from treestep.draw.marks import tint
from treestep.explain import phrases
from treestep.trees.sampling import never_held
from treestep.trees.tree import Tree
from treestep.trees.validation import DepthCurve


def curve_figure(tree: Tree, curve: DepthCurve, height: int = 420) -> go.Figure:
    """`curve` is what `tree.cross_validate()` gives."""
    frame, regression = curve.frame, tree.data.regression
    depth, mean, spread = (frame[name].to_numpy() for name in ("depth", "cv_score", "cv_std"))
    high = np.minimum(mean + spread, 1)
    low = mean - spread if regression else np.maximum(mean - spread, 0)
    grey, ends = {"color": palette.MUTED, "width": 2}, [depth.min(), depth.max()]
    band = {"fill": "toself", "fillcolor": tint(palette.ACCENT, 0.15), "hoverinfo": "skip"}

    def mark(name: str, at: int, **marker: Any) -> Trace:
        place = mean[curve.depths.index(at)]
        return line(name, [at], [place], mode="markers", marker=marker, hoverinfo="skip")

    ring = {"color": CLEAR, "size": 24, "line": {"color": palette.ACCENT, "width": 2}}
    traces = [
        line("training", depth, frame["train_score"].to_numpy(), line=grey | {"dash": "dash"}),
        line("cross-validated", depth, mean, line={"color": palette.ACCENT, "width": 3}),
        line("± 1 SD over folds", [*depth, *depth[::-1]], [*high, *low[::-1]], mode="none", **band),
        line(
            f"guessing the {usual_guess(tree)}",
            ends,
            [curve.baseline] * 2,
            mode="lines",
            line=grey | {"dash": "dot"},
        ),
        mark("best", curve.best_depth, symbol="star", size=16, color=palette.ACCENT),
        mark("simplest within 1 SE", curve.simplest_depth, **ring),
    ]
    formats = {"hoverformat": ".3f"} if regression else {"hoverformat": ".1%", "tickformat": ".0%"}
    ticks = curve.depths[:: 1 + len(curve.depths) // 13]
    xaxis = axis_layout("max_depth", tickvals=ticks, tickangle=0, showgrid=False)
    yaxis = axis_layout("R²" if regression else "Accuracy", **formats)
    return figure(traces, height, xaxis=xaxis, yaxis=yaxis, hovermode="x unified")


def curve_verdict(tree: Tree, curve: DepthCurve) -> list[str]:
    """What to take from the curve, a sentence at a time."""
    scores = curve.frame.set_index("depth")["cv_score"]
    best, simplest = curve.best_depth, curve.simplest_depth
    error = curve.standard_error
    margin = f"{error:.3f}" if tree.data.regression else f"{100 * error:.1f} points"
    said = [f"Depth {best} does best on unseen rows: {phrases.score(tree, scores[best])}."]
    if simplest < best:
        said.append(
            f"Depth {simplest}, at {phrases.score(tree, scores[simplest])}, is the simplest within "
            f"one standard error ({margin}) of that."
        )
    elif best > min(curve.depths):
        said.append(f"No simpler tree is within one standard error ({margin}) of that.")
    if best == max(curve.depths):
        said.append("That is the deepest tried, so a deeper tree may do better still.")
    useless = ", and no depth beats it" if scores[best] <= curve.baseline + 1e-12 else ""
    guessed = phrases.score(tree, curve.baseline)
    said.append(f"Always guessing the {usual_guess(tree)} scores {guessed}{useless}.")
    return said


def fold_notes(tree: Tree, n: int, asked: int) -> list[str]:
    """How the rows were dealt into `n` folds, and what that could not do."""
    data = tree.data
    kept = "" if data.regression else ", each with the same mix of classes"
    notes = [f"{n} shuffled folds{kept}. Each is scored by a tree grown on the others."]
    if tree.settings.class_weight:
        notes.append("A mistake counts with the weight of its row's class.")
    if n < asked:
        notes.append(f"The table is too small for {asked} folds.")
    if tree.data.held.any():
        notes.append("Held-out rows take no part.")
    if tree.data.held.any() and (kept_whole := never_held(data)):
        notes.append(f"Too rare to hold out: {wording.listed([*map(wording.quoted, kept_whole)])}.")
    counts = [] if data.regression else np.bincount(data.y, data.weight).tolist()
    if rare := sum(1 for count in counts if 0 < count < n):
        classes = wording.counted(rare, "class has", "classes have")
        notes.append(f"{classes} too few rows to be in every fold.")
    return notes


def usual_guess(tree: Tree) -> str:
    if tree.settings.class_weight:
        return "heaviest class"
    return "mean" if tree.data.regression else "majority"


def line(name: str, x: Any, y: Any, **style: Any) -> Trace:
    at = {"x": np.asarray(x, dtype=float), "y": np.asarray(y, dtype=float)}
    return {"type": "scatter", "name": name, "mode": "lines+markers", **at, **style}
