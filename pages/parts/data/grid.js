// Beside the grid of typed cells. The grid reports a cell a moment after its editing ends, so a
// click that comes sooner waits: it might take the grid off the screen, and the cell with it.
const GRID = ".st-key-data-grid";
const WAIT = 350; // milliseconds

const inGrid = (target) => target.closest?.(`${GRID}, #portal`);

export default function ({ data }) {
  let typed = -Infinity, editing = false;
  const listening = new AbortController(), options = { capture: true, signal: listening.signal };
  for (const type of ["keydown", "paste", "input"]) {
    addEventListener(type, ({ target }) => inGrid(target) && (typed = performance.now()), options);
  }
  addEventListener("pointerdown", ({ target }) => {
    if (document.querySelector("#portal :is(input, textarea)")) typed = performance.now();
    editing = !inGrid(target) && performance.now() - typed < WAIT;
  }, options);
  for (const type of ["pointerdown", "mousedown", "click"]) {
    addEventListener(type, (event) => {
      const control = event.isTrusted && editing && event.target.closest("a, button, [role=tab]");
      if (!control || (type !== "click" && control.role !== "tab")) return;
      event.preventDefault();
      event.stopPropagation();
      if (type !== "click") return;
      editing = false;
      document.querySelector("#portal :is(input, textarea)")
        ?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
      setTimeout(() => control.click(), WAIT);
    }, options);
  }

  // A new grid opens at its top left, and what was added is at the far end.
  let tries = data.show ? 40 : 0;
  const scrolling = setInterval(() => {
    if (tries-- <= 0) return clearInterval(scrolling);
    for (const part of document.querySelectorAll(`${GRID} .st-key-${data.key} div`)) {
      if (!/auto|scroll/.test(getComputedStyle(part).overflowY)) continue;
      part.scrollTo({ [data.show]: 1e6 });
      tries = Math.min(tries, 3);
    }
  }, 50);
  return () => (listening.abort(), clearInterval(scrolling));
}
