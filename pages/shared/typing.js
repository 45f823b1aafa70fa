// What has been typed and not yet sent. Leaving a field in any way sends it, and begins a turn.
import { FIELD, GRID, SELECT, cellEditor, typedOption } from "./streamlit_private.js";
import { begin } from "./turns.js";

const GRID_DELAY = 350; // milliseconds; a grid reports a cell a moment after its editing ends

let field = null, typedInGrid = -Infinity;

const gridIsBehind = () => cellEditor() || performance.now() - typedInGrid < GRID_DELAY;
export const isTyping = () => Boolean(field?.isConnected || gridIsBehind());

export function finishTyping() {
  if (gridIsBehind()) {
    cellEditor()?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    typedInGrid = -Infinity;
    begin(GRID_DELAY);
  }
  field?.blur();
}

// A select box would throw its text away.
function leave() {
  const left = field;
  field = null;
  if (left.closest(SELECT)) typedOption(left)?.click();
  begin();
}

export function watchTyping(on) {
  on("input", ({ target }) => target.matches(FIELD) && (field = target));
  // A select box makes up such an event whenever an entry of its list is highlighted.
  on("focusout", ({ target, isTrusted }) => isTrusted && target === field && leave());
  on("keydown", ({ target, key }) => {
    if (target !== field) return;
    if (key === "Tab") return leave();
    if (key === "Enter") begin();
    if (key === "Enter" || key === "Escape") field = null;
  });
  // A refresh would lose the cell, so the browser asks first.
  on("beforeunload", (event) => gridIsBehind() && event.preventDefault());
  on("pointerup", ({ target }) => {
    if (!target.closest("[role=option]")) return;
    field = null;
    begin();
  });
  for (const type of ["keydown", "paste", "input", "pointerdown"]) {
    on(type, ({ target }) => {
      const typing = type === "pointerdown" ? cellEditor() : target.closest?.(GRID);
      if (typing) typedInGrid = performance.now();
    });
  }
}
