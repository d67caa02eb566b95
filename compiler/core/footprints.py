"""What a piece of core reads and writes, derived from its primitives through calls, hooks and modifiers.

An access is `own` if it touches only the one thing that the text is about. Two texts about different things cannot get
in each other's way through those. Whatever is not known to commute is a write.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..model.builtins import FACINGS
from ..model.program import CONNECTIONS, FACING, LOST, OVER, SQUARE, TURN_ORDER, WON, Routine
from . import nodes as c
from .book import BLANKS, BORROWS, GRANTS, STAGES, WATCHES, Book, Text
from .primitives import (
    ABILITIES,
    EVENT,
    EVERYTHING,
    IN_PLAY,
    INSTALLED,
    LUCK,
    NOTES,
    OPS,
    OWNER,
    REMOVAL,
    RESULT,
    RULING,
    SIGHT,
    THINGS,
    VIEWS,
    WHERE,
    ZONES,
    log_cell,
    zone_cell,
)

# Primitives whose value is some of their first operand's items.
_NARROWING = frozenset({"of type", "without", "enough", "first", "last", "#top", "#bottom", "#cited", "#opened"})
_PLAIN_NODES = c.Const, c.Var, c.Cond, c.At, c.Open, c.Seq, c.If, c.Loop, c.Within, c.Note, c.Pattern, c.Limit


class Access(NamedTuple):
    """`mode` is read, write, add or take; two adds commute, as do two takes.

    A read that only compares the cell with a fixed number has that as its `threshold`.
    """

    mode: str
    key: str
    own: bool = False
    threshold: int | None = None


Footprint = frozenset[Access]


class _Lead(NamedTuple):
    """Another unit: whether it is about the same thing, runs only afterwards, and has its exact results used."""

    unit: Hashable
    own: bool = False
    later: bool = False
    exact: bool = False


@dataclass
class _Direct:
    accesses: set[Access] = field(default_factory=set)
    leads: set[_Lead] = field(default_factory=set)


def interfere(first: Footprint, second: Footprint, same_thing: bool, luck: bool = False) -> bool:
    """With `luck`, also if one may roll what the other could have chosen by."""
    if any(access.key == EVERYTHING for access in first | second):
        return True
    return any(
        one.key == other.key
        and (luck or one.key != LUCK)
        and (one.mode != other.mode or one.mode == "write")
        and (same_thing or not (one.own and other.own))
        for one in first
        for other in second
    )


def may_remove(footprint: Footprint) -> bool:
    """Whether it could take a thing out of play."""
    return any(each.mode != "read" and each.key in (IN_PLAY, THINGS, EVERYTHING) for each in footprint)


def limit_cell(text: Text) -> str:
    return f"#limit {id(text)}"


def own_thing(book: Book, text: Text) -> str | None:
    """The name of what a text is about: a thing, or the event whose subject it is."""
    node = book.standing(text)
    if isinstance(node, c.Modify):
        return node.var
    if isinstance(node, c.Watch):
        return node.binds[0].var if node.binds else "you"
    routines = [book.program.routines[name] for name in node.pattern.routines]
    periods = book.program.periods
    is_nobodys = any(
        each.subject is None or (each.op in ("start", "end") and not periods[each.topic]) for each in routines
    )
    return None if node.pattern.by == "batch" else "you" if is_nobodys else node.pattern.var


def about(routine: Routine) -> str | None:
    """The role that a routine is about: its subject, or for a procedure its first thing."""
    things = (role for role in routine.roles if not any(each.startswith("#") for each in role.type))
    role = next(things, None) if routine.subject is None else routine.roles[routine.subject]
    return role.name if role else None


class Footprints:
    """With `consequences`, a footprint takes in the triggers and "as soon as" rules that could follow."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self._direct: dict[Hashable, _Direct] = {}
        self._closed: dict[tuple[Hashable, bool], Footprint] = {}
        self._waking: dict[str, list[tuple[Hashable, bool]]] | None = None

    def of_text(self, text: Text, consequences: bool) -> Footprint:
        return self._of_unit(("text", text), consequences)

    def of_test(self, watch: Text) -> Footprint:
        """What is read to find whether it applies."""
        return self._of_unit(("test", watch), False)

    def of_routine(self, routine: Routine, consequences: bool) -> Footprint:
        """Of its body."""
        return self._of_unit(("body", routine), consequences)

    def of_node(self, node: c.Node, own: str | None = None, consequences: bool = True) -> Footprint:
        return self._close(_Reader(self.book, own).read(node), consequences)

    def _of_unit(self, unit: Hashable, consequences: bool) -> Footprint:
        if (unit, consequences) not in self._closed:
            self._closed[unit, consequences] = self._close(self._directly(unit), consequences)
        return self._closed[unit, consequences]

    def _close(self, start: _Direct, consequences: bool) -> Footprint:
        found: set[Access] = set()
        seen: set[tuple[Hashable, bool, bool]] = set()
        pending = [(start, True, False)]
        while pending:
            direct, own, exact = pending.pop()
            following = [
                (lead.unit, own and lead.own, lead.exact or (exact and not lead.later))
                for lead in direct.leads
                if consequences or not lead.later
            ]
            for mode, key, its_own, threshold in direct.accesses:
                is_counted = exact and mode != "read" and key in self.book.program.attributes
                access = Access("write" if is_counted else mode, key, own and its_own, threshold)
                if access not in found and consequences and mode != "read":
                    following += [(unit, access.own and same, False) for unit, same in self._woken(key)]
                found.add(access)
            for item in following:
                if item not in seen:
                    seen.add(item)
                    pending.append((self._directly(item[0]), item[1], item[2]))
        return frozenset(found)

    def _woken(self, key: str) -> list[tuple[Hashable, bool]]:
        """What is read again after each clause, and could notice a change of this cell."""
        if self._waking is None:
            self._waking = {}
            watches = [(("text", each), self.of_test(each)) for each in self.book.index.get(WATCHES, ())]
            for unit, reads in [*watches, *self._upkeep()]:
                for read in {(each.key, each.own) for each in reads if each.key != LUCK}:
                    self._waking.setdefault(read[0], []).append((unit, read[1]))
        return self._waking.get(key, [])

    def _upkeep(self) -> Iterator[tuple[Hashable, Footprint]]:
        for lasting in self.book.conditional():
            yield ("anything", None), self.of_node(lasting.until or c.TRUE, consequences=False)
        for name, attribute in self.book.program.attributes.items():
            for bounds in self.book.all_bounds(name) if attribute.sort == "counter" else ():
                if bounds.high and not isinstance(bounds.high, c.Const):
                    yield ("trimming", name), self.of_node(bounds.high, "this", consequences=False)

    def _directly(self, unit: Any) -> _Direct:
        if unit not in self._direct:
            self._direct[unit] = _DERIVATIONS[unit[0]](self.book, unit[1])
        return self._direct[unit]


def _of_text(book: Book, text: Text, test_only: bool = False) -> _Direct:
    node, reader = book.standing(text), _Reader(book, own_thing(book, text))
    reader.read(*(each for each in c.children(node) if not test_only or each is not vars(node).get("body")))
    is_hook = isinstance(node, c.Hook)
    if (is_hook or not test_only) and (vars(node).get("limit") or (text.lasting and text.lasting.once)):
        reader.note("write", limit_cell(text))
    if is_hook and text.topics and text.topics[0][0] == "replace":
        reader.note("read", EVENT, own_thing(book, text) not in ("you", None))
    if text.home != "play":
        reader.note("read", WHERE)
    if isinstance(node, c.Hook) and node.limit and node.limit.op == "nth":
        reader.direct.accesses.update(Access("read", log_cell(name)) for name in node.pattern.routines)
    if text.kind or text.granted:
        reader.note("read", IN_PLAY)
        reader.lead("abilities", None)
    if text.lasting:
        reader.note("read", INSTALLED)
    return reader.direct


def _of_cell(book: Book, name: str) -> _Direct:
    """Reading a cell reads its bounds and whatever modifies it."""
    reader = _Reader(book, "this")
    reader.read(*(part for bounds in book.all_bounds(name) for part in bounds if part))
    reader.direct.leads.update(_Lead(("text", each), True) for each in book.index.get(("modify", name), ()))
    return reader.direct


def _of_hooks(book: Book, routine: Routine) -> _Direct:
    direct = _Direct()
    for stage in STAGES:
        for text in book.index.get((stage, routine.name), ()):
            own = own_thing(book, text) not in ("you", None)
            # A trigger runs later, but whether it fires is settled at once.
            direct.leads |= {_Lead(("text", text), own, later=stage in ("before", "after")), _Lead(("test", text), own)}
    if len(direct.leads) > 2:
        direct.accesses.add(Access("read", LUCK))
    if log := book.logs.get(routine.name):
        direct.accesses.add(Access("write" if log.is_ordered else "add", log_cell(routine.name)))
        direct.leads.add(_Lead(("lookback", routine.name)))
    return direct


def _of_cards(book: Book, _: None) -> _Direct:
    plain = [book.unit((part,)).body for part in book.every_part() if part.runs]
    costs = [book.unit(("cost", part)).body for part in book.every_part() if part.has_cost]
    return _Reader(book, None).read(*plain, *costs)


def _of_define(book: Book, key: tuple[str, bool]) -> _Direct:
    unit = book.define(*key)
    return _Reader(book, next(iter(unit.params), None)).read(unit.body)


_DERIVATIONS: dict[str, Any] = {
    "text": _of_text,
    "test": lambda book, text: _of_text(book, text, test_only=True),
    "cell": _of_cell,
    "hooks": _of_hooks,
    "cards": _of_cards,
    "define": _of_define,
    "body": lambda book, routine: _Reader(book, about(routine)).read(book.unit(routine).body),
    "lookback": lambda book, routine: _Reader(book, None).read(*book.looked_for(routine)),
    "abilities": lambda book, _: _Direct(
        leads={_Lead(("text", each)) for topic in (BLANKS, GRANTS, BORROWS) for each in book.index.get(topic, ())}
    ),
    "trimming": lambda book, name: _Direct({Access("write", name, True)}),
    "anything": lambda book, _: _Direct({Access("write", EVERYTHING)}),
}


class _Reader:
    def __init__(self, book: Book, own: str | None) -> None:
        self.book, self.program, self.own = book, book.program, own
        self.values: dict[str, c.Expr | None] = {}
        self.direct = _Direct()
        # Within a trial, a payment or a clause whose result is read, how much was gained or lost is itself used.
        self.exact = False

    def read(self, *nodes: c.Node) -> _Direct:
        for node in c.walk(*nodes):
            if isinstance(node, c.Let | c.Name | c.Each | c.Select | c.Fold | c.Choose):
                value = (
                    node.offer.options if isinstance(node, c.Choose) else vars(node).get("items") or vars(node)["value"]
                )
                self.values[node.var] = value if node.var not in self.values else None
        for node in nodes:
            self._visit(node)
        return self.direct

    def note(self, mode: str, key: str, own: bool = False, threshold: int | None = None) -> None:
        is_counted = self.exact and mode != "read" and key in self.program.attributes
        self.direct.accesses.add(Access("write" if is_counted else mode, key, own, threshold))

    def lead(self, sort: str, name: Hashable, own: bool = False, later: bool = False) -> None:
        self.direct.leads.add(_Lead((sort, name), own, later, self.exact and not later))

    def _root(self, node: c.Expr) -> c.Expr:
        """What an expression's items are all taken from."""
        for _ in range(100):
            match node:
                case c.Var(name) if name != self.own and self.values.get(name):
                    node = self.values[name] or node
                case (
                    c.Select(inner) | c.Name(_, inner) | c.Fold("most" | "least", inner) | c.Open(c.Offer(_, _, inner))
                ):
                    node = inner
                case c.Op(op, (inner, *_)) | c.Read(op, (inner, *_)) if op in _NARROWING:
                    node = inner
                case _:
                    break
        return node

    def _is_own(self, node: c.Expr) -> bool:
        match self._root(node):
            case c.Var(name) | c.Read("#subject", (c.Var(name),)):
                return name == self.own and name not in self.values
        return False

    def _zones(self, places: c.Expr) -> tuple[Iterable[str], bool]:
        """The zones that these places may be, and whether they are the thing's own."""
        match self._root(places):
            case c.Read("#zone", (holders,), name):
                return (name,), self._is_own(holders)
            case c.Const(()):
                return (), False
        return self.program.zones, False

    def _origin(self, things: c.Expr) -> c.Expr:
        root = self._root(things)
        return root.operands[0] if isinstance(root, c.Read) and root.cell == "#contents" else c.TRUE

    def _visit(self, node: c.Node) -> None:
        match node:
            case c.Op("=" | "<" | "<=" | ">" | ">=", (c.Read(cell, (things,)), c.Const(int() as threshold))) if (
                cell in self.program.attributes
            ):
                self._attribute(cell, self._is_own(things), threshold)
                self._visit(things)
                return
            case c.Op(
                "=" | "<" | "<=" | ">" | ">=" as op, (c.Cond(c.Read("#left") as left, _, c.Read() as now), fixed)
            ):
                # What has left play no longer changes.
                self._visit(left)
                self._visit(c.Op(op, (now, fixed)))
                return
            case c.Op("without", (things, c.Read("#gone", seen))):
                # Of all that may have gone, only these matter.
                self.note("read", WHERE, self._is_own(things))
                for part in (things, *seen):
                    self._visit(part)
                return
            case c.Read():
                self._view(node)
            case c.Apply(define, args):
                first = next(iter(args.values()), c.NOBODY)
                self.lead("define", (define, "member" in args), self._is_own(first))
            case c.Reach():
                self._view(c.Read("#occupants", (c.NOBODY,)))
            case c.Can() | c.Try() | c.Raise(_, str()):
                outer, self.exact = self.exact, True
                for child in c.children(node):
                    self._visit(child)
                self.exact = outer
                return
            case c.Propose():
                self._event(node.routine, node.args)
            case c.Write(cell, op, operands):
                self._write(cell, op, operands)
            case c.Call("text" | "aim" | "cost"):
                self.lead("cards", None)
                self.lead("abilities", None)
            case c.Call() | c.Install() | c.Stop("cut"):
                self.note("write", EVERYTHING)
            case c.Offer(kind):
                self.note("add" if kind == "chance" else "read", LUCK)
            case c.Each(order="random"):
                self.note("add", LUCK)
            case c.Op(op):
                OPS[op]
            case c.Let() | c.Name() | c.Each() | c.Select() | c.Fold() | c.Choose() | c.Raise() | c.Stop():
                pass
            case _ if not isinstance(node, _PLAIN_NODES):
                raise TypeError(f"{type(node).__name__} has no footprint")
        for child in c.children(node):
            self._visit(child)

    def _attribute(self, name: str, own: bool, threshold: int | None = None) -> None:
        for each in self.program.attributes[name].members or (name,):
            self.note("read", each, own, threshold if each == name else None)
            self.lead("cell", each, own)

    def _view(self, node: c.Read) -> None:
        cell, operands = node.cell, node.operands
        own = bool(operands) and self._is_own(operands[0])
        if cell in self.program.attributes:
            self._attribute(cell, own)
            return
        for stored in VIEWS[cell].cells:
            if stored == ZONES:
                places = operands[-1] if cell in ("#contents", "#inside") else self._origin(operands[0])
                names, is_own = self._zones(places)
                self.direct.accesses.update(Access("read", zone_cell(name), is_own) for name in names)
            elif stored in self.program.attributes:
                self._attribute(stored, False)
            elif stored == ABILITIES:
                self.lead("abilities", None)
            elif self._can_change(node, stored):
                self.note(
                    "read",
                    stored,
                    own and stored in (WHERE, OWNER, NOTES) and cell != "#astray" and ZONES not in VIEWS[cell].cells,
                )
        if cell in ("#top", "#bottom"):
            self.note("add", LUCK)
        elif cell == "#printed":
            self.lead("cell", node.key, own)
        elif cell == "#capacity":
            self._capacities(self._zones(operands[0])[0])
        elif cell == "#log":
            self.direct.accesses.update(Access("read", log_cell(name)) for name in node.key[0])

    def _can_change(self, node: c.Read, stored: str) -> bool:
        if node.cell == "#things in play" and stored == IN_PLAY:
            return any(zone.holds & node.key for zones in self.program.zones.values() for zone in zones)
        return stored.startswith("#") and stored not in (SQUARE, FACING, CONNECTIONS, TURN_ORDER)

    def _capacities(self, names: Iterable[str]) -> None:
        for zone in (zone for name in names for zone in self.program.zones[name]):
            if capacity := self.book.capacity(zone):
                inner = _Reader(self.book, None).read(capacity)
                self.direct.accesses |= inner.accesses
                self.direct.leads |= inner.leads

    def _event(self, routine: Routine, args: Any) -> None:
        own = (role := about(routine)) is not None and self._is_own(args[role])
        # Nothing happens to a thing that has left the game.
        self.note("read", REMOVAL, own)
        if routine.op == "reveal":
            self.note("write" if routine.name in FACINGS else "add", SIGHT, own)
        if routine.name in FACINGS:
            self.note("read", WHERE, own)
        if routine.sort != "builtin":
            self.lead("body", routine, own)
        elif routine.op not in ("start", "end"):
            self._write(routine.topic, routine.op, tuple(args[each.name] for each in routine.roles))
        # Setting a counter is heard as a gain or a loss, and making a thing as a move.
        also = {"set": (f"#gain {routine.topic}", f"#lose {routine.topic}"), "create": ("#move",)}.get(routine.op, ())
        for name in (routine.name, *also):
            self.lead("hooks", self.program.routines[name], own and routine.op != "create")

    def _write(self, cell: str, op: str, operands: tuple[c.Expr, ...]) -> None:
        own = bool(operands) and self._is_own(operands[0])
        if op in ("gain", "lose"):
            self._change(cell, op, own)
        elif op in ("set", "become", "stop", "link"):
            self.note("write", cell, own)
            self._attribute(cell, own)
            self._change(cell, "gain", own)
            self.note("add", INSTALLED)
            if cell == SQUARE and "footprint" in self.program.attributes:
                self._attribute("footprint", own)
        elif op == "move":
            self._move(operands[0], operands[1], own)
        elif op == "create":
            # Things in no zone take their seats in the order in which they are made.
            self.note("add" if self._zones(operands[2])[0] else "write", THINGS)
            self._arrive(operands[2])
        elif op == "shuffle":
            names, own = self._zones(operands[0])
            self.direct.accesses.update(Access("write", zone_cell(name), own) for name in names)
        elif op == "arrange":
            names, own = self._zones(self._origin(operands[0]))
            self.direct.accesses.update(Access("write", zone_cell(name), own) for name in names)
        elif op in ("win", "defeat"):
            self.direct.accesses.update(Access("add", name) for name in (WON, LOST, OVER))
            self.note("write", "#outcome", own)
            self.note("add", RESULT)
            self.lead("anything", None, later=True)
        elif cell == EVENT and op == "adjust":
            self.note("write", EVENT, self.own not in ("you", None))
        elif op in ("note", "unaim"):
            self.note("write", NOTES, own)
        elif op not in ("push", "reveal", "choose", "resolve", "use") and cell != RULING:
            self.note("write", EVERYTHING)

    def _change(self, name: str, op: str, own: bool) -> None:
        """Two gains or two losses commute if neither is clamped, or if nothing can tell how much each came to."""
        attributes, declared = self.program.attributes, self.book.all_bounds(name)
        families = [each for each, its in attributes.items() if name in its.members and op == "gain"]
        families = [each for each in families if any(bounds.high for bounds in self.book.all_bounds(each))]
        is_clamped = bool(families) or any(bounds.high if op == "gain" else bounds.low for bounds in declared)
        routine = f"#{op} {name}"
        is_heard = routine in self.book.logs or ("after", routine) in self.book.index
        commutes = not is_clamped or (attributes[name].sort == "counter" and not is_heard)
        self.note(("add" if op == "gain" else "take") if commutes else "write", name, own)
        if is_clamped or not all(isinstance(bounds.base, c.Const | None) for bounds in declared):
            self.lead("cell", name, own)
        for family in families:
            self._attribute(family, own)
            self.lead("cell", family, own)

    def _move(self, things: c.Expr, to: c.Expr, own: bool) -> None:
        origin = self._origin(things)
        # Two texts that each pick from a zone meet there, if they meet at all.
        self.note("write" if origin is c.TRUE else "add", WHERE, own)
        self.note("add", OWNER, own)
        names, is_own = self._zones(origin)
        zones = [zone for name in names for zone in self.program.zones[name]]
        self.direct.accesses.update(Access("add", zone_cell(name), is_own) for name in names)
        if origin is c.TRUE or any(zone.active for zone in zones):
            # What leaves play sheds its lasting effects.
            self.note("add", IN_PLAY)
            self.note("add", INSTALLED)
        if isinstance(to, c.Const) and not to.value:
            self.note("add", THINGS)
            self.note("add", REMOVAL, own)
        self._arrive(to)

    def _arrive(self, to: c.Expr) -> None:
        names, own = self._zones(to)
        for name in names:
            zones = self.program.zones[name]
            is_plain = not any(zone.ordered or zone.capacity for zone in zones)
            self.note("add" if is_plain else "write", zone_cell(name), own)
            if any(zone.active for zone in zones):
                self.note("add", IN_PLAY)
            if any(zone.capacity for zone in zones):
                self.note("add", THINGS)
        self._capacities(names)
