"""What each expression gives: things of which types, and whether there may be several."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from ..model import ir
from ..model.builtins import CREATE, KIND, PLACE
from ..model.program import (
    EFFECT,
    FACES,
    GAME,
    GAME_ITEM,
    NUMBER,
    PART,
    SQUARE,
    Program,
    Role,
    Routine,
    Type,
    event_id,
)
from ..model.trees import walk
from ..model.typesets import any_of
from .folds import Leading, Own, TurnUp, conjuncts, tag_of

_EVENT = event_id("")
_NUMBERS = (
    "#amount",
    "#attempted",
    "#prevented",
    "#position",
    "#capacity",
    "#bought",
    "#column",
    "#row",
    "#slot",
    "#astray",
)
_SEVERAL = ("#targets", "#occupants", "#neighbours", "#next", "#previous")
_ONE_THING = ("#turned", "#space left", "#next above", "#next below")
_AMOUNTS = ir.Dice | ir.Arithmetic | ir.Rounded | ir.Count | ir.Total | ir.Symbols | ir.Unknown | ir.ChosenNumber
_GROUPS = ir.All | ir.Contents | ir.Combine | ir.History | ir.UnderWay | ir.Parts | ir.Steps | ir.Share | ir.Catalogue


class Sort(NamedTuple):
    type: Type
    plural: bool = False


class Sorts:
    """`given` are the names that the text does not bind itself. A type is never narrower than the truth."""

    def __init__(self, program: Program, given: Mapping[str, Sort], roots: Iterable[ir.Node]) -> None:
        self.program, self.given = program, given
        self.names = dict(given)
        self.acts: dict[ir.Expr, tuple[ir.Act, ...]] = {}
        # The parts of events that a pattern has said more of.
        self.matched: dict[ir.Expr, Type] = {}
        # What a card notes for its later text, and the names that stand for a choice.
        self.noted: list[str] = []
        self.chosen: set[str] = set()
        nodes = [*walk(*roots)]
        for node in nodes:
            self._learn(node)
        # What a loop gathers is one thing within it, but may be read as several anywhere.
        self.gathered = {name for node in nodes for name in getattr(node, "keeps", ())}

    def _learn(self, node: ir.Node) -> None:
        if isinstance(node, ir.Let) and isinstance(node.value, ir.Pick) and node.value.how == "choice":
            self.chosen.add(node.var)
        match node:
            case ir.Note(_, name, value) if name[0] == "%":
                self.noted.append(name)
                self.names[name] = Sort(self.type_of(value), self.is_plural(value))
            case ir.Bind(var, value, True):
                self.names[var] = Sort(self.type_of(value))
            case ir.Let(var, value) | ir.Bind(var, value) if var not in self.given:
                before = self.names.get(var, Sort(frozenset()))
                self.names[var] = Sort(before.type | self.type_of(value), before.plural or self.is_plural(value))
            case ir.Batch(_, acts, result):
                self.names[result], self.acts[ir.Var(result)] = Sort(self.events, True), acts
            case ir.Pattern(routines, var):
                self.names[var] = Sort(frozenset(map(event_id, routines)), node.by_batch)
                for test in conjuncts(node.test):
                    if isinstance(test, ir.Among) and getattr(test.items, "items", None) == ir.Var(var):
                        self.matched[test.items] = self.type_of(test.items) & self.type_of(test.group)
            case ir.Quantified(op, items, var):
                self.names[var] = Sort(self.type_of(items), op != "the" or self.is_plural(items))
            case ir.Catalogue(_, var) | ir.Filter(_, var):
                self.names[var] = Sort(self.type_of(node))
            case TurnUp():
                self.names[node.seen] = Sort(self.type_of(node.pile), True)
                self.names[node.found] = Sort(self.type_of(node.hits), node.count != ir.ONE)
            case _ if isinstance(member := getattr(node, "var", None), str) and hasattr(node, "items"):
                self.names[member] = Sort(self.type_of(node.items))

    @cached_property
    def events(self) -> Type:
        return frozenset(map(event_id, self.program.routines))

    @cached_property
    def anything(self) -> Type:
        return self.program.things | self.events | PART | EFFECT

    @cached_property
    def zoned(self) -> Type:
        return any_of(zone.holds for zones in self.program.zones.values() for zone in zones)

    def overlap(self, one: Type, other: Type) -> Type | None:
        """The things that are of both, unless a thing could be printed with one kind and given the other."""
        if one <= other or other <= one:
            return one & other
        given = (self.program.kinds[x.removeprefix(KIND)].type for x in self.program.attributes if x.startswith(KIND))
        return None if any(each <= one or each <= other for each in given) else one & other

    def routines(self, types: Type) -> list[Routine]:
        if not types <= self.events:
            return []
        names = (each.removeprefix(_EVENT) for each in sorted(types))
        return [self.program.routines[name] for name in names if name in self.program.routines]

    def roles(self, events: ir.Expr, field: str) -> list[Role | None]:
        """For each routine that the events may be of, its role by that name."""

        def role(routine: Routine) -> Role | None:
            if routine.op in ("start", "end") and field == "#subject":
                return Role("subject", self.program.periods[routine.topic] or GAME)
            named = (
                x for at, x in enumerate(routine.roles) if field == ("#subject" if at == routine.subject else x.name)
            )
            return next(named, None)

        return [*map(role, self.routines(self.type_of(events)))]

    def type_of(self, node: ir.Expr) -> Type:
        program, nothing = self.program, frozenset[str]()
        match node:
            case ir.Var(name):
                return self.names[name].type if name in self.names else self.anything
            case ir.Noted(_, name, otherwise):
                return NUMBER if otherwise == 0 else self.names[name].type if name in self.names else program.things
            case ir.All(types) | ir.Catalogue(types):
                return types
            case ir.Filter(items, var, test):
                types = self.type_of(items)
                for each in conjuncts(test):
                    if isinstance(each, ir.Among) and each.items == ir.Var(var):
                        both = self.overlap(types, each.group.types) if isinstance(each.group, ir.All) else None
                        types = types if both is None else both
                        types &= self.type_of(each.group) if isinstance(each.group, ir.Call) else types
                return types
            case ir.Pick(items) | ir.Extreme(items) | ir.Share(items) | ir.Combine("without", items):
                return self.type_of(items)
            case Own(items) | Leading(items):
                return self.type_of(items)
            case ir.Combine(_, left, right):
                return self.type_of(left) | self.type_of(right)
            case ir.Cases(((ir.Among(value, ir.All(types)), ir.Field(_, "#source") as source), _)) if value == source:
                return types
            case ir.Cases(cases):
                return any_of(self.type_of(value) for _, value in cases)
            case ir.Either(_, ways):
                return any_of(map(self.type_of, ways))
            case ir.Contents(ir.Place(_, zone)):
                return any_of(each.holds for each in program.zones.get(zone, ()))
            case ir.Contents():
                return self.zoned
            case ir.Attribute(_, attribute) if attribute in program.attributes:
                return program.attributes[attribute].target or NUMBER
            case ir.Call(definition) if definition in program.definitions:
                return program.definitions[definition].type
            case ir.View(_, _, types):
                return types or NUMBER
            case ir.Steps():
                return program.attributes[SQUARE].target
            case ir.History(pattern) | ir.UnderWay(pattern):
                return frozenset(map(event_id, pattern.routines))
            case ir.Current(period):
                return program.periods.get(period) or GAME
            case ir.Field(items, field):
                return (isinstance(items, ir.Var) and self.matched.get(node)) or self.field_type(items, field)
            case ir.Const(value):
                return GAME if node == GAME_ITEM else nothing if isinstance(value, tuple) else NUMBER
        if isinstance(node, _AMOUNTS | ir.Distance | ir.Printed):
            return NUMBER
        classes: dict[type, Type] = {ir.Parts: PART, ir.Roll: FACES, ir.Place: PLACE}
        return classes.get(type(node), program.things)

    def field_type(self, items: ir.Expr, field: str) -> Type:
        program, types = self.program, self.type_of(items)
        zones = [zone for zones in program.zones.values() for zone in zones]
        if field in _NUMBERS:
            return NUMBER
        if field == "#place":
            return PLACE
        if field == "#holder":
            return any_of(zone.holders for zone in zones)
        if field in ("#owner", "#controller") and types <= self.zoned:
            holding = [zone.holders for zone in zones if zone.holds & types]
            return any_of(holding) - GAME or types
        if field == "#neighbours":
            return any_of(zone.holds for zone in zones if zone.holds & types)
        if field == "#subject" and isinstance(items, ir.Filter):
            tags = [tag_of(each, ir.Var(items.var)) for each in conjuncts(items.test)]
            made = [act.args[0] for act in self.acts.get(items.items, ()) if act.routine == CREATE]
            if "#create" in tags and made:
                return any_of(map(self.made_type, made))
            if "#elsewhere" in tags:
                return self.zoned
        return any_of(role.type for role in self.roles(items, field) if role) or program.things

    def made_type(self, design: ir.Expr) -> Type:
        match design:
            case ir.Const(names):
                return any_of(self.program.kinds[name].type for name in names)
            case ir.Pick(options):
                return self.made_type(options)
            case ir.Field(original, "#type"):
                return self.type_of(original)
        return self.type_of(design)

    def is_plural(self, node: ir.Expr) -> bool:
        match node:
            case ir.Var(name):
                return name in self.names and self.names[name].plural
            case ir.Noted(_, name, otherwise):
                return self.names[name].plural if name in self.names else otherwise != 0
            case ir.View(name, _, types):
                return bool(types) and name not in _ONE_THING
            case ir.Pick():
                return node.most != ir.ONE
            case ir.Call(definition):
                return self.program.definitions[definition].plural
            case ir.Attribute(items, name):
                link = self.program.attributes.get(name)
                return bool(link and link.sort == "link" and (link.plural or self.is_plural(items)))
            case ir.Field(items, field):
                is_group = any(role and role.group and role.type != PLACE for role in self.roles(items, field))
                return field in _SEVERAL or is_group or (self.type_of(node) != NUMBER and self.is_plural(items))
            case ir.Filter(items) | ir.Extreme(items) | ir.Place(items) | Own(items):
                return self.is_plural(items)
            case ir.Cases(cases):
                return any(self.is_plural(value) for _, value in cases)
            case ir.Either(_, ways):
                return any(map(self.is_plural, ways))
        return isinstance(node, _GROUPS | Leading)
