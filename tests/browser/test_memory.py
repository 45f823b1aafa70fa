"""Visitors to a server that has little memory."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from visitor import go_to, press, said, upload, visit

TABLE = "secret,y\n" + "".join(f"{x % 7},{'ab'[x % 7 > 2]}\n" for x in range(40))


def with_tree(page, url):
    upload(visit(page, f"{url}/data"), "mine.csv", TABLE)
    expect(said(page)).to_contain_text("mine.csv")
    go_to(page, "Build")
    press(page, "Grow fully")
    return page


def test_a_refusal_is_a_sentence_and_the_work_stays(page, fresh_server):
    url = fresh_server(env={"TREESTEP_MEMORY_MB": "1"})
    go_to(with_tree(page, url), "Data")
    parquet = pd.DataFrame(np.zeros((100_000, 5)), columns=list("abcde")).to_parquet()
    for name, content, what in (
        ("a.parquet", parquet, "table"),
        ("a.csv", "1,2\n" * 10**6, "file"),
    ):
        upload(page, name, content)
        expect(page.get_by_text(f"This {what} needs about")).to_be_visible()
    go_to(page, "Build")
    expect(page.locator("g.node").first).to_contain_text("secret")


def test_a_refresh_takes_its_table_from_the_old_session(page, new_page, fresh_server):
    url = fresh_server()
    with_tree(page, url)
    page.add_init_script("IDBObjectStore.prototype.get = null")  # only the server has it now
    page.reload()
    expect(page.locator("g.node").first).to_contain_text("secret")
    assert "secret" not in visit(new_page(), url).content()
