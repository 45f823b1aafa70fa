"""A script that grows scikit-learn's tree on the same table, with the same settings."""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import compress

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from treestep.base.errors import TreestepError
from treestep.base.kinds import Kind, holds_durations, kind_of
from treestep.export.readers import listing, literal, readers
from treestep.tables.columns.spelling import label
from treestep.trees.criterion import ENTROPY, Criterion, usual_criterion
from treestep.trees.settings import SHARED_WITH_SKLEARN, Settings
from treestep.trees.structure import structure_of
from treestep.trees.tree import Tree

_FLOAT32_MAX = 3e38
_ANY_GAIN = 1e-12


def to_sklearn(tree: Tree, parquet: str | None = None) -> str:
    """The script starts from a DataFrame called `frame`, or reads it from a `parquet` file."""
    if not tree.data.features:
        raise TreestepError("scikit-learn needs at least one feature, and this tree has none.")
    settings = settings_for(tree)
    estimator = "DecisionTreeRegressor" if tree.data.regression else "DecisionTreeClassifier"
    weighted = ", sample_weight=weight[train]" * tree.data.weighing(None).weighted
    imports, reading = readers(tree.data.features, tree.data.frame.columns)
    lines = [
        "# scikit-learn's tree may differ from Treestep's:",
        *(
            textwrap.fill(reason, 72, initial_indent="# - ", subsequent_indent="#   ")
            for reason in filter(None, [_caveat(tree, settings), *_differences(tree)])
        ),
        "",
        imports,
        "",
        *["import numpy as np"] * bool(tree.data.derived),
        "import pandas as pd",
        f"from sklearn.tree import {estimator}, export_text",
        "",
        "",
        reading,
        "",
        "def features(rows):",
        '    """Any rows as numbers for scikit-learn, as in model.predict(features(new_rows))."""',
        *textwrap.indent("\n".join(_features(tree)), "    ").split("\n"),
        "",
        "",
        f"frame = pd.read_parquet({literal(parquet)})"
        if parquet
        else "# `frame` is the DataFrame that Treestep's tree was grown from.",
        "X = features(frame)",
        *_target(tree),
        "",
        f"model = {estimator}(",
        *(
            f"    {name}={value},"
            for name, value in _options(tree, settings or tree.settings).items()
        ),
        ")",
        f"model.fit(X[train], y[train]{weighted})",
        "print(export_text(model, feature_names=list(X.columns)))",
        f'print("Training score:", model.score(X[train], y[train]{weighted}))',
    ]
    if tree.data.held.any():
        held = "X[held > 0], y[held > 0], sample_weight=held[held > 0]"
        lines.append(f'print("Held-out score:", model.score({held}))')
    return "\n".join(lines) + "\n"


def settings_for(tree: Tree) -> Settings | None:
    """Those under which growth gives this very tree, if any: its own, or with a limit on size."""
    own, wanted = tree.settings, structure_of(tree)
    deep = tree.depth + (own.max_depth != tree.depth)  # one more level shows if it would go on
    tries = [(own, own if own.trims else replace(own, max_depth=deep))]
    if tree.depth:
        limited = replace(own, max_depth=tree.depth), replace(own, max_leaf_nodes=tree.n_leaves)
        tries += [(settings, settings) for settings in limited]
    for settings, tried in tries:
        if structure_of(tree.restart(**asdict(tried)).grow()) == wanted:
            return settings
    return None


def caveat(tree: Tree) -> str:
    """What to know beside the script, if it will not grow this tree."""
    return _caveat(tree, settings_for(tree))


def _caveat(tree: Tree, settings: Settings | None) -> str:
    if settings:
        return ""
    if not tree.depth:
        return "This tree is only a root so far. The script grows it fully."
    made = "copied from a fitted model" if tree.origin else "split or collapsed by hand"
    return (
        f"No settings give this tree, as it was {made}. The script grows the whole tree that its "
        "settings give."
    )


def to_parquet(tree: Tree) -> bytes:
    """The columns that the script reads, with their types."""
    data = tree.data
    roles = filter(None, [data.weight_column])
    frame = data.frame[[*tree.features, _source(tree), *roles]]
    for name, column in frame.items():  # Parquet has no type for intervals, or for mixed levels
        if kind_of(column).has_levels and not _plain_levels(column):
            frame[name] = column.astype(object).map(label, na_action="ignore")
    return frame.to_parquet(index=False)


def _plain_levels(column: pd.Series) -> bool:
    levels = column.cat.categories if column.dtype == "category" else column
    return infer_dtype(levels) in ("string", "integer", "boolean")


def _differences(tree: Tree) -> Iterator[str]:
    data, kinds = tree.data, {feature.kind for feature in tree.data.features}
    yield "Ties. Of equally good splits it takes one at random; Treestep takes the earlier column."
    yield (
        "Zero gain. It goes on splitting where nothing is gained, unless min_impurity_decrease "
        "is above 0, as it is here."
    )
    settings, measure = tree.settings, tree.settings.measure
    if not measure.in_sklearn:
        lacking = measure.title.lower() if measure.by_ratio else measure.name
        yield f"Criterion. It has no {lacking}, and uses {_nearest(measure).name}."
    if settings.min_cases or settings.penalises or settings.confidence:
        yield "C4.5. It has none of min_cases, threshold_penalty and pruning by confidence."
    if settings.prices_errors:
        yield "Pruning. Its cost is impurity, not errors, so the script does not prune."
    if settings.multiway and any(kind.has_levels for kind in kinds):
        yield "Branches. Its questions have two; this tree's have one for each level."
    elif Kind.CATEGORY in kinds:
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


def _features(tree: Tree) -> Iterator[str]:
    data = tree.data
    yield "X = pd.DataFrame({name: column(rows, name) for name in READ})"
    yield "for name, read in READ.items():"
    yield "    X[name] = pd.Series([*map(read, X[name].astype(object))], X.index, object)"
    for feature, values in zip(data.features, data.values, strict=True):
        x, levels = f"X[{literal(feature.name)}]", listing(map(literal, feature.levels))
        if feature.kind is Kind.DATE:
            yield f'since = {x}.astype("datetime64[us]") - pd.Timestamp(0, unit="s")'
            yield f"{x} = since.dt.total_seconds() / 86400  # days since 1970"
        elif feature.kind is Kind.RANKED:
            yield f"{x} = {x}.map({{level: place for place, level in enumerate({levels})}})"
        elif feature.kind is Kind.CATEGORY:
            yield f"levels = {levels}" + " + [None]" * bool(np.isnan(values).any())
            yield f"cells = X.pop({literal(feature.name)})"
            name = literal(f"{feature.name} = ")
            yield f"ones = {{{name} + str(level): cells.isin([level]) for level in levels}}"
            yield "X = pd.concat([X, pd.DataFrame(ones)], axis=1)"
        elif (np.abs(values) > _FLOAT32_MAX).any():
            yield f"{x} = {x}.astype(float).clip(-{_FLOAT32_MAX}, {_FLOAT32_MAX})  # for float32"
    yield "return X.astype(float)"


def _source(tree: Tree) -> str:
    """The table's own column for the target."""
    return tree.data.derived.column if tree.data.derived else tree.data.target


def _target(tree: Tree) -> Iterator[str]:
    data = tree.data
    target, values = f"column(frame, {literal(_source(tree))})", data.frame[data.target]
    if data.derived and data.derived.above is None:
        yield f"y = np.log({target}.astype(float))"
    elif data.derived:
        yield f'y = np.where({target}.astype(float) > {literal(data.derived.above)}, "yes", "no")'
    elif data.regression:
        as_numbers = ".astype(float)"
        if holds_durations(values):
            as_numbers = ".map(pd.Timedelta).dt.total_seconds()"
        yield f"y = {target}{as_numbers}"
    else:
        yield f"y = {target}" + ".astype(object).map(str)" * (not _keeps_classes(tree))
    weight = "1" if data.weight_column is None else f"column(frame, {literal(data.weight_column)})"
    if tree.data.held.any():
        rows = np.flatnonzero(tree.data.held)
        amounts = listing(map(literal, tree.data.held[rows])) if data.weight_column else "1"
        yield "held = pd.Series(0.0, frame.index)  # the rows that Treestep holds out"
        yield f"held.iloc[{listing(map(str, rows))}] = {amounts}"
        weight += " - held"
    if weight == "1":
        yield f"train = {target}.notna()"
    else:
        yield f"weight = {weight}"
        yield f"train = {target}.notna() & (weight > 0)"


def _options(tree: Tree, settings: Settings) -> dict[str, str]:
    own, defaults = asdict(settings), asdict(Settings())
    options = {name: own[name] for name in SHARED_WITH_SKLEARN if own[name] != defaults[name]}
    if settings.prices_errors:
        options.pop("ccp_alpha", None)
    if settings.max_depth == 0 or _is_all(settings.min_samples_leaf):  # it accepts neither
        options = {"min_samples_split": len(tree.data.y) + 1}
    scale = tree.node().summary.impurity if settings.regression else 1
    least = settings.min_impurity_decrease or float(f"{_ANY_GAIN * (scale or 1):.0e}")
    fixed = {"min_impurity_decrease": least, "random_state": 0}
    named: dict[str, object] = {"criterion": _nearest(settings.measure).key}
    written = {name: literal(value) for name, value in (named | options | fixed).items()}
    return written | ({"class_weight": _class_weight(tree)} if settings.class_weight else {})


def _class_weight(tree: Tree) -> str:
    """scikit-learn's "balanced" counts lines of the table, so with weights each is spelt out."""
    data = tree.data
    if tree.settings.class_weight == "balanced" and not data.weighing(None).weighted:
        return literal("balanced")
    names = data.classes if _keeps_classes(tree) else map(str, data.classes)
    trained = np.bincount(data.y, data.weight, len(data.classes)) > 0
    weights = compress(zip(names, data.class_factors.tolist(), strict=True), trained)
    return f"{{{', '.join(f'{literal(name)}: {literal(weight)}' for name, weight in weights)}}}"


def _keeps_classes(tree: Tree) -> bool:
    """Whether scikit-learn takes the target as it is, and not as text."""
    data = tree.data
    return data.frame[data.target].dtype.kind in "biu" or data.labels == data.classes


def _nearest(measure: Criterion) -> Criterion:
    if measure.in_sklearn:
        return measure
    return ENTROPY if measure.by_ratio else usual_criterion(measure.numeric)


def _is_all(limit: float) -> bool:
    """Whether a limit is the share 1.0, not the count 1."""
    return isinstance(limit, float) and limit == 1
