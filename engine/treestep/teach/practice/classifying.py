"""The question of where a row ends up."""

import random
from collections.abc import Iterator

import numpy as np

from treestep.base.arrays import Floats
from treestep.explain.phrases import prediction
from treestep.explain.route import Route, follow
from treestep.tables.columns.spelling import label
from treestep.teach.practice import givens
from treestep.teach.practice.exercise import LETTERS, ChoiceKey, Exercise, Option, Skill, UnfitError
from treestep.teach.practice.mistakes import Mistake
from treestep.trees.node import Node
from treestep.trees.question import NO, STAY, UNSEEN, YES
from treestep.trees.survey import answer_at

_LEVELS = 3  # shown below the first question


def classify(node: Node, turn: int) -> Exercise:
    """On the branch below the node, or for a leaf, on the branch that it belongs to."""
    tree, top = node.tree, node
    if tree.n_leaves == 1:
        raise UnfitError("Your tree asks no question yet.", "Split its root in Build.")
    if node.is_leaf:
        top = node.ancestors[:_LEVELS][-1]
    shown = list(_walk(top, top))
    asking = [n for n in shown if not _is_end(n, top)]
    x = _row(top, asking, random.Random(turn))
    route = _route(top, x)
    turns = route.turns[top.depth :][:_LEVELS]
    path = [route.end, *route.end.ancestors][::-1][: top.depth + _LEVELS + 1][-1].path

    columns = sorted({_column(n) for n in asking})
    stays = [n for n in asking if _answer(n, x) == STAY]
    ends = [n for n in shown if _is_end(n, top)] + stays
    if len(ends) > len(LETTERS):
        raise UnfitError(
            "This branch has too many leaves to choose from.", "Select a node further down."
        )
    slips = {m: _end(top, x, m) for m in (Mistake.STRICTLY_LESS, Mistake.BLANK_AS_NO)}
    slips = {m: end for m, end in slips.items() if end != path}  # the others do not arise
    if any(_is_yes_or_no(n) for n in asking if path.startswith(n.path)):
        slips[Mistake.SWAPPED_BRANCHES] = _end(top, x, Mistake.SWAPPED_BRANCHES)
    letters = {end.path: letter for end, letter in zip(ends, LETTERS, strict=False)}

    def option(end: Node) -> Option:
        place = f"Leaf {letters[end.path]}"
        if end in stays:
            place = f"It stays at {_where(end, top)}"
        shared = [n for n in asking if path.startswith(n.path) and end.path.startswith(n.path)]
        fork = givens.named(turns[len(shared) - 1].question)
        remark = "" if end.path == path else f"Look again at {fork}."
        mistakes = tuple(m for m, reached in slips.items() if reached == end.path)
        return Option(f"{place}: {prediction(end)}", end.path == path, mistakes, remark)

    features = [tree.data.features[column] for column in columns]
    cells = [
        givens.BLANK if np.isnan(value) else label(feature.decode(value))
        for feature, value in zip(features, x[columns], strict=True)
    ]
    notes = [f"This is the branch from depth {top.depth} down."] * bool(top.id)
    notes += ["It is cut short here."] * any(not n.is_leaf for n in ends if n not in stays)
    notes += map(givens.order_of, [] if tree.settings.multiway else features)
    notes += [_rule_for_blanks(n, top, x) for n in asking]
    key = ChoiceKey(tuple(map(option, ends)))
    steps = "".join(f"<li>{givens.safe(step)}</li>" for step in turns)
    return Exercise(
        Skill.CLASSIFY,
        f'<ul class="ts-outline">{_outline(top, top, letters)}</ul>'
        + givens.paragraph("The row to classify:")
        + givens.grid((f.name for f in features), [cells])
        + givens.paragraph(" ".join(filter(None, dict.fromkeys(notes)))),
        f"Where does the row end, and what is predicted for its “{tree.data.target}”?",
        key,
        f"Answer one question at a time with the row's own values. The first: {turns[0]}",
        f"<ol>{steps}</ol>",
    )


def _is_end(node: Node, top: Node) -> bool:
    return node.is_leaf or node.depth == top.depth + _LEVELS


def _walk(node: Node, top: Node) -> Iterator[Node]:
    yield node
    for child in () if _is_end(node, top) else node.children:
        yield from _walk(child, top)


def _where(node: Node, top: Node) -> str:
    """With the way there, as two branches can ask the same question."""
    way = ", ".join(n.reached_by for n in [node, *node.ancestors][::-1][top.depth + 1 :])
    return givens.named(node.question) + f" (after {way})" * bool(way)


def _outline(node: Node, top: Node, letters: dict[str, str]) -> str:
    edge = "" if node is top else f"<i>{givens.safe(node.reached_by)}</i> → "
    if _is_end(node, top):
        return f"<li>{edge}Leaf {letters[node.path]}: {givens.safe(prediction(node))}</li>"
    below = "".join(_outline(child, top, letters) for child in node.children)
    return f"<li>{edge}<b>{givens.safe(node.question)}?</b><ul>{below}</ul></li>"


def _row(top: Node, asking: list[Node], rng: random.Random) -> Floats:
    """A training row of the branch. One time in three it moves onto a threshold on its way."""
    data = top.tree.data
    x = data.values[:, top.rows[rng.randrange(len(top.rows))]].copy()
    path = _end(top, x, None)
    met = [n.question for n in asking if path.startswith(n.path) and n.question]
    met = [question for question in met if question.at_most is not None and not question.sets]
    if met and rng.randrange(3) == 0:
        at, moved = rng.choice(met), x.copy()
        moved[data.column(at.feature)] = data.feature(at.feature).threshold(at.at_most)
        # Off its own way the row may meet a level or a question that the outline does not settle.
        if _route(top, moved).path.startswith(_end(top, moved, None)):
            return moved
    return x


def _route(top: Node, x: Floats) -> Route:
    features = top.tree.data.features
    row = {f.name: None if np.isnan(v) else f.decode(v) for f, v in zip(features, x, strict=True)}
    return follow(top.tree, row)


def _column(node: Node) -> int:
    assert node.question is not None
    return node.tree.data.column(node.question.feature)


def _value(node: Node, x: Floats) -> float:
    return float(x[_column(node)])


def _answer(node: Node, x: Floats) -> int:
    """A branch, or STAY, as read from the outline: a level that is not named answers no."""
    value = _value(node, x)
    if (answer := answer_at(node, value)) != UNSEEN:
        return answer
    return NO if _is_yes_or_no(node) and not np.isnan(value) else node.unseen_branch


def _is_yes_or_no(node: Node) -> bool:
    return bool(node.question and not node.question.branches)


def _end(top: Node, x: Floats, slip: Mistake | None) -> str:
    """The path at which a student who makes this mistake ends."""
    node = top
    while not _is_end(node, top):
        answer, value = _answer(node, x), _value(node, x)
        own = slip if _is_yes_or_no(node) else None
        if own is Mistake.BLANK_AS_NO and np.isnan(value):
            answer = NO
        elif answer == STAY:
            break
        elif own is Mistake.STRICTLY_LESS and _is_at_threshold(node, value):
            answer = NO
        elif own is Mistake.SWAPPED_BRANCHES:
            answer = NO - answer
        node = node.children[answer]
    return node.path


def _is_at_threshold(node: Node, value: float) -> bool:
    question = node.question
    if question is None or np.isnan(value):
        return False
    return node.tree.data.feature(question.feature).decode(value) == question.at_most


def _rule_for_blanks(node: Node, top: Node, x: Floats) -> str:
    if not np.isnan(_value(node, x)) or not node.question or node.question.blank_answer == YES:
        return ""
    if (answer := _answer(node, x)) == STAY:
        return "Blanks are skipped: a row that cannot answer stays there and gets that prediction."
    return f"At {_where(node, top)} a blank answers {node.children[answer].reached_by}."
