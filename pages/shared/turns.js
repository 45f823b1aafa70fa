// One thing at a time. Streamlit cuts a run short when the next input arrives, and until a run has
// ended, the controls on screen still act on what came before it.
//
// A turn's number goes to the server with the input that began it, and comes back with the run.
import { isIdle } from "./streamlit_private.js";

const MOST_HELD = 10; // so that a key that is held down soon stops
const PATIENCE = 5000; // milliseconds without a run, after which no answer is coming
const DOUBLE = { milliseconds: 500, pixels: 24 };

const turns = (window.treestepTurns ??= { asked: 0, held: [] });

// What was held for one page is not done on another.
export default function ({ data, setStateValue }) {
  if (data.page !== turns.page) abandon();
  Object.assign(turns, data, { send: () => setStateValue("asked", turns.asked) });
}

// After a restart of the server, the page shows other work until storage.js has handed it back.
const isRestoring = () => window.treestepStorage?.wanted || window.treestepStorage?.data?.awaited;

export const isWaiting = () => Boolean(turns.timer);

// Call it in the task that changes a widget, so that both go in one message, or give a `delay`.
export function begin(delay = 0) {
  const number = ++turns.asked, send = () => turns.send?.();
  if (delay) setTimeout(send, delay);
  else send();
  let busy = performance.now();
  clearInterval(turns.timer);
  turns.timer = setInterval(() => {
    if (!isIdle() || isRestoring()) busy = performance.now();
    else if (turns.answered === number || performance.now() - busy > PATIENCE) end();
  }, 15);
}

function end() {
  turns.timer = clearInterval(turns.timer);
  while (turns.held.length && !isWaiting()) turns.held.shift()();
}

export function abandon() {
  turns.held = [];
  end();
}

export function inTurn(action) {
  if (!isWaiting()) action();
  else if (turns.held.length < MOST_HELD) turns.held.push(action);
}

// Gives a test of whether a press is the second of a pair, by its time and place.
export function doubles() {
  let last;
  return ({ timeStamp, clientX: x, clientY: y }) => {
    const second = last && timeStamp - last.timeStamp < DOUBLE.milliseconds
      && Math.hypot(x - last.x, y - last.y) < DOUBLE.pixels;
    last = second ? null : { timeStamp, x, y };
    return Boolean(second);
  };
}
