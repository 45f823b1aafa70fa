// Where the nodes of a picture go in a pane, and how much of its detail each gets.
import { caption, looks } from "./ribbons.js";
import { clamp, spread, sum } from "./svg.js";

// Each node, and each child that the selected leaf proposes, as a spot in the order of the picture.
export function spotsOf(picture, trial) {
  const spots = [],
    real = [];
  const add = (node, parent, more) => {
    const key = parent ? `${parent.key}/${parent.children.length}` : node.path;
    const spot = { node, parent, key, children: [], row: parent ? parent.row + 1 : 0, ...more };
    parent?.children.push(spot);
    spots.push(spot);
    return spot;
  };
  picture.nodes.forEach((node, place) => {
    const asks = place === picture.selected && node.leaf && trial?.proposed;
    const spot = add(asks ? asking(node, trial) : node, real[node.parent], { place, unit: node.x });
    real.push(spot);
    if (asks)
      for (const [i, side] of proposals(node, trial).entries())
        add(side, spot, { proposed: true, unit: node.x + i - (trial.sides.length - 1) / 2 });
  });
  return [spots, real];
}

export const asking = (node, trial) => ({
  ...node,
  leaf: false,
  title: [...trial.asks.slice(0, -1), `${trial.asks.at(-1)}?`],
});
export const proposals = (node, trial) =>
  trial.sides.map((side) => ({ ...side, leaf: true, share: side.share * node.share }));
export const wayTo = (spot) => (spot ? [spot, ...wayTo(spot.parent)] : []);

// Gives each spot its `look`, `x` and `y`, and says how far apart the rows are.
export function arrange(spots, chosen, nRows, type, width, height) {
  const { em } = type,
    way = new Set(wayTo(chosen ?? spots[0])),
    rows = [];
  for (const spot of spots) {
    (rows[spot.row] ??= []).push(spot);
    spot.far = way.has(spot) ? 0 : spot.parent.far + 1;
  }
  nRows = Math.max(nRows ?? 0, rows.length);
  const tall = Math.max(...rows[0].map((spot) => looks(spot.node, type, height, em).full.h));
  const roomy = height / nRows > tall + 1.6 * em;
  const top = (roomy ? tall / 2 : Math.min(1.4 * em, height / nRows / 2)) + 2;
  const pitch = Math.min(
    (height - top - (roomy ? tall / 2 + em : Math.min(2 * em, height / nRows / 2)) - 2) /
      (nRows - 1 || 1),
    tall + 8 * em,
  );

  const units = spots.filter((spot) => !spot.proposed).map((spot) => spot.unit),
    span = Math.max(...units);
  const margin = Math.min(width / (span + 1) / 2, width / 4);
  const unit = Math.min((width - 2 * margin) / (span || 1), 15 * em);
  let detailed = roomy; // a row has all its detail only if the one above has
  for (const row of rows) {
    const gap = Math.min(0.4 * em, width / row.length / 6),
      near = row.filter((spot) => spot.far === 0 || spot.proposed);
    const used = () => sum(row.map((spot) => spot.look.w + gap));
    const room = width - sum(near.map((spot) => looks(spot.node, type, pitch, em).label.w));
    const dot = clamp(room / (row.length - near.length || 1) - 2 * gap, 0.3, 1.5 * em);
    for (const spot of row) spot.look = (spot.looks = looks(spot.node, type, pitch, dot)).dot;
    const upgrade = (some, name, must) => {
      const before = some.map((spot) => spot.look);
      for (const spot of some) spot.look = spot.looks[name];
      const high =
        name !== "label" &&
        some.some(
          (spot) => spot.look.h > Math.min(pitch - 1.6 * em, 2 * (height - top - spot.row * pitch)),
        );
      const fits = must || (used() <= width && !high);
      if (!fits) some.forEach((spot, i) => (spot.look = before[i]));
      return fits;
    };
    upgrade(
      near.filter((spot) => !spot.proposed),
      "label",
      true,
    );
    upgrade(near, "label");
    const others = row.filter((spot) => !near.includes(spot)).sort((a, b) => a.far - b.far);
    for (const spot of others) if (!spot.node.leaf) upgrade([spot], "label");
    upgrade(others, "label");
    const inFull = (some) => upgrade(some, "full") || upgrade(some, "narrow");
    detailed &&= inFull(row);
    if (roomy && !detailed) inFull(near);

    for (const spot of row) {
      spot.x = spot.proposed
        ? spot.parent.x + (spot.unit - spot.parent.unit) * Math.min(unit, spot.look.w + 3 * em)
        : width / 2 + (spot.unit - span / 2) * unit;
      spot.y = top + spot.row * pitch;
    }
    spread(row, width, gap);
    row.forEach((spot, i) => {
      const apart = [row[i - 1], row[i + 1]].map((other) =>
        other
          ? Math.abs(other.x - spot.x) - (other.look.title ? other.look.w / 2 - em : 2)
          : Infinity,
      );
      if (pitch > 3 * em)
        spot.look.roomUnder = Math.min(...apart, 2 * spot.x, 2 * (width - spot.x));
      spot.spacing = Math.min(
        ...[row[i - 1], row[i + 1]].map((other) => (other ? Math.abs(other.x - spot.x) : Infinity)),
      );
      spot.crowded = row.length > 4;
    });
  }
  return pitch;
}

// Of answers that would be written over each other, the one nearer to the selected node stays.
// A yes or no also gives way to what is written under a node, as its side tells it anyway.
export function dropClashes(edges, type) {
  const kept = [];
  for (const spot of edges.filter((one) => one.word).sort((a, b) => a.far - b.far)) {
    spot.edge.lay(spot.parent, spot);
    const clash = (other) =>
      other.row === spot.row &&
      2 * Math.abs(other.wordAt.x - spot.wordAt.x) <
        other.beside.wordWidth + spot.beside.wordWidth + 4;
    const covers = ({ node, look, x, y }) => {
      const text = caption(node, look, type);
      return (
        text &&
        Math.abs(y + look.h / 2 + 0.8 * type.em - spot.wordAt.y) < type.em &&
        2 * Math.abs(x - spot.wordAt.x) < type.width(text) + spot.beside.wordWidth + 4
      );
    };
    if (kept.some(clash) || (spot.beside.side && edges.some(covers)))
      spot.edge.word.setAttribute("display", "none");
    else kept.push(spot);
  }
}
