"""Version 1 of the format that links, saved files and the browser's storage share.

Every later release must read what this one writes, so the names here are spelled out and do not
follow the dataclasses. docs/format.md describes them. Reading trusts nothing and runs nothing.
"""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, NoReturn

from treestep.base.errors import TreestepError
from treestep.base.wording import clipped, quoted
from treestep.session.format_steps import read_step, write_step
from treestep.session.work import GrowFully, GrowLevel, Recipe, Setup, Split, Step, Work
from treestep.tables import Table
from treestep.trees.growth import Progress
from treestep.trees.settings import Settings

Record = dict[str, Any]

VERSION = 1
_FULL_GROWTH = 30  # costs about as much as this many levels

_NUMBER, _NONE = (int, float), type(None)
RECIPE = {"example": (str,), "size": (int, _NONE), "noise": (*_NUMBER, _NONE), "seed": (int,)}
_SETTINGS = {
    "criterion": (str,),
    "missing": (str,),
    "max_depth": (int, _NONE),
    "min_samples_split": _NUMBER,
    "min_samples_leaf": _NUMBER,
    "min_weight_fraction_leaf": _NUMBER,
    "min_impurity_decrease": _NUMBER,
    "max_leaf_nodes": (int, _NONE),
    "ccp_alpha": _NUMBER,
}
SETUP = {
    "target": (str,),
    "features": (list,),
    "weight": (str, _NONE),
    "held_out": _NUMBER,
    "held_out_seed": (int,),
    **_SETTINGS,
}


def to_json(record: Record) -> bytes:
    text = json.dumps(record, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode(errors="replace")


def from_json(data: bytes | str) -> Any:
    def refuse(word: str) -> NoReturn:
        raise ValueError(word)

    try:
        return json.loads(data, parse_constant=refuse)
    except (ValueError, RecursionError):
        raise TreestepError("It is cut short, damaged or not JSON.") from None


@contextmanager
def opening(what: str) -> Iterator[None]:
    """Lead any refusal with what was being opened."""
    try:
        yield
    except TreestepError as error:
        raise TreestepError(f"{what} was not opened. {clipped(str(error), 300)}") from error


def damaged(name: str) -> TreestepError:
    return TreestepError(f"Its {quoted(name)} is missing or damaged.")


def get(record: Any, name: str, *types: type) -> Any:
    """A member of an object, which must have one of these types."""
    if type(record) is not dict or name not in record or not is_a(record[name], *types):
        raise damaged(name)
    return record[name]


def is_a(value: object, *types: type) -> bool:
    """True and 1e999 are no numbers here, and half of a surrogate pair is no text."""
    if type(value) is float and not math.isfinite(value):
        return False
    if type(value) is str and not value.isascii():
        return str in types and value.encode(errors="replace").decode() == value
    return type(value) in types


def texts(record: Any, name: str) -> list[str]:
    values: list[str] = get(record, name, list)
    if not all(is_a(value, str) for value in values):
        raise damaged(name)
    return values


def members(record: Any, types: Mapping[str, tuple[type, ...]]) -> Record:
    return {name: get(record, name, *allowed) for name, allowed in types.items()}


def check_version(record: Any) -> None:
    version = get(record, "version", int)
    if version > VERSION:
        raise TreestepError("A newer Treestep made it. Update Treestep to open it.")
    if version < 1:
        raise damaged("version")


def write_recipe(recipe: Recipe) -> Record:
    return {"example": recipe.key, "size": recipe.size, "noise": recipe.noise, "seed": recipe.seed}


def read_recipe(record: Any) -> Recipe:
    return Recipe(*members(record, RECIPE).values())


def write_setup(setup: Setup) -> Record:
    return {
        "target": setup.target,
        "features": list(setup.features),
        "weight": setup.weight,
        "held_out": setup.held_out,
        "held_out_seed": setup.seed,
        **asdict(setup.settings),
    }


def read_setup(record: Any) -> Setup:
    given = members(record, SETUP)
    return Setup(
        given["target"],
        tuple(texts(record, "features")),
        given["weight"],
        given["held_out"],
        given["held_out_seed"],
        Settings(**{name: given[name] for name in _SETTINGS}),
    )


def write_work(work: Work) -> Record:
    """All but the table."""
    return {
        "setup": write_setup(work.setup),
        "steps": [write_step(step) for step in work.steps],
        "node": work.selected,
    }


def read_work(
    record: Any, table: Table, recipe: Recipe | None, most: float, progress: Progress | None = None
) -> Work:
    """Replay a record on its table, unless that would take more than `most` effort."""
    setup, node = read_setup(get(record, "setup", dict)), get(record, "node", str)
    lines = texts(record, "steps")
    check_effort(len(lines), most)
    steps = [read_step(line) for line in lines]
    check_effort(effort(steps, setup), most)
    work = replace(Work.start(table, setup), recipe=recipe)
    for done, step in enumerate(steps):
        try:
            work = work.replay([step], _part(progress, done, len(steps)))
        except TreestepError as error:
            raise TreestepError(f"Step {done + 1:,} cannot be taken. {error}") from error
    return work.select(node)


def _part(progress: Progress | None, done: int, total: int) -> Progress | None:
    """Report that a step begins, and let it report on its own share of the whole."""
    if progress is None:
        return None
    progress(done / total)
    return lambda share: progress((done + share) / total)


def effort(steps: Sequence[Step], setup: Setup) -> int:
    """About how many passes over the table it takes to replay these steps."""

    def grows_fully(before: Step | None, step: Step) -> bool:
        # With a budget of leaves or pruning, even one best split is chosen from the whole tree.
        asks_for_best = isinstance(step, Split) and step.question is None
        first_level = isinstance(step, GrowLevel) and not isinstance(before, GrowLevel)
        looks_ahead = setup.settings.trims and (asks_for_best or first_level)
        return isinstance(step, GrowFully) or looks_ahead

    full = sum(map(grows_fully, [None, *steps], steps))
    return len(steps) + (_FULL_GROWTH - 1) * full


def check_effort(needed: int, most: float) -> None:
    if needed > most:
        raise TreestepError(
            f"It has too many steps to replay: the limit for this table is {int(most):,}, "
            f"and growing fully counts as {_FULL_GROWTH}."
        )
