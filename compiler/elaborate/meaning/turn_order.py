"""The order in which turns are taken: reading it, and changing it."""

from __future__ import annotations

from dataclasses import replace

from ...core.points import TURN_TRACK
from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import LINEUP, builtin
from ...model.program import GAME, GAME_ITEM, TURN_ORDER, Type
from ...model.trees import sequence
from ..references import Description, NounPhrase, actor, candidates, claim, doer, noun_phrase, one, thing
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .amounts import arithmetic_of
from .clauses import Order
from .durations import make_lasting
from .explicit_things import exactly
from .positions import how_far, pair_of
from .pronouns import known


def _seats(s: Scope) -> Type:
    return s.program.attributes[TURN_ORDER].target


def _view(s: Scope, name: str, *args: ir.Expr) -> ir.Expr:
    return ir.View(name, args, _seats(s))


def _order(s: Scope) -> ir.Expr:
    return _view(s, "#in turn", ir.All(_seats(s)), ir.NOBODY)


def _place(who: ir.Expr, s: Scope) -> ir.Expr:
    return ir.View("#place in", (who, _order(s)))


def _first(items: ir.Expr) -> ir.Expr:
    return ir.Pick(items, "first", ir.ONE, ir.ONE, ir.NOBODY)


def _wanted_place(p: Parse, s: Scope) -> ir.Expr:
    said = p["ordinal"].arg if p.get("ordinal") else p.arg
    return ir.Const(int(said)) if said else ir.Count(_order(s))


def _check_seated(p: Parse, s: Scope) -> None:
    noun = p.get("noun") or (p.get("marker") and p["marker"].get("noun"))
    if noun and not noun.arg.type >= _seats(s):
        raise NotMeantError


# Reading it


@builder
def nth_to_go(p: Parse, s: Scope) -> NounPhrase:
    description: Description = s.build(p["nominal"])
    if description.tests or description.base or description.plural or not description.type >= _seats(s):
        raise NotMeantError
    test = ir.Compare("=", _place(description.member.value, s), _wanted_place(p, s))
    return known(p, Mention(ir.Filter(ir.All(_seats(s)), description.var, test), _seats(s), p.text))


@builder
def is_nth_to_go(p: Parse, s: Scope) -> ir.Expr:
    _check_seated(p, s)
    return ir.Compare("=", _place(actor(p, s, _seats(s)).value, s), _wanted_place(p, s))


@builder
def going_after(p: Parse, s: Scope, description: Description) -> None:
    """Each one "after you" is later in this round. The one after you may be the first of the next."""
    if description.base or not description.type & _seats(s):
        raise NotMeantError
    other = thing(p["things"], s, _seats(s))
    nearest = _first(replace(description, base=ir.Field(other, p.arg)).items())
    places = _place(description.member.value, s), _place(other, s)
    description.tests.append(ir.Compare(">" if p.arg == "#next" else "<", *places))
    description.picks = {"the": lambda _: nearest}


@builder
def goes_after(p: Parse, s: Scope) -> ir.Expr:
    own = _place(actor(p, s, _seats(s)).value, s)
    return claim(s, lambda: ir.Compare(p.arg, own, _place(thing(p["things"], s, _seats(s)), s)))


@builder
def place_to_go(p: Parse, s: Scope) -> ir.Expr:
    return _place(thing(p["possessive"], s, _seats(s)), s)


def _listed(p: Parse, s: Scope) -> ir.Expr:
    phrase = noun_phrase(p, s, _seats(s))
    if phrase.bound != "and":
        raise NotMeantError
    return candidates(phrase, s)


@builder
def turn_order_is(p: Parse, s: Scope) -> ir.Expr:
    return claim(s, lambda: ir.Compare("=", _order(s), _listed(p["things"], s)))


# Changing it


def _becomes(order: ir.Expr) -> list[ir.Act]:
    return [ir.Act(builtin("link", TURN_ORDER), (GAME_ITEM, order))]


def _one(p: Parse, s: Scope) -> ir.Expr:
    """Whose place changes: the verb's object, or else its subject."""
    doer(p, s)
    who = thing(p["things"], s, _seats(s)) if p.get("things") else actor(p, s, _seats(s)).value
    if any(bind.each for bind in s.draft.binds) and not s.draft.one_by_one:
        raise mismatch(p, "Several cannot each take that place at once.", "Say in which order, as in 'in turn'.")
    return who


def _at_end(s: Scope, who: ir.Expr, end: str) -> ir.Expr:
    return _view(s, f"#with {end}", _order(s), who)


@builder
def set_turn_order(p: Parse, s: Scope) -> list[ir.Act]:
    return _becomes(_listed(p["things"], s))


@builder
def the_turn_order(p: Parse, s: Scope) -> NounPhrase:
    first = exactly(p["things"], s).value if p.get("things") else ir.NOBODY
    order = _view(s, "#in turn", ir.All(_seats(s)), first)
    return known(p, Mention(order, _seats(s), p.text, plural=True), antecedent=False)


@builder
def set_order_exactly(p: Parse, s: Scope) -> list[ir.Act]:
    return _becomes(exactly(p["things"], s, _seats(s)).value)


@builder
def reverse_turns(p: Parse, s: Scope) -> list[ir.Act]:
    backwards = _view(s, "#reversed", _order(s))
    other_way = _view(s, "#led by", backwards, _first(_order(s)))
    return _becomes(other_way if p.arg else ir.Either(TURN_TRACK.name, (other_way, backwards), span=p.span))


@builder
def lead_turns(p: Parse, s: Scope) -> list[ir.Act]:
    _check_seated(p, s)
    return _becomes(_view(s, "#led by", _order(s), _one(p, s)))


@builder
def pass_the_lead(p: Parse, s: Scope) -> list[ir.Act]:
    _check_seated(p, s)
    others = ir.Var(s.fresh())
    round_the_table = _view(s, f"#{p.arg}", _first(_order(s)))
    beside = ir.Filter(round_the_table, others.name, ir.Among(others, ir.All(_seats(s), True)))
    return _becomes(_view(s, "#led by", _order(s), _first(beside)))


@builder
def go_at_one_end(p: Parse, s: Scope) -> list[ir.Act]:
    who = _one(p, s)
    turned = _view(s, "#led by" if p.arg == "first" else "#ended by", _order(s), who)
    return _becomes(ir.Either(TURN_TRACK.name, (turned, _at_end(s, who, p.arg)), span=p.span))


@builder
def in_the_next(p: Parse, s: Scope) -> ir.Effect:
    period, acts = p["period"].arg, tuple(replace(act, span=p.span) for act in s.build(p["new-place"]))
    if s.program.periods[period] - GAME:
        raise NotMeantError
    start = ir.Pattern(frozenset({builtin("start", period)}), s.fresh(), ir.TRUE)
    later = ir.Trigger(start, ir.Batch((), acts, s.fresh(), span=p.span), span=p.span)
    return make_lasting(p, s, later, ir.Duration(period, "end", ir.ONE, dormant=True), once=True)


@builder
def move_to_one_end(p: Parse, s: Scope) -> list[ir.Act]:
    return _becomes(_at_end(s, _one(p, s), p.arg))


@builder
def move_in_turn_order(p: Parse, s: Scope) -> list[ir.Act]:
    who = _one(p, s)
    by = arithmetic_of("*", ir.Const(int(p["turnward"].arg)), how_far(p["count"], s, "place"))
    return _becomes(_view(s, "#with moved", _order(s), who, by))


@builder
def swap_turns(p: Parse, s: Scope) -> list[ir.Act]:
    if p.get("other"):
        pair = [_one(p, s), thing(p["other"], s, _seats(s))]
    else:
        pair = [one(each, s).value for each in pair_of(noun_phrase(p["things"], s, _seats(s)), s)]
    if any(bind.each for bind in s.draft.binds):
        raise mismatch(p, f"'{p.text}' does not say which takes the place of which.", "Swap two of them.")
    return _becomes(_view(s, "#with swapped", _order(s), *pair))


@builder
def sort_turns(p: Parse, s: Scope) -> ir.Effect:
    how: Order = s.build(p["order"]) if p.get("order") else Order(in_turn=True, way="random")
    if how.in_turn and how.way != "random":
        raise NotMeantError
    member = Mention(ir.Var(var := s.fresh()), _seats(s), s.words.kind_names(_seats(s))[0])
    order = ir.Var(LINEUP)
    joining = ir.Let(order.name, ir.Combine("union", order, member.value))
    lining_up = how.put_on(ir.ForEach(var, ir.All(_seats(s)), joining, span=p.span), member)
    acts = tuple(replace(act, span=p.span) for act in _becomes(order))
    return sequence([ir.Let(order.name, ir.NOBODY), lining_up, ir.Batch((), acts, s.fresh(), span=p.span)])
