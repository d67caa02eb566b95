// The Cards page: search the game's cards, rules and terms.

import { Latest } from "./api.js";
import { button, count, el, empty, failure, fill } from "./dom.js";
import { badge, cardFace, kindName } from "./face.js";
import { findingsOf, game, showCard } from "./game.js";

const GROUPS = { cards: "Cards", rules: "Rules", terms: "Terms" };
const FILTERS = {
  "": "Everything",
  findings: "With errors or warnings",
  unread: "Not understood",
  doubtful: "Inferred or invented",
};
const options = (pairs) => pairs.map(([value, label]) => el("option", { value }, label));
const sizeOf = (group) => game.overview.groups[group].reduce((sum, [, size]) => sum + size, 0);

export function cardsPage() {
  const searching = new Latest();
  const search = el("input.search", {
    type: "search",
    placeholder: "Search names and text",
    "aria-label": "Search names and text",
    oninput: () => load({ delay: 120 }),
  });
  const kind = el("select", { "aria-label": "Kind", onchange: () => load() });
  const only = el("select", { "aria-label": "Show", onchange: () => load() }, options(Object.entries(FILTERS)));
  const tabs = Object.keys(GROUPS).map((name) => button("tab", "", () => choose(name), { "data-group": name }));
  const summary = el("p.quiet");
  const grid = el("div.grid");
  const foot = el("div.grid-foot", { role: "status" });
  let group;
  let shown = [];

  function drawBadges({ face, badges }) {
    const warnings = findingsOf(face).filter((each) => each.severity === "warning").length;
    fill(badges, warnings > 0 && badge("warning", count(warnings, "warning")));
  }

  function drawn(face) {
    const badges = el("span");
    drawBadges({ face, badges });
    return {
      face,
      badges,
      element: cardFace(
        face,
        button("whole", face.name, () => showCard(face.id)),
        badges,
      ),
    };
  }

  /** `keep` are the cards that stay, and `least` is how many to show if there are as many. */
  function load({ delay = 0, keep = [], least = 1 } = {}) {
    const wanted = { group, words: search.value, kind: kind.value, only: only.value };
    const work = async (call) => {
      const cards = [...keep];
      let found;
      do {
        found = await call("cards", { ...wanted, start: cards.length });
        cards.push(...found.cards.map(drawn));
      } while (found.cards.length && cards.length < Math.min(least, found.counts[group]));
      shown = cards;
      fill(
        grid,
        cards.map((each) => each.element),
      );
      if (keep.length) cards[keep.length]?.element.querySelector("button").focus();
      drawCounts(found.counts);
    };
    searching.start(
      work,
      (error) =>
        fill(
          foot,
          failure(error, () => load()),
        ),
      delay,
    );
  }

  function drawCounts(counts) {
    for (const tab of tabs) {
      const name = tab.dataset.group;
      fill(tab, GROUPS[name], " ", el("span.size", (counts[name] ?? 0).toLocaleString("en")));
      tab.setAttribute("aria-pressed", name === group);
    }
    const left = (counts[group] ?? 0) - shown.length;
    const nothing = sizeOf(group)
      ? empty("Nothing matches", "Try fewer words, or another filter.")
      : game.status.problem
        ? empty(`No ${group} could be read`, "The banner above says why.")
        : empty(`This game has no ${group}`, "They will appear here as soon as you save them.");
    const more = `Show more (${left.toLocaleString("en")} left)`;
    fill(foot, !shown.length && nothing, left > 0 && button("plain", more, () => load({ keep: shown })));
  }

  function drawKinds(chosen) {
    const kinds = game.overview.groups[group].map(([name, size]) => [name, `${kindName(name)} (${size})`]);
    fill(kind, options([["", "Every kind"], ...kinds]));
    kind.value = kinds.some(([name]) => name === chosen) ? chosen : "";
    grid.dataset.group = group;
  }

  function choose(name) {
    group = name;
    drawKinds("");
    load();
  }

  const element = el(
    "section.page",
    el("div.heading", el("h1", { tabindex: -1 }, "Cards"), summary),
    el("div.toolbar", el("div.tabs", { role: "group", "aria-label": "What to list" }, tabs), search, kind, only),
    grid,
    foot,
  );
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || element.hidden || event.target.closest("input, select, dialog")) return;
    event.preventDefault();
    search.focus();
  });

  return {
    element,
    edition() {
      group ??= Object.keys(GROUPS).find(sizeOf) ?? "cards";
      const total = sizeOf("cards");
      const understood = (total - game.overview.unread).toLocaleString("en");
      summary.textContent = total ? `${understood} of ${count(total, "card")} understood` : "";
      drawKinds(kind.value);
      load({ least: shown.length });
    },
    report: () => (only.value === "findings" ? load() : shown.forEach(drawBadges)),
  };
}
