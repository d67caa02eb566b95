"""What to do in a made-up situation so that a suspect's text runs."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Any

from ..compiler import ir
from ..compiler.abilities import Ability
from ..compiler.builtins import CHOOSE, MOVE, PLACE
from ..compiler.checks.causes import Causes, Unit
from ..compiler.checks.suspects import Suspect
from ..compiler.program import GAME, GAME_ID, NUMBER, SQUARE, THE_GAME, Kind, Program, Routine
from ..dsl.words import add_s, drop_s, listed
from .situations import Move, Situation, unit_for
from .state import Place

if TYPE_CHECKING:
    from .sampling import Sampler

# A routine to bring about, or a kind of card to resolve.
Way = Routine | Kind
_MOST_WAYS = 30


class Mover:
    def __init__(self, causes: Causes, suspect: Suspect, dice: random.Random) -> None:
        self.causes, self.program, self.dice = causes, causes.program, dice
        self.numbers: list[int] = []
        # An action that a "can't" may stop is only offered, so that the ruling goes on either way.
        self.offers = any(isinstance(unit, Ability) and isinstance(unit.text, ir.Permission) for unit in suspect.units)
        starts = suspect.ways or (() if suspect.events else suspect.units)
        ways = [
            *(self.program.routines[name] for name in suspect.events),
            *(way for unit in starts for way in self._ways_to(unit)),
        ]
        self.ways: list[Way] = [way for way in dict.fromkeys(ways) if _can_be_said(way)][:_MOST_WAYS]
        # Text that lasts must be made before it can work, and text that a trigger runs must be on the table.
        makers = [unit for each in suspect.units for unit in self._makers(each)]
        self.preludes = [[way for way in self._ways_to(unit) if _can_be_said(way)] for unit in makers]
        self.entries: list[Unit] = [way for way in self.ways if isinstance(way, Kind) or way.block]
        self.bearers = [
            unit.kind
            for start in (*starts, *makers)
            for unit in self._users(start)
            if isinstance(unit, Ability) and unit.kind
        ]
        self.tags = sorted({tag for way in self.ways if isinstance(way, Routine) for tag in way.tags})

    def _makers(self, unit: Unit) -> list[Unit]:
        while isinstance(unit, Ability) and unit.granted:
            unit = unit.granted
        if not isinstance(unit, Ability) or unit.lasting is None:
            return []
        return [each for each in self.causes.units if any(node is unit.lasting for node in self.causes.nodes(each))][:1]

    def _users(self, unit: Unit) -> list[Unit]:
        """A procedure or define is only ever reached as its users reach it, with whatever they test first."""
        reached, found = [unit], list[Unit]()
        for each in reached:
            callers = self.causes.callers.get(each, [])
            if isinstance(each, Ability | Kind) or (
                isinstance(each, Routine) and (each.sort != "procedure" or not callers)
            ):
                found.append(each)
            else:
                reached += [caller for caller in callers if caller not in reached]
        return found

    def _ways_to(self, unit: Unit) -> Iterator[Way]:
        routines = self.program.routines
        for user in self._users(unit):
            if isinstance(user, Routine | Kind):
                yield user
            elif isinstance(user, Ability) and isinstance(user.text, ir.Trigger | ir.Replacement | ir.Permission):
                yield from (routines[name] for name in sorted(user.text.pattern.routines))
            elif isinstance(user, Ability) and isinstance(user.text, ir.Watch):
                reads = self.causes.watched(user)
                yield from (
                    each for each in routines.values() if each.op != "set" and self.causes.changes(each.name) & reads
                )

    def with_moves(self, situation: Situation, sampler: Sampler) -> Situation:
        if self.bearers and not any(kind in each.type for each in self.bearers for kind in situation.things.values()):
            situation, _ = sampler.add(situation, self.dice.choice(self.bearers).id, active=True)
        moves: list[Move] = []
        again = [self.ways] * (self.dice.random() < 0.15)
        for ways in filter(None, (*self.preludes, self.ways, *again)):
            situation, move = self._move(situation, self.dice.choice(ways), sampler)
            moves += [move] if move else []
        return replace(situation, moves=tuple(moves))

    def _move(self, situation: Situation, way: Way, sampler: Sampler) -> tuple[Situation, Move | None]:
        if isinstance(way, Kind):
            situation, card = sampler.some(situation, way.type)
            actors = [each.roles[0].type for each in self.program.routines.values() if each.sort == "action"]
            holders = [
                zone.holders - GAME for zones in self.program.zones.values() for zone in zones if zone.holds & way.type
            ]
            doers = [each for each in (*holders, *actors) if each] or [self.program.things - way.type]
            situation, you = sampler.some(situation, doers[0]) if doers[0] else (situation, None)
            effect = ir.Resolve(ir.Const((card,)), ir.Const((you,) if you else ()))
            text = f"{you} resolves {card}." if you else f"Resolve {card}."
            return situation, Move(text, effect, frozenset(filter(None, (card, you)))) if card else None
        args: list[Any] = []
        for at, role in enumerate(way.roles):
            types = self.program.periods[way.topic] if way.op in ("start", "end") else role.type
            if role.type == NUMBER:
                args.append(
                    self.dice.choice(
                        self.numbers if self.dice.random() < 0.15 else [each for each in self.numbers if each]
                    )
                )
            elif way.op == "move" and at:
                situation, place = self._destination(situation, args[0][0], sampler) if at == 1 else (situation, ())
                args.append("top" if role.name == "end" else place)
            elif types:
                situation, thing = sampler.some(situation, types)
                if thing is None:
                    return situation, None
                args.append((thing,))
            else:
                args.append(())
        source = None
        if way.sort == "event" and "from" not in way.wording and situation.things and self.dice.random() < 0.5:
            source = self.dice.choice([*situation.things])
        elif way.sort == "procedure" and way.subject is None and way.needs_you:
            situation, source = sampler.some(situation, self.program.things)
        tags = frozenset(
            tag
            for tag in way.tags
            if self.dice.random() < 0.25 and way.amount is not None and way.roles[way.amount].unit
        )
        return situation, self.worded(way, args, tags, source)

    def _destination(self, situation: Situation, thing: str, sampler: Sampler) -> tuple[Situation, tuple[Place, ...]]:
        kind = situation.things.get(thing, "")
        zones = [
            zone for named in self.program.zones.values() for zone in named if kind in zone.holds and not zone.grid
        ]
        if not zones or self.dice.random() < 0.2:
            return situation, ()
        zone = self.dice.choice(zones)
        situation, holder = sampler.some(situation, zone.holders)
        return situation, (Place(holder, zone.name),) if holder else ()

    def every_move(self, situation: Situation) -> list[Move] | None:
        """All the moves with the things that are there, if they are all simple events."""
        moves: list[Move] = []
        things = {THE_GAME: GAME_ID, **situation.things}
        for way in self.ways:
            if isinstance(way, Kind) or way.op == "move" or way.tags or self.preludes:
                return None
            types = [self.program.periods[way.topic] if way.op in ("start", "end") else role.type for role in way.roles]
            options = [
                self.numbers
                if each == NUMBER
                else [(name,) for name, kind in things.items() if kind in each]
                if each
                else [()]
                for each in types
            ]
            moves += [self.worded(way, args, frozenset(), None) for args in product(*options)]
        return moves

    def worded(self, routine: Routine, args: Sequence[Any], tags: frozenset[str], source: str | None) -> Move:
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
        offered = self.offers and routine.sort == "action"
        if offered:
            effect = ir.Attempt(effect, act.args[0], True)
        text = (
            _builtin_words(self.program, routine, args)
            if routine.sort == "builtin"
            else _own_words(routine, args, tags, source, offered)
        )
        return Move(f"{text[0].upper()}{text[1:]}.", effect, things)


def _can_be_said(way: Way) -> bool:
    if isinstance(way, Kind):
        return True
    is_flow = way.name == "game" or way.op in ("create", "shuffle") or way.name == CHOOSE
    return not is_flow and (way.name == MOVE or not any(role.type == PLACE for role in way.roles))


def _builtin_words(program: Program, routine: Routine, args: Sequence[Any]) -> str:
    subject, topic = args[0][0], routine.topic
    owner = "the" if subject == THE_GAME else f"{subject}'s"
    if routine.op in ("gain", "lose"):
        return f"{subject} {routine.op}s {args[1]} {unit_for(program, topic, args[1])}"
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
