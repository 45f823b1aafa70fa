import numpy as np
import pandas as pd
import pytest

from treestep.base.errors import TableError
from treestep.session import choices
from treestep.session.sources import Source
from treestep.session.steps import GrowFully, Split
from treestep.session.work import Recipe, Work
from treestep.tables import Table, read_table

CSV = b"""id,age,size,count,smokes,class
11,21.5,1,3,no,a
12,35.5,2,1,yes,b
13,47.5,1,2,no,a
14,52.5,3,5,yes,b
15,,2,4,no,
16,68.5,3,1,yes,b
"""


@pytest.fixture
def work():
    return Work.start(read_table(CSV))


def test_a_new_target_gets_its_own_task_and_frees_the_old_one(work):
    work = work.with_setup(*choices.with_target(work, "age"))
    assert work.tree.data.regression
    assert work.setup.features == ("size", "count", "smokes", "class")
    assert "1 row" in choices.describe_target(work)
    assert choices.with_target(work, "smokes")[0].settings.criterion == "gini"


def test_features_dropped_or_brought_back_stay_so(work):
    assert choices.left_out(work) == {"id": "it is an identifier"}
    work = work.with_setup(choices.with_features(work, ["smokes", "age", "id"]))
    assert work.setup.features == ("id", "age", "smokes")
    assert choices.left_out(work) == {}
    assert choices.with_target(work, "smokes")[0].features == ("id", "age", "class")


def test_a_weight_is_no_feature_until_it_is_released(work):
    weighted = work.with_setup(choices.with_weight(work, "count"))
    assert weighted.tree.data.total_weight == 3 + 1 + 2 + 5 + 1
    assert [*choices.uses(weighted).values()] == [
        *("Left out", "Feature", "Feature", "Weight", "Feature", "Target")
    ]
    assert choices.with_weight(weighted, None) == work.setup
    assert choices.with_target(weighted, "count")[0].weight is None


def test_a_switch_of_task_keeps_limits_on_size_but_no_price(work):
    work = work.with_setup(*choices.with_target(work, "size"))
    work = work.with_setup(work.setup.with_settings(max_depth=2, ccp_alpha=0.1))
    settings = choices.with_task(work, regression=True).settings
    assert (settings.criterion, settings.max_depth, settings.ccp_alpha) == ("squared_error", 2, 0)


def test_too_many_values_cannot_be_classes():
    work = Work.start(Table.from_frame(pd.DataFrame({"x": range(101), "y": np.arange(101) / 2})))
    with pytest.raises(TableError, match="101 different values"):
        choices.with_task(work, regression=False)


def test_another_reading_keeps_the_choices_that_fit(work):
    work = work.with_setup(*choices.with_target(work, "size"))
    work = work.with_setup(choices.with_task(work, regression=True))
    work = work.with_setup(choices.with_weight(work, "count"))
    source = Source("t.csv", CSV)
    assert choices.with_table(work, source.read())[0] == work.setup

    words = source.with_kind("size", "ranked").with_kind("count", "category").read()
    setup, _ = choices.with_table(work, words)
    assert (setup.target, setup.weight, setup.settings.criterion) == ("size", None, "gini")

    setup, table = choices.with_table(work, source.with_option("header", False).read())
    assert setup.target == table.target == "column 6"


@pytest.mark.parametrize("kind", ["category", "ranked"])
def test_a_split_on_a_column_of_another_kind_is_dropped(work, kind):
    question = next(c.question for c in work.tree.node().ranking() if c.question.feature == "age")
    work = work.do(Split("", question)).do(GrowFully())
    table = Source("t.csv", CSV).with_kind("age", kind).with_kind("smokes", "ranked").read()
    work = work.with_setup(work.setup, table)
    assert Split("", question) not in work.steps


def test_an_example_stays_one_under_another_target():
    work = Work.example(Recipe("iris"))
    assert work.with_setup(*choices.with_target(work, "petal width")).recipe == Recipe("iris")


def test_the_preview_is_a_corner_and_says_so(work):
    part, said = choices.preview(work.table)
    assert (part.shape, list(part.index[:2]), said) == ((6, 6), [1, 2], "")
    frame = pd.DataFrame(np.arange(1001 * 51).reshape(1001, 51)).add_prefix("x")
    part, said = choices.preview(Table.from_frame(frame))
    assert part.shape == (1000, 50)
    assert "first 1,000 rows and 50 columns" in said
