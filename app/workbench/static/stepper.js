// Step through a trace, with the table as it then stands beside it.

import { button, el, fill } from "./dom.js";
import { showCard } from "./game.js";
import { tableView } from "./table.js";

/** The name of the card or rule that made a step happen, or "". */
const ruleOf = ({ rule }) => rule.replace(/^(event|action|to|period) |^the situation$/, "");

export function stepper({ trace, scenes, things }, title) {
  const film = scenes.map((scene) => ({ ...scene, things: scene.things.map((at) => things[at]) }));
  const drawTable = tableView(film);
  const steps = [{ text: "Before anything happens.", rule: "" }, ...trace];
  const options = steps.map((step, at) =>
    el(
      "li",
      { id: `step-${at}`, role: "option", onclick: () => show(at) },
      el("span.number", at || "•"),
      el("span", step.text, " ", ruleOf(step) === step.rule && el("span.quiet", step.rule)),
    ),
  );
  const list = el("ol.trace", { role: "listbox", tabindex: 0, "aria-label": "Steps", onkeydown }, options);
  const slider = el("input", {
    type: "range",
    min: 0,
    max: trace.length,
    "aria-label": "Step",
    oninput: () => show(+slider.value),
  });
  const everything = el("input", { type: "checkbox", onchange: () => show(now) });
  const [position, table, rule] = [
    el("span.position"),
    el("div.table", { role: "region", "aria-label": "State" }),
    el("span"),
  ];
  let now;

  function show(at) {
    now = Math.max(0, Math.min(at, trace.length));
    options.forEach((option, index) => {
      option.setAttribute("aria-selected", index === now);
      option.classList.toggle("ahead", index > now);
    });
    list.setAttribute("aria-activedescendant", options[now].id);
    // Only the list scrolls, so that the state stays where the eye is.
    const { offsetTop: top, offsetHeight: height } = options[now];
    list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + height - list.clientHeight);
    slider.value = now;
    position.textContent = now ? `Step ${now} of ${trace.length}` : "At the start";
    const [name, { source, file, line }] = [ruleOf(steps[now]), steps[now]];
    fill(
      rule,
      name && [button("link", name, () => showCard(name)), " ", el("span.quiet", source || `${file}:${line}`)],
    );
    fill(table, drawTable(now, everything.checked));
  }

  function onkeydown(event) {
    const moves = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, End: Infinity, Home: -Infinity };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    show(now + moves[event.key]);
  }

  show(0);
  return el(
    "section.panel.stepper",
    el(
      "header",
      el("h2", title),
      el(
        "div.controls",
        button("plain", "Back", () => show(now - 1)),
        slider,
        button("primary", "Next", () => show(now + 1)),
        position,
      ),
    ),
    el("div.film", list, table),
    el("footer", rule, el("label.quiet", everything, " Show every number and zone")),
  );
}
