// The frame around the pages: which one is shown, and how the game stands.

import { askPage } from "./ask.js";
import { balancePage } from "./balance.js";
import { cardsPage } from "./cards.js";
import { detailDialog } from "./detail.js";
import { count, leaveFor } from "./dom.js";
import { findingsPage } from "./findings.js";
import { findings, follow, game } from "./game.js";
import { savingBar } from "./saving.js";
import { teachDialog } from "./teach.js";
import { tryPage } from "./try.js";
import { wordsPage } from "./words.js";

// Each makes {element, edition(), report(), open(what)}. A page hears of a change only once it is in view.
const MAKERS = {
  cards: cardsPage,
  words: wordsPage,
  try: tryPage,
  ask: askPage,
  balance: balancePage,
  findings: findingsPage,
};
const pages = new Map();
let current;
const byId = (id) => document.getElementById(id);

function route() {
  const name = Object.hasOwn(MAKERS, location.hash.slice(1)) ? location.hash.slice(1) : "cards";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === `#${name}` ? "page" : "false");
  }
  if (!game.overview) return null;
  if (!pages.has(name)) {
    pages.set(name, { ...MAKERS[name](), due: "edition" });
    document.querySelector("main").append(pages.get(name).element);
  }
  const page = pages.get(name);
  if (page !== current) {
    if (current) [current.scrolled, current.element.hidden] = [scrollY, true];
    [current, page.element.hidden] = [page, false];
    scrollTo(0, page.scrolled ?? 0);
  }
  if (page.due) page[page.due]();
  page.due = null;
  const heading = page.element.querySelector("h1");
  document.title = `${heading.textContent} · ${game.status.title} · Rulewright`;
  return heading;
}

function setText(element, text) {
  // A screen reader would say it again each second.
  if (element.textContent !== text) element.textContent = text;
}

function showStatus() {
  const { status, trouble, isReading, reports } = game;
  const [sort, text] = [
    trouble && ["stale", "Out of date"],
    isReading && ["busy", "Reading…"],
    !reports.check && ["busy", "Checking…"],
    !reports.test && ["busy", "Running rulings…"],
    (reports.check?.error || reports.test?.error) && ["stale", "Not fully checked"],
    ["fresh", "Up to date"],
  ].find(Boolean);
  byId("state").className = `state ${sort}`;
  setText(byId("state"), text);
  setText(byId("banner"), trouble);
  byId("banner").hidden = !trouble;
  byId("opening").hidden = Boolean(game.overview || trouble);
  if (status) setText(byId("title"), [status.title, ...status.options].join(" + "));
  const faults = game.overview ? findings().filter((each) => each.severity !== "note") : [];
  const tally = byId("tally");
  Object.assign(tally, { hidden: !faults.length, title: count(faults.length, "fault") });
  setText(tally, faults.length.toLocaleString("en"));
  tally.classList.toggle("error", faults[0]?.severity === "error");
}

game.addEventListener("status", showStatus);
for (const news of ["edition", "report"]) {
  game.addEventListener(news, () => {
    for (const page of pages.values()) page.due = page.due === "edition" ? page.due : news;
    route();
  });
}
game.addEventListener("go", ({ detail }) => {
  leaveFor(`#${detail.page}`);
  route().focus({ preventScroll: true });
  scrollTo(0, 0);
  pages.get(detail.page).open(detail.what);
});
addEventListener("hashchange", () => route()?.focus({ preventScroll: true }));
history.scrollRestoration = "manual";
detailDialog();
teachDialog();
savingBar();
route();
follow();
