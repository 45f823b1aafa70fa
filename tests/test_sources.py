import pytest

from treestep.base.errors import TableError
from treestep.draw.columns import columns_html
from treestep.session.sources import Source
from treestep.tables import read_table

DOORS = b"doors,class\n2,a\n3,b\n5more,a\n2,b\n"


@pytest.mark.parametrize("content", [DOORS, read_table(DOORS)], ids=["file", "table"])
def test_a_kind_that_blanks_cells_can_be_taken_back(content):
    numbers = Source("cars", content).with_kind("doors", "number")
    assert numbers.read().frame["doors"].isna().sum() == 1
    words = numbers.with_kind("doors", "category").read()
    assert list(words.frame["doors"]) == ["2", "3", "5more", "2"]


def test_levels_that_are_not_picked_follow_the_others():
    source = Source("cars", DOORS).with_order("doors", ["5more"], ["2", "3", "5more"])
    assert list(source.read().frame["doors"].cat.categories) == ["5more", "2", "3"]
    assert not source.with_kind("doors", "category").read().frame["doors"].cat.ordered


def test_a_kind_waits_while_another_header_hides_its_column():
    source = Source("cars", DOORS).with_kind("doors", "number").with_option("header", False)
    assert source.read().frame.shape == (5, 2)
    assert source.with_option("header", 1).read().frame["doors"].sum() == 7


@pytest.mark.parametrize("option", [("encoding", "cp1252"), ("separator", ","), ("header", 1)])
def test_kinds_and_orders_survive_another_reading(option):
    source = Source("cars", DOORS).with_kind("doors", "number").with_order("class", "b", "ab")
    frame = source.with_option(*option).read().frame
    assert (frame["doors"].sum(), list(frame["class"].cat.categories)) == (7, ["b", "a"])


def test_a_level_that_another_reading_brings_ranks_last():
    source = Source("cars", DOORS + b"3,?\n").with_order("class", "b", "ab")
    column = source.with_option("missing", ["none"]).read().frame["class"]
    assert column.cat.ordered and list(column.cat.categories) == ["b", "a", "?"]


def test_a_kind_that_fits_no_cell_is_refused():
    with pytest.raises(TableError, match="holds none"):
        Source("cars", DOORS).with_kind("class", "number").read()


def test_a_refused_file_offers_the_options_that_could_rescue_it():
    source = Source("cities.csv", "name,class\nTokyo,a\nOsaka,b\n".encode("utf-32")[4:])
    with pytest.raises(TableError) as refusal:
        source.start()
    assert refusal.value.settings == ("encoding",)
    assert list(source.with_option("encoding", "utf-32-le").read().frame) == ["name", "class"]
    for hopeless in b"\x89PNG", b"", b"PK\x03\x04":
        with pytest.raises(TableError) as refusal:
            Source("file.xlsx", hopeless).start()
        assert refusal.value.settings == ()


def test_the_list_of_columns_keeps_names_and_levels_as_text():
    table = read_table(b'<b>x</b>,n\n<=50K,1.5\n"a""b",\nR&D,7\n', header=1)
    uses = dict.fromkeys(table.frame.columns, "Feature")
    html = columns_html(dict(enumerate(table.summaries.values())), uses, "n")
    assert "&lt;b&gt;x&lt;/b&gt;" in html
    assert "&lt;=50K, R&amp;D, a&quot;b" in html
    assert "<td>Number</td><td>1</td>" in html
    assert "1.5 to 7" in html
