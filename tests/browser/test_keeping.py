"""What outlasts a refresh, a second tab, a restart or a full server, and a talk given twice."""

import json
import platform
import re
from itertools import product

import numpy as np
import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

import driver
from driver import settle
from visitor import box, choose, fill, go_to, open_tab, press, said, upload, visit

PETS = "size,age,pet\n" + "".join(
    f"{i % 13},{i * 7 % 11},{'cat' if i % 13 + i % 4 < 8 else 'dog'}\n" for i in range(60)
)


def refresh(page):
    settle(page, quiet=0.4)  # nobody reaches for F5 sooner
    page.reload()
    settle(page, quiet=0.5)


def key(page, name):
    page.keyboard.press(name)
    settle(page)


def switch(page, name):
    page.get_by_text(name, exact=True).click()
    settle(page)


def leaves(page, count):
    expect(page.get_by_text(re.compile(rf"\b{count} lea(f|ves) ·")).first).to_be_visible()
    settle(page)


def with_pets(page, server):
    upload(visit(page, f"{server}/data"), "pets.csv", PETS)
    expect(said(page)).to_contain_text("pets.csv")
    go_to(page, "Build")
    press(page, "Split this node")
    return page


def close_once_kept(page, steps):
    page.wait_for_function("n => treestepStorage.data.uses[0].about.includes(n)", arg=steps)
    page.evaluate("window.treestepStorage.queue")
    page.close()


def test_a_new_tab_offers_the_table_and_each_tab_keeps_its_tree(page, server):
    with_pets(page, server)
    newer = visit(page.context.new_page(), server)
    expect(newer.get_by_role("region", name="Kept work")).to_contain_text("pets.csv, 1 step")
    press(newer, "Reopen")
    expect(said(newer)).to_contain_text("Opened “pets.csv”")
    expect(newer.get_by_role("region", name="Kept work")).to_be_hidden()
    for _ in range(2):
        press(newer, "Split this node")
    close_once_kept(newer, "3 steps")
    with page.expect_popup() as opened:  # like a duplicated tab, it starts with the same notes
        page.evaluate("window.open(location.href)")
    expect(said(opened.value)).to_contain_text("Opened “pets.csv”")
    settle(opened.value)
    press(opened.value, "Split this node")
    close_once_kept(opened.value, "2 steps")
    press(page, "Reset")
    press(page, "Save and export", exact=False)
    for steps in "0 steps", "2 steps", "3 steps":
        expect(page.get_by_role("dialog")).to_contain_text(f"pets.csv, {steps}")


def test_back_and_redo_hold_after_a_refresh(page, server):
    with_pets(page, server)
    press(page, "Split this node")
    sentence = said(page).inner_text()
    press(page, "Reset")
    go_to(page, "Lessons")
    press(page, "Carry on from here in Build")
    expect(said(page)).to_contain_text("Back restores")
    refresh(page)
    press(page, "Back")
    expect(said(page)).to_have_text("Went back one step.")
    expect(page.get_by_text("60 rows").first).to_be_visible()
    refresh(page)
    press(page, "Back")
    leaves(page, 3)
    press(page, "Back")
    leaves(page, 2)
    refresh(page)
    press(page, "Redo")
    expect(said(page)).to_have_text(sentence)


def test_a_refresh_keeps_each_page_as_it_was(page, server):
    visit(page, f"{server}/lessons?lesson=numbers&step=2")
    fill(page, "Your guess", "0.3")
    switch(page, "Present")
    refresh(page)
    expect(page.get_by_role("status").filter(has_text="Correct")).to_be_visible()
    expect(page.get_by_label("Present", exact=True)).to_be_checked()
    switch(page, "Present")

    go_to(page, "Boundaries")
    choose(page, "Up", "body mass")
    page.get_by_role("slider", name="max_depth").press("ArrowRight")
    refresh(page)
    expect(box(page, "Up")).to_have_value("body mass")
    expect(page.get_by_role("slider", name="max_depth")).to_have_value("2")

    go_to(page, "Experiments")
    open_tab(page, "Sensitive")
    press(page, "Resample")
    refresh(page)
    expect(page.get_by_role("status").filter(has_text="a resample")).to_be_visible()
    go_to(page, "Lessons")
    expect(page.get_by_role("status").filter(has_text="Correct")).to_be_visible()


def test_the_record_and_the_rows_to_predict_outlive_the_server(page):
    port = driver.free_port()
    line = [driver.TREESTEP, "--no-browser", "--port", port]
    with driver.running(line, port) as server:
        with_pets(page, server)
        go_to(page, "Predict")
        switch(page, "A table")
        upload(page, "new.csv", "size;age\n1;2\n12;3\n")
        expect(page.get_by_text("Predicted 2 rows of “new.csv”")).to_be_visible()
        go_to(page, "Practice")
        fill(page, "Question", "7")
        press(page, "solution", exact=False)
        settle(page, quiet=0.4)
    with driver.running(line, port):
        page.reload()
        settle(page, quiet=0.5)
        expect(page.get_by_role("list", name="Progress by skill")).to_contain_text("0 of 1 right")
        expect(page.get_by_label("Question", exact=True)).to_have_value("7")
        expect(page.get_by_text("Answer: ")).to_be_visible()
        go_to(page, "Predict")
        expect(page.get_by_text("Predicted 2 rows of “new.csv”")).to_be_visible()
        go_to(page, "Build")
        press(page, "Save and export", exact=False)
        expect(page.get_by_role("dialog")).to_contain_text("new.csv")
        press(page, "Forget all")
        expect(page.get_by_role("button", name="Keep it again")).to_be_visible()
        assert not re.search("new.csv|pets", json.dumps(page.evaluate("({...sessionStorage})")))
        assert page.evaluate("treestepStorage.list()") == []


def test_a_talk_can_be_given_again_with_a_clicker(page, server):
    visit(page, f"{server}/lessons?lesson=heart&step=4")
    press(page, "Carry on from here in Build")
    switch(page, "Present")
    switch(page, "Guess first")

    def rewind():
        for _ in range(5):
            key(page, "PageUp")
        leaves(page, 1)
        expect(page.get_by_text("flipper length")).to_have_count(0)

    def talk():
        seen = []
        for _ in range(2):
            expect(page.get_by_role("button", name="Reveal the ranking")).to_be_visible()
            seen.append(page.locator(".node[aria-current=true]").get_attribute("aria-label"))
            key(page, "PageDown")
            key(page, "PageDown")
            seen.append(said(page).inner_text())
        return seen

    rewind()
    rehearsal = talk()
    assert "Split" in rehearsal[1] and rehearsal[0] != rehearsal[2]
    key(page, "PageUp")
    page.locator(".ts-tree .node").first.click()  # a question from the floor
    settle(page)
    rewind()
    assert talk() == rehearsal


def test_page_down_in_a_table_scrolls_it(page, server):
    visit(page, server)
    press(page, "all cuts", "checkbox")
    row = page.get_by_role("row").nth(2)
    row.click()
    settle(page)
    key(page, "PageDown")
    expect(row).not_to_be_in_viewport()
    press(page, "Show these rows as a table")
    page.get_by_test_id("stDataFrame").click()
    key(page, "PageDown")
    page.wait_for_function("document.querySelector('.dvn-scroller').scrollTop > 0")
    leaves(page, 1)


def test_the_sliders_follow_the_work(page, server):
    visit(page, f"{server}/boundaries")
    slider = page.get_by_role("slider", name="max_depth")
    slider.press("End")
    go_to(page, "Build")
    press(page, "Settings", exact=False)
    fill(page, "max_depth", "3")
    key(page, "Escape")
    go_to(page, "Boundaries")
    expect(slider).to_have_attribute("aria-valuetext", re.compile("^3:"))
    slider.press("Home")
    go_to(page, "Data")
    upload(page, "pets.csv", PETS)
    expect(said(page)).to_contain_text("pets.csv")
    go_to(page, "Boundaries")
    expect(slider).to_have_attribute("aria-valuetext", re.compile("^2:"))


def test_a_refusal_ends_the_progress_bar(page, server):
    rows = (f"{a},{b},{c},{'yes' if a > 4 else 'no'}" for a, b, c in product(range(9), repeat=3))
    upload(visit(page, f"{server}/data"), "even.csv", "\n".join(["a,b,c,y", *rows]))
    expect(said(page)).to_contain_text("even.csv")
    go_to(page, "Experiments")
    open_tab(page, "Sensitive")
    press(page, "Remove a telling point")
    expect(page.get_by_role("alert")).to_contain_text("no one alone moves")
    expect(page.get_by_role("progressbar")).to_have_count(0)


def zeros(rows):
    return pd.DataFrame(np.zeros((rows, 5)), columns=list("abcde")).to_parquet()


def test_a_refusal_is_a_sentence_and_the_work_stays(page, fresh_server):
    go_to(with_pets(page, fresh_server(env={"TREESTEP_MEMORY_MB": "1"})), "Data")
    for name, content, what in (
        ("a.parquet", zeros(100_000), "table"),
        ("a.csv", "1,2\n" * 10**6, "file"),
    ):
        upload(page, name, content)
        expect(page.get_by_text(f"This {what} needs about")).to_be_visible()
    go_to(page, "Build")
    leaves(page, 2)


def test_a_refresh_takes_its_tables_from_the_old_session(page, new_page, fresh_server):
    go_to(with_pets(page, url := fresh_server()), "Predict")
    switch(page, "A table")
    upload(page, "new.csv", "size;age\n1;2\n12;3\n")
    predicted = page.get_by_text("Predicted 2 rows of “new.csv”")
    expect(predicted).to_be_visible()
    page.add_init_script("IDBObjectStore.prototype.get = null")  # only the server has them now
    for _ in range(2):
        refresh(page)
        expect(predicted).to_be_visible()
    assert not re.search("pets.csv|new.csv", visit(new_page(), url).content())


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Other systems have other heaps.")
def test_memory_comes_back_after_a_visitor_with_many_texts(page, new_page, fresh_server):
    url = fresh_server(env={"TREESTEP_MEMORY_MB": "700"})
    go_to(with_pets(page, url), "Data")
    before = psutil.Process(url.pid).memory_info().rss
    other = visit(new_page(), f"{url}/data")
    rows = (f"{'w' * 30}{n},{n % 7},{'ab'[n % 2]}\n" for n in range(300_000))
    upload(other, "words.csv", "w,x,y\n" + "".join(rows))
    expect(said(other)).to_contain_text("Opened")
    settle(other, quiet=0.5)
    other.close()
    upload(page, "a.parquet", zeros(2_000_000))  # a refusal first ends the sessions that were left
    expect(page.get_by_text("This table needs about")).to_be_visible()
    assert psutil.Process(url.pid).memory_info().rss - before < 40e6
