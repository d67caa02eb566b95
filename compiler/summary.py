"""What a piece of IR reads and writes, followed through phrases, modifiers, replacements and triggers.

An access is `own` if it touches only the one thing that the text is about. Two texts about different things
cannot get in each other's way through those, so their order need not be explored.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from . import ir
from .abilities import BLANK, GRANT, WATCH, Ability, Topic
from .builtins import CHOOSE, builtin
from .program import SQUARE, Program, Routine
from .trees import children, find

# An access to this gets in the way of every other.
EVERYTHING = "*"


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


def interfere(first: Summary, second: Summary, same_thing: bool) -> bool:
    if any(access.key == EVERYTHING for access in first | second):
        return bool(first and second)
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
    def __init__(self, program: Program, index: dict[Topic, list[Ability]]) -> None:
        self.program, self.index = program, index
        self._direct: dict[_Unit, _Direct] = {}
        self._closed: dict[tuple[_Unit, bool], Summary] = {}

    def of_ability(self, ability: Ability, consequences: bool) -> Summary:
        return self._of_unit(ability, consequences)

    def of_test(self, watch: Ability) -> Summary:
        """What the condition of an "as soon as" rule reads."""
        return self._of_unit(("test", str(id(watch))), False)

    def of_routine(self, name: str, consequences: bool) -> Summary:
        return self._of_unit(("body", name), consequences)

    def of_node(self, node: ir.Node, own: ir.Expr = ir.NOBODY, consequences: bool = True) -> Summary:
        return self._close(_Reader(self, [own]).read([node]), consequences)

    def _of_unit(self, unit: _Unit, consequences: bool) -> Summary:
        if (unit, consequences) not in self._closed:
            self._closed[unit, consequences] = self._close(self._directly(unit), consequences)
        return self._closed[unit, consequences]

    def _close(self, start: _Direct, consequences: bool) -> Summary:
        found: set[Access] = set()
        seen: set[tuple[_Unit, bool]] = set()
        pending = [(start, True)]
        while pending:
            direct, own = pending.pop()
            found |= {access._replace(own=own and access.own) for access in direct.accesses}
            following = [(unit, own and same) for unit, same, later in direct.calls if consequences or not later]
            if consequences and not pending and not set(following) - seen:
                following += self._woken(found)
            for item in following:
                if item not in seen:
                    seen.add(item)
                    pending.append((self._directly(item[0]), item[1]))
        return frozenset(found)

    def _woken(self, found: set[Access]) -> Iterator[tuple[_Unit, bool]]:
        """The "as soon as" rules that could notice what is written."""
        written = [access for access in found if access.mode != "read"]
        for watch in self.index.get(WATCH, ()):
            reads = self.of_test(watch)
            yield from ((watch, write.own and read.own) for write in written for read in reads if read.key == write.key)

    def _directly(self, unit: _Unit) -> _Direct:
        if unit not in self._direct:
            self._direct[unit] = self._ability(unit) if isinstance(unit, Ability) else self._named(*unit)
        return self._direct[unit]

    def _ability(self, ability: Ability) -> _Direct:
        text = ability.text
        direct = _Reader(self, [own_thing(text, self.program)]).read([*ability.conditions, *children(text)])
        if getattr(text, "limit", None) or (ability.lasting and ability.lasting.once):
            direct.accesses.add(Access("write", f"#limit {id(ability)}"))
        if ability.kind or ability.granted:
            direct.accesses.add(Access("read", "#in play"))
            direct.calls |= {(each, False, False) for topic in (BLANK, GRANT) for each in self.index.get(topic, ())}
        return direct

    def _named(self, sort: str, name: str) -> _Direct:
        program = self.program
        if sort == "test":
            watch = next(each for each in self.index[WATCH] if str(id(each)) == name)
            assert isinstance(watch.text, ir.Watch)
            return _Reader(self, [own_thing(watch.text, program)]).read(
                [*watch.conditions, *watch.text.binds, watch.text.test]
            )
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
        if sort == "body":
            own = [ir.Var(routine.roles[at].name) for at in [_about(routine)] if at is not None]
            return _Reader(self, own).read([routine.opening, routine.body])
        reactions = [
            (each, topic in ("trigger", "after")) for topic in _REACTIONS for each in self.index.get((topic, name), ())
        ]
        calls = {(each, own_thing(each.text, program) != ir.YOU, later) for each, later in reactions}
        return _Direct({Access("add", f"#log {name}")}, {*calls, (("body", name), True, False)})


_REACTIONS = ("permission", "replacement", "trigger", "after")


def _about(routine: Routine) -> int | None:
    """The role that a routine is about: its subject, or for a procedure its first thing."""
    things = (at for at, role in enumerate(routine.roles) if not any(each.startswith("#") for each in role.type))
    return routine.subject if routine.subject is not None else next(things, None)


class _Reader:
    def __init__(self, summaries: Summaries, own: Sequence[ir.Expr]) -> None:
        self.summaries, self.program = summaries, summaries.program
        self.own = {each for each in own if each != ir.NOBODY}
        self.values: dict[ir.Expr, ir.Expr] = {}
        self.direct = _Direct()

    def read(self, nodes: Iterable[ir.Node]) -> _Direct:
        for node in nodes:
            self._visit(node)
        return self.direct

    def _note(self, mode: str, key: str, own: bool = False) -> None:
        self.direct.accesses.add(Access(mode, key, own))

    def _call(self, sort: str, name: str, own: bool = False) -> None:
        self.direct.calls.add(((sort, name), own, False))

    def _visit(self, node: ir.Node) -> None:
        match node:
            case ir.Let(var, value) | ir.Bind(var, value) | ir.ForEach(var, value):
                self.values[ir.Var(var)] = value
                if value in self.own:
                    self.own.add(ir.Var(var))
            case ir.Among(items, ir.All(_, True)):
                self._visit(items)
                return
            case ir.Attribute(items, name):
                attribute = self.program.attributes.get(name)
                for each in (attribute.members if attribute else ()) or (name,):
                    self._note("read", each, items in self.own)
                    if attribute:
                        self._call("attribute", each, items in self.own)
            case ir.Printed(items, name) if name != ir.STANDING:
                self._call("attribute", name, items in self.own)
            case ir.Contents(places):
                self._zone("read", places)
            case ir.All(types, anywhere):
                self._note("read", "#things")
                if not anywhere and any(zone.holds & types for zones in self.program.zones.values() for zone in zones):
                    self._note("read", "#in play")
            case ir.Field(items, "#owner" | "#place" | "#slot" | "#position" | "#removed" | "#next" | "#previous"):
                self._note("read", "#where", items in self.own)
            case ir.Field(_, "#neighbours"):
                self._note("read", "#where")
            case ir.Distance() | ir.Steps() | ir.Field(_, "#column" | "#row" | "#edge" | "#occupants"):
                self._note("read", SQUARE)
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
            case ir.Resolve():
                self._call("cards", "")
            case ir.Adjust():
                self._note("write", "#event", True)
            case ir.Redirect() | ir.Lasting() | ir.Dispel() | ir.Strip() | ir.Edge() | ir.TakeAction() | ir.Buy():
                self._note("write", EVERYTHING)
            case ir.Act():
                self._act(node, self.program.routines[node.routine])
        for child in children(node):
            self._visit(child)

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
        return own

    def _act(self, act: ir.Act, routine: Routine) -> None:
        about = 0 if routine.sort == "builtin" else _about(routine)
        own = about is not None and act.args[about] in self.own
        if routine.sort == "period" or routine.lasts or act.duration or routine.op in ("win", "defeat"):
            self._note("write", EVERYTHING)
        elif routine.op == "create":
            self._note("add", "#things")
            self._call("event", "#move")
            if act.args[2] != ir.NOBODY:
                self._zone("write", act.args[2])
        elif routine.op == "move":
            origin = self._origin(act.args[0])
            self._note("write", "#where", self._zone("write", origin) or own)
            if act.args[1] == ir.NOBODY:
                self._note("add", "#things")
            else:
                self._zone("write", act.args[1])
        elif routine.op == "shuffle":
            self._zone("write", act.args[0])
        elif routine.topic:
            # With a cap, what each gain comes to depends on the order, though their sum does not.
            capped = any(slot.high for slot in self.program.attributes[routine.topic].slots.values())
            heard = ("trigger", routine.name) in self.summaries.index
            mode = {"gain": "write" if capped and heard else "add", "lose": "write" if heard else "take"}.get(
                routine.op, "write"
            )
            self._note(mode, routine.topic, own)
            self._call("attribute", routine.topic, own)
            # Setting a value is announced as a gain or a loss.
            for name in (builtin(op, routine.topic) for op in ("gain", "lose") if routine.op == "set"):
                if name in self.program.routines:
                    self._call("event", name, own)
        self._call("event", routine.name, own)

    def _origin(self, moved: ir.Expr) -> ir.Expr:
        seen = set()
        while moved not in seen:
            seen.add(moved)
            moved = self.values.get(
                moved, moved.items if isinstance(moved, ir.Pick | ir.Filter | ir.Extreme) else moved
            )
        return moved.places if isinstance(moved, ir.Contents) else ir.NOBODY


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
