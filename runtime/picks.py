"""Expressions that call for a decision: picks, shares, chosen numbers and dice."""

from __future__ import annotations

from collections import Counter
from functools import cache
from typing import Any

from ..compiler import ir
from ..compiler.builtins import CHOOSE
from ..compiler.trees import contains
from ..dsl.diagnostics import Span
from ..dsl.words import add_s
from .attributes import whole
from .decisions import Decision, Kind, StoppedError
from .likeness import alike, among, taken
from .live import forbidding
from .machine import Machine, Value, closure
from .narration import aliases, names, show
from .run import Run, refuse
from .state import Env, Event, Items
from .zones import from_end

MOST_OPTIONS = 20_000
_MOST_DICE = 1000


def counting(node: ir.Expr, machine: Machine, span: Span) -> Value:
    """A whole number, and no less than 0."""
    value = machine.amount(node)

    def count(run: Run, env: Env) -> Any:
        number = value(run, env)
        return number if type(number) is int and number >= 0 else max(0, whole(run, number, span))

    return count


def _choosable(run: Run, chooser: Items, items: Items, span: Span) -> Items:
    if ("permission", CHOOSE) not in run.machine.index:
        return items
    context, allowed = run.context, []
    for item in items:
        event = Event(CHOOSE, (chooser, (item,)), source=context.source, owner=chooser or context.owner)
        if ban := forbidding(run, event):
            run.fire(ban.ability.block)
            if run.session.blocked is not None:
                run.session.blocked.add((span, ban.ability))
        else:
            allowed.append(item)
    return tuple(allowed)


@closure.register
def _pick(node: ir.Pick, machine: Machine) -> Value:
    candidates, choosers = machine.value(node.items), machine.value(node.chooser)
    fewest, limit = counting(node.least, machine, node.span), node.most and counting(node.most, machine, node.span)
    how, about, is_exact = node.how, node.about, node.most == node.least
    legal = " legal" if contains(node.items, ir.Possible) else ""

    def pick(run: Run, env: Env) -> Items:
        items: Items = candidates(run, env)
        if run.claimed:
            items = tuple(item for item in items if item not in run.claimed)
        chooser = choosers(run, env)
        if how == "choice":
            items = _choosable(run, chooser, items, node.span)
        least = fewest(run, env)
        most = least if is_exact else limit(run, env) if limit else len(items)
        if len(items) < least:
            if run.context.strict:
                raise refuse(
                    run, f"there is {'nothing' if not items else 'too little'}{legal} to be '{about}'", node.span
                )
            if node.promised:
                if run.context.insist:
                    raise StoppedError("situation", f"nothing is '{about}'; bring it in under 'given:'", node.span)
                raise StoppedError("empty", f"nothing is '{about}', and the rules do not say what then", node.span)
        if len(items) <= least or (len(items) <= most and how != "choice"):
            return items
        if how in ("first", "last"):
            return items[:most] if how == "first" else items[len(items) - most :]
        if how == "top" and items == run.world.zones.get(run.world.where[items[0]]):
            return items[:most]
        if how in ("top", "bottom"):
            places = dict.fromkeys(run.world.where[item] for item in items)
            return tuple(item for place in places for item in from_end(run, place, set(items), most, how == "bottom"))
        if how == "the" and (id(node), items) in run.ties:
            return run.ties[id(node), items]
        classes = alike(run, items)
        if how == "the":
            decision = among(
                run,
                "tie",
                f"which of {names(run, items) if len(items) < 5 else len(items)} is '{about}'",
                classes,
                most,
                most,
                node.span,
            )
        else:
            decision = among(run, "chance" if how == "random" else "choice", about, classes, least, most, node.span)
        decision.chooser = chooser
        picked = taken(classes, run.decide(decision))
        run.singled.update(item for item in picked if isinstance(item, str))
        if how == "the":
            run.ties[id(node), items] = picked
        return picked

    return pick


@closure.register
def _share(node: ir.Share, machine: Machine) -> Value:
    candidates, choosers = machine.value(node.items), machine.value(node.chooser)
    totals, limit = counting(node.total, machine, node.span), node.limit and counting(node.limit, machine, node.span)

    def share(run: Run, env: Env) -> Items:
        total, limits = totals(run, env), {}
        for item in candidates(run, env):
            env[node.var] = (item,)
            if room := min(total, limit(run, env)) if limit else total:
                limits[item] = room
        if sum(limits.values()) < total and run.context.strict:
            raise refuse(run, f"there are only {sum(limits.values())} of the {total} needed", node.span)
        if total > MOST_OPTIONS:
            raise StoppedError("budget", f"'{node.about}' has too many ways to be shared out", node.span)
        items, total = [*limits], min(total, sum(limits.values()))
        decision = Decision(
            "choice",
            f"the shares in '{node.about}'",
            [show(run, item) for item in items],
            node.span,
            total,
            total,
            [*limits.values()],
        )
        decision.chooser, decision.aliases = choosers(run, env), [aliases(run, item) for item in items]
        return tuple(items[index] for index in run.decide(decision))

    return share


@closure.register
def _chosen_number(node: ir.ChosenNumber, machine: Machine) -> Value:
    lows, highs, choosers = machine.amount(node.low), machine.amount(node.high), machine.value(node.chooser)

    def chosen(run: Run, env: Env) -> int:
        low, high = whole(run, lows(run, env), node.span), whole(run, highs(run, env), node.span)
        if high < low and run.context.strict:
            raise refuse(run, f"'{node.about}' needs at least {low}", node.span)
        if high - low > MOST_OPTIONS:
            raise StoppedError("budget", f"'{node.about}' leaves too many numbers to try", node.span)
        numbers = range(min(low, high), high + 1)
        decision = Decision(
            "choice", node.about, [str(each) for each in numbers], node.span, chooser=choosers(run, env)
        )
        return numbers[run.decide(decision)[0]]

    return chosen


def _once_per_batch(node: ir.Expr, roll: Value) -> Value:
    def rolled(run: Run, env: Env) -> Any:
        if run.rolled is None:
            return roll(run, env)
        if node.span not in run.rolled:
            run.rolled[node.span] = roll(run, env)
        return run.rolled[node.span]

    return rolled


@cache
def _ways(count: int, sides: int) -> list[int]:
    """In how many ways each total comes up, from the lowest."""
    ways = [1]
    for _ in range(count):
        running, longer = 0, []
        for at in range(len(ways) + sides - 1):
            running += (ways[at] if at < len(ways) else 0) - (ways[at - sides] if at >= sides else 0)
            longer.append(running)
        ways = longer
    return ways


def _dice_count(node: ir.Dice | ir.Roll, machine: Machine) -> Value:
    counts = counting(node.count, machine, node.span)

    def count(run: Run, env: Env) -> Any:
        if (number := counts(run, env)) > _MOST_DICE:
            raise StoppedError("budget", f"this rolls more than {_MOST_DICE} dice", node.span)
        return number

    return count


@closure.register
def _dice(node: ir.Dice, machine: Machine) -> Value:
    counts, sides = _dice_count(node, machine), node.sides

    @cache
    def decision(count: int) -> Decision:
        what, totals = f"the roll of {count}d{sides}", [str(total) for total in range(count, count * sides + 1)]
        return Decision("chance", what, totals, node.span, weights=_ways(count, sides), dice=(count, sides))

    def roll(run: Run, env: Env) -> Any:
        count = counts(run, env)
        return count + run.decide(decision(count))[0]

    return _once_per_batch(node, roll)


@closure.register
def _roll(node: ir.Roll, machine: Machine) -> Value:
    die, counts = machine.program.dice[node.die], _dice_count(node, machine)
    faces = Counter(die.faces)
    options = [
        " and ".join(f"{count} {add_s(name)}" if count > 1 else name for name, count in Counter(face).items())
        for face in faces
    ]

    def roll(run: Run, env: Env) -> Items:
        count = counts(run, env)
        run.fire(die.block)
        what = f"the roll of the {die.name}" + (f", {count} times" if count > 1 else "")
        kind: Kind = "unknown" if die.unknown_odds else "chance"
        decision = Decision(kind, what, options, node.span, count, count, [count] * len(faces), [*faces.values()])
        return tuple([*faces][index] for index in run.decide(decision))

    return roll
