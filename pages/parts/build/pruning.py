"""C4.5's pruning, as steps that can be watched."""

from pages.parts.build.own import own
from pages.shared import state
from treestep.explain import estimates
from treestep.session.steps import GrowFully, Prune
from treestep.trees.reviews import next_to_go


@state.refusals()
def grow_fully() -> None:
    """Back then shows the tree as it was before pruning."""
    before = state.current()
    if not before.tree.settings.confidence:
        state.step(GrowFully())
        return
    state.step(GrowFully(prune=False))
    if next_to_go(state.current().tree) and not state.visit().refused:
        state.step(GrowFully(), before)
        state.say(f"{state.visit().said} Back shows the tree before pruning.")


@state.refusals()
def prune() -> None:
    """Show the case against the next split to go or, if that is showing, remove the split."""
    work = state.current()
    if (node := next_to_go(work.tree)) is None:
        state.step(Prune())  # which says why nothing goes
    elif own().estimates and work.selected == node.path:
        state.step(Prune(node.path))
    else:
        state.select(node.path)
        own().estimates = True
        state.say(estimates.tell_next(node))
