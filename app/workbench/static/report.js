// A simulation's report: its tables, with each estimate plotted beside its row.

import { el, svg } from "./dom.js";

function plot(marks, [low, high], isPaired) {
  const across = (value) => `${(100 * (value - low)) / (high - low)}%`;
  const line = (look, x1, x2, y1, y2) => svg(`line.${look}`, { x1, x2, y1, y2 });
  const grid = [0, 25, 50, 75, 100].map((at) => line(low < 0 && at === 50 ? "zero" : "grid", `${at}%`, `${at}%`, 0, 32));
  const drawn = marks.map(([value, interval, series]) => {
    const y = isPaired ? 10 + 12 * series : 16;
    return svg(`g.s${series}`, line("", ...interval.map(across), y, y), svg("circle", { cx: across(value), cy: y, r: 4 }));
  });
  return svg("svg", { height: 32, "aria-hidden": "true" }, grid, drawn);
}

function table({ title, header, rows, axis, series }) {
  const isPlotted = rows.some(([, marks]) => marks.length);
  const label = (value) => (axis[0] < 0 ? `${value > 0 ? "+" : ""}${Math.round(100 * value)}` : `${100 * value}%`);
  const ends = [axis[0], (axis[0] + axis[1]) / 2, axis[1]].map((value) => el("span", label(value)));
  const key = series.map((name, at) => el(`span.s${at}`, `${at ? "○" : "●"} ${name} `));
  const heads = header.map((cell) => el("th", { scope: "col" }, cell));
  const body = rows.map(([[first, ...cells], marks]) =>
    el(
      "tr",
      el("th", { scope: "row" }, first),
      cells.map((cell) => el(cell.length < 26 ? "td.figure" : "td", cell)),
      isPlotted && el("td.plot", marks.length > 0 && plot(marks, axis, series.length)),
    ),
  );
  const head = el("tr", heads, isPlotted && el("th.plot", { scope: "col" }, key, el("div.ends", ends)));
  const frame = { tabindex: 0, role: "group", "aria-label": title };
  return el("div.scrolls", frame, el("table", el("thead", head), el("tbody", body)));
}

function histogram(bars) {
  const step = Math.min(100 / bars.length, 10);
  const drawn = bars.map(([span, label, games, height], at) => [
    svg(
      "rect",
      { x: `${step * (at + 0.05)}%`, width: `${step * 0.9}%`, y: 100 - 96 * height, height: 96 * height },
      svg("title", `Length ${span}: ${games} of the games`),
    ),
    svg("text", { x: `${step * (at + 0.5)}%`, y: 116, "text-anchor": "middle" }, label),
  ]);
  return svg("svg.s0", { height: 120, role: "img", "aria-label": "How many games were of each length" }, drawn);
}

function section(each) {
  return el(
    "section.panel.stack",
    el("h3", each.title),
    each.rows.length > 0 && table(each),
    each.bars.length > 0 && histogram(each.bars),
    each.items.length > 0 && el("p", each.items.join("; ")),
    each.text.map((paragraph) => el("p.quiet", paragraph)),
  );
}

export function reportView({ headline, warnings, parts }, isRunning) {
  return [
    el("p", { role: "status" }, isRunning ? "These are the figures so far." : headline),
    warnings.map((warning) => el("p.notice", warning)),
    parts.map(([heading, sections]) => [heading && el("h2", heading), sections.map(section)]),
  ];
}
