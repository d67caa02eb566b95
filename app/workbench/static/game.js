// What is known of the game, kept up to date as its files change.

import { call, Latest } from "./api.js";
import { draftTrouble, followDrafts } from "./drafts.js";

export { recall, remember } from "./drafts.js";

const POLL = 1000;
const EAGER_POLL = 250;

/** It sends "status" after each poll, "edition" when the files have been read anew, and "report" as each is done
 * or when `trouble` comes or goes. */
export const game = Object.assign(new EventTarget(), {
  status: null,
  // Why what is shown may be out of date.
  trouble: "",
  overview: null,
  isReading: true,
  // "check" and "test", once they are done: each has a `result` or an `error`.
  reports: {},
});

const reading = new Latest();
const announce = (news) => game.dispatchEvent(new Event(news));
let unreadable = "";
let timer;

function readEdition() {
  Object.assign(game, { isReading: true, reports: {} });
  const finish = (problem) => {
    [game.isReading, unreadable] = [false, problem];
    announce("status");
  };
  reading.start(
    async (call) => {
      game.overview = await call("overview");
      finish("");
      announce("edition");
    },
    (error) => finish(error.message),
  );
}

async function poll() {
  timer = null;
  const wasTroubled = Boolean(game.trouble);
  try {
    const [before, status] = [game.status, await call("status")];
    await followDrafts(status.shelf);
    game.status = status;
    if (status.version !== before?.version) readEdition();
    for (const name of game.isReading ? [] : status.reports.filter((each) => !game.reports[each])) {
      const report = await call("report", { name }).then(
        (result) => result && { result },
        (error) => ({ error }),
      );
      if (report) game.reports[name] = report;
      announce("report");
    }
    game.trouble = status.problem || unreadable || draftTrouble;
  } catch (error) {
    game.trouble = error.message;
  }
  announce("status");
  if (wasTroubled !== Boolean(game.trouble)) announce("report");
  timer = setTimeout(poll, game.reports.test || game.trouble ? POLL : EAGER_POLL);
}

export const follow = poll;

/** Look now, since the files have just been changed. */
export function refresh() {
  if (!timer) return;
  clearTimeout(timer);
  poll();
}

/** Until the check is done, these are only the compile errors. */
export const findings = () => game.reports.check?.result?.findings ?? game.overview.errors;

const indexes = new WeakMap();

export function findingsOf(face) {
  const all = findings();
  if (!indexes.has(all)) {
    const index = new Map();
    for (const finding of all) {
      for (const name of finding.rules) index.set(name, [...(index.get(name) ?? []), finding]);
    }
    indexes.set(all, index);
  }
  return [...new Set([face.name, face.rule].flatMap((name) => indexes.get(all).get(name) ?? []))];
}

/** Each ruling has a `result` once they have all been run. */
export function rulings() {
  const results = game.reports.test?.result?.rulings;
  return game.overview.rulings.map((ruling, at) => ({ ...ruling, result: results?.[at] }));
}

/** Go to a page, and hand it something to open. */
export function go(page, what) {
  game.dispatchEvent(new CustomEvent("go", { detail: { page, what } }));
}

export function showCard(id) {
  game.dispatchEvent(new CustomEvent("card", { detail: id }));
}

/** `what` has the `word`, or the declaration that it `was`, or some `text` to start from; and any unsaved `card`. */
export function teach(what) {
  game.dispatchEvent(new CustomEvent("teach", { detail: what }));
}
