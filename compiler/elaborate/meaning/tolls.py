"""Text that bears on what an action costs: something extra, something in its place, or help from elsewhere."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import PAID_EXTRA, SPENT, WAIVED, builtin, caused_by
from ...model.program import NUMBER, Routine
from ...model.trees import combine, contains, find, leading_lets, renamed, rewrite, sequence, substitute
from ...model.typesets import any_of
from ..priced import from_ones_own
from ..references import candidates, noun_phrase, thing, union, you
from ..routes import bodies, body_of
from ..scope import Draft, Mention, NotMeantError, Scope, Subject, builder, mismatch
from .changes import attribute_of
from .clauses import finish, underlying
from .patterns import Sketch, match
from .places import where_this_is
from .statics import Bearers


def _actions(sketch: Sketch, s: Scope) -> list[Routine]:
    routines = [s.program.routines[name] for name in sorted(sketch.routines)]
    if not routines or any(each.sort != "action" for each in routines):
        raise NotMeantError
    return routines


def _deed(verb: Parse, s: Scope, subject: Parse | Mention | None) -> Sketch:
    sketch = Sketch(s.fresh(), subject, mood="can")
    with s.setting(subject=None), s.drafting("plain"):
        s.build(verb, sketch)
    if any(s.program.routines[name].sort != "action" for name in sketch.routines):
        raise mismatch(verb, f"'{verb.text}' is no action, so it has no cost.", "Declare it with 'action'.")
    sketch.tests += where_this_is(verb, s)
    return sketch


def _in_the_cost(sketch: Sketch, effect: ir.Effect, p: Parse, s: Scope) -> ir.Effect:
    """What is being played cannot also be what is paid for it."""
    names = {role.name: 0 for each in _actions(sketch, s) for role in each.roles[1:] if role.type & s.words.zoned}
    taken = union([sketch.field(name) for name in names] or [ir.NOBODY])

    def spared(node: ir.Node) -> ir.Node | None:
        if isinstance(node, ir.Pick) and contains(node.items, ir.Contents):
            return replace(node, items=ir.Combine("without", node.items, taken))
        return None

    pattern = replace(sketch.pattern(), minimum=0, span=p.span)
    return ir.Trigger(pattern, rewrite(effect, spared), stage="pay", span=p.span)


def _price(words: Parse, s: Scope, payer: Mention | None = None) -> ir.Effect:
    with s.setting(running=True, lasting=False, previous=None, subject=None, rest=()):
        if payer is None:
            with s.drafting("plain"):
                return s.effect(words)
        with s.drafting("effect") as draft, s.setting(subject=Subject(None, Draft("effect"), payer)):
            return finish(words, s, draft, s.build(words), len(s.mentions))


@builder
def toll(p: Parse, s: Scope) -> ir.Effect:
    with s.setting(mentions=list(s.mentions)):
        sketch = _deed(p["verb"], s, p.get("things"))
        doers = any_of(each.roles[0].type for each in _actions(sketch, s))
        payer = Mention(sketch.field("#subject"), doers, "the payer", settled=True)
        price = _price(p["vp"], s, payer) if p.get("vp") else _price(p["effects"], s)
    lets, last = leading_lets(price)
    if isinstance(last, ir.Attempt) and last.chooser and s.this:
        then = sequence([ir.Note(ir.THIS, PAID_EXTRA, ir.ONE), last.then or ir.NOTHING])
        price = sequence([ir.Note(ir.THIS, PAID_EXTRA, ir.ZERO), *lets, replace(last, whole=True, then=then)])
    else:
        price = price if p.get("vp") else from_ones_own(price, s)
        price = ir.Payment(price, (p.get("vp") or p["effects"]).text, span=p.span)
    return _in_the_cost(sketch, price if p.get("vp") else sequence([ir.Let("you", payer.value), price]), p, s)


@builder
def paid_extra(p: Parse, s: Scope) -> ir.Expr:
    offers = (each for each in find(ir.Note, *s.abilities) if each.name == PAID_EXTRA)
    if not any(offers) and not s.expanding:
        raise mismatch(p, "No additional cost that is optional comes before this.", "Put that line first.")
    return ir.Compare(">=", ir.Noted(ir.THIS, PAID_EXTRA, 0), ir.ONE)


def _paid_actions(s: Scope, or_tested: bool = False) -> list[Routine]:
    actions = [each for each in s.program.routines.values() if each.block and each.sort == "action"]
    for block in filter(None, (each.block for each in actions)):
        s.words.need(block)
    return [each for each in actions if or_tested or contains(each.opening, ir.Payment)]


@builder
def paying_for(p: Parse, s: Scope, payer: Mention | None, or_tested: bool = False) -> Sketch:
    """The first slot after an action's subject is what it is paid for."""
    words, sketch = p.get("things") or p.get("possessive"), Sketch(s.fresh(), mood="can")
    if p.get("verb"):
        return _deed(p["verb"], s, payer)
    with s.drafting("plain"), s.setting(mentions=list(s.mentions), subject=None):
        phrase = noun_phrase(words, s, s.program.things) if words else None
        items = candidates(phrase, s, anywhere=True) if phrase else None
    actions = [x for x in _paid_actions(s, or_tested) if not phrase or (x.roles[1:] and x.roles[1].type & phrase.type)]
    if not actions:
        raise mismatch(p, "No action of this game has a cost for that.", "Give the action a 'cost:' line.")
    sketch.routines |= {each.name for each in actions}
    slots = {each.roles[1].name: 0 for each in actions} if items else {}
    sketch.tests += [combine("or", (ir.Among(sketch.field(name), items) for name in slots))] if items else []
    match(sketch, sketch.field("#subject"), payer, s.program.things, s)
    return sketch


@builder
def other_price(p: Parse, s: Scope) -> ir.Effect:
    """ "You may discard a card rather than pay this card's cost", or pay nothing."""
    if s.running and not s.lasting and p.get("verb"):
        raise NotMeantError
    with s.setting(mentions=list(s.mentions)):
        sketch = paying_for(p, s, you(p, s))
        words = p.get("step") or p.get("quantities")
        price = _price(p["step"], s) if p.get("step") else ir.NOTHING
    if not any(contains(each.opening, ir.Payment) for each in _actions(sketch, s)):
        raise mismatch(p, "That action has no cost to stand in for.", "Give it a 'cost:' line.")
    paid = ir.Payment(price, words.text, span=p.span) if words else price
    waived = ir.Note(ir.Var(sketch.var), WAIVED, ir.ONE)
    about = f"{words.text} instead of the cost" if words else "pay nothing"
    return _in_the_cost(sketch, ir.Attempt(paid, ir.YOU, True, waived, about=about, span=p.span), p, s)


@builder
def spend_from(p: Parse, s: Scope) -> ir.Effect:
    """ "You may spend coins on this to play units"."""
    counter = attribute_of(p["unit"], s.build(p["unit"]), "counter")
    payer = you(p, s)
    if counter.members or not payer.type & counter.holders:
        raise NotMeantError
    sketch: Sketch = s.build(p["purpose"], payer) if p.get("purpose") else paying_for(replace(p, parts={}), s, payer)
    with s.drafting("plain"):
        source = thing(p["things"], s, counter.holders)
    loss = builtin("lose", counter.name)
    if not any(act.routine == loss for each in _actions(sketch, s) for act in find(ir.Act, each.opening)):
        raise mismatch(p, f"The cost of that is never paid in {p['unit'].text}.", "Name what its 'cost:' line takes.")
    amount, about = Mention(ir.Var(name := s.fresh()), NUMBER).value, f"how many {p['unit'].text} on {p['things'].text}"
    chosen = ir.ChosenNumber(ir.ZERO, ir.Attribute(source, counter.name), ir.YOU, about, span=p.span)
    taken = ir.Act(loss, (source, amount), frozenset({"#share", SPENT}), span=p.span)
    steps = ir.Let(name, chosen), ir.Batch((), (taken,), s.fresh(), span=p.span), ir.Lend(ir.YOU, counter.name, amount)
    return ir.Trigger(replace(sketch.pattern(), span=p.span), sequence(steps), stage="pay")


@builder
def is_paying(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    """Whether it takes an action for such a thing, or is given up in one."""
    sketch = paying_for(p, s, None, or_tested=True)
    roles = (
        "#subject",
        *{role.name: 0 for each in _actions(sketch, s) for role in each.roles[2:] if role.type & subject.type},
    )
    is_party = combine("or", (ir.Among(subject.value, sketch.field(name)) for name in roles))
    if not subject.type - s.words.zoned and not roles[1:]:
        hint = "Give the action a slot for it, as in 'plays {card} with {fuel: card in the player's hand}'."
        raise mismatch(p, f"No action is paid for with '{subject.word}'.", hint)
    sketch.tests.append(is_party)
    return ir.Compare(">=", ir.Count(ir.UnderWay(sketch.pattern(), or_tried=True)), ir.ONE)


@builder
def exempt(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    """ "Does not tire to push", where tiring is what pushing costs, or is part of it."""
    them = Mention(bearers.anywhere, bearers.type, bearers.word)
    move, toll = Sketch(s.fresh(), them, mood="can"), Sketch(s.fresh(), them, mood="would")
    with s.setting(subject=None, mentions=list(s.mentions)), s.drafting("plain"):
        s.build(p["move"], move)
        s.build(p["verb"], toll)
    verb, *others = (s.program.routines[name] for name in move.routines)
    if others or not verb.block or verb.subject is None:
        raise NotMeantError

    def is_it(act: ir.Act) -> bool:
        return underlying(s.program.routines[act.routine], s).name in toll.routines

    if any(is_it(act) for body in bodies(body_of(verb, s), s) for act in find(ir.Act, body)):
        toll.tests.append(ir.Among(ir.Const((caused_by(verb.name),)), toll.field("#tags")))
        return [ir.Replacement(toll.pattern(), ir.Adjust(toll.var, cancel=True, span=p.span), span=p.span)]
    prices = [each.effect for each in find(ir.Payment, verb.opening)]
    if len(prices) != 1 or [*map(is_it, find(ir.Act, *prices))] != [True]:
        message = f"'{p['verb'].text}' is neither part of '{verb.name}' nor all that it costs."
        raise mismatch(p, message, "Put it in that verb's own text, and not in a rule.")
    # It must still be able to.
    price = substitute(renamed(prices[0], s.fresh()), {verb.roles[0].name: move.field("#subject")})
    pattern = replace(move.pattern(), minimum=0, span=p.span)
    unable = replace(pattern, test=combine("and", (pattern.test, ir.Not(ir.Possible(price)))))
    waiver = ir.Trigger(pattern, ir.Note(ir.Var(move.var), WAIVED, ir.ONE), stage="pay", span=p.span)
    return [waiver, ir.Permission(unable, False, span=p.span)]
