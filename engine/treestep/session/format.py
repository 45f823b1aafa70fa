"""The format that links, saved files and the browser's storage share.

Every later release must read what this one writes, so the names here are spelled out and do not
follow the dataclasses. docs/format.md describes them. Reading trusts nothing and runs nothing.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.base.wording import clipped, quoted
from treestep.session.format_steps import read_step, write_step
from treestep.session.steps import GrowFully, GrowLevel, Lay, Prune, Split, Step
from treestep.session.work import Recipe, Setup, Work
from treestep.tables import Table
from treestep.trees.sampling import never_held
from treestep.trees.settings import Settings
from treestep.trees.survey import has_empty_leaf

T = TypeVar("T")

_FULL_GROWTH = 30  # costs about as much as this many levels


class RecipeRecord(Struct):
    example: str
    size: int | None
    noise: int | float | None
    seed: int


class SetupRecord(Struct, omit_defaults=True):
    """Members with a default came with version 3, and are written only if they differ."""

    target: str
    features: list[str]
    weight: str | None
    held_out: int | float
    held_out_seed: int
    criterion: str
    missing: str
    max_depth: int | None
    min_samples_split: int | float
    min_samples_leaf: int | float
    min_weight_fraction_leaf: int | float
    min_impurity_decrease: int | float
    max_leaf_nodes: int | None
    ccp_alpha: int | float
    ccp_cost: str = "impurity"
    class_weight: str | dict[str, float] | None = None
    multiway: bool = False
    min_cases: int | float = 0
    threshold_penalty: bool = False
    confidence: float | None = None
    log: bool = False
    above: float | None = None
    rare_stay: bool = False
    whole_rows: bool = False


class WorkRecord(Struct):
    """All but the table."""

    setup: SetupRecord
    steps: list[str]
    node: str


def fields_of(value: object, record: type[Struct]) -> dict[str, Any]:
    return {name: getattr(value, name) for name in record.__struct_fields__}


def to_json(record: object) -> bytes:
    plain = msgspec.to_builtins(record)
    text = json.dumps(plain, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode(errors="replace")


def from_json(data: bytes | str) -> Any:
    try:
        return msgspec.json.decode(data)
    except (ValueError, RecursionError):
        raise TreestepError("It is cut short, damaged or not JSON.") from None


def checked(plain: object, record: type[T]) -> T:
    """Plain values as a record, if they fit it."""
    try:
        return msgspec.convert(plain, record)
    except msgspec.ValidationError as error:
        raise TreestepError(f"It is damaged: {error}.") from None


@contextmanager
def opening(what: str) -> Iterator[None]:
    """Lead any refusal with what was being opened."""
    try:
        yield
    except TreestepError as error:
        raise TreestepError(f"{what} was not opened. {clipped(str(error), 300)}") from error


def damaged(name: str) -> TreestepError:
    return TreestepError(f"Its {quoted(name)} is missing or damaged.")


def check_version(version: object, newest: int) -> None:
    if type(version) is not int or version < 1:
        raise damaged("version")
    if version > newest:
        raise TreestepError("A newer Treestep made it. Update Treestep to open it.")


def needs_version_3(work: Work) -> bool:
    """Other work is written in an older version, so that older releases open it too."""
    record, usual = _setup_of(work), SetupRecord.__struct_defaults__
    return (
        msgspec.structs.astuple(record)[-len(usual) :] != usual
        or record.criterion in ("gain_ratio", "misclassification")
        or any(isinstance(step, Prune) or step == GrowFully(prune=False) for step in work.steps)
        or is_copy(work)
        or has_empty_leaf(work.tree)
    )


def is_copy(work: Work) -> bool:
    """Whether it holds another library's tree, which no steps of Treestep's would give."""
    return any(isinstance(step, Lay) and step.exact for step in work.steps)


def write_recipe(recipe: Recipe) -> RecipeRecord:
    return RecipeRecord(recipe.key, recipe.size, recipe.noise, recipe.seed)


def read_recipe(record: RecipeRecord) -> Recipe:
    return Recipe(record.example, record.size, record.noise, record.seed)


def write_setup(setup: Setup) -> SetupRecord:
    roles = setup.target, list(setup.features), setup.weight, setup.held_out, setup.seed
    more: dict[str, Any] = {"log": setup.log, "above": setup.above, "whole_rows": setup.whole_rows}
    return SetupRecord(*roles, **asdict(setup.settings) | more)


def read_setup(record: SetupRecord) -> Setup:
    target, features, weight, held_out, seed, *_ = msgspec.structs.astuple(record)
    settings = Settings(**{name: getattr(record, name) for name in asdict(Settings())})
    setup = Setup(target, tuple(features), weight, held_out, seed, settings)
    return replace(setup, log=record.log, above=record.above, whole_rows=record.whole_rows)


def _setup_of(work: Work) -> SetupRecord:
    """`rare_stay` is written only where it can matter."""
    stay = work.setup.held_out != work.setup.rare_held_at and _has_rare_class(work)
    return msgspec.structs.replace(write_setup(work.setup), rare_stay=stay)


def _has_rare_class(work: Work) -> bool:
    return bool(work.setup.held_out and never_held(work.tree.data))


def read_root(record: SetupRecord, table: Table, lender: Work | None = None) -> Work:
    """A `lender` is other work on that table, whose sorted columns may serve again."""
    setup = read_setup(record)
    root = lender.reset().with_setup(setup) if lender else Work.start(table, setup)
    if record.rare_stay or not _has_rare_class(root):
        return root
    return root.with_setup(replace(setup, rare_held_at=setup.held_out))


def write_work(work: Work) -> WorkRecord:
    return WorkRecord(_setup_of(work), [*map(write_step, work.steps)], work.selected)


def read_work(
    record: WorkRecord,
    table: Table,
    recipe: Recipe | None,
    most: float,
    progress: Progress | None = None,
    lender: Work | None = None,
) -> Work:
    """Replay a record on its table, unless that would take more than `most` effort."""
    setup = read_setup(record.setup)
    check_effort(len(record.steps), most)
    steps = [read_step(line) for line in record.steps]
    check_effort(effort(steps, setup), most)
    work = replace(read_root(record.setup, table, lender), recipe=recipe)
    for done, step in enumerate(steps):
        try:
            work = work.replay([step], _part(progress, done, len(steps)))
        except TreestepError as error:
            raise TreestepError(f"Step {done + 1:,} cannot be taken. {error}") from error
    return work.select(record.node)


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
        looks_ahead = setup.settings.looks_ahead and (asks_for_best or first_level)
        return isinstance(step, GrowFully | Lay) or looks_ahead

    full = sum(map(grows_fully, [None, *steps], steps))
    return len(steps) + (_FULL_GROWTH - 1) * full


def check_effort(needed: int, most: float) -> None:
    if needed > most:
        raise TreestepError(
            f"It has too many steps to replay: the limit for this table is {int(most):,}, "
            f"and growing fully counts as {_FULL_GROWTH}."
        )
