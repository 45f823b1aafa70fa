"""Run the pages on any Work, without a browser. `tour(work)` shows every view of every page.

Controls are found by their labels. AppTest cannot open a tab, a pop-over or a page that is a
function, so `Screen` sends what a browser would.
"""

import sys
from importlib import import_module

from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from treestep.base.paths import APP_FOLDER
from treestep.session.history import History


class Screen:
    """One visitor, who has this work. An action fails if the page raises."""

    def __init__(self, work):
        if str(APP_FOLDER) not in sys.path:
            sys.path.append(str(APP_FOLDER))
        self.work = work
        self.visit = import_module("pages.shared.state").Visit(History(work))
        self.app = AppTest.from_string((APP_FOLDER / "app.py").read_text(), default_timeout=120)
        self.app.session_state["visit"] = self.visit

    def go_to(self, title):
        self.app._page_hash = calc_hash(title.lower())
        self._send()
        assert self.visit.page == title

    def all(self, kind, label=""):
        """The elements of this kind whose label starts so."""
        return [node for node in self.app.get(kind) if _label(node).startswith(label)]

    def tabs(self, among):
        """Opens and yields each tab of the group that has this label."""
        for label in [tab.label for tab in self._group(among).children.values()]:
            yield self.open_tab(label)

    def open_tab(self, label):
        if not self.all("tab", label)[0].children:
            self._send(id=self._group(label).proto.tab_container.id, string_value=label)
        tab = self.all("tab", label)[0]
        assert tab.children, f"{label} shows nothing"
        return tab

    def pop(self, label, opened=True):
        self._send(id=self.all("popover", label)[0].proto.popover.id, bool_value=opened)
        assert bool(self.all("popover", label)[0].children) == opened

    def switch_on(self, label):
        self._send(id=self.all("toggle", label)[0].id, bool_value=True)
        assert self.all("toggle", label)[0].value

    def choose(self, kind, label, option):
        control = self.all(kind, label)[0]
        assert option in control.options
        many = kind == "button_group"
        value = {"string_array_value": {"data": [option]}} if many else {"string_value": option}
        self._send(id=control.id, **value)
        assert self.all(kind, label)[0].value == option

    def _group(self, label):
        groups = self.app.get("tab_container")
        return next(g for g in groups if label in [tab.label for tab in g.children.values()])

    def _send(self, **change):
        self.app._run(WidgetStates(widgets=[change] if change else []))
        assert not self.app.exception, change  # the traceback is in the captured log


def _label(node):
    return node.proto.popover.label if node.type == "popover" else getattr(node, "label", "")


def refuses(block):
    return any('role="alert"' in html.proto.body for html in block.get("html"))


def build(screen):
    screen.go_to("Build")
    own = screen.visit.of(import_module("pages.parts.build.own").BuildState)
    own.all_candidates = own.gains = own.shows_rows = True
    screen.go_to("Build")
    assert screen.app.get("dataframe")
    own.shows_rows = False
    screen.pop("Save and export")
    screen.open_tab("Export")
    for code in screen.all("button_group", "The tree as text")[0].options[1:]:
        screen.choose("button_group", "The tree as text", code)


def data(screen):
    screen.go_to("Data")
    assert len(list(screen.tabs("Preview"))) == 4


def boundaries(screen):
    screen.go_to("Boundaries")
    tree = screen.work.tree
    if not tree.features:
        assert screen.app.get("page_link")
        return
    assert len(list(screen.tabs("Regions"))) == 2
    if tree.depth:
        screen.choose("radio", "Tree", "My tree from Build")
        assert len(list(screen.tabs("Regions"))) == 2


def a_slice(screen):
    """With the target upright, any second feature is off the axes."""
    tree = screen.work.tree
    if len(tree.features) < 2:
        return
    screen.go_to("Boundaries")
    up = screen.all("selectbox", "Up")[0]
    screen._send(id=up.id, string_value=up.options[-1])
    screen.choose("radio", "Tree", "Full tree, sliced")
    assert len(list(screen.tabs("Regions"))) == 2
    screen.open_tab("Regions")
    across = screen.all("selectbox", "Across")[0]
    if not screen.all("popover", "Move the slice"):  # the tree asks only about the column across
        screen._send(id=across.id, string_value=across.options[across.value - 1])
    if tree.depth:
        screen.pop("Move the slice")
        assert screen.all("button", "Typical values")


def evaluate(screen):
    screen.go_to("Evaluate")
    if not screen.work.tree.features:
        assert screen.app.get("page_link")
        return
    for tab in screen.tabs("Choose the depth"):
        assert tab.get("plotly_chart") or tab.get("bidi_component") or refuses(tab), tab.label
    if screen.work.tree.depth:
        screen.choose("radio", "Tree", "Grown with its settings")
    screen.pop("Test table")


def predict(screen):
    screen.go_to("Predict")
    assert screen.all("button", "Random row") or screen.work.tree.n_leaves == 1
    screen.choose("button_group", "Predict for", "A table")
    assert screen.app.get("file_uploader")


def experiments(screen):
    screen.go_to("Experiments")
    for tab in screen.tabs("Greedy"):
        assert tab.get("plotly_chart") or refuses(tab), tab.label


def practice(screen):
    screen.go_to("Practice")
    screen.choose("selectbox", "From", "A node of my tree")
    for skill in screen.all("selectbox", "Skill")[0].options:
        screen.choose("selectbox", "Skill", skill)
        assert screen.app.get("bidi_component")[1:] or refuses(screen.app), skill
    state = import_module("pages.parts.practice.own").PracticeState
    screen.visit.of(state).homework.count = 1  # the tab would open with three, which is slow
    screen.open_tab("Set homework")
    screen.choose("selectbox", "From", "Samples of my table")
    assert screen.all("download_button", "Worksheet") or refuses(screen.app)


VIEWS = build, data, experiments, boundaries, a_slice, evaluate, predict, practice


def tour(work, views=VIEWS):
    """One visitor sees them all, so that they share what is computed."""
    screen = Screen(work)
    for view in views:
        view(screen)
