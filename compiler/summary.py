"""What a piece of IR reads and writes, followed through phrases, modifiers, replacements and triggers.

An access is `own` if it touches only the one thing that the text is about. Two texts about different things
cannot get in each other's way through those, so their order need not be explored. What is not known to commute
does not.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from . import ir
from .abilities import BLANK, GRANT, WATCH, Ability, Topic
from .builtins import CHOOSE, builtin
from .program import EFFECT, FOOTPRINT, SQUARE, Program, Routine
from .trees import children, find

# An access to this gets in the way of every other.
EVERYTHING = "*"
# Chance adds to this and choices read it: to choose after a roll is not to choose before it, though the ends are alike.
LUCK = "#luck"


class Access(NamedTuple):
    """`mode` is read, write, add or take; two adds commute, as do two takes.

    `key` is an attribute's name, or starts with #.
    """

    mode: str
    key: str
    own: bool = False


Summary = frozenset[Access]
# A routine's, define's or attribute's name with its sort, "#cards", or an ability.
_Unit = tuple[str, str] | Ability


@dataclass
class _Direct:
    accesses: set[Access] = field(default_factory=set)
    # What it leads to: each with whether that is about the same thing, and whether it only runs afterwards.
    calls: set[tuple[_Unit, bool, bool]] = field(default_factory=set)
    # A change that can fall short reads what there was, if some text `checks` how much was done.
    short: set[Access] = field(default_factory=set)
    checks: bool = False


def interfere(first: Summary, second: Summary, same_thing: bool) -> bool:
    if any(access.key == EVERYTHING for access in first | second):
        return True
    return any(
        one.key == other.key
        and (one.mode != other.mode or one.mode == "write")
        and (same_thing or not (one.own and other.own))
        for one in first
        for other in second
    )


def own_thing(text: ir.Standing, program: Program) -> ir.Expr:
    """The thing that a trigger, replacement or "as soon as" rule is about."""
    if isinstance(text, ir.Watch):
        return ir.Var(text.binds[0].var) if text.binds else ir.YOU
    if isinstance(text, ir.Trigger | ir.Replacement | ir.Permission):
        routines = [program.routines[name] for name in text.pattern.routines]
        nobodys = any(
            each.subject is None or (each.op in ("start", "end") and not program.periods[each.topic])
            for each in routines
        )
        return ir.YOU if nobodys else ir.Field(ir.Var(text.pattern.var), "#subject")
    return ir.Var(text.var) if isinstance(text, ir.Modifier) else ir.NOBODY


class Summaries:
    """`past` has all the nodes that look back on events. With `luck`, chance and choice get in each other's way."""

    def __init__(
        self, program: Program, index: dict[Topic, list[Ability]], past: Sequence[ir.Node] = (), luck: bool = False
    ) -> None:
        self.program, self.index, self.luck = program, index, luck
        ends = (each for each in past if isinstance(each, ir.Pick) and each.how in ("first", "last"))
        self._sequenced = {name for each in find(ir.History, *ends) for name in each.pattern.routines}
        self.past: dict[str, dict[ir.Expr, ir.Pattern]] = {}
        for pattern in (each.pattern for each in past if isinstance(each, ir.History)):
            for routine in pattern.routines:
                self.past.setdefault(routine, {})[pattern.test] = pattern
        self._direct: dict[_Unit, _Direct] = {}
        self._closed: dict[tuple[_Unit, bool], Summary] = {}

    def of_ability(self, ability: Ability, consequences: bool) -> Summary:
        return self._of_unit(ability, consequences)

    def of_test(self, watch: Ability) -> Summary:
        """What the condition of an "as soon as" rule reads."""
        return self._of_unit(("test", str(id(watch))), False)

    def of_routine(self, name: str, consequences: bool) -> Summary:
        return self._of_unit(("body", name), consequences)

    def of_bounds(self, name: str) -> Summary:
        """What a built-in change reads to find how much of it fits, as far as that can be told afterwards."""
        return self._of_unit(("bounds", name), False)

    def of_node(self, node: ir.Node, own: ir.Expr = ir.NOBODY, consequences: bool = True) -> Summary:
        return self._close(_Reader(self, [own]).read([node]), consequences)

    def _of_unit(self, unit: _Unit, consequences: bool) -> Summary:
        if (unit, consequences) not in self._closed:
            self._closed[unit, consequences] = self._close(self._directly(unit), consequences)
        return self._closed[unit, consequences]

    def _close(self, start: _Direct, consequences: bool) -> Summary:
        found: set[Access] = set()
        seen: set[tuple[_Unit, bool]] = set()
        pending, short, checks = [(start, True)], set[Access](), False
        while pending:
            direct, own = pending.pop()
            found |= {access._replace(own=own and access.own) for access in direct.accesses}
            short |= {access._replace(own=own and access.own) for access in direct.short}
            checks |= direct.checks
            following = [(unit, own and same) for unit, same, later in direct.calls if consequences or not later]
            if consequences and not pending and not set(following) - seen:
                following += self._woken(found)
            for item in following:
                if item not in seen:
                    seen.add(item)
                    pending.append((self._directly(item[0]), item[1]))
        return frozenset(found | short if checks else found)

    def _woken(self, found: set[Access]) -> Iterator[tuple[_Unit, bool]]:
        """The "as soon as" rules that could notice what is written."""
        written = [access for access in found if access.mode != "read"]
        for watch in self.index.get(WATCH, ()):
            reads = self.of_test(watch)
            yield from (
                (watch, write.own and read.own) for write in written for read in reads if read.key == write.key != LUCK
            )
        # An "until" may be true only between two changes.
        for name in self._endings:
            if {read.key for read in self._of_unit(("until", name), False)} & {write.key for write in written}:
                yield ("until", name), False

    def _directly(self, unit: _Unit) -> _Direct:
        if unit not in self._direct:
            self._direct[unit] = self._ability(unit) if isinstance(unit, Ability) else self._named(*unit)
        return self._direct[unit]

    def _ability(self, ability: Ability) -> _Direct:
        text = ability.text
        direct = _Reader(self, [own_thing(text, self.program)]).read([*ability.conditions, *children(text)])
        if getattr(text, "limit", None) or (ability.lasting and ability.lasting.once):
            direct.accesses.add(Access("write", f"#limit {id(ability)}"))
        if isinstance(text, ir.Replacement):
            direct.accesses.add(Access("read", "#event", own_thing(text, self.program) != ir.YOU))
        return self._while_live(ability, direct)

    def _while_live(self, ability: Ability, direct: _Direct) -> _Direct:
        """Add what decides whether the text is live."""
        if ability.kind or ability.granted or (ability.lasting and ability.lasting.targets):
            direct.accesses.add(Access("read", "#in play"))
        if ability.kind or ability.granted:
            direct.calls |= {(each, False, False) for topic in (BLANK, GRANT) for each in self.index.get(topic, ())}
        if ability.lasting and ability.lasting.duration.until:
            direct.calls.add((("until", str(id(ability.lasting))), False, False))
        if isinstance(ability.text, ir.Modifier) and ability.anywhere:
            direct.accesses.add(Access("read", "#where"))
        return direct

    @cached_property
    def _endings(self) -> dict[str, ir.Expr]:
        made = (each.lasting for abilities in self.index.values() for each in abilities if each.lasting)
        return {str(id(each)): each.duration.until for each in made if each.duration.until}

    def _hearing(self, name: str) -> _Direct:
        """What is read at the moment of an event, to match it with triggers and to log it."""
        triggers = [each for topic in ("trigger", "after") for each in self.index.get((topic, name), ())]
        patterns = [*self.past.get(name, {}).values()]
        patterns += [each.text.pattern for each in triggers if isinstance(each.text, ir.Trigger)]
        reader = _Reader(self, [ir.Field(ir.Var(each.var), "#subject") for each in patterns])
        direct = reader.read([*patterns, *(test for each in triggers for test in each.conditions)])
        for each in triggers:
            self._while_live(each, direct)
            if getattr(each.text, "limit", None):
                direct.accesses.add(Access("write", f"#limit {id(each)}"))
        return direct

    def _named(self, sort: str, name: str) -> _Direct:
        program = self.program
        if sort == "test":
            watch = next(each for each in self.index[WATCH] if str(id(each)) == name)
            assert isinstance(watch.text, ir.Watch)
            reader = _Reader(self, [own_thing(watch.text, program)])
            return self._while_live(watch, reader.read([*watch.conditions, *watch.text.binds, watch.text.test]))
        if sort == "until":
            return _Reader(self, []).read([self._endings[name]])
        if sort == "hearing":
            return self._hearing(name)
        if sort == "capacity":
            return _Reader(self, [ir.THIS]).read(zone.capacity for zone in program.zones[name] if zone.capacity)
        if sort == "cards":
            return _Reader(self, []).read([part.effect for kind in program.kinds.values() for part in kind.parts])
        if sort == "define":
            definition = program.definitions[name]
            return _Reader(self, [ir.Var(role.name) for role in definition.roles[:1]]).read([definition.value])
        if sort == "attribute":
            slots = program.attributes[name].slots.values()
            direct = _Reader(self, [ir.THIS]).read(
                {each for slot in slots for each in (slot.base, slot.low, slot.high) if each}
            )
            direct.calls |= {(each, True, False) for each in self.index.get(("modifier", name), ())}
            return direct
        routine = program.routines[name]
        if sort == "bounds":
            reader = _Reader(self, [])
            if routine.topic in program.attributes:
                reader.change(routine, True)
            return replace(reader.direct, accesses={each for each in reader.direct.accesses if each.mode == "read"})
        if sort == "body":
            own = [ir.Var(routine.roles[at].name) for at in [about_whom(routine)] if at is not None]
            return _Reader(self, own).read([routine.opening, routine.body])
        reactions = [
            (each, topic in ("trigger", "after")) for topic in _REACTIONS for each in self.index.get((topic, name), ())
        ]
        calls = {(each, own_thing(each.text, program) != ir.YOU, later) for each, later in reactions}
        accesses = {Access("write" if name in self._sequenced else "add", f"#log {name}")}
        if self.luck and len(reactions) > 1:
            accesses.add(Access("read", LUCK))
        return _Direct(accesses, {*calls, (("body", name), True, False), (("hearing", name), True, False)})


_REACTIONS = ("permission", "replacement", "trigger", "after")


def about_whom(routine: Routine) -> int | None:
    """The role that a routine is about: its subject, or for a procedure its first thing."""
    things = (at for at, role in enumerate(routine.roles) if not any(each.startswith("#") for each in role.type))
    return routine.subject if routine.subject is not None else next(things, None)


class _Reader:
    def __init__(self, summaries: Summaries, own: Sequence[ir.Expr]) -> None:
        self.summaries, self.program = summaries, summaries.program
        self.own = {each for each in own if each != ir.NOBODY}
        self.values: dict[ir.Expr, ir.Expr] = {}
        self.direct = _Direct()
        self.results: set[str] = set()

    def read(self, nodes: Iterable[ir.Node]) -> _Direct:
        for node in nodes:
            self._visit(node)
        return self.direct

    def _note(self, mode: str, key: str, own: bool = False) -> None:
        self.direct.accesses.add(Access(mode, key, own))

    def _call(self, sort: str, name: str, own: bool = False) -> None:
        self.direct.calls.add(((sort, name), own, False))

    def _visit(self, node: ir.Node) -> None:
        if self.summaries.luck and (mode := _luck_in(node)):
            self._note(mode, LUCK)
        match node:
            case ir.Batch(result=result):
                self.results.add(result)
            case ir.Var(name):
                self.direct.checks |= name in self.results
            case ir.Attempt(whole=True) | ir.Payment() | ir.Possible():
                self.direct.checks = True
            case ir.Let(var, value) | ir.Bind(var, value) | ir.ForEach(var, value):
                self.values[ir.Var(var)] = value
                if value in self.own:
                    self.own.add(ir.Var(var))
                else:
                    self.own.discard(ir.Var(var))
                self.direct.checks |= isinstance(node, ir.ForEach) and bool(node.keeps)
            case ir.Among(items, ir.All(_, True)):
                self._visit(items)
                return
            case ir.Attribute(items, name):
                attribute = self.program.attributes.get(name)
                for each in (attribute.members if attribute else ()) or (name,):
                    self._note("read", each, items in self.own)
                    if attribute:
                        self._call("attribute", each, items in self.own)
                # The number of a thing that has left play is read as it last was.
                if attribute and attribute.sort == "number" and self._is_zoned(attribute.holders):
                    self._note("read", "#left", items in self.own)
            case ir.Printed(items, name) if name != ir.STANDING:
                self._call("attribute", name, items in self.own)
            case ir.Contents(places):
                self._zone("read", places)
            case ir.All(types, anywhere):
                self._note("read", EVERYTHING if types == EFFECT else "#things")
                if not anywhere and self._is_zoned(types):
                    self._note("read", "#in play")
            case ir.Field(places, "#capacity"):
                for name in [places.zone] if isinstance(places, ir.Place) else self.program.zones:
                    self._call("capacity", name, isinstance(places, ir.Place) and places.holders in self.own)
            case ir.Field(items, "#owner" | "#place" | "#removed"):
                self._note("read", "#where", items in self.own)
            case ir.Field(_, "#slot" | "#position" | "#next" | "#previous" | "#neighbours"):
                self._note("read", "#where")
                self._note("read", "#things")
            case ir.Distance() | ir.Steps() | ir.Field(_, "#column" | "#row" | "#edge" | "#occupants"):
                for key in (SQUARE, "#in play", "#things", FOOTPRINT):
                    self._note("read", key)
                if FOOTPRINT in self.program.attributes:
                    self._call("attribute", FOOTPRINT)
            case ir.History(pattern):
                for routine in pattern.routines:
                    self._note("read", f"#log {routine}")
            case ir.Call(name, args):
                self._call("define", name, bool(args) and args[0][1] in self.own)
            case ir.Parts():
                self.direct.calls |= {
                    (each, False, False) for topic in (BLANK, GRANT) for each in self.summaries.index.get(topic, ())
                }
            case ir.Pick(_, "choice"):
                self.direct.calls |= {
                    (each, False, False) for each in self.summaries.index.get(("permission", CHOOSE), ())
                }
            case ir.Resolve(items):
                self._call("cards", "")
                self._visit(ir.Parts(items, None))
            case ir.Adjust():
                self._note("write", "#event", any(isinstance(each, ir.Field) for each in self.own))
            case ir.Redirect() | ir.Lasting() | ir.Dispel() | ir.Strip() | ir.Edge() | ir.TakeAction() | ir.Buy():
                self._note("write", EVERYTHING)
            case ir.Act():
                self._act(node, self.program.routines[node.routine])
        for child in children(node):
            self._visit(child)

    def _is_zoned(self, types: frozenset[str]) -> bool:
        return any(not zone.holds.isdisjoint(types) for zones in self.program.zones.values() for zone in zones)

    def _zone(self, mode: str, places: ir.Expr) -> bool:
        """Note an access to the zone, or to all if it is not plain which. Tells whether it is the thing's own."""
        own = isinstance(places, ir.Place) and places.holders in self.own
        names = [places.zone] if isinstance(places, ir.Place) else list(self.program.zones)
        for name in names:
            zones = self.program.zones[name]
            plain_set = mode == "write" and not any(zone.ordered or zone.capacity for zone in zones)
            self._note("add" if plain_set else mode, f"#zone {name}", own)
            if mode == "write" and any(zone.active for zone in zones):
                self._note("add", "#in play")
            if mode == "write":
                self._call("capacity", name, own)
        return own

    def _act(self, act: ir.Act, routine: Routine) -> None:
        about = 0 if routine.sort == "builtin" else about_whom(routine)
        own = about is not None and act.args[about] in self.own
        if about is not None and routine.sort != "procedure":
            # Nothing happens to a thing that has left the game.
            self._note("read", "#removed", own)
        if routine.sort == "period" or routine.lasts or act.duration or routine.op in ("win", "defeat"):
            self._note("write", EVERYTHING)
        elif routine.op == "create":
            # Things in no zone take their seats in the order in which they are made.
            self._note("write" if act.args[2] == ir.NOBODY else "add", "#things")
            self._call("event", "#move")
            if act.args[2] == ir.NOBODY:
                self._note("add", "#in play")
            else:
                self._zone("write", act.args[2])
        elif routine.op == "move":
            origin = self._origin(act.args[0])
            # Things taken from the zones of different holders are different things.
            self._note("add" if self._zone("write", origin) and not own else "write", "#where", own)
            if not isinstance(origin, ir.Place) or any(zone.active for zone in self.program.zones[origin.zone]):
                self._note("add", "#in play")
                self._note("add", "#left", own)
            if act.args[1] == ir.NOBODY:
                self._note("add", "#things")
                self._note("add", "#removed", own)
            else:
                self._zone("write", act.args[1])
        elif routine.op == "shuffle":
            self._zone("write", act.args[0])
        elif routine.topic:
            self.change(routine, own)
            # Setting a value is announced as a gain or a loss.
            for name in (builtin(op, routine.topic) for op in ("gain", "lose") if routine.op == "set"):
                if name in self.program.routines:
                    self._call("event", name, own)
        self._call("event", routine.name, own)

    def change(self, routine: Routine, own: bool) -> None:
        name, index = routine.topic, self.summaries.index
        self._note({"gain": "add", "lose": "take"}.get(routine.op, "write"), name, own)
        self._call("attribute", name, own)
        # At a cap or a floor, what each change comes to depends on the order, though their sum does not.
        if routine.op == "lose" or any(slot.high for slot in self.program.attributes[name].slots.values()):
            is_seen = ("trigger", routine.name) in index or routine.name in self.summaries.past
            reads = self.direct.accesses if is_seen or ("modifier", name) in index else self.direct.short
            reads.add(Access("read", name, own))
        for family in self.program.attributes.values() if routine.op != "lose" else ():
            if name in family.members and any(slot.high for slot in family.slots.values()):
                self.direct.accesses |= {Access("read", each, own) for each in family.members}
                self._call("attribute", family.name, own)

    def _origin(self, moved: ir.Expr) -> ir.Expr:
        seen = set()
        while moved not in seen:
            seen.add(moved)
            moved = self.values.get(
                moved, moved.items if isinstance(moved, ir.Pick | ir.Filter | ir.Extreme) else moved
            )
        return moved.places if isinstance(moved, ir.Contents) else ir.NOBODY


def _luck_in(node: ir.Node) -> str | None:
    """A thing on top of a zone may have been shuffled there."""
    match node:
        case ir.Dice() | ir.Roll() | ir.Pick(_, "random" | "top" | "bottom") | ir.Modes(chooser=None):
            return "add"
        case ir.Attempt(chooser=None):
            return None
        case ir.Pick(_, "choice" | "the") | ir.Attempt() | ir.Modes() | ir.Share() | ir.ChosenNumber() | ir.ForEach():
            return "read"
    return None


def moves_things(summary: Summary) -> bool:
    return any(access.mode != "read" and access.key in ("#where", EVERYTHING) for access in summary)


def histories(nodes: Iterable[ir.Node]) -> list[tuple[ir.Pattern, str]]:
    """What some text looks back on, each with the period that it looks back over."""
    nodes = list(nodes)
    wanted = [(each.pattern, each.period) for each in find(ir.History, *nodes)]
    for text in find(ir.Standing, *nodes):
        if isinstance(text, ir.Trigger | ir.Replacement) and text.limit and text.limit.op == "nth":
            wanted.append((text.pattern, text.limit.period))
    return wanted
