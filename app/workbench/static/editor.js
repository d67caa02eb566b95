// A text box that marks errors in place, and offers what may come next.

import { Latest } from "./api.js";
import { el, fill, marked } from "./dom.js";

let made = 0;

export class Editor {
  #completing = new Latest();
  #offers = [];
  #active = -1;
  #isAccepting = false;
  #context;
  // It lies behind the box with the same text, to carry the marks, to give the box its height and to find the cursor.
  #mirror = el("div.mirror", { "aria-hidden": "true" });
  #menu;
  #messages;

  /** `context` gives the `sort` of text, the `earlier` text that brings names in, and any unsaved `card`. */
  constructor({ label, context, onInput }) {
    const id = `editor-${++made}`;
    this.#context = context;
    this.#menu = el("ul.menu", { id: `${id}-menu`, role: "listbox", "aria-label": "What may come next", hidden: true });
    this.#messages = el("ul.faults", { id: `${id}-faults`, "aria-live": "polite" });
    this.box = el("textarea", {
      id,
      rows: 1,
      spellcheck: "false",
      autocomplete: "off",
      "aria-label": label,
      "aria-autocomplete": "list",
      "aria-controls": this.#menu.id,
      "aria-describedby": this.#messages.id,
      oninput: () => {
        this.#reflect([]);
        this.#messages.classList.add("stale");
        if (this.#isAccepting || !/[^.\s] ?$/.test(this.#beforeCursor())) this.#close();
        else this.#complete();
        onInput();
      },
      onkeydown: (event) => this.#onKey(event),
      onblur: () => this.#close(),
      onpointerdown: () => this.#close(),
    });
    this.element = el("div.editor", el("div.sheet", this.#mirror, this.box, this.#menu), this.#messages);
    this.#reflect([]);
  }

  get text() {
    return this.box.value;
  }

  set text(text) {
    this.box.value = text;
    this.showFaults([]);
  }

  /** `action` may give a button for a fault. */
  showFaults(faults, action = () => null) {
    this.#reflect(faults.map(({ start, end }) => [start, end]));
    this.box.setAttribute("aria-invalid", faults.length > 0);
    this.#messages.classList.remove("stale");
    fill(
      this.#messages,
      faults.map((fault) => el("li", el("b", fault.message), " ", fault.hint, " ", action(fault))),
    );
  }

  #reflect(ranges) {
    // A last line that is empty must still take up room.
    fill(this.#mirror, marked(this.text, ranges), "\u200b");
  }

  #beforeCursor() {
    return this.text.slice(0, this.box.selectionStart);
  }

  #complete() {
    const work = async (call) => {
      const offers = await call("complete", { text: this.#beforeCursor(), earlier: "", ...this.#context() });
      const longer = offers.filter((each) => each.text !== each.typed);
      this.#open(longer);
      // After a whole word, Tab is for leaving the box.
      this.#menu.classList.toggle("partial", longer.length === offers.length && Boolean(longer[0]?.typed));
    };
    // What is on offer was for the text as it stood.
    this.#offers = [];
    this.#completing.start(work, () => this.#close(), 60);
  }

  #open(offers) {
    const option = (offer, at) => {
      const onmousedown = (event) => {
        event.preventDefault();
        this.#accept(at);
      };
      const settings = { id: `${this.#menu.id}-${at}`, role: "option", onmousedown };
      return el(
        "li",
        settings,
        el("span", offer.text),
        " ",
        el("span.quiet", offer.detail || offer.kind.replace(/^word$/, "")),
      );
    };
    fill(this.#menu, offers.map(option));
    this.#offers = offers;
    this.#menu.hidden = !offers.length;
    this.#menu.scrollTop = 0;
    this.#activate(-1);
    if (offers.length) this.#placeMenu(this.box.selectionStart - offers[0].typed.length);
  }

  #placeMenu(offset) {
    const texts = document.createTreeWalker(this.#mirror, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && offset >= texts.currentNode.length) offset -= texts.currentNode.length;
    const range = new Range();
    range.setStart(texts.currentNode, offset);
    range.setEnd(texts.currentNode, offset + 1);
    const [word, sheet] = [range.getBoundingClientRect(), this.#mirror.getBoundingClientRect()];
    const left = Math.min(word.left - sheet.left - 10, sheet.width - this.#menu.offsetWidth);
    Object.assign(this.#menu.style, { left: `${Math.max(left, 0)}px`, top: `${word.bottom - sheet.top + 6}px` });
  }

  #close() {
    this.#completing.cancel();
    this.#open([]);
  }

  #activate(at) {
    this.#active = at;
    [...this.#menu.children].forEach((option, index) => option.setAttribute("aria-selected", index === at));
    this.#menu.children[at]?.scrollIntoView({ block: "nearest" });
    this.box.setAttribute("aria-activedescendant", this.#menu.children[at]?.id ?? "");
  }

  #accept(at) {
    const offer = this.#offers[at];
    if (!offer) return;
    // In the middle of a word, the rest of that word goes too.
    if (offer.typed) this.box.selectionEnd += /^[\p{L}\p{N}]*/u.exec(this.text.slice(this.box.selectionEnd))[0].length;
    this.box.selectionStart -= offer.typed.length;
    this.#isAccepting = true;
    // Unlike setting the text, this can be undone.
    document.execCommand("insertText", false, offer.text);
    this.#isAccepting = false;
  }

  #onKey(event) {
    const { key } = event;
    const size = this.#offers.length;
    const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
    if (key === " " && event.ctrlKey) this.#complete();
    else if (key === "Escape" && !this.#menu.hidden) this.#close();
    else if (size && isPlain && key === "ArrowDown") this.#activate((this.#active + 1) % size);
    else if (size && isPlain && key === "ArrowUp") this.#activate((Math.max(this.#active, 0) + size - 1) % size);
    else if (size && isPlain && (key === "Enter" || key === "Tab") && this.#active >= 0) this.#accept(this.#active);
    else if (size && isPlain && key === "Tab" && this.#menu.classList.contains("partial")) this.#accept(0);
    else {
      if (/^(Arrow|Home|End|Page|Enter|Escape)/.test(key)) this.#close();
      return;
    }
    event.preventDefault();
  }
}
