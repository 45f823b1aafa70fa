import csv

from playwright.sync_api import expect

from driver import settle
from visitor import download, fill, upload


def open_grown(page, url, query=""):
    page.goto(f"{url}/predict{query}")
    expect(page.get_by_text("The tree is only a root")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Grow fully").click()
    settle(page)


def test_pick_a_row_then_change_it(page, server):
    open_grown(page, server, "?example=penguins")
    outcome, turns = page.locator(".ts-outcome"), page.locator(".ts-turns")
    expect(outcome).to_contain_text("Row 1, a training row, is “Adelie”: right.")
    fill(page, "Row of the table", "200")
    expect(page.locator(".ts-predicted")).to_contain_text("Gentoo")
    expect(page.locator('.node[aria-current="true"]')).to_contain_text("Gentoo")

    fill(page, "flipper length", "190.25")
    expect(turns.locator("tbody tr").first).to_contain_text("190.25")
    expect(outcome).not_to_contain_text("Row 200")
    fill(page, "island", "Atlantis")
    expect(turns).to_contain_text("had this level, so it goes to the larger child")

    page.get_by_role("button", name="Blank row").click()
    expect(turns).to_contain_text("The training rows with a blank went this way too")
    expect(page.get_by_label("flipper length", exact=True)).to_have_value("")


def test_predict_a_second_table_with_awkward_labels(page, fresh_server, tmp_path):
    training = tmp_path / "training.csv"
    rows = ["**b**,>50K", "![x](y),=1+1"] * 3 + ["**b**,>50K"]
    training.write_text("\n".join(["<i>$x$</i>,class", *rows]))
    open_grown(page, fresh_server(training))
    expect(page.locator(".ts-predicted")).to_contain_text(">50K")
    expect(page.locator(".ts-turns")).to_contain_text("<i>$x$</i> =")

    page.get_by_text("A table", exact=True).click()
    upload(page, "new.csv", "other,class\n1,a\n2,b\n")
    expect(page.get_by_role("alert")).to_contain_text("“<i>$x$</i>”, which this table lacks")
    upload(page, "new.csv", "id,<i>$x$</i>,class\n007,![x](y),=1+1\n008,new,=1+1\n")
    expect(page.get_by_text("50.0% right on the 2 rows")).to_be_visible()
    expect(page.get_by_text("1 row had a level of")).to_be_visible()

    page.get_by_role("link", name="Build", exact=True).click()
    expect(page.get_by_role("button", name="Split this node")).to_be_visible()
    page.get_by_role("link", name="Predict", exact=True).click()
    file = download(page, "Download with predictions", tmp_path)
    got = list(csv.reader(file.read_text("utf-8-sig").splitlines()))
    assert [(row[0], row[3]) for row in got] == [
        ("id", "predicted class"),
        ("007", "'=1+1"),
        ("008", ">50K"),
    ]
