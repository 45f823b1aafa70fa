"""Fixtures for tests that drive the real app in Chromium."""

import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

import driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if driver.find_chromium() is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Browser tests need chromium, chromium-browser or google-chrome on PATH.")
    with sync_playwright() as playwright:
        yield driver.launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    """The URL of one `treestep` process that the whole run shares."""
    with driver.serve() as url:
        yield url


@pytest.fixture
def fresh_server(browser):
    """`fresh_server(*args, env={...})` starts a new `treestep` process and gives its URL."""
    with ExitStack() as servers:
        yield lambda *args, **options: servers.enter_context(driver.serve(*args, **options))


@pytest.fixture
def new_page(browser, fresh_server):
    """`new_page(color_scheme="dark", ...)` opens a page as a new visitor.

    The test fails if the page asks another host for anything, throws, or ends showing an exception.
    Asking for `fresh_server` keeps its servers up until the pages have been checked and closed.
    """
    watches = []
    with ExitStack() as contexts:

        def open_page(**options):
            context = browser.new_context(**{"viewport": driver.VIEWPORT, **options})
            contexts.enter_context(context)
            watches.append(driver.Watch(context))
            return context.new_page()

        yield open_page
        problems = [problem for watch in watches for problem in watch.problems()]
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)


@pytest.fixture
def page(new_page):
    return new_page()
