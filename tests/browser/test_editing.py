"""What is typed into a table stays, whatever comes next."""

import pytest
from playwright.sync_api import expect

from driver import settle
from tables.helpers import workbook
from visitor import box, choose, download, fill, go_to, open_tab, press, said, upload, visit

PETS = "age,pet\n1,cat\n2,cat\n3,dog\n4,dog\n"


def open_file(page, name, content):
    upload(page, name, content)
    expect(page.get_by_text(name).first).to_be_visible()
    settle(page)


def refresh(page):
    page.reload()
    settle(page, quiet=0.7)


@pytest.fixture
def editor(page, server):
    open_file(visit(page, f"{server}/data"), "pets.csv", PETS)
    open_tab(page, "Type or edit")
    return page


def type_in(page, row, column, text, enter=True):
    """Rows and columns count from 0. Nothing waits for the app afterwards."""
    grid = page.get_by_test_id("stDataFrame")
    place = {"x": grid.bounding_box()["width"] * (0.3 + 0.45 * column), "y": 35 + (row + 0.5) * 28}
    page.locator(".dvn-scroller").click(position=place)
    expect(grid.locator("[aria-selected=true]")).to_have_count(1)
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(text)
    if enter:
        page.keyboard.press("Enter")


@pytest.mark.parametrize("enter", [True, False])
@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("Use this table", "button"),
        ("Build the tree", "button"),
        ("Preview", "tab"),
        ("Predict", "link"),
    ],
)
def test_the_next_click_takes_the_cell_along(editor, name, role, enter):
    type_in(editor, 3, 1, "fish", enter)
    editor.get_by_role(role, name=name).first.click()
    settle(editor, quiet=0.8)
    go_to(editor, "Data")
    expect(editor.get_by_text("3 classes")).to_be_visible()


def test_a_word_among_numbers_waits_through_a_refresh_and_a_change_of_kind(editor):
    type_in(editor, 0, 0, "1o")
    settle(editor, quiet=0.5)
    press(editor, "Build the tree")
    expect(editor.get_by_role("alert")).to_contain_text("“1o” is not a number")
    refresh(editor)
    press(editor, "Use this table")
    expect(editor.get_by_role("alert")).to_contain_text("“1o”")
    open_tab(editor, "How this was read")
    expect(editor.get_by_role("button", name="Discard them")).to_be_visible()
    choose(editor, "Kind", "Multiple choice")
    open_tab(editor, "Type or edit")
    open_tab(editor, "How this was read")
    expect(editor.get_by_role("row").filter(has_text="age")).to_contain_text("1o")


def test_a_renamed_column_keeps_its_split(editor):
    go_to(editor, "Build")
    press(editor, "Split this node")
    go_to(editor, "Data")
    open_tab(editor, "Type or edit")
    editor.get_by_label("Name of column 1").fill("years")
    editor.get_by_role("button", name="Build the tree").click()
    expect(editor.locator(".ts-tree")).to_contain_text("years ≤ 2.5")


def test_an_added_row_comes_into_view(page, server):
    open_tab(visit(page, f"{server}/data"), "Type or edit")
    press(page, "Add a row")
    expect(page.locator('[role=grid] [aria-rowindex="335"]')).to_be_attached()


def test_a_file_can_be_read_again_after_a_refresh(page, server):
    rows = [["ticket", "x", "y"], ["A/5", 1, "a"], [113803, 2, "b"], ["A/5", 3, "a"]]
    book = workbook(train=rows, other=[["u", "v"], [1, "p"], [2, "q"]])
    open_file(visit(page, f"{server}/data"), "book.xlsx", book)
    open_tab(page, "How this was read")
    choose(page, "Kind", "Number")
    refresh(page)
    open_tab(page, "How this was read")
    choose(page, "Kind", "Multiple choice")
    expect(page.get_by_role("row").filter(has_text="ticket")).to_contain_text("A/5")
    choose(page, "Sheet", "other")
    expect(box(page, "Target")).to_have_value("v")


def test_one_click_takes_the_other_reading_and_a_typed_row_follows_it(page, server):
    open_file(visit(page, f"{server}/data"), "days.csv", "d,y\n01/02/2024,a\n06/03/2024,b\n")
    press(page, "Read it as 2 January 2024")
    expect(page.get_by_text("Nothing in the file decides")).to_have_count(0)
    go_to(page, "Predict")
    press(page, "Grow fully")
    fill(page, "d", "01/06/2024")
    expect(page.get_by_role("group", name="The way down")).to_contain_text("2024-01-06")
    fill(page, "d", "soon")
    expect(page.get_by_role("alert")).to_contain_text("“soon” is not a date")


def test_the_test_sheet_of_the_training_workbook_is_predicted(page, server, tmp_path):
    train = [["x", "z", "y"], *([n, 1, "ab"[n > 2]] for n in range(6))]
    book = workbook(train=train, test=[["x", "z"], [5, 1], [None, None], ["ten", 1]])
    open_file(visit(page, f"{server}/data"), "book.xlsx", book)
    go_to(page, "Predict")
    press(page, "Grow fully")
    press(page, "A table", "radio")
    open_file(page, "book.xlsx", book)
    choose(page, "Sheet", "test")
    expect(page.get_by_text("1 row had a word in “x”")).to_be_visible()
    lines = download(page, "Download with predictions", tmp_path).read_text().splitlines()
    assert [line.split(",")[::2][:2] for line in lines[1:]] == [["5", "b"], ["", "a"], ["ten", "a"]]


def test_a_table_without_a_feature_leaves_the_work_alone(editor):
    upload(editor, "names.csv", "name,y\nAl,a\nBo,b\n")
    expect(said(editor)).to_contain_text("“name”, as it is an identifier")
    expect(editor.get_by_text("pets.csv: 4 rows")).to_be_visible()
    expect(editor.get_by_text("with other settings")).to_have_count(0)


def test_a_fresh_start_can_be_taken_back(editor):
    type_in(editor, 3, 1, "fish")
    for button in "Start from blank", "Bring back typed cells", "Use this table":
        press(editor, button)
    expect(editor.get_by_text("3 classes")).to_be_visible()


def test_the_browser_asks_before_a_refresh_loses_an_open_cell(editor):
    type_in(editor, 3, 1, "fish", enter=False)
    with editor.expect_event("dialog") as asked:
        editor.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    press(editor, "Use this table")
    expect(editor.get_by_text("3 classes")).to_be_visible()


def test_build_names_a_split_that_an_edit_dropped(editor):
    go_to(editor, "Build")
    press(editor, "Split this node")
    go_to(editor, "Data")
    open_tab(editor, "Type or edit")
    press(editor, "Add a column")
    editor.get_by_label("Name of column 1").fill("")
    press(editor, "Build the tree")
    expect(said(editor)).to_contain_text("Dropped the split by “age ≤ 2.5”")


def test_no_other_tree_shows_while_the_work_is_reopened(editor):
    go_to(editor, "Build")
    editor.add_init_script("IDBObjectStore.prototype.get = () => ({})")  # it never answers
    editor.reload()
    expect(editor.locator("g.node")).to_be_attached()
    expect(editor.locator("g.node")).to_be_hidden()
    expect(editor.get_by_role("button", name="Split this node")).to_have_count(0)
