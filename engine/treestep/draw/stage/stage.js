// <ts-stage> draws a scene, and links its three parts.
// It sends "act", with what the user `did` and a `value`, and waits for the next scene.
// A `packed` scene has no server behind it, and a `stuck` one says why its cut cannot move.
import { Candidates } from "./candidates.js";
import { Rows } from "./rows.js";
import { fill, hasFocus, html } from "./svg.js";

const option = (text, value) => html("option", { value }, text);

export class Stage extends HTMLElement {
  connectedCallback() {
    if (!this.rows) this.build();
    this.watcher.observe(this);
    document.fonts.ready.then(() => this.refit());
  }

  disconnectedCallback() {
    this.watcher.disconnect();
  }

  act(did, value) {
    this.dispatchEvent(new CustomEvent("act", { detail: { did, value, token: this.scene.token } }));
  }

  build() {
    const control = (tag, did, attributes, ...children) => {
      const element = html(tag, { "data-control": did, ...attributes }, ...children);
      const value = () => (element.type === "checkbox" ? element.checked : element.value);
      element[tag === "button" ? "onclick" : "onchange"] = () => this.act(did, value());
      return (this[did] = element);
    };
    const tick = (did, text) =>
      Object.assign(html("label", {}, control("input", did, { type: "checkbox" }), text), {
        onclick: (event) => event.detail !== 2, // a double click counts once
      });
    const part = (name, ...children) =>
      html(
        "section",
        { role: "region", "aria-label": name, class: `ts-${name.toLowerCase()}-part` },
        children,
      );
    const header = (title, ...children) => html("header", {}, title, children);
    const heading = (text) => html("h2", {}, text);

    this.rows = new Rows({
      cut: (place, done) => {
        this.choose(this.scene.reach.cuts[place]);
        if (done) this.act("cut", [this.scene.view.column, place]);
      },
      level: (level) => this.act("level", level),
      point: (place) => this.tree.light(place),
    });
    this.candidates = new Candidates({
      preview: (place) => this.preview(this.scene.reach.previews?.[place]),
      pick: (place) => {
        const preview = this.scene.reach.previews?.[place];
        if (preview) this.choose(preview);
        else this.candidates.highlight({ listed: place });
        this.act("pick", place);
      },
    });
    this.tree = Object.assign(html("ts-tree"), { choosable: true });
    this.tree.addEventListener("point", ({ detail }) => this.rows.light(detail));
    this.tree.addEventListener("choose", ({ detail }) => this.act("select", detail.path));

    const { notes, list, more, sums } = this.candidates;
    this.append(
      part(
        "Rows",
        header(
          heading("The rows"),
          (this.note = html("small")),
          (this.upright = html(
            "label",
            {},
            "up ",
            control("select", "up", { "aria-label": "Column up" }),
          )),
        ),
        this.rows.element,
        (this.question = html(
          "footer",
          {},
          control("select", "column", { "aria-label": "Column across" }),
          (this.typing = html(
            "label",
            {},
            (this.sign = html("span")),
            control("input", "typed", { type: "text", autocomplete: "off" }),
          )),
          (this.hint = html("small")),
        )),
      ),
      part(
        "Candidates",
        header(
          (this.heading = heading()),
          (this.options = html("span", {}, tick("gains", "gain"), tick("every", "all cuts"))),
        ),
        notes,
        control("button", "reveal", { class: "ts-button" }, "Reveal the ranking"),
        list,
        more,
        header(
          (this.asked = heading()),
          (this.reviewing = tick("estimates", "estimates")),
          control("button", "table", { "aria-label": "Show these rows as a table" }, "rows ▸"),
        ),
        sums,
      ),
      part(
        "Tree",
        header(
          heading("The tree"),
          control("button", "collapse", { class: "ts-button" }, "Collapse"),
          html(
            "label",
            {},
            "next ",
            control(
              "select",
              "order",
              { "aria-label": "Order of splitting" },
              option("leaf in turn", "turn"),
              option("leaf that gains most", "best"),
            ),
          ),
        ),
        this.tree,
      ),
    );
    this.typed.addEventListener("change", () => (this.written = this.typed.value));
    this.watcher = new ResizeObserver(() => this.size !== this.measured() && this.refit());
  }

  measured() {
    return `${this.clientWidth} ${this.clientHeight} ${getComputedStyle(this).fontSize}`;
  }

  // A drag that is under way goes on, if the scene has the same cuts.
  show(scene) {
    const same =
      scene.token === this.scene?.token && scene.view?.column === this.scene.view?.column;
    if (!same) this.rows.press = null;
    if (!this.rows.press?.dragging) this.chosen = scene.chosen;
    const reach = scene.id === this.scene?.id ? this.scene.reach : {};
    Object.assign(this, { scene: { ...scene, reach }, previewed: null });
    this.controls();
    this.candidates.show(this.scene);
    this.tree.show(scene.tree, this.chosen);
    this.size = this.measured();
    this.choose(this.chosen, scene.refused);
  }

  // Takes what a pointer can bring up in the scene.
  extend(reach) {
    if (reach?.id !== this.scene?.id || !reach || reach === this.scene.reach) return;
    this.scene.reach = reach;
    this.rows.extend();
  }

  refit() {
    if (!this.scene) return;
    this.size = this.measured();
    this.rows.draw();
    this.candidates.fit(true);
    this.candidates.work(this.previewed ?? this.chosen);
  }

  controls() {
    const { scene } = this,
      names = JSON.stringify([scene.columns, scene.target, scene.ups]);
    if (names !== this.names) {
      fill(this.column, scene.columns.map(option));
      fill(
        this.up,
        option(scene.target, "target"),
        scene.ups.map((i) => option(scene.columns[i], i)),
      );
      this.names = names;
    }
    this.toggleAttribute("data-large", Boolean(scene.large));
    this.heading.textContent = scene.heading;
    this.note.textContent = scene.points.note;
    this.options.hidden = !scene.lines.length || scene.packed;
    this.table.hidden = this.order.parentElement.hidden = this.up.disabled = Boolean(scene.packed);
    this.reviewing.hidden = !scene.review;
    this.estimates.checked = scene.estimates;
    this.reveal.hidden = !scene.hidden;
    this.collapse.hidden = scene.packed || scene.tree.nodes[scene.tree.selected].leaf;
    this.question.hidden = this.upright.hidden = !scene.view;
    this.asked.parentElement.hidden = !scene.node;
    [this.gains.checked, this.every.checked, this.order.value] = [
      scene.gains,
      scene.every,
      scene.order,
    ];
  }

  choose(trial, typed) {
    Object.assign(this, { chosen: trial, previewed: null });
    this.candidates.highlight(trial);
    this.display(trial, typed);
  }

  preview(trial) {
    if (trial?.listed === this.chosen?.listed) trial = null;
    if ((trial ?? null) === this.previewed) return;
    this.previewed = trial ?? null;
    this.display(trial ?? this.chosen);
  }

  // `typed` is text that was refused. It stays in its field.
  display(trial, typed) {
    const { scene } = this,
      view = trial?.view ?? scene.view,
      isPreview = Boolean(trial?.view) && trial !== scene.chosen;
    this.rows.show(scene, view, trial, isPreview, true);
    this.candidates.work(trial);
    this.tree.propose(trial);
    const asks = ((scene.estimates && scene.review) || trial)?.asks;
    this.asked.textContent = this.asked.title = asks ? `${asks.join(" ")}?` : "The arithmetic";
    if (!view) return;
    const levels = trial?.at == null;
    this.column.value = view.column;
    this.upright.hidden = Boolean(view.stacks);
    this.up.value = view.up;
    this.typing.hidden = scene.packed || !trial || (levels && !(view.typed && trial.movable));
    this.sign.textContent = levels ? "move " : "≤ ";
    this.typed.ariaLabel = levels ? "Level to move" : "Yes if at most";
    this.typed.ariaInvalid = Boolean(typed);
    this.hint.textContent =
      levels && trial?.movable && !view.typed ? "Click a level to move it" : "";
    // What is being typed is not written over.
    if (!hasFocus(this.typed) || this.typed.value === this.written)
      this.typed.value = this.written = typed ?? trial?.value ?? "";
  }
}

customElements.define("ts-stage", Stage);
