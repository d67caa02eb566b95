// The lines of a question, each with its own box.

import { button, el, fill } from "./dom.js";
import { Editor } from "./editor.js";

// For each field: its label, what its box asks for, and the sort of text to complete.
const FIELDS = {
  given: ["Given", "What there is", "given"],
  when: ["When", "What happens", "when"],
  choosing: ["Choosing", "Answers to its choices, in order", "choosing"],
  rolling: ["Rolling", "What its dice show, in order", "rolling"],
  then: ["Then", "A claim to judge; leave it empty to list the outcomes", "then"],
  refused: ["Refused", "An action that should be illegal", "refused"],
  possibly: ["Possibly", "What should be so in some outcome", "then"],
  chance: ["Chance", "What should be so with this chance", "then"],
  average: ["Average", "The amount that should have this average", "amount"],
  stops: ["Stops", "in a loop, with no target, at a gap or at a tie", ""],
  prefer: ["Prefer", "Which reading of a rule to use", "prefer"],
  convention: ["Convention", "How to settle a point on which games differ", "point"],
  answer: ["Answer", "The ruling in plain words", ""],
};
const FIGURES = { chance: "1/2", average: "1" };
export const BLANK = ["given", "when", "then"].map((field) => ({ field, text: "" }));

export class Situation {
  #rows = [];
  #list = el("div.rows");
  #onInput;
  #card;

  /** `card` gives the unsaved card, if there is one. */
  constructor({ onInput, card }) {
    [this.#onInput, this.#card] = [onInput, card];
    const choice = ([name, [label]]) =>
      button("chip", label, () => {
        more.open = false;
        this.#add(name);
      });
    const more = el("details.add", el("summary", "Add a line"), el("div.chips", Object.entries(FIELDS).map(choice)));
    this.element = el("div.stack", this.#list, more);
  }

  get rows() {
    const field = ({ name, figure }) => (figure ? `${name} ${figure.value}` : name);
    return this.#rows.map((row) => ({ field: field(row), text: row.editor.text }));
  }

  set rows(rows) {
    this.#rows = rows.map((row) => this.#make(row));
    fill(
      this.#list,
      this.#rows.map((row) => row.element),
    );
  }

  showFaults(faults) {
    this.#rows.forEach((row, at) => row.editor.showFaults(faults.filter((fault) => fault.row === at)));
  }

  focus(at = 0) {
    this.#rows[at]?.editor.box.focus();
  }

  #make({ field, text }) {
    const [name, ...rest] = field.split(" ");
    const [label, placeholder, sort] = Object.hasOwn(FIELDS, name) ? FIELDS[name] : [name || "Line", "", ""];
    const earlier = () => this.#rows.slice(0, this.#rows.indexOf(row)).filter((each) => each.name === "given");
    const context = () => ({
      sort,
      card: this.#card(),
      earlier: earlier()
        .map((each) => each.editor.text)
        .join("\n"),
    });
    const editor = new Editor({ label, context, onInput: this.#onInput });
    [editor.text, editor.box.placeholder] = [text, placeholder];
    const settings = { type: "text", "aria-label": `The ${name} expected`, oninput: this.#onInput };
    const figure =
      Object.hasOwn(FIGURES, name) && el("input.figure", { ...settings, value: rest.join(" ") || FIGURES[name] });
    const remove = button("close", "×", () => this.#remove(row), { "aria-label": `Remove this ${label} line` });
    const element = el("div.row", el("label", { for: editor.box.id }, label), figure, editor.element, remove);
    const row = { name, figure, editor, element };
    return row;
  }

  /** Where a line can stand only in one place, it goes there. */
  #add(name) {
    const after = (...names) => this.#rows.findLastIndex((row) => names.includes(row.name)) + 1;
    const script = after("when", "choosing", "rolling") || this.#rows.length;
    const at =
      { prefer: 0, convention: 0, given: after("prefer", "convention", "given"), choosing: script, rolling: script }[name] ?? this.#rows.length;
    const row = this.#make({ field: name, text: "" });
    this.#list.insertBefore(row.element, this.#rows[at]?.element ?? null);
    this.#rows.splice(at, 0, row);
    this.focus(at);
  }

  #remove(row) {
    const at = this.#rows.indexOf(row);
    this.#rows.splice(at, 1);
    row.element.remove();
    this.focus(Math.min(at, this.#rows.length - 1));
    this.#onInput();
  }
}
