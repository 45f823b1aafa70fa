// A slider over stages that the server has sent all at once. It shows a stage's tree,
// and moves a Plotly chart on the page to the frame of the same place.
import { chartIn, hasFrame, drawnSize } from "./plotly_private.js";
import { note as remember, recall } from "./notes.js";
import { pageTurn } from "./page_keys.js";
import treeView from "./tree_view.js";

const AT_ONCE = { mode: "immediate", frame: { duration: 0, redraw: false }, transition: { duration: 0 } };
const PAUSE = 800; // milliseconds a stage, when it plays
const REST = 70;

export default function ({ data, parentElement, setTriggerValue }) {
  const { setting, stages } = data;
  let box = parentElement.querySelector(".ts-stages");
  if (!box) {
    box = parentElement.appendChild(document.createElement("div"));
    box.className = "ts-stages";
    box.innerHTML = `<div class="ts-slider"><button>Play</button>
      <span class="ts-heading"></span><input type="range" min="0">
      <button>Use in Build</button></div>
      <p class="ts-text ts-status"></p><p class="ts-text ts-note"></p><div class="ts-panel"></div>`;
  }
  const [play, use] = box.querySelectorAll(".ts-slider button");
  const [input, label, status, note, panel] = [
    "input", ".ts-heading", ".ts-status", ".ts-note", ".ts-panel",
  ].map((part) => box.querySelector(part));
  const last = stages.length - 1;
  box.querySelector(".ts-slider").hidden = last === 0 && stages[0].value === "0";
  input.disabled = play.disabled = last === 0;
  input.setAttribute("aria-label", setting);
  use.hidden = !data.usable;
  input.max = last;
  const left = recall(`slider ${setting}`);
  const was = left?.token === data.token
    ? stages.findLastIndex((stage) => Number(stage.value) <= left.value) : -1;
  input.value = was < 0 ? data.start : was;
  label.style.minWidth = `${setting.length + 2 + Math.max(...stages.map((s) => s.value.length))}ch`;

  // Streamlit mounts the chart when it likes, and anew whenever its figure changes.
  const moveChart = () => {
    const chart = chartIn(document.querySelector(`.st-key-${data.chart}`));
    const frame = input.value;
    if (!hasFrame(chart, frame)) return;
    const size = drawnSize(chart);
    if (chart.shownFrame !== frame) {
      Object.assign(chart, { shownFrame: frame, sizeAtMove: size, moving: (chart.moving ?? 0) + 1 });
      const moved = window.Plotly.animate(chart, [frame], AT_ONCE);
      moved.catch(() => {}).then(() => chart.moving--); // a later move may cut it short
    } else if (!chart.moving && chart.sizeAtMove !== size) {
      chart.sizeAtMove = size; // a chart that is resized during a move is left half drawn
      window.Plotly.redraw(chart);
    }
  };
  let leaveTree, resting;
  const showTree = (tree) => {
    leaveTree = treeView({ parentElement: panel, data: { hint: "", height: "100%", ...tree } });
  };
  const show = () => {
    const stage = stages[input.value];
    moveChart();
    label.textContent = `${setting} ${stage.value}`;
    status.textContent = stage.status;
    note.textContent = stage.note ?? "";
    input.setAttribute("aria-valuetext", `${stage.value}: ${stage.status}. ${note.textContent}`.trim());
    clearTimeout(resting); // the regions come first; the tree follows when the slider rests
    resting = setTimeout(showTree, panel.firstChild ? REST : 0, stage.tree);
  };
  const move = (to) => {
    input.value = to;
    remember(`slider ${setting}`, { token: data.token, value: Number(stages[input.value].value) });
    show();
  };

  let player;
  const stop = () => {
    player = clearInterval(player);
    play.textContent = "Play";
    status.removeAttribute("aria-live");
  };
  const advance = () => {
    move(input.valueAsNumber + 1);
    if (input.valueAsNumber === last) stop();
  };
  play.onclick = () => {
    if (player) return stop();
    play.textContent = "Pause";
    status.setAttribute("aria-live", "polite");
    player = setInterval(advance, PAUSE);
    input.valueAsNumber === last ? move(0) : advance();
  };
  input.oninput = () => { stop(); move(input.value); };
  const turn = (event) => { // a presenter's clicker goes forward with PageDown, wherever the focus is
    const step = pageTurn(event);
    if (!step) return;
    event.preventDefault();
    stop();
    move(input.valueAsNumber + step);
  };
  use.onclick = () => setTriggerValue("used", input.valueAsNumber);

  box.leave?.();
  const watcher = setInterval(moveChart, 50);
  document.addEventListener("keydown", turn, true);
  box.leave = () => {
    document.removeEventListener("keydown", turn, true);
    stop(); clearInterval(watcher); clearTimeout(resting); leaveTree?.();
  };
  show();
  return () => box.leave();
}
