"""C4.5's pruning worked out as on a blackboard, and told in a sentence."""

from itertools import islice

from treestep.base.wording import apart, clipped, count, counted, number
from treestep.explain import phrases
from treestep.explain.arithmetic import Line, rounded
from treestep.trees.estimates import MARGIN, upper_bound, z_for
from treestep.trees.node import Node
from treestep.trees.reviews import Charge, Review, estimated, review, reviews
from treestep.trees.tree import Tree

MOST_REVIEWS = 200  # in one text


def formula(tree: Tree) -> str:
    """What U stands for in the lines."""
    confidence = tree.settings.confidence or 0.25
    return (
        f"At confidence {confidence:g}, z = {z_for(confidence):.4f}. With f = (e + 0.5)/n, the "
        "upper bound on a leaf's error rate is "
        "U(f) = (f + z²/2n + z √(f(1 − f)/n + z²/4n²)) / (1 + z²/n)."
    )


def charge_line(tree: Tree, name: str, charge: Charge) -> Line:
    """The estimated errors of a leaf, or of a branch that has been judged and stands."""
    n, errors, result = count(charge.n), charge.errors, number(charge.estimate)
    if errors is None:
        return Line(f"{name} (a branch that stands)", "", result)
    if not charge.n:
        return Line(f"{name} (no rows)", "", result)
    name = f"{name} ({counted(charge.n, phrases.row(tree))}, {counted(errors, 'error')})"
    confidence = tree.settings.confidence or 0.25
    if not errors:
        return Line(name, f"{n} × (1 − {confidence:g}^(1/{n}))", result)
    if errors + 0.5 >= charge.n:
        return Line(name, "all of them", result)
    bound = float(upper_bound((errors + 0.5) / charge.n, charge.n, z_for(confidence)))
    (shown,) = rounded([bound], lambda bound: charge.n * bound, 3)
    return Line(name, f"{n} × U({count(errors + 0.5)}/{n}) = {n} × {shown}", result)


def review_lines(found: Review) -> list[Line]:
    """Each child, their sum, and the leaf that would take their place."""
    tree, question = found.node.tree, found.node.question
    assert question is not None
    titles = question.answers if question.branches else map(str.title, question.answers)
    parts = list(zip(titles, found.children, strict=True))
    parts += [("Blanks that stay", found.staying)] if found.staying else []
    terms = rounded([charge.estimate for _, charge in parts], lambda *terms: sum(terms), 3)
    return [
        *(charge_line(tree, title, charge) for title, charge in parts),
        Line("As a branch", " + ".join(terms), number(found.as_branch)),
        charge_line(tree, "As a leaf", found.as_leaf),
    ]


def ruling(found: Review) -> str:
    """What becomes of the split, and why."""
    if not found.mends:
        errors = counted(found.grown_errors, "training error")
        return f"It becomes a leaf: as grown, the branch made {errors}, no fewer than a leaf."
    leaf, branch, _ = apart(found.as_leaf.estimate, found.as_branch, found.as_branch + MARGIN)
    outcome, compared = ("stands", "over") if found.stands else ("becomes a leaf", "at most")
    return (
        f"It {outcome}: a leaf's estimated errors, {leaf}, are {compared} the branch's {branch} "
        f"plus {MARGIN}."
    )


def as_text(tree: Tree, path: str = "") -> str:
    """Every split from `path` down, in the order in which they are judged."""
    top, blocks = tree.node(path), []
    for found in islice(reviews(tree, path), MOST_REVIEWS):
        node = found.node
        heading = f"{node.question}? At {f'node {node.path}' if node.id else 'the root'}:"
        blocks.append("\n  ".join([heading, *map(str, review_lines(found)), ruling(found)]))
    if (more := top.n_nodes - top.n_leaves - len(blocks)) > 0:
        blocks.append(f"And {counted(more, 'more split')}. Give a path to see another branch.")
    return "\n".join([formula(tree), *blocks]) if blocks else "A leaf has nothing to prune."


def tell_next(node: Node) -> str:
    """Of the split that pruning removes next."""
    return f"“{clipped(str(node.question), 80)}” is the next to go. Prune again to remove it."


def tell_pruning(before: Node, after: Node) -> str:
    """What pruning did to the branch at a node."""
    gone = (before.n_nodes - before.n_leaves) - (after.n_nodes - after.n_leaves)
    if not gone:
        return "Pruning removes nothing: every branch promises fewer errors than a leaf."
    if gone == 1 and after.is_leaf:
        return f"Pruned “{clipped(str(before.question), 80)}”. {ruling(review(before))}"
    was, now = apart(*(estimated(node.tree, node.path) for node in (before, after)))
    return (
        f"Pruning removed {counted(gone, 'split')}, from {before.n_leaves:,} leaves to "
        f"{after.n_leaves:,}. Their estimated errors went from {was} to {now}."
    )
