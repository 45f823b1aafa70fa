// Arrow keys and a presenter's clicker press two buttons. Streamlit's own shortcuts allow one key a
// button, and a slider that has the focus swallows them.
import { pageTurn } from "./page_keys.js";

const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
const NEEDS_ARROWS = `input:not([type=checkbox]), textarea, select, canvas, [role=slider],
  [role=tab], [role=radio], [role=dialog], [contenteditable]`;

export default function ({ data }) {
  const press = (event) => {
    const way = event.target.closest?.(NEEDS_ARROWS) || !ARROWS[event.key]
      ? pageTurn(event) : ARROWS[event.key];
    if (!way || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (window.treestepStorage?.wanted) return; // the page is hidden, and holds another tree
    document.querySelector(`.st-key-${way > 0 ? data.forward : data.back} button`)?.click();
  };
  document.addEventListener("keydown", press, true);
  window.stopClicker?.();
  return (window.stopClicker = () => document.removeEventListener("keydown", press, true));
}
