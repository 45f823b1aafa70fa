// <ts-tree> shows the whole picture in whatever room it has. Nodes far from the selected one lose
// their detail first, and a pointer or the focus brings it back.
// It sends "point" with the place of a node or null, and "choose" with the node.
import { box, fan, looks, ribbon } from "./ribbons.js";
import { GREY, clamp, fill, html, marker, mix, move, set, spread, sum, svg, typeOf } from "./svg.js";

const MOST_TRAVELLERS = 90;

// Each node, and each child that the selected leaf proposes, as a spot in the order of the picture.
function spotsOf(picture, trial) {
  const spots = [], real = [];
  const add = (node, parent, more) => {
    const key = parent ? `${parent.key}/${parent.children.length}` : node.path;
    const spot = { node, parent, key, children: [], row: parent ? parent.row + 1 : 0, ...more };
    parent?.children.push(spot);
    spots.push(spot);
    return spot;
  };
  picture.nodes.forEach((node, place) => {
    const asks = place === picture.selected && node.leaf && trial?.proposed;
    const spot = add(asks ? asking(node, trial) : node, real[node.parent], { place, unit: node.x });
    real.push(spot);
    if (asks) for (const [i, side] of proposals(node, trial).entries())
      add(side, spot, { proposed: true, unit: node.x + i - (trial.sides.length - 1) / 2 });
  });
  return [spots, real];
}

const asking = (node, trial) =>
  ({ ...node, leaf: false, title: [...trial.asks.slice(0, -1), `${trial.asks.at(-1)}?`] });
const proposals = (node, trial) =>
  trial.sides.map((side) => ({ ...side, leaf: true, share: side.share * node.share }));
const wayTo = (spot) => (spot ? [spot, ...wayTo(spot.parent)] : []);

// Gives each spot its `look`, `x` and `y`, and says how far apart the rows are.
function arrange(spots, chosen, nRows, type, width, height) {
  const { em } = type, way = new Set(wayTo(chosen ?? spots[0])), rows = [];
  for (const spot of spots) {
    (rows[spot.row] ??= []).push(spot);
    spot.far = way.has(spot) ? 0 : spot.parent.far + 1;
  }
  nRows = Math.max(nRows ?? 0, rows.length);
  const tall = Math.max(...rows[0].map((spot) => looks(spot.node, type, height, em).full.h));
  const roomy = height / nRows > tall + 1.6 * em;
  const top = (roomy ? tall / 2 : Math.min(1.4 * em, height / nRows / 2)) + 2;
  const pitch = Math.min((height - top - (roomy ? tall / 2 + em : Math.min(2 * em, height / nRows / 2)) - 2) / (nRows - 1 || 1), tall + 8 * em);

  const units = spots.filter((spot) => !spot.proposed).map((spot) => spot.unit), span = Math.max(...units);
  const margin = Math.min(width / (span + 1) / 2, width / 4);
  const unit = Math.min((width - 2 * margin) / (span || 1), 15 * em);
  let detailed = roomy; // a row has all its detail only if the one above has
  for (const row of rows) {
    const gap = Math.min(0.4 * em, width / row.length / 6), near = row.filter((spot) => spot.far === 0 || spot.proposed);
    const used = () => sum(row.map((spot) => spot.look.w + gap));
    const room = width - sum(near.map((spot) => looks(spot.node, type, pitch, em).label.w));
    const dot = clamp(room / (row.length - near.length || 1) - 2 * gap, 3, 1.5 * em);
    for (const spot of row) spot.look = (spot.looks = looks(spot.node, type, pitch, dot)).dot;
    const upgrade = (some, name, must) => {
      const before = some.map((spot) => spot.look);
      for (const spot of some) spot.look = spot.looks[name];
      const high = name !== "label" && some.some((spot) => spot.look.h > Math.min(pitch - 1.6 * em, 2 * (height - top - spot.row * pitch)));
      const fits = must || (used() <= width && !high);
      if (!fits) some.forEach((spot, i) => (spot.look = before[i]));
      return fits;
    };
    upgrade(near.filter((spot) => !spot.proposed), "label", true);
    upgrade(near, "label");
    const others = row.filter((spot) => !near.includes(spot)).sort((a, b) => a.far - b.far);
    for (const spot of others) if (!spot.node.leaf) upgrade([spot], "label");
    upgrade(others, "label");
    const inFull = (some) => upgrade(some, "full") || upgrade(some, "narrow");
    detailed &&= inFull(row);
    if (roomy && !detailed) inFull(near);

    for (const spot of row) {
      spot.x = spot.proposed ? spot.parent.x + (spot.unit - spot.parent.unit) * Math.min(unit, spot.look.w + 3 * em)
        : width / 2 + (spot.unit - span / 2) * unit;
      spot.y = top + spot.row * pitch;
    }
    spread(row, width, gap);
    row.forEach((spot, i) => {
      const apart = [row[i - 1], row[i + 1]].map((other) => (other ? Math.abs(other.x - spot.x) - (other.look.title ? other.look.w / 2 - em : 2) : Infinity));
      spot.apart = Math.min(...apart, 2 * spot.x, 2 * (width - spot.x));
      if (pitch > 3 * em) spot.look.roomUnder = spot.apart;
      spot.crowded = row.length > 4;
    });
  }
  return pitch;
}

// Of answers that would be written over each other, the one nearer to the selected node stays.
function dropClashes(edges) {
  const kept = [];
  for (const spot of edges.filter((one) => one.word).sort((a, b) => a.far - b.far)) {
    spot.edge.lay(spot.parent, spot);
    const clash = (other) => other.row === spot.row
      && 2 * Math.abs(other.wordAt.x - spot.wordAt.x) < other.beside.wordWidth + spot.beside.wordWidth + 8;
    if (kept.some(clash)) spot.edge.word.setAttribute("display", "none");
    else kept.push(spot);
  }
}

export class TreeView extends HTMLElement {
  connectedCallback() {
    if (!this.canvas) this.build();
    this.watcher.observe(this.pane);
    document.fonts.ready.then(() => this.draw());
  }

  disconnectedCallback() {
    this.watcher.disconnect();
  }

  build() {
    this.legend = html("div");
    this.canvas = svg("svg", { role: "group", "aria-label": "Decision tree" });
    this.pane = html("div", { class: "ts-tree" }, this.canvas);
    this.append(this.legend, this.pane);
    this.watcher = new ResizeObserver(() => this.size !== this.measured() && this.draw());
    const at = (event) => this.real?.[event.target.closest(".node")?.dataset.place];
    const choose = (spot) => spot && this.choosable && this.send("choose", spot.node);
    this.canvas.onpointerover = (event) => this.point(at(event));
    this.canvas.onpointerleave = (event) => event.pointerType === "mouse" && this.point();
    this.canvas.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && this.point(at(event)));
    this.canvas.addEventListener("focusout", () => this.point());
    this.canvas.onclick = (event) => choose(at(event));
    this.canvas.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0, " ": 0 }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      if (!step) return choose(at(event));
      const inRows = this.real.toSorted((a, b) => a.row - b.row);
      inRows[inRows.indexOf(at(event)) + step]?.element.focus({ preventScroll: true });
    };
  }

  send(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  measured() {
    return `${this.pane.clientWidth} ${this.pane.clientHeight} ${getComputedStyle(this.pane).fontSize}`;
  }

  // `trial` is the highlighted candidate at the selected node.
  show(picture, trial) {
    if (this.picture?.legend !== picture.legend) this.legend.innerHTML = picture.legend; // escaped by the engine
    const same = this.picture?.legend === picture.legend;
    Object.assign(this, { picture, trial, shownTrial: trial });
    this.draw(same);
  }

  draw(animate = false) {
    const { picture, pane } = this, width = pane.clientWidth - 4, height = pane.clientHeight;
    if (!picture || width <= 0 || !height) return;
    const before = new Map(this.spots?.map((spot) => [spot.key, spot]));
    const focused = this.canvas.contains(document.activeElement);
    const type = (this.type = typeOf(pane)), over = picture.above ? 1.3 * type.em : 0;
    [this.spots, this.real] = spotsOf(picture, this.trial);
    const chosen = (this.chosen = this.real[picture.selected]);
    this.pitch = arrange(this.spots, chosen, picture.rows, type, width, height - over);
    Object.assign(this, { width, height, size: this.measured() });
    for (const spot of this.spots) spot.y += over;

    const drawn = this.real, onTrail = new Set(picture.trail ? wayTo(chosen) : []);
    for (const spot of drawn) {
      this.join(spot, spot.children.filter((child) => !child.proposed));
      spot.element = svg("g", {
        class: `node${onTrail.has(spot) ? " ts-trail" : ""}`, "data-place": spot.place, "data-node": spot.node.id,
        role: this.choosable ? "button" : "img", "aria-label": spot.node.label,
        "aria-current": `${spot === chosen}`, tabindex: spot === (chosen ?? drawn[0]) ? 0 : -1,
      }, box(spot.node, spot.look, picture.marks, type));
    }
    const edges = drawn.slice(1);
    for (const spot of edges) spot.edge.band.classList.toggle("ts-off", picture.trail && !onTrail.has(spot));
    dropClashes(edges);
    const worded = edges.some((spot) => spot.word) || !edges.length;
    const remark = picture.above || (worded ? "" : `← ${edges[0].node.answer}`);
    [this.proposal, this.travellers, this.card] = ["ts-proposal", "ts-travellers", "ts-card"].map((name) =>
      svg("g", { class: name, "aria-hidden": "true" }));
    fill(set(this.canvas, { viewBox: `-2 0 ${width + 4} ${height}` }),
      svg("g", { "aria-hidden": "true" }, edges.map((spot) => spot.edge.band), edges.map((spot) => spot.edge.word),
        remark && svg("text", { class: "ts-soft ts-start", y: 0.7 * type.em }, remark)),
      this.travellers, drawn.map((spot) => spot.element), this.proposal, this.card);
    if (focused) (chosen ?? drawn[0]).element.focus({ preventScroll: true });
    this.point();
    this.travel(before, animate);
  }

  // Gives the children their ribbons.
  join(parent, children) {
    const { em, width, fit } = this.type;
    fan(children, (node) => node.share * Math.min(4.5 * em, this.width / 8));
    for (const [i, spot] of children.entries()) {
      const named = children.length > 2 || !["yes", "no", "True", "False"].includes(spot.node.answer);
      const room = this.pitch - (parent.look.h + spot.look.h) / 2;
      const wanted = room > 1.1 * em && (named ? spot.apart > 2 * em : parent.look.title && !(parent.far && spot.crowded));
      spot.word = wanted && fit(spot.node.answer, named ? Math.min(spot.apart + spot.look.w / 2, 10 * em) : Infinity);
      spot.beside = { side: named ? 0 : 2 * i - 1, wordWidth: spot.word ? width(spot.word) : 0, em, limit: this.width };
      spot.edge = ribbon(spot, this.picture.marks);
    }
  }

  // Nodes slide from where they were, new ones from their parent, and rows run down new edges.
  travel(before, animate) {
    const isNew = (spot) => before.get(spot.key)?.proposed ?? !before.has(spot.key);
    const fresh = animate && before.has(this.real[0].key) ? this.real.slice(1).filter(isNew) : [];
    for (const spot of this.spots) spot.from = before.get(spot.key)?.now ?? spot.parent?.from ?? spot;
    const each = Math.min(14, Math.floor(MOST_TRAVELLERS / (fresh.length || 1)));
    const travellers = fresh.flatMap((spot) => spot.node.bar.flatMap(([mark, share], stripe) =>
      Array.from({ length: Math.round(each * share * Math.sqrt(spot.node.share / spot.parent.node.share)) }, (_, i) => ({
        spot, lag: (0.618 * (i + stripe / 3)) % 1 * 0.4, aside: ((0.755 * (i + stripe)) % 1 - 0.5) * spot.ribbon,
        dot: marker(this.picture.marks[mark] ?? GREY, 0, 0, 0.3 * this.type.em),
      }))));
    fill(this.travellers, travellers.map(({ dot }) => dot));
    const moves = travellers.length || this.spots.some(({ from, x, y }) => Math.abs(from.x - x) + Math.abs(from.y - y) > 1);
    move(this, (t) => {
      for (const spot of this.spots) spot.now = { x: mix(spot.from.x, spot.x, t), y: mix(spot.from.y, spot.y, t) };
      for (const spot of this.real) {
        spot.element.setAttribute("transform", `translate(${spot.now.x} ${spot.now.y})`);
        spot.edge?.lay(spot.parent.now, spot.now);
      }
      for (const { spot, lag, aside, dot } of travellers) {
        const [x, y] = spot.edge.along(spot.parent.now, spot.now, clamp((t - lag) / 0.6, 0, 1));
        dot.setAttribute("transform", `translate(${x + aside} ${y})`);
      }
      if (t === 1) fill(this.travellers);
      this.propose(this.shownTrial);
    }, animate && moves);
  }

  // Hangs a trial's children under the selected node. Nothing else moves, as a drag calls it often.
  propose(trial) {
    this.shownTrial = trial;
    const { chosen, type, picture } = this;
    if (!chosen) return;
    const node = picture.nodes[chosen.place], shows = Boolean(trial?.proposed);
    const detail = (spot) => Object.keys(spot.looks).find((name) => spot.looks[name] === spot.look);
    const look = (other, name) => looks(other, type, this.pitch, 1.5 * type.em)[name];
    const asked = shows ? asking(node, trial) : node;
    const parent = { node: asked, look: look(asked, detail(chosen)), y: chosen.now.y };
    parent.x = clamp(chosen.now.x, parent.look.w / 2, this.width - parent.look.w / 2);
    fill(chosen.element, svg("g", { transform: `translate(${parent.x - chosen.now.x})` }, box(asked, parent.look, picture.marks, type)));
    for (const spot of this.real.slice(1)) {
      const replaced = shows && wayTo(spot.parent).includes(chosen);
      for (const part of [spot.element, spot.edge.band, spot.edge.word]) part && part.classList.toggle("ts-replaced", replaced);
    }
    if (!shows) return fill(this.proposal);
    const slots = chosen.children.length === trial.sides.length ? chosen.children : [];
    const children = proposals(node, trial).map((side, i) => {
      const slot = slots[i], own = look(side, slot?.proposed ? detail(slot) : "label");
      const y = Math.min(slot?.now.y ?? parent.y + this.pitch, this.height - own.h / 2 - 1);
      return { node: side, parent, look: own, x: slot?.now.x ?? parent.x, y, apart: slot?.apart ?? own.w };
    });
    if (sum(children.map((spot) => spot.look.w + 4)) > this.width)
      for (const spot of children) spot.look = look(spot.node, "dot");
    spread(children, this.width, 4);
    this.join(parent, children);
    for (const spot of children) spot.edge.lay(parent, spot);
    fill(this.proposal, children.map((spot) => [spot.edge.band, spot.edge.word]), children.map((spot) =>
      svg("g", { class: "ts-proposed", transform: `translate(${spot.x} ${spot.y})` }, box(spot.node, spot.look, picture.marks, type))));
  }

  point(spot) {
    if (spot !== this.pointed) this.send("point", spot?.place ?? null);
    this.pointed = spot;
    this.describe(spot);
  }

  // A card with all that the node's box had no room for.
  describe(spot) {
    const node = this.picture.nodes[spot?.place], all = spot && looks(node, { ...this.type, fit: (text, _, bold) => this.type.fit(text, this.width - 2.5 * this.type.em, bold) }, Infinity, 0).full;
    if (!spot || (spot.look.lines?.length && !spot.look.title.some((line) => line.endsWith("…")))) return fill(this.card);
    const x = clamp(spot.x, all.w / 2, this.width - all.w / 2), y = clamp(spot.y, all.h / 2 + 1, this.height - all.h / 2 - 1);
    fill(this.card, svg("g", { transform: `translate(${x} ${y})` }, box(node, all, this.picture.marks, this.type)));
  }

  // Lights the way to the node at this place, or with null, none.
  light(place) {
    const way = new Set(wayTo(this.real?.[place]));
    for (const spot of this.real ?? []) {
      spot.element.classList.toggle("ts-lit", way.has(spot));
      spot.edge?.band.classList.toggle("ts-off", way.size > 0 && !way.has(spot));
    }
    if (this.card) this.describe(this.real[place]);
  }
}

customElements.define("ts-tree", TreeView);
