"""What to do in a made-up situation so that a suspect's text runs."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Protocol

from ...compiler.checks.causes import Unit
from ...compiler.checks.suspects import Suspect
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.builtins import MOVE, PLACE, SPENT
from ...compiler.model.program import GAME_ID, GAME_ITEM, NUMBER, SQUARE, THE_GAME, Kind, Program, Role, Routine, Type
from ...compiler.model.trees import find
from ...dsl.words import add_s, drop_s, listed
from ..engine.records import Place
from ..rulings.situations import Move, Situation, unit_for
from .stock import MOST_WAYS, SMALL, Stock

# A routine to bring about, or a kind of card to resolve.
Way = Routine | Kind


class Supply(Protocol):
    """Brings into a situation the things that a move needs."""

    def add(self, situation: Situation, kind: str, active: bool | None = None) -> tuple[Situation, str | None]: ...

    def some(
        self, situation: Situation, types: Type, other_than: Sequence[str] = ()
    ) -> tuple[Situation, str | None]: ...


class Mover:
    def __init__(self, stock: Stock, suspect: Suspect, dice: random.Random) -> None:
        self.stock, self.causes, self.program, self.dice = stock, stock.causes, stock.program, dice
        self.numbers: list[int] = []
        # An action that a "can't" may stop is only offered, so that the ruling goes on either way.
        self.offers = any(isinstance(unit, Ability) and isinstance(unit.text, ir.Permission) for unit in suspect.units)
        self.offers |= bool(suspect.plot)
        # Whether "the X" is there often rests on what an action requires, long before.
        self.in_play = suspect.code == "target-empty"
        starts = suspect.ways[:MOST_WAYS] or (() if suspect.events or suspect.plot else suspect.units)
        self.star = suspect.star
        self.plot = [
            self._sayable([self.program.routines[step]] if isinstance(step, str) else self._ways_to(step))
            for step in suspect.plot
        ]
        # A move that is made up may be one that play never makes, so any other way is better.
        self.plot = [[way for way in ways if way.name != MOVE] or ways for ways in self.plot]
        self.ways = self._sayable((*(self.program.routines[name] for name in suspect.events), *self._ways_to(*starts)))
        # Text that lasts must be made before it can work, and text that a trigger runs must be on the table.
        makers = [unit for each in suspect.units for unit in self._makers(each)]
        self.preludes = [self._sayable(self._ways_to(unit)) for unit in makers]
        ways = (*self.ways, *(way for step in self.plot for way in step))
        self.entries: list[Unit] = [way for way in ways if isinstance(way, Kind) or way.block]
        reaching = [stock.users(start, self.in_play) for start in (*starts, *makers)]
        self.users = [unit for each in reaching for unit in each.texts]
        self.bearers = [kind for each in reaching for kind in each.bearers]
        self.aims = _aims([*suspect.units, *self.users])
        texts = (self.causes.nodes(unit) for unit in (*suspect.units, *self.users))
        self.spends = any(ir.Const((SPENT,)) in nodes for nodes in texts)
        # Text that looks back needs something to have happened.
        nodes = (
            node for unit in suspect.units for each in self.causes.within(unit) for node in self.causes.nodes(each)
        )
        past = (node.pattern.routines for node in nodes if isinstance(node, ir.History))
        self.past = self._sayable(self.program.routines[name] for names in past for name in sorted(names))

    @property
    def fine_numbers(self) -> list[int]:
        return sorted({*self.numbers, *range(SMALL + 1)})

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
                yield from (routines[name] for name in sorted(user.text.pattern.routines))
            elif isinstance(user, Ability) and isinstance(user.text, ir.Watch):
                reads = self.causes.watched(user)
                yield from (
                    each for each in routines.values() if each.op != "set" and self.causes.changes(each.name) & reads
                )

    def with_moves(self, situation: Situation, supply: Supply) -> Situation:
        if self.bearers and not any(kind in each.type for each in self.bearers for kind in situation.things.values()):
            situation, _ = supply.add(situation, self.dice.choice(self.bearers).id, active=True)
        moves: list[Move] = []
        earlier = [self.past] * self.dice.choice((0, 1, 1, 2, 3))
        again = [self.ways] * self.dice.choice((0,) * 10 + (1, 1, 2))
        for ways in filter(None, (*self.preludes, *(self.plot or (*earlier, self.ways, *again)))):
            situation, move = self._move(situation, self.dice.choice(ways), supply)
            moves += [move] if move else []
        return replace(situation, moves=tuple(moves))

    def _move(self, situation: Situation, way: Way, supply: Supply) -> tuple[Situation, Move | None]:
        if isinstance(way, Kind):
            situation, card = supply.some(situation, way.type)
            doers = self.stock.doers(way)
            situation, you = supply.some(situation, doers) if doers else (situation, None)
            effect = ir.Resolve(ir.Const((card,)), ir.Const((you,) if you else ()))
            text = f"{you} resolves {card}." if you else f"Resolve {card}."
            return situation, Move(text, effect, frozenset(filter(None, (card, you)))) if card else None
        args: list[Any] = []
        for at, role in enumerate(way.roles):
            types = self.program.periods[way.topic] if way.op in ("start", "end") else role.type
            if role.type == NUMBER:
                args.append(self.dice.choice(self._amounts(role, self.dice.random() < 0.15)))
            elif way.op == "move" and at:
                situation, place = self._destination(situation, args[0][0], supply) if at == 1 else (situation, ())
                args.append("top" if role.name == "end" else place)
            elif types:
                aims = self.aims.get((way.name, "#subject" if at == way.subject else role.name))
                aim = self.dice.choice(aims) if aims and self.dice.random() < 0.8 else types
                types = aim if aim is types or aim <= types else types
                used = [each for arg in args if type(arg) is tuple for each in arg if self.dice.random() < 0.8]
                star = self._star(situation)
                is_due = star and star not in used and situation.things[star] in types and self.dice.random() < 0.8
                situation, thing = (situation, star) if is_due else supply.some(situation, types, used)
                if thing is None:
                    return situation, None
                args.append((thing,))
            else:
                args.append(())
        situation = self._in_their_pools(situation, way, args)
        source = None
        if way.sort == "event" and "from" not in way.wording and situation.things and self.dice.random() < 0.5:
            source = self.dice.choice([*situation.things])
        elif way.sort == "procedure" and way.subject is None and way.needs_you:
            situation, source = supply.some(situation, self.program.things)
        tags = frozenset(
            tag
            for tag in way.tags
            if self.dice.random() < 0.25 and way.amount is not None and way.roles[way.amount].unit
        )
        if way.op == "lose" and self.spends and self.dice.random() < 0.8:
            tags = frozenset({SPENT})
        return situation, self.worded(way, args, tags, source)

    def _star(self, situation: Situation) -> str | None:
        return next((name for name, kind in situation.things.items() if kind in self.star), None)

    def _amounts(self, role: Role, with_zero: bool) -> list[int]:
        low, high = (each.value if isinstance(each, ir.Const) else None for each in role.bounds or (None, None))
        # Rounding and the floor at 0 can hide a difference at every amount that the text names.
        numbers = self.numbers if self.dice.random() < 0.6 else self.fine_numbers
        fitting = [each for each in numbers if (low or 0) <= each <= (each if high is None else high)]
        return [each for each in fitting if each or with_zero] or [int(low or 0)]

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
        zones = [
            zone for named in self.program.zones.values() for zone in named if kind in zone.holds and not zone.grid
        ]
        if not zones or self.dice.random() < 0.2:
            return situation, ()
        zone = self.dice.choice(zones)
        situation, holder = supply.some(situation, zone.holders)
        return situation, (Place(holder, zone.name),) if holder else ()

    def every_move(self, situation: Situation) -> list[Move] | None:
        """All the moves with the things that are there, if they are all simple events."""
        moves: list[Move] = []
        things = {THE_GAME: GAME_ID, **situation.things}
        for way in self.ways:
            if isinstance(way, Kind) or way.op == "move" or way.tags or self.spends or self.preludes or self.past:
                return None
            types = [self.program.periods[way.topic] if way.op in ("start", "end") else role.type for role in way.roles]
            if sum(each != NUMBER for each in types) > 1:
                return None
            options = [
                self.fine_numbers
                if each == NUMBER
                else [(name,) for name, kind in things.items() if kind in each]
                if each
                else [()]
                for each in types
            ]
            moves += [self.worded(way, args, frozenset(), None) for args in product(*options)]
        return moves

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


def _aims(units: Iterable[Unit]) -> dict[tuple[str, str], list[Type]]:
    """By routine and slot: the types of thing that these texts wait for there."""
    aims: dict[tuple[str, str], list[Type]] = {}
    for text in (unit.text for unit in units if isinstance(unit, Ability)):
        if isinstance(text, ir.Trigger | ir.Replacement | ir.Permission):
            for test, routine in product(find(ir.Among, text.pattern.test), text.pattern.routines):
                if isinstance(test.items, ir.Field):
                    types = (each.types for each in find(ir.All, test.group)[:1])
                    aims.setdefault((routine, test.items.name), []).extend(types)
    return aims


def _can_be_said(way: Way) -> bool:
    if isinstance(way, Kind):
        return True
    is_flow = way.name == "game" or way.op in ("create", "shuffle", "choose")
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
    if offered:
        words[1] = f"may {drop_s(words[1])}"
    if source and routine.sort == "procedure":
        words[0] = f"{source} {add_s(words[0])}"
    elif source:
        words.append(f"from {source}")
    return " ".join(words).replace(" '", "'")
