// The pieces of the tree's picture: a node's box at each level of detail, and the ribbon into it.
import { GREY, clamp, marker, mix, set, sum, svg } from "./svg.js";

const LINE = 1.2; // in em
const WIDEST = 12;

// The ways to show a node in a row of this `pitch`, each with its size. `dot` is a width.
export function looks(node, type, pitch, dot) {
  const { em, width, fit } = type,
    most = WIDEST * em,
    badge = node.leaf ? em : 0;
  const titled = (lines, room) => {
    const title = lines.map((line) => fit(line, room, true));
    const w = Math.max(
      ...title.map((line, i) => width(line, true) + badge * (i === title.length - 1)),
    );
    return {
      title,
      lines: [],
      w: w + 0.8 * em,
      h: Math.min((title.length * LINE + 0.3) * em, Math.max(pitch - 0.6 * em, em), pitch),
    };
  };
  const whole = node.title.join(" ");
  const label =
    pitch > 4 * em && width(whole, true) > 5 * em
      ? titled(node.title, most)
      : titled([whole], 1.6 * most);

  const detailed = (head, texts) => {
    const lines = texts.map((line) => fit(line, 1.2 * most));
    const w = Math.max(head.w, ...lines.map((line) => width(line) + em));
    const bar = !node.lines;
    return {
      title: head.title,
      lines,
      bar,
      w,
      h: ((head.title.length + lines.length) * LINE + 0.6 + 0.8 * bar) * em,
    };
  };
  const facts = [node.size, ...(node.more ?? []), node.impurity];
  const head =
    node.lines && node.leaf
      ? { title: [], w: 0 }
      : width(whole, true) < most
        ? titled([whole], most)
        : titled(node.title, most);
  return {
    dot: { w: dot, h: Math.min(node.leaf ? dot : 0.75 * dot, 0.8 * pitch) },
    label,
    narrow: detailed(head.w ? titled(node.title, most) : head, node.lines ?? facts),
    full: detailed(
      head,
      node.lines ??
        (node.more?.length ? [facts.slice(0, 2).join(" · "), node.impurity] : [facts.join(" · ")]),
    ),
  };
}

// What is written under a node, if it fits: a leaf's rows, or how many nodes are folded.
export function caption(node, look, type) {
  const isBare = node.leaf && !look.lines?.length && node.brief !== look.title?.at(-1);
  return (isBare ? [node.brief] : (node.below ?? [])).find(
    (text) => look.roomUnder > type.width(text),
  );
}

// A node's shapes and text, about the origin.
export function box(node, look, marks, type) {
  const { em } = type,
    { w, h, title, lines } = look,
    mark = marks[node.mark];
  const outline = { x: -w / 2, y: -h / 2, width: w, height: h };
  const frame = (more) => [
    node.below?.length > 0 && // a folded node is a pile of cards
      svg("rect", { class: "ts-pile", ...outline, ...more, transform: "translate(2.5 2.5)" }),
    svg("rect", { class: "ts-frame", ...outline, ...more }),
  ];
  const under = caption(node, look, type);
  const brief = under && svg("text", { y: h / 2 + 0.8 * em, class: "ts-soft" }, under);
  if (!title) {
    if (!node.leaf) return [frame({ rx: 3 }), brief];
    return [
      frame({ rx: w / 2, style: `stroke: ${mark.colour}` }),
      marker(mark, 0, 0, Math.min(w, h) / 4),
      brief,
    ];
  }
  let y = (-((title.length + lines.length) * LINE + 0.8 * Boolean(look.bar)) * em) / 2;
  const write = (text, more) =>
    svg("text", { y: (y += LINE * em) - (LINE * em) / 2, ...more }, text, " ");
  const head = title.map((text, i) => {
    if (!node.leaf || i < title.length - 1) return write(text, { class: "ts-title" });
    const badge = marker(
      mark,
      -type.width(text, true) / 2 - 0.1 * em,
      y + (LINE * em) / 2,
      0.27 * em,
    );
    return [badge, write(text, { class: "ts-title", x: em / 2 })];
  });
  let x = -w / 2 + em / 2;
  const bar =
    look.bar &&
    node.bar.map(([i, share]) => {
      const width = share * (w - em),
        part = { x, y: y + 0.15 * em, width: Math.max(width, 1), height: 0.55 * em };
      x += width;
      return svg("rect", { ...part, fill: (marks[i] ?? GREY).colour });
    });
  y += 0.8 * em * Boolean(look.bar);
  const rest = lines.map((text) => write(text, { class: "ts-soft" }));
  return [frame({ rx: node.leaf ? Math.min(h / 2, 0.8 * em) : 0.3 * em }), head, bar, rest, brief];
}

// Where the ribbons of these siblings leave their parent, and how wide they are.
export function fan(children, widthOf) {
  for (const child of children) child.ribbon = Math.max(widthOf(child.node), 1.5);
  let x = -(sum(children.map((child) => child.ribbon + 2)) - 2) / 2;
  for (const child of children) {
    child.offset = x + child.ribbon / 2;
    x += child.ribbon + 2;
  }
}

// The rows that go down an edge, a stripe a class. `lay` puts it between two placed nodes.
export function ribbon(spot, marks) {
  const parts = spot.ribbon < 4 ? [[spot.node.mark, 1]] : spot.node.bar;
  const stripes = parts.map(([i]) => svg("path", { color: (marks[i] ?? GREY).colour }));
  const word = spot.word && svg("text", { class: "ts-answer" }, spot.word);
  const ends = (from, to) => [
    from.x + spot.offset,
    from.y + (spot.parent.look.title ? spot.parent.look.h / 2 : 0),
    to.x,
    to.y - (spot.look.title ? spot.look.h / 2 : 0),
  ];
  const along = (from, to, t) => {
    const [x0, y0, x1, y1] = ends(from, to);
    return [mix(x0, x1, t * t * (3 - 2 * t)), mix(y0, y1, t * (1.5 - 1.5 * t + t * t))];
  };
  const lay = (from, to) => {
    const [x0, y0, x1, y1] = ends(from, to),
      middle = (y0 + y1) / 2;
    let a = -spot.ribbon / 2;
    parts.forEach(([, share], i) => {
      const b = a + share * spot.ribbon;
      stripes[i].setAttribute(
        "d",
        `M${x0 + a} ${y0}C${x0 + a} ${middle} ${x1 + a} ${middle} ${x1 + a} ${y1}` +
          `H${x1 + b}C${x1 + b} ${middle} ${x0 + b} ${middle} ${x0 + b} ${y0}z`,
      );
      a = b;
    });
    if (!word) return;
    const { side, wordWidth, em, limit } = spot.beside;
    const [x, y] = side ? along(from, to, 0.5) : [x1, y1 - 0.8 * em];
    const slope = Math.min(Math.abs(x1 - x0) / Math.max(y1 - y0, 1), 1);
    const aside = side * (spot.ribbon / 2 + wordWidth / 2 + 4 + slope * em * 0.8);
    spot.wordAt = { x: clamp(x + aside, wordWidth / 2, limit - wordWidth / 2), y };
    set(word, spot.wordAt);
  };
  return { band: svg("g", { class: "ts-ribbon" }, stripes), word, lay, along };
}
