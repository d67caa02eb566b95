// A board with what is on it, and a key. Terrain fills its spaces, and figures stand on top.

import { capital, el, hue, svg } from "./dom.js";
import { bearing, geometry } from "./geometry.js";

const spotOf = ({ spot: [board, column, row, side, look, where, facing, holder] }) => ({
  board,
  cell: [column, row, side],
  side,
  look,
  where,
  facing,
  holder,
});
// Figures that someone holds are in that one's colour.
const campOf = (thing) => (spotOf(thing).holder ? `${spotOf(thing).holder}'s` : thing.kind);
const initials = (name) => [...name].slice(0, 2).join("");
const statusesOf = (thing) => thing.values.filter(([, sort]) => sort === "status").map(([name]) => name);
const countersOf = (thing) => thing.values.filter(([, sort, text]) => sort === "counter" && text !== "0");

function described(thing) {
  const { where, facing } = spotOf(thing);
  return `${thing.name} on ${where}${facing && `, facing ${facing}`}`;
}

/** A space that has statuses is striped in their colours. */
function spaceView(thing, { outline }, stripes) {
  const { cell } = spotOf(thing);
  const facts = [...statusesOf(thing), ...countersOf(thing).map(([name, , text]) => `${text} ${name}`)];
  return svg(
    "g.marked",
    svg("title", `${capital(thing.name)}: ${facts.join(", ")}`),
    statusesOf(thing).map((status) => svg("path", { d: outline(...cell), fill: `url(#${stripes(status)})` })),
  );
}

function tallyView(thing, { centre }) {
  const [x, y] = centre(...spotOf(thing).cell);
  return countersOf(thing).map(([name, , text], at) =>
    svg(
      "g.tally",
      { "--hue": hue(name), transform: `translate(${x + 0.33 - 0.36 * at} ${y - 0.33})` },
      svg("rect", { x: -0.17, y: -0.17, width: 0.34, height: 0.34, rx: 0.05 }),
      svg("text", { "font-size": Math.min(0.28, 0.5 / text.length) }, text),
    ),
  );
}

function terrainView(thing, { centre, outline }, hasMoved) {
  const { cell, side } = spotOf(thing);
  const [x, y] = centre(...cell);
  const label = side > 2 ? thing.kind : initials(thing.kind).toLowerCase();
  return svg(
    `g.terrain.${hasMoved ? "changed" : ""}`,
    { "--hue": hue(thing.kind) },
    svg("title", described(thing)),
    svg("path", { d: outline(...cell, 0.02) }),
    svg("text", { x, y: side > 2 ? y - side / 2 + 0.45 : y, "font-size": Math.min(0.5, (1.7 * side) / label.length) }, label),
  );
}

/** `crowd` is which of how many figures on its space it is. */
function figureView(thing, { centre }, from, [at, crowd], shape) {
  const { cell, side, facing } = spotOf(thing);
  const [middle, angle] = [centre(...cell), (2 * Math.PI * at) / crowd];
  const spread = crowd > 1 ? 0.26 * side : 0;
  const [x, y] = [middle[0] - spread * Math.cos(angle), middle[1] - spread * Math.sin(angle)];
  const radius = (side / 2 - (facing ? 0.14 : 0.08)) * (crowd > 1 ? 0.68 : 1);
  const label = side > 2 ? thing.name : initials(thing.name);
  return svg(
    `g.piece.${from ? "changed" : ""}`,
    { "--hue": hue(campOf(thing)) },
    svg("title", described(thing)),
    from && [svg("line", { x1: from[0], y1: from[1], x2: x, y2: y }), svg("circle", { cx: from[0], cy: from[1], r: 0.12 })],
    facing &&
      svg("path", {
        d: `M-0.2 ${0.08 - radius}L0 ${-0.2 - radius}L0.2 ${0.08 - radius}Z`,
        transform: `translate(${x} ${y}) rotate(${bearing(facing, shape)})`,
      }),
    svg("rect", { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius, rx: Math.min(radius, 0.9) }),
    svg("text", { x, y, "font-size": Math.min(side > 2 ? 0.75 : 1.1 * radius, (2.9 * radius) / [...label].length) }, label),
  );
}

/** A path that only goes one way has an arrow. */
function pathsView([, , , , , , paths], { centre }) {
  const all = new Set(paths.map(String));
  return paths.map(([start, end]) => {
    const [[x, y], [endX, endY]] = [centre(start + 1), centre(end + 1)];
    const [angle, length] = [(Math.atan2(endY - y, endX - x) * 180) / Math.PI, Math.hypot(endX - x, endY - y)];
    const arrow = all.has(`${end},${start}`) ? "" : `M${length - 0.9} -0.16l0.28 0.16l-0.28 0.16`;
    const d = `M0 0H${length}${arrow}`;
    return svg("path.way", { d, transform: `translate(${x} ${y}) rotate(${angle})` });
  });
}

/** The names of a graph's spaces, or the numbers of a grid's columns and rows. */
function labelsView([, columns, rows, , , spaces], { cells, centre }, [left, top], size) {
  const label = ([x, y], text, height = size) => svg("text.scale", { x, y, "font-size": height }, text);
  if (spaces.length && spaces.every((name, at) => name.endsWith(` ${at + 1}`)))
    return cells.map(([at]) => label(centre(at), at, 0.55));
  if (spaces.length) return cells.map(([at]) => label([centre(at)[0], centre(at)[1] + 0.88], spaces[at - 1], 0.42));
  const every = Math.ceil(Math.max(columns, rows) / 20);
  const numbers = (last) => Array.from({ length: Math.floor(last / every) }, (_, at) => (at + 1) * every);
  return [
    numbers(columns).map((column) => label([centre(column, 1)[0], top - size], column)),
    numbers(rows).map((row) => label([left - size, centre(1, row)[1]], row)),
  ];
}

function keyView(standing) {
  const entries = new Map();
  for (const thing of standing) {
    const { look } = spotOf(thing);
    const name = look === "figure" ? campOf(thing) : thing.kind;
    if (look !== "space") entries.set(`${look} ${name}`, [look, name]);
    for (const status of look === "space" ? statusesOf(thing) : []) entries.set(status, ["stripes", status]);
    for (const [name] of look === "space" ? countersOf(thing) : []) entries.set(name, ["count", name]);
  }
  const entry = ([look, name]) => el("li", el(`span.swatch.${look}`, { "--hue": hue(name) }), name);
  return el("figcaption", el("ul", { "aria-label": "Key" }, [...entries.values()].sort().map(entry)));
}

let patterns = 0;

/** `earlier` has the things at the step before, by name. */
export function boardView(board, things, earlier) {
  const [name, columns, rows, shape, , spaces] = board;
  const layout = geometry(board);
  const standing = things.filter((thing) => thing.spot?.[0] === name).sort((a, b) => b.spot[3] - a.spot[3]);
  const [marked, terrain, figures] = ["space", "terrain", "figure"].map((look) =>
    standing.filter((thing) => spotOf(thing).look === look),
  );
  function cameFrom(thing) {
    const [now, was] = [spotOf(thing), earlier.get(thing.name)?.spot && spotOf(earlier.get(thing.name))];
    return was?.board === name && was.where !== now.where && layout.centre(...was.cell);
  }
  function crowdOf(thing) {
    const together = figures.filter((each) => String(spotOf(each).cell) === String(spotOf(thing).cell));
    return [together.indexOf(thing), together.length];
  }
  const ids = new Map([...new Set(marked.flatMap(statusesOf))].map((status) => [status, `stripes-${patterns++}`]));
  const stripes = [...ids].map(([status, id], at) =>
    svg(
      "pattern",
      { id, width: 0.3, height: 0.3, patternUnits: "userSpaceOnUse", patternTransform: `rotate(${45 + 75 * at})` },
      svg("rect", { "--hue": hue(status), width: 0.13, height: 0.3 }),
    ),
  );

  const centres = layout.cells.map((cell) => layout.centre(...cell));
  const reach = spaces.length ? 1.1 : 0.6;
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = centres.map((each) => each[axis]);
    return [Math.min(...values) - reach, Math.max(...values) + reach];
  });
  const size = Math.max(columns, rows, 8) / 38;
  const margin = spaces.length ? 0 : size * 2;
  const pieces = standing.filter((thing) => !marked.includes(thing));
  return el(
    "figure.board",
    svg(
      "svg",
      {
        viewBox: [left - margin, top - margin, right - left + margin, bottom - top + margin].join(" "),
        role: "img",
        "aria-label": `${name}: ${pieces.map(described).join("; ")}`,
      },
      svg("defs", stripes),
      pathsView(board, layout),
      svg("path.ground", { d: layout.cells.map((cell) => layout.outline(...cell)).join("") }),
      terrain.map((thing) => terrainView(thing, layout, cameFrom(thing))),
      marked.map((thing) => spaceView(thing, layout, (status) => ids.get(status))),
      labelsView(board, layout, [left, top], size),
      figures.map((thing) => figureView(thing, layout, cameFrom(thing), crowdOf(thing), shape)),
      marked.map((thing) => tallyView(thing, layout)),
    ),
    keyView(standing),
  );
}
