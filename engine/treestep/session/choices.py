"""The setup that follows from choosing a target, a task, a weight column or features."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from treestep.base.errors import TableError
from treestep.base.wording import clipped, counted, listed, quoted
from treestep.examples import EXAMPLES
from treestep.session.work import Recipe, Setup, Work
from treestep.tables import MAX_CLASSES, Kind, Table, kind_of
from treestep.tables.columns.cells import distinct
from treestep.tables.columns.spelling import label
from treestep.tables.derived import ANSWERS
from treestep.tables.editing import readable
from treestep.tables.targets import check_target, why_no_target
from treestep.trees.criterion import usual_criterion
from treestep.trees.settings import ALGORITHMS

PREVIEW_ROWS, PREVIEW_COLUMNS = 1000, 50


def number_columns(work: Work) -> list[str]:
    return [str(name) for name, dtype in work.table.frame.dtypes.items() if dtype.kind in "iuf"]


def possible_features(work: Work) -> list[str]:
    roles = work.setup.target, work.setup.weight
    return [name for name in work.table.frame.columns if name not in roles]


def uses(work: Work) -> dict[str, str]:
    """What the tree does with each column."""
    setup = work.setup
    found = dict.fromkeys(work.table.frame.columns, "Left out")
    found |= dict.fromkeys(setup.features, "Feature") | {setup.target: "Target"}
    return found | ({setup.weight: "Weight"} if setup.weight else {})


def left_out(work: Work) -> dict[str, str]:
    """The columns that make poor features and have not been brought back, with the reasons."""
    unused = set(possible_features(work)) - set(work.setup.features)
    return {name: why for name, why in work.table.unsuitable.items() if name in unused}


def describe_left_out(work: Work) -> str:
    reasons = [f"{quoted(name)} ({why})" for name, why in left_out(work).items()]
    return f"Left out: {listed(reasons)}." if reasons else ""


def with_features(work: Work, features: Collection[str]) -> Setup:
    """They keep the table's order, which decides ties."""
    wanted = set(features)
    return replace(work.setup, features=tuple(c for c in possible_features(work) if c in wanted))


def with_task(work: Work, regression: bool) -> Setup:
    target = work.setup.target
    if not regression and (values := work.table.frame[target].nunique()) > MAX_CLASSES:
        raise TableError(
            f"{quoted(target)} has {values:,} different values, and the limit is {MAX_CLASSES} "
            "classes. It stays a number."
        )
    return _for_classes(_for_task(work.setup, regression), work.table)


def with_log(work: Work) -> Setup:
    """Predict the target's logarithm."""
    return _for_task(work.setup, regression=True, log=True)


def with_above(work: Work, value: float | None = None) -> Setup:
    """Predict whether the target is above a value: by default, one in the middle."""
    above = _middle(work.table.frame[work.setup.target]) if value is None else float(value)
    return _for_classes(_for_task(work.setup, regression=False, above=above), work.table)


def _middle(column: pd.Series) -> float:
    """The median or, if nothing is above that, the next value down."""
    numbers = column.to_numpy(float, na_value=np.nan)
    numbers = np.sort(numbers[np.isfinite(numbers)])
    lower = numbers[numbers < numbers.max(initial=-np.inf)][: (len(numbers) + 1) // 2]
    return float(lower[-1]) if len(lower) else 0.0


def with_algorithm(work: Work, algorithm: str) -> Setup:
    """Its defaults, in place of any others. A regression tree can only take over `multiway`."""
    preset = ALGORITHMS[algorithm]
    if work.setup.settings.regression:
        return work.setup.with_settings(multiway=preset["multiway"])
    return work.setup.with_settings(**preset)


def as_taught(recipe: Recipe) -> Work:
    """An example under the algorithm that courses teach it with.

    Links and lessons start from `Work.example`, which is always CART, and name what differs.
    """
    work = Work.example(recipe)
    return work.with_setup(with_algorithm(work, EXAMPLES[recipe.key].algorithm))


def with_target(work: Work, target: str) -> tuple[Setup, Table]:
    """The new target gets the task that suits it, and the old one becomes a feature."""
    table = work.table.with_target(target)
    weight = None if work.setup.weight == target else work.setup.weight
    setup = _for_task(replace(work.setup, target=target, weight=weight), _suits_numbers(table))
    return _refeatured(work, setup, table), table


def with_weight(work: Work, weight: str | None) -> Setup:
    return _refeatured(work, replace(work.setup, weight=weight), work.table)


def with_table(work: Work, table: Table) -> tuple[Setup, Table]:
    """For another reading of the table: the same choices, where they still fit."""
    setup, table = _with_roles(work.setup, table)
    old = work.setup
    switched = old.settings.regression != _suits_numbers(work.table.with_target(old.target))
    chosen = setup.target == old.target and (switched or old.derived)
    if not (chosen and _can_stay(setup, table)):
        setup = _for_task(setup, _suits_numbers(table))
    return _refeatured(work, setup, table), table


def with_edit(work: Work, table: Table, renamed: Mapping[str, str]) -> tuple[Setup, Table]:
    """For other cells: the same task and features, and any column that has become usable."""
    old, target = work.setup, renamed.get(work.setup.target, "")
    if target in table.columns:
        check_target(target, table.frame[target])
    weight = renamed.get(old.weight or "")
    setup, table = _with_roles(replace(old, target=target, weight=weight), table)
    if not (setup.target == target and _can_stay(setup, table)):
        setup = _for_task(setup, _suits_numbers(table))
    used = {renamed.get(name) for name in old.features}
    new = _offered(setup, table) - {renamed.get(name) for name in _offered(old, work.table)}
    others = [name for name in table.columns if name not in (setup.target, setup.weight)]
    features = tuple(c for c in others if c in used | new)
    return replace(_for_classes(setup, table), features=features), table


def _with_roles(old: Setup, table: Table) -> tuple[Setup, Table]:
    """The same target and weight, if the table's columns can still be those."""
    target, weight = old.target, old.weight
    if target not in table.columns or why_no_target(table.frame[target]):
        target = Setup.proposed(table).target
    if (
        not weight
        or weight not in table.columns
        or weight == target
        or not _is_number(table, weight)
    ):
        weight = None
    return replace(old, target=target, weight=weight), table.with_target(target)


def _can_stay(setup: Setup, table: Table) -> bool:
    """Whether the target still leaves a choice of how it is predicted, and allows this one."""
    plain = table.frame[setup.target].dtype.kind in "iuf"  # and not a duration
    return _is_number(table, setup.target) and (plain or not setup.derived)


def _is_number(table: Table, name: str) -> bool:
    return kind_of(table.frame[name]) is Kind.NUMBER


def opened(before: Work, work: Work, back: str = "Undo") -> str:
    """What to say when `work` takes the place of other work. `back` is a button."""
    name = quoted(work.table.name)
    said = [f"Opened {name}, with {quoted(work.tree.data.target)} as the target."]
    if work.steps:
        said = [f"Opened {name} with its saved tree."]
    elif (algorithm := work.setup.settings.algorithm) and algorithm != "cart":
        said.append(f"The algorithm is {algorithm.upper()}.")
    said += filter(None, [work.table.passed_over])
    if steps := len(before.steps):
        said.append(f"{back} brings back the last table and your tree of {counted(steps, 'step')}.")
    return " ".join(said)


def describe(work: Work) -> str:
    rows, columns = work.table.frame.shape
    return f"{clipped(work.table.name, 80)}: {counted(rows, 'row')}, {counted(columns, 'column')}"


def preview(table: Table) -> tuple[pd.DataFrame, str]:
    """The top left of the table, its rows counted from 1, and a sentence if that is not all."""
    part = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    cut = [
        counted(shown, unit)
        for shown, whole, unit in zip(part.shape, table.frame.shape, ("row", "column"), strict=True)
        if shown < whole
    ]
    said = f"The preview shows the first {listed(cut)}; the tree uses all." if cut else ""
    return readable(part).set_axis(range(1, len(part) + 1)), said


def describe_target(work: Work) -> str:
    """What the tree will predict, and the rows that it cannot use."""
    data = work.tree.data
    names = listed([quoted(clipped(label, 20)) for label in data.labels])
    text = (
        "A regression tree predicts a mean."
        if data.regression
        else f"{counted(len(data.classes), 'class', 'classes')}: {names}."
    )
    if data.derived and data.regression:
        text = f"A regression tree predicts the mean of {quoted(data.target)}, to base e."
    elif data.derived:
        no, yes = (int((data.frame[data.target] == answer).sum()) for answer in ANSWERS)
        text = f"{quoted(data.target)}: yes in {counted(yes, 'row')}, no in {no:,}."
    if data.n_without_target:
        text += f" Left out for having no target: {counted(data.n_without_target, 'row')}."
    return text


def _suits_numbers(table: Table) -> bool:
    return table.task() == "regression"


def _for_task(
    setup: Setup, regression: bool, log: bool = False, above: float | None = None
) -> Setup:
    """Prices on impurity are in the old units, so they do not carry over.

    Nor does what only classes can have.
    """
    same_task = regression == setup.settings.regression
    if not same_task or log != setup.log:
        setup = setup.with_settings(min_impurity_decrease=0.0, ccp_alpha=0.0)
    setup = replace(setup, log=log, above=above)
    if same_task:
        return setup
    plain = ALGORITHMS["cart"] | {
        "criterion": usual_criterion(regression).key,
        "multiway": setup.settings.multiway,
    }
    return setup.with_settings(**plain, class_weight=None)


def _for_classes(setup: Setup, table: Table) -> Setup:
    """Without the weights of classes that the target does not have."""
    weights = setup.settings.class_weight
    if not isinstance(weights, Mapping):
        return setup
    column = table.frame[setup.target]
    if setup.derived:
        column = pd.Series(setup.derived.for_training(column))
    classes = set(map(label, distinct(column)))
    return setup.with_settings(class_weight={c: w for c, w in weights.items() if c in classes})


def _refeatured(work: Work, setup: Setup, table: Table) -> Setup:
    """The default features, except where the user had already decided otherwise."""
    used, offered = set(work.setup.features), _offered(work.setup, work.table)
    decided = {name: name in used for name in used ^ offered}
    offered = _offered(setup, table)
    others = [name for name in table.frame.columns if name not in (setup.target, setup.weight)]
    features = tuple(c for c in others if decided.get(c, c in offered))
    return replace(_for_classes(setup, table), features=features)


def _offered(setup: Setup, table: Table) -> set[str]:
    offered = {*table.with_target(setup.target).features, *filter(None, [table.weight])}
    return offered - {setup.weight, setup.target}
