// <ts-tree> shows the whole picture in whatever room it has. Nodes far from the selected one lose
// their detail first, and a pointer or the focus brings it back.
// It sends "point" with the place of a node or null, and "choose" with the node.
import { arrange, asking, dropClashes, proposals, spotsOf, wayTo } from "./layout.js";
import { box, fan, looks, ribbon } from "./ribbons.js";
import {
  GREY,
  clamp,
  fill,
  halt,
  hasFocus,
  html,
  marker,
  mix,
  move,
  set,
  spread,
  sum,
  svg,
  typeOf,
} from "./svg.js";

const MOST_TRAVELLERS = 90;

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
    this.canvas.addEventListener(
      "focusin",
      (event) => event.target.matches(":focus-visible") && this.point(at(event)),
    );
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
    const { picture, pane } = this,
      width = pane.clientWidth - 4,
      height = pane.clientHeight;
    halt(this); // its nodes are the last picture's
    if (!picture || width <= 0 || !height) return;
    const before = new Map(this.spots?.map((spot) => [spot.key, spot]));
    const focused = hasFocus(this.canvas);
    const type = (this.type = typeOf(pane)),
      over = picture.above ? 1.3 * type.em : 0;
    [this.spots, this.real] = spotsOf(picture, this.trial);
    const chosen = (this.chosen = this.real[picture.selected]);
    this.pitch = arrange(this.spots, chosen, picture.rows, type, width, height - over);
    Object.assign(this, { width, height, size: this.measured() });
    for (const spot of this.spots) spot.y += over;

    const drawn = this.real,
      onTrail = new Set(picture.trail ? wayTo(chosen) : []);
    for (const spot of drawn) {
      this.join(
        spot,
        spot.children.filter((child) => !child.proposed),
      );
      spot.element = svg(
        "g",
        {
          class: `node${onTrail.has(spot) ? " ts-trail" : ""}`,
          "data-place": spot.place,
          "data-node": spot.node.id,
          role: this.choosable ? "button" : "img",
          "aria-label": spot.node.label,
          "aria-current": `${spot === chosen}`,
          tabindex: spot === (chosen ?? drawn[0]) ? 0 : -1,
        },
        box(spot.node, spot.look, picture.marks, type),
      );
    }
    const edges = drawn.slice(1);
    if (picture.trail)
      for (const spot of edges)
        spot.edge.band.classList.add(onTrail.has(spot) ? "ts-on" : "ts-off");
    dropClashes(edges, type);
    const worded = edges.some((spot) => spot.word) || !edges.length;
    const remark =
      picture.above ||
      (worded || drawn[0].node.title.length === 1 ? "" : `← ${edges[0].node.answer}`);
    [this.proposal, this.travellers, this.card] = ["ts-proposal", "ts-travellers", "ts-card"].map(
      (name) => svg("g", { class: name, "aria-hidden": "true" }),
    );
    fill(
      set(this.canvas, { viewBox: `-2 0 ${width + 4} ${height}` }),
      svg(
        "g",
        { "aria-hidden": "true" },
        edges.map((spot) => spot.edge.band),
        edges.map((spot) => spot.edge.word),
        remark && svg("text", { class: "ts-soft ts-start", y: 0.7 * type.em }, remark),
      ),
      this.travellers,
      drawn.map((spot) => spot.element),
      this.proposal,
      this.card,
    );
    if (focused) (chosen ?? drawn[0]).element.focus({ preventScroll: true });
    this.point();
    this.travel(before, animate);
  }

  // Gives the children their ribbons.
  join(parent, children) {
    const { em, width, fit } = this.type;
    fan(children, (node) => node.share * Math.min(4.5 * em, this.width / 8));
    for (const [i, spot] of children.entries()) {
      const named = parent.node.title.length === 1; // its levels are on the edges
      const room = this.pitch - (parent.look.h + spot.look.h) / 2;
      const wanted =
        room > 0.9 * em &&
        (named ? spot.spacing > 1.5 * em : parent.look.title && !(parent.far && spot.crowded));
      spot.word =
        wanted && fit(spot.node.answer, named ? Math.min(spot.spacing - 5, 10 * em) : Infinity);
      spot.beside = {
        side: named ? 0 : 2 * i - 1,
        wordWidth: spot.word ? width(spot.word) : 0,
        em,
        limit: this.width,
      };
      spot.edge = ribbon(spot, this.picture.marks);
    }
  }

  // Nodes slide from where they were, new ones from their parent, and rows run down new edges.
  travel(before, animate) {
    const isNew = (spot) => before.get(spot.key)?.proposed ?? !before.has(spot.key);
    const fresh = animate && before.has(this.real[0].key) ? this.real.slice(1).filter(isNew) : [];
    for (const spot of this.spots)
      spot.from = before.get(spot.key)?.now ?? spot.parent?.from ?? spot;
    const each = Math.min(14, Math.floor(MOST_TRAVELLERS / (fresh.length || 1)));
    const travellers = fresh.flatMap((spot) =>
      spot.node.bar.flatMap(([mark, share], stripe) =>
        Array.from(
          {
            length: Math.round(each * share * Math.sqrt(spot.node.share / spot.parent.node.share)),
          },
          (_, i) => ({
            spot,
            lag: ((0.618 * (i + stripe / 3)) % 1) * 0.4,
            aside: (((0.755 * (i + stripe)) % 1) - 0.5) * spot.ribbon,
            dot: marker(this.picture.marks[mark] ?? GREY, 0, 0, 0.3 * this.type.em),
          }),
        ),
      ),
    );
    fill(
      this.travellers,
      travellers.map(({ dot }) => dot),
    );
    const moves =
      travellers.length ||
      this.spots.some(({ from, x, y }) => Math.abs(from.x - x) + Math.abs(from.y - y) > 1);
    move(
      this,
      (t) => {
        for (const spot of this.spots)
          spot.now = { x: mix(spot.from.x, spot.x, t), y: mix(spot.from.y, spot.y, t) };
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
      },
      animate && moves,
    );
  }

  // Hangs a trial's children under the selected node. Nothing else moves, as a drag calls it often.
  propose(trial) {
    this.shownTrial = trial;
    const { chosen, type, picture } = this;
    if (!chosen) return;
    const node = picture.nodes[chosen.place],
      shows = Boolean(trial?.proposed);
    const detail = (spot) => Object.keys(spot.looks).find((name) => spot.looks[name] === spot.look);
    const look = (other, name) => looks(other, type, this.pitch, 1.5 * type.em)[name];
    const asked = shows ? asking(node, trial) : node;
    const parent = { node: asked, look: look(asked, detail(chosen)), y: chosen.now.y };
    parent.x = clamp(chosen.now.x, parent.look.w / 2, this.width - parent.look.w / 2);
    fill(
      chosen.element,
      svg(
        "g",
        { transform: `translate(${parent.x - chosen.now.x})` },
        box(asked, parent.look, picture.marks, type),
      ),
    );
    for (const spot of this.real.slice(1)) {
      const replaced = shows && wayTo(spot.parent).includes(chosen);
      for (const part of [spot.element, spot.edge.band, spot.edge.word])
        part &&
          part.classList.toggle(spot.parent === chosen ? "ts-covered" : "ts-replaced", replaced);
    }
    if (!shows) return fill(this.proposal);
    const slots = chosen.children.length === trial.sides.length ? chosen.children : [];
    const children = proposals(node, trial).map((side, i) => {
      const slot = slots[i],
        own = look(side, slot && (slot.proposed || slot.look.title) ? detail(slot) : "label");
      if (this.pitch > 3 * type.em) own.roomUnder = own.w;
      const y = Math.min(slot?.now.y ?? parent.y + this.pitch, this.height - own.h / 2 - 1);
      return {
        node: side,
        parent,
        look: own,
        x: slot?.now.x ?? parent.x,
        y,
        spacing: slot?.spacing ?? own.w,
      };
    });
    if (sum(children.map((spot) => spot.look.w + 4)) > this.width)
      for (const spot of children) spot.look = look(spot.node, "dot");
    spread(children, this.width, 4);
    this.join(parent, children);
    for (const spot of children) spot.edge.lay(parent, spot);
    fill(
      this.proposal,
      children.map((spot) => [spot.edge.band, spot.edge.word]),
      children.map((spot) =>
        svg(
          "g",
          { class: "ts-proposed", transform: `translate(${spot.x} ${spot.y})` },
          box(spot.node, spot.look, picture.marks, type),
        ),
      ),
    );
  }

  point(spot) {
    if (spot !== this.pointed) this.send("point", spot?.place ?? null);
    this.pointed = spot;
    this.describe(spot);
  }

  // A card with all that the node's box had no room for.
  describe(spot) {
    const node = this.picture.nodes[spot?.place],
      { type } = this;
    const hasAll = spot?.look.lines?.length && !spot.look.title.some((line) => line.endsWith("…"));
    if (!spot || (hasAll && (!node.after || spot.word === node.answer))) return fill(this.card);
    const fit = (text, _, bold) => type.fit(text, this.width - 2.5 * type.em, bold);
    const title = node.after ? [`${node.after}:`, ...node.title] : node.title;
    const all = looks({ ...node, title }, { ...type, fit }, Infinity, 0).full;
    all.roomUnder = Infinity;
    const x = clamp(spot.x, all.w / 2, this.width - all.w / 2),
      y = clamp(spot.y, all.h / 2 + 1, this.height - all.h / 2 - 1);
    fill(
      this.card,
      svg(
        "g",
        { transform: `translate(${x} ${y})` },
        box(node, all, this.picture.marks, this.type),
      ),
    );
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
