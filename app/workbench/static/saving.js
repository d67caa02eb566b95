// Saving: show what will change, write it when asked, and undo it.
//
// A change is {card: {kind, name, text, was}}, {text, was} for blocks of rules, or {finding, text} for a fix.

import { call, Latest } from "./api.js";
import { button, copyButton, count, dialog, el, failure, fill, working } from "./dom.js";
import { remember } from "./drafts.js";
import { game, refresh, teach } from "./game.js";

const CHANGED = 412;
const SIGNS = { "+": "ins", "-": "del" };
const planning = new Latest();
const toast = el("div.toast", { role: "status" });
let shown;

function difference({ file, is_new: isNew, lines }) {
  const line = (text) => el(SIGNS[text[0]] ?? "span", text[0] === "@" ? "⋯" : text.slice(1) || " ");
  const title = [el("b", file), isNew && el("span.quiet", " is new")];
  return el(
    "details.difference",
    { open: !isNew || lines.length < 40 },
    el("summary", title),
    el("pre", lines.map(line)),
  );
}

function paste({ file, tab, card, heading, address, now }) {
  const place = [file, tab && `tab ${tab}`, address && `cell ${address}`].filter(Boolean).join(", ");
  return el(
    "li.paste",
    el("span", el("b", place), el("span.quiet", ` ${heading} of ${card}`), el("br"), now || el("i", "Clear it")),
    now && copyButton("plain", "Copy", () => now),
  );
}

function preview({ differences, pastes, notes, cautions, understood: [before, after] }) {
  return [
    cautions.map((each) => el("p.notice.bad", each)),
    notes.map((each) => el("p.notice", each)),
    after > before && el("p.notice.good", `${count(after - before, "more card")} understood.`),
    pastes.length > 0 && el("ul.stack", pastes.map(paste)),
    differences.map(difference),
  ];
}

function show(title, ...content) {
  shown ??= dialog("saving", "Save");
  fill(shown.body, el("h2", title), content);
  if (!shown.element.open) shown.element.showModal();
}

export function say(text, ...actions) {
  const close = button("close", "×", () => fill(toast), { "aria-label": "Dismiss" });
  fill(toast, el("span", text), actions, close);
}

async function undo({ ticket }) {
  try {
    const drafts = await call("undo", { ticket });
    for (const [key, value] of Object.entries(drafts)) remember(key, value);
    shown?.element.close();
    say("The save was undone.");
    game.dispatchEvent(new CustomEvent("undone", { detail: drafts }));
    refresh();
  } catch (error) {
    show("Not undone", failure(error));
  }
}

function review(saved) {
  show(
    "The last save",
    preview(saved),
    el(
      "div.actions",
      button("primary", "Undo it", () => undo(saved)),
    ),
  );
}

/** Resolves to whether it was saved. `drafts` are given back if it is undone.
 * `isShown` says that the button pressed showed all that it adds, so it is written at once unless there is more to tell. */
export function save(changes, { drafts = {}, isShown = false } = {}) {
  return new Promise((resolve) => {
    const display = (title, ...content) => {
      show(title, content);
      shown.element.onclose = () => shown.element.open || (planning.cancel(), resolve(false));
    };

    function refused(error) {
      // The designer then sees what their text would take the place of.
      const afresh = changes.map((each) => (each.card ? { card: { ...each.card, was: null } } : each));
      const again =
        error.status === CHANGED ? ["Compare with the files as they are now", afresh] : ["Try again", changes];
      const retry = button("plain", again[0], () => begin(again[1], false));
      display("Not saved", failure(error), el("p.quiet", "What you wrote is still here."), el("div.actions", retry));
    }

    async function write(plan) {
      for (const each of shown?.body.querySelectorAll(".actions button") ?? []) each.disabled = true;
      await call("save", { ticket: plan.ticket, drafts });
      for (const key of Object.keys(drafts)) remember(key, null);
      resolve(true);
      shown?.element.close();
      const files = plan.differences.map((each) => each.file).join(", ");
      say(
        `Saved in ${files}.`,
        button("link", "Undo", () => undo(plan)),
      );
      refresh();
    }

    function begin(wanted, isAtOnce) {
      if (isAtOnce) say("Saving…");
      else display("Save", working("Working out what would change…"));
      const work = async (call) => {
        const plan = await call("plan", { changes: wanted });
        fill(toast);
        if (!plan.differences.length) return display("Nothing to save", el("p", "The files say this already."));
        if (isAtOnce && !plan.notes.length && !plan.cautions.length) return write(plan);
        const confirm = button("primary", "Save", () => write(plan).catch(refused));
        const cancel = button("plain", "Cancel", () => shown.element.close());
        display("This is what will change", preview(plan), el("div.actions", confirm, cancel));
        confirm.focus({ preventScroll: true });
      };
      planning.start(work, (error) => (fill(toast), refused(error)));
    }

    begin(changes, isShown);
  });
}

/** One button for each way to settle something. `about` is {finding} or {conventions}; `card` is saved with it. */
export function fixButtons(about, card) {
  const element = el("div.fixes");
  const choice = ({ says, text, wrong }) => {
    const changes = wrong ? [{ ...about, text }] : [card && { card }, { text }].filter(Boolean);
    const label = [el("b", says), !wrong && el("code", text)];
    return button("fix", label, () => save(changes, { isShown: !card }), { title: "Save this" });
  };
  // A slip in a card that is not saved is mended in its box.
  const fits = (fix) => !fix.wrong || about.finding.locations.every((each) => each.file !== "unsaved");
  const { code, locations: [place] = [] } = about.finding ?? {};
  const word =
    code === "unknown-word" && place && [...place.text].slice(place.column - 1, place.end_column - 1).join("");
  const lesson = word && button("fix", el("b", `Teach “${word}”`), () => teach({ word, card }));
  call("fixes", about).then(
    (fixes) => fill(element, fixes.filter(fits).map(choice), lesson),
    () => {},
  );
  return element;
}

/** What is still to be done about saving, and the way back to the last save. */
export function savingBar() {
  const bar = el("div.saving-bar");
  const last = button("last-save", "Last save", () => review(game.status.saved), { hidden: true });
  document.querySelector("main").prepend(bar);
  document.getElementById("state").after(last);
  document.body.append(toast);
  addEventListener("hashchange", () => fill(toast));
  let drawn;
  game.addEventListener("status", () => {
    const { saved, pastes = [], passed_pastes: passed, is_bare: isBare, version } = game.status ?? {};
    last.hidden = !saved;
    if (drawn === version) return;
    drawn = version;
    const [waiting, done] = ["waiting", "done"].map((state) => pastes.filter((each) => each.state === state));
    const offer = (text, label) =>
      el(
        "p.notice",
        el("span", text),
        button("link", label, () => save([])),
      );
    fill(
      bar,
      isBare && offer("This sheet is not a game yet. Its words are drafts, and are in no file.", "Save it as a game"),
      waiting.length > 0 &&
        el(
          "details.panel",
          el("summary", `${count(waiting.length, "change")} to paste into your sheet`),
          el("ul.stack", waiting.map(paste)),
        ),
      passed > 0 && offer(`The sheet has moved on from ${count(passed, "change")} that was kept for it.`, "Review"),
      done.length > 0 &&
        offer(`The sheet now has ${count(done.length, "change")} that was kept for it.`, "Drop the copy"),
    );
  });
}
