// <ts-player> shows a pack on the stage. Its `place` is a step ("2"), a node in one ("2-LR",
// "2-root"), or a depth ("depth-3"); "end" is the last step. It sends "place" when the user moves.
// If `fuller` is set, it promises a pack of the same steps with more detail, and is called once
// the user moves or the place needs it. When `ready`, `found` says whether the place was there.
import { pictureWith, sceneAt, sceneOfDepth } from "./scenes.js";
import { unpack } from "./store.js";

const MOVES = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };
const MARKUP = `<slot></slot><div class="player" hidden>
<div class="controls">
<span role="group" aria-label="Steps"><button id="back">Back</button>
<button id="next">Next</button></span>
<label id="depths">max_depth <input id="depth" type="range" min="1" value="1"><output id="shown" aria-hidden="true"></output></label>
<b id="status"></b></div>
<p id="said" role="status"></p><ts-stage id="stage"></ts-stage></div>`;
const within = (x, low, high) => Math.max(low, Math.min(x || 0, high));

class Player extends HTMLElement {
  static observedAttributes = ["pack", "place"];

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.innerHTML = `<style>${STYLE}</style>${MARKUP}`;
    for (const part of root.querySelectorAll("[id]")) this[part.id] = part;
    this.back.onclick = () => this.step(-1);
    this.next.onclick = () => this.step(1);
    // A press that leaves the slider where it is also brings up the regions.
    this.depth.oninput = this.depth.onclick = () => this.move(`depth-${this.depth.value}`);
    this.stage.addEventListener("act", ({ detail }) => this.act(detail.did, detail.value));
    this.listen = (event) => this.key(event);
    // A notebook takes keys for its own commands, unless they are claimed like this.
    root.lastChild.dataset.lmSuppressShortcuts = true;
    root.addEventListener("keydown", this.listen);
  }

  connectedCallback() {
    if (this.getAttribute("keys") === "page") addEventListener("keydown", this.listen);
    queueMicrotask(() => this.show()); // once the stage is connected too
  }

  disconnectedCallback() {
    removeEventListener("keydown", this.listen);
  }

  attributeChangedCallback(name, _, value) {
    this[name] = value ?? "";
  }

  get pack() {
    return this.text;
  }

  set pack(text) {
    Object.assign(this, { text, wanted: this.place, opened: null, at: null, filling: null });
    const ready = unpack(text).then((opened) => {
      if (text !== this.text) return;
      const [slot, player] = this.shadowRoot.querySelectorAll("slot, .player");
      [this.opened, slot.hidden, player.hidden] = [opened, true, false];
      this.depths.hidden = opened.depths.length < 2;
      Object.assign(this.depth, { max: opened.depths.length, value: 1 });
      this.place = this.wanted;
      return this.ready === ready ? null : this.ready;
    });
    this.ready = ready;
  }

  // Takes the fuller pack in place of the first. If it does not come, the next move tries again.
  async fill() {
    const { text } = this;
    const opened = await this.fuller().then(unpack).catch(() => null);
    if (text !== this.text || !this.opened) return;
    this.filling = null;
    if (opened) this.opened = Object.assign(opened, { isFuller: true });
    if (opened && !this.found) this.place = this.wanted;
    else if (this.lacking) this.show();
  }

  askForMore() {
    if (this.fuller && !this.opened.isFuller) this.filling ??= this.fill();
    return this.filling;
  }

  get place() {
    if (!this.at) return this.wanted ?? "";
    const { step, path, depth } = this.at;
    if (depth) return `depth-${depth}`;
    return path === this.opened.steps[step].path ? `${step}` : `${step}-${path || "root"}`;
  }

  set place(text) {
    this.wanted = `${text ?? ""}`;
    if (!this.opened) return;
    const { steps, depths } = this.opened,
      [first, second] = this.wanted.split("-");
    const number = (word) => (/^\d+$/.test(word) ? Number(word) : NaN);
    if (first === "depth" && depths.length) {
      this.at = { step: this.at?.step ?? 0, depth: within(number(second), 1, depths.length) };
      this.found = this.at.depth === number(second);
    } else {
      const asked = first === "end" ? steps.length - 1 : number(first || "0"),
        step = within(asked, 0, steps.length - 1);
      const node = second === "root" ? "" : (second ?? steps[step].path);
      let path = node.slice(0, 2000);
      while (path && !pictureWith(steps[step], path)) path = path.slice(0, -1);
      if (!pictureWith(steps[step], path)) path = steps[step].path;
      this.at = { step, path, estimates: steps[step].estimates };
      this.found = step === asked && path === node;
      if (node !== steps[step].path) this.ready = this.askForMore() ?? this.ready;
    }
    this.show();
  }

  move(place) {
    const before = this.place;
    this.askForMore();
    this.place = place;
    if (this.place !== before)
      this.dispatchEvent(new CustomEvent("place", { detail: this.place, bubbles: true }));
  }

  // From the regions, either way leads back to the step that was left.
  step(by) {
    if (!this.at) return;
    const { step, depth } = this.at;
    if (depth || this.opened.steps[step + by]) this.move(depth ? step : step + by);
  }

  act(did, value) {
    if (!this.at) return;
    const { previews } = this.stage.scene.reach,
      { steps } = this.opened,
      { step, depth } = this.at;
    // From the regions, a node is shown at that level, or else in the finished tree.
    const showing = !depth ? step : steps[depth]?.level ? depth : steps.length - 1;
    if (did === "select") return this.move(`${showing}-${value || "root"}`);
    this.askForMore();
    if (did === "pick") this.at.picked = value;
    else if (did === "column") this.at.picked = previews.findIndex((one) => one.view.column == value);
    else if (did === "estimates") this.at.estimates = value;
    else return;
    this.show();
  }

  key(event) {
    const by = MOVES[event.key],
      [target] = event.composedPath();
    if (!by || !this.at || event.defaultPrevented) return;
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (target === this.depth && event.key.startsWith("Page")) {
      this.move(`depth-${Number(this.depth.value) + by * Boolean(this.at.depth)}`);
    } else if (target.matches?.("input:not([type=checkbox]), select, textarea")) return;
    else this.step(by);
    event.preventDefault();
  }

  show() {
    if (!this.at) return; // another pack is being opened
    const { opened, stage } = this,
      { step, path, depth, picked, estimates } = this.at;
    const shown = depth ? opened.depths[depth - 1] : opened.steps[step];
    const [scene, reach] = depth
      ? sceneOfDepth(opened, shown)
      : sceneAt(opened, shown, path, picked, stage.scene?.tree, Boolean(this.filling));
    this.lacking = scene.stuck !== "";
    if (this.said.textContent !== shown.said) this.said.textContent = shown.said;
    this.status.textContent = shown.status;
    this.back.ariaDisabled = !depth && step === 0;
    this.next.ariaDisabled = !depth && step === opened.steps.length - 1;
    if (depth) this.depth.value = depth;
    this.shown.value = depth || "off";
    this.depths.classList.toggle("resting", !depth);
    stage.toggleAttribute("data-regions", Boolean(depth));
    if (!this.isConnected) return;
    stage.show({ ...scene, estimates });
    stage.extend(reach);
    const offered = new Set(reach.previews?.map((trial) => `${trial.view.column}`));
    for (const option of stage.column.options) option.disabled = !offered.has(option.value);
    stage.column.disabled = offered.size < 2;
  }
}

customElements.define("ts-player", Player);
