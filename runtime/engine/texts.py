"""Which standing text is live, and on what. Text that is not live costs nothing."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from ...compiler.core.book import BLANKS, BORROWS, GRANTS, Part, Text, Topic
from ...compiler.core.nodes import Pattern
from ...compiler.model.program import THE_GAME
from .decisions import Decision, Items, StoppedError
from .records import Context, Event, Frozen, Live, Number, PartRef
from .rules import Rules, Verb
from .state import State
from .zones import controller_of, is_live, zone_at

# The parts that have been bought, the frame of the action that bought them, and those of them that were granted.
NOTHING_BOUGHT: tuple[Items, int, Items] = (), 1, ()


class Listing(NamedTuple):
    """The copies on a topic that are where they work. They `are_certain` if none has a condition or can be blanked.

    `own` are the things whose text is only about themselves, `waiting` those whose text works only once they are in
    play, and `granted` the texts that something may be granting. It `is_lent` if a thing may be borrowing some.
    """

    lives: tuple[Live, ...]
    are_certain: bool
    own: frozenset[str]
    waiting: frozenset[str]
    granted: tuple[Text, ...]
    is_lent: bool


def bearing(state: State, thing: str) -> Frozen:
    return ("this", (thing,)), ("you", (controller_of(state, thing),))


def _on(state: State, text: Text, thing: str) -> Live:
    return Live(text, bearing(state, thing), (thing,))


def _is_home(state: State, text: Text, thing: str) -> bool:
    if text.zones:
        return state.where.get(thing, ("", ""))[1] in text.zones
    return text.home != "play" or is_live(state, thing)


def _unprinted(state: State, text: Text) -> list[Live]:
    if not text.lasting:
        return [Live(text)]
    made = (
        (ref, each.env) for ref, each in state.installed.items() if ref.lasting is text.lasting and not each.dormant
    )
    return [Live(text, env, dict(env).get("this", ()), ref) for ref, env in made]


def _sorted_out(rules: Rules, topic: Topic) -> tuple[frozenset[str], list[Text], list[Text], tuple[Text, ...]]:
    """The types that print text on it; all its other text; of that, what no effect makes, and what is granted."""
    others = [each for each in rules.book.index.get(topic, ()) if not each.kind]
    steady, granted = [x for x in others if not x.lasting], tuple(x for x in others if x.granted)
    return frozenset(rules.printed.get(topic, ())), others, steady, granted


def listing(state: State, topic: Topic) -> Listing:
    found: Listing | None = state.live.get(topic)
    if found is None:
        rules, printed = state.rules, state.rules.printed.get(topic, {})
        kinds, others, steady, granted = rules.once(topic, partial(_sorted_out, rules, topic))
        borne = [(text, thing) for thing in state.of_types(kinds) for text in printed[state.types[thing]]]
        lives = [
            _on(state, text, thing) for text, thing in borne if text.home != "own" and _is_home(state, text, thing)
        ]
        made = {ref.lasting for ref in state.installed}
        lives += [
            live
            for text in (others if made else steady)
            if not text.granted and (not text.lasting or text.lasting in made)
            for live in _unprinted(state, text)
        ]
        found = state.live[topic] = Listing(
            tuple(lives),
            all(rules.ready[live.text].is_certain for live in lives),
            frozenset(thing for text, thing in borne if text.home != "play"),
            frozenset(state.of_types(kinds)),
            granted,
            bool(printed) and BORROWS in rules.book.index and topic != BORROWS,
        )
    return found


class _Audience(NamedTuple):
    """The listings on all the topics of a verb, as one. It `is_sure` to be heard, or else only by what is here."""

    is_sure: bool
    replacing: tuple[Live, ...]
    own: frozenset[str]
    waiting: frozenset[str]


def _audience(state: State, verb: Verb) -> _Audience:
    replacing: tuple[Live, ...] = ()
    is_sure, own, waiting = verb.log is not None, frozenset[str](), frozenset[str]()
    for topic in verb.topics.values():
        found = listing(state, topic)
        lives, own, waiting = found.lives, own | found.own, waiting | found.waiting
        if found.granted:
            grants = listing(state, GRANTS)
            lives, waiting = lives + grants.lives, waiting | grants.waiting
        elif found.are_certain and topic[0] == "replace" and verb.op != "move":
            # Nothing happens between now and that stage, so its patterns can be tried already.
            replacing, lives = lives, ()
        is_sure = is_sure or found.is_lent or bool(lives)
    made = state.live[verb] = _Audience(is_sure, replacing, own, waiting)
    return made


def is_heard(state: State, verb: Verb, event: Event) -> bool:
    """Whether any text might stop, change, answer or look back on an event."""
    is_sure, replacing, own, waiting = state.live.get(verb) or _audience(state, verb)
    if is_sure or (own and not own.isdisjoint(event.things)) or (waiting and state.moment):
        return True
    # A thing that comes into play hears of that.
    if verb.op == "move" and not waiting.isdisjoint(event.args[0]):
        return not event.args[1] or (zone := zone_at(state, event.args[1][0])) is None or zone.active
    return bool(replacing and [live for live in replacing if fits(state, live, (event,))])


def copies(state: State, topic: Topic, about: Iterable[str] = ()) -> Sequence[Live]:
    """The live copies on a topic, with the text of these things that is only about themselves."""
    lives, are_certain, own, _, granted, is_lent = state.live.get(topic) or listing(state, topic)
    if not (own or granted or is_lent):
        return lives if are_certain else [*filter(partial(_holds, state), lives)]
    return _all_copies(state, topic, about)


def _all_copies(state: State, topic: Topic, about: Iterable[str]) -> list[Live]:
    lives, _, own, _, granted, is_lent = listing(state, topic)
    printed = state.rules.printed.get(topic, {})
    things = dict.fromkeys(filter(own.__contains__, about))
    found = [_on(state, text, x) for x in things for text in printed[state.types[x]] if text.home == "own"]
    found += [*lives, *(live for text in granted for live in _granted(state, text))]
    for thing, kind, labels, borrowing in _borrowed(state) if is_lent else ():
        texts = (text for text in printed.get(kind, ()) if text.part and _is_lent(state, text.part, kind, labels))
        lent = (text for text in texts if _is_home(state, text, thing))
        found += [Live(text, bearing(state, thing), (thing,), None, borrowing) for text in lent]
    return [live for live in found if _holds(state, live)]


def _borrowed(state: State) -> list[tuple[str, str, frozenset[str], Hashable]]:
    """Each thing that has another's text: with the type that it is printed on, its labels, and which loan it is."""
    found: list[tuple[str, str, frozenset[str], Hashable]] = []
    for live in copies(state, BORROWS, listing(state, BORROWS).own):
        node, values, env = state.rules.ready[live.text].node, state.rules.values, dict(live.env)
        things, lenders = (
            state.unless_busy(live.identity, partial(values[each], state, env)) or ()
            for each in (node.subjects, node.value)
        )
        if things and lenders and applies(state, live):
            pairs = product(things, lenders)
            found += [(x, state.types[y], node.labels, (live.identity, y)) for x, y in pairs if x != y]
    return found


def _is_lent(state: State, part: Part, kind: str, labels: frozenset[str]) -> bool:
    """What a kind says of all its cards is not any one card's text."""
    is_own = any(part.origin is each for each in state.rules.program.kinds[kind].parts)
    return is_own and (not labels or not labels.isdisjoint(part.labels))


def _granted(state: State, text: Text) -> list[Live]:
    grants = [each for each in listing(state, GRANTS).lives if each.text is text.granted]
    if text.granted and text.granted.granted:
        grants = _granted(state, text.granted)
    found = []
    for grant in (each for each in grants if _holds(state, each)):
        subjects = state.rules.values[state.rules.ready[grant.text].node.subjects]
        things = state.unless_busy(grant.identity, partial(subjects, state, dict(grant.env))) or ()
        if (things := [thing for thing in things if _is_home(state, text, thing)]) and applies(state, grant):
            found += [Live(text, _kept(grant) + bearing(state, x), (x,), None, grant.identity) for x in things]
    return found


def _kept(grant: Live) -> Frozen:
    return tuple(item for item in grant.env if item[0] not in ("this", "you"))


def _holds(state: State, live: Live) -> bool:
    text, ready = live.text, state.rules.ready[live.text]

    def compute() -> bool:
        if ready.conditions and not ready.conditions(state, dict(live.env)):
            return False
        is_gift = bool(text.granted and text.granted.lasting)
        return not (ready.is_blankable and text.part and _is_blank(state, live.bearer[0], text.part, is_gift))

    return ready.is_certain or bool(state.unless_busy(live.identity, compute))


def applies(state: State, live: Live) -> bool:
    """Whether the reading that this text belongs to is the one that holds. If so, the answer rests on it."""
    block = live.text.block
    if block.reading:
        labels, chosen = state.rules.program.readings[block.name], state.session.prefer.get(block.name)
        if chosen is None:
            options, what = tuple(f"{block.name} [{label}]" for label in labels), f"which reading of {block.name} holds"
            chosen = labels[
                state.assume(("reading", block.name), lambda: Decision("reading", block.span, what=what, pool=options))
            ]
        rely_on(state, "prefer", [f"prefer {block.name}"])
        if chosen != block.reading:
            return False
    state.session.consulted[block] = None
    return True


def rely_on(state: State, sort: str, names: Iterable[str]) -> None:
    """Note that the answer rests on what the game states about these names."""
    stated = state.rules.program.orders.stated
    state.session.consulted.update(
        {block: None for name in names for block in stated.get(name, ()) if block.sort == sort}
    )


def context_of(state: State, live: Live) -> tuple[Items, Items]:
    """The source of what it does, and that source's owner."""
    made = state.installed.get(live.effect) if live.effect else None
    return (made.source, made.owner) if made else (live.bearer, dict(live.env).get("you", ()))


def covers(state: State, live: Live, thing: str) -> bool:
    ready, env = state.rules.ready[live.text], dict(live.env)
    env[ready.node.var] = (thing,)
    return bool(state.unless_busy(live.identity, partial(ready.test, state, env)))


def on_offer(state: State, live: Live, context: Context) -> Live:
    """In "this costs 1 less for each of your ...", on a card that nobody holds, "you" is whoever is asking."""
    if live.text.home == "play" or not live.text.kind or state.where.get(live.bearer[0], "?")[0] != THE_GAME:
        return live
    return live._replace(env=(("this", live.bearer), ("you", context.owner or context.source)))


def _reaches(state: State, blank: Live, part: Part) -> bool:
    node = state.rules.ready[blank.text].node
    return bool(node.labels.isdisjoint(part.labels) == (node.op == "keep"))


def _would_blank(state: State, live: Live, other: Live) -> bool:
    ready, env = state.rules.ready[live.text], dict(live.env)
    if other.text.part is None or not _reaches(state, live, other.text.part):
        return False
    return bool(
        (not ready.conditions or ready.conditions(state, env))
        and ready.test(state, env | {ready.node.var: other.bearer})
    )


def _are_mutual(state: State, one: Live, other: Live) -> bool:
    return _would_blank(state, one, other) and _would_blank(state, other, one)


def _is_blank(state: State, thing: str, part: Part, is_gift: bool) -> bool:
    for one, other in combinations([live for live in listing(state, BLANKS).lives if live.text.kind], 2):
        if one.bearer != other.bearer and state.unless_busy(one.identity, partial(_are_mutual, state, one, other)):
            reason = f"{one.title} and {other.title} blank each other, and the rules do not say which holds"
            raise StoppedError("gap", reason, one.text.span)
    for live in copies(state, BLANKS):
        is_spared = is_gift and state.rules.ready[live.text].node.spares_gifts
        if _reaches(state, live, part) and not is_spared and covers(state, live, thing) and applies(state, live):
            state.fire(live.text.block)
            return True
    return False


def check_understood(state: State, thing: str) -> None:
    if state.types[thing] in state.rules.broken:
        kind = state.rules.program.kinds[state.types[thing]]
        raise StoppedError("gap", f"the text of {kind.name} did not compile", kind.block.span)


def parts_of(state: State, thing: str, label: str | None) -> Items:
    """The lines of its text, printed or granted, that are not blank: those with this label or keyword, or all."""
    check_understood(state, thing)
    index = state.rules.book.index
    parts = [
        (PartRef(thing, x), False) for x in state.rules.book.parts(state.types[thing]) if not label or label in x.labels
    ]
    for grant in copies(state, GRANTS) if GRANTS in index else ():
        gifts = [part for part in state.rules.ready[grant.text].node.parts if not label or label in part.labels]
        if gifts and covers(state, grant, thing) and applies(state, grant):
            parts += [(PartRef(thing, part, _kept(grant)), bool(grant.effect)) for part in gifts]
    for _, kind, labels, _ in (each for each in _borrowed(state) if each[0] == thing) if BORROWS in index else ():
        lent = (part for part in state.rules.book.parts(kind) if _is_lent(state, part, kind, labels))
        parts += [(PartRef(thing, part, ()), True) for part in lent if not label or label in part.labels]
    # An option that has been paid for is still there to be resolved, though whatever gave it has gone.
    for ref in state.memory.get(("bought", thing), NOTHING_BOUGHT)[2]:
        parts += [(ref, True)] * ((not label or label in ref.part.labels) and all(ref != x for x, _ in parts))
    return tuple(
        [ref for ref, is_gift in parts if BLANKS not in index or not _is_blank(state, thing, ref.part, is_gift)]
    )


def is_enough(pattern: Pattern, events: Sequence[Event], attempts: bool = False) -> bool:
    attempts = attempts or pattern.attempts
    amount: Number = 0
    if events[0].cancelled and not attempts:
        return False
    for each in events:
        amount += each.attempted if attempts else each.amount
    return events[0].routine.amount is None or amount >= pattern.minimum


def fits(state: State, live: Live, events: tuple[Event, ...]) -> bool:
    """Whether one occasion is what a hook waits for."""
    ready = state.rules.ready[live.text]
    if not is_enough(ready.node.pattern, events):
        return False
    env = dict(live.env)
    env[ready.node.pattern.var] = events
    return bool(ready.test(state, env))
