"""A script that grows scikit-learn's tree on the same table, with the same settings."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from treestep.base.errors import TreestepError
from treestep.export.python import literal
from treestep.trees.features import Kind
from treestep.trees.model import Model
from treestep.trees.settings import Settings

_FLOAT32_MAX = 3e38
_ANY_GAIN = 1e-12


def to_sklearn(tree: Model, parquet: str | None = None) -> str:
    """The script starts from a DataFrame called `frame`, or reads it from a `parquet` file."""
    if not tree.data.features:
        raise TreestepError("scikit-learn needs at least one feature, and this tree has none.")
    estimator = "DecisionTreeRegressor" if tree.data.regression else "DecisionTreeClassifier"
    weighted = ", sample_weight=weight[train]" * tree.data.weighted
    lines = [
        "# scikit-learn's tree may differ from Treestep's:",
        *(
            textwrap.fill(reason, 72, initial_indent="# - ", subsequent_indent="#   ")
            for reason in _differences(tree)
        ),
        "",
        "import pandas as pd",
        f"from sklearn.tree import {estimator}, export_text",
        "",
        f"frame = pd.read_parquet({literal(parquet)})"
        if parquet
        else "# `frame` is the DataFrame that Treestep's tree was grown from.",
        *_features(tree),
        *_target(tree),
        "",
        f"model = {estimator}(",
        *(f"    {name}={literal(value)}," for name, value in _options(tree).items()),
        ")",
        f"model.fit(X[train], y[train]{weighted})",
        "print(export_text(model, feature_names=list(X.columns)))",
        f'print("Training score:", model.score(X[train], y[train]{weighted}))',
    ]
    if tree.held.any():
        held = "X[held > 0], y[held > 0], sample_weight=held[held > 0]"
        lines.append(f'print("Held-out score:", model.score({held}))')
    return "\n".join(lines) + "\n"


def to_parquet(tree: Model) -> bytes:
    """The columns that the script reads, with their types."""
    data = tree.data
    roles = filter(None, [data.weight_column])
    return data.frame[[*tree.features, data.target, *roles]].to_parquet(index=False)


def _differences(tree: Model) -> Iterator[str]:
    data, kinds = tree.data, {feature.kind for feature in tree.data.features}
    yield (
        "Steps. It grows the whole tree at once. Splits made by hand, collapsed nodes and "
        "leaves not grown yet are not repeated."
    )
    yield "Ties. Of equally good splits it takes one at random; Treestep takes the earlier column."
    yield (
        "Zero gain. It goes on splitting where nothing is gained, unless min_impurity_decrease "
        "is above 0, as it is here."
    )
    if Kind.CATEGORY in kinds:
        yield (
            "Categories. Each level becomes a 0/1 column, so it asks about one level at a time; "
            "Treestep tries sets of levels."
        )
    if kinds & {Kind.NUMBER, Kind.DATE}:
        yield (
            "float32. It keeps about 7 digits of a feature, so it merges close values, and its "
            "thresholds differ in their last digits."
        )
    if tree.settings.missing == "skip" and np.isnan(data.values).any():
        yield "Blanks. It cannot skip them: it sends them to the side that scores better."
    if data.regression:
        yield "Rounding. It loses digits where the target's mean is large beside its spread."


def _features(tree: Model) -> Iterator[str]:
    features = tree.data.features
    yield f"X = frame[{_listing(map(literal, tree.features))}].copy()"
    for feature, values in zip(features, tree.data.values, strict=True):
        x = f"X[{literal(feature.name)}]"
        if feature.kind is Kind.DATE:
            yield f'since = pd.to_datetime({x}, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")'
            yield f"{x} = since.dt.total_seconds() / 86400  # days since 1970"
        elif feature.kind is Kind.RANKED:
            yield from _ranked(x, tree.data.frame[feature.name])
        elif feature.kind is Kind.NUMBER and (np.abs(values) > _FLOAT32_MAX).any():
            yield f"{x} = {x}.clip(-{_FLOAT32_MAX}, {_FLOAT32_MAX})  # the range of float32"
    categories = tree.data.is_kind[Kind.CATEGORY]
    if categories.any():
        names = [literal(f.name) for f in features if f.kind is Kind.CATEGORY]
        blanks = ", dummy_na=True" * bool(np.isnan(tree.data.values[categories]).any())
        yield f"categories = {_listing(names)}"
        yield f'X = pd.get_dummies(X, columns=categories, prefix_sep=" = "{blanks})'
    yield "X = X.astype(float)"


def _ranked(x: str, column: pd.Series) -> Iterator[str]:
    levels = column.cat.categories
    plain = all(isinstance(level, str | int | float) for level in levels.tolist())
    yield f"order = {_listing(map(literal, levels if plain else levels.astype(str)))}"
    places = "{level: place for place, level in enumerate(order)}"
    yield f"{x} = {x}.astype({'object' if plain else 'str'}).map({places})"


def _target(tree: Model) -> Iterator[str]:
    data = tree.data
    target = f"frame[{literal(data.target)}]"
    as_it_is = data.frame[data.target].dtype.kind in "biu" or data.labels == data.classes
    yield f"y = {target}" + (
        ".astype(float)" if data.regression else ".astype(str)" * (not as_it_is)
    )
    weight = "1" if data.weight_column is None else f"frame[{literal(data.weight_column)}]"
    if tree.held.any():
        rows = np.flatnonzero(tree.held)
        amounts = _listing(map(literal, tree.held[rows])) if data.weight_column else "1"
        yield "held = pd.Series(0.0, frame.index)  # the rows that Treestep holds out"
        yield f"held.iloc[{_listing(map(str, rows))}] = {amounts}"
        weight += " - held"
    if weight == "1":
        yield f"train = {target}.notna()"
    else:
        yield f"weight = {weight}"
        yield f"train = {target}.notna() & (weight > 0)"


def _options(tree: Model) -> dict[str, object]:
    settings, defaults = tree.settings, asdict(Settings())
    options = {name: value for name, value in asdict(settings).items() if value != defaults[name]}
    options.pop("missing", None)
    if settings.max_depth == 0 or _is_all(settings.min_samples_leaf):  # it accepts neither
        options = {"min_samples_split": len(tree.data.y) + 1}
    scale = float(tree.nodes.summary.impurity[0]) if settings.regression else 1
    least = settings.min_impurity_decrease or float(f"{_ANY_GAIN * (scale or 1):.0e}")
    fixed = {"min_impurity_decrease": least, "random_state": 0}
    return {"criterion": settings.criterion} | options | fixed


def _is_all(limit: float) -> bool:
    """Whether a limit is the share 1.0, not the count 1."""
    return isinstance(limit, float) and limit == 1


def _listing(items: Iterable[str]) -> str:
    """A list in Python, on several lines if it is long. No line breaks inside an item."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > 80:
            lines.append("")
        lines[-1] += f"{item}, "
    if len(lines) == 1:
        return f"[{lines[0].removesuffix(', ')}]"
    return "[\n" + "".join(f"    {line.rstrip()}\n" for line in lines) + "]"
