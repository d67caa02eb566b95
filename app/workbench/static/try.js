// The Try a card page. Errors come first, against the loaded words; then the whole game is compiled with the card.

import { call, Latest } from "./api.js";
import { button, copyButton, el, failure, fill, working } from "./dom.js";
import { recall, recallAll, remember } from "./drafts.js";
import { Editor } from "./editor.js";
import { badge, cardFace, readBack } from "./face.js";
import { findingView } from "./finding.js";
import { findings, game, go, teach } from "./game.js";
import { save, say } from "./saving.js";

const PROOF_DELAY = 200;
const TRY_DELAY = 600;
const DRAFT = "draft/";
const identity = ({ code, rules }) => JSON.stringify([code, [...rules].sort()]);

export function tryPage() {
  const [proofing, trying] = [new Latest(), new Latest()];
  const kind = el("select", { id: "try-kind", onchange: edited });
  const name = el("input", { id: "try-name", type: "text", autocomplete: "off", oninput: edited });
  const nameFaults = el("ul.faults", { id: "try-name-faults", "aria-live": "polite" });
  name.setAttribute("aria-describedby", nameFaults.id);
  const context = () => ({ sort: kind.value === "rule" ? "rule" : "card" });
  const editor = new Editor({ label: "Text", context, onInput: edited });
  editor.box.placeholder = "Type the text as you would print it.";
  const [preview, reading, conflicts] = [el("div.preview"), el("div"), el("div.stack", { "aria-live": "polite" })];
  const [note, warnings, shelf] = [
    el("p.quiet"),
    el("div.stack"),
    el("div.drafts", { role: "group", "aria-label": "Drafts" }),
  ];
  const copy = copyButton("plain", "Copy the text", () => tried.text);
  const ask = button("plain", "Ask with this card", () => go("ask", { card: card() }));
  const keep = button("primary", "Save…", saveCard);
  const discard = button("link", "Discard the draft", discardDraft);
  // The draft's key; and the game's own card that it started from, as {kind, name, text}, if there is one.
  let key, origin, tried, found;
  const draft = () => ({ kind: kind.value, name: name.value, text: editor.text, origin });
  const isOrigin = () => origin?.name.toLowerCase() === name.value.trim().toLowerCase();
  const card = () => ({
    kind: kind.value,
    name: name.value.trim() || name.placeholder,
    text: editor.text,
    was: isOrigin() ? origin.text : null,
  });
  const isUnsaved = () =>
    origin
      ? ["kind", "name", "text"].some((each) => draft()[each] !== origin[each])
      : Boolean(name.value || editor.text);

  function drawShelf() {
    const chip = ([other, each]) =>
      button("chip", each.name || "Unnamed", () => resume(other), { "aria-pressed": String(other === key) });
    const drafts = recallAll(DRAFT);
    fill(
      shelf,
      drafts.length > 0 && [el("span.quiet", "Your drafts"), drafts.map(chip)],
      (origin || isUnsaved()) && button("chip", "+ New card", () => resume(null)),
    );
    discard.hidden = !isUnsaved();
    keep.disabled = !isUnsaved();
  }

  function edited() {
    remember(key, isUnsaved() ? draft() : null);
    remember("card", key);
    changed(true);
  }

  function discardDraft() {
    const [gone, was] = [key, draft()];
    remember(gone, null);
    show({ ...origin, origin }, null);
    const bringBack = () => {
      remember(gone, was);
      resume(gone);
      say("The draft is back.");
    };
    say("The draft was discarded.", button("link", "Undo", bringBack));
  }

  async function saveCard() {
    const saved = card();
    if (!(await save([{ card: saved }], { drafts: { [key]: draft() } }))) return;
    origin = { kind: saved.kind, name: (name.value = saved.name), text: saved.text };
    drawShelf();
  }

  /** Text that has not been touched follows its file. */
  async function followOrigin() {
    const [followed, isIdle] = [origin, () => origin === followed && !isUnsaved()];
    const now = origin && isIdle() && (await call("card", { id: origin.name }).catch(() => null));
    if (now?.text == null || !isIdle() || now.text === origin.text) return;
    const fresh = { kind: now.face.kind, name: now.face.name, text: now.text };
    show({ ...fresh, origin: fresh }, key);
  }

  function remedy({ code, word, start, end }) {
    if (word) return button("link", `Teach “${word}”`, () => teach({ word, card: card() }));
    if (code !== "declaration") return null;
    // With the lines that are indented under it.
    const characters = [...editor.text];
    const text = characters.slice(start, end).join("") + /^(\n[ \t].*)*/.exec(characters.slice(end).join(""))[0];
    return button("link", "Save it as a declaration", () => teach({ text }));
  }

  function showText({ face, faults }) {
    const inName = faults.filter((each) => each.row < 0);
    fill(preview, cardFace(face, face.name, null, card())).classList.remove("stale");
    fill(
      nameFaults,
      inName.map(({ message, hint }) => el("li", el("b", message), " ", hint)),
    );
    name.setAttribute("aria-invalid", inName.length > 0);
    editor.showFaults(
      faults.filter((each) => each.row >= 0),
      remedy,
    );
  }

  function drawConflicts() {
    const known = new Set(findings().map(identity));
    const view = (each) => {
      const isOld = known.has(identity(each));
      const isSure = game.reports.check?.result || !tried.replaces;
      const label = isSure && badge(isOld ? "note" : "warning", isOld ? "Already in the game" : "New");
      return findingView(each, { card: card(), label });
    };
    const all = [...tried.elsewhere, ...found];
    const unread = game.overview.errors.some((each) => !each.rules.includes(tried.face.name));
    fill(
      conflicts,
      all.map(view),
      !all.length && !game.trouble && el("p.notice.good", "No conflict with the rest of the game was found."),
      game.trouble && el("p.notice", "The game’s files cannot all be read now, so this may conflict with their text."),
      unread && el("p.quiet", "It was not tried against the game’s text that is not understood."),
    );
  }

  async function tryFully(call) {
    tried = await call("try", { card: card() });
    proofing.cancel();
    showText(tried);
    // The compiler's own advice for a slip, such as a missing colon, would point the wrong way.
    const slip = tried.faults.find((each) => each.row >= 0 && ["syntax", "declaration"].includes(each.code));
    fill(reading, slip ? el("p.quiet", slip.message) : readBack(tried.reading)).classList.remove("stale");
    fill(
      warnings,
      tried.warnings.map((each) => el("p.notice.warn", each)),
    );
    note.textContent = tried.replaces && isUnsaved() ? `It takes the place of the game’s own ${tried.face.name}.` : "";
    [copy.disabled, ask.disabled] = [false, !tried.face.understood];
    if (!tried.face.understood) {
      fill(conflicts, el("p.quiet", "Conflicts are looked for once every word is understood."));
      return;
    }
    found = await call("conflicts", { card: card() });
    drawConflicts();
  }

  function changed(isTyping = false) {
    name.placeholder = kind.value === "rule" ? "New rule" : "New card";
    drawShelf();
    fill(warnings);
    [tried, found, copy.disabled, ask.disabled, note.textContent] = [null, null, true, true, ""];
    const fail = (error) => {
      fill(reading);
      preview.classList.add("stale");
      fill(
        conflicts,
        failure(error, () => changed()),
      );
    };
    proofing.start(async (call) => showText(await call("proof-card", { card: card() })), fail, PROOF_DELAY);
    if (!editor.text.trim()) {
      trying.cancel();
      fill(reading, el("p.quiet", "As you type, this says what the text was taken to mean.")).classList.remove("stale");
      fill(conflicts, el("p.quiet", "The card is then tried against every other card and rule."));
      return;
    }
    reading.classList.add("stale");
    fill(conflicts, working("Trying it against the rest of the game…"));
    trying.start(tryFully, fail, isTyping ? TRY_DELAY : 0);
  }

  function show(shown, ownKey) {
    [key, origin] = [ownKey ?? DRAFT + crypto.randomUUID(), shown.origin];
    const printed = game.overview.groups.cards
      .map(([each]) => each)
      .filter((each) => game.overview.kinds.includes(each));
    // A kind stays chosen even while a broken file leaves it undeclared.
    const kinds = [...new Set([...printed, "rule", ...game.overview.kinds, shown.kind ?? "rule"])];
    fill(
      kind,
      kinds.map((value) => el("option", { value }, value)),
    );
    kind.value = shown.kind ?? kinds[0];
    if (name.value !== (shown.name ?? "")) name.value = shown.name ?? "";
    if (editor.text !== (shown.text ?? "")) editor.text = shown.text ?? "";
    changed();
  }

  function resume(chosen) {
    remember("card", chosen);
    show(recall(chosen) ?? {}, chosen);
  }

  /** One of the game's own cards. A draft that was made from it is taken up again. */
  function open({ kind, name, text }) {
    const [earlier] = recallAll(DRAFT).find(([, each]) => each.origin?.name === name && each.name === name) ?? [];
    if (earlier) return resume(earlier);
    show({ kind, name, text, origin: { kind, name, text } }, null);
  }

  game.addEventListener("undone", ({ detail }) => {
    const restored = Object.keys(detail).find((each) => each.startsWith(DRAFT));
    // What has been typed since the save is a draft of its own.
    if (restored === key && isUnsaved()) remember(DRAFT + crypto.randomUUID(), draft());
    if (restored) resume(restored);
  });

  const field = (label, control, id = control.id) => el("div.field", el("label", { for: id }, label), control);
  const element = el(
    "section.page.try",
    el("div.heading", el("h1", { tabindex: -1 }, "Try a card"), el("p.quiet", "Your files change only when you save.")),
    shelf,
    el(
      "div.desk",
      el(
        "div.panel.stack",
        el("div.pair", field("Kind", kind), field("Name", name)),
        nameFaults,
        field("Text", editor.element, editor.box.id),
        el(
          "p.quiet",
          "Put each number on a line of its own, as “name: 2”. ",
          el("kbd", "Ctrl+Space"),
          " shows what may come next.",
        ),
        warnings,
        el("div.actions", keep, ask, copy, discard),
        note,
      ),
      preview,
      el("section.panel", el("h2", "How it is read"), reading),
    ),
    el("section.conflicts", el("h2", "Against the rest of the game"), conflicts),
  );

  return {
    element,
    open,
    edition() {
      if (key) show(draft(), key);
      else show(recall(recall("card")) ?? {}, recall(recall("card")) && recall("card"));
      followOrigin();
    },
    report: () => found && drawConflicts(),
  };
}
