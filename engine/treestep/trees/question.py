"""Step 2: what can be asked of a column.

At a node, these questions are the candidates:

- Numbers and dates: sort the values, and ask `x ≤ t` halfway between each two neighbours.
- Ranked levels: `x ≤ level`, for each level but the last.
- Other levels: `x in {…}`, for each way to deal the levels into two sets.
- With `multiway`, as in ID3 and C4.5, levels of either kind: one question, with a branch for each.
- A column with blanks: `x is missing` too.

So weights of 155, 180 and 190 give `weight ≤ 167.5` and `weight ≤ 185`. The search gets these lists
from `Listing`, as arrays, and only a candidate that is kept or shown becomes a `Question`.

A row's answer is the number of the branch that it takes, from 0, or else STAY or UNSEEN.
"""

from dataclasses import dataclass
from typing import Literal

from treestep.base.wording import isolated
from treestep.tables.columns.spelling import label
from treestep.trees.features import Value

ALL_SETS_UP_TO = 12  # levels at a node, which make 2,047 sets; more are lined up and cut

YES, NO = 0, 1  # left and right
STAY = -1  # a blank, under missing="skip": the row stays at the node
UNSEEN = -2  # a blank or a level that the node never met in training: goes to the largest child

Blanks = Literal["yes", "no", "stay"] | int
BLANKS: dict[Blanks | None, int] = {"yes": YES, "no": NO, "stay": STAY}


@dataclass(frozen=True)
class Question:
    """`feature ≤ at_most`, `feature in among`, or with neither, `feature is missing`.

    With `branches` it asks instead which of several sets of levels holds the value.

    A question that a tree gives back is complete. On ranked and multiple-choice columns, `among`
    holds the levels that answer yes and `others` those that answer no. `blanks` is the answer of a
    blank; with `branches`, a branch's number. Any other level, and a blank where `blanks` is None,
    goes to the largest child.
    """

    feature: str
    at_most: Value | None = None
    among: tuple[str, ...] = ()
    blanks: Blanks | None = None
    others: tuple[str, ...] = ()
    branches: tuple[tuple[str, ...], ...] = ()

    @property
    def n_branches(self) -> int:
        return len(self.branches) or 2

    @property
    def answers(self) -> tuple[str, ...]:
        """What each branch is called."""
        if not self.branches:
            return "yes", "no"
        names = (", ".join(map(label, levels)) for levels in self.branches)
        return tuple(name + " or missing" * (i == self.blanks) for i, name in enumerate(names))

    @property
    def sets(self) -> tuple[tuple[str, ...], ...]:
        """The levels that take each branch; none, unless it asks about levels."""
        return self.branches or ((self.among, self.others) if self.among else ())

    @property
    def is_movable(self) -> bool:
        """Whether a level could change sides, and leave a question that is new."""
        return not self.branches and len(self.among) + len(self.others) != 2

    @property
    def blank_answer(self) -> int:
        """`blanks`, as a row's answer."""
        if isinstance(self.blanks, int):
            return self.blanks if 0 <= self.blanks < self.n_branches else UNSEEN
        return YES if self.asks_if_missing else BLANKS.get(self.blanks, UNSEEN)

    @property
    def asks_if_missing(self) -> bool:
        return self.at_most is None and not self.among and not self.branches

    @property
    def test(self) -> str:
        """The question without its column's name."""
        if self.branches:
            return f"= {' | '.join(self.answers)}"
        if self.asks_if_missing:
            return "is missing"
        if self.at_most is not None:
            test = f"≤ {label(self.at_most)}"
        elif len(self.among) == 1:
            test = f"= {self.among[0]}"
        else:
            test = f"in {{{', '.join(map(label, self.among))}}}"
        return f"{test} or missing" if self.blanks == "yes" else test

    def __str__(self) -> str:
        return f"{isolated(self.feature)} {isolated(self.test)}"
