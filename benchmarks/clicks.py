"""From a click to the painted result in Chromium, beside the usual Streamlit app."""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page, sync_playwright

import driver
from growth import table
from timing import Row

ROUNDS = 5
BUILD = [".ts-tree svg", ".ts-ranking", ".ts-sums", ".ts-plot"]
USUAL = ['[data-testid="stGraphVizChart"] svg', '[data-testid="stMain"] img']

# Press the element, and wait for the frame in which each of the parts has changed.
_TIMED = """async (element, parts) => {
    const look = (part) => {
        const found = document.querySelector(part);
        return found && found.complete !== false && found.outerHTML;
    };
    const before = parts.map(look), start = performance.now();
    if (element.type === "range") {
        element.value = (element.valueAsNumber + 1) % (Math.min(element.max, 10) + 1);
        element.dispatchEvent(new Event("input"));
    } else if (element.role === "slider") { // there and back, as a held mouse would move it
        const { left, right, top } = element.querySelector(".ts-grip").getBoundingClientRect();
        const at = { bubbles: true, pointerId: 1, clientX: (left + right) / 2, clientY: top };
        element.dispatchEvent(new PointerEvent("pointerdown", at));
        at.clientX += (window.way = -(window.way ?? 40));
        element.dispatchEvent(new PointerEvent("pointermove", at));
    } else element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    do await new Promise(requestAnimationFrame);
    while (parts.some((part, i) => [null, false, before[i]].includes(look(part)))
        && performance.now() - start < 30000);
    await new Promise((painted) => setTimeout(painted));
    return (performance.now() - start) / 1000;
}"""


def timed(element: Locator, parts: list[str]) -> float:
    seconds = element.evaluate(_TIMED, parts)
    driver.settle(element.page, quiet=0.3)
    return float(seconds)


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def streamlit(script: Path, **env: str) -> AbstractContextManager[str]:
    """Another app, with Streamlit's defaults but for the network."""
    port = driver.free_port()
    line = [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}"]
    line += ["--server.address=127.0.0.1", "--server.headless=true"]
    line += ["--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true"]
    line += ["--logger.level=warning"]
    return driver.running(line, port, env=env, cwd=tempfile.gettempdir())


@contextmanager
def opened(browser: Browser, server: AbstractContextManager[str]) -> Iterator[Page]:
    with server as url, browser.new_context(viewport=driver.VIEWPORT) as context:
        page = context.new_page()
        page.goto(url)
        driver.settle(page, quiet=1)
        yield page


@contextmanager
def bench(seed: int) -> Iterator[tuple[Browser, dict[int, Path], float]]:
    """A browser, tables by their rows, and the seconds of one click in the usual app."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = driver.launch(playwright)
        files = {rows: Path(folder, f"{rows}.csv") for rows in (1_000, 100_000)}
        for rows, path in files.items():
            table(seed, rows).round(4).to_csv(path, index=False)
        app = streamlit(Path(__file__).with_name("usual_app.py"), TABLE=str(files[1_000]))
        with opened(browser, app) as page:
            usual = median(timed(button(page, "Grow one level"), USUAL) for _ in range(4 * ROUNDS))
        yield browser, files, usual


def our_clicks(page: Page) -> dict[str, float]:
    times: dict[str, list[float]] = {"Grow a level": [], "Select a node": [], "Split a node": []}
    for _ in range(ROUNDS):
        times["Grow a level"] += [timed(button(page, "Grow one level"), BUILD) for _ in range(3)]
        times["Split a node"] += [timed(button(page, "Split this node"), BUILD) for _ in range(2)]
        times["Select a node"] += [timed(page.locator(f'[data-node="{i}"]'), BUILD) for i in (1, 6)]
        timed(button(page, "Reset"), BUILD)
    times["Drag the cut"] = [timed(page.get_by_role("slider"), BUILD) for _ in range(22)]
    page.get_by_role("link", name="Boundaries").click()
    driver.settle(page, quiet=2)
    slider, regions = page.get_by_role("slider"), [".js-plotly-plot .scatterlayer"]
    times["Drag the depth slider"] = [timed(slider, regions) for _ in range(22)]
    return {work: median(seconds) for work, seconds in times.items()}


def launch(browser: Browser, server: AbstractContextManager[str], result: str) -> float:
    with browser.new_context(viewport=driver.VIEWPORT) as context:
        page, start = context.new_page(), time.perf_counter()
        with server as url:
            page.goto(url, wait_until="commit")
            page.wait_for_function(f"document.querySelector('{result}')")
            return time.perf_counter() - start


def measure(seed: int) -> Iterator[Row]:
    with bench(seed) as (browser, files, usual):
        found = {}
        for rows, path in files.items():
            with opened(browser, driver.serve(path)) as page:
                found[rows] = our_clicks(page)
        for work, seconds in found[1_000].items():
            yield f"{work}, 1,000 rows", "the usual app", seconds, usual
        for work, seconds in found[100_000].items():
            yield f"{work}, 100,000 rows", "ours at 1,000", seconds, found[1_000][work]

        one_line = files[1_000].with_name("one_line.py")
        one_line.write_text('import streamlit as st; st.text("Hello")')
        pairs = [
            (
                launch(browser, driver.serve(), ".ts-tree svg"),
                launch(browser, streamlit(one_line), "[data-testid=stText]"),
            )
            for _ in range(ROUNDS)
        ]
        yield "Launch to first tree", "a one-line app", *map(median, zip(*pairs, strict=True))


def measure_pages(seed: int) -> Iterator[Row]:
    """Each page and each of its tabs, on a second visit to the server, until it is at rest."""

    def tour(page: Page) -> Iterator[tuple[str, float]]:
        def rested(element: Locator) -> float:
            start = time.perf_counter()
            element.dispatch_event("click")
            driver.settle(page, timeout=120, quiet=0.1)
            return time.perf_counter() - start - 0.1

        yield "Grow fully", rested(button(page, "Grow fully"))
        pages = "Build Data Boundaries Evaluate Predict Experiments Lessons Practice"
        for name in pages.split():
            if name != "Build":
                yield name, rested(page.get_by_role("link", name=name, exact=True).first)
            for tab in page.get_by_role("tab").all()[1:]:
                yield f"{name}: {tab.inner_text()}", rested(tab)

    with bench(seed) as (browser, files, usual):
        for rows, path in files.items():
            with opened(browser, driver.serve(path)) as page:
                list(tour(page))
                page.goto(page.url.rpartition("/")[0])
                driver.settle(page, quiet=1)
                if button(page, "Reset").is_enabled():
                    timed(button(page, "Reset"), BUILD)
                for work, seconds in tour(page):
                    yield f"{work}, {rows:,} rows", "a click in the usual app", seconds, usual
