"""Steps, changes of settings, undo and the sentences about them."""

from dataclasses import replace
from importlib import import_module

import pytest

from screens import Screen
from treestep import Question
from treestep.explain.narration import status, verdict
from treestep.session import commentary, history
from treestep.session.commentary import narrate, narrate_change
from treestep.session.history import History
from treestep.session.steps import Collapse, GrowFully, GrowLevel, Split
from treestep.session.work import Recipe, Work

ISLAND = Question("island", among=("Dream",))


@pytest.fixture(scope="module")
def penguins():
    return Work.example(Recipe("penguins"))


def questions(work):
    return [node.question for node in work.tree.walk()]


def test_splitting_again_and_again_walks_through_the_whole_tree():
    work = start = Work.example(Recipe("heart"))
    order = []
    while work.tree.node(work.selected).is_leaf:
        order.append(work.selected)
        work = work.do(Split(work.selected))
    assert order == ["", "L", "LL", "LR", "R", "RL", "RR"]
    assert questions(work) == questions(start.do(GrowFully()))


def test_a_step_that_adds_nothing_is_not_kept_and_says_why():
    work = Work.example(Recipe("xor4"))
    assert work.do(GrowLevel()) is work
    assert "no split lowers its Gini" in narrate(work, GrowLevel(), work)


def test_new_settings_replay_the_steps_and_announce_any_that_are_lost(penguins):
    work = penguins.replay(
        [Split("", ISLAND), GrowLevel(), Split("LL", Question("body mass", 3500))]
    )
    entropy = work.with_setup(work.setup.with_settings(criterion="entropy"))
    assert (entropy.steps, entropy.recipe) == (work.steps, work.recipe)
    assert entropy.tree.node().question.among == ("Dream",)

    shallow = work.select("LLR").with_setup(work.setup.with_settings(max_depth=2))
    assert (shallow.steps, shallow.selected) == (work.steps[:2], "LL")
    assert "Dropped the split by “body mass ≤ 3500”" in narrate_change(work, shallow)

    fewer = work.with_setup(replace(work.setup, features=("sex",)))
    assert fewer.steps == (GrowLevel(),)


def test_back_and_forward(penguins):
    one = penguins.do(GrowLevel())
    two = one.do(Collapse(""))
    past = History(penguins).then(one).then(two)
    assert past.back().present is one
    assert past.back().back().back().forward().forward().present is two
    assert not past.back().then(penguins).future


def test_back_without_a_past_replays_the_earlier_steps(penguins):
    one = penguins.do(GrowLevel())
    opened = History(one.do(GrowFully()))
    assert questions(opened.back().present) == questions(one)
    assert not opened.back().back().can_go_back


def test_history_is_bounded_by_count_and_by_memory(penguins, monkeypatch):
    past = History(penguins)
    for _ in range(history.MOST_ENTRIES + 20):
        past = past.then(penguins)
    assert len(past.past) == history.MOST_ENTRIES
    monkeypatch.setattr(history, "MOST_BYTES", 1)
    assert len(past.then(penguins).past) == 1


@pytest.mark.parametrize(
    ("step", "sentence"),
    [
        (Split(""), "the best candidate: Gini falls from 0.636 to 0.306"),
        (Split("", ISLAND), "by hand: Gini falls from 0.636 to 0.493"),
        (GrowFully(), "All 15 leaves are pure"),
    ],
)
def test_a_step_is_narrated(penguins, step, sentence):
    assert sentence in narrate(penguins, step, penguins.do(step))


def test_leaves_and_scores_are_put_in_words(penguins):
    work = penguins.with_setup(replace(penguins.setup.with_settings(max_depth=1), held_out=0.25))
    tree = work.do(GrowFully()).tree
    assert "max_depth = 1" in verdict(tree.node("L"))
    assert verdict(tree.node()) == ""
    assert status(tree) == (
        f"depth 1 · 2 leaves · {tree.train_score:.1%} of training rows right"
        f" · {tree.held_out_score:.1%} of held-out rows right"
    )


def test_steps_that_came_with_a_link_are_redone_as_they_were_first_done(penguins):
    one = penguins.do(Split("")).select("R")
    two = one.do(Split("R"))
    opened = History(penguins).then(Work.example(Recipe("iris"))).then(two)
    back = opened.unstep()
    assert back.present.selected == "R" and back.past == opened.past
    assert back.forward().change.said == commentary.narrate(one, Split("R"), two)
    root = back.unstep()
    assert root.unstep() is root
    assert root.back().present.table.name == "Iris"
    assert root.forward().present.selected == "R"


def test_a_split_by_hand_is_renamed_in_full(penguins):
    (step,) = penguins.do(Split("", ISLAND)).renamed({"island": "home"}).steps
    assert step.question.feature == step.asked.feature == "home"


def test_only_an_examples_scenes_are_shared_between_visitors():
    example = Work.example(Recipe("moons", size=5000, seed=77))
    Screen(example).go_to("Build")
    shared = import_module("pages.parts.build.stage")._shared
    before = shared.cache_info()
    for work in Work.example(example.recipe), Work.start(example.table):
        Screen(work).go_to("Build")
    after = shared.cache_info()
    assert (after.hits, after.misses) == (before.hits + 1, before.misses)
