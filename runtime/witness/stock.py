"""What made-up situations are made of. A game may have very many cards, so each answer is worked out only once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from ...compiler.checks.causes import Causes, Unit
from ...compiler.checks.exclusion import exclusion
from ...compiler.checks.likeness import Likeness
from ...compiler.core.primitives import VIEWS
from ...compiler.model import ir
from ...compiler.model.abilities import GRANT, Ability
from ...compiler.model.builtins import CREATE
from ...compiler.model.program import GAME, SQUARE, Definition, Kind, Routine, Type
from ...compiler.model.trees import changed, find, steps
from ...compiler.model.typesets import any_of
from ..rulings.situations import Situation

NAMES = "Ada Bram Cleo Dov Edda Finn Gita Hugo Ines Joss Kira Lars Mina Nils Oona Piet Rhea Sven Tova Ugo Vera Wim"
MOST_WAYS = 30
# A game may declare that it has more of a kind than this, but a witness need not list them all.
MOST_OF_A_KIND = 20
_ABOUT_VALUES = {ir.Attribute, ir.Modifier, ir.Act, ir.Distance, ir.Steps, ir.View}


class Users(NamedTuple):
    """The texts from which another is reached, and the kinds of thing that bear those on the way."""

    texts: list[Unit]
    bearers: list[Kind]


def set_up_counts(causes: Causes) -> Counter[str]:
    """How many things of each kind the set-up makes, where nothing else makes any."""
    game, made, others = causes.program.routines.get("game"), Counter[str](), set[str]()
    setting_up = {id(act) for step in steps(game.body if game else ir.NOTHING) for act in getattr(step, "acts", ())}
    for act in (act for act in causes.every(ir.Act) if act.routine == CREATE):
        match act:
            case ir.Act(_, (ir.Const((kind,)), count, *_)):
                if id(act) in setting_up and isinstance(count, ir.Const) and act.args[2] == ir.NOBODY:
                    made[kind] += count.value
                else:
                    others.add(kind)
    return Counter({kind: count for kind, count in made.items() if kind not in others})


class Stock:
    """`taken` are the game's own words, which no made-up thing may be called."""

    def __init__(self, causes: Causes, likeness: Likeness, taken: Iterable[str]) -> None:
        self.causes, self.likeness, self.program = causes, likeness, causes.program
        words = {word.lower() for word in taken}
        self.names = [name for name in NAMES.split() if name.lower() not in words] or ["Someone"]
        self.counted = [kind for kind in self.program.kinds.values() if kind.count]
        # Where no declaration says how many players there are, the set-up does.
        seats, declared = self.program.seat_types(), any_of(kind.type for kind in self.counted)
        for name, count in set_up_counts(causes).items():
            if (kind := self.program.kinds[name]).type == {name} and name in seats - declared:
                self.counted.append(changed(kind, count=(count, count)))
        self.bearers = {each.kind.id for each in causes.abilities if each.kind}
        self.blanks, self._limiting = cache(self._blanks), cache(self._set_limits_of)
        self.squares = self.program.attributes[SQUARE].target if SQUARE in self.program.attributes else frozenset()
        self.never_holds = exclusion(causes).never_holds
        self.within, self.labelled = cache(causes.within), cache(self._labelled)
        self.users, self.doers = cache(self._users), cache(self._doers)
        self.kinds_among, self._is_a_kind = cache(self._kinds_among), cache(self._names_a_kind)

    def nodes(self, units: Iterable[Unit]) -> list[ir.Node]:
        """Those of some texts, and of all the routines and defines that they use."""
        within = dict.fromkeys(each for unit in dict.fromkeys(units) for each in self.within(unit))
        return [node for unit in within for node in self.causes.nodes(unit)]

    def attributes(self, nodes: Iterable[ir.Node]) -> list[str]:
        """Those that the nodes read or change, and those that set their limits."""
        program, names = self.program, list[str]()
        for node in nodes:
            if type(node) not in _ABOUT_VALUES:
                continue
            if isinstance(node, ir.Attribute | ir.Modifier):
                names.append(node.name)
            elif isinstance(node, ir.Act):
                names.append(program.routines[node.routine].topic)
            elif isinstance(node, ir.View):
                names += VIEWS[node.name].cells
            else:
                names.append(SQUARE)
        declared = (program.attributes[name] for name in dict.fromkeys(names) if name in program.attributes)
        found = [*dict.fromkeys(name for each in declared for name in each.members or (each.name,))]
        for name in found:
            found += sorted(self._limiting(name) - {*found})
        return found

    def _labelled(self, label: str) -> Type:
        """The types that print a keyword."""
        book = self.causes.footprints.book
        return frozenset(x for x in self.program.things if any(label in part.labels for part in book.parts(x)))

    def givers(self, label: str) -> list[Ability]:
        """The texts that give other things a keyword."""
        texts = ((each, each.text) for each in self.causes.index.get(GRANT, ()))
        return [x for x, text in texts if isinstance(text, ir.Grant) and any(label in its.labels for its in text.parts)]

    def sort_of(self, name: str) -> str:
        return self.program.attributes[name].sort if name in self.program.attributes else ""

    def _set_limits_of(self, name: str) -> set[str]:
        return {each.name for each in find(ir.Attribute, *self.causes.limits(name))} & self.program.attributes.keys()

    def mentioned(self, units: Iterable[Unit]) -> list[Type]:
        found = {node.types: None for unit in units for node in self.causes.nodes(unit) if isinstance(node, ir.All)}
        return [types for types in found if self._is_a_kind(types)]

    def needed(self, units: Iterable[Unit]) -> list[Type]:
        """A witness has at least one thing of each kind that is mentioned. Cards that are named need not be there."""
        return [types for types in self.mentioned(units) if not all(self.program.kinds[each].is_card for each in types)]

    def _names_a_kind(self, types: Type) -> bool:
        things, squares = self.program.things, self.squares
        return bool(types and types < things and not types <= squares) or (types == things and not squares)

    def _blanks(self, kind: str) -> list[str]:
        """The numbers and links that a thing of this type has no value for."""
        slots = ((each, each.slots[kind]) for each in self.program.attributes.values() if kind in each.slots)
        return [
            each.name
            for each, slot in slots
            if (each.sort == "link" and not each.plural)
            or (
                each.sort == "number"
                and (slot.base is None or isinstance(slot.base, ir.Gap) or self.typical(kind, each.name))
            )
        ]

    def typical(self, kind: str, name: str) -> int:
        """What its cards print, where a kind gives them 0 and none of them has that."""
        slots, own = self.program.attributes[name].slots, self.program.kinds.get(kind)
        if own is None or own.is_card or slots[kind].base != ir.ZERO:
            return 0
        bases = (slots[each].base for each in own.type if self.program.kinds[each].is_card)
        printed = sorted(each.value for each in bases if isinstance(each, ir.Const))
        return int(printed[len(printed) // 2]) if printed and printed[0] > 0 else 0

    @cached_property
    def _changed(self) -> set[str]:
        acts = self.causes.every(ir.Act)
        return {self.program.routines[act.routine].topic for act in acts} | self.causes.modifiers.keys()

    @cached_property
    def _taggings(self) -> tuple[set[frozenset[str]], set[str]]:
        """The tags that some text gives at once, and those that can be added to others."""
        given, added = set[frozenset[str]](), set[str]()
        for unit in self.causes.units:
            for node in (x for x in self.causes.nodes(unit) if isinstance(x, ir.Act | ir.Adjust) and x.tags):
                given.add(node.tags)
                is_passed_on = isinstance(unit, Routine) and unit.sort == "procedure"
                added.update(node.tags if is_passed_on or isinstance(node, ir.Adjust) else ())
        return given, added

    def may_have_all(self, tags: frozenset[str]) -> bool:
        """Whether one event can have these tags together. One that no text gives may come from the table."""
        if len(tags) < 2:
            return True
        given, added = self._taggings
        fixed = tags.intersection(frozenset[str]().union(*given)) - added
        return len(fixed) < 2 or any(fixed <= each for each in given)

    def may_differ(self, kind: str, name: str) -> bool:
        """A card keeps a printed number that no text changes."""
        attribute = self.program.attributes[name]
        is_printed = attribute.sort == "number" and isinstance(attribute.slots[kind].base, ir.Const)
        return not (is_printed and self.program.kinds[kind].is_card) or name in self._changed

    def clamped(self, kind: str, name: str, value: int) -> int:
        """No number is made to go below 0 unless the game says how low it goes."""
        attribute = self.program.attributes[name]
        slot = attribute.slots[kind]
        if isinstance(slot.base, ir.Unknown) and attribute.sort == "number":
            value = min(max(value, slot.base.low), slot.base.high)
        low, high = (each.value if isinstance(each, ir.Const) else None for each in (slot.low, slot.high))
        low = 0 if low is None and attribute.sort == "number" else low
        value = value if high is None else min(value, high)
        return int(value if low is None else max(value, low))

    @cached_property
    def zoned(self) -> Type:
        return any_of(zone.holds for zones in self.program.zones.values() for zone in zones)

    def is_legal(self, situation: Situation, kinds: Sequence[Type]) -> bool:
        present = [*situation.things.values()]
        counts = ((kind.count, sum(each in kind.type for each in present)) for kind in self.counted)
        if not all(limits and min(limits[0], MOST_OF_A_KIND) <= count <= limits[1] for limits, count in counts):
            return False
        return all(any(each in types for each in present) for types in kinds)

    @cached_property
    def _stand_ins(self) -> dict[str, list[str]]:
        """Nothing is just its kind if that is split into several, or if the only one of it has a card."""
        below: dict[str, list[Kind]] = {}
        for kind in self.program.kinds.values():
            for parent in kind.parents:
                below.setdefault(parent, []).append(kind)
        return {
            name: [each.id for each in kinds]
            for name, kinds in below.items()
            if (kinds[1:] and not any(each.is_card for each in kinds) and not self.program.kinds[name].count)
            or (not kinds[1:] and kinds[0].is_card and self.program.kinds[name].count == (1, 1))
        }

    def _kinds_among(self, types: Type) -> tuple[list[str], list[str], list[str]]:
        """The widest of these that a thing can be, all that are no cards, and the cards."""
        kinds, ordered = self.program.kinds, sorted(types)
        widest = [each for each in ordered if not any(parent in types for parent in kinds[each].parents)]
        for each in widest:
            widest += [one for one in self._stand_ins.get(each, ()) if one in types]
        widest = [each for each in widest if each not in self._stand_ins] or widest
        plain = [each for each in ordered if not kinds[each].is_card and each not in self._stand_ins]
        cards = [each for each in ordered if kinds[each].is_card and kinds[each].block.understood]
        return widest, plain or widest, cards or widest

    def _doers(self, card: Kind) -> Type:
        """Who might resolve a card."""
        zones = (zone for named in self.program.zones.values() for zone in named)
        holders = (zone.holders - GAME for zone in zones if not zone.holds.isdisjoint(card.type))
        actors = (each.roles[0].type for each in self.program.routines.values() if each.sort == "action" and each.roles)
        return next(filter(None, (*holders, *actors)), None) or self._others(card)

    def _others(self, card: Kind) -> Type:
        family = {card.id, *card.ancestors}
        plain = (kind for kind in self.program.kinds.values() if not kind.is_card and kind.id not in family)
        return frozenset(kind.id for kind in plain) - GAME

    @cached_property
    def _resolving(self) -> list[Unit]:
        return [
            unit for unit in self.causes.units if any(isinstance(each, ir.Resolve) for each in self.causes.nodes(unit))
        ]

    def resolvers(self, card: Kind) -> list[Routine]:
        routines = [unit for unit in self._resolving if isinstance(unit, Routine)]
        return [each for each in routines if any(not role.type.isdisjoint(card.type) for role in each.roles)]

    def _users(self, unit: Unit, in_play: bool) -> Users:
        """A procedure or define is only ever reached as its users reach it, with whatever they test first.

        With `in_play`, the same goes for an event and for a card's text.
        """
        reached, seen, found = [unit], {unit}, list[Unit]()
        for each in reached:
            callers = [*self.resolvers(each)] if isinstance(each, Kind) else self.causes.callers.get(each, [])
            sort = each.sort if isinstance(each, Routine) else type(each)
            if sort is Definition or (callers and (sort == "procedure" or (in_play and sort in ("event", Kind)))):
                reached += [caller for caller in callers if caller not in seen]
                seen.update(callers)
            else:
                found.append(each)
        bearers = (each.kind if isinstance(each, Ability) else each for each in reached)
        return Users(found[:MOST_WAYS], [each for each in bearers if isinstance(each, Kind)][:MOST_WAYS])
