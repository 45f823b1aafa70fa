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
from visitor import go_to, said, upload, visit

PATIENCE = 120_000  # milliseconds


def parquet(seed: int, rows: int) -> bytes:
    """Columns of two values, so that a small file holds a large table."""
    bits = np.random.default_rng(seed).integers(2, size=(rows, 24))
    return pd.DataFrame(1.5 * bits).add_prefix("x").assign(y=bits[:, 0] | bits[:, 1]).to_parquet()


def peak(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def bring(pages: list[Page], file: bytes) -> int:
    """All at once. Returns how many were refused."""
    for page in pages:
        upload(page, "large.parquet", file)
    for page in pages:
        expect(said(page)).to_contain_text(re.compile("large|memory"), timeout=PATIENCE)
        driver.settle(page)
    return sum("memory" in said(page).inner_text() for page in pages)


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

        with driver.serve(env={"TREESTEP_MEMORY_MB": "2000"}) as url:
            refused = bring(pages := [arrive(url) for _ in range(3)], large)
            yield f"Peak with three at once, {refused} refused", "the budget", peak(url.pid), 2097
            for page in pages:
                page.close()

        with driver.serve() as url:
            bring([page := arrive(url)], parquet(seed, 800_000))
            go_to(page, "Build")
            page.wait_for_timeout(3000)  # for the browser to store it
            before = megabytes(url.pid)
            for _ in range(4):
                page.reload()
                expect(said(page)).to_contain_text("large.parquet", timeout=PATIENCE)
                driver.settle(page)
            yield "After four refreshes, 800,000 × 25", "before them", megabytes(url.pid), before
