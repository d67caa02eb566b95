// The question box, and what it shows when a question gets no answer.

import { button, el } from "./dom.js";
import { rulings } from "./game.js";
import { openRuling } from "./rulings.js";

export function questionBox({ onAsk, onInput }) {
  const input = el("input.search", {
    type: "search",
    "aria-label": "Question",
    placeholder: "Ask in your own words",
    oninput: () => onInput(input.value),
  });
  function onsubmit(event) {
    event.preventDefault();
    if (input.value.trim()) onAsk(input.value);
  }
  return { input, element: el("form.asking", { onsubmit }, input, el("button.primary", { type: "submit" }, "Ask")) };
}

/** `edit` opens the lines of the nearest reading. */
export function unanswered({ reply, candidates, rows }, edit) {
  const candidate = ({ question, answer, difference, at }) =>
    el(
      "li",
      button("link", question, () => openRuling(rulings()[at])),
      answer && el("p", answer),
      difference && el("p.quiet", difference),
    );
  return el(
    "div.panel.stack.unanswered",
    el("h2", { role: "status" }, reply),
    candidates.length > 0 && [
      el("p", "The nearest rulings, each with the answer to its own question:"),
      el("ul.candidates", candidates.map(candidate)),
    ],
    rows.length > 0 && el("div.actions", button("plain", "Edit the nearest reading", edit)),
  );
}
