"""Questions on cost-complexity pruning: which link is the weakest, and at what price one goes."""

from math import isclose

from treestep.base.wording import count, counted, number
from treestep.draw import blackboard
from treestep.explain import weakest_link
from treestep.teach.judge import Result
from treestep.teach.practice import givens
from treestep.teach.practice.exercise import (
    ChoiceKey,
    Exercise,
    NumberKey,
    Option,
    Skill,
    UnfitError,
)
from treestep.teach.practice.mistakes import Mistake
from treestep.trees.branch_costs import Branch, branches
from treestep.trees.node import Node

MOST_LEAVES = 6
_HINT = (
    f"For the branch under a node, {weakest_link.FORMULA}. Its cost as a branch is the sum over "
    "its leaves."
)


def weakest(node: Node, turn: int) -> Exercise:
    """On the branch below the node, or for a leaf, below its parent."""
    tree = node.tree
    if tree.n_leaves == 1:
        raise UnfitError("Your tree has no branch to prune yet.", "Split its root in Build.")
    top = node.ancestors[0] if node.is_leaf else node
    if top.n_leaves > MOST_LEAVES:
        raise UnfitError(
            f"This branch has {top.n_leaves:,} leaves, too many to work by hand.",
            f"Choose a node with at most {MOST_LEAVES} below it.",
        )
    nodes = list(tree.walk(top.path))
    if sum(n.summary.n_rows for n in nodes if n.is_leaf) < top.summary.n_rows:
        raise UnfitError("Rows with blanks stay inside this branch.", "Choose one without them.")
    names = {n.id: f"Node {i}" for i, n in enumerate((n for n in nodes if not n.is_leaf), 1)}
    by_id = {b.node.id: b for b in branches(tree) if b.node.id in names}
    links = [by_id[i] for i in names]
    rows = counted(tree.node().summary.n, "training row")
    notes = [f"This is the branch from depth {top.depth} down."] * bool(top.id)
    notes += [f"The whole tree has {rows}.", weakest_link.meaning(links[0])]
    outline = _outline(top, top, names, links[0].by_errors)
    given = f'<ul class="ts-outline">{outline}</ul>{givens.paragraph(" ".join(notes))}'
    place = turn % (len(links) + (len(links) > 1)) - (len(links) > 1)
    return _which(given, links, names) if place < 0 else _price(given, links[place], names)


def _outline(node: Node, top: Node, names: dict[int, str], by_errors: bool) -> str:
    group, measure = node.summary, node.tree.settings.measure
    cost = f"{measure.name} {group.impurity:.5g}" + " bits" * measure.in_bits
    if by_errors:
        cost = counted(group.n - max(group.value), "error")
    edge = "" if node is top else f"<i>{givens.safe(node.reached_by)}</i> → "
    facts = f"{counted(group.n, 'row')}, {cost}"
    if node.is_leaf:
        return f"<li>{edge}Leaf: {facts}</li>"
    below = "".join(_outline(child, top, names, by_errors) for child in node.children)
    asks = f"<b>{names[node.id]}: {givens.safe(node.question)}?</b>"
    return f"<li>{edge}{asks} As a leaf: {facts}<ul>{below}</ul></li>"


def _by(link: Branch) -> str:
    return f"With {'errors' if link.by_errors else givens.measure(link.node)} as the cost"


def _which(given: str, links: list[Branch], names: dict[int, str]) -> Exercise:
    def at(alpha: float) -> list[bool]:
        return [isclose(link.alpha, alpha, rel_tol=1e-9) for link in links]

    alphas = [link.alpha for link in links]
    lowest = [all(child.is_leaf for child in link.node.children) for link in links]
    of_lowest = at(min(alpha for alpha, low in zip(alphas, lowest, strict=True) if low))
    right, strongest = at(min(alphas)), at(max(alphas))
    options = []
    for i, link in enumerate(links):
        mistakes = [Mistake.STRONGEST] * strongest[i]
        mistakes += [Mistake.LOWEST_ONLY] * (lowest[i] and of_lowest[i])
        said = f"Its α is {number(link.alpha, 4)}" + ", and another's is lower" * (not right[i])
        options.append(
            Option(names[link.node.id], right[i], () if right[i] else tuple(mistakes), f"{said}.")
        )
    working = (weakest_link.lines(link)[-1] for link in links)
    rows = (
        [option.text + " (weakest)" * option.right, f"{line.working} = {line.result}"]
        for option, line in zip(options, working, strict=True)
    )
    return Exercise(
        Skill.LINK,
        given,
        f"{_by(links[0])}, which node is the weakest link: the first that cost-complexity pruning "
        "makes a leaf?",
        ChoiceKey(tuple(options), close=sorted(alphas)[1] <= 1.05 * min(alphas)),
        f"{_HINT} The lowest α goes first.",
        givens.grid(["Branch", "α"], rows),
    )


def _price(given: str, link: Branch, names: dict[int, str]) -> Exercise:
    node, saved = link.node, link.as_leaf - link.as_branch
    total = node.tree.node().summary.n
    slips = {Mistake.BY_LEAVES: saved / link.n_leaves, Mistake.IN_ROWS: link.alpha * total}
    if link.n_leaves > 2:
        slips[Mistake.WHOLE_SAVING] = saved
    if node.id:
        slips[Mistake.OWN_ROWS] = link.alpha * total / node.summary.n
    return Exercise(
        Skill.LINK,
        given,
        f"{_by(link)}, at what price α for each leaf does the whole branch under "
        f"{names[node.id].lower()} just pay for the leaves that it adds?",
        NumberKey(Result(link.alpha), tuple((m, Result(x)) for m, x in slips.items() if saved)),
        f"{_HINT} Both costs are shares of all {count(total)} rows.",
        blackboard.lines_html(weakest_link.lines(link)),
    )
