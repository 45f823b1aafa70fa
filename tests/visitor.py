"""What a visitor does in the browser. An action that reruns the app waits for the result."""

from driver import settle


def visit(page, address):
    page.goto(address)
    settle(page)
    return page


def press(page, name, role="button", exact=True):
    page.get_by_role(role, name=name, exact=exact).first.click()
    settle(page)


def go_to(page, title):
    press(page, title, "link", exact=False)


def open_tab(page, name):
    press(page, name, "tab", exact=False)


def box(page, label):
    return page.get_by_role("combobox", name=label).first


def choose(page, label, option):
    """Typing brings up an option that is far down a long list."""
    box(page, label).click()
    box(page, label).fill(option)
    press(page, option, "option")


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def upload(page, name, content, place=0):
    """Hand over a file. Follow it with an `expect`, as the rerun begins only once it arrives."""
    buffer = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": buffer}
    page.locator("input[type=file]").nth(place).set_input_files(file)


def open_on_build(page, name, content):
    """Upload a table on Build, and accept the guess of its target."""
    upload(page, name, content)
    press(page, "Show the root")


def download(page, button, folder):
    """The path of the file that the button gives."""
    with page.expect_download(timeout=60_000) as started:
        page.get_by_role("button", name=button).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def said(page):
    """The sentence about the last change."""
    return page.locator(".ts-said")


def type_into(page, label, text):
    """Replace what a field holds, key by key. No Enter follows, and nothing waits for the app."""
    page.get_by_label(label, exact=True).and_(page.locator("input")).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(page, control, gap=0.25):
    """Both clicks land on one spot, whatever is there `gap` seconds after the first."""
    page.mouse.move(*middle(control))
    for count in 1, 2:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(1000 * gap)
    settle(page)
