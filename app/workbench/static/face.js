// A card as it is printed, and its text as it was understood.

import { capital, el, hue, marked } from "./dom.js";
import { teach } from "./game.js";

const KINDS = { unknown: "unknown kind", to: "phrase", define: "definition" };
export const kindName = (kind) => (Object.hasOwn(KINDS, kind) ? KINDS[kind] : kind);

function number([name, value]) {
  const range = /^unknown\((.+)\.\.(.+)\)$/.exec(value);
  const shown = range ? `${range[1]}–${range[2]}?` : value.startsWith("gap:") ? "?" : value;
  const title = shown === value ? null : `The source does not give this: ${value}`;
  return el("li", { title }, el("span", name), " ", el("b", shown));
}

export function badge(sort, text) {
  return el(`span.badge.${sort}`, text);
}

function teachable(mark, card) {
  const open = () => teach({ word: mark.textContent, card });
  Object.assign(mark, { role: "button", tabIndex: 0, onclick: open });
  mark.onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), open());
}

/** `name` may be a button. `badges` is an element for the caller to keep up to date. `card` is it, if it is unsaved. */
export function cardFace(face, name = face.name, badges = null, card = null) {
  const lines = face.lines.map((line) => el("p", { "--depth": line.depth }, marked(line.text, line.marks)));
  for (const line of lines) for (const mark of line.querySelectorAll("mark")) teachable(mark, card);
  return el(
    `article.card.${face.understood ? "" : "unread"}`,
    { "--hue": hue(face.kind), "aria-label": face.name },
    el("header", el("p.kind", kindName(face.kind)), el("h3", name)),
    face.numbers.length > 0 && el("ul.numbers", face.numbers.map(number)),
    el("div.text", lines),
    el(
      "footer",
      !face.understood && badge("error", "Not understood"),
      face.basis !== "stated" && badge("doubtful", capital(face.basis)),
      badges,
    ),
  );
}

function ability({ text, status, when, lines, inherited_from: from }) {
  const step = (line) => el("li", { "--depth": (line.length - line.trimStart().length) / 2 }, line.trimStart());
  const look = { understood: "", "not understood": "unread", "not executed": "idle" }[status];
  return el(
    `div.ability.${look}`,
    from && el("p.quiet", `From the kind ${from}`),
    el("blockquote", text),
    lines.length > 0 && el("ul", lines.map(step)),
    el("p.quiet", status === "understood" ? when : `${capital(status)}. ${when}`),
  );
}

export function readBack(reading) {
  if (!reading) return el("p.quiet", "There is no read-back for this.");
  const numbers = reading.numbers.map(([name, value]) => el("div", el("dt", name), el("dd", value)));
  return [
    reading.abilities.map(ability),
    !reading.abilities.length && el("p.quiet", "It has no text to run."),
    reading.notes.map((note) => el("p", note)),
    numbers.length > 0 && el("dl.facts", numbers),
  ];
}
