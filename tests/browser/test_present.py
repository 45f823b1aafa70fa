"""On a projector nothing is cut off, scrolls or is small. On a phone nothing is too wide."""

import pytest
from playwright.sync_api import expect

from driver import settle
from overflow import PHONE, PROJECTORS, overflowing, small_text, too_wide
from treestep.teach.lessons.place import Place
from treestep.teach.practice.exercise import Skill
from visitor import choose, go_to, open_tab, press, visit

TREE = ".ts-tree"  # it fits itself to its pane, and has tests of its own
LEAST_PLOT = 140  # pixels between a plot's top and its axis
PLOTS = """() => [...document.querySelectorAll(".js-plotly-plot")].map((chart) =>
    [...chart.querySelectorAll(".nsewdrag")].reduce((n, area) => n + area.getBBox().height, 0))"""


class Room:
    """A visitor who presents, and the faults seen so far."""

    def __init__(self, page, address):
        self.page, self.faults = visit(page, address), {}
        page.get_by_text("Present", exact=True).click()
        settle(page)

    def look(self, where):
        """A chart follows its box a moment later, so a fault must last."""
        for _ in range(8):
            found = overflowing(self.page, TREE) + small_text(self.page, TREE)
            low = (height for height in self.page.evaluate(PLOTS) if height < LEAST_PLOT)
            found += [f"a plot is {height:.0f} px high" for height in low]
            if not found:
                return
            self.page.wait_for_timeout(250)
        self.faults[where] = found


def tabs(page):
    for name in page.get_by_role("tab").all_inner_texts():
        open_tab(page, name)
        yield name


def lesson_places(page):
    """Goes through every step, with its answer hidden and shown."""
    place = Place.named()
    while place:
        expect(page.locator(".ts-lesson h2")).to_have_text(place.step.title)
        expect(page.locator(".ts-response")).to_have_count(int(place.revealed))
        settle(page, quiet=0)
        yield f"{place.key} {place.number}{', answered' * place.revealed}"
        page.keyboard.press("PageDown")
        place = place.forward()


def practice_questions(page):
    for skill in Skill:
        choose(page, "Skill", str(skill))
        if page.get_by_role("button", name="Show solution").count():
            yield str(skill)
            press(page, "Show solution")
            yield f"{skill}, solved"


def test_every_lesson_step_fits_a_projector(new_page, server):
    """The type grows more slowly than the window, so the smaller one is the harder."""
    page = new_page(viewport=PROJECTORS[0])
    room = Room(page, f"{server}/lessons")
    for where in lesson_places(page):
        room.look(where)
    assert not room.faults


CLASSES = "example=penguins&held_out=0.25&steps=full"
NUMBERS = (
    "example=penguins&target=body+mass&criterion=squared_error&steps=full"
    "&features=bill+length,flipper+length,island,sex,species"
)


@pytest.mark.parametrize(
    ("size", "query", "source"),
    [
        (PROJECTORS[0], CLASSES, "A node of my tree"),
        (PROJECTORS[1], NUMBERS, "Invented tables: entropy"),
    ],
    ids=["classes", "numbers"],
)
def test_the_other_pages_fit_a_projector(new_page, server, size, query, source):
    page = new_page(viewport=size)
    room = Room(page, f"{server}/boundaries?{query}")
    room.look("Boundaries")
    page.get_by_text("Full tree, sliced").click()
    press(page, "min_samples_leaf", "radio")
    for tab in tabs(page):
        room.look(tab)

    go_to(page, "Evaluate")
    for tab in tabs(page):
        room.look(tab)

    go_to(page, "Predict")
    room.look("Predict")
    press(page, "Blank row")
    room.look("Predict, a blank row")

    go_to(page, "Experiments")
    for tab in tabs(page):
        room.look(tab)
        page.get_by_text("Example:").click()
        settle(page)
        room.look(f"{tab}, its example")

    go_to(page, "Practice")
    choose(page, "From", source)
    for where in practice_questions(page):
        room.look(where)
    assert not room.faults


def test_nothing_is_wider_than_a_phone(new_page, server):
    page, faults = new_page(viewport=PHONE, has_touch=True), {}

    def look(places):
        for where in places:
            faults[where] = too_wide(page, TREE)

    for name in "boundaries", "evaluate", "experiments":
        look(tabs(visit(page, f"{server}/{name}?{CLASSES}")))
    visit(page, f"{server}/predict?{CLASSES}")
    look(["Predict"])
    look(practice_questions(visit(page, f"{server}/practice")))
    look(lesson_places(visit(page, f"{server}/lessons")))
    assert not {where: found for where, found in faults.items() if found}
