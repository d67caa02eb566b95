"""How high a counter or status can get, where its supply is limited, or where a rule steps in once it is so high."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from math import ceil, inf
from typing import NamedTuple

from ..core import nodes as c
from ..model import ir
from ..model.builtins import builtin
from ..model.program import GAME, THE_GAME, Routine, Type
from ..model.typesets import any_of
from .endings import (
    cell_read,
    ends_the_game,
    flat_steps,
    is_about,
    periods_checked,
    reached_steps,
    spared_by,
    sure_steps,
)
from .limits import Ceilings, Range, is_of_the_rules
from .ranges import Reader
from .replaced import can_be_stopped
from .spreads import Env, Things
from .tally import TO_ONE, Tally

_DEEPEST = 3


class Check(NamedTuple):
    """A rule that leaves none of some types with more than so much: at the `edge` of a period, or else at once."""

    cell: str
    types: Type
    most: float
    edge: Routine | None


def ceilings(reader: Reader, tally: Tally, cuts: Collection[str]) -> dict[Routine | None, Ceilings]:
    """Those that hold as each period starts; and by None, those that always do. Text may cut the `cuts` short."""
    program, checks = reader.program, [*_checks(reader)]
    checks += (Check(*each) for each in periods_checked(reader, cuts))
    found: dict[Routine | None, Ceilings] = {None: {}}

    def note(when: Routine | None, cell: str, types: Type, most: float) -> None:
        if types and most < inf:
            found.setdefault(when, {}).setdefault(cell, []).append((types, most))

    for name, attribute in program.attributes.items():
        if not (attribute.sort in ("counter", "status") and attribute.slots and reader.limits.is_stored(name)):
            continue
        # A mark of the compiler's own is given by no event.
        if not (giving := program.routines.get(builtin("gain" if attribute.sort == "counter" else "become", name))):
            continue
        start = max(vars(each.base or ir.ZERO)["value"] for each in attribute.slots.values())
        gains = [(TO_ONE, giving) if attribute.sort == "counter" else giving]
        note(None, name, attribute.holders, start + tally.in_one(gains, "game"))
        for _, types, most, edge in (each for each in checks if each.cell == name):
            if edge is None:
                for when in (None, *tally.starts_at_rest()) if start <= most else ():
                    note(when, name, types, most + (tally.most(gains, when) if when else tally.at_once(gains)))
                continue
            # Other text at that edge may come after the rule one time, and before it the next.
            left = max(start, most) + tally.most(gains, edge)
            note(None, name, types, left + tally.in_one(gains, edge.topic))
            if edge.op == "end":
                opening = program.routines[builtin("start", edge.topic)]
                note(opening, name, types, left + tally.in_one(gains, edge.topic, opening))
    return found


def at_rest(reader: Reader) -> tuple[Ceilings, Ceilings]:
    """Those that "as soon as" rules keep to between clauses: of any thing, and of those that are still in play."""
    book, limits = reader.book, reader.limits
    found: tuple[Ceilings, Ceilings] = {}, {}
    # Text for the end of the game runs with things as the ending left them.
    if not limits.changes or ("after", builtin("end", "game")) in book.index:
        return found
    for node in (book.standing(text) for text in book.texts if is_of_the_rules(text)):
        if not isinstance(node, c.Watch) or node.limit or node.binds[1:] or not isinstance(node.conditions, c.Const):
            continue
        var, items = (node.binds[0].var, node.binds[0].value) if node.binds else ("", c.Const((THE_GAME,)))
        deeds = [each.routine for each in c.walk(node.body) if isinstance(each, c.Propose)]
        # Triggers can come between the clauses of a longer rule.
        if (
            deeds[1:]
            or any(x.sort == "procedure" for x in deeds)
            or (var and vars(items).get("cell") != "#things in play")
        ):
            continue
        match node.test:
            case c.Op(">=" | ">" as op, (held, bound)) if limits.is_stored(cell := cell_read(held, var)):
                types = vars(items)["key"] if var else GAME
                other = cell_read(bound, var)
                tops = limits.highs(other, types) if other else [(reader.number(bound, {}).high, types)]
                for name, left in _sure_ends(reader, node.body, var, can_shelve=True):
                    is_out = left == -inf or not types.isdisjoint(limits.zoned)
                    if not name or (name == cell and isinstance(bound, c.Const) and left <= bound.value - (op == ">=")):
                        mosts = ((its, ceil(top) - 1 if op == ">=" else top) for top, its in tops if top < inf)
                        found[is_out].setdefault(cell, []).extend(mosts)
    return found


def at_ends(reader: Reader, cuts: Collection[str]) -> dict[str, dict[str, Range]]:
    """What the last steps of each period leave at a known amount, where no text can cut it short."""
    found: dict[str, dict[str, Range]] = {}
    changes, can_move = reader.limits.changes, reader.limits.can_move
    periods = (x for x in reader.program.routines.values() if x.sort == "period" and x.block and x.roles)
    if not (changes and changes.is_prompt and {*cuts} <= {"game"}):
        return found
    for period in periods:
        body = next((x.body for x in c.walk(reader.book.unit(period).body) if isinstance(x, c.Within)), c.NOTHING)
        (whose, *_), facts = period.roles, dict[str, Range]()
        for step in flat_steps(body):
            ends = ((cell, most) for cell, most in _sure_ends(reader, step, whose.name, _DEEPEST) if cell)
            left = {cell: Range(high=most) for cell, most in ends if isinstance(step, c.Raise)}
            facts = changes.kept(facts, changes.within(step), can_move(whose.type)) | left
            facts = changes.kept(facts, changes.unseen, can_move(whose.type))
        found[period.name] = facts
    return found


def _checks(reader: Reader) -> Iterator[Check]:
    program = reader.program
    for node in (reader.book.standing(text) for text in reader.book.texts if is_of_the_rules(text)):
        if isinstance(node, c.Modify) or node.limit or not isinstance(node.conditions, c.Const):
            continue
        if isinstance(node, c.Watch) and not node.binds[1:]:
            var, items = (node.binds[0].var, node.binds[0].value) if node.binds else ("", c.Const((THE_GAME,)))
            yield from _applied(reader, c.Select(items, var, node.test), var, node.body, None)
        elif isinstance(node, c.Hook) and node.stage == "after" and getattr(node.pattern.test, "value", None) is True:
            edges = (x for x in map(program.routines.__getitem__, node.pattern.routines) if x.op in ("start", "end"))
            steps = sure_steps(node.body)
            lets = {each.var: each.value for each in steps if isinstance(each, c.Let)}
            for edge in edges:
                for test in (
                    x.test for x in reached_steps(node.body) if isinstance(x, c.If) and ends_the_game(reader, x.then)
                ):
                    yield from (Check(*each, edge) for each in spared_by(reader, test))
                for var, items in lets.items():
                    yield from _applied(reader, items, var, node.body, edge)
                for each in (x for x in steps if isinstance(x, c.Each)):
                    items = lets.get(each.items.name, each.items) if isinstance(each.items, c.Var) else each.items
                    yield from _applied(reader, items, each.var, each.body, edge)


def _applied(reader: Reader, items: c.Expr, var: str, body: c.Statement, edge: Routine | None) -> Iterator[Check]:
    """Of a body that is run for all the things of some kind, or for all that have so much of a counter."""
    cell, spared = "", -inf
    if isinstance(items, c.Select):
        match items.test:
            case c.Op(">=" | ">" as op, (held, c.Const(int() as bound))) if cell := cell_read(held, items.var):
                items, spared = items.items, bound - (op == ">=")
            case _:
                return
    if not (is_about(items, "") or getattr(items, "cell", "") == "#things in play"):
        return
    types = vars(items)["key"] - reader.limits.zoned if var else GAME
    for name, left in _sure_ends(reader, body, var):
        # What has left the game can still be given things through a link.
        linked = any_of(x.target for x in reader.program.attributes.values() if x.sort == "link" and not name)
        if (name in (cell, "") if cell else name) and (edge or left <= spared):
            yield Check(name or cell, types - linked if left == -inf else types, max(spared, left), edge)


def _sure_ends(
    reader: Reader, body: c.Statement, var: str, depth: int = 0, can_shelve: bool = False
) -> Iterator[tuple[str, float]]:
    """Each cell of the thing that is sure to be left at so much. With no name, the thing or the game is over.

    With `can_shelve`, a thing is also over once it is in a zone that is out of play.
    """
    yield from [("", 0.0)] * (not depth and ends_the_game(reader, body))
    raised = (vars(x).get("events") or vars(x).get("value") for x in sure_steps(body) if isinstance(x, c.Raise | c.Let))
    for node in (x.operands[-1] if isinstance(x, c.Op) and x.op == "concatenate" else x for x in raised):
        if not isinstance(node, c.Propose) or node.routine.subject is None:
            continue
        routine, role = node.routine, node.routine.roles[node.routine.subject].name
        names = routine.name, *(builtin(op, routine.topic) for op in ("lose", "gain") if routine.op == "set")
        if any(can_be_stopped(reader.book, reader.program.routines[x]) for x in names if x in reader.program.routines):
            continue
        env: Env = {var: Things(reader.program.things, 1, 1)}
        if routine.op == "win" or (routine.op == "defeat" and is_about(node.args[role], "")):
            yield from [("", 0.0)] * (is_about(node.args[role], var) or is_about(node.args[role], ""))
        elif not is_about(node.args[role], var):
            continue
        elif routine.op == "lose" and cell_read(node.args["amount"], var) == routine.topic:
            floors = (each.low for each in reader.book.all_bounds(routine.topic))
            yield routine.topic, max([0, *(reader.number(each, env).high for each in floors if each)])
        elif routine.op == "stop":
            yield routine.topic, 0
        elif routine.op == "set" and (amount := reader.number(node.args["amount"], env)) != Range():
            yield routine.topic, amount.high
        elif routine.op == "move" and (
            getattr(node.args["to"], "value", None) == () or (can_shelve and _is_shelf(reader, node.args["to"]))
        ):
            yield "", -inf
        elif routine.sort in ("event", "procedure") and depth < _DEEPEST:
            yield from _sure_ends(reader, reader.book.unit(routine).body, role, depth + 1, can_shelve)


def _is_shelf(reader: Reader, places: c.Expr) -> bool:
    """Whether it is out of play, and has room for anything that can be in a zone."""
    zones = reader.program.zones[places.key] if isinstance(places, c.Read) and places.cell == "#zone" else ()
    return bool(zones) and all(not (x.active or x.capacity or x.grid) and x.holds >= reader.limits.zoned for x in zones)
