"""The same value gets the same answer, however it reaches the tree."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from routes import assert_one_answer, by_download, by_python, second_file, sklearn_script
from tables.helpers import cells, read, saved, workbook
from treestep import Question, TableError, Tree, read_table
from treestep.export import saved as saved_file
from treestep.export.scikit import to_parquet
from treestep.session import choices
from treestep.session.drafts import Draft
from treestep.session.sources import Source
from treestep.session.steps import GrowFully, Split
from treestep.session.work import Work
from treestep.tables import Table, from_grid, to_grid
from treestep.tables.doubts import doubts


def trained(*rows, **options):
    """A table of x and y, and its tree."""
    table = read("\n".join(["x\ty", *("\t".join(row) for row in rows)]), **options)
    return table, Tree(table).grow()


def edit(table, row, column, text):
    draft = Draft.of(table)
    grid = draft.cells.copy()
    grid.iloc[row, draft.names.index(column)] = text
    return draft.with_cells(grid).read()


def reopened(table):
    return saved_file.load(saved_file.dump(Work.start(table))).table


def refreshed(table):
    steps = saved_file.dump_steps(Work.start(table))
    return saved_file.load_parts(steps, saved_file.dump_table(table, with_file=True)).table


TRUTHS = [
    ("TRUE", "FALSE"),
    ("true", "false"),
    ("True", "False"),
    ("1", "0"),
    (True, False),
    (1, 0),
]


@pytest.mark.parametrize("given", [*TRUTHS, (1.0, 0.0)], ids=str)
@pytest.mark.parametrize("taught", [*TRUTHS[:3], ("yes", "no"), ("T", "F")], ids=str)
def test_truth_in_any_spelling(taught, given):
    table, tree = trained((taught[0], "buy"), (taught[1], "skip"))
    for each in tree, Tree(table.frame, "y").grow():
        assert_one_answer(each, {"x": given}, ["buy", "skip"])


def test_a_workbooks_booleans_and_a_column_of_ones():
    table = read_table(book := workbook(data=[["x", "y"], [True, "buy"], [False, "skip"]]))
    assert_one_answer(
        Tree(table).grow(), pd.read_excel(io.BytesIO(book), engine="openpyxl"), ["buy", "skip"]
    )
    ones, tree = trained(("1", "buy"), ("0", "skip"))
    assert_one_answer(tree, {"x": [True, False]}, ["buy", "skip"])
    assert by_download(tree, ones, book) == ["buy", "skip"]


@pytest.mark.parametrize("given", ["male", "Male", "MALE", " male ", "male."])
def test_a_merged_spelling(given):
    rows = [("male", "a"), ("Male", "a"), ("male", "a"), *[("female", "b")] * 4]
    table, tree = trained(*rows)
    for each in tree, Tree(table.frame, "y").grow(), Tree(reopened(table)).grow():
        assert_one_answer(each, {"x": [given, "other"]}, ["a", "b"])


def test_spellings_outside_english_and_short_codes():
    _, tree = trained(("Émile", "a"), ("Zoë", "b"), ("Zoë", "b"))
    assert_one_answer(tree, {"x": ["ÉMILE", "émile"]}, ["a", "a"])
    _, tree = trained(("AA", "a"), ("Aa", "b"), ("Aa", "b"))
    assert_one_answer(tree, {"x": ["AA", "aa"]}, ["a", "b"])
    table, tree = trained(
        ("AA", "a"), ("aa", "a"), ("AA", "a"), *[("B", "b")] * 4, merge_spellings=True
    )
    assert_one_answer(Tree(reopened(table)).grow(), {"x": ["aa"]}, ["a"])


def test_codes_that_another_program_made_numbers():
    _, tree = trained(("007", "a"), ("012", "b"), ("012", "b"))
    assert_one_answer(tree, {"x": [7, 12]}, ["a", "b"])
    _, tree = trained(("1.50", "a"), ("2.25", "b"), ("2.25", "b"), kinds={"x": "category"})
    assert_one_answer(tree, {"x": [1.5, 2.25]}, ["a", "b"])


def test_missing_words_and_codes_are_blanks_on_every_route():
    rows = [("1", "a"), ("2", "a"), ("3", "a"), ("-999", "b"), ("none", "b")]
    _, tree = trained(*rows, missing=["-999", "none"])
    assert_one_answer(tree, {"x": [-999, 2]}, ["b", "a"])
    assert_one_answer(tree, {"x": ["-999.0", "none", "2", ""]}, ["b", "b", "a", "b"])
    _, tree = trained(("p", "a"), ("q", "a"), ("q", "a"), ("?", "b"))
    assert_one_answer(tree, {"x": ["?", "N/A", "p"]}, ["b", "b", "a"])


ODD_FRAMES = {
    "durations": pd.DataFrame({"x": pd.to_timedelta([5, 90, None, 9e5, -3], unit="s")}),
    "intervals": pd.DataFrame({"x": pd.cut([5, 15, np.nan, 25, 5], [0, 10, 20, 30])}),
    "numbered": pd.DataFrame({0: [1.0, 2, 3, 4, 1], 1: [*"ppqqp"]}),
}


@pytest.mark.parametrize("name", ODD_FRAMES)
def test_every_export_runs_on_an_odd_frame(name, tmp_path):
    frame, labels = ODD_FRAMES[name].copy(), [*"abcba"]
    frame[2] = labels
    tree = Tree(frame, 2).grow()
    assert_one_answer(tree, frame, labels)
    (tmp_path / "table.parquet").write_bytes(to_parquet(tree))
    for source in frame, pd.read_parquet(tmp_path / "table.parquet"):
        script = sklearn_script(tree, source)
        assert script["model"].predict(script["features"](frame)).tolist() == labels


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("1 days 02:00:00", 93_600),
        ("1 day, 2:00:00.5", 93_600.5),
        ("26:00:00", 93_600),
        ("-1 days +23:00:00", -3600),
        ("-1 day, 23:00:00", -3600),
        ("-0 days 01:00:00", -3600),
    ],
)
def test_durations_as_text(text, seconds):
    table, tree = trained((text, "a"), ("9 days 00:00:00", "b"))
    assert table.frame["x"][0].total_seconds() == seconds
    assert tree.follow({"x": text}).turns[0].value == f"{seconds:g}"
    assert_one_answer(tree, {"x": [text, "200:00:00"]}, ["a", "b"], sql=False)
    pd.testing.assert_frame_equal(reopened(table).frame, table.frame)


@pytest.mark.parametrize(
    ("taught", "given", "options"),
    [
        (["01/13/2024", "06/14/2024"], "01/06/2024", {}),
        (["01/02/2024", "06/03/2024"], "01/06/2024", {"day_first": False}),
        (["1,5", "2500,5"], "1,200", {}),
        (["1.500", "2"], "1.900", {"decimal": ","}),
        (["NA", "EU", "EU", ""], "NA", {}),
        (["-1", "5", "6"], "-1", {"missing": ["-1"]}),
        (["70 kg", "90 kg"], "72 kg", {}),
    ],
    ids=str,
)
def test_a_reading_survives_edits_kinds_and_files(taught, given, options):
    text = "x\tother\ty\n" + "".join(f"{x}\t1\t{'ab'[i > 0]}\n" for i, x in enumerate(taught))
    first = Source("t", text.encode()).read().with_options(read(text, **options).options)
    first = first.with_target("y")
    assert first.frame.equals(read(text, **options).frame)
    kind = first.reading_of("x").kind
    other = "ranked" if kind == "category" else "category"
    for table in (
        first,
        Draft.of(first).read(),
        edit(first, 0, "other", "2"),
        edit(first, 1, "x", taught[1] + " "),
        edit(edit(first, 0, "x", taught[1]), 0, "x", taught[0]),
        reopened(first),
        refreshed(edit(first, 0, "other", "2")),
        reopened(first.with_kinds({"x": other})).with_kinds({"x": kind}),
        from_grid(to_grid(first.frame), like=first),
    ):
        assert cells(table.frame["x"]) == cells(first.frame["x"])
        tree = Tree(table, features=["x"]).grow()
        assert_one_answer(tree, {"x": [given]}, ["a"], sql=False)
        assert by_download(tree, table, f"x\tz\n{given}\t1\n".encode()) == ["a"]


def test_a_change_of_kind_loses_no_cell():
    tickets = ["A/5 21171", "113803", "PC 17599", "373450", "0042", "113803"]
    numbers = Source("t", "\n".join(["ticket,x,y", *(f"{t},1,a" for t in tickets)]).encode())
    numbers = numbers.with_kind("ticket", "number").read()
    assert numbers.frame["ticket"].isna().sum() == 2
    for table in refreshed(numbers), reopened(numbers), edit(numbers, 0, "x", "2"):
        assert (
            cells(Source.of(table).with_kind("ticket", "category").read().frame["ticket"])
            == tickets
        )


def test_a_refresh_keeps_the_file_and_a_saved_file_does_not():
    book = workbook(train=[["x", "y"], [1, "a"], [2, "b"], [3, "b"]], private=[["u", "v"], [7, 8]])
    table = Source("book.xlsx", book).read()
    source = Source.of(again := refreshed(table))
    assert "sheet" in source.overrides(again.reading)
    assert again.reading.sheets == ("train", "private")
    assert list(source.with_option("sheet", "private").read().frame) == ["u", "v"]
    assert reopened(table).file is None


def percent_workbook(*rows):
    book = openpyxl.Workbook()
    for row in [["x", "y"], *rows]:
        book.active.append(row)
    for cell in book.active["A"][1:]:
        cell.number_format = "0%"
    return saved(book.save)


def test_percentages_in_a_workbook_and_in_text():
    assert read_table(percent_workbook([0.5, "a"]), like=read("x,y\n0.1,a\n")).frame["x"][0] == 0.5
    assert read_table(workbook(data=[["x", "y"], ["12%", "a"]])).frame["x"][0] == 12  # as text
    book, text = percent_workbook([0.29, "a"], [0.6, "b"]), b"x,y\n29%,a\n60%,b\n"
    for training, new, values in (book, text, [0.29, 0.6]), (text, book, [29, 60]):
        table = read_table(training)
        assert cells(read_table(new, like=table).frame["x"]) == cells(table.frame["x"]) == values
        assert_one_answer(
            Tree(reopened(table)).grow(), {"x": ["29%", "60%"]}, ["a", "b"], sql=False
        )


@pytest.mark.parametrize(
    ("taught", "given", "value"),
    [
        ("190000", "190K", 190_000),
        ("$1900000", "$1.9M", 1_900_000),
        ("190K", "1.5M", 1500),
        ("52000", "$52,000", 52_000),
        ("$5", "5 USD", 5),
        ("2 years", "1 year", 1),
        ("2 kg", "80 Kgs", 80),
        ("12", "１２．５", 12.5),
    ],
)
def test_units_that_convert(taught, given, value):
    table, tree = trained(
        (taught, "a"), (taught.replace("1", "9").replace("2", "8").replace("5", "7"), "b")
    )
    assert cells(read(f"x\tz\n{given}\t1\n", like=table).frame["x"]) == [value]
    assert tree.follow({"x": given}).turns[0].value == str(value)
    assert by_python(tree, pd.DataFrame({"x": [given]})) == [tree.follow({"x": value}).prediction]


@pytest.mark.parametrize(
    ("taught", "given", "named"),
    [
        ("7{} kg", "150 lb", "“lb”.*“kg”"),
        ("$7{}", "€75", "“€”.*“\\$”"),
        ("7{}", "75%", "“%”.*no unit"),
        ("7{} kg", "75K", "“K”.*“kg”"),
        ("7{} kg", "150 LB", "“LB”.*“kg”"),
        ("7{} kg", "150 pounds", "“pounds”.*“kg”"),
    ],
)
def test_units_that_do_not_are_refused(taught, given, named):
    table, tree = trained((taught.format(0), "a"), (taught.format(9), "b"))
    with pytest.raises(TableError, match=named):
        tree.predict(pd.DataFrame({"x": [given]}))
    with pytest.raises(TableError, match=named):
        read(f"x\tz\n{given}\t1\n", like=table)
    with pytest.raises(ValueError, match=r"unit|not a number"):
        by_python(tree, pd.DataFrame({"x": [given]}))


@pytest.mark.parametrize(("unit", "bare"), [("K", 75000), ("%", 0.75)])
def test_a_bare_number_on_another_scale_is_refused(unit, bare):
    table, tree = trained((f"70{unit}", "a"), (f"90{unit}", "b"))
    assert_one_answer(tree, {"x": [75]}, ["a"])
    assert tree.follow({"x": 0}).turns[0].value == "0"
    assert len(tree.predict(pd.DataFrame({"x": [f"{bare}{unit}"]}))) == 1
    for route in (
        lambda: read(f"x\tz\n{bare}\t1\n", like=table),
        lambda: tree.follow({"x": str(bare)}),
        lambda: tree.predict(pd.DataFrame({"x": [bare, None]})),
        lambda: by_python(tree, pd.DataFrame({"x": [bare]})),
    ):
        with pytest.raises(ValueError, match=f"no unit.*another scale.*{unit}"):
            route()


def test_ranked_times_are_compared_as_times():
    _, tree = trained(*[("08:00", "a"), ("09:30", "b"), ("14:00", "c")] * 2)
    given = ["8:00", "07:00", "09:30:00", "0 days 09:00:00", "14:00:00", "23:15"]
    assert_one_answer(tree, {"x": given}, [*"aabbcc"], sql=False)
    assert tree.follow({"x": "23:15"}).turns[0].value == "23:15"


@pytest.mark.parametrize(
    "texts",
    [("Jan 2024", "Feb 2024"), ("26:00:00", "30:00:00"), ("1,200", "12,000.5"), ("1.50", "2.10")],
)
def test_levels_made_of_numbers_or_dates_are_the_files_own_cells(texts):
    table, _ = trained((texts[0], "a"), (texts[1], "b"))
    for each in table, reopened(table):
        assert cells(each.with_kinds({"x": "category"}).frame["x"]) == list(texts)


def test_the_sklearn_script_takes_what_predict_takes():
    table, tree = trained(("1,200", "a"), ("950", "b"), ("12,000.5", "a"))
    X = sklearn_script(tree, table.frame)["features"](pd.DataFrame({"x": ["1,200", "", "NA"]}))
    assert cells(X["x"]) == [1200, None, None]


def test_a_name_written_from_right_to_left_is_set_apart():
    mark, frame = "\N{LEFT-TO-RIGHT MARK}", pd.DataFrame({"חום": [-15, -14], "مطر": [-1.5, 2.5]})
    tree = Tree(frame, "مطر").grow()
    texts = [str(tree.node().question), tree.to_rules(), tree.to_dot(), tree.explain()]
    for text in *texts, str(tree.follow({"חום": -20})):
        # Only a mark of its own direction after the name keeps the sign before the digits.
        assert not re.search(f"[\u0590-\u06ff][^{mark}A-Za-z]*[-−]\\d", text)
    assert mark not in tree.to_python() + tree.to_sql().partition("SELECT")[2]


def test_a_second_file_may_prove_another_convention():
    table = read("d,n,y\n01/13/2024,1.125,a\n06/14/2024,2.5,b\n")
    new = read("d;n\n01.06.2024;1,125\n13.06.2024;2,125\n", like=table).frame
    assert (new["d"][0], new["n"][0]) == (pd.Timestamp(2024, 6, 1), 1.125)
    with pytest.raises(TableError, match="“13/06/2024” is not a date with the month first"):
        Tree(table, features=["d"]).grow().predict(pd.DataFrame({"d": ["13/06/2024"]}))


def test_a_second_file_starts_from_the_corrections():
    text = "a|b,c|y\n1|2,5|p\n2|3,5|q\n"
    table = read("9|9|9\n" + text, header=2, separator="|")
    for new in "9|9|9\n" + text, text, 'a;"b,c"\n1;2,5\n2;3,5\n':
        assert cells(read(new, like=table).frame["b,c"]) == [2.5, 3.5]


def test_words_in_a_number_column_are_called_that():
    table, tree = trained(("1", "a"), ("2", "b"), ("3", "b"))
    result = second_file(tree, table, b"x,z\nten,1\n,2\n1,3\n")
    assert [" ".join(remark.split()[:5]) for remark in result.remarks] == [
        "1 row had a word",
        "1 row had a blank",
    ]
    assert any("“ten” in data row 1" in note for note in result.rows.notes)


def test_names_match_as_in_a_second_file():
    text = "Petal Length, y\n1, a\n2, b\n"
    tree = Tree(read(text)).grow()
    assert_one_answer(tree, {" petal_length": [1, 2]}, ["a", "b"], sql=False)
    twins = Tree(pd.DataFrame({"X": [1, 2], "x": [5, 5], "y": [*"ab"]}), "y").grow()
    with pytest.raises(TableError, match="no column “X”"):
        twins.predict(pd.DataFrame({"x": [1]}))
    with pytest.raises(KeyError):
        by_python(twins, pd.DataFrame({"x": [1]}))


def test_the_querys_header_says_what_it_cannot_convert():
    table = read('"w\nDROP",d,y\n70 kg,01/13/2024,a\n90 kg,01/13/2024,b\n70 kg,06/14/2024,c\n')
    header = Tree(table).grow().to_sql().partition("SELECT")[0].splitlines()
    assert all(line.startswith("--") for line in header)
    assert "“kg”" in header[1] and "2024-01-31" in header[2]


@pytest.mark.parametrize(
    ("text", "taken", "other"),
    [("1.200", "1.2", "1200"), ("01/02/2024", "1 February 2024", "2 January 2024")],
)
def test_a_doubt_offers_the_other_reading(text, taken, other):
    first = Source("t", f"x,y\n{text},a\n{text},b\n".encode()).read()
    for table in first, reopened(first), edit(first, 0, "y", "c"):
        (doubt,) = doubts(table)
        assert (doubt.said.endswith(f"as {taken}."), doubt.other) == (True, other)
        again = Source.of(table).with_option(doubt.option, doubt.value).read()
        assert again.frame["x"][0] in (1200, pd.Timestamp(2024, 1, 2))
        assert not doubts(again)
    assert not doubts(read(f"x,n,d,y\n{text},2.5,25/12/2024,a\n"))


def test_full_width_digits():
    table = read("x,d,y\n１２,２０２４/１/５,a\n３．５,2024/2/1,b\n")
    assert cells(table.frame.iloc[0]) == [12, pd.Timestamp(2024, 1, 5), "a"]


class TestDefaults:
    ROWS = np.arange(80)

    def test_the_task_is_the_apps(self):
        frame = pd.DataFrame({"x": self.ROWS % 9, "price": 1000 + 7 * self.ROWS})
        assert Tree(frame, "price").options["criterion"] == "squared_error"
        assert len(Tree(frame, "price", criterion="gini").classes) == 80
        assert len(Tree(frame, "x").classes) == 9

    def test_identifiers_are_left_out_unless_asked_for(self):
        frame = pd.DataFrame({"who": [f"n{i}" for i in self.ROWS], "x": self.ROWS % 9, "y": 1})
        tree = Tree(frame, "y")
        assert (tree.features, list(tree.left_out)) == (["x"], ["who"])
        assert (Tree(frame, "y", ["who"]).features, Tree(frame, "y", ["who"]).left_out) == (
            ["who"],
            {},
        )

    def test_a_table_brings_its_target_and_features(self):
        table = read("id,x,y\n7,1,a\n8,2,b\n9,2,b\n")
        assert (Tree(table).features, Tree(table).classes) == (["x"], ["a", "b"])
        assert Tree(table, "x").features == ["y"]
        with pytest.raises(TableError, match="column to predict"):
            Tree(table.frame)

    @pytest.mark.parametrize("name", ["Day", "编号"])
    def test_a_first_column_that_counts_the_rows(self, name):
        frame = pd.DataFrame({name: self.ROWS + 1} | dict.fromkeys("abcy", self.ROWS % 3))
        assert (
            Tree(frame, "y").left_out
            == Table.from_frame(frame).left_out
            == {name: "it numbers the rows"}
        )
        assert not Tree(frame.drop(columns="a"), "y").left_out

    @pytest.mark.parametrize(
        ("text", "cause", "settings"),
        [
            ("y\na\nb\n", "no column beside “y”", ("separator",)),
            ("name,y\nAl,a\nBo,b\n", "“name”, as it is an identifier", ()),
        ],
    )
    def test_a_table_without_a_usable_feature_is_refused(self, text, cause, settings):
        with pytest.raises(TableError, match=cause):
            Tree(read(text))
        with pytest.raises(TableError, match=cause) as refusal:
            Source("t", text.encode()).start()
        assert refusal.value.settings == settings

    @pytest.mark.parametrize("kind", ["k{}", "{}"])
    def test_a_target_that_is_passed_over_is_named(self, kind):
        rows = (f"{n % 7},{n % 2},{kind.format(n % 101)}\n" for n in range(1010))
        table = read("a,b,label\n" + "".join(rows))
        assert "“label”" in table.passed_over and "101" in table.passed_over
        assert table.passed_over in table.notes


class TestEditing:
    TEXT = "age,town,y\n31,Ayr,1\n42,Bath,2\n53,Ayr,1\n64,Bath,2\n"

    def after(self, work, draft):
        table = draft.read()
        setup, table = choices.with_edit(work, table, draft.renamed)
        return work.renamed(draft.renamed).with_setup(setup, table)

    def test_a_word_in_a_number_column_is_named(self):
        with pytest.raises(TableError, match="“age”, row 2: “1o” is not a number"):
            edit(read(self.TEXT), 1, "age", "1o")

    def test_a_word_among_newly_typed_numbers_is_kept_and_named(self):
        grid = pd.DataFrame({"x": [*"12345678", "1o"], "z": "1", "y": [*"ababababa"]})
        table = Draft.blank().with_cells(grid).read()
        assert table.frame["x1"].notna().all()
        assert any("“1o”" in note for note in table.notes)
        assert edit(table, 8, "x1", "10").frame["x1"].sum() == 46

    def test_a_column_may_be_retyped_as_words(self):
        draft = Draft.of(read(self.TEXT))
        table = draft.with_cells(draft.cells.replace({"1": "no", "2": "yes"})).read()
        assert cells(table.frame["y"]) == ["no", "yes"] * 2

    def test_a_level_may_be_respelled(self):
        draft = Draft.of(table := read(self.TEXT))
        assert cells(edit(table, 0, "town", "AYR").frame["town"])[0] == "Ayr"
        table = draft.with_cells(draft.cells.replace({"Ayr": "AYR"})).read()
        assert list(table.frame["town"].cat.categories) == ["AYR", "Bath"]

    def test_a_new_rank_goes_where_it_belongs(self):
        table = read("x,y\nlow,a\nmedium,b\nhigh,a\nhigh,b\n")
        levels = edit(table, 3, "x", "very low").frame["x"].cat.categories
        assert list(levels) == ["very low", "low", "medium", "high"]

    @pytest.mark.parametrize("typed", ["2.5", "700"])
    def test_classes_stay_classes(self, typed):
        work = Work.start(read(self.TEXT))
        draft = Draft.of(work.table)
        grid = draft.cells.copy()
        grid.iloc[0, 2] = typed
        assert len(self.after(work, draft.with_cells(grid)).tree.classes) == 3

    def test_a_renamed_column_keeps_its_splits(self):
        work = Work.start(read(self.TEXT)).do(Split("", Question("age", 35))).do(GrowFully())
        after = self.after(work, Draft.of(work.table).with_name(0, "town").with_name(1, "age"))
        assert str(after.tree.node().question) == "town ≤ 35"
        assert after.tree.n_leaves == work.tree.n_leaves

    def test_a_feature_stays_one(self):
        work = Work.start(read("town,x,y\nA1,1,a\nB2,2,b\nC3,1,a\nD4,2,b\nD4,1,a\n"))
        draft = Draft.of(work.table)
        grid = draft.cells.copy()
        grid.iloc[4, 0] = "E5"
        assert self.after(work, draft.with_cells(grid)).setup.features == ("town", "x")
