"""Whatever shows, keeps or hands over a tree means that very tree."""

import json
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

from packs import words_in
from routes import sklearn_script
from treestep import Question, TreestepError
from treestep.draw.stages import depth_stages, pruning_stages
from treestep.explain import narration
from treestep.export import link, replay, saved, scikit
from treestep.session import boundaries
from treestep.session.commentary import dropped, narrate, narrate_change
from treestep.session.sources import Source
from treestep.session.steps import Collapse, GrowFully, GrowLevel, Lay, Split
from treestep.session.work import Display, Recipe, Work
from treestep.tables import Table
from treestep.teach.experiments import rotation
from treestep.teach.lessons.lesson import lessons
from treestep.trees.structure import structure_of


def questions(tree):
    return [(str(node.question), node.summary.n_rows) for node in tree.walk()]


def followed(work):
    return link.load(dict(parse_qsl(link.dump(work), keep_blank_values=True)))


@pytest.fixture
def penguins():
    return Work.example(Recipe("penguins"))


@pytest.fixture
def by_hand(penguins):
    """“Split this node”, four times."""
    work = penguins
    for _ in range(4):
        work = work.do(Split(work.selected, work.tree.node(work.selected).ranking()[0].question))
    return work


def test_every_stage_goes_to_build_as_it_is_shown(by_hand):
    pair = ("bill length", "body mass")
    own = boundaries.setup_for(by_hand, pair, boundaries.OWN).root(by_hand.table).grow()
    for tree in by_hand.tree, own.top(4):
        for stage in *pruning_stages(tree), *depth_stages(tree):
            work = by_hand.holding(stage.tree)
            for kept in work, followed(work), saved.load(saved.dump(work)):
                assert questions(kept.tree) == questions(stage.tree)
            assert (work.tree.features, work.tree.options) == (tree.features, stage.tree.options)


@pytest.mark.parametrize("setting", boundaries.VARIED)
@pytest.mark.parametrize("scope", [boundaries.OWN, boundaries.BUILT])
def test_whatever_is_varied_build_gets_that_tree_and_opens_on_it(by_hand, scope, setting):
    pair = ("bill length", "body mass")

    def view_of(work):
        root = boundaries.root(work, boundaries.setup_for(work, pair, scope), scope)
        return boundaries.View(
            work.tree if scope == boundaries.BUILT else root, scope, *pair, work, setting
        )

    before = by_hand.with_setup(by_hand.setup.with_settings(max_depth=4))
    stages = view_of(before).stages()
    assert len({stage.tree.n_leaves for stage in stages}) > 1
    for stage in stages[1], stages[-1]:
        work = before.holding(stage.tree)
        assert questions(work.tree) == questions(followed(work).tree) == questions(stage.tree)
        assert work.tree.options == before.tree.options | {setting: stage.value}
        again = view_of(work).stages()
        assert questions(again[view_of(work).opening(again)].tree) == questions(stage.tree)


def test_a_pruned_tree_keeps_its_alpha_and_can_be_replayed(by_hand):
    (stage,) = (s for s in pruning_stages(by_hand.tree) if s.tree.n_leaves == 3)
    work = by_hand.holding(stage.tree)
    assert pruning_stages(work.tree)[0].value == stage.value > 0
    assert "v=2" in link.dump(work) and "v=1" in link.dump(by_hand)
    assert "3 leaves" in words_in(replay.to_html(work))
    shallow = work.with_setup(work.setup.with_settings(max_depth=1))
    assert shallow.tree.n_leaves == 2
    assert "max_depth = 1" in narrate_change(work, shallow)


@pytest.mark.parametrize("seed", range(12))
def test_a_split_by_hand_stays_with_its_rows_or_is_named(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, [2, 2, 4, 9], (120, 4)), columns=[*"abcd"])
    frame["y"] = np.where(rng.random(120) < 0.6, frame.a + frame.b, rng.integers(0, 3, 120))
    work = Work.start(Table.from_frame(frame)).replay([GrowLevel(), GrowLevel()])
    leaf = max(work.tree.leaves(), key=lambda node: node.summary.n)
    work = work.do(Split(leaf.path, Question("d", 3.25)))
    after = work.with_setup(work.setup.with_settings(criterion="entropy"))
    found = [node.rows.tolist() for node in after.tree.walk() if "3.25" in str(node.question)]
    named = "Dropped the split by “d ≤ 3.25”" in narrate_change(work, after)
    assert found == ([] if named else [leaf.rows.tolist()])


def test_a_node_is_found_under_the_same_questions_in_another_order():
    rows = [(a, b, x, "pqrs"[2 * a + b]) for a in (0, 1) for b in (0, 1) for x in (0, 1, 1)]
    frame = pd.DataFrame(rows, columns=[*"abxy"])
    frame.loc[3, "y"] = "p"
    work = Work.start(Table.from_frame(frame))
    a_first = work.replay([Split("", Question("a", 0.5)), Split("L", Question("b", 0.5))])
    step = a_first.do(Split("LR", Question("x", 0.5))).steps[-1]
    b_first = work.replay([Split("", Question("b", 0.5)), Split("R", Question("a", 0.5))])
    after = replace(b_first, steps=(*b_first.steps, step)).with_setup(work.setup)
    assert after.steps[-1] == Split("RL", Question("x", 0.5))


def test_splitting_an_inner_node_says_what_goes(by_hand):
    step = Split("", Question("body mass", 4000))
    assert "and the 3 splits below it" in narrate(by_hand, step, by_hand.do(step))


def test_a_lesson_carries_on_with_the_tree_in_its_picture():
    for step in lessons()["weaknesses"].steps:
        facts = step.showing(True)
        assert questions(facts.carried.tree) == questions(facts.pictured)
        assert facts.carried.tree.train_score == facts.pictured.train_score
    carried = [step.showing(True).carried for step in lessons()["weaknesses"].steps]
    assert carried[1].tree.train_score == 1
    assert (carried[3].tree.n_leaves > 2, len(carried[4].table.frame)) == (True, 39)


def test_the_sklearn_script_grows_a_tree_of_this_size(penguins):
    two_levels = penguins.replay([GrowLevel(), GrowLevel()])
    three_leaves = penguins.replay([Split(""), Split("L")])
    for work in two_levels, three_leaves:
        assert not scikit.caveat(work.tree)
        assert (
            sklearn_script(work.tree, work.table.frame)["model"].get_n_leaves()
            == work.tree.n_leaves
        )
    assert "max_depth" not in scikit.to_sklearn(penguins.do(GrowFully()).tree)
    odd = penguins.do(Split("", Question("body mass", 4000))).tree
    assert "No settings give this tree" in scikit.caveat(odd)
    assert "No settings give this tree" in scikit.to_sklearn(odd)


def test_xor_stops_for_want_of_a_gain():
    root = Work.example(Recipe("xor4")).tree
    assert "no split lowers" in narration.verdict(depth_stages(root.grow())[-1].tree.node())
    verdict = rotation.rotate(root, *root.features).verdict
    assert "no first split gains" in verdict and "1 leaf" not in verdict


def test_a_saved_file_opens_as_its_questions_whatever_its_steps_give(by_hand):
    work = replace(by_hand, display=Display(True, ("island", None)))
    record = json.loads(saved.dump(work))
    for steps in record["steps"], ["full"], ["split:LLLL"], ["later:kind"]:
        opened = saved.load(json.dumps(record | {"steps": steps}).encode())
        assert (questions(opened.tree), opened.display) == (questions(work.tree), work.display)
    for damaged in record["questions"][:-1], ["ask:wings:le:2", "leaf", "leaf"], ["nonsense"]:
        with pytest.raises(TreestepError, match="not opened"):
            saved.load(json.dumps(record | {"questions": damaged}).encode())


def test_a_history_too_long_to_replay_is_saved_as_its_tree(by_hand):
    work = replace(by_hand, steps=(GrowFully(), Collapse("")) * 1000 + by_hand.steps)
    parts = saved.dump_steps(work), saved.dump_table(work.table)
    for opened in saved.load(saved.dump(work)), saved.load_parts(*parts):
        assert [type(step) for step in opened.steps] == [Lay]
        assert questions(opened.tree) == questions(work.tree)


def test_a_question_of_many_branches_is_saved():
    levels = ["a,b", "c:d;e", "50%", None]
    work = Work.start(Table.from_frame(pd.DataFrame({"k": levels * 3, "y": [*"pqrq"] * 3})))
    work = work.do(Split("", Question("k", branches=tuple((level,) for level in levels[:3]))))
    opened = saved.load(saved.dump(work))
    assert structure_of(opened.tree) == structure_of(work.tree)
    assert (opened.tree.train_score, type(opened.steps[0])) == (1, Split)


def test_another_order_of_levels_does_not_move_rows_under_a_split_unsaid():
    source = Source("t", b"size,y\nsmall,a\nmedium,b\nlarge,b\nhuge,a\n")
    work = source.start().do(Split("", Question("size", "small")))
    for lowest, steps in (["small", "huge"], 1), (["huge"], 0):
        table = source.with_order("size", lowest, ["small", "medium", "large", "huge"]).read()
        after = work.with_setup(work.setup, table)
        assert len(after.steps) == steps
        assert ("“size ≤ small”" in dropped(after)) == (not steps)
