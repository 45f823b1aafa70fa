"""Check Treestep as a user installs it: from a wheel and from a git URL, outside the checkout.

Run it with the test extra installed: PYTHONPATH=tests python .ci/check_package.py
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

import driver

CHECKOUT = Path(__file__).resolve().parents[1]
APP_FILES = ["app.py", "pages", "data", ".streamlit/config.toml"]


def pip(*args, python=sys.executable):
    subprocess.run([python, "-m", "pip", "--quiet", *args], check=True)


def check_contents(source, folder):
    """Installing `source` gives every file of the app, and no top-level name but ours."""
    pip("install", "--no-deps", "--target", folder, source)
    names = {path.name for path in folder.iterdir() if path.suffix != ".dist-info"}
    assert names == {"treestep", "bin"}, f"{source} installs {names}"
    tracked = subprocess.check_output(["git", "ls-files", *APP_FILES], cwd=CHECKOUT, text=True)
    assert "app.py" in tracked.splitlines(), "app.py is not committed"
    lost = [name for name in tracked.splitlines() if not (folder / "treestep/_app" / name).exists()]
    assert not lost, f"{source} lacks {lost}"


def check_in_browser(wheel, folder):
    """The wheel, with only its own dependencies, serves the landing page and a deep link."""
    venv.create(folder, with_pip=True)
    pip("install", wheel, python=folder / "bin/python")
    with sync_playwright() as playwright:
        context = driver.launch(playwright).new_context(viewport=driver.VIEWPORT)
        watch = driver.Watch(context)
        with driver.serve(command=folder / "bin/treestep", cwd=folder) as url:
            landing, boundaries = context.new_page(), context.new_page()
            for page, address in [(boundaries, f"{url}/boundaries"), (landing, url)]:
                page.goto(address)
                driver.settle(page)
            assert not watch.problems(), watch.problems()
            expect(landing.get_by_role("button", name="Grow one level")).to_be_visible()
            assert "/boundaries" in boundaries.url, boundaries.url
            expect(boundaries.get_by_text("Page not found")).to_have_count(0)


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        pip("wheel", "--no-deps", "--wheel-dir", scratch, CHECKOUT)
        (wheel,) = scratch.glob("treestep-*.whl")
        check_contents(wheel, scratch / "from-wheel")
        check_contents(f"git+{CHECKOUT.as_uri()}", scratch / "from-git")
        check_in_browser(wheel, scratch / "venv")
    print("The wheel and the git URL both install the whole app, and the wheel's app runs.")


if __name__ == "__main__":
    main()
