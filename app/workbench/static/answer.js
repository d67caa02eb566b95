// A verdict, its odds, and its outcomes side by side.

import { Latest } from "./api.js";
import { button, capital, copyButton, count, dialog, el, failure, fill, working } from "./dom.js";
import { badge } from "./face.js";
import { game, showCard } from "./game.js";
import { fixButtons, save } from "./saving.js";
import { stepper } from "./stepper.js";

const DECIDERS = {
  choice: "a player’s choice",
  chance: "chance",
  order: "an unstated order",
  tie: "an unbroken tie",
  unknown: "a number that is not given",
  reading: "how a rule is read",
  point: "a point on which games differ",
};
const STAMPS = { yes: "Yes", no: "No", depends: "Depends" };
const [CONFLICT, SETTLED] = ["Conflict", "Settled"];
const MOST_CHANGES = 7;
const [filming, writing] = [new Latest(), new Latest()];
let copyDialog;
// What it says of the ruling is true only of the game that it was run in.
game.addEventListener("edition", () => copyDialog?.element.close());

function bar(shares) {
  const parts = shares.map(({ sort, width, label }) => el(`span.${sort}`, { "--share": width, title: label }));
  const named = shares.filter((each) => each.sort !== "outcome");
  return el(
    "div.odds",
    el("div.bar", { role: "img", "aria-label": `Odds. ${shares.map((each) => each.label).join(". ")}` }, parts),
    el(
      "ul.key",
      { "aria-hidden": "true" },
      named.map(({ sort, label }) => el(`li.${sort}`, label)),
    ),
  );
}

/** A witness passes for as long as its fault is there, so it is good news when it fails. */
const witnessed = ({ result }, origin) =>
  origin?.sort === "witness" && { passed: CONFLICT, failed: SETTLED }[result?.status];

/** Whether the lines pass as a ruling. The verdict does not say that of a chance, an average or a stop. */
function standing({ result }, { rows }, origin) {
  const expects = rows.some((row) => /^(chance|average|possibly|stops)/.test(row.field) && row.text.trim());
  if (!result || !(origin || expects) || origin?.sort === "question") return null;
  if (witnessed({ result }, origin) === SETTLED) return el("p.passes", "Its witness no longer passes, as expected.");
  const what = origin ? `This ${origin.sort}` : "As a ruling, this";
  if (result.status === "passed") return el("p.passes", `${what} passes.`);
  return el(
    "p.notice.bad",
    `${what} ${result.status === "failed" ? "fails" : "could not be confirmed"}. ${result.reason}`,
  );
}

function copyAsRuling(asked, origin) {
  const { element, body } = (copyDialog ??= dialog("copying", "Keep as a ruling"));
  const heading = el("h2", "Keep as a ruling");
  fill(body, heading, working("Writing it out, and running it once more…"));
  element.showModal();
  const work = async (call) => {
    const ruling = await call("ruling", asked);
    const oninput = () => (shown.textContent = text());
    const title = el("input", {
      id: "ruling-question",
      type: "text",
      value: origin?.question ?? "What happens?",
      oninput,
    });
    const text = () => `ruling "${title.value.replace(/["“”]/g, "'").trim() || "What happens?"}":\n${ruling.body}`;
    const shown = el("pre", text());
    const keep = () => save([asked.card && { card: asked.card }, { text: text() }].filter(Boolean));
    const needs = asked.card ? ` It needs ${asked.card.name}, which is saved with it.` : "";
    fill(
      body,
      heading,
      el("div.field", el("label", { for: title.id }, "The question that it answers"), title),
      shown,
      ruling.notes.map((note) => el("p.notice", note)),
      ruling.status === "passed"
        ? el("p.passes", `It passes. Once it is saved, it is tested with every change.${needs}`)
        : el("p.notice.bad", `It does not pass as it stands. ${ruling.reason}`),
      el("div.actions", button("primary", "Save…", keep), copyButton("plain", "Copy", text)),
    );
    title.focus();
    title.select();
  };
  writing.start(work, (error) => fill(body, heading, failure(error)));
}

/** A ruling's claim may be the opposite of what its question asks, so its own answer goes before the verdict. */
function replyTo(answer, origin) {
  if (origin?.sort === "question") return origin;
  const value = witnessed(answer, origin);
  if (value === SETTLED) return { reply: "This situation no longer shows the conflict.", value };
  if (value) return { reply: answer.verdict === "inconclusive" ? answer.reply : answer.shown, value };
  if (!origin || answer.verdict === "inconclusive") return answer;
  if (answer.result?.status !== "passed") return { reply: answer.summary, value: null };
  return answer.written ? { ...answer.written, isAuthors: true } : { reply: answer.shown, value: null };
}

/** A bar that is all green beside the answer "No" would mislead. */
const isAboutClaim = (answer, origin) => !origin || (origin.sort !== "witness" && answer.shares.length > 1);

const because = ({ text, citation }) => el("li", text, citation && [" ", el("span.quiet", citation)]);

function verdict(answer, asked, origin) {
  const { reply, value, isAuthors } = replyTo(answer, origin);
  const reason = ({ kind, what, conventions }) =>
    el("li", el("b", capital(DECIDERS[conventions.length > 0 ? "point" : kind] ?? kind)), `: ${what}`);
  const settling = ({ conventions }) =>
    el("div.settling", "Which is true of your game? Your choice is saved in its rules.", fixButtons({ conventions }));
  const rule = (name, at) => [at > 0 && ", ", button("link", name, () => showCard(name))];
  const stamp = STAMPS[value] ?? value ?? (answer.verdict === "inconclusive" ? "Inconclusive" : "Answer");
  // The stamp has said that much already.
  const sentence = reply.replace(/^(Yes|No)\.\s*/, "");
  const hasMoreReasons = answer.depends_on.some((each) => !reply.includes(each.what));
  const plainTone = STAMPS[value] ? value : answer.verdict === "inconclusive" ? answer.verdict : "";
  const tone = { [CONFLICT]: "depends", [SETTLED]: "yes" }[value] ?? plainTone;
  const named = ({ name, facts }) => el("p.quiet.named", el("b", name), ` means: ${facts}`);
  return el(
    `div.panel.verdict.${tone}`,
    origin && el("p.question", origin.question),
    origin?.source && el("p.quiet.source", `Source: ${origin.source}`),
    el("div.headline", { role: "status" }, el("span.stamp", stamp), " ", sentence && el("h2", capital(sentence))),
    isAuthors && el("p.quiet", `These are its author’s words. What was checked is its example: ${answer.claim}.`),
    answer.because.length > 0 && el("ul.because", { "aria-label": "Why" }, answer.because.map(because)),
    origin?.assumed?.length > 0 && el("p.quiet.assumed", el("b", "Assumed: "), origin.assumed.join(" ")),
    answer.situations.map(named),
    answer.shares.length > 0 && isAboutClaim(answer, origin) && bar(answer.shares),
    hasMoreReasons && el("ul.reasons", { "aria-label": "What decides it" }, answer.depends_on.map(reason)),
    answer.depends_on.filter((each) => each.conventions.length > 0).map(settling),
    answer.rests_on.length > 0 &&
      el("p.quiet", "It rests on text that is inferred or invented: ", answer.rests_on.map(rule)),
    el(
      "div.closing",
      el("div", standing(answer, asked, origin)),
      button("plain", "Keep as a ruling", () => copyAsRuling(asked, origin)),
    ),
  );
}

function outcomeCard(outcome, at, all, choose, hasClaim) {
  const isShared = (change) => all.length > 1 && all.every((each) => each.changes.includes(change));
  const changes = [...outcome.changes].sort((a, b) => isShared(a) - isShared(b));
  const rest = changes.splice(MOST_CHANGES);
  const item = (change) => el(isShared(change) ? "li.quiet" : "li", change);
  const [sort, says] = outcome.stopped
    ? ["doubtful", "Stops short"]
    : outcome.holds
      ? ["good", "Holds"]
      : ["error", "Does not hold"];
  return el(
    "article.outcome",
    el(
      "header",
      button("whole", all.length > 1 ? `Outcome ${at + 1}` : "The outcome", () => choose(at)),
      (outcome.stopped || (outcome.holds !== null && hasClaim)) && badge(sort, says),
    ),
    outcome.odds && el("p.chance", outcome.odds),
    outcome.stopped && el("p", `${capital(outcome.stopped)}.`),
    el(
      "ul",
      changes.map(item),
      !outcome.changes.length && !outcome.stopped && el("li.quiet", "Nothing changes."),
    ),
    rest.length > 0 && el("details", el("summary", count(rest.length, "more change")), el("ul", rest.map(item))),
  );
}

export function answerView(answer, asked, origin) {
  const { outcomes, outcome_count: total } = answer;
  const steps = el("div");
  const hasClaim = !["question", "witness"].includes(origin?.sort);
  const cards = outcomes.map((each, at) => outcomeCard(each, at, outcomes, choose, hasClaim));

  function choose(at) {
    cards.forEach((card, index) => card.querySelector("button").setAttribute("aria-pressed", index === at));
    if (steps.firstChild) steps.classList.add("stale");
    else fill(steps, working("Playing it back…"));
    const show = (content) => fill(steps, content).classList.remove("stale");
    const title = outcomes.length > 1 ? `Outcome ${at + 1}, step by step` : "Step by step";
    const work = async (call) => show(stepper(await call("film", { ...asked, outcome: at }), title));
    filming.start(work, (error) => show(failure(error, () => choose(at))));
  }

  choose(0);
  const listed = total > outcomes.length ? `${outcomes.length} of ${count(total, "outcome")}` : count(total, "outcome");
  return [
    verdict(answer, asked, origin),
    el("section", total > 1 && el("h2", listed), el("div.outcomes", cards)),
    steps,
  ];
}
