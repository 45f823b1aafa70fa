"""Predicting a number's logarithm, or whether it is above a value."""

import json
import sqlite3
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

from routes import second_file
from screens import Screen, tour
from treestep import TableError, TreestepError, read_table
from treestep.export import link, saved
from treestep.export.python import to_python
from treestep.export.scikit import to_sklearn
from treestep.export.sql import to_sql
from treestep.session import choices
from treestep.session.drafts import Draft
from treestep.session.steps import GrowFully
from treestep.session.work import Recipe, Work
from treestep.trees.structure import structure_of

PRICES = b"x,price\n1,10\n2,20\n3,\n4,400\n5,800\n6,20.5\n"


def prices(choice, *args, content=PRICES):
    work = Work.start(read_table(content, target="price"))
    work = work.with_setup(choices.with_features(work, ["x"]))
    return work.with_setup(choice(work, *args)).do(GrowFully())


def example(key, **settings):
    work = Work.example(Recipe(key))
    return work.with_setup(work.setup.with_settings(**settings)).do(GrowFully())


def test_hitters_gives_the_books_tree():
    work = Work.example(Recipe("hitters"))
    work = work.with_setup(choices.with_features(work, ["Years", "Hits"])).do(GrowFully())
    alphas = work.tree.pruning_path()["alpha"].tolist()
    assert alphas[-3:] == pytest.approx([0.0392, 0.0902, 0.3502], abs=5e-5)
    tree = work.tree.prune(0.05)
    assert [str(tree.node(path).question) for path in ("", "R")] == ["Years ≤ 4.5", "Hits ≤ 117.5"]
    means = [leaf.prediction for leaf in tree.leaves()]
    assert means == pytest.approx([5.107, 5.998, 6.740], abs=5e-4)
    assert tree.data.target == "log(Salary)"


def test_carseats_has_the_books_classes_and_sales_is_no_feature():
    work = Work.example(Recipe("carseats"))
    assert choices.describe_target(work) == "“Sales above 8”: yes in 164 rows, no in 236."
    assert "Sales" not in [*work.tree.features, *choices.possible_features(work)]
    with pytest.raises(TableError, match="used twice"):
        work.with_setup(replace(work.setup, features=("Sales",)))


def test_a_blank_stays_blank_and_the_value_itself_is_not_above():
    tree = prices(choices.with_above, 20).tree
    assert tree.data.n_without_target == 1
    assert tree.predict(pd.DataFrame({"x": [1, 2, 4, 6]})).tolist() == ["no", "no", "yes", "yes"]


@pytest.mark.parametrize(("values", "first"), [("1 2 3 4", 2), ("1 5 5 5", 1), ("-1 0 9", 0)])
def test_the_first_value_parts_the_rows(values, first):
    rows = "".join(f"{x % 2},{value}\n" for x, value in enumerate(values.split()))
    assert prices(choices.with_above, content=f"x,price\n{rows}".encode()).setup.above == first


def test_zero_has_no_logarithm():
    with pytest.raises(TableError, match="“price” is 0 or less in 2 rows: row 7 has 0"):
        prices(choices.with_log, content=PRICES + b"7,0\n8,-1\n")


def test_a_column_of_the_same_name_is_left_alone():
    work = Work.start(read_table(b"log(price),price\n7,1.5\n3,2.5\n9,4.5\n", target="price"))
    tree = work.with_setup(choices.with_log(work)).tree
    assert tree.data.values.tolist() == [[7, 3, 9]]
    assert tree.data.y == pytest.approx(np.log([1.5, 2.5, 4.5]))


def test_a_second_table_is_scored_by_its_raw_column():
    rows = b"x,price\n1,12\n4,300\n5,900\n2,0\n2,\n"
    work = prices(choices.with_log)
    r2 = r2_score(np.log([12, 300, 900]), np.log([10, 400, 800]))
    score = second_file(work.tree, work.table, rows).score
    assert f"{r2:.3f} on the 3 rows with “log(price)”" in score
    work = prices(choices.with_above, 500)
    assert second_file(work.tree, work.table, rows + b"5,7\n").score.startswith("80.0% right")


@pytest.mark.parametrize("key", ["hitters", "carseats"])
def test_exported_code_predicts_the_same(key):
    work = example(key, max_depth=1)
    tree, frame = work.tree, work.table.frame
    ran = {"frame": frame}
    exec(to_sklearn(tree) + to_python(tree), ran)
    assert list(ran["y"]) == pytest.approx(tree.data.frame[tree.data.target].tolist())
    expected = pytest.approx(tree.predict(frame).tolist())
    assert [ran["predict"](row) for row in frame.to_dict("records")] == expected
    database = sqlite3.connect(":memory:")
    frame.to_sql("data", database, index=False)
    assert pd.read_sql(to_sql(tree), database)[f"predicted {tree.data.target}"].tolist() == expected
    database.close()


@pytest.mark.parametrize("key", ["hitters", "carseats", "mice"])
def test_links_and_saved_files_keep_each_choice(key):
    start = example(key, max_depth=2)
    other = start.setup.features[0]
    for work in (
        start.with_setup(choices.with_task(start, True)),
        start.with_setup(choices.with_above(start, 9.25)),
        moved := start.with_setup(*choices.with_target(start, other)),
        moved.with_setup(choices.with_log(moved)),
    ):
        file = saved.dump(work)
        assert json.loads(file)["version"] == (3 if work.setup.derived else 2)
        for back in saved.load(file), link.load(dict(parse_qsl(link.dump(work), True))):
            assert back.setup == work.setup
            assert structure_of(back.tree) == structure_of(work.tree)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("example=hitters&above=3", "not both"),
        ("example=iris&log=true", "does not hold numbers"),
        ("example=carseats&above=high", "“above” is missing or damaged"),
    ],
)
def test_a_link_that_makes_no_sense_is_refused(query, cause):
    with pytest.raises(TreestepError, match=cause):
        link.load(dict(parse_qsl(query)))


def test_it_follows_edits_and_other_readings():
    work = prices(choices.with_log)
    draft = Draft.of(work.table).with_name(1, "cost")
    after, said = draft.with_cells(draft.cells.replace("800", "1000")).used_in(work)
    assert (after.tree.data.target, after.tree.features) == ("log(cost)", ["x"])
    assert after.tree.data.y.max() == pytest.approx(np.log(1000))
    assert "target" not in said
    with pytest.raises(TableError, match="row 5 has 0"):
        draft.with_cells(draft.cells.replace("800", "0")).used_in(work)

    def reread(**kinds):
        return work.with_setup(*choices.with_table(work, work.table.with_kinds(kinds))).tree.data

    assert reread(x="category").target == "log(price)"
    assert reread(price="category").target == "price"


def test_prices_and_class_weights_carry_over_only_where_they_mean_the_same():
    work = example("hitters", ccp_alpha=0.05)
    assert choices.with_task(work, True).settings.ccp_alpha == 0
    work = example("carseats", class_weight={"yes": 2.0}, max_depth=1)
    assert choices.with_above(work, 10).settings.class_weight == {"yes": 2}
    assert choices.with_above(work, 99).settings.class_weight is None


def test_data_offers_both_and_undo_takes_them_back():
    screen = Screen(Work.example(Recipe("mice")))
    screen.go_to("Data")
    screen.choose("button_group", "Predict it as", "Log")
    screen.choose("button_group", "Predict it as", "Above")
    screen._send(id=screen.all("number_input", "Above")[0].id, double_value=7.5)
    history = screen.visit.history
    assert history.present.tree.data.target == "size above 7.5"
    assert history.back().back().present.tree.data.target == "log(size)"


@pytest.mark.parametrize("choice", [choices.with_log, choices.with_above])
def test_every_page_shows_it(choice):
    tour(prices(choice))
