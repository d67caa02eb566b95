"""Read back what has happened: in a period, in an earlier clause, or still under way."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ..model import ir
from ..model.program import NUMBER
from ..model.trees import combine
from .amounts import measure_of, size_of
from .events import SUBJECT, Matcher, happening, is_mixed, is_simple, narrowed, sort_tests
from .folds import Own, conjuncts
from .things import all_of, field_of
from .tidy_values import existing, reads, set_aside
from .words import Described, Predicate, Reader, joined, wording


class Past(NamedTuple):
    """Some events: what they are like, and where they are looked for."""

    pattern: ir.Pattern
    among: ir.Expr


def _past(node: ir.Expr, r: Reader, is_total: bool = False) -> Past | None:
    if isinstance(node, ir.History | ir.UnderWay):
        return Past(node.pattern, node)
    if not isinstance(node, ir.Filter) or node in r.names:
        return None
    clause = node.items.events if isinstance(node.items, Own) else node.items
    pattern = narrowed(ir.Pattern(frozenset(), node.var, ir.TRUE), node.test, r) if clause in r.sorts.acts else None
    if pattern is None:
        return None
    some = ir.Compare(">=", ir.Field(ir.Var(node.var), "#amount"), ir.ONE)
    has_amount = any(r.program.routines[name].amount is not None for name in pattern.routines)
    minimum = is_total or not has_amount or some in conjuncts(node.test)
    return Past(replace(pattern, test=combine("and", set_aside(pattern.test, some)), minimum=int(minimum)), node.items)


def _when(among: ir.Expr, r: Reader) -> str:
    match among:
        case ir.History(_, period, whose=ir.Expr() as whose):
            return f"during {r.tight(whose)}'s last {period}".replace("you's", "your")
        case ir.History(_, period, previous):
            return f"{'last' if previous else 'this'} {period}"
        case ir.UnderWay(_, or_tried):
            return "now under way" + " or being tried" * or_tried
        case Own(events, member):
            r.must_name.add(events)
            return f"{_when(events, r)} for {r.tight(member)}"
    if among in r.step_numbers:
        return f"in step {r.step_numbers[among]}"
    if among != r.last_clause:
        r.must_name.add(among)
    return "this way"


def _occasions(past: Past, r: Reader) -> str:
    """What follows the word "occasions"."""
    with r.scope():
        words = happening(past.pattern, r, "" if isinstance(past.among, ir.UnderWay) else "past")
    return f"{_when(past.among, r)} on which {r.held(words)}"


def _without(past: Past, gap: str, r: Reader) -> tuple[str, str] | None:
    """As "that you played this turn" leaves out the card: any noun that the gap counts, and the words."""
    pattern, routine = past.pattern, r.program.routines[min(past.pattern.routines)]
    found, is_passive = sort_tests(pattern, routine), routine.op in ("move", "reveal")
    if r.style.explicit or isinstance(past.among, ir.UnderWay) or not is_simple(pattern, r) or pattern.attempts:
        return None
    if (gap == SUBJECT) != is_passive or gap in found.fillers or found.bound or not pattern.minimum:
        return None
    if (gap[0] == "#" and gap != SUBJECT) or pattern.by_unit:
        return None
    with r.scope(), r.claiming():
        matcher = Matcher(pattern, r, gap=gap)
        deed = matcher.say("past")
    if deed.after or is_passive != deed.passive:
        return None
    return matcher.unit, joined(deed.subject and f"that {deed.subject}", deed.predicate, _when(past.among, r))


def describe_events(node: ir.Expr, r: Reader) -> Described | None:
    """Past events, or the things that had one role in them."""
    if past := _past(node, r):
        return Described(r.type_of(node), "occasion", where=_occasions(past, r))
    if not isinstance(node, ir.Field) or (types := r.type_of(node)) == NUMBER or not (past := _past(node.items, r)):
        return None
    words = _without(past, node.name, r)
    return Described(types, where=words[1], within=types) if words else None


def happened(events: ir.Expr, denied: bool, r: Reader) -> str:
    """That there are such events; or nothing, if these are not events."""
    if (past := _past(events, r)) is None:
        return ""
    with r.scope():
        if isinstance(past.among, ir.UnderWay):
            tried = " or being tried" * past.among.or_tried
            return f"it is {'not ' * denied}happening{tried} that {r.held(happening(past.pattern, r))}"
        words = r.held(happening(past.pattern, r, "past"))
    return f"it {'did not happen' if denied else 'happened'} {_when(past.among, r)} that {words}"


def did(test: ir.Expr, r: Reader) -> Predicate | None:
    """For a test that one thing did something, as in "you played a card this turn"."""
    past = _past(events, r) if (events := existing(test)) else None
    if past is None or r.style.explicit or isinstance(past.among, ir.UnderWay) or not is_simple(past.pattern, r):
        return None
    pattern, routine = past.pattern, r.program.routines[min(past.pattern.routines)]
    found = sort_tests(pattern, routine)
    subject = found.fillers.get(SUBJECT)
    is_one = isinstance(subject, ir.Var) and not r.is_plural(subject) and reads(test)[subject.name] == 1
    if not is_one or subject is None or found.bound or pattern.attempts or routine.op in ("start", "end"):
        return None
    with r.scope():
        return Predicate(subject, "", f"{Matcher(pattern, r).say('past').predicate} {_when(past.among, r)}")


@wording(ir.History, ir.UnderWay)
def _events(node: ir.Expr, r: Reader) -> str:
    return all_of(node, r)


@wording(Own)
def _own(node: Own, r: Reader) -> str:
    return f"all that happened {_when(node, r)}"


@wording(ir.Count)
def _count(node: ir.Count, r: Reader) -> str:
    past = _past(node.items, r)
    if past is None:
        return size_of(node.items, r)
    routine = r.program.routines[min(past.pattern.routines)]
    is_active = routine.op not in ("move", "reveal", "start", "end") and not past.pattern.attempts
    if not is_active or r.style.explicit or isinstance(past.among, ir.UnderWay) or not is_simple(past.pattern, r):
        return f"the number of occasions {_occasions(past, r)}"
    with r.scope():
        return f"the number of times {happening(past.pattern, r, 'past')} {_when(past.among, r)}"


@wording(ir.Field)
def _field(node: ir.Field, r: Reader) -> str:
    if r.type_of(node) != NUMBER:
        return f"the {those.words(r, plural=True)}" if (those := describe_events(node, r)) else field_of(node, r)
    if node.name == "#amount" and (past := _past(node.items, r, is_total=True)):
        is_whole = is_mixed(past.pattern, r) and past.pattern.test == ir.TRUE and past.among == r.last_clause
        if is_whole and not r.style.names:
            return "that amount"
        routine = r.program.routines[min(past.pattern.routines)]
        role = routine.roles[routine.amount] if routine.amount is not None else None
        if role and role.unit and (words := _without(past, role.name, r)):
            return f"the total {r.unit(words[0])} {words[1]}"
        return f"the amount of the occasions {_occasions(past, r)}"
    return measure_of(node, r)
