"""What a user has: a table, settings, the steps taken and the selected node.

Undo, links, saved files and lessons are all a `Work`, or steps replayed on one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from typing import Any

from treestep.base.errors import TableError, TreestepError
from treestep.base.progress import Progress
from treestep.examples import EXAMPLES, load_example
from treestep.tables import Table, roles
from treestep.tables.options import Declared
from treestep.trees.criterion import usual_criterion
from treestep.trees.question import Question
from treestep.trees.settings import Settings
from treestep.trees.survey import deepest_on, open_leaves
from treestep.trees.tree import Tree


@dataclass(frozen=True)
class Split:
    path: str
    question: Question | None = None  # None for the node's best


@dataclass(frozen=True)
class Collapse:
    path: str


@dataclass(frozen=True)
class GrowLevel:
    pass


@dataclass(frozen=True)
class GrowFully:
    pass


Step = Split | Collapse | GrowLevel | GrowFully


def take(tree: Tree, step: Step, progress: Progress | None = None) -> Tree:
    match step:
        case Split(path, question):
            return tree.split(path, question)
        case Collapse(path):
            return tree.collapse(path)
        case GrowLevel():
            return tree.grow_level()
        case GrowFully():
            return tree.grow(progress)


@dataclass(frozen=True)
class Recipe:
    """All that it takes to make an example table again."""

    key: str
    size: int | None = None
    noise: float | None = None
    seed: int = 0

    def table(self) -> Table:
        frame, example = load_example(**asdict(self)), EXAMPLES[self.key]
        return Table.from_frame(frame, example.title, example.target)

    def setup(self, table: Table) -> "Setup":
        example = EXAMPLES[self.key]
        features = [c for c in table.frame.columns if c not in (example.target, example.weight)]
        criterion = usual_criterion(example.regression).key
        settings = Settings(criterion, example.missing or "best_side")
        return Setup(example.target, tuple(features), example.weight, settings=settings)


@dataclass(frozen=True)
class Setup:
    """How a table becomes a root."""

    target: str
    features: tuple[str, ...]
    weight: str | None = None
    held_out: float = 0.0
    seed: int = 0
    settings: Settings = field(default_factory=Settings)

    @classmethod
    def proposed(cls, table: Table) -> "Setup":
        if table.target is None:
            raise TableError("No column of this table can be the target.")
        roles.need_features([*table.features, *table.left_out], table.left_out, table.target)
        criterion = usual_criterion(table.task() == "regression").key
        return cls(table.target, tuple(table.features), table.weight, settings=Settings(criterion))

    def with_settings(self, **options: Any) -> "Setup":
        return replace(self, settings=replace(self.settings, **options))

    def root(self, table: Table) -> Tree:
        return Tree(
            replace(
                table, reading=replace(table.reading, declared=Declared())
            ),  # no weight unasked
            self.target,
            self.features,
            weight=self.weight,
            held_out=self.held_out,
            seed=self.seed,
            **asdict(self.settings),
        )


@dataclass(frozen=True, eq=False)
class Work:
    table: Table
    recipe: Recipe | None  # None unless the table is an unchanged example
    setup: Setup
    tree: Tree  # what `steps` make of the root
    steps: tuple[Step, ...] = ()
    selected: str = ""

    @classmethod
    def start(cls, table: Table, setup: Setup | None = None) -> "Work":
        setup = setup or Setup.proposed(table)
        return cls(table, None, setup, setup.root(table))

    @classmethod
    def example(cls, recipe: Recipe, setup: Setup | None = None) -> "Work":
        table = recipe.table()
        return replace(cls.start(table, setup or recipe.setup(table)), recipe=recipe)

    @property
    def example_axes(self) -> tuple[str, str | None] | None:
        """The columns that show an example best, if it names any."""
        return EXAMPLES[self.recipe.key].axes if self.recipe else None

    def select(self, path: str) -> "Work":
        self.tree.node(path)
        return replace(self, selected=path)

    def do(self, step: Step, progress: Progress | None = None) -> "Work":
        """Take a step and select the leaf that comes next. A step that adds nothing is not kept."""
        done = self._after(step, progress)
        if done.tree.n_leaves == self.tree.n_leaves and not isinstance(step, Split):
            return self
        if isinstance(step, GrowFully):
            return done.select("")
        if isinstance(step, Collapse):
            return done.select(step.path)
        under = step.path if isinstance(step, Split) else ""
        return done.select(done._next_leaf(under))

    def replay(self, steps: Iterable[Step], progress: Progress | None = None) -> "Work":
        """Take all these steps, or raise at the first that cannot be taken."""
        work = self
        for step in steps:
            work = work._after(step, progress)
        return work

    def reset(self) -> "Work":
        return replace(self, tree=self.tree.restart(), steps=(), selected="")

    def with_setup(
        self, setup: Setup, table: Table | None = None, progress: Progress | None = None
    ) -> "Work":
        """The same steps on another setup, or on a changed table, less those that no longer fit."""
        only_settings = replace(setup, settings=self.setup.settings) == self.setup
        same_task = setup.settings.regression == self.setup.settings.regression
        if table is None and only_settings and same_task:
            tree = self.tree.restart(**asdict(setup.settings))
        else:
            tree = setup.root(table or self.table)
        same_rows = table is None or table.frame is self.table.frame
        work = Work(table or self.table, self.recipe if same_rows else None, setup, tree)
        for step in self.steps:
            try:
                work = work._after(step, progress)
            except TreestepError:
                continue
        return replace(work, selected=deepest_on(work.tree, self.selected).path)

    def renamed(self, names: Mapping[str, str]) -> "Work":
        """The steps under new names for their columns, ready for `with_setup`."""

        def renamed(step: Step) -> Step:
            if not (isinstance(step, Split) and step.question):
                return step
            feature = names.get(step.question.feature, "")  # a column that went has no name
            return Split(step.path, replace(step.question, feature=feature))

        return replace(self, steps=tuple(map(renamed, self.steps)))

    def _after(self, step: Step, progress: Progress | None) -> "Work":
        tree = take(self.tree, step, progress)
        selected = deepest_on(tree, self.selected).path
        return replace(self, tree=tree, steps=(*self.steps, step), selected=selected)

    def _next_leaf(self, under: str) -> str:
        """The first leaf from `under` on that can still be split, as the first lecture goes."""
        leaves = list(islice(open_leaves(self.tree), 200))
        leaves.sort(key=lambda leaf: (leaf.path < under, leaf.path))
        return next((leaf.path for leaf in leaves[:4] if leaf.stop is None), under)
