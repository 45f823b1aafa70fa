"""ID3, C4.5 and class weights in a user's work: steps, narration, links, files and pages."""

import json
from urllib.parse import parse_qsl

import pytest

from packs import words_in
from screens import tour
from treestep import Stop, TreestepError
from treestep.export import link, player, replay, saved
from treestep.session import choices, commentary
from treestep.session.steps import GrowFully, GrowLevel, Lay, Prune, Split
from treestep.session.work import Recipe, Work
from treestep.trees.reviews import next_to_go
from treestep.trees.structure import structure_of
from treestep.trees.survey import each_level

UNPRUNED = GrowFully(prune=False)


def example(key, algorithm="cart", **options):
    work = Work.example(Recipe(key))
    if algorithm != "cart":
        work = work.with_setup(choices.with_algorithm(work, algorithm))
    return work.with_setup(work.setup.with_settings(**options))


def said(work, step):
    return commentary.narrate(work, step, work.do(step))


def test_pruning_is_a_step_that_can_be_watched():
    start = example("iris", "c4.5")
    grown = start.do(UNPRUNED)
    step = Prune(next_to_go(grown.tree).path)
    assert said(grown, step) == (
        "Pruned “petal width ≤ 1.55”. It becomes a leaf: as grown, the branch made 1 training "
        "error, no fewer than a leaf."
    )
    one = grown.do(step)
    assert (one.selected, one.tree.node(one.selected).stop) == ("RLL", Stop.CONFIDENCE)
    done = one.do(Prune())
    assert structure_of(done.tree) == structure_of(start.do(GrowFully()).tree)
    assert (next_to_go(done.tree), done.do(Prune())) == (None, done)
    assert said(start, GrowFully()).startswith(
        "Made 6 splits. Pruning removed 2 splits, from 7 leaves to 5."
    )


def test_pruning_is_dropped_under_settings_without_it():
    work = example("iris", "c4.5").do(UNPRUNED).do(Prune())
    id3 = work.with_setup(choices.with_algorithm(work, "id3"))
    assert (id3.steps, id3.tree.train_score) == ((UNPRUNED,), 1)
    assert commentary.dropped(id3).startswith("Dropped the pruning, as these settings have no")


def test_a_split_is_told_by_what_chose_it():
    work = example("tennis", "c4.5")
    assert "the highest gain ratio wins" in commentary.introduce(work)
    assert said(work, Split("")).endswith("from 0.940 to 0.694, and its gain ratio is 0.156.")
    assert said(work, Split("", each_level(work.tree, "windy"))).endswith(
        "Growth passes it over: its gain, 0.048, is below the candidates' average, 0.119."
    )
    assert "each by its best gain ratio" in said(work.do(GrowLevel()), GrowLevel())


def test_what_only_classes_can_have_stays_behind():
    work = example("penguins", "c4.5", class_weight={"Gentoo": 3}).do(GrowFully())
    for target in "body mass", "sex":
        after = work.with_setup(*choices.with_target(work, target))
        assert after.tree.settings.class_weight is None
        assert after.tree.settings.multiway and after.tree.depth


WORKS = {
    "id3": lambda: example("penguins", "id3", missing="skip").do(GrowLevel()).do(GrowFully()),
    "c4.5": lambda: example("iris", "c4.5").do(UNPRUNED).do(Prune("RR")),
    "balanced": lambda: example("heart_counts", "id3", class_weight="balanced").do(GrowFully()),
    "weights": lambda: example("iris", class_weight={"setosa": 0.5}).do(GrowLevel()),
    "errors": lambda: example("moons", ccp_cost="errors").do(GrowFully()),
    "criterion": lambda: example("moons", criterion="misclassification").do(Split("")),
}


@pytest.mark.parametrize("name", WORKS)
def test_links_and_files_carry_it_in_version_3(name):
    work = WORKS[name]()
    query, file = dict(parse_qsl(link.dump(work), keep_blank_values=True)), saved.dump(work)
    assert (query["v"], json.loads(file)["version"]) == ("3", 3)
    for opened in link.load(query), saved.load(file):
        assert (opened.setup, opened.steps) == (work.setup, work.steps)
        assert hash(opened.setup) == hash(work.setup)
        assert structure_of(opened.tree) == structure_of(work.tree)
    laid = work.reset().do(Lay(structure_of(work.tree)))
    assert structure_of(saved.load(saved.dump(laid)).tree) == structure_of(work.tree)
    assert "Step 1 of" in words_in(player.of_work(work, rows=True, budget=20_000))


def test_cart_is_written_as_before():
    work = example("iris", criterion="entropy").do(GrowFully())
    assert link.dump(work) == "v=1&example=iris&criterion=entropy&steps=full"
    file = json.loads(saved.dump(work))
    assert (file["version"], list(file["setup"])[-1]) == (2, "ccp_alpha")


def test_a_typed_link_may_name_an_algorithm():
    query = {"example": "tennis", "algorithm": "id3", "steps": "full"}
    assert link.load(query).tree.n_leaves == 5
    assert link.load(query | {"multiway": "false"}).tree.n_leaves == 7
    assert link.load({"example": "mice", "algorithm": "cart"}).tree.data.regression
    for name, text in ("algorithm", "id4"), ("multiway", "1"), ("class_weight", "[1]"):
        with pytest.raises(TreestepError, match=name):
            link.load(query | {name: text})


def test_every_page_shows_it():
    work = example("tennis", "c4.5", min_cases=0, confidence=None, class_weight="balanced")
    work = work.do(Split("", each_level(work.tree, "temperature"))).do(GrowFully())
    empty = next(leaf for leaf in work.tree.leaves() if not leaf.summary.n_rows)
    tour(work.select(empty.path))
    assert "Split information" in words_in(replay.to_html(work))
