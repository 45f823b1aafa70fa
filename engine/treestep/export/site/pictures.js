// A lesson's pictures. Each kind gives its element, and what to do once that is on the page.
import { h, load } from "./tools.js";

const GRID = "rgba(128, 128, 128, 0.25)", CLEAR = "rgba(0, 0, 0, 0)";
const AXIS = { gridcolor: GRID, zerolinecolor: GRID, linecolor: GRID, automargin: true };

function chart({ data, layout, alt, caption, legend }, plotly) {
  const plot = h("div", { role: "img", ariaLabel: alt, className: "plot" });
  const made = h("figure", {}, plot, h("div", { innerHTML: legend }), caption && h("figcaption", {}, caption));
  const draw = async () => {
    try {
      await load(plotly);
    } catch (error) {
      return plot.replaceChildren(`${error.message} It would show: ${alt}`);
    }
    if (!plot.isConnected) return;
    const font = { family: getComputedStyle(plot).fontFamily, size: 14 };
    const look = { font, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR, xaxis: AXIS, yaxis: AXIS };
    const own = structuredClone({ data, layout }); // Plotly writes in what it is given
    Object.assign(own.layout, { template: { layout: look }, height: undefined, dragmode: false });
    Plotly.newPlot(plot, { ...own, config: { displayModeBar: false, showTips: false, responsive: true } });
  };
  return [made, draw];
}

function element(tag, { data }) {
  const made = h(tag);
  return [h("div", { className: tag.slice(3) }, made), () => made.show(data)];
}

const KINDS = {
  chart,
  tree: (picture) => element("ts-tree", picture),
  task: (picture) => element("ts-task", picture),
  html: ({ html }) => [h("div", { innerHTML: html }), () => {}],
};

export function drawPictures(pane, pictures, plotly) {
  for (const plot of pane.querySelectorAll(".js-plotly-plot")) Plotly.purge(plot);
  const made = pictures.map((picture) => KINDS[picture.kind](picture, plotly));
  pane.replaceChildren(...made.map(([shown]) => shown));
  for (const [, draw] of made) draw();
}
