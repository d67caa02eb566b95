// The Try a card page. Errors come first, against the loaded words; then the whole game is compiled with the card.

import { Latest } from "./api.js";
import { button, copyButton, el, failure, fill, working } from "./dom.js";
import { Editor } from "./editor.js";
import { badge, cardFace, readBack } from "./face.js";
import { findingView } from "./finding.js";
import { findings, game, go, recall, remember } from "./game.js";

const PROOF_DELAY = 200;
const TRY_DELAY = 600;
const identity = ({ code, rules }) => JSON.stringify([code, [...rules].sort()]);

export function tryPage() {
  const [proofing, trying] = [new Latest(), new Latest()];
  const kind = el("select", { id: "try-kind", onchange: changed });
  const name = el("input", { id: "try-name", type: "text", autocomplete: "off", oninput: changed });
  const context = () => ({ sort: kind.value === "rule" ? "rule" : "card" });
  const editor = new Editor({ label: "Text", context, onInput: changed });
  editor.box.placeholder = "Type the text as you would print it.";
  const [preview, reading, conflicts] = [el("div.preview"), el("div"), el("div.stack", { "aria-live": "polite" })];
  const note = el("p.quiet");
  const copy = copyButton("plain", "Copy the text", () => tried.text);
  const ask = button("plain", "Ask with this card", () => go("ask", { card: card() }));
  const card = () => ({ kind: kind.value, name: name.value.trim() || name.placeholder, text: editor.text });
  let tried, found;

  function showText({ face, faults }) {
    fill(preview, cardFace(face));
    editor.showFaults(faults);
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
    fill(reading, readBack(tried.reading)).classList.remove("stale");
    note.textContent = tried.replaces ? `It takes the place of the game’s own ${tried.face.name}, here only.` : "";
    [copy.disabled, ask.disabled] = [false, !tried.face.understood];
    if (!tried.face.understood) {
      fill(conflicts, el("p.quiet", "Conflicts are looked for once every word is understood."));
      return;
    }
    found = await call("conflicts", { card: card() });
    drawConflicts();
  }

  function changed() {
    name.placeholder = kind.value === "rule" ? "New rule" : "New card";
    remember("card", { ...card(), name: name.value });
    [tried, found, copy.disabled, ask.disabled, note.textContent] = [null, null, true, true, ""];
    const fail = (error) => {
      fill(reading);
      fill(conflicts, failure(error, changed));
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
    trying.start(tryFully, fail, TRY_DELAY);
  }

  function open(opened) {
    const printed = game.overview.groups.cards
      .map(([each]) => each)
      .filter((each) => game.overview.kinds.includes(each));
    // A kind stays chosen even while a broken file leaves it undeclared.
    const kinds = [...new Set([...printed, "rule", ...game.overview.kinds, opened.kind ?? "rule"])];
    fill(
      kind,
      kinds.map((value) => el("option", { value }, value)),
    );
    kind.value = opened.kind ?? kinds[0];
    if (name.value !== opened.name) name.value = opened.name;
    if (editor.text !== opened.text) editor.text = opened.text;
    changed();
  }

  const field = (label, control, id = control.id) => el("div.field", el("label", { for: id }, label), control);
  const element = el(
    "section.page.try",
    el("div.heading", el("h1", { tabindex: -1 }, "Try a card"), el("p.quiet", "Nothing here changes your files.")),
    el(
      "div.desk",
      el(
        "div.panel.stack",
        el("div.pair", field("Kind", kind), field("Name", name)),
        field("Text", editor.element, editor.box.id),
        el(
          "p.quiet",
          "Put each number on a line of its own, as “name: 2”. ",
          el("kbd", "Ctrl+Space"),
          " shows what may come next.",
        ),
        el("div.actions", copy, ask, note),
      ),
      preview,
      el("section.panel", el("h2", "How it is read"), reading),
    ),
    el("section.conflicts", el("h2", "Against the rest of the game"), conflicts),
  );

  return {
    element,
    open,
    edition: () => open(kind.value ? { ...card(), name: name.value } : (recall("card") ?? { name: "", text: "" })),
    report: () => found && drawConflicts(),
  };
}
