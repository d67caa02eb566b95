// The Findings page.

import { button, capital, count, el, empty, failure, fill, gradually, working } from "./dom.js";
import { findingView } from "./finding.js";
import { findings, game, rulings } from "./game.js";
import { graphAround } from "./graph.js";
import { rulingButton } from "./rulings.js";
import { tableReading, unknownWords } from "./sheets.js";

const SEVERITIES = ["", "error", "warning", "note"];
const PAGE = 20;

export function findingsPage() {
  const summary = el("p.quiet");
  const tabs = SEVERITIES.map((each) => button("tab", "", () => choose(each)));
  const oninput = () => drawList();
  const label = "Search the findings";
  const search = el("input.search", { type: "search", placeholder: label, "aria-label": label, oninput });
  const toolbar = el("div.toolbar", el("div.tabs", { role: "group", "aria-label": "Severity" }, tabs), search);
  const [progress, failing, list] = [el("div", { role: "status" }), el("div"), el("div.stack.wide")];
  const sheets = el("div");
  let severity = "";
  let listed;
  let wasChecked = false;

  function choose(chosen) {
    severity = chosen;
    drawList();
  }

  function lookFor(word) {
    search.value = word;
    choose("error");
  }

  function drawList(atOnce = PAGE) {
    listed = findings();
    const words = search.value.toLowerCase().split(/\s+/);
    const text = (each) => [each.code, each.message, ...each.rules, each.locations[0]?.text].join(" ").toLowerCase();
    const matching = [...listed.entries()].filter(([, each]) => words.every((word) => text(each).includes(word)));
    const having = (wanted) => matching.filter(([, each]) => !wanted || each.severity === wanted);
    SEVERITIES.forEach((each, at) => {
      const size = having(each).length.toLocaleString("en");
      fill(tabs[at], each ? `${capital(each)}s` : "All", " ", el("span.size", size));
      tabs[at].setAttribute("aria-pressed", each === severity);
    });
    const view = ([at, each]) => findingView(each, { after: each.severity !== "error" && graphAround(at) });
    toolbar.hidden = !listed.length;
    const declared = having(severity).find(([, each]) => each.declared);
    const headed = (entry) =>
      entry === declared
        ? el("div.stack", el("h2", "Declared in the rules, as two readings or a gap"), view(entry))
        : view(entry);
    gradually(list, having(severity), headed, atOnce);
    if (listed.length && !having(severity).length) fill(list, empty("Nothing matches", "Try another filter."));
  }

  function draw() {
    const check = game.reports.check;
    const { waived = 0, unchecked = [], tables = [], unknown_words: words = [] } = check?.result ?? {};
    summary.textContent = [
      unchecked.length && `${count(unchecked.length, "block")} not understood, and so not checked`,
      waived && `${count(waived, "finding")} waived`,
    ]
      .filter(Boolean)
      .join(" · ");
    const clean = "All the text is understood, and the checks found no conflict or dead end.";
    fill(
      progress,
      !check && working("Looking for conflicts. Compile errors are listed already."),
      check?.error && failure(check.error),
      check?.result?.findings.length === 0 && !game.trouble && empty("No findings", clean),
    );
    const unmet = rulings().filter((each) => ["failed", "inconclusive"].includes(each.result?.status));
    const title = `${count(unmet.length, "ruling")} ${unmet.length === 1 ? "does" : "do"} not pass`;
    // What was there stays until its successor is ready, or the page would shrink and lose its place.
    const panel = () => el("section.panel", el("h2", title), gradually(el("div.rulings"), unmet, rulingButton, 5));
    if (game.reports.test) fill(failing, unmet.length > 0 && panel());
    const isWaiting = !check && wasChecked && !findings().length;
    list.classList.toggle("stale", isWaiting);
    if (isWaiting || listed === findings()) return;
    const [top, shown] = [scrollY, list.querySelectorAll("article.finding").length];
    wasChecked = Boolean(check);
    list.style.minHeight = check ? "" : `${list.offsetHeight}px`;
    fill(sheets, tables.map(tableReading), words.length > 1 && unknownWords(words, lookFor));
    drawList(Math.max(PAGE, shown));
    if (list.offsetParent) scrollTo(scrollX, top);
  }

  const heading = el("div.heading", el("h1", { tabindex: -1 }, "Findings"), summary);
  return {
    element: el("section.page.findings", heading, sheets, failing, toolbar, progress, list),
    edition: draw,
    report: draw,
  };
}
