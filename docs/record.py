"""Record the README's animation from the running app: `python docs/record.py`."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests"))

import driver  # noqa: E402
from visitor import middle  # noqa: E402


def film(page: Page) -> list[tuple[Image.Image, int]]:
    """Frames, each with the milliseconds for which it shows."""
    frames = []

    def shoot(milliseconds: int) -> None:
        driver.settle(page, quiet=0.6)
        frames.append((Image.open(io.BytesIO(page.screenshot())).convert("RGB"), milliseconds))

    def press(name: str) -> None:
        page.get_by_role("button", name=name).click()
        shoot(1800)

    x, y = middle(page.locator(".ts-pill"))
    shoot(1200)
    page.mouse.move(x, y)
    page.mouse.down()
    for way in -25, -50, -75, -100, -75, -50, -25, 25, 50, 25, 0:
        page.mouse.move(x + way, y)
        shoot(260)
    page.mouse.up()
    for name in "Split this node", "Grow one level", "Grow fully":
        press(name)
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
