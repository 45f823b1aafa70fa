// Arrow keys and a presenter's clicker press two buttons. Streamlit's own shortcuts allow one key a
// button, and a slider that has the focus swallows them.
const KEYS = { ArrowLeft: "back", PageUp: "back", ArrowRight: "forward", PageDown: "forward" };
const NEEDS_ARROWS = `input:not([type=checkbox]), textarea, select, canvas, [role=slider],
  [role=tab], [role=radio], [role=dialog], [contenteditable]`;

export default function ({ data }) {
  const press = (event) => {
    const way = KEYS[event.key];
    if (!way || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key.startsWith("Arrow") && event.target.closest?.(NEEDS_ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    document.querySelector(`.st-key-${data[way]} button`)?.click();
  };
  document.addEventListener("keydown", press, true);
  window.stopClicker?.();
  return (window.stopClicker = () => document.removeEventListener("keydown", press, true));
}
