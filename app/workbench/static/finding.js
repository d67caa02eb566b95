// One finding: what is wrong, where, a way forward, and its witness.

import { call } from "./api.js";
import { button, capital, copyButton, el, failure, fill, marked } from "./dom.js";
import { badge } from "./face.js";
import { go, showCard } from "./game.js";
import { fixButtons } from "./saving.js";

const MOST_PLACES = 4;

export function where({ file, line, tab, cell, heading }) {
  if (!cell && !tab) return `${file}, line ${line}`;
  return [file, tab && `tab ${tab}`, cell ? `cell ${cell} (${heading})` : `row ${line}`].filter(Boolean).join(", ");
}

function place(location, named) {
  const { column, end_column: end, text, rule, source } = location;
  const margin = text.length - text.trimStart().length;
  const name = named.includes(rule) ? button("link", rule, () => showCard(rule)) : el("b", rule);
  return el(
    "figure.place",
    el("figcaption", rule && name, el("span.quiet", [source, where(location)].filter(Boolean).join(" · "))),
    el("p", marked(text.trimStart(), [[column - 1 - margin, end - 1 - margin]])),
  );
}

function witness(text, card) {
  const trouble = el("div");
  async function run() {
    try {
      const origin = { sort: "witness", question: /"(.*)"/.exec(text)[1] };
      go("ask", { rows: await call("rows", { text }), origin, card });
    } catch (error) {
      fill(trouble, failure(error));
    }
  }
  return el(
    "div.witness",
    el("h4", "Witness"),
    el(
      "pre",
      text
        .trimEnd()
        .split("\n")
        .slice(1)
        .map((line) => `${line.replace(/^ {4}/, "")}\n`),
    ),
    el(
      "div.actions",
      button("primary", "Run the witness", run),
      copyButton("plain", "Copy", () => text),
    ),
    trouble,
  );
}

/** `card` is the unsaved card that the finding needs, if there is one. `label` and `after` are added to it. */
export function findingView(finding, { card, label, after } = {}) {
  const { severity, code, status, locations, rules } = finding;
  const named = rules.filter((name) => name !== card?.name);
  const places = locations.map((each) => place(each, severity === "error" ? [] : named));
  const rest = places.splice(MOST_PLACES);
  return el(
    `article.finding.${severity}`,
    el("header", badge(severity, capital(severity)), el("code", code), status && el("span.quiet", status), label),
    el("h3", finding.message),
    el(
      "div.evidence",
      el(
        "div.stack",
        places,
        rest.length > 0 && el("details", el("summary", `And ${rest.length} more`), el("div.stack", rest)),
        finding.hint && el("p.hint", finding.hint),
        fixButtons({ finding }, card),
      ),
      finding.witness && witness(finding.witness, card),
    ),
    after,
  );
}
