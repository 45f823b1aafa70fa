import pandas as pd
import pytest

from treestep.base.errors import TableError
from treestep.examples import EXAMPLES
from treestep.session import choices
from treestep.session.drafts import Draft
from treestep.session.steps import GrowFully
from treestep.session.work import Recipe, Work
from treestep.tables import Table, read_table


def typed(draft, *rows):
    return draft.with_cells(pd.concat([draft.cells, pd.DataFrame(rows, columns=[*draft.cells])]))


def test_a_blank_draft_needs_a_row_and_a_name():
    with pytest.raises(TableError, match="at least one row"):
        Draft.blank().read()
    nameless = Draft.blank().with_name(0, "").with_name(1, " ").with_name(2, "")
    with pytest.raises(TableError, match="a name"):
        nameless.read()


def test_typed_cells_become_a_table_without_the_empty_rows():
    draft = Draft.blank().with_column().with_row().with_name(1, "").with_name(3, "x1")
    table = typed(draft, ["1.5", "gone", "yes", "a"], ["2", "gone", "no", None]).read()
    assert list(table.frame) == ["x1", "class", "x1 (2)"]
    assert list(table.frame["x1"]) == [1.5, 2]
    assert table.frame["x1 (2)"].isna().tolist() == [False, True]


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_unedited_example_gives_the_same_tree(key):
    work = Work.example(Recipe(key)).do(GrowFully())
    draft = Draft.of(work.table)
    again = work.with_setup(*choices.with_edit(work, draft.read(), draft.renamed))
    assert again.setup == work.setup
    assert [str(n.question) for n in again.tree.walk()] == [
        str(n.question) for n in work.tree.walk()
    ]


def test_an_edit_keeps_ranks_and_follows_a_renamed_target():
    work = Work.example(Recipe("jokes"))
    draft = typed(Draft.of(work.table), ["5", "red", "yes"]).with_name(2, "fan").with_column()
    setup, table = choices.with_edit(work, draft.read(), draft.renamed)
    assert (setup.target, setup.features) == ("fan", ("rating", "colour"))
    assert list(table.frame["rating"].cat.categories) == ["1", "2", "3", "4", "5"]
    assert table.frame["rating"].cat.ordered


def test_correcting_a_typo_makes_a_column_numeric():
    draft = Draft.of(read_table(b"x,class\n1,a\nl,b\nz,a\n"))
    assert draft.with_cells(draft.cells.replace({"l": "2", "z": "3"})).read().frame["x"].sum() == 6


def test_a_large_table_gives_a_blank_draft():
    assert Draft.of(Table.from_frame(pd.DataFrame({"x": range(1001)}))).table is None
