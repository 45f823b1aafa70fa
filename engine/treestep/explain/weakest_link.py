"""Cost-complexity pruning worked out as on a blackboard. `branches(tree)[0]` goes next."""

from treestep.base.wording import clipped, count, counted, number, series
from treestep.explain import phrases
from treestep.explain.arithmetic import Line, rounded
from treestep.trees.branch_costs import Branch, branches
from treestep.trees.node import Node
from treestep.trees.tree import Tree

FORMULA = "α = (cost as a leaf − cost as a branch) / (leaves − 1)"
_MOST_LEAVES = 4  # whose costs are written out


def lines(branch: Branch) -> list[Line]:
    """Its cost as a leaf, its cost as it stands, and the price at which the two are even."""
    node, added = branch.node, branch.n_leaves - 1
    total = node.tree.node().summary.n
    costs = branch.as_leaf, branch.as_branch
    if branch.by_errors:
        terms = [f"{round(cost * total, 9):,.7g}/{round(total, 9):,.7g}" for cost in costs]
        as_leaf, as_branch = terms
    else:
        terms = rounded([*costs], lambda leaf, whole: (leaf - whole) / added, 4)
        as_leaf, as_branch = _weighted([node]), _weighted(_leaves(branch))
    return [
        Line("As a leaf", as_leaf, number(branch.as_leaf, 4)),
        Line(f"With its {branch.n_leaves:,} leaves", as_branch, number(branch.as_branch, 4)),
        Line("α", f"({' − '.join(terms)}) / ({branch.n_leaves:,} − 1)", number(branch.alpha, 4)),
    ]


def _leaves(branch: Branch) -> list[Node]:
    """None if they are many, or if skipped blanks stay above them."""
    if branch.n_leaves > _MOST_LEAVES:
        return []
    top = branch.node
    found = [node for node in top.tree.walk(top.path) if node.is_leaf and node.summary.n_rows]
    return found if sum(leaf.summary.n_rows for leaf in found) == top.summary.n_rows else []


def _weighted(nodes: list[Node]) -> str:
    """Each one's share of the table, times its impurity."""
    if not nodes:
        return ""
    total, sizes = nodes[0].tree.node().summary.n, [node.summary.n for node in nodes]

    def cost(*impurities: float) -> float:
        return float(sum(n / total * x for n, x in zip(sizes, impurities, strict=True)))

    shown = rounded([node.summary.impurity for node in nodes], cost, 3, 4)
    terms = [f"({count(n)}/{count(total)}) × {x}" for n, x in zip(sizes, shown, strict=True)]
    return series(terms, " + ")


def meaning(branch: Branch) -> str:
    """What the cost is."""
    if branch.by_errors:
        return "The cost is the share of all training rows that are misclassified."
    name = branch.node.tree.settings.measure.name
    return f"The cost is each leaf's {name}, times its share of all training rows."


def heading(branch: Branch) -> str:
    rows = counted(branch.node.summary.n, phrases.row(branch.node.tree))
    return f"The weakest link is “{clipped(str(branch.node.question), 60)}”, on {rows}."


def as_text(tree: Tree, cost: str | None = None) -> str:
    """The branch that pruning removes next."""
    if not (found := branches(tree, cost, 1)):
        return "A leaf has nothing to prune."
    return "\n  ".join([f"{heading(found[0])} {meaning(found[0])}", *map(str, lines(found[0]))])
