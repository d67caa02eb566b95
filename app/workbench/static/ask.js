// The Ask page: ask a question or build a situation, and run it.

import { answerView } from "./answer.js";
import { call, Latest } from "./api.js";
import { button, el, empty, failure, fill, working } from "./dom.js";
import { recall, remember, rulings } from "./game.js";
import { questionBox, unanswered } from "./question.js";
import { rulingList } from "./rulings.js";
import { BLANK, Situation } from "./situation.js";

const PROOF_DELAY = 450;

export function askPage() {
  const [proofing, asking] = [new Latest(), new Latest()];
  const situation = new Situation({ onInput: edited, card: () => card });
  const library = rulingList();
  const result = el("section.result", { "aria-label": "Answer", tabindex: -1 });
  const box = questionBox({ onAsk: askInWords, onInput: searched });
  const [extra, back] = [el("div"), el("div")];
  const stopButton = button("plain", "Stop", stop, { hidden: true });
  const example = button("plain", "Show me an example", showExample);
  // The ruling, witness or question that the lines are, until they are edited; and the unsaved card they are run with.
  let origin, card;
  // Lines that were typed, and that something else has since taken the place of.
  let typed;
  let isAnswered = false;
  const question = () => ({ rows: situation.rows, card });
  const keep = (wasRun = false) => remember("question", { ...question(), origin, typed, words: box.input.value, wasRun });

  function searched(words) {
    library.search(words);
    keep(isAnswered);
  }

  function askInWords(text) {
    rest(working("Reading the question…"));
    stopButton.hidden = false;
    const work = async (call) => {
      const { rows, origin, ...found } = await call("question", { text, card });
      if (origin) open({ rows, origin, card });
      else rest(unanswered({ ...found, rows }, () => open({ rows, card })));
    };
    asking.start(work, (error) => rest(failure(error, () => askInWords(text))));
  }

  function offerTyped(rows) {
    typed = rows;
    fill(back, typed && button("link", "Back to the lines that you typed", () => open({ rows: typed, card, isBack: true })));
  }

  function rest(...content) {
    asking.cancel();
    [isAnswered, stopButton.hidden] = [false, true];
    const advice = "Ask in your own words, or say what there is and what happens. Every way it can go is tried.";
    fill(result, content.length ? content : empty("What happens if…?", advice, example)).classList.remove("stale");
  }

  /** An answer to lines that have since been edited is greyed, and cannot be copied. */
  function setStale(isStale) {
    result.classList.toggle("stale", isStale);
    for (const each of result.querySelectorAll(".closing button")) each.disabled = isStale;
  }

  function showExample() {
    const work = async (call) => {
      open({ rows: await call("example"), card });
      run();
    };
    asking.start(work, (error) => rest(failure(error)));
  }

  function proof() {
    const work = async (call) => situation.showFaults(await call("proof-question", question()));
    // Running it says what is wrong, if this could not.
    proofing.start(work, () => situation.showFaults([]), PROOF_DELAY);
  }

  function edited() {
    [origin, isAnswered] = [null, false];
    keep();
    setStale(!result.querySelector(".empty"));
    proof();
  }

  function run(shouldReveal = false) {
    const [asked, from] = [question(), origin];
    const isCurrent = () => JSON.stringify(asked) === JSON.stringify(question());
    const written = asked.rows.filter((row) => row.text.trim());
    keep(true);
    if (written.length && written.every((row) => row.field === "answer")) {
      const caution = "This ruling is prose. The rules were not run to check it.";
      return rest(el("div.panel.stack", el("h2", from?.question), el("p", written[0].text), el("p.quiet", caution)));
    }
    rest(working("Trying every way that this can go…"));
    stopButton.hidden = false;
    const work = async (call) => {
      const answer = await call("ask", asked);
      if (isCurrent()) situation.showFaults(answer.faults);
      if (answer.faults.length) {
        rest(el("div.notice.bad", { role: "alert" }, "Some of the words were not understood. They are marked."));
        if (shouldReveal) situation.focus(answer.faults[0].row);
      } else {
        rest(answerView(answer, asked, from));
        setStale(!isCurrent());
        if (shouldReveal && result.offsetTop > situation.element.offsetTop) result.scrollIntoView();
      }
      isAnswered = isCurrent();
    };
    asking.start(work, (error) => rest(failure(error, () => run())));
  }

  function stop() {
    rest(
      el("p.notice", { role: "status" }, "Stopped. Script some decisions with Choosing or Rolling to make it quicker."),
    );
    runButton.focus();
    call("stop").catch((error) => rest(failure(error)));
  }

  function useCard(chosen) {
    card = chosen;
    const drop = () => {
      useCard(null);
      edited();
    };
    fill(
      extra,
      card &&
        el("p.notice", el("span", "With your unsaved ", el("b", card.name)), button("link", "Leave it out", drop)),
    );
  }

  function open(what) {
    useCard(what.card);
    const isTyped = what.rows && !origin && situation.rows.some((row) => row.text.trim());
    offerTyped(what.isBack ? null : isTyped ? situation.rows : typed);
    origin = what.origin;
    if (what.rows) situation.rows = what.rows;
    keep();
    proofing.cancel();
    if (origin || what.isBack) return run(true);
    rest();
    proof();
    situation.focus();
  }

  const runButton = button("primary", "Run", () => run(true), { "aria-keyshortcuts": "Control+Enter" });
  const clear = button("plain", "Clear", () => open({ rows: BLANK, card }));
  function onkeydown(event) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run(true);
  }
  const actions = el("div.actions", runButton, stopButton, clear, el("kbd", "Ctrl+Enter"));
  const form = el(
    "section.panel.stack.situation",
    { onkeydown },
    el("h1", { tabindex: -1 }, "Ask"),
    box.element,
    extra,
    back,
    situation.element,
    actions,
  );

  const kept = recall("question");
  situation.rows = kept?.rows ?? BLANK;
  [origin, box.input.value] = [kept?.origin, kept?.words ?? ""];
  useCard(kept?.card);
  offerTyped(kept?.typed);
  rest();
  isAnswered = Boolean(kept?.wasRun);
  return {
    element: el("section.page.ask", form, result, library.element),
    open,
    edition() {
      library.draw();
      library.search(box.input.value);
      // The words may now mean something else, or have another answer.
      if (origin?.sort === "question") return askInWords(origin.question);
      if (origin?.sort === "ruling") {
        // The ruling itself may be what was changed.
        const now = rulings().find((each) => each.question === origin.question);
        if (now) situation.rows = now.rows;
        else origin = null;
      }
      if (isAnswered || !stopButton.hidden) run();
      else proof();
    },
    report: library.draw,
  };
}
