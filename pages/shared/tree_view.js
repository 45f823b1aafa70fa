// Shows a picture of a tree, in a box of the given height.
export default function ({ data, parentElement }) {
  let view = parentElement.querySelector(".ts-view");
  if (!view) {
    view = parentElement.appendChild(document.createElement("div"));
    view.className = "ts-view";
    view.append(document.createElement("ts-tree"));
  }
  view.style.height = data.height;
  customElements.whenDefined("ts-tree").then(() => view.firstChild.show(data));
}
