"""A published site, from disk, from a path of a static host, and in a frame."""

import re
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from driver import settle
from published import small_site
from treestep.export import site
from treestep.export.site import trees
from treestep.session.choices import as_taught
from treestep.session.sources import Source
from treestep.session.work import Recipe
from treestep.teach.lessons.lesson import lessons
from treestep.teach.practice.exercise import Skill
from treestep.teach.practice.sources import generated
from visitor import download, open_tab, press, visit

MARKUP = "</script><img src=x onerror=alert(1)>"
TABLE = f"{MARKUP},<b>y</b>\n" + "".join(f"{i},<i>{i % 5 < 2}</i>\n" for i in range(20))
# Presses Next to the end. Of each place: its title, and whether it has pictures and fits the width.
READ_ALL = """async () => {
    const seen = [], find = (selector) => document.querySelector(selector);
    while (find(".lesson")) {
        const [forward, before] = [find(".turns .primary"), find(".ts-lesson h2")];
        const fits = document.documentElement.scrollWidth <= innerWidth;
        seen.push([before.textContent, find(".ts-lesson-pictures").offsetHeight > 20, fits]);
        forward.click();
        while (before.isConnected || find(".plot:not(.js-plotly-plot)")) {
            await new Promise((resume) => setTimeout(resume));
        }
    }
    return seen;
}"""


class Host(SimpleHTTPRequestHandler):
    """As some do, it declares the wrong encoding."""

    def guess_type(self, path):
        return f"{super().guess_type(path)}; charset=iso-8859-1"

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    with small_site(lessons()):
        site.write(root / "a course/trees", site.files())
    with small_site():
        own = [(f"{MARKUP}.csv", Source("own.csv", TABLE.encode()).start())]
        site.write(root / "own", site.files(own, title=MARKUP, app_url='http://127.0.0.1/"><b>'))
    return root


@pytest.fixture(scope="module")
def host(root):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def hosted(host):
    return f"{host}/a%20course/trees/"


def answer(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Enter")


@pytest.mark.parametrize("where", ["disk", "host"])
def test_a_students_visit(page, root, hosted, where):
    url = hosted if where == "host" else (root / "a course/trees/index.html").as_uri()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(url)
    expect(page.get_by_role("region", name="Candidates")).to_contain_text("flipper length ≤ 206.5")
    assert len(asked) == 4
    page.get_by_role("button", name="Next").click()
    expect(page).to_have_url(re.compile("#trees/penguins_complete/1"))
    page.goto(f"{url}#trees/iris/2-R")
    expect(page.get_by_role("region", name="Candidates")).to_contain_text("petal width ≤ 1.75")

    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("link", name="2. Gini impurity").click()
    page.get_by_role("link", name="Step 2").click()
    answer(page, "Your guess", "0.605")
    expect(page.get_by_role("status")).to_contain_text("sum of the squares")
    answer(page, "Your guess", "0.40")
    expect(page.get_by_role("status")).to_contain_text("0.395")
    expect(page).to_have_url(f"{url}#lessons/gini/2/answer")

    page.get_by_role("link", name="Practice").click()
    key = generated(Skill.IMPURITY, 1).key
    for text in f"{1 - key.right.value:.3f}", str(key):
        answer(page, "Your answer", text)
        expect(page.get_by_role("status")).to_contain_text(key.mark(text).text)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{url}#practice/leaf-impurity/gini/2")

    page.reload()
    expect(page.get_by_label("Progress by skill")).to_contain_text("1 of 1 right, 1 with help")
    page.go_back()
    expect(page.get_by_role("status")).to_contain_text("Right.")
    page.get_by_role("link", name="Lessons").click()
    expect(page.get_by_role("link", name="2. Gini impurity")).to_contain_text("1 of 6 steps done")
    page.get_by_role("link", name="Your own tree").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget my progress").click()
    assert page.evaluate("localStorage.length") == 0 and not page.context.cookies()
    assert all(one.startswith(url.removesuffix("index.html")) for one in asked)
    assert not any("plotly" in one for one in asked)


def test_every_step_of_every_lesson_draws_on_a_phone(new_page, hosted):
    page = new_page(viewport={"width": 360, "height": 740}, color_scheme="dark")
    page.goto(f"{hosted}#lessons/reading/1")
    expect(page.get_by_role("button", name="Show the answer")).to_be_in_viewport()
    steps = [step for lesson in lessons().values() for step in lesson.steps]
    assert page.evaluate(READ_ALL) == [[step.title, True, True] for step in steps for _ in range(2)]
    expect(page.get_by_label("Your answer")).to_be_visible()


def test_a_step_that_is_done_on_the_stage(page, hosted):
    page.goto(f"{hosted}#lessons/numbers/3")
    cut, check = page.get_by_role("slider"), page.get_by_role("button", name="Check this cut")
    cut.press("End")
    check.click()
    expect(page.locator("ts-task .ts-response")).to_contain_text("Not yet")
    cut.press("ArrowLeft")
    check.click()
    expect(page.locator(".ts-lesson .ts-right")).to_contain_text("205")
    expect(page).to_have_url(f"{hosted}#lessons/numbers/3/answer")
    page.keyboard.press("PageDown")
    expect(page).to_have_url(f"{hosted}#lessons/numbers/4")


@pytest.mark.parametrize(
    ("name", "sandbox"), [("127.0.0.1", ""), ("localhost", 'sandbox="allow-scripts"')]
)
def test_in_a_frame_on_a_course_page(page, root, host, hosted, name, sandbox):
    frame = f'<iframe src="{hosted}#practice" width="900" height="700" {sandbox}></iframe>'
    (root / "course.html").write_text(frame)
    page.goto(f"{host.replace('127.0.0.1', name)}/course.html")
    inside = page.frame_locator("iframe")
    answer(inside, "Your answer", str(generated(Skill.IMPURITY, 1).key))
    expect(inside.get_by_label("Progress by skill")).to_contain_text("1 of 1 right")
    expect(inside.locator("#notice")).to_have_text(re.compile("keeps nothing" if sandbox else "^$"))
    inside.get_by_role("link", name="Trees", exact=True).click()
    inside.get_by_role("button", name="Next").click()
    outside = inside.get_by_role("link", name="New tab")
    expect(outside).to_have_attribute("href", re.compile("#trees/penguins_complete/1"))


def test_the_trees_link_leads_back_to_the_step_that_was_left(page, hosted):
    page.goto(f"{hosted}#trees/iris/0")
    page.get_by_role("button", name="Next").click()
    for name in "Lessons", "Trees":
        page.get_by_role("link", name=name, exact=True).click()
        expect(page).to_have_title(re.compile("Lessons" if name == "Lessons" else "Iris"))
    expect(page).to_have_url(f"{hosted}#trees/iris/1")
    page.goto(f"{hosted}#about")
    page.goto(f"{hosted}#trees/penguins_complete/1")
    expect(page.get_by_role("status")).to_contain_text("flipper length")


def test_detail_past_the_first_page_is_loaded_when_it_is_needed(page, tmp_path, monkeypatch):
    with small_site(["gini"]):
        site.files()  # the examples are kept, so they must have the usual budget
        monkeypatch.setattr(trees, "_BUDGETS", [0])
        site.write(tmp_path, site.files([("mine", as_taught(Recipe("iris")))]))
    page.goto(f"{(tmp_path / 'index.html').as_uri()}#trees/mine/end-RL")
    expect(page.get_by_role("region", name="Candidates")).to_contain_text("petal length ≤ 4.95")
    expect(page.get_by_role("region", name="Rows").get_by_role("slider")).to_be_visible()
    expect(page.locator("#notice")).to_be_empty()


def test_tasks_on_a_phone_keep_their_numbers_in_sight(new_page, hosted):
    page = new_page(viewport={"width": 390, "height": 750})
    page.goto(f"{hosted}#lessons/numbers/3")
    score, bar = (page.locator(part).bounding_box() for part in (".ts-total", ".ts-task-foot"))
    assert score["y"] + score["height"] < bar["y"]
    page.goto(f"{hosted}#lessons/stopping/6")
    page.locator("g.node").last.click()
    expect(page.locator(".ts-task-note")).to_contain_text("7 rows")
    expect(page.locator("ts-task")).not_to_contain_text("Choose a leaf")


def test_users_text_stays_text(page, host):
    page.goto(f"{host}/own/")
    expect(page.get_by_role("region", name="Candidates")).to_contain_text(MARKUP[:20])
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.get_by_label("Tree", exact=True).first).to_contain_text(MARKUP)
    expect(page.get_by_text("contains no data rows")).to_be_visible()
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("link", name="Your own tree").click()
    app = page.get_by_role("link", name="Go to the app")
    expect(app).to_have_attribute("href", 'http://127.0.0.1/"><b>')


def test_a_wrong_address_or_a_missing_file_is_explained(page, hosted):
    notice = page.locator("#notice")
    gone = "constructor trees/gone lessons/__proto__/9 practice/gone/x/99 lessons/gini/9"
    beyond = "trees/iris/99 trees/iris/2-LL trees/iris/depth-9 practice/leaf-impurity/gini/13"
    for address in f"{gone} {beyond} practice/leaf-impurity/x/2".split():
        page.goto(f"{hosted}#{address}")
        expect(page).not_to_have_url(f"{hosted}#{address}")
        expect(notice).to_have_text("That address is not on this site.")
    page.route("**/lesson-heart.*", lambda route: route.abort(), times=1)
    page.goto(f"{hosted}#lessons/heart/99")
    expect(notice).to_contain_text("did not load")
    page.get_by_role("button", name="Try again").click()
    expect(page).to_have_url(f"{hosted}#lessons/heart/{len(lessons()['heart'].steps)}")


def test_the_app_gives_a_zip_that_opens_on_its_tree(page, fresh_server, tmp_path):
    (tmp_path / "own.csv").write_text(TABLE)
    visit(page, fresh_server(tmp_path / "own.csv"))
    press(page, "Split this node")
    press(page, "Save and export")
    open_tab(page, "Publish")
    expect(page.get_by_label("Include data rows")).not_to_be_checked()
    expect(page.get_by_text("of fewer than 5 rows")).to_be_visible()
    page.get_by_role("button", name="Make the site").click()
    settle(page, timeout=300)
    zipfile.ZipFile(download(page, "Download the site", tmp_path)).extractall(tmp_path / "site")
    page.goto(f"{(tmp_path / 'site/index.html').as_uri()}#trees/own/end")
    expect(page.locator("ts-player")).to_contain_text("2 leaves")
    expect(page.get_by_text("contains no data rows")).to_be_visible()
    expect(page.locator("optgroup option")).not_to_have_count(1)
