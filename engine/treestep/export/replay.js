const $ = (query, within = document) => within.querySelector(query);
const steps = [...document.querySelectorAll(".step")];
const MOVES = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };
const LEGIBLE = 0.85; // a tree that would be smaller than this scrolls instead
let at = 0;

function show(place) {
  at = Math.min(Math.max(place, 0), steps.length - 1);
  steps.forEach((step, i) => { step.hidden = i !== at; });
  $("#said").textContent = steps[at].dataset.said;
  $("#back").ariaDisabled = at === 0;
  $("#next").ariaDisabled = at === steps.length - 1;
  const pane = $(".ts-tree", steps[at]), svg = $("svg", pane);
  const { width, height } = svg.viewBox.baseVal;
  const fit = Math.min((pane.offsetWidth - 12) / width, (pane.offsetHeight - 12) / height);
  const scale = Math.min(Math.max(fit, LEGIBLE), 1.35);
  svg.style.cssText = `width: ${width * scale}px; height: ${height * scale}px`;
  choose($("select", steps[at])?.value ?? $(".working", steps[at]).dataset.of);
}

// Shows the working of one of this step's nodes, and marks that node in the tree.
function choose(id) {
  const step = steps[at], pane = $(".ts-tree", step), node = $(`[data-node="${id}"]`, step);
  for (const part of step.querySelectorAll(".working")) part.hidden = part.dataset.of !== id;
  $(".chosen", step)?.classList.remove("chosen");
  node.classList.add("chosen");
  const box = node.getBoundingClientRect(), frame = pane.getBoundingClientRect();
  pane.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
  pane.scrollTop += (box.top + box.bottom - frame.top - frame.bottom) / 2;
}

for (const chooser of document.querySelectorAll("select"))
  chooser.onchange = () => choose(chooser.value);
$("#back").onclick = () => show(at - 1);
$("#next").onclick = () => show(at + 1);
addEventListener("resize", () => show(at));
addEventListener("keydown", (event) => {
  const move = MOVES[event.key], sliding = event.target.matches("input");
  if (!move || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key.startsWith("Arrow") && event.target.matches("input, select")) return;
  event.preventDefault();
  if (!sliding) return show(at + move);
  event.target.stepUp(move);
  event.target.oninput();
});
show(0);

if ($("#depths")) {
  const { figure, labels } = JSON.parse($("#figure").textContent);
  const slider = $("#depths input"), config = { displayModeBar: false, responsive: true };
  const atOnce = {
    mode: "immediate", frame: { duration: 0, redraw: false }, transition: { duration: 0 },
  };
  const drawn = Plotly.newPlot("regions", { ...figure, config });
  slider.oninput = () => {
    $("#depths output").textContent = slider.ariaValueText = labels[slider.value];
    // A frame that the next one overtakes is rejected, which is no error.
    drawn.then((plot) => Plotly.animate(plot, [slider.value], atOnce).catch(() => {}));
  };
  slider.oninput();
}
