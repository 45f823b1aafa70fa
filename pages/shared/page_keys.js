// Page Down and Page Up are a presenter's clicker, unless they have something to scroll.
const HAS_OWN_USE = "canvas, textarea, [aria-expanded=true], [role=listbox], [role=dialog]";

let clicked; // a click in a table need not move the focus, yet it says what the keys scroll
document.addEventListener("pointerdown", (event) => (clicked = event.target), true);

function scrolls(element, way, held) {
  if (!element || element.matches("[data-testid=stMain], body")) return false;
  const { scrollTop, scrollHeight, clientHeight } = element, room = scrollHeight - clientHeight;
  const left = held ? room : way > 0 ? room - scrollTop : scrollTop; // a held key stops at the end
  return (left > 2 && /auto|scroll/.test(getComputedStyle(element).overflowY))
    || scrolls(element.parentElement, way, held);
}

// 1 to go forward, -1 to go back, and 0 if the key is not for the clicker.
export function pageTurn(event) {
  const way = { PageDown: 1, PageUp: -1 }[event.key];
  const at = event.target.contains(clicked ?? null) ? clicked : event.target;
  if (!way || at.closest(HAS_OWN_USE)) return 0;
  return scrolls(at, way, event.repeat) ? 0 : way;
}
