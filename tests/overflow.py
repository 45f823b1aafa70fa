"""What on a page is cut off, scrolls or is too small to read. Each function gives a list of faults.

assert not overflowing(page) + small_text(page)
"""

PROJECTORS = [{"width": 1280, "height": 720}, {"width": 1366, "height": 768}]
PHONE = {"width": 390, "height": 844}
READABLE = 16  # pixels; on a screen of 720 lines, the 12 points of a slide


def overflowing(page, but=""):
    """Boxes that scroll, the page among them, and text or controls that a box or the window cuts.

    `but` is a selector of boxes that may scroll, such as a long table's.
    """
    return _find(page, "overflowing", but)


def too_wide(page, but=""):
    """As `overflowing`, but only sideways: on a phone the page scrolls down."""
    return _find(page, "sideways", but)


def small_text(page, but="", least=READABLE):
    """Text of fewer than `least` pixels on the screen, also in a picture that is scaled."""
    return _find(page, "small", but, least)


def _find(page, what, but, least=0):
    return page.evaluate(_FIND, {"what": what, "but": but or ":not(*)", "least": least})


_FIND = """({what, but, least}) => {
    const SLACK = 2, main = document.querySelector('[data-testid="stMain"]') ?? document.body;
    const sides = what === "sideways" ? [["left", "right", "Width", "overflowX"]]
        : [["left", "right", "Width", "overflowX"], ["top", "bottom", "Height", "overflowY"]];
    const roots = [main, ...document.querySelectorAll('[data-testid="stPopoverBody"]')];
    const elements = roots.flatMap((root) => [root, ...root.querySelectorAll("*")]);
    const forReaders = (element) => {  // text for a screen reader hides in a box of one pixel
        for (let box = element; box; box = box.parentElement) {
            const {clipPath, clip, overflow} = getComputedStyle(box);
            const tiny = box.offsetWidth <= 1 && box.offsetHeight <= 1;
            if (tiny && `${clipPath} ${clip} ${overflow}` !== "none auto visible") return true;
        }
    };
    const shown = (element) => !element.closest(but)
        && element.checkVisibility({opacityProperty: true, visibilityProperty: true})
        && !forReaders(element);
    const named = (element) => {
        const kind = element.dataset.testid ?? element.classList[0] ?? element.localName;
        return `${kind} “${element.textContent.trim().replace(/\\s+/g, " ").slice(0, 40)}”`;
    };
    const textBoxes = (element) => [...element.childNodes]
        .filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())
        .map((node) => {
            const range = document.createRange();
            range.selectNode(node);
            return range.getBoundingClientRect();
        })
        .filter((box) => box.width && box.height);
    const faults = new Set();

    for (const element of elements.filter(shown)) {
        const style = getComputedStyle(element), boxes = textBoxes(element);
        if (what === "small") {
            const matrix = element.getScreenCTM?.();
            const size = parseFloat(style.fontSize) * (matrix ? Math.hypot(matrix.a, matrix.b) : 1);
            if (boxes.length && size < least - 0.05)
                faults.add(`${named(element)} is ${size.toFixed(1)} px`);
            continue;
        }
        if (element.matches("button, input, select, img"))
            boxes.push(element.getBoundingClientRect());
        for (const [start, end, extent, overflow] of sides) {
            const hidden = element[`scroll${extent}`] - element[`client${extent}`];
            if (["auto", "scroll"].includes(style[overflow]) && hidden > SLACK)
                faults.add(`${named(element)} scrolls by ${hidden} px in ${extent.toLowerCase()}`);
            // A box that scrolls is named once, and not again for each thing that it hides.
            let frame = element, cuts = false;
            for (; boxes.length && frame && !cuts; frame = frame.parentElement) {
                const how = getComputedStyle(frame)[overflow];
                if (["auto", "scroll"].includes(how)) break;
                if (how === "visible" && frame !== document.documentElement) continue;
                const edge = frame === document.documentElement
                    ? new DOMRect(0, 0, innerWidth, innerHeight) : frame.getBoundingClientRect();
                const out = Math.max(...boxes.flatMap(
                    (box) => [edge[start] - box[start], box[end] - edge[end]]));
                // A line's box is taller than its letters.
                cuts = out > SLACK + (end === "bottom") * parseFloat(style.fontSize) / 5;
                if (cuts) faults.add(`${named(element)} is cut off by ${Math.round(out)} px`);
            }
        }
    }
    return [...faults];
}"""
