// Where a board's spaces are drawn. A space is about 1 across.

const upTo = (last) => Array.from({ length: last }, (_, at) => at + 1);
const ROOT3 = Math.sqrt(3);
const polygon = (points) => `M${points.map((point) => point.map((n) => n.toFixed(3)).join(" ")).join("L")}Z`;

function squares([, columns, rows]) {
  return {
    cells: upTo(rows).flatMap((row) => upTo(columns).map((column) => [column, row])),
    centre: (column, row, side = 1) => [column - 1 + side / 2, row - 1 + side / 2],
    outline(column, row, side = 1, inset = 0) {
      const across = side - 2 * inset;
      return `M${column - 1 + inset} ${row - 1 + inset}h${across}v${across}h${-across}Z`;
    },
  };
}

/** Even rows are half a hex to the right; with flat tops, even columns are half a hex down. */
function hexes([, columns, rows, shape, side]) {
  const isFlat = shape === "flat-topped";
  const turned = (x, y) => (isFlat ? [y, x] : [x, y]);
  function centre(column, row) {
    const [along, line] = turned(column, row);
    return turned(along - (line % 2) / 2, ((line - 1) * ROOT3) / 2 + 1 / ROOT3);
  }
  const angles = upTo(6).map((n) => (n * Math.PI) / 3);
  function isThere(column, row) {
    const [[x, y], [middleX, middleY]] = [centre(column, row), centre(side, side)];
    const [along, across] = turned(x - middleX, y - middleY);
    return angles.every((angle) => along * Math.sin(angle) + across * Math.cos(angle) < ((side - 0.9) * ROOT3) / 2);
  }
  return {
    cells: squares([, columns, rows]).cells.filter((cell) => !side || isThere(...cell)),
    centre,
    outline(column, row, _, inset = 0) {
      const [[x, y], radius] = [centre(column, row), (1 - 2 * inset) / ROOT3];
      const corners = angles.map((angle) => turned(radius * Math.sin(angle), radius * Math.cos(angle)));
      return polygon(corners.map(([across, down]) => [x + across, y + down]));
    },
  };
}

const PATH_LENGTH = 2.3;

/** The fewest steps from one space to each other, whichever way the paths go. */
function stepsFrom(start, neighbours) {
  const steps = new Map([[start, 0]]);
  for (const [space, count] of steps) for (const next of neighbours[space]) steps.has(next) || steps.set(next, count + 1);
  return steps;
}

/** Spaces are drawn about as far apart as they are steps apart. */
function spreadOut(count, paths) {
  const neighbours = upTo(count).map(() => []);
  for (const [start, end] of paths) neighbours[start].push(end) && neighbours[end].push(start);
  const points = upTo(count).map((n) => [Math.cos, Math.sin].map((of) => (of((2 * Math.PI * n) / count) * count) / 3));
  const rounds = Math.min(200, Math.floor(2e6 / count ** 2));
  const steps = rounds ? neighbours.map((_, start) => stepsFrom(start, neighbours)) : [];
  const apart = Math.sqrt(count);
  for (const _ of upTo(rounds))
    points.forEach(([x, y], one) => {
      let [sumX, sumY, weights] = [0, 0, 0];
      points.forEach(([otherX, otherY], other) => {
        if (other === one) return;
        const wanted = PATH_LENGTH * (steps[one].get(other) ?? apart);
        const [weight, stretch] = [wanted ** -2, wanted / (Math.hypot(x - otherX, y - otherY) || 1)];
        sumX += weight * (otherX + stretch * (x - otherX));
        sumY += weight * (otherY + stretch * (y - otherY));
        weights += weight;
      });
      if (weights) points[one] = [sumX / weights, sumY / weights];
    });
  return lyingFlat(points);
}

/** Turned so that its longest stretch goes across the page. */
function lyingFlat(points) {
  const mean = (of) => points.reduce((sum, point) => sum + of(...point), 0) / points.length;
  const [middleX, middleY] = [mean((x) => x), mean((_, y) => y)];
  const skew = mean((x, y) => 2 * (x - middleX) * (y - middleY));
  const angle = Math.atan2(skew, mean((x, y) => (x - middleX) ** 2 - (y - middleY) ** 2)) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return points.map(([x, y]) => [-x * cos - y * sin, y * cos - x * sin]);
}

// A graph keeps the layout that it first had, though paths come and go.
const layouts = new Map();

function graph([name, , , , , spaces, paths]) {
  const key = JSON.stringify([name, spaces]);
  if (!layouts.has(key)) layouts.set(key, spreadOut(spaces.length, paths));
  const centre = (column) => layouts.get(key)[column - 1];
  return {
    cells: spaces.map((_, at) => [at + 1, 1]),
    centre,
    outline(column, row, _, inset = 0) {
      const [[x, y], radius] = [centre(column), 0.6 - inset];
      return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0Z`;
    },
  };
}

/** Its `cells` as [column, row], the `centre` of each, and the `outline` of one as a path. */
export function geometry(board) {
  return ({ graph, hexagonal: hexes, "flat-topped": hexes }[board[3]] ?? squares)(board);
}

const COMPASS = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];

/** In degrees, clockwise from north. */
export function bearing(direction, shape) {
  const at = COMPASS.indexOf(direction);
  const lean = at % 2 ? ({ hexagonal: -15, "flat-topped": 15 }[shape] ?? 0) : 0;
  return 45 * at + (at % 4 === 1 ? lean : -lean);
}
