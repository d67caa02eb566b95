// What is typed and not yet saved. The server keeps it, and the browser holds it until the server has it.

import { call } from "./api.js";

const DELAY = 400;
let kept = {};
let unsent = {};
let shelf, timer;
/** Why the drafts may not outlast this browser, if so. */
export let draftTrouble = "";

function hold() {
  // A browser may refuse, and then only the server keeps them.
  try {
    const key = `unsent/${shelf}`;
    if (Object.keys(unsent).length) localStorage.setItem(key, JSON.stringify(unsent));
    else localStorage.removeItem(key);
  } catch {}
}

async function send() {
  const drafts = { ...unsent };
  if (!Object.keys(drafts).length) return;
  try {
    await call("keep", { drafts });
    for (const key of Object.keys(drafts)) if (unsent[key] === drafts[key]) delete unsent[key];
    draftTrouble = "";
    hold();
  } catch (error) {
    draftTrouble = error.status ? error.message : "";
  }
}

/** Called after each poll. `id` tells one game's drafts from another's. */
export async function followDrafts(id) {
  if (id !== shelf) {
    shelf = id;
    try {
      unsent = { ...JSON.parse(localStorage.getItem(`unsent/${id}`)), ...unsent };
    } catch {}
    kept = { ...(await call("drafts").catch((error) => Promise.reject(((shelf = null), error)))), ...unsent };
  }
  await send();
}

/** A value of null forgets it. */
export function remember(key, value) {
  kept[key] = unsent[key] = value;
  hold();
  clearTimeout(timer);
  timer = setTimeout(send, DELAY);
}

export const recall = (key) => kept[key] ?? null;
export const recallAll = (start) => Object.entries(kept).filter(([key, value]) => value && key.startsWith(start));
