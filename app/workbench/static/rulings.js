// The game's rulings, each one click from running.

import { button, el, fill, gradually } from "./dom.js";
import { go, rulings } from "./game.js";

const STATUSES = {
  passed: ["✓", "Passes"],
  failed: ["✕", "Fails"],
  inconclusive: ["?", "Inconclusive"],
  "not-executed": ["¶", "Prose, not run"],
  waiting: ["·", "Not run yet"],
};

export function rulingButton({ id, question, rows, result }) {
  const status = result?.status ?? "waiting";
  const [sign, title] = STATUSES[status];
  const label = [
    el(`span.sign.${status}`, { title, role: "img", "aria-label": title }, sign),
    el("span", question, id && [" ", el("span.quiet", id)]),
  ];
  return button("ruling", label, () => go("ask", { rows, origin: { sort: "ruling", question } }));
}

export function rulingList() {
  const list = el("div.rulings");
  const label = "Search the rulings";
  const search = el("input.search", { type: "search", placeholder: label, "aria-label": label, oninput: draw });
  const element = el("section.panel.library", el("h2", "Or start from a ruling"), search, list);

  function draw() {
    const all = rulings();
    const words = search.value.toLowerCase().split(/\s+/);
    const text = (each) => [each.id, each.question, ...each.rows.map((row) => row.text)].join(" ").toLowerCase();
    const found = all.filter((each) => words.every((word) => text(each).includes(word)));
    element.hidden = !all.length;
    if (found.length) gradually(list, found, rulingButton, 6);
    else fill(list, el("p.quiet", "No ruling has all of those words."));
  }

  return { element, draw };
}
