"""What a user has: a table, settings, a tree, the steps that led to it and the selected node.

The tree's questions are the truth. Its steps are its history, and take it to other settings.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from typing import Any

from treestep.base.errors import TableError
from treestep.base.progress import Progress
from treestep.examples import EXAMPLES, load_example
from treestep.session.steps import (
    Collapse,
    Dropped,
    GrowFully,
    Lay,
    Split,
    Step,
    carry_over,
    renamed,
    take,
)
from treestep.tables import Table, roles
from treestep.tables.derived import Derived
from treestep.tables.options import Declared
from treestep.trees.criterion import usual_criterion
from treestep.trees.settings import Settings
from treestep.trees.structure import structure_of
from treestep.trees.survey import best_leaf, deepest_on, open_leaves, promise_room
from treestep.trees.tree import Tree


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
        setup = Setup(example.target, tuple(features), example.weight, settings=settings)
        return replace(setup, log=example.log, above=example.above)


@dataclass(frozen=True)
class Setup:
    """How a table becomes a root."""

    target: str
    features: tuple[str, ...]
    weight: str | None = None
    held_out: float = 0.0
    seed: int = 0
    settings: Settings = field(default_factory=Settings)
    log: bool = False  # predict the target's logarithm
    above: float | None = None  # or whether it is above this
    rare_held_at: float = 0.0  # the share at which a link or a file holds out even a rare class
    whole_rows: bool = False  # as in `Tree`

    @classmethod
    def proposed(cls, table: Table) -> "Setup":
        if table.target is None:
            raise TableError("No column of this table can be the target.")
        roles.need_features([*table.features, *table.left_out], table.left_out, table.target)
        criterion = usual_criterion(table.task() == "regression").key
        return cls(table.target, tuple(table.features), table.weight, settings=Settings(criterion))

    @property
    def derived(self) -> Derived | None:
        if self.log and self.above is not None:
            raise TableError("A tree predicts a logarithm or what is above a value, not both.")
        return Derived(self.target, self.above) if self.log or self.above is not None else None

    @property
    def predicted(self) -> str | Derived:
        return self.derived or self.target

    def with_settings(self, **options: Any) -> "Setup":
        return replace(self, settings=replace(self.settings, **options))

    def root(self, table: Table) -> Tree:
        unweighted = replace(table, reading=replace(table.reading, declared=Declared()))
        return Tree(
            unweighted,
            self.predicted,
            self.features,
            weight=self.weight,
            held_out=self.held_out,
            seed=self.seed,
            hold_out_rare=self.held_out == self.rare_held_at,
            whole_rows=self.whole_rows,
            **asdict(self.settings),
        )


@dataclass(frozen=True)
class Display:
    """How the user looked at a tree. It travels with a saved file."""

    sklearn_labels: bool = False
    axes: tuple[str, str | None] | None = None


@dataclass(frozen=True, eq=False)
class Work:
    table: Table
    recipe: Recipe | None  # None unless the table is an unchanged example
    setup: Setup
    tree: Tree  # what `steps` make of the root
    steps: tuple[Step, ...] = ()
    selected: str = ""
    dropped: tuple[Dropped, ...] = ()  # by the change of setup or table that made this work
    display: Display = Display()

    @classmethod
    def start(cls, table: Table, setup: Setup | None = None) -> "Work":
        setup = setup or Setup.proposed(table)
        tree = setup.root(table)
        promise_room(tree, new=True)
        return cls(table.sharing(tree.data.frame), None, setup, tree)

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

    def do(self, step: Step, progress: Progress | None = None, best_first: bool = False) -> "Work":
        """Take a step and select the leaf that comes next. A step that adds nothing is not kept."""
        done = self._after(step, progress)
        same = done.tree.n_leaves == self.tree.n_leaves and not isinstance(step, Split | Lay)
        if same and self.tree.settings.confidence:  # pruning may take away as much as has grown
            same = structure_of(done.tree) == structure_of(self.tree)
        if same:
            return self
        if isinstance(step, GrowFully | Lay):
            return done.select("")
        if isinstance(step, Collapse):
            return done.select(step.path)
        return done.onward(step.path if isinstance(step, Split) else "", best_first)

    def onward(self, under: str = "", best_first: bool = False) -> "Work":
        """Select the leaf that gains most, or the first from `under` on that can still be split."""
        if best_first:
            return self.select(leaf.path if (leaf := best_leaf(self.tree)) else under)
        leaves = list(islice(open_leaves(self.tree), 200))
        leaves.sort(key=lambda leaf: (leaf.path < under, leaf.path))
        return self.select(next((leaf.path for leaf in leaves[:4] if leaf.stop is None), under))

    def replay(self, steps: Iterable[Step], progress: Progress | None = None) -> "Work":
        """Take all these steps, or raise at the first that cannot be taken."""
        work = self
        for step in steps:
            work = work._after(step, progress)
        return work

    def reset(self) -> "Work":
        return replace(self, tree=self.tree.restart(), steps=(), selected="", dropped=())

    def with_setup(
        self, setup: Setup, table: Table | None = None, progress: Progress | None = None
    ) -> "Work":
        """The same steps on another setup, or on a changed table, less those that no longer fit."""
        only_settings = replace(setup, settings=self.setup.settings) == self.setup
        same_task = setup.settings.regression == self.setup.settings.regression
        same_rows = table is None or table.frame is self.table.frame
        if table is None and only_settings and same_task:
            tree = self.tree.restart(**asdict(setup.settings))
        else:
            tree = setup.root(table or self.table)
            promise_room(tree, new=not same_rows)
            if table and not same_rows:
                table = table.sharing(tree.data.frame)
        steps: list[Step] = []
        dropped: list[Dropped] = []
        for step in self.steps:
            if isinstance(step, Lay) and step.search:  # it may have seen rows that are now held out
                dropped.append(Dropped(step, None))
                step = GrowFully()
            tree, taken, lost = carry_over(tree, step, progress)
            steps, dropped = steps + taken, dropped + lost
        return Work(
            table or self.table,
            self.recipe if same_rows else None,
            setup,
            tree,
            tuple(steps),
            deepest_on(tree, self.selected).path,
            tuple(dropped),
        )

    def holding(self, tree: Tree, progress: Progress | None = None) -> "Work":
        """With this very tree, which grew on the same rows, and with its features and settings.

        Steps that give it are better than the tree alone, as they follow later changes of settings.
        """
        setup = replace(self.setup, features=tuple(tree.features), settings=tree.settings)
        wanted, work = structure_of(tree), self.with_setup(setup, progress=progress)
        for steps in (), (GrowFully(),), (Lay(wanted, exact=True),):
            if structure_of(work.tree) != wanted:
                work = work.reset().replay(steps, progress)
        return replace(work, dropped=())

    def renamed(self, names: Mapping[str, str]) -> "Work":
        """The steps under new names for their columns, ready for `with_setup`."""
        return replace(self, steps=tuple(renamed(step, names) for step in self.steps))

    def _after(self, step: Step, progress: Progress | None) -> "Work":
        tree, step = take(self.tree, step, progress)
        selected = deepest_on(tree, self.selected).path
        return replace(self, tree=tree, steps=(*self.steps, step), selected=selected, dropped=())
