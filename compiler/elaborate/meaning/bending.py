"""Text that bends a rule: a deed allowed once more or from elsewhere, a step left out, and things done twice."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Literal

from ...english.matcher import Parse
from ...english.vocabulary import Noun, Unit
from ...model import ir
from ...model.builtins import ECHO, RESOLVE, builtin, caused_by
from ...model.program import NUMBER
from ...model.trees import combine, sequence
from ..marks import hidden_attribute
from ..references import candidates, doer, group, hoist, noun_phrase
from ..scope import Mention, NotMeantError, Scope, builder, has_word, mismatch
from .clauses import finish
from .durations import make_lasting
from .patterns import Moment, Sketch, is_running
from .places import where_this_is
from .routines import is_elsewhere
from .statics import Bearers, modifier_of

_Lifts = Literal["rules", "counts", "slots"]


def _allowed(p: Parse, s: Scope) -> tuple[ir.Permission, ir.Expr | None]:
    """The permission, and how many times it is good for if the words count them."""
    verb, words = p["verb"], p["allowance"]
    if verb.phrase.builder != "describe" or verb.arg.sort != "action":
        raise NotMeantError
    role = verb.arg.roles[verb.arg.index(verb.phrase.gap)]
    with s.drafting("plain"), s.setting(subject=None):
        phrase = noun_phrase(words["things"], s, role.type)
        is_counted = bool(words.arg) or phrase.bound in ("a", "plain", "most", "exactly")
        count = s.value(words["amount"]) if words.get("amount") else phrase.amount or ir.ONE
        items = candidates(replace(phrase, bound="all", amount=None) if is_counted else phrase, s, anywhere=True)
        sketch = Sketch(s.fresh(), p["things"], Mention(items, phrase.type), mood="can")
        s.build(verb, sketch)
    sketch.tests += (placed := where_this_is(words, s))
    with s.drafting("effect"):
        is_from_a_pile = placed or is_elsewhere(words["things"], s, role)
    lifts: _Lifts = "counts" if words.arg else "slots" if is_from_a_pile else "rules"
    pattern = replace(sketch.pattern(), minimum=0)
    return ir.Permission(pattern, True, lifts, span=p.span), count if is_counted else None


@builder
def licence(p: Parse, s: Scope) -> ir.Effect:
    """ "You may play one more unit this turn"."""
    start = len(s.mentions)
    with s.drafting("effect") as draft, s.setting(lasting=True):
        permission, count = _allowed(p, s)
        lasting = make_lasting(p, s, permission, s.build(p["duration"]), once=count is not None)
        return finish(p, s, draft, lasting if count in (None, ir.ONE) else ir.Repeat(lasting, count), start)


@builder
def standing_licence(p: Parse, s: Scope) -> ir.Effect:
    """ "You may play units from your discard pile", "You may play an additional unit each turn"."""
    if s.running and not s.lasting:
        raise NotMeantError
    permission, count = _allowed(p, s)
    if (moment := p.get("moment")) is None:
        if count is not None or permission.lifts != "slots":
            raise NotMeantError
        return permission
    when: Moment = s.build(moment)
    if when.which != "each" or not isinstance(count, ir.Const):
        raise NotMeantError
    limited = replace(permission, limit=ir.Limit("uses", count.value, when.period))
    return ir.While(is_running(moment, s), (limited,)) if when.whose else limited


@builder
def more_often(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    """ "Can push twice each turn", where a rule allows it once."""
    sketch, more = Sketch(s.fresh(), Mention(bearers.anywhere, bearers.type), mood="can"), s.value(p["extra-times"])
    with s.setting(subject=None, mentions=list(s.mentions)), s.drafting("plain"):
        s.build(p["verb"], sketch)
    if bearers.in_play != ir.THIS or not isinstance(more, ir.Const):
        raise NotMeantError
    verb = p["verb"].tokens[0].text.lower()
    rules = (line.raw().lower() for block in s.program.blocks if block.sort in ("rule", "kind") for line in block.lines)
    if not any(re.search(rf"{verb}\b[^.]* more than once", each) for each in rules):
        hint = f"Write the usual limit as a rule: '... can't {verb} more than once per {p['period'].text}.'"
        raise mismatch(p, f"No rule counts how often anything may {verb}, so this would change nothing.", hint)
    limit = ir.Limit("uses", more.value, p["period"].arg)
    return [ir.Permission(replace(sketch.pattern(), minimum=0), True, "counts", limit, span=p.span)]


@builder
def at_edge(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "You don't lose coins at the end of your turn"."""
    (text, bearers), edge = s.build(p["stated"]), p["edge"]
    when: Moment = s.build(edge["moment"])
    if when.which in ("this", "next") or not all(isinstance(each, ir.Permission | ir.Replacement) for each in text):
        raise NotMeantError
    cause, is_then = ir.Const((caused_by(builtin(edge.arg, when.period)),)), is_running(edge["moment"], s)

    def narrowed(pattern: ir.Pattern) -> ir.Pattern:
        is_so = ir.Among(cause, ir.Field(ir.Var(pattern.var), "#tags"))
        return replace(pattern, test=combine("and", (pattern.test, is_so, is_then)))

    return [replace(each, pattern=narrowed(each.pattern)) for each in text], bearers


@builder
def more_times(p: Parse, s: Scope) -> ir.Expr:
    """How many more than once."""
    if p.get("times") is None:
        return ir.ONE
    with s.drafting("plain"):
        times = s.value(p["times"])
    if p.arg or has_word(p["times"], "more"):
        return times
    return ir.Const(times.value - 1) if isinstance(times, ir.Const) else ir.Arithmetic("-", times, ir.ONE)


@builder
def resolves_again(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    if not bearers.type <= s.program.things:
        raise NotMeantError
    sketch = Sketch(s.fresh(), routines={RESOLVE})
    sketch.tests.append(ir.Among(sketch.field("#subject"), bearers.anywhere))
    more = ir.Arithmetic("+", sketch.field("#amount"), s.value(p["extra-times"]))
    return [ir.Replacement(sketch.pattern(), ir.Adjust(sketch.var, amount=more, span=p.span), span=p.span)]


@builder
def echoing(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "Your Dawn abilities trigger twice". With no label, it is about every trigger."""
    noun: Noun | None = p["noun"].arg if p.get("noun") else None
    if noun and noun.sort != "label":
        raise NotMeantError
    each, owner = ir.Var(s.fresh()), p.get("possessive") or p.get("things")
    things: ir.Expr = ir.All(s.program.things, True, "thing")
    if owner:
        with s.drafting("plain"):
            whose = candidates(noun_phrase(owner, s, s.program.things), s, anywhere=True)
        is_theirs = combine("or", (ir.Among(each, whose), ir.Among(ir.Field(each, "#controller"), whose)))
        things = ir.Filter(things, each.name, is_theirs)
    bearers = Bearers(things, things, s.fresh(), s.program.things, p.text)
    number = hidden_attribute(ECHO + (noun.id if noun else ""), "number", p.span, s)
    return [modifier_of(p, s, bearers, number, "+", s.value(p["extra-times"]))], None


@builder
def own_amount(p: Parse, s: Scope) -> ir.Effect:
    """ "Increase this card's harm by 3", where harm is no number of the card's but what it deals."""
    doer(p, s)
    unit: Unit = s.build(p["unit"])
    events = [each.name for each in unit.routines if each.sort == "event"]
    if unit.attribute or unit.definition or not events:
        raise NotMeantError
    if len(events) > 1:
        raise mismatch(p, f"Several events count '{unit.name}'.", "Say which, as in '... this deals 3 more ...'.")
    source = group(p.get("possessive") or p["things"], s, s.words.zoned)
    by, sketch = hoist(Mention(s.value(p["amount"]), NUMBER), s).value, Sketch(s.fresh(), routines={*events})
    sketch.tests.append(ir.Among(sketch.field("#source"), source.value))
    changed = ir.Adjust(sketch.var, amount=ir.Arithmetic(p.arg, sketch.field("#amount"), by), span=p.span)
    text = sequence([ir.Replacement(sketch.pattern(), changed, span=p.span)])
    return make_lasting(p, s, text, s.build(p["duration"]) if p.get("duration") else ir.Duration())
