// Reports where a Plotly chart is clicked, on a point or not. With the focus on the chart, the
// arrow keys move a cross and Enter clicks there; Shift makes the steps fine.
import { plotArea } from "../../shared/plotly_private.js";
import { begin, doubles, inTurn } from "../../shared/turns.js";

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SLIP = 10; // pixels that a click may move
const aim = (window.treestepAim ??= [0.5, 0.5]); // as shares of the plot, from its lower left
const isDouble = doubles();

export default function ({ data, setTriggerValue }) {
  const box = document.querySelector(`.st-key-${data.plot}`);
  if (!box) return;
  const area = () => plotArea(box);
  const click = ({ width, height }) => {
    const at = [aim[0] * width, aim[1] * height, width, height];
    inTurn(() => {
      setTriggerValue("clicked", at);
      begin();
    });
  };
  const draw = () => {
    const plot = area(), frame = box.getBoundingClientRect();
    if (!plot) return;
    box.style.setProperty("--ts-across", `${plot.left - frame.left + aim[0] * plot.width}px`);
    box.style.setProperty("--ts-down", `${plot.bottom - frame.top - aim[1] * plot.height}px`);
  };
  box.tabIndex = 0;
  box.role = "application";
  box.ariaLabel = data.label;
  box.onfocus = draw;
  // Not `onclick`: Plotly makes up a click of its own, so a tap would give two.
  box.onpointerdown = (down) =>
    addEventListener("pointerup", (up) => pressed(down, up), { once: true, capture: true });
  const pressed = (down, event) => {
    const plot = area(), moved = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY);
    if (!plot || down.button || event.pointerId !== down.pointerId || moved > SLIP) return;
    if (isDouble(event)) return;
    const at = [(event.clientX - plot.left) / plot.width, (plot.bottom - event.clientY) / plot.height];
    if (at.some((share) => share < 0 || share > 1)) return;
    aim.splice(0, 2, ...at);
    draw();
    click(plot);
  };
  box.onkeydown = (event) => {
    const move = MOVES[event.key];
    if (!area() || !(move || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!move) return event.repeat || click(area());
    const step = event.shiftKey ? 0.005 : 0.04;
    move.forEach((way, axis) => { aim[axis] = Math.min(Math.max(aim[axis] + way * step, 0), 1); });
    draw();
  };
}
