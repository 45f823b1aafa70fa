"""Links, refreshes, saved files and the replay, as a visitor meets them."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import driver
from driver import settle
from treestep.export import data_link
from treestep.session.sources import Source
from visitor import download, go_to, press, said, upload, visit

SCRIPT = "</script><img src=x onerror=alert(1)>"
PATIENTS = "secret weight,smokes,ill\n" + "".join(
    f"{60 + 7 * i % 23}.5,{'often' if i % 3 else 'never'},{SCRIPT if i % 4 else 'well'}\n"
    for i in range(24)
)


def refresh(page):
    page.reload()
    settle(page)


def nodes(page):
    return page.locator(".ts-tree .node").evaluate_all(
        "all => all.map(node => [node.ariaLabel, node.ariaCurrent])"
    )


def share(page):
    page.get_by_role("button", name="Save and export").click()
    expect(page.get_by_text("Replay: one web page")).to_be_visible()
    settle(page)


def build_by_hand(page, server, name="patients.csv"):
    """Upload a table and split its root by the candidate that is not the best."""
    visit(page, f"{server}/data")
    upload(page, name, PATIENTS.encode())
    expect(said(page)).to_contain_text(name)
    go_to(page, "Build")
    page.locator("tr[data-place='1']").click()
    settle(page)
    press(page, "Split this node")
    expect(said(page)).to_contain_text("by hand")
    return nodes(page)


def restored(page, name):
    expect(said(page)).to_contain_text(f"Opened “{name}”")
    settle(page)
    return nodes(page)


def test_the_address_holds_the_very_step_on_every_page(new_page, server):
    page = visit(new_page(), f"{server}/?v=1&example=moons&size=80&criterion=entropy")
    entries = page.evaluate("history.length")
    page.locator("tr[data-place='1']").click()
    settle(page)
    press(page, "Split this node")
    press(page, "Grow one level")
    page.locator(".ts-tree .node").nth(2).click()
    settle(page)
    tree, query = nodes(page), urlsplit(page.url).query
    assert "size=80" in query and ",level&node=" in query
    assert page.evaluate("history.length") == entries
    share(page)
    expect(page.get_by_role("code")).to_have_text(page.url)
    page.keyboard.press("Escape")
    go_to(page, "Data")
    expect(page).to_have_url(f"{server}/data?{query}")

    other = visit(new_page(), page.url)
    go_to(other, "Build")
    assert nodes(other) == tree
    press(other, "Back")
    assert len(nodes(other)) == 3


def test_a_refresh_keeps_an_upload_that_nobody_else_sees(new_page, server):
    page = new_page()
    tree = build_by_hand(page, server)
    assert urlsplit(page.url).query == ""
    for _ in range(2):
        refresh(page)
        assert restored(page, "patients.csv") == tree

    stranger = visit(new_page(), page.url)
    share(stranger)
    assert not re.search("secret|patients", stranger.content())

    second = page.context.new_page()
    visit(second, server)
    expect(said(second)).to_contain_text("Penguins")
    build_by_hand(second, server, "others.csv")
    press(second, "Grow fully")
    refresh(page)
    assert restored(page, "patients.csv") == tree


def test_a_link_wins_and_the_upload_stays_until_it_is_forgotten(page, server):
    tree = build_by_hand(page, server)
    visit(page, f"{server}/?v=4&example=iris")
    expect(page).to_have_url(f"{server}/")
    expect(said(page)).to_contain_text("A newer Treestep")
    assert nodes(page) == tree

    visit(page, f"{server}/?v=1&example=iris&steps=level")
    refresh(page)
    assert len(restored(page, "Iris")) == 3
    share(page)
    press(page, "Reopen")
    assert restored(page, "patients.csv") == tree
    press(page, "Forget all")
    expect(page.get_by_role("button", name="Keep it again")).to_be_visible()
    refresh(page)
    share(page)
    assert "patients" not in page.content()


def link_with_data(page):
    share(page)
    expect(page.get_by_role("code")).to_have_count(0)
    press(page, "Make a link that contains the data")
    link = page.get_by_role("code").text_content()
    page.keyboard.press("Escape")
    return link


def kept(page):
    return sorted(use["about"] for use in page.evaluate("window.treestepStorage.list()"))


def test_a_link_holds_a_table_only_on_request(new_page, server):
    page = new_page()
    tree = build_by_hand(page, server)
    link = link_with_data(page)
    assert link.startswith(f"{server}/#table=") and page.url == f"{server}/"

    other = new_page()
    asked = []
    other.on("request", lambda request: asked.append(request.headers.get("referer", "")))
    assert restored(visit(other, link), "patients.csv") == tree
    go_to(other, "Data")
    go_to(other, "Build")
    refresh(other)
    assert restored(other, "patients.csv") == tree
    expect(other).to_have_url(link)
    assert not kept(other) and "table=" not in "".join(asked)

    press(other, "Grow fully")
    expect(other).to_have_url(f"{server}/")
    expect(other.locator(".ts-tree .node")).not_to_have_count(len(tree))
    grown = nodes(other)
    refresh(other)
    assert restored(other, "patients.csv") == grown
    press(other, "Back")
    expect(other.locator(".ts-tree .node")).to_have_count(len(tree))

    build_by_hand(page, server, "others.csv")
    assert link_with_data(page) != link


def test_a_link_with_data_leaves_kept_work_alone(page, server):
    given = Source("given.csv", b"a,b\n1,x\n2,y\n3,y\n").start()
    link = f"{server}/{data_link.dump(given)}"
    tree = build_by_hand(page, server)
    for start in f"{server}/", f"{server}/data":  # the first loads no page
        page.goto(link.replace(f"{server}/", start)[:-40])
        expect(said(page)).to_contain_text("The link was not opened. It is cut short")
        expect(page).to_have_url(start)
    go_to(page, "Build")
    assert nodes(page) == tree

    page.goto(link)
    assert len(restored(page, "given.csv")) == 1
    refresh(page)
    assert len(restored(page, "given.csv")) == 1
    assert kept(page) == ["patients.csv, 1 step"]
    share(page)
    press(page, "Reopen")
    assert restored(page, "patients.csv") == tree
    expect(page).to_have_url(f"{server}/")


def test_work_outlives_the_server_and_a_new_file_wins_in_a_new_tab(page, tmp_path):
    (file := tmp_path / "given.csv").write_text("a,b\n1,x\n2,y\n3,y\n")
    port = driver.free_port()
    line = [driver.TREESTEP, file, "--no-browser", "--port", port]
    with driver.running(line, port) as server:
        tree = build_by_hand(page, server)
        linked = visit(page.context.new_page(), link_with_data(page))
        assert restored(linked, "patients.csv") == tree
    expect(page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    with driver.running(line, port):
        settle(linked, timeout=70)
        assert restored(linked, "patients.csv") == tree
        settle(page, timeout=70)
        assert restored(page, "patients.csv") == tree
        expect(said(visit(page.context.new_page(), server))).to_contain_text("given.csv")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("own.steps = own.steps.replace(/version.:/, '$&9')", "A newer Treestep"),
        ("own.table = '0'.repeat(32)", "no longer keeps"),
    ],
)
def test_kept_work_that_cannot_open_is_explained(page, server, damage, message):
    build_by_hand(page, server)
    page.add_init_script(
        f"const own = JSON.parse(sessionStorage['treestep own']); {damage};"
        "sessionStorage['treestep own'] = JSON.stringify(own)"
    )
    refresh(page)
    expect(said(page)).to_contain_text(message)


def test_a_table_that_is_unused_for_a_day_is_deleted(page, server):
    build_by_hand(page, server)
    page.evaluate("window.treestepStorage.queue")
    for hours, tables in (23, 1), (25, 0):
        later = page.context.new_page()
        later.add_init_script(f"Date.now = () => new Date().getTime() + {hours} * 3600e3")
        assert len(visit(later, server).evaluate("window.treestepStorage.list()")) == tables


def test_a_browser_that_cannot_keep_offers_save(page, server, tmp_path):
    page.add_init_script("indexedDB.open = () => { throw new Error('refused'); }")
    build_by_hand(page, server)
    expect(page.get_by_text("a refresh would lose them")).to_be_visible()
    assert b"secret weight" in download(page, re.compile("Save$"), tmp_path).read_bytes()
    press(page, "Dismiss")
    expect(page.get_by_text("a refresh would lose them")).to_be_hidden()


def test_work_that_outgrows_the_address_is_still_kept(page, server):
    visit(page, f"{server}/?v=1&example=xor4&steps={'level,' * 661}level")
    press(page, "Split this node")  # nothing gains at the root, so the levels grew nothing
    expect(page.get_by_text("too many steps for a link")).to_be_visible()
    expect(page).to_have_url(f"{server}/")
    tree = nodes(page)
    refresh(page)
    assert restored(page, "XOR on four rows") == tree


def test_save_then_open_and_a_damaged_file_loses_nothing(new_page, server, tmp_path):
    page = new_page()
    tree = build_by_hand(page, server)
    share(page)
    file = download(page, re.compile("Save$"), tmp_path)

    other = visit(new_page(), server)
    share(other)
    upload(other, file.name, file.read_bytes(), place=-1)
    assert restored(other, "patients.csv") == tree
    share(other)
    upload(other, file.name, file.read_bytes()[:-40], place=-1)
    expect(said(other)).to_contain_text("The saved file was not opened")
    assert nodes(other) == tree


def test_the_replay_works_from_disk_with_the_network_off(new_page, server, tmp_path):
    page = new_page()
    build_by_hand(page, server)
    press(page, "Grow fully")
    share(page)
    expect(page.get_by_text("contains no data rows")).to_be_visible()
    file = download(page, "Download replay", tmp_path)

    offline = new_page(offline=True)
    offline.goto(file.as_uri())
    expect(offline.locator("body > footer")).to_contain_text("contains no data rows")
    offline.get_by_role("button", name="Next").click()
    expect(offline.get_by_role("status").first).to_contain_text("Step 1 of 2")
    expect(offline.locator("[data-node]")).to_have_count(3)
    expect(offline.locator(".ts-legend")).to_contain_text(SCRIPT)
    expect(offline.locator(".ts-ranking")).to_contain_text("in the tree")
    offline.locator("h1").click()
    offline.keyboard.press("PageDown")
    expect(offline.get_by_role("status").first).to_contain_text("Step 2 of 2")
    assert offline.locator("img").count() == 0

    offline.get_by_role("slider", name="max_depth").press("End")
    expect(offline.get_by_role("status")).to_contain_text("The tree cut off at max_depth")
    assert offline.locator(".ts-region").count() and not offline.locator(".ts-dots path").count()
