"""What the pages' widgets make of a browser that is behind."""

from screens import Screen
from treestep.session.work import Recipe, Work


def test_an_old_value_that_comes_again_is_no_choice():
    screen = Screen(Work.example(Recipe("iris")))
    screen.go_to("Data")
    old = screen.all("selectbox", "Or pick an example")[0]
    title = old.options[2]
    assert title == "Iris · CART"
    screen.visit.history = screen.visit.history.then(Work.example(Recipe("moons")))
    screen.go_to("Data")
    screen._send(id=old.id, string_value=title)
    assert screen.visit.history.present.recipe == Recipe("moons")
