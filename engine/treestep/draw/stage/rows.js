// The rows: points and regions over the score of every cut, with one cut through both.
import { drawCut, scores } from "./cut.js";
import { listen } from "./gestures.js";
import { nameRoom, stackLabels, stacked } from "./stacks.js";
import { clamp, fill, focusNear, halt, hasFocus, html, mix, move, set, stamp, svg, typeOf } from "./svg.js";

const RADII = [
  [60, 0.42],
  [150, 0.32],
  [500, 0.26],
  [1000, 0.21],
  [Infinity, 0.18],
]; // in em, by how many points

// `on` hears of: cut(place, done), level(number) and point(the place of its node, or null).
export class Rows {
  constructor(on) {
    this.on = on;
    [this.back, this.dots, this.front] = ["", "ts-dots", ""].map((name, i) =>
      svg("svg", { class: name, "aria-hidden": i < 2 && "true" }),
    );
    this.element = html("div", { class: "ts-plot" }, this.back, this.dots, this.front);
    this.handle = svg("g", { class: "ts-cut" });
    [this.labels, this.sides, this.lit] = [1, 2, 3].map(() => svg("g"));
    this.front.append(
      this.labels,
      this.sides,
      this.handle,
      set(this.lit, { "aria-hidden": "true" }),
    );
    listen(this);
  }

  // The view is the scene's, or a preview's. Only the scene's can be dragged.
  show(scene, view, trial, previewing, animate) {
    const same = scene === this.scene && view === this.view;
    Object.assign(this, { scene, view, trial, previewing });
    if (same) drawCut(this);
    else this.draw(animate);
  }

  get slides() {
    return !this.previewing && !this.scene.stuck && this.trial?.at != null;
  }

  get cuts() {
    return (this.slides && this.scene.reach.cuts) || [];
  }

  // The scene's cuts have come.
  extend() {
    if (!this.frame || !this.view) return;
    fill(this.scores, scores(this));
    drawCut(this);
  }

  draw(animate) {
    const { scene, view, element } = this,
      width = element.clientWidth,
      height = element.clientHeight;
    halt(element); // its points are the last scene's
    if (!scene || !width) return;
    if (!view)
      return [this.back, this.dots, this.labels, this.sides, this.handle].forEach((part) =>
        fill(part),
      );
    const type = (this.type = typeOf(element)),
      { em } = type,
      { points } = scene;
    const [across, up] = [view.across, view.up].map(
      (key) => points.axes[key] ?? scene.reach.axes?.[key],
    );
    const gutter = (axis) => (axis?.at.includes(null) ? 1 : 0);
    const names = [...(up?.ticks ?? []), [0, scene.head.score]].map(([, text]) => type.width(text));
    const left = Math.min(Math.max(...names, gutter(up) * type.width("blank")), 6 * em) + 0.5 * em;
    const inner = width - left - 2 - gutter(across) * 2.8 * em;
    const under = view.stacks ? nameRoom(view, inner, type).room : 1.5 * em;
    const curved = this.trial && this.trial.at != null;
    const curve = curved ? Math.max(0.2 * height, 4 * em) : 0,
      between = curved ? 3.1 * em : 0;
    const floor = height - under - curve - between,
      bottom = floor - gutter(up) * 1.6 * em;
    const frame = (this.frame = {
      em,
      left,
      top: 2,
      width: inner,
      bottom,
      floor,
      height: bottom - 2,
      base: height - under,
      curveTop: floor + between,
      whole: width,
      x: (share) => left + share * inner,
      y: (share) => bottom - share * (bottom - 2),
    });

    const layout = view.stacks
      ? stacked(view, points, frame, up)
      : { places: this.scattered(across, up) };
    const answers = !this.previewing && !curved && this.trial?.movable && ["yes", "no"];
    const focused = hasFocus(this.labels) && focusNear(this.labels).dataset.level;
    fill(
      this.labels,
      view.stacks && stackLabels(view, frame, layout.tops, frame.base, type, answers),
    );
    if (focused) this.labels.querySelector(`[data-level="${focused}"]`)?.focus();
    this.tints = svg("g");
    fill(
      this.back,
      (view.fills ?? []).map((piece) => this.region(piece)),
      this.tints,
      svg("path", { class: "ts-axis", d: `M${left} 2V${bottom}h${inner}` }),
      (up?.ticks ?? []).map(([at, text]) =>
        svg(
          "text",
          { class: "ts-soft ts-end", x: left - 4, y: clamp(frame.y(at), 0.6 * em, height) },
          type.fit(text, left - 4),
        ),
      ),
      this.ticks(across),
      gutter(across) > 0 &&
        svg("text", { class: "ts-soft ts-end", x: width, y: floor + 0.7 * em }, "blank"),
      gutter(up) > 0 &&
        svg("text", { class: "ts-soft ts-end", x: left - 4, y: floor - 0.8 * em }, "blank"),
      (this.scores = svg("g")),
    );
    this.scatter(layout, animate);
    this.extend();
    this.light(null);
  }

  scattered(across, up) {
    const {
        frame,
        scene: { points },
      } = this,
      stray = (i, step) => ((points.id[i] * step) % 1) - 0.5;
    const outside = (at) => at < 0 || at > 1000;
    return across.at.map((x, i) =>
      outside(x) || outside(up.at[i])
        ? undefined
        : [
            x === null ? frame.x(1) + (1.5 + 1.4 * stray(i, 0.7549)) * frame.em : frame.x(x / 1000),
            up.at[i] === null
              ? frame.bottom + (0.85 + 0.8 * stray(i, 0.5698)) * frame.em
              : frame.y(up.at[i] / 1000),
          ],
    );
  }

  ticks(axis) {
    const { frame, type } = this;
    let reached = -Infinity;
    return (axis?.ticks ?? []).map(([at, text]) => {
      const half = type.width(text) / 2,
        x = clamp(frame.x(at), half, frame.whole - half);
      if (x - half < reached) return null;
      reached = x + half + type.em / 2;
      return svg("text", { class: "ts-soft", x, y: frame.base + 0.85 * type.em }, text);
    });
  }

  rectangle([left, right, bottom, top], more) {
    const { x, y } = this.frame;
    return svg("rect", {
      x: x(left),
      y: y(top),
      width: Math.max(x(right) - x(left), 0),
      height: y(bottom) - y(top),
      ...more,
    });
  }

  step([left, right], mean, name) {
    const { x, y } = this.frame;
    return (
      mean >= 0 &&
      mean <= 1 &&
      left < right &&
      svg("path", { class: name, d: `M${x(left)} ${y(mean)}H${x(right)}` })
    );
  }

  region({ box, mark, mean, settled }) {
    if (mean !== undefined) return this.step(box, mean, "ts-step");
    return this.rectangle(box, {
      class: settled ? "ts-region" : "ts-region ts-unsettled",
      fill: this.scene.tree.marks[mark].colour,
    });
  }

  // A point that was on screen before travels from there.
  scatter({ places, radius }, animate) {
    const { id, first } = this.scene.points,
      before = this.whereabouts ?? new Map();
    const fitting = (n) => radius ?? this.frame.em * RADII.find(([most]) => n <= most)[1];
    [this.faintRadius, this.radius] = [
      fitting(id.length),
      fitting(Math.max(id.length - first, id.length / 4)),
    ];
    const from = places.map((to, i) => before.get(id[i]) ?? to);
    const moves = places.some(
      (to, i) => to && Math.abs(to[0] - from[i][0]) + Math.abs(to[1] - from[i][1]) > 1,
    );
    move(
      this.element,
      (t) => {
        this.places = places.map(
          (to, i) => to && [mix(from[i][0], to[0], t), mix(from[i][1], to[1], t)],
        );
        this.whereabouts = new Map(id.map((own, i) => [own, this.places[i]]));
        this.paint();
      },
      animate && moves,
    );
  }

  paint() {
    const { points, tree } = this.scene,
      groups = [new Map(), new Map()];
    const stamps = [{}, {}],
      radii = [this.faintRadius, this.radius],
      bright = this.bright ?? ((i) => i >= points.first);
    this.places.forEach((place, i) => {
      if (!place) return;
      const lit = +bright(i),
        group = groups[lit],
        mark = points.mark[i],
        { shape } = tree.marks[mark];
      group.set(
        mark,
        (group.get(mark) ?? "") + (stamps[lit][shape] ??= stamp(shape, radii[lit]))(...place),
      );
    });
    fill(
      this.dots,
      groups.map((group, i) =>
        svg(
          "g",
          { class: i ? "ts-bright" : "ts-faint" },
          [...group].map(([mark, d]) => svg("path", { d, fill: tree.marks[mark].colour })),
        ),
      ),
    );
  }

  // Lights the rows and the region of the node at this place in the picture, or with null, of the selected.
  light(place) {
    if (!this.view || !this.frame) return;
    const { points, tree } = this.scene,
      inside = [];
    tree.nodes.forEach((node, i) => (inside[i] = i === place || inside[node.parent]));
    const was = this.bright;
    this.bright = place === null ? null : (i) => Boolean(inside[points.node[i]]);
    if (was || this.bright) this.paint();
    fill(
      this.lit,
      ((this.view === this.scene.view && this.scene.reach.outlines?.[place]) || []).map((box) =>
        this.rectangle(box, { class: "ts-outline" }),
      ),
    );
  }
}
