"""The ranking, the scan and the replay, where questions have many branches or a ratio decides."""

import re

from packs import opened
from treestep import Tree
from treestep.draw.plane import caption
from treestep.draw.ranking import ranking_html
from treestep.draw.scan import scan_figure
from treestep.examples import load_example
from treestep.export import replay
from treestep.session.steps import GrowFully, Prune
from treestep.session.work import Recipe, Work
from treestep.trees.settings import ALGORITHMS


def cells(example, target, algorithm):
    root = Tree(load_example(example), target, algorithm=algorithm).node()
    return "|".join(filter(None, re.split(r"<[^>]*>", ranking_html(root, root.ranking()))))


def test_a_ranking_by_ratio_shows_its_terms_and_the_average_gain():
    text = cells("tennis", "play", "c4.5")
    assert "Rows by branch|Gain|Split information|Gain ratio" in text
    assert "4 / 5 / 5|0.247|1.577|0.156" in text and "needs|0.119" in text
    assert "Rows yes / no|Net gain" in cells("iris", "species", "c4.5")
    assert "4 / 5 / 5|0.2467" in cells("tennis", "play", "id3")


def test_a_branch_for_each_level_has_no_thresholds_to_scan():
    root = Tree(load_example("tennis"), "play", algorithm="id3").node()
    for candidate in root.ranking():
        assert "its own branch" in caption(scan_figure(root, candidate.question))


def test_a_replay_works_out_each_split_that_pruning_removes():
    work = Work.example(Recipe("iris"))
    work = work.with_setup(work.setup.with_settings(**ALGORITHMS["c4.5"]))
    html = replay.to_html(work.do(GrowFully(prune=False)).do(Prune()))
    last = opened(html)["steps"][-1]
    leaves = [node["path"] for node in last["picture"]["nodes"] if node["leaf"]]
    reviews = [review for path in leaves if (review := last["scenes"][path]["review"])]
    assert last["estimates"] and len(reviews) == 2
    assert "As a leaf (46 rows, 1 error)" in str(reviews)
