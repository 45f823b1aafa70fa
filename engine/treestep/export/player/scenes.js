// Puts the stage's scenes together from the parts of a pack.
import { summed } from "./store.js";

const LEFT_OUT = "This node's ranking and arithmetic were left out to keep this page small.";
const LOADING = "Loading…";
const BARE = {
  packed: true,
  heading: "Candidates",
  notes: [],
  lines: [],
  head: { further: [], score: "", bar: 0 },
  points: { note: "left out here" },
  view: null,
  chosen: null,
};
let made = 0;

const finished = (pack, scene, reach) => {
  const id = ++made;
  return [
    { ...BARE, ...pack.names, ...scene, id, token: id },
    { ...reach, id },
  ];
};

function pointsOf(pack, { steps, row, mark, axes, ...rest }, reached) {
  const id = summed(steps);
  const of = (column) => id.map((own) => pack.points[column][own]);
  const filled = Object.entries(axes).map(([key, axis]) => [key, { ...axis, at: of(axis.at) }]);
  const columns = { row: of(row), mark: of(mark), node: of(reached) };
  return { ...rest, ...columns, id, axes: Object.fromEntries(filled) };
}

const placeIn = (picture, path) => picture.nodes.findIndex((node) => node.path === path);

// A picture of the step with that node in it, if it has one: by choice, the one on screen.
export function pictureWith(step, path, showing) {
  const all = [step.picture, ...Object.values(step.scenes).map((scene) => scene.picture)];
  const same = all.filter((picture) => picture.nodes === showing?.nodes);
  return [...same, ...all].find((picture) => placeIn(picture, path) >= 0);
}

// The scene and its reach, with the trial at the place `picked` highlighted, or else the node's own.
// `waiting` says that what the pack lacks is on its way.
export function sceneAt(pack, step, path, picked, showing, waiting) {
  const own = step.scenes[path],
    picture = own?.picture ?? pictureWith(step, path, showing);
  const tree = { ...picture, selected: placeIn(picture, path) },
    node = tree.nodes[tree.selected];
  if (!own) return finished(pack, { tree, notes: [`${node.label}.`, waiting ? LOADING : LEFT_OUT] });

  const { trials, views, first, points, ...detail } = pack.details[own.detail];
  // A node that a later level splits was worked out with that split in the tree.
  const asNow = (line) =>
    node.leaf
      ? { ...line, tags: line.tags.filter((tag) => tag !== "in the tree"), proposed: !line.forbidden }
      : line;
  const filled = views.map((view, i) => ({ ...view, fills: own.fills[i] }));
  const previews = trials.map((trial, i) => ({ ...asNow(trial), view: filled[i] }));
  const view = filled[picked ?? first] ?? null,
    along = pack.cuts[own.detail][view?.column];
  const scene = {
    ...detail,
    tree,
    view,
    review: own.review,
    lines: previews.filter((trial) => trial.listed !== null),
    chosen: previews[picked ?? first] ?? null,
    points: pointsOf(pack, points, own.reached),
    stuck: along ? "" : waiting ? LOADING : "The other cuts are left out here",
  };
  const outlines = view?.column === views[first]?.column ? own.outlines : [];
  return finished(pack, scene, { previews, outlines, ...along, cuts: along?.cuts.map(asNow) });
}

export function sceneOfDepth(pack, { picture, view, points, reached }) {
  return finished(pack, { tree: picture, view, points: pointsOf(pack, points, reached) });
}
