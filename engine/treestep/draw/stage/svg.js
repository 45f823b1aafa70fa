// What the parts share: elements, markers, text that fits, and motion. Text is never read as markup.
const SVG = "http://www.w3.org/2000/svg";
const MOTION = 420; // milliseconds
export const GREY = { colour: "#9a9a9a", shape: "circle", label: "other" };

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {}))
    if (value != null && value !== false) element.setAttribute(name, value);
  element.append(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);
export const fill = (element, ...children) =>
  filled((element.replaceChildren(), element), {}, children);
export const set = (element, attributes) => filled(element, attributes, []);

// The element with the focus, also where `element` is in a shadow root.
export const focusNear = (element) => element.getRootNode().activeElement;
export const hasFocus = (element) => element.contains(focusNear(element));

export const clamp = (x, low, high) => Math.max(low, Math.min(x, high));
export const mix = (from, to, t) => from + (to - from) * t;
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
export const emOf = (element) => parseFloat(getComputedStyle(element).fontSize);

const ring = (radii, turn) =>
  radii.map((r, i) => {
    const angle = 2 * Math.PI * (i / radii.length + turn);
    return [r * Math.sin(angle), -r * Math.cos(angle)];
  });
const plus = (turn) =>
  [
    [-0.4, -1.2],
    [0.4, -1.2],
    [0.4, -0.4],
  ]
    .flatMap((corner, i) =>
      [0, 1, 2, 3].map((quarter) => [quarter * 3 + i, corner, (quarter / 4 + turn) * 2 * Math.PI]),
    )
    .sort((a, b) => a[0] - b[0])
    .map(([, [x, y], a]) => [x * Math.cos(a) - y * Math.sin(a), x * Math.sin(a) + y * Math.cos(a)]);
const CORNERS = {
  "triangle-up": ring([1.35, 1.35, 1.35], 0),
  "triangle-down": ring([1.35, 1.35, 1.35], 0.5),
  square: ring([1.25, 1.25, 1.25, 1.25], 0.125),
  diamond: ring([1.3, 1.3, 1.3, 1.3], 0),
  star: ring([1.45, 0.65, 1.45, 0.65, 1.45, 0.65, 1.45, 0.65, 1.45, 0.65], 0),
  cross: plus(0),
  x: plus(0.125),
};

// Gives a function from a centre to the outline of a marker there.
export function stamp(shape, r) {
  const short = (x) => Math.round(10 * x) / 10;
  const corners = CORNERS[shape]?.map(([x, y]) => [short(x * r), short(y * r)]);
  const steps = corners?.map(([x, y], i) =>
    i ? `${short(x - corners[i - 1][0])} ${short(y - corners[i - 1][1])}` : `m${x} ${y}l`,
  );
  const outline = steps
    ? `${steps.join(" ")}z`
    : `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  return (x, y) => `M${short(x)} ${short(y)}${outline}`;
}

export const marker = (mark, x, y, r) =>
  svg("path", { d: stamp(mark.shape, r)(x, y), fill: mark.colour });

const ruler = document.createElement("canvas").getContext("2d");

// Measures text in the font of `element`.
export function typeOf(element) {
  const { fontFamily, fontSize } = getComputedStyle(element),
    em = parseFloat(fontSize);
  const width = (text, bold) => {
    const font = `${bold ? 600 : 400} ${fontSize} ${fontFamily}`;
    if (ruler.inUse !== font) ruler.font = ruler.inUse = font;
    return ruler.measureText(text).width;
  };
  const fit = (text, room, bold, keepsEnd) => {
    if (width(text, bold) <= room) return text;
    const all = [...text],
      end = keepsEnd ? all.splice(-3).join("") : "",
      letters = all.slice(0, Math.ceil((room / em) * 4));
    while (letters.length > 1 && width(`${letters.join("")}…${end}`, bold) > room) letters.pop();
    return `${letters.join("")}…${end}`;
  };
  return { em, width, fit };
}

// Calls `frame` with 0 to 1. A new motion of the same element takes the place of the last.
export function move(element, frame, animate = true) {
  cancelAnimationFrame(element.motion);
  const still = !animate || matchMedia("(prefers-reduced-motion: reduce)").matches;
  const start = performance.now();
  const next = () => {
    const t = still ? 1 : Math.min((performance.now() - start) / MOTION, 1);
    element.toggleAttribute("data-moving", t < 1);
    frame(t * t * (3 - 2 * t));
    if (t < 1) element.motion = requestAnimationFrame(next);
  };
  next();
}

export const halt = (element) => move(element, () => {}, false);

// Moves boxes in a row as little as will part them and keep them between 0 and `width`.
export function spread(boxes, width, gap) {
  const runs = [];
  for (const box of boxes) {
    let run = { boxes: [box], width: box.look.w + gap, pull: box.x - (box.look.w + gap) / 2 };
    const left = ({ pull, boxes, width: own }) =>
      clamp(pull / boxes.length, -gap / 2, width + gap / 2 - own);
    while (runs.length && left(runs.at(-1)) + runs.at(-1).width > left(run)) {
      const last = runs.pop();
      run = {
        boxes: [...last.boxes, ...run.boxes],
        width: last.width + run.width,
        pull: last.pull + run.pull - run.boxes.length * last.width,
      };
    }
    runs.push(Object.assign(run, { left: left(run) }));
  }
  for (let { boxes, left } of runs) {
    for (const box of boxes) {
      box.x = left + (box.look.w + gap) / 2;
      left += box.look.w + gap;
    }
  }
}
