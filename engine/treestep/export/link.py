"""Work on an example table as the query of an address. What is as the example opens is left out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import urlencode

from msgspec import structs
from msgspec.structs import asdict

from treestep.base.errors import TreestepError
from treestep.base.progress import Progress
from treestep.session import format
from treestep.session.format import RecipeRecord, SetupRecord, WorkRecord, checked
from treestep.session.format_steps import join, split
from treestep.session.steps import Lay, Split, Step
from treestep.session.work import Recipe, Work
from treestep.tables import Table
from treestep.trees.criterion import CRITERIA, usual_criterion
from treestep.trees.settings import with_algorithm

R = TypeVar("R", RecipeRecord, SetupRecord)

VERSION = 3
_MEMBERS = *RecipeRecord.__struct_fields__, *SetupRecord.__struct_fields__
KEYS = ("v", *_MEMBERS, "algorithm", "steps", "node")
_TEXTS = ("example", "target", "weight", "criterion", "missing", "ccp_cost")
LONGEST = 4_000  # characters: common proxies refuse an address of twice this
_MOST_CELLS_VISITED = 2e8  # a link opens unasked, so it gets only seconds


def dump(work: Work) -> str:
    """The query, without its question mark."""
    if work.recipe is None:
        raise TreestepError("Your own table never goes into an address unasked.")
    record = format.write_work(work)
    given = asdict(format.write_recipe(work.recipe)) | asdict(record.setup)
    usual = asdict(format.write_recipe(Recipe(work.recipe.key)))
    usual |= asdict(_usual_setup(work.recipe, work.table, work.setup.target))
    # As text, because a limit of 1 is a row and a limit of 1.0 is all the rows.
    changed = {name: _write(x) for name, x in given.items() if _write(x) != _write(usual[name])}
    # Only a whole tree or a question of many branches needs version 2.
    version = 3 if format.needs_version_3(work) else 1 + any(map(_is_new, work.steps))
    query = {"v": str(version), "example": work.recipe.key} | changed
    if work.steps:
        query["steps"] = ",".join(record.steps)
    if work.selected:
        query["node"] = work.selected
    text = _text(query)
    if len(text) > LONGEST or format.effort(work.steps, work.setup) > _most_effort(work.table):
        raise TreestepError("This tree has too many steps for a link.")
    return text


def is_link(query: Mapping[str, str]) -> bool:
    return "v" in query or "example" in query


def load(query: Mapping[str, str], progress: Progress | None = None) -> Work:
    """Parameters that are not in `KEYS` belong to others, and are ignored."""
    query = {name: query[name] for name in KEYS if name in query}
    with format.opening("The link"):
        if any(text.encode(errors="replace").decode() != text for text in query.values()):
            raise TreestepError("It is damaged.")
        if len(_text(query)) > LONGEST:
            raise TreestepError(f"It is longer than the limit of {LONGEST:,} characters.")
        format.check_version(_read("v", query.get("v", "1")), VERSION)
        if not query.get("example"):
            raise format.damaged("example")
        recipe = format.read_recipe(_given(query, format.write_recipe(Recipe(""))))
        table = recipe.table()
        steps = query["steps"].split(",") if query.get("steps") else []
        usual = _usual_setup(recipe, table, query.get("target"))
        setup = _given(query, _with_algorithm(query, usual))
        record = WorkRecord(setup, steps, query.get("node", ""))
        work = format.read_work(record, table, recipe, _most_effort(table), progress)
        return replace(work, table=table.with_target(work.setup.target))


def _is_new(step: Step) -> bool:
    many = isinstance(step, Split) and step.question and step.question.branches
    return isinstance(step, Lay) or bool(many)


def _usual_setup(recipe: Recipe, table: Table, target: str | None) -> SetupRecord:
    """An example's `log` and `above` are for its own target only."""
    usual = format.write_setup(recipe.setup(table))
    return (
        usual if target in (None, usual.target) else structs.replace(usual, log=False, above=None)
    )


def _with_algorithm(query: Mapping[str, str], usual: SetupRecord) -> SetupRecord:
    """A shorthand for links that are typed."""
    if "algorithm" not in query:
        return usual
    options = with_algorithm({name: query.get(name) for name in ("algorithm", "criterion")})
    carts = usual_criterion(CRITERIA[usual.criterion].numeric).key
    return structs.replace(usual, **options | {"criterion": options["criterion"] or carts})


def _most_effort(table: Table) -> float:
    return _MOST_CELLS_VISITED / table.frame.size


def _text(query: Mapping[str, str]) -> str:
    return urlencode(query, safe=":,;")


def _write(value: Any) -> str:
    if isinstance(value, list):
        return join(value, ",")
    if isinstance(value, bool | dict):
        return format.to_json(value).decode()
    return "" if value is None else str(value)


def _given(query: Mapping[str, str], usual: R) -> R:
    plain = asdict(usual)
    return checked(plain | {k: _read(k, query[k]) for k in plain if k in query}, type(usual))


def _read(name: str, text: str) -> Any:
    if name == "features":
        return split(text, ",") if text else []
    if not text or name in _TEXTS or (name, text) == ("class_weight", "balanced"):
        return text or None
    try:
        return format.from_json(text)
    except TreestepError:
        raise format.damaged(name) from None
