"""What to do in a made-up situation so that a suspect's text runs."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, Protocol

from ...compiler.checks.bridges import flags_of
from ...compiler.checks.causes import Causes, Unit
from ...compiler.checks.suspects import Suspect
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.builtins import MOVE, PLACE, SPENT, builtin
from ...compiler.model.program import (
    CONNECTIONS,
    FACING,
    GAME_ID,
    GAME_ITEM,
    NUMBER,
    SQUARE,
    THE_GAME,
    TURN_ORDER,
    Kind,
    Program,
    Role,
    Routine,
    Type,
)
from ...compiler.model.trees import find
from ...dsl.words import add_s, drop_s, ends_in_s, listed
from ..engine.records import Place
from ..rulings.situations import Move, Situation, unit_for
from .stock import MOST_WAYS, Stock

# A routine to bring about, or a kind of card to resolve.
Way = Routine | Kind
RESOLVE = "#resolve"
_MOST_OCCASIONS = 12


class Supply(Protocol):
    """Brings into a situation the things that a move needs."""

    def add(self, situation: Situation, kind: str) -> tuple[Situation, str | None]: ...

    def some(
        self, situation: Situation, types: Type, other_than: Sequence[str] = ()
    ) -> tuple[Situation, str | None]: ...


class Mover:
    def __init__(self, stock: Stock, suspect: Suspect, dice: random.Random) -> None:
        self.stock, self.causes, self.program, self.dice = stock, stock.causes, stock.program, dice
        # An action that a "can't" may stop is only offered, so that the ruling goes on either way.
        self.offers = any(isinstance(unit, Ability) and isinstance(unit.text, ir.Permission) for unit in suspect.units)
        self.offers |= bool(suspect.plot or flags_of(suspect))
        # Whether "the X" is there often rests on what an action requires, long before.
        self.in_play = suspect.code in ("target-empty", "broken-invariant") or bool(suspect.full)
        starts = suspect.ways[:MOST_WAYS] or (() if suspect.events or suspect.plot else suspect.units)
        self.star = suspect.star
        self.plot = [
            self._sayable([self.program.routines[step]] if isinstance(step, str) else self._ways_to(step))
            for step in suspect.plot
        ]
        # A move that is made up may be one that play never makes, so any other way is better.
        self.plot = [[way for way in ways if way.name != MOVE] or ways for ways in self.plot]
        bringing = (way for name in suspect.events for way in self._bringing_about(name))
        self.ways = self._sayable((*bringing, *self._ways_to(*starts)))
        if suspect.code == "broken-invariant":
            self.ways = [way for way in self.ways if isinstance(way, Kind) or way.block or way.op in ("start", "end")]
        # Text that lasts must be made before it can work, and text that a trigger runs must be on the table.
        makers = [unit for each in suspect.units for unit in self._makers(each)]
        self.preludes = [self._sayable(self._ways_to(unit)) for unit in makers]
        ways = (*self.ways, *(way for step in self.plot for way in step))
        self.entries: list[Unit] = [way for way in ways if isinstance(way, Kind) or way.block]
        reaching = [stock.users(start, self.in_play) for start in (*starts, *makers)]
        self.users = [unit for each in reaching for unit in each.texts]
        self.bearers = [kind for each in reaching for kind in each.bearers]
        self.aims = _aims(self.causes, [*suspect.units, *self.users])
        texts = (self.causes.nodes(unit) for unit in (*suspect.units, *self.users))
        self.spends = any(ir.Const((SPENT,)) in nodes for nodes in texts)
        patterns = [getattr(unit.text, "pattern", None) for unit in suspect.units if isinstance(unit, Ability)]
        self._awaits_entry = any(map(_is_about_entry, filter(None, patterns)))
        self._least = max([1, *(each.minimum for each in patterns if each)])
        limits = (getattr(unit.text, "limit", None) for unit in suspect.units if isinstance(unit, Ability))
        self._occasions = max([1, *(min(each.count, _MOST_OCCASIONS) for each in limits if each and each.op == "nth")])
        self._own_roles, self._has_patterns = _own_roles(suspect.units), any(patterns)
        self._is_plain = True
        self._zones = {
            x.zone
            for unit in suspect.units
            for x in find(ir.Place, getattr(getattr(unit, "text", None), "pattern", None))
        }
        standing = (unit for unit in suspect.units if isinstance(unit, Ability) and not unit.anywhere)
        self._waiting = {unit.kind.id for unit in standing if unit.kind and unit.kind.is_card and not suspect.star}

    @staticmethod
    def _sayable(ways: Iterable[Way]) -> list[Way]:
        return [way for way in dict.fromkeys(ways) if _can_be_said(way)][:MOST_WAYS]

    def _makers(self, unit: Unit) -> list[Unit]:
        while isinstance(unit, Ability) and unit.granted:
            unit = unit.granted
        maker = self.causes.makers.get(id(unit.lasting)) if isinstance(unit, Ability) and unit.lasting else None
        return [maker] if maker else []

    def _ways_to(self, *units: Unit) -> Iterator[Way]:
        routines = self.program.routines
        for user in (user for unit in units for user in self.stock.users(unit, self.in_play).texts):
            if isinstance(user, Routine | Kind):
                yield user
            elif isinstance(user, Ability) and isinstance(user.text, ir.Trigger | ir.Replacement | ir.Permission):
                yield from (way for name in sorted(user.text.pattern.routines) for way in self._bringing_about(name))
            elif isinstance(user, Ability) and isinstance(user.text, ir.Watch):
                reads, named = self.causes.watched(user), self.stock.attributes(self.stock.nodes([user]))
                found = (
                    each for each in routines.values() if each.op != "set" and self.causes.changes(each.name) & reads
                )
                # What it names comes before what only bears on that, and a count before a limit that is set for it.
                yield from sorted(found, key=lambda x: (x.topic not in named, self.stock.sort_of(x.topic) == "number"))

    def _bringing_about(self, name: str) -> Iterator[Way]:
        """An event that no ruling can state, such as the start of "a phase" or a push, needs something to cause it."""
        routine, families = self.program.routines[name], self.program.families
        if routine.op in ("start", "end") and routine.topic in families.values():
            members = (each for each, family in families.items() if family == routine.topic)
            yield from (self.program.routines[builtin(routine.op, each)] for each in members)
        elif routine.op in ("arrange", "push") or routine.topic in (FACING, CONNECTIONS, TURN_ORDER):
            units = (each for each in self.causes.units if isinstance(each, Routine | Kind))
            yield from (each for each in units if name in self.causes.direct_events(self.stock.nodes([each])))
        else:
            yield routine

    def with_moves(self, situation: Situation, supply: Supply, turn: int) -> Situation:
        """Each `turn` takes the next of the ways."""
        if self.bearers and not any(kind in each.type for each in self.bearers for kind in situation.things.values()):
            situation, _ = supply.add(situation, self.bearers[turn % len(self.bearers)].id)
        moves: list[Move] = []
        starts = 0
        self._is_plain = turn < max(1, len(self.ways))
        for ways in filter(None, (*self.preludes, *(self.plot or (self.ways,)))):
            way, others = ways[turn % len(ways)], list[str]()
            # Each turn that a plot starts is someone else's in half of the casts.
            if self.plot and isinstance(way, Routine) and way.op == "start":
                whose = self.program.periods[way.topic]
                others = [x for x, kind in situation.things.items() if kind in whose][: turn >> starts & 1]
                starts += 1
            situation, move = self._move(situation, way, supply, others)
            moves += [move] if move else []
        situation = replace(situation, moves=tuple(moves))
        for _ in range(self._occasions - 1 if self.ways and not self.plot else 0):
            way = self.ways[turn % len(self.ways)]
            situation = (isinstance(way, Routine) and self.preceded(situation, way, supply)) or situation
        return situation

    def preceded(self, situation: Situation, way: Way, supply: Supply) -> Situation | None:
        """With one more move before the last. What an action uses up is not used twice."""
        if not _can_be_said(way):
            return None
        spent = [thing for move in situation.moves for thing in move.things] + [*situation.places]
        situation, move = self._move(situation, way, supply, [each for each in spent if each in situation.places])
        return move and replace(situation, moves=(*situation.moves[:-1], move, *situation.moves[-1:]))

    def remade(
        self,
        situation: Situation,
        at: int,
        args: list[Any] | None = None,
        tags: frozenset[str] | None = None,
        source: str | None = None,
    ) -> Situation | None:
        """With one of its moves changed, if that can still be said."""
        deed = deed_of(situation.moves[at])
        assert deed
        args = args or [vars(each)["value"] for each in deed.args]
        if deed.routine == RESOLVE:
            move = None if tags is not None or source else resolving(*args)
        else:
            routine, tags = self.program.routines[deed.routine], deed.tags if tags is None else tags
            can_have_source = (routine.sort == "event" and "from" not in routine.wording) or routine.needs_you
            is_sayable = tags <= {*routine.tags, *[SPENT] * (routine.op == "lose")} and (can_have_source or not source)
            is_sayable = is_sayable and self.stock.may_have_all(tags)
            if not is_sayable or not all(map(partial(self._fits, situation), routine.roles, args)):
                return None
            source = source or next(iter(getattr(deed.source, "value", ())), None)
            move = self.worded(routine, args, tags, source, is_sure=not situation.moves[at].offer)
            situation = self._in_their_pools(situation, routine, args)
        return move and replace(situation, moves=(*situation.moves[:at], move, *situation.moves[at + 1 :]))

    def _fits(self, situation: Situation, role: Role, value: Any) -> bool:
        if type(value) is int:
            return value == self._amount(role, value)
        things = (each for each in value if each in situation.things) if type(value) is tuple else ()
        return all(situation.things[each] in role.type for each in things)

    def _move(
        self, situation: Situation, way: Way, supply: Supply, spent: Sequence[str] = ()
    ) -> tuple[Situation, Move | None]:
        if isinstance(way, Kind):
            situation, card = supply.some(situation, way.type)
            doers = self.stock.doers(way)
            situation, you = supply.some(situation, doers) if doers else (situation, None)
            return situation, resolving((card,), (you,) if you else ()) if card else None
        args: list[Any] = []
        for at, role in enumerate(way.roles):
            types = self.program.periods[way.topic] if way.op in ("start", "end") else role.type
            if role.type == NUMBER:
                args.append(self._amount(role, self._least + self._sometimes(0.7) * self.dice.randint(1, 6)))
            elif way.op == "move" and at:
                situation, place = self._destination(situation, args[0][0], supply) if at == 1 else (situation, ())
                args.append("top" if role.name == "end" else place)
            elif types:
                aims = [x for x in self.aims.get((way.name, "#subject" if at == way.subject else role.name), ()) if x]
                aim = aims[0] if aims and not self._sometimes(0.3) else types
                types = aim if aim is types or aim <= types else types
                used = [*spent, *(each for arg in args if type(arg) is tuple for each in arg)]
                # A card that waits for something is no part of it, unless it says so.
                own = self._own_roles.get("#subject" if at == way.subject else role.name, ())
                waiting = [x for x, kind in situation.things.items() if kind in self._waiting and kind not in own]
                used += waiting if role.pool or (self._has_patterns and not self._sometimes(0.4)) else ()
                types = next((frozenset([kind]) for kind in own if kind in types), types)
                star = self._star(situation)
                is_due = star and star not in used and situation.things[star] in types and not self._sometimes(0.2)
                situation, thing = (situation, star) if is_due else supply.some(situation, types, used)
                if thing is None:
                    return situation, None
                args.append((thing,))
            else:
                args.append(())
        situation, source = self._in_their_pools(situation, way, args), None
        if way.sort == "procedure" and way.subject is None and way.needs_you:
            situation, source = supply.some(situation, self.program.seat_types() or self.program.things)
        return situation, self.worded(way, args, frozenset([SPENT] * (way.op == "lose" and self.spends)), source)

    def _sometimes(self, share: float) -> bool:
        return not self._is_plain and self.dice.random() < share

    def _star(self, situation: Situation) -> str | None:
        return next((name for name, kind in situation.things.items() if kind in self.star), None)

    @staticmethod
    def _amount(role: Role, wanted: int) -> int:
        low, high = (each.value if isinstance(each, ir.Const) else None for each in role.bounds or (None, None))
        return int(max(low or 0, wanted if high is None else min(wanted, high)))

    def _in_their_pools(self, situation: Situation, routine: Routine, args: list[Any]) -> Situation:
        """With the card in the hand that it is to be played from, and so on."""
        given: dict[ir.Expr, Any] = {ir.Var(role.name): arg for role, arg in zip(routine.roles, args, strict=True)}
        given.setdefault(ir.YOU, args[0] if args else ())
        for role, arg in zip(routine.roles, args, strict=True):
            for pool in find(ir.Place, role.pool)[:1]:
                holder = (THE_GAME,) if pool.holders == GAME_ITEM else given.get(pool.holders)
                is_free = arg and arg[0] in situation.things and arg[0] != self._star(situation)
                if type(holder) is tuple and holder and is_free and arg != holder:
                    situation = replace(situation, places=situation.places | {arg[0]: Place(holder[0], pool.zone)})
        return situation

    def _destination(self, situation: Situation, thing: str, supply: Supply) -> tuple[Situation, tuple[Place, ...]]:
        kind = situation.things.get(thing, "")
        holding = [x for named in self.program.zones.values() for x in named if kind in x.holds and not x.grid]
        zones = [zone for zone in holding if zone.name in self._zones] or holding
        if not zones or self._sometimes(0.2):
            return situation, ()
        zone = self.dice.choice([each for each in zones if each.active or not self._awaits_entry] or zones)
        situation, holder = supply.some(situation, zone.holders)
        now = situation.places.get(thing)
        if now and now.zone == zone.name and (self._awaits_entry or kind not in self._waiting):
            # It cannot enter where it already is.
            others = (x for x in holding if situation.things.get(now.holder, GAME_ID) in x.holders)
            for start in [each for each in others if not each.active and each is not zone][:1]:
                situation = replace(situation, places=situation.places | {thing: Place(now.holder, start.name)})
        return situation, (Place(holder, zone.name),) if holder else ()

    def offered(self, move: Move) -> Move:
        """A ruling's move, as an offer if it is one action that a "can't" may stop."""
        acts = find(ir.Act, move.effect)
        routine = self.program.routines[acts[0].routine] if self.offers and len(acts) == 1 else None
        args = [arg.value for arg in acts[0].args if isinstance(arg, ir.Const)] if routine else []
        is_plain = routine and routine.sort == "action" and len(args) == len(routine.roles)
        return self.worded(routine, args, acts[0].tags, None) if routine and is_plain else move

    def worded(
        self, routine: Routine, args: Sequence[Any], tags: frozenset[str], source: str | None, is_sure: bool = False
    ) -> Move:
        named = [each for value in args if type(value) is tuple for each in value]
        things = frozenset(
            each.holder if isinstance(each, Place) else each for each in (*named, *filter(None, [source]))
        )
        effect: ir.Effect
        if routine.op in ("start", "end"):
            whose = f"{args[0][0]}'s" if args[0] else "The"
            effect = ir.Edge(routine.topic, "start" if routine.op == "start" else "end", ir.Const(args[0]))
            return Move(f"{whose} {routine.topic} {routine.op}s.", effect, things)
        act = ir.Act(routine.name, tuple(map(ir.Const, args)), tags, ir.Const((source,)) if source else None)
        effect = ir.Batch((), (act,), "%move")
        offered = self.offers and routine.sort == "action" and not is_sure
        if offered:
            effect = ir.Attempt(effect, act.args[0], True)
        text = (
            _builtin_words(self.program, routine, args, tags)
            if routine.sort == "builtin"
            else _own_words(routine, args, tags, source, offered)
        )

        def plainer() -> Iterator[Move]:
            if offered and self.plot:
                yield self.worded(routine, args, tags, source, is_sure=True)
            if tags:
                yield self.worded(routine, args, frozenset(), source, is_sure)
            if source and routine.sort == "event":
                yield self.worded(routine, args, tags, None)
            for at, amount in enumerate(args):
                for less in sorted({1, amount // 2, amount - 1}) if type(amount) is int and amount > 1 else ():
                    yield self.worded(routine, [*args[:at], less, *args[at + 1 :]], tags, source, is_sure)

        who, _, what = text.partition(" may ")
        return Move(f"{text[0].upper()}{text[1:]}.", effect, things, plainer, (who, what) if offered else None)


def resolving(card: tuple[str, ...], you: tuple[str, ...]) -> Move:
    text = f"{you[0]} resolves {card[0]}." if you else f"Resolve {card[0]}."
    return Move(text, ir.Resolve(ir.Const(card), ir.Const(you)), frozenset((*card, *you)))


def deed_of(move: Move) -> ir.Act | None:
    """What a move does, if that is one deed with things and numbers that are all named."""
    effect = move.effect.effect if isinstance(move.effect, ir.Attempt) and move.offer else move.effect
    match effect:
        case ir.Edge(period, edge, subject):
            deed = ir.Act(builtin(edge, period), (subject or ir.NOBODY,))
        case ir.Resolve(card, you):
            deed = ir.Act(RESOLVE, (card, you))
        case ir.Batch((), (only,)):
            deed = only
        case _:
            return None
    return deed if all(isinstance(each, ir.Const) for each in (*deed.args, deed.source or ir.NOBODY)) else None


def _is_about_entry(pattern: ir.Pattern) -> bool:
    is_arrival = any(isinstance(x.items, ir.Field) and x.items.name == "to" for x in find(ir.Among, pattern.test))
    return is_arrival or ir.Const(("#into play",)) in find(ir.Const, pattern.test)


def _own_roles(units: Iterable[Unit]) -> dict[str, list[str]]:
    """By slot: the cards whose text waits for an event that has that very card there."""
    found: dict[str, list[str]] = {}
    for unit in (each for each in units if isinstance(each, Ability) and each.kind and each.kind.is_card):
        for test in find(ir.Among, getattr(unit.text, "pattern", None)):
            if isinstance(test.items, ir.Field) and test.group == ir.THIS and unit.kind:
                found.setdefault(test.items.name, []).append(unit.kind.id)
    return found


def _aims(causes: Causes, units: Iterable[Unit]) -> dict[tuple[str, str], list[Type]]:
    """By routine and slot: the types of thing that these texts wait for there, look back for, or watch."""
    aims: dict[tuple[str, str], list[Type]] = {}
    for unit in units:
        text = getattr(unit, "text", None)
        looking = (each for each in (text, *causes.nodes(unit)) if isinstance(each, ir.History) or each is text)
        for pattern in filter(None, (getattr(each, "pattern", None) for each in dict.fromkeys(looking))):
            for test, routine in product(find(ir.Among, pattern.test), pattern.routines):
                if isinstance(test.items, ir.Field):
                    types = (each.types for each in find(ir.All, test.group)[:1])
                    aims.setdefault((routine, test.items.name), []).extend(types)
        if isinstance(unit, Ability) and isinstance(text, ir.Watch):
            for name, op in product(causes.watched(unit), ("gain", "lose", "become", "stop")):
                aims.setdefault((builtin(op, name), "#subject"), []).extend(x.types for x in find(ir.All, text)[:1])
    return aims


def _can_be_said(way: Way) -> bool:
    if isinstance(way, Kind):
        return True
    is_flow = way.name == "game" or way.op in ("create", "shuffle", "choose", "arrange", "push")
    is_flow |= way.topic in (FACING, CONNECTIONS, TURN_ORDER)
    return not is_flow and (way.name == MOVE or not any(role.type == PLACE for role in way.roles))


def _builtin_words(program: Program, routine: Routine, args: Sequence[Any], tags: frozenset[str]) -> str:
    subject, topic = args[0][0], routine.topic
    owner = "the" if subject == THE_GAME else f"{subject}'s"
    if routine.op in ("gain", "lose"):
        return f"{subject} {'spend' if SPENT in tags else routine.op}s {args[1]} {unit_for(program, topic, args[1])}"
    if routine.op == "move":
        return f"put {subject} into {args[1][0]}" if args[1] else f"remove {subject} from the game"
    if routine.op in ("set", "link"):
        return (
            f"put {subject} on {args[1][0]}"
            if topic == SQUARE
            else f"{owner} {topic} becomes {args[1] if routine.op == 'set' else args[1][0]}"
        )
    words = {"become": f"becomes {topic}", "stop": f"stops being {topic}", "win": "wins", "defeat": "loses"}
    return f"{subject} {words[routine.op]}" if routine.op in words else f"reveal {subject}"


def _own_words(routine: Routine, args: Sequence[Any], tags: frozenset[str], source: str | None, offered: bool) -> str:
    if routine.sort == "period":
        return f"{args[0][0]} takes a {routine.name}" if args else f"take a {routine.name}"
    words = [
        item
        if isinstance(item, str)
        else listed(args[item])
        if type(args[item]) is tuple
        else " ".join([str(args[item]), *sorted(tags)])
        for item in routine.wording
    ]
    for at, word in enumerate(words):
        if at and words[at - 1].split()[:1] == ["1"] and len(word) > 3 and ends_in_s(word):
            words[at] = drop_s(word)
    if offered:
        words[1] = f"may {drop_s(words[1])}"
    if source and routine.sort == "procedure":
        words[0] = f"{source} {add_s(words[0])}"
    elif source:
        words.append(f"from {source}")
    return " ".join(words).replace(" '", "'")
