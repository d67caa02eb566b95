"""What can change from one clause to the next, so that all else which a text has tested is known to hold still."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from math import inf
from typing import Any

from ..core import nodes as c
from ..core.book import Book, Text
from ..model import ir
from ..model.builtins import MOVE
from ..model.program import Routine
from ..model.trees import find

UP, DOWN = "up", "down"
# Facts that are no attributes: how many things a zone has, being the one whose period it is, and being in play.
SIZE, CURRENT, IN_PLAY = "#size ", "#current ", "#in play"
# Being the thing whose text is at work, in its holder's zone; and how many a zone has besides a named thing.
BEARER, BESIDES = "#bearer", "#besides "
# Each cell that may change, and which way. None is anything at all.
Changed = frozenset[tuple[str, str]] | None
_NOTHING: Changed = frozenset()
_LEAVES = SIZE, DOWN
_MOVED = frozenset({(SIZE, UP), _LEAVES})
_WAYS = {"gain": (UP,), "become": (UP,), "lose": (DOWN,), "stop": (DOWN,), "set": (UP, DOWN)}
_CHANGE_NO_FACT = ("reveal", "shuffle", "choose", "link", "resolve")
_HARMLESS_WRITES = ("adjust", "redirect", "use", "note", "forget")


def together(changes: Iterable[Changed]) -> Changed:
    found: set[tuple[str, str]] = set()
    for each in changes:
        if each is None:
            return None
        found |= each
    return frozenset(found)


class Changes:
    """`texts` has one of each standing text that differs from the others."""

    def __init__(self, book: Book, texts: Iterable[Text], is_stored: Callable[[str], bool]) -> None:
        self.book, self.program, self._texts, self._is_stored = book, book.program, [*texts], is_stored
        self._nodes: Mapping[type, list[Any]] = vars(book)["survey"].nodes
        self._of_routine: dict[Routine, Changed] = {}

    def by_event(self, event: c.Propose) -> Changed:
        """With all that other text could do on hearing of it."""
        return together((self.unseen, self._at(event)))

    def at_edge(self, edge: str) -> Changed:
        """Before a trigger for the start or end of a period has its turn."""
        return together((self.unseen, self._standing.get(edge, _NOTHING)))

    @cached_property
    def unseen(self) -> Changed:
        """By the triggers, replacements and rules that can come between any two clauses, or as an effect lapses."""
        lapsing = (self.program.routines[act.routine] for act in self._nodes[ir.Act] if act.duration)
        undone = (_MOVED if x.name == MOVE else frozenset({(x.topic, UP), (x.topic, DOWN)}) for x in lapsing)
        return together((self._standing.get("", _NOTHING), *undone))

    @cached_property
    def by_replacements(self) -> Changed:
        hooks = (x for x in map(self.book.standing, self._texts) if isinstance(x, c.Hook) and x.stage == "replace")
        return together(self.within(each.body) for each in hooks)

    @cached_property
    def is_prompt(self) -> bool:
        """Whether no action, period or card's text ever runs while triggers are waiting."""
        routines = self.program.routines
        costs = [*self._nodes[ir.Payment], *(each.cost for each in self._nodes[ir.Part] if each.cost)]
        held = {routines[act.routine] for act in find(ir.Act, *costs)}
        held |= {each for each in routines.values() if each.sort == "event"}
        return not self.program.triggers_wait and together((self.unseen, *map(self._done, held))) is not None

    def lasts_till_heard(self, giving: Routine) -> bool:
        """Whether a counter or status that is given cannot be taken again before the triggers on that have run."""
        both = {(giving.topic, UP), (giving.topic, DOWN)}
        if not (self.is_prompt and self._is_stored(giving.topic)) or (giving.topic, DOWN) in (self.unseen or ()):
            return False
        return not any(both <= each for each in self._stretches)

    @cached_property
    def _stretches(self) -> set[frozenset[tuple[str, str]]]:
        """What each stretch of text changes in which no trigger can run: an event's body, a cost or one clause."""
        routines = self.program.routines
        trees = [*self._nodes[ir.Payment], *self._nodes[ir.Together], *(each.opening for each in routines.values())]
        trees += [each.cost for each in self._nodes[ir.Part] if each.cost]
        trees += [each.effect for each in self._nodes[ir.Attempt]]
        groups = {frozenset(act.routine for act in find(ir.Act, tree)) for tree in trees}
        groups |= {frozenset(act.routine for act in each.acts) for each in self._nodes[ir.Batch] if each.acts[1:]}
        groups |= {frozenset([name]) for name, each in routines.items() if each.sort == "event"}
        found = (together(self._done(routines[name]) for name in names) for names in groups)
        return {each for each in found if each}

    @cached_property
    def _standing(self) -> dict[str, Changed]:
        """By the edge that the text waits for, or by no name if it could come at any time."""
        found: dict[str, list[Changed]] = {}
        for node in (x for x in map(self.book.standing, self._texts) if not isinstance(x, c.Modify)):
            heard = [self.program.routines[x] for x in node.pattern.routines] if isinstance(node, c.Hook) else []
            for edge in {each.op if self.is_edge(each) else "" for each in heard} or {""}:
                found.setdefault(edge, []).append(self.within(node.body))
        return {edge: together(each) for edge, each in found.items()}

    def is_edge(self, routine: Routine) -> bool:
        """An action that `lasts` has edges too, which come amid other text."""
        period = self.program.routines.get(routine.topic)
        return routine.op in ("start", "end") and bool(period and period.sort == "period")

    def within(self, node: c.Node) -> Changed:
        # A turn that is earned is taken only once the present one is over.
        if isinstance(node, c.Note) or (isinstance(node, c.Write) and node.op == "owe"):
            return _NOTHING
        return together((self._at(node), *map(self.within, c.children(node))))

    def _at(self, node: c.Node) -> Changed:
        match node:
            case c.Propose(routine, {"to": c.Read("#zone", _, zone)}) if routine.op in ("move", "create"):
                return frozenset({(SIZE + zone, UP), _LEAVES})
            case c.Propose(routine, {"to": c.Const(())}) if routine.op in ("move", "create"):
                return frozenset({_LEAVES})
            case c.Propose(routine):
                return self._done(routine)
            case c.Write(op=op) if op not in _HARMLESS_WRITES:
                return None
            case c.Call() | c.Raise(stage="permit") | c.Stop("cut"):
                return None
        return _NOTHING

    def _done(self, routine: Routine) -> Changed:
        if routine not in self._of_routine:
            # One that leads back to itself is taken to do anything.
            self._of_routine[routine] = None
            self._of_routine[routine] = self._worked_out(routine)
        return self._of_routine[routine]

    def _worked_out(self, routine: Routine) -> Changed:
        if routine.sort in ("event", "procedure"):
            return self.within(self.book.unit(routine).body)
        if routine.sort == "builtin" and routine.op in _WAYS:
            cells = routine.topic, *self.program.attributes[routine.topic].members
            return frozenset((cell, way) for cell in cells for way in _WAYS[routine.op])
        if routine.op in ("move", "create", "arrange"):
            return _MOVED
        # Once the game is won or lost, whatever was under way is dropped or goes on as it would have.
        return _NOTHING if routine.op in (*_CHANGE_NO_FACT, "win", "defeat") else None

    def kept(self, facts: Mapping[str, Any], changed: Changed, can_move: bool) -> dict[str, Any]:
        """A thing that `can_move` may come back as new."""
        if changed is None or (can_move and _LEAVES in changed):
            return {}
        found = {}
        for name, known in facts.items():
            if name.startswith((SIZE, BESIDES)):
                zone = name.removeprefix(SIZE) if name.startswith(SIZE) else name.partition(":")[2]
                falls, rises = _LEAVES in changed, not changed.isdisjoint({(SIZE, UP), (SIZE + zone, UP)})
            elif name == BEARER or name.startswith(CURRENT) or self._is_stored(name):
                falls, rises = (name, DOWN) in changed, (name, UP) in changed
            else:
                continue
            found[name] = known._replace(low=-inf if falls else known.low, high=inf if rises else known.high)
        return found
