// A click waits until the server has answered what was typed or clicked before it, and is then made
// on the control as it is by then. The second click of a double click is dropped, except on steps.
import { provideClipboard } from "./clipboard.js";
import * as streamlit from "./streamlit_private.js";
import { abandon, begin, doubles, inTurn, isWaiting } from "./turns.js";
import { finishTyping, isTyping, watchTyping } from "./typing.js";

const { AT_ONCE, GRID, POPOVER, RERUNS, SELECT } = streamlit;
const PICKS = "[data-pick]";
const CONTROL = `a[href]:not([download]), button, [role=tab], label:has(input), ${PICKS}`;
const STOP = "[class*=st-key-progress-] button, .st-key-data-stop button";

const nameOf = (control) => control.ariaLabel ?? control.textContent.trim();
const isWorking = () => [...document.querySelectorAll(STOP)].some((stop) => stop.offsetParent);
const isAroundPopover = (target) => document.querySelector(POPOVER) && !target.closest(POPOVER);

function controlAt(target) {
  if (!target.closest || target.matches("input")) return null; // its label has had the click
  if (target.closest(`${SELECT}, ${GRID}, [role=listbox]`)) return null;
  if (target.closest("ts-stage") && !isAroundPopover(target)) return null; // it takes its own turns
  return target.closest(CONTROL) ?? (isAroundPopover(target) ? target : null); // which closes it
}

// A control may be drawn anew, and a button's label may quote the number that was typed.
function findAgain(control) {
  if (control.isConnected) return control;
  if (!control.matches(CONTROL)) return document.body;
  const words = (one) => (one.matches("button") ? nameOf(one).replace(/\d+/g, "") : nameOf(one));
  const same = (one) => one.tagName === control.tagName && words(one) === words(control);
  const found = [...document.querySelectorAll(CONTROL)].filter(same);
  return found.find((one) => one.id === control.id) ?? found[0];
}

function swallow(event, control) {
  event.preventDefault();
  event.stopImmediatePropagation();
  // Or a toggle that saw the press and no click would make up a click of its own.
  control.dispatchEvent(new PointerEvent("pointercancel", { bubbles: true }));
}

function listen(steps) {
  const on = (type, listener) => addEventListener(type, listener, true);
  const isDoubleTap = doubles();
  let replaying = false, tapped = false, doubleTap = false, heldPress = false;

  // A click that a script makes stands for a key of the clicker.
  const isStep = (event, control) => !event.isTrusted || steps.includes(nameOf(control));

  // While long work shows its Stop button, a click on the page itself abandons that work.
  function mustWait(event, control) {
    if (control.matches(`${STOP}, ${AT_ONCE}`)) return false;
    if (isTyping()) return true;
    const gives = isWorking() && !isStep(event, control) && !document.querySelector(POPOVER);
    return isWaiting() && !gives;
  }

  function replay(control) {
    const found = findAgain(control), target = found?.control ?? found; // a label's input
    replaying = true;
    target?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    replaying = false;
  }

  watchTyping(on);
  on("pointerdown", (event) => {
    const control = controlAt(event.target);
    tapped = event.pointerType !== "mouse";
    doubleTap = isDoubleTap(event) && tapped; // not every browser counts taps
    heldPress = Boolean(control) && mustWait(event, control);
    if (heldPress && control.role === "tab") event.stopPropagation(); // it would open at once
  });
  // The field keeps the focus until the click, so that nothing moves under the pointer.
  on("mousedown", (event) => heldPress && isTyping() && event.preventDefault());
  on("click", (event) => {
    const control = controlAt(event.target), pointed = event.isTrusted && event.detail > 0;
    if (event.target.matches?.(`:is(${RERUNS}) input`)) begin();
    if (!control) return;
    if (!replaying) {
      const second = pointed && (tapped ? doubleTap : event.detail === 2);
      if (second && !isStep(event, control)) return swallow(event, control);
      const plain = !(event.ctrlKey || event.metaKey || event.shiftKey);
      if (plain && ((pointed && heldPress) || mustWait(event, control))) {
        swallow(event, control);
        finishTyping();
        return inTurn(() => replay(control));
      }
      if (isWorking()) abandon();
    }
    if (control.matches(`${RERUNS}, ${PICKS}`)) begin();
  });
  // Closing a pop-over starts a run too, which would abandon a setting that is still being applied.
  on("keydown", (event) => {
    if (event.key !== "Escape" || !event.isTrusted || !isWaiting()) return;
    if (!document.querySelector(POPOVER) || document.querySelector("[role=listbox]")) return;
    event.stopImmediatePropagation();
    inTurn(() => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" })));
  });

  // A restarted server knows none of the buttons on screen, and Streamlit would not ask it.
  new MutationObserver(() => streamlit.isConnected() && begin())
    .observe(streamlit.app(), { attributeFilter: [streamlit.CONNECTION] });
  provideClipboard();
  return true;
}

export default function ({ data }) {
  window.treestepInputs ??= listen(data);
}
