// The state at one step: each thing with its numbers and zones, and what has just changed.

import { boardView } from "./board.js";
import { capital, el, hue } from "./dom.js";

// A thing with more numbers than this shows only those that change.
const FEW_NUMBERS = 4;
const MOST_IN_PILE = 24;
const textsOf = (thing) => new Map(thing?.values.map(([name, , text]) => [name, text]));

/** By thing: the values that change at some step, and the zones that ever hold something. */
function notable(film) {
  const found = new Map();
  for (const thing of new Set(film.flatMap((scene) => scene.things))) {
    if (!found.has(thing.name)) found.set(thing.name, { first: textsOf(thing), values: new Set(), piles: new Set() });
    const [{ first, values, piles }, texts] = [found.get(thing.name), textsOf(thing)];
    for (const name of [...first.keys(), ...texts.keys()]) if (first.get(name) !== texts.get(name)) values.add(name);
    for (const [name, , groups] of thing.piles) if (groups.length) piles.add(name);
  }
  return found;
}

function valueView([name, sort, text], was) {
  const isNew = was && was.get(name) !== text;
  const before = isNew && was.has(name) && sort !== "status" && [el("s", was.get(name)), " → "];
  return el(
    `li.${sort === "status" ? sort : ""}.${isNew ? "changed" : ""}`,
    el("span", name),
    text && [" ", before, el("b", text)],
  );
}

function pileView([name, isOrdered, groups, slots], hasMoved) {
  const token = (thing) => el(`span.token.${hasMoved(thing) ? "changed" : ""}`, thing);
  const some = (items, draw) => [
    items.slice(0, MOST_IN_PILE).map(draw),
    items.length > MOST_IN_PILE && el("span.quiet", `and ${items.length - MOST_IN_PILE} more`),
  ];
  const group = (members) =>
    members.length > 1
      ? el("span.cluster", some(members, token), el("span.quiet", "in some order"))
      : token(members[0]);
  const order = slots.length ? `, ${slots.length > 1 ? "slots" : "slot"} ${slots.join(", ")}` : ", top first";
  const label = slots.length || (isOrdered && groups.length > 1) ? name + order : name;
  return el("div.pile", el("span.quiet", label), " ", groups.length ? some(groups, group) : el("span.quiet", "—"));
}

export function tableView(film) {
  const notes = notable(film);
  // A board shows only if something is ever on it, and comes first only if something moves there.
  const standing = (name) => film.map((scene) => scene.things.filter(({ spot }) => spot?.[0] === name));
  const layouts = (name) => standing(name).map((things) => things.map(({ name, spot }) => [name, spot]).join());
  const names = new Set(film.flatMap((scene) => scene.boards.map(([name]) => name)));
  const used = new Map([...names].map((name) => [name, new Set(layouts(name))]));
  const isBusy = ([name]) => used.get(name).size > 1;
  const isQuiet = ([name]) => used.get(name).size === 1 && !used.get(name).has("");

  return (at, showsAll) => {
    const scene = film[at];
    const [now, earlier] = [scene, film[Math.max(at - 1, 0)]].map(
      (it) => new Map(it.things.map((each) => [each.name, each])),
    );
    const hasMoved = (name) => now.get(name)?.place !== earlier.get(name)?.place;

    function thingView(thing) {
      const note = notes.get(thing.name);
      const hasFew = thing.values.filter(([, sort, text]) => sort === "number" && text !== "?").length <= FEW_NUMBERS;
      const isStanding = ([, sort, text]) =>
        sort === "number" ? hasFew && text !== "?" : text !== "0" && text !== "?";
      const values = thing.values.filter((value) => showsAll || note.values.has(value[0]) || isStanding(value));
      const piles = thing.piles.filter(([name]) => showsAll || note.piles.has(name));
      const was = earlier.has(thing.name) && textsOf(earlier.get(thing.name));
      const lost = was ? [...was.keys()].filter((name) => !textsOf(thing).has(name)) : [];
      const isTelling = piles.length || note.values.size || values.some(([, sort]) => sort === "status");
      // A card in a zone is listed there, and needs no more unless it is in play or something is done to it.
      const hasPanel = isTelling || (values.length ? showsAll || thing.is_live : thing.kind && !thing.place);
      if (!hasPanel) return null;
      const where = thing.spot ? thing.spot[4] !== "space" && thing.spot[5] : thing.place && `in ${thing.place}`;
      const about = [thing.kind !== thing.name && thing.kind, where].filter(Boolean).join(" · ");
      return el(
        `article.thing.${was ? "" : "changed"}`,
        { "--hue": hue(thing.kind), "aria-label": capital(thing.name) },
        el("h3", capital(thing.name), " ", el("span.quiet", about)),
        el(
          "ul.values",
          values.map((value) => valueView(value, was)),
          lost.map((name) => el("li.changed", el("s", name))),
        ),
        piles.map((pile) => pileView(pile, hasMoved)),
      );
    }

    // What changes comes first, so that it is in view.
    const isStill = (thing) => !notes.get(thing.name).values.size;
    return [
      scene.periods.length > 0 && el("p.periods", el("span.quiet", "During: "), scene.periods.join(" › ")),
      scene.boards.filter(isBusy).map((board) => boardView(board, scene.things, earlier)),
      el("div.things", [...scene.things].sort((a, b) => isStill(a) - isStill(b)).map(thingView)),
      scene.effects.map((effect) => el("p.effect", el("span.quiet", "In force: "), effect)),
      scene.boards
        .filter((board) => isQuiet(board) || (showsAll && !isBusy(board)))
        .map((board) => boardView(board, scene.things, earlier)),
    ];
  };
}
