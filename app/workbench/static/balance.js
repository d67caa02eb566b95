// The Balance page: ask bots a question, and watch the answer firm up.

import { call } from "./api.js";
import { button, count, el, empty, failure, fill } from "./dom.js";
import { game } from "./game.js";
import { reportView } from "./report.js";

const POLL = 500;
const QUESTIONS = {
  results: "How do games go?",
  rank: "What is each card worth?",
  sweep: "What if a number were different?",
  versus: "What does an option change?",
};

const field = (label, control, hint) => el("label.field", el("span", label), control, hint && el("span.quiet", hint));
const text = (placeholder, settings = {}) => el("input", { type: "text", placeholder, ...settings });
const choices = (pairs) => pairs.map(([value, label]) => el("option", { value }, label));

export function balancePage() {
  const question = el("select", { onchange: showFields }, choices(Object.entries(QUESTIONS)));
  const games = text("", { value: 100, inputmode: "numeric", pattern: "[0-9]{1,9}", required: true, size: 6 });
  const seed = text("", { value: 0, inputmode: "numeric", pattern: "-?[0-9]{1,9}", required: true, size: 6 });
  const players = text("As set up", { size: 9 });
  const [bots, versus] = [el("select"), el("select", { required: true })];
  const sweep = text("Spark: cost 1..4", { required: true, size: 40 });
  const cards = text("All cards", { size: 40 });
  const skip = el("input", { type: "checkbox" });
  const extras = {
    rank: field("Cards", cards, "Names with semicolons between them. Ranking them all can take hours."),
    sweep: field("Number", sweep, "The card or rule, then the words around its number, with a range or a list."),
    versus: field("Option", versus),
  };
  const stop = button("plain", "Stop", () => follow(call("simulation-stop")), { hidden: true });
  const form = el(
    "form.panel.stack",
    { onsubmit: start },
    el("div.fields", field("Question", question), field("Bots", bots), field("Players", players, "3, or 2..4")),
    el("div.fields", Object.values(extras), field("Games", games), field("Seed", seed)),
    el("label", skip, " Leave out cards that are not understood"),
    el("div.actions", el("button.primary", { type: "submit" }, "Simulate"), stop),
  );
  const [meter, stage] = [el("progress", { "aria-label": "Progress" }), el("span.quiet")];
  const progress = el("div.actions", { hidden: true }, meter, stage);
  const [notice, result] = [el("div"), el("div.stack")];
  let [timer, latest, drawn] = [undefined, {}, undefined];

  function showFields() {
    for (const [name, element] of Object.entries(extras)) {
      element.hidden = element.querySelector("input, select").disabled = name !== question.value;
    }
  }

  function start(event) {
    event.preventDefault();
    const asked = {
      rank: { rank: true, cards: cards.value.split(";").filter((each) => each.trim()) },
      sweep: { sweep: sweep.value },
      versus: { versus: versus.value },
    }[question.value];
    const table = { games: Number(games.value), seed: Number(seed.value), players: players.value, skip: skip.checked };
    follow(call("simulate", { ...table, bots: JSON.parse(bots.value), ...asked }));
  }

  async function follow(request) {
    clearTimeout(timer);
    const mine = (follow.newest = request);
    const status = await request.catch((error) => ({ ...latest, error: error.message }));
    if (mine !== follow.newest) return;
    latest = status;
    draw();
    if (status.is_running) timer = setTimeout(() => follow(call("simulation")), POLL);
  }

  function draw() {
    const { is_running: isRunning, report, error, done, total, version } = latest;
    stop.hidden = progress.hidden = !isRunning;
    if (total) Object.assign(meter, { max: total, value: done });
    else meter.removeAttribute("value");
    const reached = total ? `${done.toLocaleString("en")} of ${count(total, "game")}` : done ? count(done, "game") : "";
    stage.textContent = [latest.stage, reached].filter(Boolean).join(": ");
    const isOld = report && version !== game.status.version;
    fill(notice, error && failure({ message: error }), isOld && el("p.notice", "The game has changed since these games."));
    const key = JSON.stringify([report, isRunning]);
    if (key === drawn) return;
    drawn = key;
    const intro = "Bots play the game many times. They first play a few games to learn it, unless they are random.";
    fill(result, report ? reportView(report, isRunning) : !isRunning && !error && empty("No games yet", intro));
  }

  async function edition() {
    const { policies, options } = await call("bots").catch(() => ({ policies: [], options: [] }));
    const tables = [
      ...(policies.length ? [[[], "The game's policies"]] : []),
      [["search"], "Search"],
      [["random"], "Random"],
      ...[...policies, "random"].map((name) => [["search", name], `Search against ${name}`]),
    ];
    for (const [select, pairs] of [
      [bots, tables.map(([names, label]) => [JSON.stringify(names), label])],
      [versus, options.map((name) => [name, name])],
    ]) {
      const chosen = select.value;
      fill(select, choices(pairs));
      if (pairs.some(([value]) => value === chosen)) select.value = chosen;
    }
    question.querySelector('[value="versus"]').disabled = !options.length;
    follow(call("simulation"));
  }

  showFields();
  const heading = el("div.heading", el("h1", { tabindex: -1 }, "Balance"));
  const element = el("section.page.balance", heading, el("div.stack", form, progress, notice, result));
  return { element, edition, report() {} };
}
