// Teach the game one word: accept or change what it is taken for, see what that unlocks, save it, and go to the next.

import { call, Latest } from "./api.js";
import { button, count, dialog, el, failure, fill, marked, working } from "./dom.js";
import { recall, remember } from "./drafts.js";
import { Editor } from "./editor.js";
import { game } from "./game.js";
import { save } from "./saving.js";

const TRIAL_DELAY = 350;
const MOST_NAMES = 6;
const ADVICE = {
  keyword: "Write it as you would on a card. If you leave it blank, an answer that turns on it says so.",
  verb: "Use the names in braces, as in “Draw N cards” or “The target dies”. If you leave it blank, an answer that turns on it says so.",
};
const names = (list) => list.slice(0, MOST_NAMES).join(", ") + (list.length > MOST_NAMES ? ", …" : "");
const field = (label, control, id = control.id) => el("div.field", el("label", { for: id }, label), control);

function example([name, text], word) {
  const at = text.toLowerCase().indexOf(word.toLowerCase());
  const start = [...text.slice(0, at)].length;
  return el("li", el("span.quiet", name), " ", marked(text, at < 0 ? [] : [[start, start + [...word].length]]));
}

function outcome({ text, faults, unlocked, spoilt, held, has_gap: hasGap }, isShown) {
  return [
    faults.map((each) => el("p.notice.bad", each)),
    unlocked.length > 0 && el("p.notice.good", `${count(unlocked.length, "more card")} understood: ${names(unlocked)}`),
    spoilt.length > 0 && el("p.notice.bad", `No longer understood: ${names(spoilt)}`),
    !faults.length && held.map(([name, why]) => el("p.quiet", el("b", name), ` is still held back. ${why}`)),
    hasGap &&
      !faults.length &&
      el("p.quiet", "What it does is left open, so a question that turns on it is inconclusive."),
    !isShown && [el("h4", "This is what is saved"), el("pre", text)],
  ];
}

/** The control for a form's meaning: {element, id, read()}. */
function meaningControl({ sort, meaning, choices, names: known, asks }, onInput) {
  const id = "teach-meaning";
  if (choices.length) {
    const options = choices.map(([value, label]) => el("option", { value, selected: value === meaning }, label));
    const element = el("select", { id, onchange: onInput }, options);
    return { element, id, read: () => element.value };
  }
  if (sort === "synonym") {
    const input = el("input", {
      id,
      type: "text",
      list: "teach-names",
      value: meaning,
      autocomplete: "off",
      oninput: onInput,
    });
    const list = el(
      "datalist",
      { id: "teach-names" },
      known.map((value) => el("option", { value })),
    );
    return { element: [input, list], id, read: () => input.value };
  }
  const editor = new Editor({
    label: asks,
    context: () => ({ sort: { keyword: "card", verb: "effect" }[sort] ?? "" }),
    onInput,
  });
  editor.text = meaning;
  return { element: editor.element, id: editor.box.id, read: () => editor.text };
}

export function teachDialog() {
  const { element, body } = dialog("teach", "Teach a word");
  const [loading, trying] = [new Latest(), new Latest()];
  // The words that were passed over since the dialog was opened.
  let skipped;

  async function next(card) {
    fill(body, working("Looking for the next word…"));
    const { unknown, drafts } = await call("words", { card });
    const left = [...unknown, ...drafts.filter((each) => each.has_gap)].find((each) => !skipped.has(each.word));
    if (left && !card) open({ word: left.word, was: left.was });
    else element.close();
  }

  function draw(lesson, { card, text }) {
    const { word, was, forms } = lesson;
    const key = `word/${was || word}`;
    const kept = text ? { sort: "text", meaning: text } : recall(key);
    const options = forms.map((each, at) =>
      el("option", { value: each.sort }, each.says, !at && lesson.is_proposed && !was && " (proposed)"),
    );
    const sort = el("select", { id: "teach-sort", onchange: () => choose(true) }, options);
    const [asking, result] = [el("div.stack"), el("div.stack", { "aria-live": "polite" })];
    const keep = button("primary", word && !card ? "Save and go on" : "Save", accept, { disabled: true });
    const goOn = () => (skipped.add(word), next(card).catch((error) => fill(body, failure(error))));
    let term, tried;

    function attempt() {
      keep.disabled = true;
      result.classList.add("stale");
      const show = (...content) => fill(result, content).classList.remove("stale");
      if (["synonym", "text"].includes(term().sort) && !term().meaning.trim() && !was) return (trying.cancel(), show());
      if (!result.firstChild) fill(result, working("Trying it on the cards…"));
      const work = async (call) => {
        tried = await call("trial", { term: term(), was, card });
        show(outcome(tried, term().sort === "text"));
        keep.disabled = tried.faults.length > 0;
      };
      trying.start(work, (error) => show(failure(error, attempt)), TRIAL_DELAY);
    }

    function edited() {
      remember(key, term());
      attempt();
    }

    function choose(isAsked) {
      const blank = forms.find((each) => each.sort === sort.value);
      const form = { ...blank, ...(kept?.sort === blank.sort && { meaning: kept.meaning }) };
      if (form.sort === "text" && !form.meaning) form.meaning = tried?.text ?? "";
      const control = form.asks && meaningControl(form, edited);
      term = () => ({ word: form.word, sort: form.sort, shape: form.shape, meaning: control ? control.read() : "" });
      const shape = form.sort === "verb" && el("p", el("code", form.shape));
      fill(
        asking,
        shape,
        control && field(form.asks, control.element, control.id),
        ADVICE[form.sort] && el("p.quiet", ADVICE[form.sort]),
      );
      if (isAsked) edited();
      else attempt();
    }

    async function accept() {
      keep.disabled = true;
      const isSaved = await save([{ text: tried.text, was }], { drafts: { [key]: term() }, isShown: true });
      keep.disabled = false;
      if (isSaved && word) goOn();
      else if (isSaved) element.close();
    }

    if (forms.some((each) => each.sort === kept?.sort)) sort.value = kept.sort;
    const more = lesson.cards - lesson.examples.length;
    fill(
      body,
      el("h2", word ? `What is “${word}”?` : "Write a declaration"),
      lesson.cards > 0 &&
        el(
          "ul.examples",
          lesson.examples.map((each) => example(each, word)),
          more > 0 && el("li.quiet", `And ${more} more.`),
        ),
      lesson.book && el("blockquote.book", el("span.quiet", "Your rulebook says "), lesson.book),
      forms.length > 1 && field("It is", sort),
      asking,
      result,
      el("div.actions", keep, word && !card && button("plain", "Skip", goOn)),
    );
    choose(false);
    (forms.length > 1 ? sort : body.querySelector("textarea")).focus();
  }

  function open(what) {
    trying.cancel();
    fill(body, working("Looking at how it is used…"));
    if (!element.open) {
      skipped = new Set();
      element.showModal();
    }
    const work = async (call) => draw(await call("lesson", { word: "", ...what }), what);
    loading.start(work, (error) => fill(body, failure(error)));
  }

  game.addEventListener("teach", (event) => open(event.detail));
}
