// Shows HTML, and reports which of its [data-pick] elements is chosen. Up and Down move the choice.
export default function ({ data, parentElement, setTriggerValue }) {
  let box = parentElement.querySelector(".ts-picker");
  if (!box) {
    box = parentElement.appendChild(document.createElement("div"));
    box.className = "ts-picker";
  }
  if (box.shown !== data) {
    const focused = box.contains(document.activeElement);
    box.innerHTML = box.shown = data;
    const chosen = box.querySelector('[aria-selected="true"]');
    if (focused) chosen?.focus();
    else if (chosen?.dataset.pick === "0") box.scrollTop = 0;
  }
  const pick = (row) => {
    if (!row) return;
    row.focus();
    setTriggerValue("picked", Number(row.dataset.pick));
  };
  box.onclick = (event) => pick(event.target.closest("[data-pick]"));
  box.onkeydown = (event) => {
    const row = event.target.closest("[data-pick]");
    if (!row) return;
    const moves = {
      ArrowDown: row.nextElementSibling,
      ArrowUp: row.previousElementSibling,
      Enter: row,
      " ": row,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    pick(moves[event.key]);
  };
}
