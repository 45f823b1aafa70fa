// Shows a tree's SVG at a size that can be read, scrolled to the selected node. Drag or scroll to
// pan. Up and Down move between nodes; Enter selects one.
const LEGIBLE = 0.77; // the least scale at which the whole tree is shown unasked: text of 10 px
const PANNING = 0.92; // the scale of a tree that is too large for that

export default function ({ data, parentElement, setTriggerValue }) {
  let view = parentElement.querySelector(".ts-view");
  if (!view) {
    view = parentElement.appendChild(document.createElement("div"));
    view.className = "ts-view";
    view.innerHTML = `<div class="ts-tree" role="group" aria-label="Decision tree"></div>
      <p class="ts-text ts-hint"></p>
      <div class="ts-under"><div></div><div class="ts-zoom">
      <button aria-label="Zoom out">−</button><button aria-label="Zoom in">+</button>
      <button aria-label="Fit the whole tree">Fit</button></div></div>`;
  }
  const pane = view.querySelector(".ts-tree");
  view.style.height = data.height;
  view.querySelector(".ts-hint").textContent = data.hint;
  view.querySelector(".ts-under > div").innerHTML = data.legend;

  const changed = view.shown !== data.svg;
  const focused = pane.contains(document.activeElement);
  const scrolled = [pane.scrollLeft, pane.scrollTop];
  if (changed) pane.innerHTML = view.shown = data.svg;
  const svg = pane.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  const nodes = [...svg.querySelectorAll(".node")];
  const number = (node) => Number(node.dataset.node);
  for (const node of changed ? nodes : []) {
    node.dataset.node = node.id.slice("node-".length);
    const label = data.labels[number(node)];
    node.setAttribute("role", data.clickable ? "button" : "img");
    node.setAttribute("aria-label", label);
    node.setAttribute("aria-current", number(node) === data.selected);
    node.appendChild(document.createElementNS(svg.namespaceURI, "title")).textContent = label;
  }
  for (const part of svg.querySelectorAll("[id]")) part.removeAttribute("id");
  const chosen = nodes.find((node) => number(node) === data.selected) ?? nodes[0];
  for (const node of nodes) node.tabIndex = node === chosen ? 0 : -1;

  const fit = () => Math.min((pane.offsetWidth - 8) / width, (pane.offsetHeight - 8) / height);
  const type = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const scale = () => {
    const unasked = fit() < LEGIBLE ? PANNING * type() : Math.min(fit(), 1.35 * type());
    return view.zoom === "fit" ? Math.min(fit(), unasked) : (view.zoom ?? unasked);
  };
  const reveal = (node, centre) => {
    const box = node.getBoundingClientRect(), frame = pane.getBoundingClientRect();
    if (centre || box.left < frame.left + 30 || box.right > frame.right - 30)
      pane.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
    if (centre || box.top < frame.top || box.bottom > frame.bottom - 30)
      pane.scrollTop += (box.top + box.bottom - frame.top - frame.bottom) / 2;
  };
  const draw = (scroll) => {
    const s = scale();
    svg.style.cssText = `width: ${width * s}px; height: ${height * s}px`;
    if (scroll) pane.scrollTo(...scroll);
    reveal(chosen);
  };
  if (changed) draw(scrolled);
  if (changed && view.size !== `${width} ${height}`) reveal(chosen, true); // a new layout
  view.size = `${width} ${height}`;
  if (changed && focused) chosen.focus({ preventScroll: true });
  const [out, into, whole] = view.querySelectorAll(".ts-zoom button");
  const zoom = (to) => () => { view.zoom = to(); draw(); };
  out.onclick = zoom(() => Math.max(scale() / 1.3, 0.05));
  into.onclick = zoom(() => Math.min(scale() * 1.3, 4));
  whole.onclick = zoom(() => (view.zoom === "fit" ? undefined : "fit"));

  const select = (node) => node && data.clickable && setTriggerValue("picked", number(node));
  let dragged = 0;
  pane.onpointerdown = () => { dragged = 0; };
  pane.onpointermove = (event) => {
    if (event.buttons !== 1 || event.pointerType !== "mouse") return;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    pane.scrollBy(-event.movementX, -event.movementY);
  };
  pane.onclick = (event) => dragged < 6 && select(event.target.closest(".node"));
  pane.onkeydown = (event) => {
    const node = event.target.closest(".node");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!node || !(step || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!step) return select(node);
    const place = (n) => { const box = n.getBBox(); return [box.y + box.height / 2, box.x]; };
    const inReadingOrder = nodes.toSorted((a, b) => {
      const [[ay, ax], [by, bx]] = [place(a), place(b)];
      return Math.abs(ay - by) > 5 ? ay - by : ax - bx;
    });
    const next = inReadingOrder[inReadingOrder.indexOf(node) + step];
    next?.focus({ preventScroll: true });
    if (next) reveal(next);
  };

  view.watcher?.disconnect();
  view.watcher = new ResizeObserver(() => draw());
  view.watcher.observe(view);
  return () => view.watcher.disconnect();
}
