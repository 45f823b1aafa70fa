// The cut through the rows, and the curve of scores under them. `rows` is that of rows.js.
import { sidesOf } from "./stacks.js";
import { clamp, fill, mix, set, svg } from "./svg.js";

function heightOf(rows, score) {
  const [low, high] = rows.scene.reach.curve.span,
    { base, curveTop } = rows.frame;
  return mix(base - 3, curveTop, clamp((score - low) / (high - low), 0, 1));
}

export function scores(rows) {
  const { frame, cuts, type } = rows,
    { curve } = rows.scene.reach,
    { em } = type;
  const title = (text) =>
    svg(
      "text",
      { class: "ts-title ts-start", x: 0, y: frame.curveTop - 1.15 * em },
      type.fit(text, frame.whole, true),
    );
  const instead = rows.previewing ? "Click it to drag its cut" : rows.scene.stuck;
  if (!cuts.length) return instead && rows.trial?.at != null && title(instead);
  const xy = (cut) => `${frame.x(cut.at)} ${heightOf(rows, cut.height)}`;
  const line = (some, name) =>
    svg("path", { class: name, d: some.map((cut, i) => `${i ? "L" : "M"}${xy(cut)}`).join("") });
  const allowed = cuts.filter((cut) => !cut.barred),
    best = cuts[curve.best];
  const [x, y] = [frame.x(best.at), heightOf(rows, best.height)],
    right = best.at < 0.6;
  return [
    title(curve.title),
    svg("path", {
      class: "ts-axis",
      d: `M${frame.left} ${frame.curveTop}V${frame.base}h${frame.width}`,
    }),
    svg("path", {
      class: "ts-axis ts-dotted",
      d: `M${frame.left} ${heightOf(rows, curve.own)}h${frame.width}`,
    }),
    curve.ticks.map(([score, text]) =>
      svg(
        "text",
        { class: "ts-soft ts-end", x: frame.left - 4, y: heightOf(rows, score) },
        type.fit(text, frame.left - 4),
      ),
    ),
    allowed.length < cuts.length && line(cuts, "ts-curve ts-dotted"),
    line(allowed, "ts-curve"),
    cuts.length <= 30 &&
      svg("path", { class: "ts-stops", d: allowed.map((cut) => `M${xy(cut)}h0`).join("") }),
    svg("circle", { class: "ts-best", cx: x, cy: y, r: 0.33 * em }),
    svg(
      "text",
      {
        class: `ts-answer ${right ? "ts-start" : "ts-end"}`,
        x: x + (right ? 0.7 : -0.7) * em,
        y: Math.min(y + 0.5 * em, frame.base - 0.65 * em),
      },
      `best ${best.score}`,
    ),
  ];
}

export function drawCut(rows) {
  const { trial, view, frame, type, cuts, slides } = rows;
  if (!view || !frame) return;
  const { em } = type,
    { marks } = rows.scene.tree,
    boxes = view.boxes ?? [[0, 1, 0, 1]];
  const spans = !trial
    ? []
    : trial.at == null
      ? sidesOf(view)
      : [
          [0, trial.at],
          [trial.at, 1],
        ];
  const sides = trial?.value === "" && trial.at != null ? trial.sides.toReversed() : trial?.sides; // "is missing"
  const parts = spans.flatMap(([from, to], i) =>
    sides[i]
      ? boxes.map(([left, right, ...upright]) => [
          [Math.max(left, from), Math.min(right, to), ...upright],
          sides[i],
        ])
      : [],
  );
  const means = view.up === "target" && trial?.sides[0].mean !== undefined;
  const repaints = !means && (view.stacks || trial?.proposed || trial?.forbidden);
  fill(
    rows.tints,
    means
      ? parts.map(([box, side]) => rows.step(box, side.mean, "ts-step ts-mean"))
      : repaints && [
          boxes.map((box) => rows.rectangle(box, { class: "ts-paper" })),
          parts.map(([box, side]) =>
            rows.rectangle(box, { class: "ts-region", fill: marks[side.mark].colour }),
          ),
        ],
  );
  fill(
    rows.sides,
    trial?.at == null &&
      spans.map(([from, to], i) => [
        !trial.branches &&
          svg(
            "text",
            { class: "ts-title", x: frame.x((from + to) / 2), y: frame.top + 0.9 * em },
            type.fit(sides[i]?.answer ?? "stays", (to - from) * frame.width, true),
          ),
        from > 0 &&
          svg("path", { class: "ts-border", d: `M${frame.x(from)} ${frame.top}V${frame.bottom}` }),
      ]),
  );

  const { handle } = rows;
  for (const name of handle.getAttributeNames())
    if (name !== "class" && !(slides && name === "tabindex")) handle.removeAttribute(name);
  if (trial?.at == null) return fill(handle);
  const x = frame.x(trial.at),
    top = frame.y(Math.max(0, ...boxes.map((box) => box[3])));
  const text = type.fit(
    slides ? `◂ ${trial.title[1]} ▸` : trial.title[1],
    frame.whole - 2 * em,
    true,
  );
  const half = type.width(text, true) / 2 + 0.7 * em,
    middle = clamp(x, half, frame.whole - half),
    y = frame.floor + 0.35 * em;
  fill(
    handle,
    svg("rect", { class: "ts-grip", x: x - em, y: top, width: 2 * em, height: frame.base - top }),
    svg("path", { d: `M${x} ${top}V${y}${slides ? `M${x} ${frame.curveTop}V${frame.base}` : ""}` }),
    cuts.length > 0 && svg("circle", { cx: x, cy: heightOf(rows, trial.height), r: 0.36 * em }),
    svg("rect", {
      class: "ts-pill",
      x: middle - half,
      y: y - 0.85 * em,
      width: 2 * half,
      height: 1.7 * em,
      rx: 0.85 * em,
    }),
    svg("text", { x: middle, y }, text),
  );
  if (slides)
    set(handle, {
      role: "slider",
      tabindex: 0,
      "aria-label": `The cut of ${trial.title[0]}`,
      "aria-valuemin": 1,
      "aria-valuemax": cuts.length,
      "aria-valuenow": nearest(rows, trial.at) + 1,
      "aria-valuetext": `${trial.title.join(" ")}: ${rows.scene.head.measure} ${trial.score}, rank ${trial.rank}`,
    });
}

export function nearest(rows, at) {
  const { cuts, trial } = rows,
    own = at === trial.at ? cuts.findIndex((cut) => cut.value === trial.value) : -1;
  return own >= 0
    ? own
    : cuts.reduce(
        (best, cut, i) => (Math.abs(cut.at - at) < Math.abs(cuts[best].at - at) ? i : best),
        0,
      );
}
