"""Which standing text is live, and on what."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple, TypeVar

from ..compiler import ir
from ..compiler.abilities import BLANK, GRANT, Ability, Topic
from ..compiler.program import THE_GAME
from .decisions import Decision, StoppedError
from .run import Context, Run
from .state import EffectRef, Env, Event, Frozen, Items, Number, PartRef
from .zones import is_live, owner_of

_T = TypeVar("_T")


class Live(NamedTuple):
    """One copy of an ability. `copy` tells apart those that are otherwise equal."""

    ability: Ability
    env: Frozen
    effect: EffectRef | None = None
    copy: Hashable = None

    @property
    def identity(self) -> Hashable:
        return self.ability, self.bearer, self.effect, self.copy

    @property
    def bearer(self) -> Items:
        for name, value in self.env:
            if name == "this":
                bearer: Items = value
                return bearer
        return ()

    @property
    def title(self) -> str:
        bearer = self.bearer[0] if self.bearer else self.ability.block.name
        return self.ability.title + (f" on {bearer}" if bearer != self.ability.block.name else "")

    def context(self, run: Run) -> Context:
        made = run.world.lasting.get(self.effect) if self.effect else None
        return Context(made.source, made.owner) if made else Context(self.bearer, dict(self.env).get("you", ()))


def bearing(run: Run, thing: str) -> Frozen:
    return ("this", (thing,)), ("you", (owner_of(run.world, thing),))


def _on_offer(run: Run, thing: str) -> Frozen | None:
    """In "this costs 1 less for each of your ...", on a card that nobody holds, "you" is whoever is asking."""
    place = run.world.where.get(thing)
    if not place or place.holder != THE_GAME or not run.stack:
        return None
    return ("this", (thing,)), ("you", run.asking or run.context.owner or run.context.source)


def _bearers(run: Run, topic: Topic) -> list[tuple[str, list[Ability]]]:
    """The things that have abilities on a topic printed on them, wherever they are."""
    census = run.world.census
    if topic not in census:
        printed = run.machine.printed.get(topic, {})
        census[topic] = [(thing, printed[kind]) for thing, kind in run.world.types.items() if kind in printed]
    bearers: list[tuple[str, list[Ability]]] = census[topic]
    return bearers


def copies(run: Run, topic: Topic, only: Container[Ability] | None = None) -> Iterator[Live]:
    """The live copies of the abilities on a topic. Which reading holds is left until one would do something."""
    for thing, abilities in _bearers(run, topic):
        active = is_live(run, thing)
        for each in abilities:
            is_wanted = (active or each.anywhere) and (only is None or each in only)
            env = _on_offer(run, thing) if is_wanted and each.anywhere and topic[0] == "modifier" else None
            if is_wanted and _holds(run, live := Live(each, env or bearing(run, thing))):
                yield live
    for each in run.machine.unprinted.get(topic, ()):
        if (only is None or each in only) and (run.world.lasting or not each.lasting):
            yield from _copies_of(run, each)


def is_unheard(run: Run, routine: str) -> bool:
    """Whether it is plain that no text could stop, change, answer or look back on an event, wherever things go."""
    machine = run.machine
    for topic in machine.audiences.get(routine, ()):
        if _bearers(run, topic) or any(
            run.world.lasting or not each.lasting for each in machine.unprinted.get(topic, ())
        ):
            return False
    return routine not in machine.logged


def _copies_of(run: Run, ability: Ability) -> list[Live]:
    world = run.world
    if ability.lasting:
        wanted = id(ability.lasting)
        found = [
            Live(ability, made.env, ref)
            for ref, made in world.lasting.items()
            if ref.text == wanted and not made.dormant
        ]
    elif ability.granted:
        found = []
        for grant in _copies_of(run, ability.granted):
            kept = tuple(item for item in grant.env if item[0] not in ("this", "you"))
            found += [
                Live(ability, kept + bearing(run, thing), None, grant.identity) for thing in _granted_to(run, grant)
            ]
    elif ability.kind:
        things = [thing for thing in world.of_types(ability.kind.type) if is_live(run, thing)]
        found = [Live(ability, bearing(run, thing)) for thing in things]
    else:
        found = [Live(ability, ())]
    return [live for live in found if _holds(run, live)]


def _granted_to(run: Run, grant: Live) -> Items:
    text = grant.ability.text
    assert isinstance(text, ir.Grant)
    things = unless_busy(run, grant, lambda: run.machine.value(text.items)(run, dict(grant.env))) or ()
    things = tuple(thing for thing in things if is_live(run, thing))
    return things if things and applies(run, grant) else ()


def unless_busy(run: Run, live: Live, compute: Callable[[], _T]) -> _T | None:
    """Text is left out of the working out of its own condition or amount."""
    key = live.identity
    if key in run.busy:
        return None
    run.busy.add(key)
    try:
        return compute()
    finally:
        run.busy.discard(key)


def _holds(run: Run, live: Live) -> bool:
    ability = live.ability
    blankable = BLANK in run.machine.index and ability.part and (ability.kind or ability.granted)
    if not ability.conditions and not blankable:
        return True

    def compute() -> bool:
        env = dict(live.env)
        if not all(run.machine.value(test)(run, env) for test in ability.conditions):
            return False
        is_gift = bool(ability.granted and ability.granted.lasting)
        return not (blankable and ability.part and is_blank(run, live.bearer[0], ability.part, is_gift))

    return bool(unless_busy(run, live, compute))


def applies(run: Run, live: Live) -> bool:
    """Whether the reading that this text belongs to is the one that holds. If so, the answer rests on it."""
    block = live.ability.block
    if block.reading:
        labels = run.machine.program.readings[block.name]
        chosen = run.session.prefer.get(block.name)
        if chosen is None:
            options = [f"{block.name} [{label}]" for label in labels]
            what = f"which reading of {block.name} holds"
            chosen = labels[run.assume(Decision("reading", what, options, block.span, fact=("reading", block.name)))]
        rely_on(run, "prefer", [f"prefer {block.name}"])
        if chosen != block.reading:
            return False
    run.session.consulted[block] = None
    return True


def rely_on(run: Run, sort: str, names: Iterable[str]) -> None:
    """Note that the answer rests on what the game states about these names."""
    stated = run.machine.program.orders.stated
    run.session.consulted.update(
        {block: None for name in names for block in stated.get(name, ()) if block.sort == sort}
    )


def _reaches(text: ir.Blank, part: ir.Part) -> bool:
    return bool(text.labels & set(part.labels)) != text.keep


def _would_blank(run: Run, live: Live, other: Live) -> bool:
    text, part = live.ability.text, other.ability.part
    assert isinstance(text, ir.Blank)
    if part is None or not _reaches(text, part):
        return False
    is_so = all(run.machine.value(test)(run, dict(live.env)) for test in live.ability.conditions)
    return is_so and run.machine.member(text.items)(run, dict(live.env), other.bearer[0])


def _check_not_mutual(run: Run) -> None:
    def is_mutual(one: Live, other: Live) -> bool:
        return _would_blank(run, one, other) and _would_blank(run, other, one)

    printed = [(thing, each) for thing, found in _bearers(run, BLANK) if is_live(run, thing) for each in found]
    for one, other in combinations([Live(each, bearing(run, thing)) for thing, each in printed], 2):
        if one.bearer != other.bearer and unless_busy(run, one, partial(is_mutual, one, other)):
            reason = f"{one.title} and {other.title} blank each other, and the rules do not say which holds"
            raise StoppedError("gap", reason, one.ability.text.span)


def is_blank(run: Run, thing: str, part: ir.Part, is_gift: bool) -> bool:
    if _bearers(run, BLANK)[1:]:
        _check_not_mutual(run)
    for live in copies(run, BLANK):
        text = live.ability.text
        assert isinstance(text, ir.Blank)
        if (
            _reaches(text, part)
            and not (is_gift and text.spares_gifts)
            and covers(run, live, text.items, thing)
            and applies(run, live)
        ):
            run.fire(live.ability.block)
            return True
    return False


def covers(run: Run, live: Live, items: ir.Expr, thing: str) -> bool:
    return bool(unless_busy(run, live, lambda: run.machine.member(items)(run, dict(live.env), thing)))


def check_understood(run: Run, thing: str) -> None:
    kind = run.machine.program.kinds[run.world.types[thing]]
    if kind.id in run.machine.broken:
        raise StoppedError("gap", f"the text of {kind.name} did not compile", kind.block.span)


def parts_of(run: Run, thing: str, label: str | None) -> Items:
    check_understood(run, thing)
    parts = [(part, False) for part in run.machine.printed_parts(run.world.types[thing])]
    for grant in copies(run, GRANT) if label else ():
        assert isinstance(grant.ability.text, ir.Grant)
        granted = [(part, bool(grant.effect)) for part in grant.ability.text.parts if label in part.labels]
        parts += granted if granted and thing in _granted_to(run, grant) else []
    fitting = ((part, is_gift) for part, is_gift in parts if not label or label in part.labels)
    return tuple(PartRef(thing, id(part)) for part, is_gift in fitting if not is_blank(run, thing, part, is_gift))


def amount_of(run: Run, event: Event, attempted: bool = False) -> Number | None:
    index = run.machine.program.routines[event.routine].amount
    return None if index is None else event.attempted if attempted else event.args[index]


def fits(run: Run, pattern: ir.Pattern, event: Event, env: Env, attempted: bool = False) -> bool:
    amount = amount_of(run, event, attempted or pattern.attempts)
    if (amount is not None and amount < pattern.minimum) or (event.cancelled and not (attempted or pattern.attempts)):
        return False
    env[pattern.var] = (event,)
    return bool(run.machine.value(pattern.test)(run, env))


def forbidding(run: Run, event: Event) -> Live | None:
    """The "can't" that stops an event, unless a "can" is stated, or assumed, to beat it."""
    topic = ("permission", event.routine)
    if topic not in run.machine.index:
        return None
    sides: dict[bool, list[Live]] = {True: [], False: []}
    for live in copies(run, topic):
        text = live.ability.text
        assert isinstance(text, ir.Permission)
        if unless_busy(run, live, partial(fits, run, text.pattern, event, dict(live.env))) and applies(run, live):
            sides[text.allowed].append(live)
    return next((ban for ban in sides[False] if not any(_beats(run, leave, ban) for leave in sides[True])), None)


def _beats(run: Run, leave: Live, ban: Live) -> bool:
    beats, can, cannot = run.machine.program.orders.beats, leave.ability, ban.ability
    for winner, loser in ((can, cannot), (cannot, can)):
        if any((first, second) in beats for first in winner.names for second in loser.names):
            run.fire(winner.block)
            rely_on(run, "override", winner.names)
            return winner is can
    options = [f"{can.title} beats {cannot.title}", f"{cannot.title} beats {can.title}"]
    what = f"whether the 'can' of {can.title} beats the 'can't' of {cannot.title}"
    return run.assume(Decision("reading", what, options, can.text.span, fact=("override", can, cannot))) == 0
