// A card's abilities at work, and the questions that it raises.

import { call, Latest } from "./api.js";
import { button, copyButton, el, failure, fill, gradually, working } from "./dom.js";
import { go } from "./game.js";
import { save } from "./saving.js";

const STEPS = { given: "Given", before: "Before", when: "When", after: "After", without: "Without it" };

function example(each) {
  const step = ([key, label]) => each[key].length > 0 && el("div", el("dt", label), el("dd", each[key].join(" ")));
  return el(
    "figure.place.example",
    el("figcaption", el("b", each.text)),
    each.when.length
      ? el("dl", Object.entries(STEPS).map(step))
      : el("p.notice", "No situation was found in which this changes anything."),
    each.varies && el("p.quiet", "It can also end otherwise."),
  );
}

function question(each) {
  const trouble = el("div");
  const open = () =>
    call("rows", { text: each.ruling }).then(
      (rows) => go("ask", { rows, origin: { sort: "draft", question: each.question } }),
      (error) => fill(trouble, failure(error)),
    );
  return el(
    "article.panel.stack",
    el("h3", each.question),
    el("p", each.answer),
    el(
      "div.actions",
      button("plain", "Save…", () => save([{ text: each.ruling }])),
      button("plain", "Open as a ruling", open),
      copyButton("plain", "Copy", () => each.ruling),
    ),
    trouble,
  );
}

/** Two sections, which `show` fills for one card. The questions take a while, so they wait to be asked for. */
export function atWork() {
  const [examples, questions] = [el("div.stack"), el("div.stack")];
  const [loading, asking] = [new Latest(), new Latest()];

  function findQuestions(name) {
    fill(questions, working("Trying it with the other cards…"));
    const work = async (call) => {
      const found = await call("questions", { name });
      if (found.length) gradually(questions, found, question, 5);
      else fill(questions, el("p.quiet", "No other card was found to bear on it."));
    };
    asking.start(work, (error) => fill(questions, failure(error)));
  }

  function show({ name, sort }) {
    asking.cancel();
    fill(examples, working("Finding an example…"));
    fill(questions, button("plain", "Find the questions", () => findQuestions(name)));
    const work = async (call) => {
      const found = await call("at-work", { name, sort });
      fill(examples, found.length ? found.map(example) : el("p.quiet", "It has no ability to show."));
    };
    loading.start(work, (error) => fill(examples, failure(error)));
    return [
      el("section", el("h2", "At work"), examples),
      ["card", "rule"].includes(sort) && el("section", el("h2", "Questions"), questions),
    ];
  }

  return show;
}
