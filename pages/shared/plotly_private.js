// All that the scripts need of Plotly's private names. tests/browser/test_plotly_private.py
// fails when an upgrade moves one.
export const chartIn = (box) => box?.querySelector(".js-plotly-plot");

// Frames are added some time after the chart is drawn, and no event tells of it.
export const hasFrame = (chart, name) => Boolean(chart?._transitionData?._frameHash[name]);

// The size at which it was last laid out, which lags behind its element's.
export const drawnSize = (chart) => `${chart._fullLayout.width} ${chart._fullLayout.height}`;

// The rectangle between the axes. Plotly reports clicks only on points.
export const plotArea = (box) => box.querySelector(".nsewdrag")?.getBoundingClientRect();
