// The Words page: what the game does not know yet, what was drafted for it, and the questions that only its designer can answer.

import { call, Latest } from "./api.js";
import { button, count, el, empty, failure, fill, gradually, working } from "./dom.js";
import { badge } from "./face.js";
import { findings, game, refresh, teach } from "./game.js";
import { fixButtons, save, say } from "./saving.js";

const section = (title, advice, ...content) =>
  el("section.panel.stack", el("h2", title, " ", el("span.quiet", advice)), content);

function draft({ word, says, was, has_gap: hasGap, book }) {
  return el(
    "li.word",
    button("link", word, () => teach({ word, was })),
    el("span", says, " ", hasGap && badge("warning", "Meaning not given")),
    book && el("q.quiet", book),
  );
}

function question(finding) {
  return el(
    "li.stack",
    el("p", finding.message, " ", el("span.quiet", finding.rules.join(", "))),
    fixButtons({ finding }),
  );
}

export function wordsPage() {
  const loading = new Latest();
  const [summary, questions, lists, rulebook] = [el("p.quiet"), el("div"), el("div.stack"), el("div")];

  async function draftTheRest({ target }) {
    target.disabled = true;
    try {
      const text = await call("draft-rest");
      if (text) await save([{ text }]);
      else say("Nothing more can be told from how the words are used.");
    } catch (error) {
      say(error.message);
    }
    target.disabled = false;
  }

  function useBook(book) {
    call("rulebook", { book }).then(refresh, (error) => say(error.message));
  }

  async function picked({ target: { files } }) {
    if (!files[0]) return;
    const bytes = new Uint8Array(await files[0].arrayBuffer());
    useBook({ name: files[0].name, bytes: btoa(Array.from(bytes, (each) => String.fromCharCode(each)).join("")) });
  }

  function drawBook({ only_book: onlyBook, only_cards: onlyCards }) {
    const name = game.status.rulebook;
    const picker = el("input", {
      type: "file",
      accept: ".md,.markdown,.txt,text/plain",
      "aria-label": "Rulebook",
      onchange: picked,
    });
    const list = (title, terms) => el("div", el("h4", title), el("p", terms.join(", ") || "None"));
    const content = name
      ? [
          list("Only in the rulebook", onlyBook),
          list("Only on the cards", onlyCards),
          el(
            "p",
            button("link", "Put it away", () => useBook(null)),
          ),
        ]
      : [
          el(
            "p.quiet",
            "Choose it as text or Markdown, to see what it says of each word, and which terms only it or the cards use.",
          ),
          picker,
        ];
    fill(rulebook, section("Your rulebook", name, content));
  }

  function draw(words) {
    const { unknown, drafts } = words;
    const chip = ({ word, cards, book }) =>
      button("chip", [word, " ", el("span.size", cards)], () => teach({ word }), { title: book || null });
    const start = button("primary", "Teach them", () => teach({ word: unknown[0].word }));
    fill(
      lists,
      unknown.length > 0 &&
        section(
          "Not known yet",
          "with how many cards each holds back",
          gradually(el("div.chips"), unknown, chip, 60),
          el(
            "div.actions",
            start,
            !game.status.is_bare && button("plain", "Draft all that can be drafted", draftTheRest),
          ),
        ),
      drafts.length > 0 &&
        section(
          "Drafted from the cards",
          "Open one to confirm or change it.",
          gradually(el("ul.words"), drafts, draft, 60),
        ),
      !unknown.length &&
        !drafts.length &&
        empty("Every word is known", "The game’s own words are under Cards, as Terms."),
    );
    drawBook(words);
  }

  function drawQuestions() {
    const asking = findings().filter((each) => each.hint.includes("convention: ") && !each.hint.includes("1/1"));
    const distinct = [...new Map(asking.reverse().map((each) => [each.hint, each])).values()].reverse();
    fill(
      questions,
      distinct.length > 0 &&
        section("Questions for you", "Games differ on these.", el("ul.stack", distinct.map(question))),
    );
  }

  const heading = el(
    "div.heading",
    el("h1", { tabindex: -1 }, "Words"),
    summary,
    button("link", "Write a declaration", () => teach({})),
  );
  fill(lists, working("Looking at the words…"));
  return {
    element: el("section.page", heading, el("div.stack", questions, lists, rulebook)),
    edition() {
      const total = game.overview.groups.cards.reduce((sum, [, size]) => sum + size, 0);
      summary.textContent = total ? `${total - game.overview.unread} of ${count(total, "card")} understood` : "";
      drawQuestions();
      loading.start(
        async (call) => draw(await call("words")),
        (error) => fill(lists, failure(error)),
      );
    },
    report: drawQuestions,
  };
}
