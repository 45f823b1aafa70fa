// What a mouse, a finger and the keys do to the rows: drag the cut, move a level, point at a row.
import { nearest } from "./cut.js";
import { sidesOf } from "./stacks.js";
import { clamp, fill, svg } from "./svg.js";

const NUDGE = 4; // pixels that a press must travel to be a drag
const DOUBLE = 500; // milliseconds within which a second click on the same spot does not count
const KEYS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  Home: -Infinity,
  End: Infinity,
};

export function listen(rows) {
  const { front, on } = rows;
  const place = (event) => {
    const { left, top } = front.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  let tap = { time: -Infinity };
  const shareAt = (x) => (x - rows.frame.left) / rows.frame.width;
  const cutTo = (x, done) => on.cut(nearest(rows, shareAt(x)), done);
  const end = () => {
    rows.press?.stack?.removeAttribute("transform");
    rows.press = null;
  };
  front.onpointerdown = (event) => {
    if (event.button || !rows.frame) return;
    const [x, y] = place(event),
      onHandle = rows.handle.contains(event.target);
    const grabbed = onHandle && rows.cuts.length ? x - rows.frame.x(rows.trial.at) : 0;
    rows.press = { x, y, grabbed, onHandle, stack: event.target.closest("[data-level]") };
    front.setPointerCapture(event.pointerId);
    if (event.pointerType !== "mouse") pointAt(rows, x, y);
  };
  front.onpointermove = (event) => {
    const [x, y] = place(event),
      { press } = rows;
    if (!press) return pointAt(rows, x, y);
    if (!press.dragging && Math.abs(x - press.x) < NUDGE) return;
    if (!press.dragging) pointAt(rows);
    press.dragging = true;
    press.stack?.setAttribute("transform", `translate(${x - press.x})`);
    if (rows.cuts.length) cutTo(x - press.grabbed, false);
  };
  front.onpointerup = (event) => {
    const [x, y] = place(event),
      { press } = rows;
    end();
    if (press?.stack) {
      const level = Number(press.stack.dataset.level),
        { side } = rows.view.stacks.find((stack) => stack.level === level) ?? {};
      const [from, to] = sidesOf(rows.view)[side] ?? [],
        crossed = side ? shareAt(x) < from : shareAt(x) > to;
      const isSecond =
        !press.dragging && event.timeStamp - tap.time < DOUBLE && Math.abs(x - tap.x) < 6 * NUDGE;
      tap = { time: event.timeStamp, x };
      if (press.dragging ? crossed : !isSecond) on.level(level);
    } else if (
      press &&
      rows.cuts.length &&
      (press.dragging || (!press.onHandle && y > rows.frame.curveTop))
    ) {
      cutTo(x - press.grabbed, true);
    }
  };
  front.onpointercancel = () => {
    const { press } = rows;
    end();
    if (press?.dragging && rows.cuts.length) on.cut(nearest(rows, rows.trial.at), true);
  };
  front.onpointerleave = (event) => event.pointerType === "mouse" && pointAt(rows);
  front.onkeydown = (event) => {
    const { level } = event.target.dataset,
      step = KEYS[event.key] * (event.shiftKey ? 10 : 1);
    if (level && (event.key === "Enter" || event.key === " ")) on.level(Number(level));
    else if (event.target === rows.handle && step && rows.cuts.length) {
      const now = nearest(rows, rows.trial.at),
        passed = Math.sign(rows.cuts[now].at - rows.trial.at) === Math.sign(step);
      on.cut(clamp(now + step - Math.sign(step) * passed, 0, rows.cuts.length - 1), true);
    } else return;
    event.preventDefault();
  };
}

// Rings and names the point that is there, if any.
function pointAt(rows, x, y) {
  if (!rows.view || !rows.places) return;
  const { points, tree } = rows.scene,
    { em } = rows.type;
  let found = null,
    least = Math.max(0.8 * em, rows.radius);
  rows.places.forEach((place, i) => {
    const distance = place ? Math.hypot(place[0] - x, place[1] - y) : Infinity;
    if (distance <= least) [found, least] = [i, distance];
  });
  if (found === rows.found && found === null) return;
  rows.found = found;
  rows.on.point(found === null ? null : points.node[found]);
  if (found === null) return fill(rows.lit);
  const [cx, cy] = rows.places[found],
    { label } = tree.marks[points.mark[found]];
  const text = rows.type.fit(
      `row ${points.row[found]}${label && `: ${label}`}`,
      rows.frame.whole - 4,
    ),
    half = rows.type.width(text) / 2;
  fill(
    rows.lit,
    svg("circle", { class: "ts-outline", cx, cy, r: rows.radius + 4 }),
    svg(
      "text",
      {
        class: "ts-answer ts-strong",
        x: clamp(cx, half, rows.frame.whole - half),
        y: cy + (cy > 2.5 * em ? -1 : 1) * (rows.radius + em),
      },
      text,
    ),
  );
}
