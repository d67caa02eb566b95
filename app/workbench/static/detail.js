// All that is known of one card or rule, over whichever page is open.

import { Latest } from "./api.js";
import { atWork } from "./atwork.js";
import { button, dialog, el, failure, fill, gradually, working } from "./dom.js";
import { cardFace, readBack } from "./face.js";
import { findingView, where } from "./finding.js";
import { findingsOf, game, go, rulings, teach } from "./game.js";
import { rulingButton } from "./rulings.js";

const BASES = {
  stated: "Stated by the source",
  inferred: "Inferred: the source only implies it",
  invented: "Invented: the source does not give it",
};
const fact = (name, value) => value && el("div", el("dt", name), el("dd", value));

export function detailDialog() {
  const { element, body } = dialog("detail", "Card");
  const loading = new Latest();
  const [faults, asked] = [el("div.stack"), el("div")];
  const showAtWork = atWork();
  let id, card;

  function drawReports() {
    const { check, test } = game.reports;
    const found = findingsOf(card.face);
    fill(
      faults,
      gradually(el("div.stack"), found, (each) => findingView(each), 5),
      !check && working("Still checking for conflicts…"),
      check?.error && failure(check.error),
      check?.result && !found.length && el("p.quiet", "No finding names it."),
    );
    const bears = (each, at) => card.named_in.includes(at) || each.result?.rules_fired.includes(card.face.rule);
    const own = rulings().filter(bears);
    fill(
      asked,
      gradually(el("div.rulings"), own, rulingButton, 8),
      !test && working("Still running the rulings, to see which use it…"),
      test?.error && failure(test.error),
      test?.result && !own.length && el("p.quiet", "No ruling names it or uses it."),
    );
  }

  function draw() {
    const { face, text } = card;
    const edit = () => go("try", { kind: face.kind, name: face.name, text });
    element.setAttribute("aria-label", face.name);
    drawReports();
    fill(
      body,
      el(
        "div.side",
        cardFace(face),
        text !== null && button("plain", "Try a change", edit),
        card.written && button("plain", "Change it", () => teach({ was: card.written })),
        el(
          "dl.about",
          fact("Basis", BASES[face.basis]),
          fact("Source", card.source),
          fact("Written in", where(card.place)),
          fact("Its text is an override. The card prints", card.printed),
        ),
      ),
      el(
        "div.sections",
        el("section", el("h2", "How it is read"), readBack(card.reading)),
        showAtWork(card.reading),
        el("section", el("h2", "Findings"), faults),
        el("section", el("h2", "Rulings"), asked),
      ),
    );
  }

  function load() {
    card = null;
    const work = async (call) => {
      card = await call("card", { id });
      draw();
    };
    loading.start(work, (error) => {
      // An answer may rest on a word that is no block of its own, such as a counter.
      const lookUp = () => (element.close(), teach({ word: id }));
      fill(body, failure(error), error.status === 422 && el("p", button("link", "Look it up as a word", lookUp)));
    });
  }

  game.addEventListener("card", (event) => {
    id = event.detail;
    fill(body, working("Reading…"));
    if (!element.open) element.showModal();
    load();
  });
  game.addEventListener("edition", () => element.open && load());
  game.addEventListener("report", () => element.open && card && drawReports());
}
