// The rows: points and regions over the score of every cut, with one cut through both.
import { nameRoom, sidesOf, stackLabels, stacked } from "./stacks.js";
import { clamp, fill, html, mix, move, set, stamp, svg, typeOf } from "./svg.js";

const NUDGE = 4; // pixels that a press must travel to be a drag
const RADII = [[60, 0.42], [150, 0.32], [500, 0.26], [1000, 0.21], [Infinity, 0.18]]; // in em, by how many points
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };

// `on` hears of: cut(place, done), level(number) and point(the place of its node, or null).
export class Rows {
  constructor(on) {
    this.on = on;
    [this.back, this.dots, this.front] = ["", "ts-dots", ""].map((name, i) =>
      svg("svg", { class: name, "aria-hidden": i < 2 && "true" }));
    this.element = html("div", { class: "ts-plot" }, this.back, this.dots, this.front);
    this.handle = svg("g", { class: "ts-cut" });
    [this.labels, this.sides, this.lit] = [1, 2, 3].map(() => svg("g"));
    this.front.append(this.labels, this.sides, this.handle, set(this.lit, { "aria-hidden": "true" }));
    this.listen();
  }

  // The view is the scene's, or a preview's. Only the scene's can be dragged.
  show(scene, view, trial, previewing, animate) {
    const same = scene === this.scene && view === this.view;
    Object.assign(this, { scene, view, trial, previewing });
    if (same) this.drawCut();
    else this.draw(animate);
  }

  get slides() {
    return !this.previewing && this.trial?.at != null;
  }

  get cuts() {
    return (this.slides && this.scene.reach.cuts) || [];
  }

  // The scene's cuts have come.
  extend() {
    if (!this.frame || !this.view) return;
    fill(this.scores, this.curve());
    this.drawCut();
  }

  draw(animate) {
    const { scene, view, element } = this, width = element.clientWidth, height = element.clientHeight;
    if (!scene || !width) return;
    if (!view) return [this.back, this.dots, this.labels, this.sides, this.handle].forEach((part) => fill(part));
    const type = (this.type = typeOf(element)), { em } = type, { points } = scene;
    const [across, up] = [view.across, view.up].map((key) => points.axes[key] ?? scene.reach.axes?.[key]);
    const gutter = (axis) => (axis?.at.includes(null) ? 1 : 0);
    const names = [...up?.ticks ?? [], [0, scene.head.score]].map(([, text]) => type.width(text));
    const left = Math.min(Math.max(...names, gutter(up) * type.width("blank")), 6 * em) + 0.5 * em;
    const inner = width - left - 2 - gutter(across) * 2.8 * em;
    const under = view.stacks ? nameRoom(view, inner, type).room : 1.5 * em;
    const curved = this.trial && this.trial.at != null;
    const curve = curved ? Math.max(0.2 * height, 4 * em) : 0, between = curved ? 3.1 * em : 0;
    const floor = height - under - curve - between, bottom = floor - gutter(up) * 1.6 * em;
    const frame = (this.frame = {
      em, left, top: 2, width: inner, bottom, floor, height: bottom - 2, base: height - under, curveTop: floor + between, whole: width,
      x: (share) => left + share * inner, y: (share) => bottom - share * (bottom - 2),
    });

    const layout = view.stacks ? stacked(view, points, frame, up) : { places: this.scattered(across, up) };
    const answers = !this.previewing && view.kind === "category" && this.trial?.movable && ["yes", "no"];
    const focused = this.labels.contains(document.activeElement) && document.activeElement.dataset.level;
    fill(this.labels, view.stacks && stackLabels(view, frame, layout.tops, frame.base, type, answers));
    if (focused) this.labels.querySelector(`[data-level="${focused}"]`)?.focus();
    this.tints = svg("g");
    fill(this.back, (view.fills ?? []).map((piece) => this.region(piece)), this.tints,
      svg("path", { class: "ts-axis", d: `M${left} 2V${bottom}h${inner}` }),
      (up?.ticks ?? []).map(([at, text]) => svg("text", { class: "ts-soft ts-end", x: left - 4, y: clamp(frame.y(at), 0.6 * em, height) }, type.fit(text, left - 4))),
      this.ticks(across),
      gutter(across) > 0 && svg("text", { class: "ts-soft ts-end", x: width, y: floor + 0.7 * em }, "blank"),
      gutter(up) > 0 && svg("text", { class: "ts-soft ts-end", x: left - 4, y: floor - 0.8 * em }, "blank"),
      (this.scores = svg("g")));
    this.scatter(layout, animate);
    this.extend();
    this.light(null);
  }

  scattered(across, up) {
    const { frame, scene: { points } } = this, stray = (i, step) => (points.id[i] * step) % 1 - 0.5;
    const outside = (at) => at < 0 || at > 1000;
    return across.at.map((x, i) => (outside(x) || outside(up.at[i]) ? undefined : [
      x === null ? frame.x(1) + (1.5 + 1.4 * stray(i, 0.7549)) * frame.em : frame.x(x / 1000),
      up.at[i] === null ? frame.bottom + (0.85 + 0.8 * stray(i, 0.5698)) * frame.em : frame.y(up.at[i] / 1000),
    ]));
  }

  ticks(axis) {
    const { frame, type } = this;
    let reached = -Infinity;
    return (axis?.ticks ?? []).map(([at, text]) => {
      const half = type.width(text) / 2, x = clamp(frame.x(at), half, frame.whole - half);
      if (x - half < reached) return null;
      reached = x + half + type.em / 2;
      return svg("text", { class: "ts-soft", x, y: frame.base + 0.85 * type.em }, text);
    });
  }

  rectangle([left, right, bottom, top], more) {
    const { x, y } = this.frame;
    return svg("rect", { x: x(left), y: y(top), width: Math.max(x(right) - x(left), 0), height: y(bottom) - y(top), ...more });
  }

  step([left, right], mean, name) {
    const { x, y } = this.frame;
    return mean >= 0 && mean <= 1 && left < right && svg("path", { class: name, d: `M${x(left)} ${y(mean)}H${x(right)}` });
  }

  region({ box, mark, mean, settled }) {
    if (mean !== undefined) return this.step(box, mean, "ts-step");
    return this.rectangle(box, { class: settled ? "ts-region" : "ts-region ts-unsettled", fill: this.scene.tree.marks[mark].colour });
  }

  heightOf(score) {
    const [low, high] = this.scene.reach.curve.span, { base, curveTop } = this.frame;
    return mix(base - 3, curveTop, clamp((score - low) / (high - low), 0, 1));
  }

  curve() {
    const { frame, cuts, type } = this, { curve } = this.scene.reach, { em } = type;
    const title = (text) => svg("text", { class: "ts-title ts-start", x: 0, y: frame.curveTop - 1.15 * em }, type.fit(text, frame.whole, true));
    if (!cuts.length) return this.previewing && this.trial.at != null && title("Click it to drag its cut");
    const xy = (cut) => `${frame.x(cut.at)} ${this.heightOf(cut.height)}`;
    const line = (some, name) => svg("path", { class: name, d: some.map((cut, i) => `${i ? "L" : "M"}${xy(cut)}`).join("") });
    const allowed = cuts.filter((cut) => !cut.forbidden), best = cuts[curve.best];
    const [x, y] = [frame.x(best.at), this.heightOf(best.height)], right = best.at < 0.6;
    return [
      title(curve.title),
      svg("path", { class: "ts-axis", d: `M${frame.left} ${frame.curveTop}V${frame.base}h${frame.width}` }),
      svg("path", { class: "ts-axis ts-dotted", d: `M${frame.left} ${this.heightOf(curve.own)}h${frame.width}` }),
      curve.ticks.map(([score, text]) => svg("text", { class: "ts-soft ts-end", x: frame.left - 4, y: this.heightOf(score) }, type.fit(text, frame.left - 4))),
      allowed.length < cuts.length && line(cuts, "ts-curve ts-dotted"), line(allowed, "ts-curve"),
      cuts.length <= 30 && svg("path", { class: "ts-stops", d: cuts.map((cut) => `M${xy(cut)}h0`).join("") }),
      svg("circle", { class: "ts-best", cx: x, cy: y, r: 0.33 * em }),
      svg("text", { class: `ts-answer ${right ? "ts-start" : "ts-end"}`, x: x + (right ? 0.7 : -0.7) * em, y: Math.min(y + 0.5 * em, frame.base - 0.65 * em) }, `best ${best.score}`),
    ];
  }

  // A point that was on screen before travels from there.
  scatter({ places, radius }, animate) {
    const { id, first } = this.scene.points, before = this.whereabouts ?? new Map();
    const fitting = (n) => radius ?? this.frame.em * RADII.find(([most]) => n <= most)[1];
    [this.faintRadius, this.radius] = [fitting(id.length), fitting(Math.max(id.length - first, id.length / 4))];
    const from = places.map((to, i) => before.get(id[i]) ?? to);
    const moves = places.some((to, i) => to && Math.abs(to[0] - from[i][0]) + Math.abs(to[1] - from[i][1]) > 1);
    move(this.element, (t) => {
      this.places = places.map((to, i) => to && [mix(from[i][0], to[0], t), mix(from[i][1], to[1], t)]);
      this.whereabouts = new Map(id.map((own, i) => [own, this.places[i]]));
      this.paint();
    }, animate && moves);
  }

  paint() {
    const { points, tree } = this.scene, groups = [new Map(), new Map()];
    const stamps = [{}, {}], radii = [this.faintRadius, this.radius], bright = this.bright ?? ((i) => i >= points.first);
    this.places.forEach((place, i) => {
      if (!place) return;
      const lit = +bright(i), group = groups[lit], mark = points.mark[i], { shape } = tree.marks[mark];
      group.set(mark, (group.get(mark) ?? "") + (stamps[lit][shape] ??= stamp(shape, radii[lit]))(...place));
    });
    fill(this.dots, groups.map((group, i) => svg("g", { class: i ? "ts-bright" : "ts-faint" },
      [...group].map(([mark, d]) => svg("path", { d, fill: tree.marks[mark].colour })))));
  }

  // Lights the rows and the region of the node at this place in the picture, or with null, of the selected.
  light(place) {
    if (!this.view || !this.frame) return;
    const { points, tree } = this.scene, inside = [];
    tree.nodes.forEach((node, i) => (inside[i] = i === place || inside[node.parent]));
    const was = this.bright;
    this.bright = place === null ? null : (i) => Boolean(inside[points.node[i]]);
    if (was || this.bright) this.paint();
    fill(this.lit, ((this.view === this.scene.view && this.scene.reach.outlines?.[place]) || []).map((box) => this.rectangle(box, { class: "ts-outline" })));
  }

  drawCut() {
    const { trial, view, frame, type, cuts, slides } = this;
    if (!view || !frame) return;
    const { em } = type, { marks } = this.scene.tree, boxes = view.boxes ?? [[0, 1, 0, 1]];
    const spans = !trial ? [] : trial.at == null ? sidesOf(view) : [[0, trial.at], [trial.at, 1]];
    const sides = trial?.value === "" && trial.at != null ? trial.sides.toReversed() : trial?.sides; // "is missing"
    const parts = spans.flatMap(([from, to], i) => (sides[i] ? boxes.map(([left, right, ...upright]) =>
      [[Math.max(left, from), Math.min(right, to), ...upright], sides[i]]) : []));
    const means = view.up === "target" && trial?.sides[0].mean !== undefined;
    const repaints = !means && (view.stacks || trial?.proposed || trial?.forbidden);
    fill(this.tints, means ? parts.map(([box, side]) => this.step(box, side.mean, "ts-step ts-mean"))
      : repaints && [boxes.map((box) => this.rectangle(box, { class: "ts-paper" })),
        parts.map(([box, side]) => this.rectangle(box, { class: "ts-region", fill: marks[side.mark].colour }))]);
    fill(this.sides, trial?.at == null && spans.map(([from, to], i) => [
      svg("text", { class: "ts-title", x: frame.x((from + to) / 2), y: frame.top + 0.9 * em }, type.fit(sides[i]?.answer ?? "stays", (to - from) * frame.width, true)),
      from > 0 && svg("path", { class: "ts-border", d: `M${frame.x(from)} ${frame.top}V${frame.bottom}` })]));

    const { handle } = this;
    for (const name of handle.getAttributeNames()) if (name !== "class" && !(slides && name === "tabindex")) handle.removeAttribute(name);
    if (trial?.at == null) return fill(handle);
    const x = frame.x(trial.at), top = frame.y(Math.max(0, ...boxes.map((box) => box[3])));
    const text = type.fit(slides ? `◂ ${trial.title[1]} ▸` : trial.title[1], frame.whole - 2 * em, true);
    const half = type.width(text, true) / 2 + 0.7 * em, middle = clamp(x, half, frame.whole - half), y = frame.floor + 0.35 * em;
    fill(handle,
      svg("rect", { class: "ts-grip", x: x - em, y: top, width: 2 * em, height: frame.base - top }),
      svg("path", { d: `M${x} ${top}V${y}${slides ? `M${x} ${frame.curveTop}V${frame.base}` : ""}` }),
      cuts.length > 0 && svg("circle", { cx: x, cy: this.heightOf(trial.height), r: 0.36 * em }),
      svg("rect", { class: "ts-pill", x: middle - half, y: y - 0.85 * em, width: 2 * half, height: 1.7 * em, rx: 0.85 * em }),
      svg("text", { x: middle, y }, text));
    if (slides) set(handle, {
      role: "slider", tabindex: 0, "aria-label": `The cut of ${trial.title[0]}`, "aria-valuemin": 1, "aria-valuemax": cuts.length,
      "aria-valuenow": this.nearest(trial.at) + 1,
      "aria-valuetext": `${trial.title.join(" ")}: ${this.scene.head.measure} ${trial.score}, rank ${trial.rank}`,
    });
  }

  nearest(at) {
    const { cuts, trial } = this, own = at === trial.at ? cuts.findIndex((cut) => cut.value === trial.value) : -1;
    return own >= 0 ? own : cuts.reduce((best, cut, i) => (Math.abs(cut.at - at) < Math.abs(cuts[best].at - at) ? i : best), 0);
  }

  listen() {
    const { front, on } = this;
    const place = (event) => {
      const { left, top } = front.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    const shareAt = (x) => (x - this.frame.left) / this.frame.width;
    const cutTo = (x, done) => on.cut(this.nearest(shareAt(x)), done);
    const end = () => {
      this.press?.stack?.removeAttribute("transform");
      this.press = null;
    };
    front.onpointerdown = (event) => {
      if (event.button || !this.frame) return;
      const [x, y] = place(event), onHandle = this.handle.contains(event.target);
      const grabbed = onHandle && this.cuts.length ? x - this.frame.x(this.trial.at) : 0;
      this.press = { x, y, grabbed, onHandle, stack: event.target.closest("[data-level]") };
      front.setPointerCapture(event.pointerId);
      if (event.pointerType !== "mouse") this.pointAt(x, y);
    };
    front.onpointermove = (event) => {
      const [x, y] = place(event), { press } = this;
      if (!press) return this.pointAt(x, y);
      if (!press.dragging && Math.abs(x - press.x) < NUDGE) return;
      if (!press.dragging) this.pointAt();
      press.dragging = true;
      press.stack?.setAttribute("transform", `translate(${x - press.x})`);
      if (this.cuts.length) cutTo(x - press.grabbed, false);
    };
    front.onpointerup = (event) => {
      const [x, y] = place(event), { press } = this;
      end();
      if (press?.stack) {
        const level = Number(press.stack.dataset.level), { side } = this.view.stacks.find((stack) => stack.level === level) ?? {};
        const [from, to] = sidesOf(this.view)[side] ?? [], crossed = side ? shareAt(x) < from : shareAt(x) > to;
        if (!press.dragging || crossed) on.level(level);
      } else if (press && this.cuts.length && (press.dragging || (!press.onHandle && y > this.frame.curveTop))) {
        cutTo(x - press.grabbed, true);
      }
    };
    front.onpointercancel = () => {
      const { press } = this;
      end();
      if (press?.dragging && this.cuts.length) on.cut(this.nearest(this.trial.at), true);
    };
    front.onpointerleave = (event) => event.pointerType === "mouse" && this.pointAt();
    front.onkeydown = (event) => {
      const { level } = event.target.dataset, step = KEYS[event.key] * (event.shiftKey ? 10 : 1);
      if (level && (event.key === "Enter" || event.key === " ")) on.level(Number(level));
      else if (event.target === this.handle && step && this.cuts.length) {
        const now = this.nearest(this.trial.at), passed = Math.sign(this.cuts[now].at - this.trial.at) === Math.sign(step);
        on.cut(clamp(now + step - Math.sign(step) * passed, 0, this.cuts.length - 1), true);
      } else return;
      event.preventDefault();
    };
  }

  // Rings and names the point that is there, if any.
  pointAt(x, y) {
    if (!this.view || !this.places) return;
    const { points, tree } = this.scene, { em } = this.type;
    let found = null, least = Math.max(0.8 * em, this.radius);
    this.places.forEach((place, i) => {
      const distance = place ? Math.hypot(place[0] - x, place[1] - y) : Infinity;
      if (distance <= least) [found, least] = [i, distance];
    });
    if (found === this.found && found === null) return;
    this.found = found;
    this.on.point(found === null ? null : points.node[found]);
    if (found === null) return fill(this.lit);
    const [cx, cy] = this.places[found], { label } = tree.marks[points.mark[found]];
    const text = this.type.fit(`row ${points.row[found]}${label && `: ${label}`}`, this.frame.whole - 4), half = this.type.width(text) / 2;
    fill(this.lit, svg("circle", { class: "ts-outline", cx, cy, r: this.radius + 4 }),
      svg("text", { class: "ts-answer ts-strong", x: clamp(cx, half, this.frame.whole - half), y: cy + (cy > 2.5 * em ? -1 : 1) * (this.radius + em) }, text));
  }
}
