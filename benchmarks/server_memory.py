"""The server's resident memory while visitors in Chromium bring large tables. Linux only."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page, expect, sync_playwright

import driver
from classroom import megabytes
from timing import Row
from visitor import go_to, press, said, upload, visit

PATIENCE = 120_000  # milliseconds


def parquet(seed: int, rows: int) -> bytes:
    """Columns of two values, so that a small file holds a large table."""
    bits = np.random.default_rng(seed).integers(2, size=(rows, 24))
    return pd.DataFrame(1.5 * bits).add_prefix("x").assign(y=bits[:, 0] | bits[:, 1]).to_parquet()


def words(seed: int, rows: int) -> str:
    """A column of different texts."""
    numbers = np.random.default_rng(seed).integers(2**40, size=rows).tolist()
    return "w,x,y\n" + "".join(f"{'w' * 30}{n:x},{n % 99},{'ab'[n % 2]}\n" for n in numbers)


def peak(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def bring(pages: list[Page], file: bytes | str) -> int:
    """All at once. Returns how many were refused."""
    for page in pages:
        upload(page, "large", file)
    for page in pages:
        expect(said(page)).to_contain_text(re.compile("large|memory"), timeout=PATIENCE)
        driver.settle(page)
    return sum("memory" in said(page).inner_text() for page in pages)


def refresh(page: Page) -> None:
    page.reload()
    expect(said(page)).to_contain_text("large", timeout=PATIENCE)
    driver.settle(page)


def measure(seed: int) -> Iterator[Row]:
    large = parquet(seed, 2_000_000)
    with sync_playwright() as playwright:
        browser = driver.launch(playwright)

        def arrive(url: str) -> Page:
            return visit(browser.new_page(viewport=driver.VIEWPORT), f"{url}/data")

        with driver.serve() as url:
            page = arrive(url)
            before = megabytes(url.pid)
            bring([page], large)
            yield "With 2,000,000 × 25 from Parquet", "before it", megabytes(url.pid), before
            yield "Its peak in reading", "before it", peak(url.pid), before
            page.close()

        with driver.serve(env={"TREESTEP_MEMORY_MB": "2400"}) as url:
            refused = bring(pages := [arrive(url) for _ in range(3)], large)
            yield f"Peak with three at once, {refused} refused", "the budget", peak(url.pid), 2517
            for page in pages:
                page.close()

        with driver.serve() as url:
            bring([page := arrive(url)], parquet(seed, 800_000))
            go_to(page, "Build")
            page.wait_for_timeout(3000)  # for the browser to store it
            before = megabytes(url.pid)
            for _ in range(4):
                refresh(page)
            yield "After four refreshes, 800,000 × 25", "before them", megabytes(url.pid), before
            page.close()

        with driver.serve(env={"TREESTEP_MEMORY_MB": "900"}) as url:
            staying, page = arrive(url), arrive(url)
            before = megabytes(url.pid)
            assert not bring([page], words(seed, 1_000_000))
            yield "Peak with a million different texts", "the budget", peak(url.pid), 944
            page.close()
            assert bring([staying], parquet(seed, 1_100_000))  # a refusal ends the other session
            yield "After their visitor has left", "before them", megabytes(url.pid), before

            pages = []
            while not bring([page := arrive(url)], parquet(seed, 150_000)):
                pages.append(page)
            for page in pages:
                go_to(page, "Build")
                refresh(page)
                press(page, "Grow fully")
                expect(said(page)).to_contain_text("Made")
            work = f"Peak as a full server's {len(pages)} visitors refresh and grow"
            yield work, "the budget", peak(url.pid), 944
