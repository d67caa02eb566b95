// A grid, with the pieces on it.

import { el, hue, svg } from "./dom.js";

const upTo = (last) => Array.from({ length: last }, (_, at) => at + 1);
const centre = ([, column, row, side]) => [column - 1 + side / 2, row - 1 + side / 2];

function piece(thing, earlier, shift) {
  const [, column, row, side] = thing.spot;
  const [x, y] = centre(thing.spot);
  const label = side > 2 ? thing.name : [...thing.name].slice(0, 2).join("");
  const size = Math.min(side > 2 ? 0.75 : 0.55 * side, (1.7 * side) / [...label].length);
  const from = earlier?.spot?.[0] === thing.spot[0] && centre(earlier.spot);
  const hasMoved = from && (from[0] !== x || from[1] !== y);
  return svg(
    `g.piece.${hasMoved ? "changed" : ""}`,
    { "--hue": hue(thing.kind), transform: `translate(${shift} ${-shift})` },
    svg("title", `${thing.name} on (${column}, ${row})`),
    hasMoved && svg("line", { x1: from[0], y1: from[1], x2: x, y2: y }),
    hasMoved && svg("circle", { cx: from[0], cy: from[1], r: 0.18 }),
    svg("rect", {
      x: column - 0.96,
      y: row - 0.96,
      width: side - 0.08,
      height: side - 0.08,
      rx: side > 1 ? 0.4 : 0.46,
    }),
    svg("text", { x, y, "font-size": size }, label),
  );
}

/** `earlier` has the things at the step before, by name. */
export function boardView([name, columns, rows], things, earlier) {
  const standing = things.filter((thing) => thing.spot?.[0] === name).sort((a, b) => b.spot[3] - a.spot[3]);
  // Pieces that share a square are fanned out.
  const under = (thing, at) => standing.slice(0, at).filter((each) => String(each.spot) === String(thing.spot)).length;
  const every = Math.ceil(Math.max(columns, rows) / 20);
  const size = Math.max(columns, rows, 8) / 38;
  const scale = (last, place) =>
    upTo(last)
      .filter((n) => n % every === 0)
      .map((n) => svg("text.scale", { ...place(n), "font-size": size }, n));
  const lines = [
    ...upTo(columns - 1).map((x) => `M${x} 0V${rows}`),
    ...upTo(rows - 1).map((y) => `M0 ${y}H${columns}`),
  ].join("");
  const margin = size * 2;
  const said = standing.map((each) => `${each.name} on (${each.spot[1]}, ${each.spot[2]})`).join("; ");
  return el(
    "figure.board",
    svg(
      "svg",
      {
        viewBox: [-margin, -margin, columns + margin + 0.1, rows + margin + 0.1].join(" "),
        role: "img",
        "aria-label": `${name}: ${said}`,
      },
      svg("rect.ground", { width: columns, height: rows }),
      svg("path.lines", { d: lines }),
      scale(columns, (n) => ({ x: n - 0.5, y: -size })),
      scale(rows, (n) => ({ x: -size, y: n - 0.5 })),
      standing.map((thing, at) => piece(thing, earlier.get(thing.name), 0.15 * under(thing, at))),
    ),
  );
}
