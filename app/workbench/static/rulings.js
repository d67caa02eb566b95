// The game's rulings, each one click from running.

import { Latest } from "./api.js";
import { button, el, fill, gradually } from "./dom.js";
import { go, rulings } from "./game.js";

const STATUSES = {
  passed: ["✓", "Passes"],
  failed: ["✕", "Fails"],
  inconclusive: ["?", "Inconclusive"],
  "not-executed": ["¶", "Prose, not run"],
  waiting: ["·", "Not run yet"],
};

const SEARCH_DELAY = 200;

export const openRuling = ({ question, rows, source }) => go("ask", { rows, origin: { sort: "ruling", question, source } });

export function rulingButton(ruling) {
  const { id, question, result } = ruling;
  const status = result?.status ?? "waiting";
  const [sign, title] = STATUSES[status];
  const label = [
    el(`span.sign.${status}`, { title, role: "img", "aria-label": title }, sign),
    el("span", question, id && [" ", el("span.quiet", id)]),
  ];
  return button("ruling", label, () => openRuling(ruling));
}

/** `search` narrows it to the rulings that are near some words, the nearest first. */
export function rulingList() {
  const [list, searching] = [el("div.rulings"), new Latest()];
  const element = el("section.panel.library", el("h2", "Or start from a ruling"), list);
  let found = null;

  function draw() {
    const all = rulings();
    const shown = found ? found.map((at) => all[at]).filter(Boolean) : all;
    element.hidden = !all.length;
    if (shown.length) gradually(list, shown, rulingButton, 6);
    else fill(list, el("p.quiet", "No ruling is near those words."));
  }

  function search(words) {
    const show = (places) => {
      found = places;
      draw();
    };
    const work = async (call) => show(words.trim() ? await call("search", { text: words }) : null);
    searching.start(work, () => show(null), SEARCH_DELAY);
  }

  return { element, draw, search };
}
