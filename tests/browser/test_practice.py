"""Practice, as a student and a lecturer use it."""

from playwright.sync_api import expect

from driver import settle
from treestep.export import gift, worksheet
from treestep.teach.practice.exercise import BASICS, LETTERS, Skill
from treestep.teach.practice.sources import generated, variants
from visitor import choose, download, go_to, open_tab, press, visit

AWKWARD = ["<=50K", "R&D", "$x$", "**b**", "![x](http://h/x)", "<img src=//h/x>"]


def open_practice(page, server):
    visit(page, f"{server}/practice")
    expect(page.get_by_label("Your answer")).to_be_focused()


def enter(page, text=""):
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    settle(page)


def test_wrong_then_right_by_keyboard(page, server):
    open_practice(page, server)
    feedback, record = page.locator(".ts-feedback"), page.get_by_label("Progress by skill")
    gini = generated(Skill.IMPURITY, 1).key.right.value
    enter(page, "no idea")
    expect(feedback).to_contain_text("Type one number")
    enter(page, f"{1 - gini:.3f}")
    expect(feedback).to_contain_text("forget the “1 minus”")
    enter(page, "0")
    expect(feedback).to_contain_text("Hint.")
    enter(page, f"{gini:.2f}".replace(".", ","))
    expect(feedback).to_contain_text("Right.")
    expect(feedback).to_be_in_viewport(ratio=1)
    enter(page)
    expect(page.get_by_label("Your answer")).to_be_empty()
    enter(page, f"{generated(Skill.IMPURITY, 2).key.right.value:.1%}")
    expect(record).to_contain_text("2 of 2 right, 1 with help")

    choose(page, "Skill", "Best split")
    best = [option.right for option in generated(Skill.BEST, 1).key.options]
    page.get_by_role("radio").first.focus()
    enter(page, LETTERS[best.index(False)])
    expect(feedback).to_contain_text("Not right.")
    enter(page, LETTERS[best.index(True)].lower())
    expect(feedback).to_contain_text("(best)")

    go_to(page, "Build")
    go_to(page, "Practice")
    expect(record).to_contain_text("2 of 2 right, 1 with help")
    expect(feedback).to_contain_text("Right.")


def test_a_node_of_my_own_tree_on_a_phone(new_page, fresh_server, tmp_path):
    rows = [f"{label},{AWKWARD[i % 2]}" for i, label in enumerate(AWKWARD[2:] * 3)]
    (tmp_path / "own.csv").write_text("\n".join(["<i>x</i>,**class**", *rows]))
    page = new_page(viewport={"width": 390, "height": 800}, color_scheme="dark")
    open_practice(page, fresh_server(tmp_path / "own.csv"))
    choose(page, "From", "A node of my tree")
    choose(page, "Skill", "Classify a row")
    expect(page.get_by_role("alert")).to_contain_text("asks no question yet")
    press(page, "Try “Information gain” here")
    choose(page, "Skill", "Leaf impurity")
    for label in ["<i>x</i>", "**class**", *AWKWARD]:
        expect(page.locator(".ts-given")).to_contain_text(label)
    choose(page, "Skill", "Split or stop")
    press(page, "Show solution")
    expect(page.locator(".ts-feedback")).to_contain_text("Answer: (A) Split it")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    press(page, "Next question")
    expect(page.locator("legend")).to_contain_text("what is the information gain")


def test_a_lecturer_downloads_homework(page, server, tmp_path):
    open_practice(page, server)
    open_tab(page, "Set homework")
    page.get_by_role("spinbutton", name="Variants").fill("5")
    enter(page)
    press(page, "Make 5 variants")
    made = variants("gini", BASICS, 5, seed=1)
    files = {
        "Moodle": gift.to_gift,
        "Worked key": worksheet.to_key,
        "Worksheet": worksheet.to_worksheet,
    }
    for button, write in files.items():
        file = download(page, button, tmp_path)
        assert file.read_bytes() == write(made, 1).encode()

    choose(page, "From", "Samples of my table")
    expect(page.get_by_role("region", name="Variant 1")).to_contain_text("Adelie")
    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(page.get_by_role("article")).to_have_count(30)
