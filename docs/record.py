"""Record the README's animation from the running app: `python docs/record.py`."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests"))

import driver  # noqa: E402


def film(page: Page) -> list[tuple[Image.Image, int]]:
    """Frames, each with the milliseconds for which it shows."""
    frames = []

    def shoot(milliseconds: int) -> None:
        driver.settle(page, quiet=0.8)
        frames.append((Image.open(io.BytesIO(page.screenshot())).convert("RGB"), milliseconds))

    def press(element: Locator, milliseconds: int = 1800) -> None:
        element.click()
        shoot(milliseconds)

    press(page.get_by_role("button", name="Split this node"), 2600)
    press(page.locator('[data-pick="1"]'))
    press(page.get_by_role("tab", name="Threshold scan"))
    press(page.get_by_role("button", name="Grow one level"))
    press(page.get_by_role("tab", name="Regions"))
    page.goto(page.url.partition("?")[0] + "boundaries?example=moons")
    driver.settle(page, quiet=2)
    slider = page.get_by_role("slider", name="max_depth")
    slider.press("Home")
    for _ in range(7):
        shoot(800)
        slider.press("ArrowRight")
    return frames


if __name__ == "__main__":
    with driver.serve() as url, sync_playwright() as playwright:
        page = driver.launch(playwright).new_page(viewport=driver.VIEWPORT)
        page.goto(url)
        driver.settle(page)
        images, durations = zip(*film(page), strict=True)
    first, *rest = (image.quantize(255, Image.Quantize.FASTOCTREE) for image in images)
    first.save(DOCS / "treestep.gif", save_all=True, append_images=rest, duration=durations, loop=0)
