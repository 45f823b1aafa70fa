// A column of levels: the node's points in a stack for each, and the sides that they are on.
import { clamp, svg } from "./svg.js";

// The radius of a point, and the place of each of the node's own.
export function stacked(view, points, frame, up) {
  const { first, mark } = points,
    each = frame.width / view.stacks.length;
  const centre = (stack) => frame.left + (stack + 0.5) * each,
    places = [];
  if (up) {
    view.stack.forEach((stack, i) => {
      const jitter = ((points.id[first + i] * 0.7548776662) % 1) - 0.5;
      places[first + i] = [centre(stack) + 0.6 * each * jitter, frame.y(up.at[first + i] / 1000)];
    });
    return { places };
  }
  const members = view.stacks.map(() => []);
  view.stack.forEach((stack, i) => members[stack].push(first + i));
  const most = Math.max(...members.map((some) => some.length));
  let step = Math.min(2.2 * frame.em, 0.8 * each),
    abreast;
  for (; ; step *= 0.95) {
    abreast = Math.max(Math.floor((0.8 * each) / step), 1);
    if (Math.ceil(most / abreast) * step <= frame.height - 3.2 * frame.em || step < 0.3) break;
  }
  abreast = clamp(Math.ceil((most * step) / (frame.height - 3.2 * frame.em)), 1, abreast);
  members.forEach((some, stack) =>
    some
      .sort((a, b) => mark[a] - mark[b])
      .forEach((point, i) => {
        const across = (i % abreast) - (Math.min(abreast, some.length) - 1) / 2;
        places[point] = [
          centre(stack) + across * step,
          frame.bottom - (Math.floor(i / abreast) + 0.6) * step,
        ];
      }),
  );
  const tops = members.map(
    (some) => frame.bottom - (Math.ceil(some.length / abreast) + 0.2) * step,
  );
  return { places, radius: Math.max(0.38 * step, 1), tops };
}

// From where to where each side reaches, as shares of the width.
export function sidesOf(view) {
  const n = view.stacks.length,
    spans = [];
  view.stacks.forEach(({ side }, i) => (spans[side] = [spans[side]?.[0] ?? i / n, (i + 1) / n]));
  return spans;
}

// How far the levels' names reach below the stacks, and whether they must lean to fit.
export function nameRoom(view, width, type) {
  const longest = Math.max(...view.stacks.map(({ label }) => type.width(label)));
  const leans = longest > width / view.stacks.length - 4;
  return {
    leans,
    room: leans ? Math.min(longest, 7 * type.em) * 0.72 + 1.4 * type.em : 1.5 * type.em,
  };
}

// Each stack's size and name. A `movable` one is a button.
export function stackLabels(view, frame, tops, base, type, answers) {
  const each = frame.width / view.stacks.length,
    { leans } = nameRoom(view, frame.width, type),
    { em } = type;
  return view.stacks.map(({ label, level, size, side }, i) => {
    const x = frame.left + (i + 0.5) * each,
      movable = answers && level >= 0;
    const name = leans
      ? svg(
          "text",
          {
            class: "ts-end",
            transform: `translate(${x + 0.2 * em} ${base + 0.6 * em}) rotate(-45)`,
          },
          type.fit(label, Math.min(7 * em, 1.35 * x), false, true),
        )
      : svg("text", { x, y: base + 0.85 * em }, label);
    const button = movable && {
      role: "button",
      tabindex: 0,
      "data-level": level,
      "aria-label": `${label}, ${size} here, answers ${answers[side]}. Move it to ${answers[1 - side]}`,
    };
    return svg(
      "g",
      { class: "ts-stack", ...button },
      svg("title", {}, `${label}: ${size}`),
      svg("rect", {
        x: x - each / 2 + 1,
        y: frame.top + 1.6 * em,
        width: each - 2,
        height: frame.height - 1.6 * em,
        rx: 5,
      }),
      type.width(size) < each &&
        svg(
          "text",
          { class: "ts-soft", x, y: tops ? tops[i] - 0.6 * em : frame.top + 2.2 * em },
          size,
        ),
      name,
    );
  });
}
