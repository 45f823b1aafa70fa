"""Steps that are done on the stage: drag to the best cut, pick a leaf, prune the weakest link.

A task is plain data for task.js, and a reply for each thing that can be chosen.
"""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from treestep.base.wording import apart, counted, number
from treestep.draw import blackboard, stage
from treestep.draw.stage.candidates import Ranking
from treestep.draw.stage.key import Plain
from treestep.draw.stage.reach import cuts_of, reach
from treestep.draw.stage.scene import Look, Scene
from treestep.draw.stage.tree import picture, shown
from treestep.explain import arithmetic, weakest_link
from treestep.explain.arithmetic import Line
from treestep.teach.lessons.facts import Facts
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node


class Pick(NamedTuple):
    """A cut or a node. The `reply` is for a wrong one."""

    say: str
    right: bool
    reply: str


class Task(NamedTuple):
    plain: Plain
    picks: list[Pick]


@cache
def script() -> str:
    """It defines <ts-task>, which needs the stage's script before it."""
    return stage.joined([Path(__file__).with_name("task.js")], "ts-task")


def cuts(facts: Facts) -> Plain:
    """Nothing is asked: the scene's cut can be dragged, over the curve of all their scores."""
    return {"scene": _cutting(facts)[0]}


def _cutting(facts: Facts) -> tuple[Plain, list[Candidate]]:
    """The scene with all that a drag brings up, less the ranking."""
    question = facts.split.question
    scene = Scene(facts.node.node, question.feature, Look())
    trials = cuts_of(scene)
    if len(trials) < 2:
        raise ValueError(f"There is no cut to drag along {question.feature!r}.")
    found: Plain = reach(scene, trials) | {"id": "", "previews": []}
    plain: Plain = scene.plain(question) | {"id": "", "token": "", "lines": [], "reach": found}
    for cut in plain["chosen"], *found["cuts"]:
        cut |= {"tags": [], "after": [], "remarks": []}
    return plain, trials


def _best_cut(facts: Facts) -> Task:
    """The cut starts at the worst place, and only its own score shows."""
    plain, trials = _cutting(facts)
    scores, found = [trial.weighted_impurity for trial in trials], plain["reach"]
    measure, walled = facts.settings.measure.name, [math.inf, *scores, math.inf]
    plain["chosen"] = found["cuts"][scores.index(max(scores))]
    found["curve"]["title"] = f"Weighted {measure} of your cut"
    for cut in found["cuts"]:
        cut["rank"] = "hidden"
    allowed = [trial.weighted_impurity for trial in trials if not trial.forbidden_by]

    def pick(place: int, trial: Candidate) -> Pick:
        own, say = scores[place], str(trial.question)
        if trial.forbidden_by:
            return Pick(say, False, f"The settings forbid “{say}”.")
        lower = sum(_beats(own, score) for score in allowed)
        reply = f"“{say}” scores {apart(own, min(allowed))[0]}, and {counted(lower, 'cut')} can "
        in_dip = own <= min(walled[place], walled[place + 2])
        dip = " This is the bottom of a dip, but not of the deepest." * in_dip
        return Pick(say, not lower, f"{reply}beat that.{dip}")

    picks = [pick(*pair) for pair in enumerate(trials)]
    return Task({"scene": plain, "prompt": "Drag the cut.", "button": "Check this cut"}, picks)


def _next_leaf(facts: Facts) -> Task:
    """The one whose best split removes most impurity from the tree, as `max_leaf_nodes` has it."""
    tree, measure = facts.tree, facts.settings.measure.name
    best = {leaf.id: leaf.ranking()[0] for leaf in tree.leaves() if not leaf.stop}
    lures: dict[str, Callable[[Candidate], float]] = {
        "Its gain is the highest, but few rows share in it.": lambda trial: trial.gain,
        "It is the most mixed, but that alone gains nothing.": lambda trial: trial.node.impurity,
        "It has the most rows, but they gain little.": lambda trial: trial.node.n,
    }

    def offer(node: Node) -> tuple[Plain, Pick | None]:
        if node.id not in best:
            why = "This leaf cannot be split." if node.is_leaf else "This node is split already."
            return {"note": blackboard.lines_html([], verdict=why)}, None
        trial = best[node.id]
        heading = f"{counted(node.summary.n, 'row')}. Best question: {trial.question}?"
        note = blackboard.lines_html([arithmetic.gain_line(trial)], heading)
        proposed = Ranking(node, every=False, gains=False, sklearn=False).worked([trial])[0]
        lure = next((say for say, by in lures.items() if max(best.values(), key=by) is trial), "")
        right = not any(_beats(other.improve, trial.improve) for other in best.values())
        reply = f"{_removed(trial)}, and another leaf removes more {measure}. {lure}"
        say = f"the leaf of {counted(node.summary.n, 'row')}"
        return {"note": note, "trial": proposed}, Pick(say, right, reply)

    return _on_tree(facts, offer, "Choose a leaf to see its best split.", "Split this leaf", 1)


def _removed(trial: Candidate) -> Line:
    n = trial.known.n
    [gain] = arithmetic.rounded([trial.gain], lambda gain: n * gain, 4, 2)
    return Line("Rows × gain", f"{n:,g} × {gain}", number(trial.improve, 2))


def _weakest_link(facts: Facts) -> Task:
    links = {link.node.id: link for link in facts.links}
    savings = {place: link.as_leaf - link.as_branch for place, link in links.items()}

    def offer(node: Node) -> tuple[Plain, Pick | None]:
        if node.is_leaf:
            return {"note": blackboard.lines_html([], verdict="A leaf has nothing to prune.")}, None
        link = links[node.id]
        *costs, alpha = weakest_link.lines(link)
        right = not any(_beats(link.alpha, other.alpha) for other in links.values())
        least = savings[node.id] == min(savings.values())
        lure = "It saves the least, but α is the saving for each added leaf." * least
        say = f"“{node.question}”, on {counted(node.summary.n, 'row')}"
        note = blackboard.lines_html(costs, f"The branch from “{node.question}”")
        return {"note": note}, Pick(say, right, f"Here {alpha}, and another's is lower. {lure}")

    return _on_tree(facts, offer, "Choose a split to see its costs.", "Prune this branch", 0)


def _on_tree(
    facts: Facts,
    offer: Callable[[Node], tuple[Plain, Pick | None]],
    prompt: str,
    button: str,
    spare_rows: int,
) -> Task:
    """Each node has a `note`, and those that can be chosen have their `place` among the picks."""
    nodes, picks = [], list[Pick]()
    for plain, pick in map(offer, shown(facts.tree, None)):
        nodes.append(plain | {"place": len(picks) if pick else None})
        picks += [pick] if pick else []
    tree = picture(facts.tree) | {"rows": facts.tree.depth + 1 + spare_rows}
    words = {"prompt": prompt, "chosen": "Or choose another to compare.", "button": button}
    return Task({"tree": tree, "nodes": nodes, **words}, picks)


def _beats(more: float, less: float) -> bool:
    return more > less and not math.isclose(more, less, abs_tol=1e-12)


_TASKS = {"cut": _best_cut, "leaf": _next_leaf, "link": _weakest_link}


def task(name: str, facts: Facts) -> Task:
    if name not in _TASKS:
        raise ValueError(f"`stage` is one of {', '.join(_TASKS)}, and not {name!r}.")
    found = _TASKS[name](facts)
    if not any(pick.right for pick in found.picks):
        raise ValueError(f"The scene has no {name} to choose.")
    return found
