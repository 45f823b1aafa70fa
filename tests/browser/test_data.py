"""The Data page, as a visitor uses it."""

import pytest
from playwright.sync_api import expect

from driver import settle
from treestep.export import saved
from treestep.session.steps import GrowFully
from treestep.session.work import Recipe, Work
from visitor import box, choose, open_tab, press, said, upload, visit

PATIENTS = "patient id,weight,smokes,ill\n" + "".join(
    f"{100 + i},{60 + 7 * i % 11}.5,{'yes' if i % 2 else 'no'},{i % 2}\n" for i in range(12)
)


@pytest.fixture
def data(page, server):
    visit(page, f"{server}/data")
    return page


def open_file(page, name, content, answer=None):
    upload(page, name, content)
    expect(said(page)).to_contain_text(answer or name)
    settle(page)


def test_upload_choose_build_and_undo(data):
    open_file(data, "patients.csv", PATIENTS.encode())
    expect(box(data, "Target")).to_have_value("ill")
    expect(data.get_by_text("“patient id” is left out: it is an identifier.")).to_be_visible()
    press(data, "Bring back")
    expect(said(data)).to_contain_text("3 columns")
    press(data, "Numbers", "radio")
    expect(data.get_by_text("A regression tree")).to_be_visible()

    press(data, "Build the tree")
    press(data, "Grow one level")
    expect(data.locator(".ts-tree")).to_contain_text("smokes")
    data.get_by_role("link", name="Data").click()
    settle(data)

    open_file(data, "photo.png", b"\x89PNG\r\n")
    expect(said(data)).to_contain_text("a picture")
    expect(data.get_by_text("patients.csv: 12 rows")).to_be_visible()
    choose(data, "example", "Moons · CART")
    expect(said(data)).to_contain_text("your tree of 1 step")
    data.get_by_label("Size").fill("40")
    data.keyboard.press("Enter")
    expect(data.get_by_text("Moons: 40 rows")).to_be_visible()
    press(data, "Undo")
    expect(data.get_by_label("Size")).to_have_value("300")
    press(data, "Undo")
    expect(box(data, "Target")).to_have_value("ill")
    press(data, "Build the tree")
    expect(data.get_by_text("2 leaves")).to_be_visible()


def test_a_saved_tree_opens_from_the_uploader(data):
    open_file(data, "other.json", b'{"a": 1}', "Treestep did not save it")
    work = Work.example(Recipe("tennis")).do(GrowFully())
    open_file(data, "tree.json", saved.dump(work), "with its saved tree")
    expect(box(data, "example")).to_have_value("Play tennis · ID3")
    choose(data, "Target", "windy")
    expect(said(data)).to_contain_text("Replayed your 1 step")
    press(data, "Undo")
    press(data, "Build the tree")
    expect(data.get_by_text(f"{work.tree.n_leaves} leaves")).to_be_visible()


def test_rescue_a_file_and_override_its_reading(data):
    text = "町,**b**,>50K\n東京,2,a\n大阪、,5more,b\n京都,3,a\n東京,2,b\n"
    open_file(data, "towns.csv", text.encode("utf-16-le"))
    expect(said(data)).to_contain_text("its encoding")
    choose(data, "Encoding", "utf-16-le")
    expect(data.get_by_text("towns.csv: 4 rows, 3 columns")).to_be_visible()

    press(data, "Build the tree")
    data.get_by_role("link", name="Data").click()
    open_tab(data, "How this was read")
    row = data.locator(".ts-columns tr", has_text="**b**")
    row.click()
    expect(box(data, "Column")).to_have_value("**b**")
    choose(data, "Kind", "Number")
    expect(row).to_contain_text("2 to 3")
    choose(data, "Kind", "Ranked")
    expect(row).to_contain_text("2 < 3 < 5more")
    press(data, "Order the levels")
    choose(data, "lowest first", "5more")
    press(data, "Use this order")
    expect(row).to_contain_text("5more < 2 < 3")
    choose(data, "Header row", "None")
    expect(data.get_by_text("towns.csv: 5 rows, 3 columns")).to_be_visible()


def test_paste_then_edit_in_place(data):
    open_tab(data, "Paste cells")
    data.get_by_label("Copy cells").fill("height\tclass\n1\ta\n2\tb\n")
    press(data, "Use these cells")
    expect(data.get_by_text("Pasted cells: 2 rows, 2 columns")).to_be_visible()

    open_tab(data, "Type or edit")
    data.get_by_label("Name of column 2").fill("team")
    data.keyboard.press("Enter")
    settle(data)
    press(data, "Add a row")
    grid = data.get_by_test_id("stDataFrame")
    third_row = {"x": grid.bounding_box()["width"] * 0.75, "y": 35 + 2.5 * 28}
    data.locator(".dvn-scroller").click(position=third_row)
    expect(grid.locator("[aria-selected=true]")).to_have_count(1)
    data.keyboard.press("Enter")
    data.locator(".gdg-input").fill("c")
    data.keyboard.press("Enter")
    settle(data, quiet=0.5)
    open_tab(data, "Preview")  # the draft outlives its tab
    open_tab(data, "Type or edit")
    press(data, "Use this table")
    expect(data.get_by_text("Pasted cells (edited): 3 rows")).to_be_visible()
    expect(box(data, "Target")).to_have_value("team")
    expect(data.get_by_text("3 classes:")).to_be_visible()
