// <ts-task> is a step of a lesson that is done on the stage: a cut to drag, or a node to choose.
// It shows the verdict on a wrong guess, and sends "guess" with the place of a right one.
const made = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

class Task extends HTMLElement {
  // All HTML in a task is escaped by the engine. The task on screen is left as the visitor has it.
  show(task) {
    const text = JSON.stringify(task);
    if (text === this.text) return;
    Object.assign(this, { task, text });
    const view = made(task.scene ? "ts-stage" : "ts-tree");
    this.note = made("div", { className: "ts-task-note" });
    this.verdict = made("div", { role: "status" });
    this.button = made("button", { type: "button", onclick: () => this.check() }, task.button);
    const foot = made("div", { className: "ts-task-foot" }, this.button, this.verdict);
    this.toggleAttribute("data-asks", Boolean(task.button));
    this.replaceChildren(view, ...(task.tree ? [this.note] : []), ...(task.button ? [foot] : []));
    if (task.scene) this.cuts(view);
    else this.nodes(view);
  }

  cuts(stage) {
    const { scene } = this.task;
    stage.show(scene);
    stage.extend(scene.reach);
    stage.column.disabled = stage.up.disabled = true; // they only name the axes
    stage.addEventListener("act", ({ detail }) => detail.did === "cut" && this.choose(detail.value[1]));
    this.choose(scene.reach.cuts.findIndex((cut) => cut.value === scene.chosen.value));
  }

  nodes(tree) {
    const { tree: picture, nodes } = this.task;
    this.note.ariaLive = "polite";
    tree.choosable = true;
    tree.show(picture);
    tree.addEventListener("choose", ({ detail }) => {
      const selected = picture.nodes.findIndex((node) => node.id === detail.id);
      this.note.innerHTML = nodes[selected].note;
      tree.show({ ...picture, selected }, nodes[selected].trial);
      this.choose(nodes[selected].place);
    });
    this.choose(null);
  }

  choose(place) {
    this.place = place;
    this.button.disabled = place === null;
    this.verdict.className = "";
    this.verdict.textContent = (place !== null && this.task.chosen) || this.task.prompt;
  }

  check() {
    const wrong = this.task.verdicts[this.place];
    if (wrong) Object.assign(this.verdict, { className: "ts-response", innerHTML: wrong });
    else this.dispatchEvent(new CustomEvent("guess", { detail: this.place, bubbles: true }));
  }
}

customElements.define("ts-task", Task);
