"""Things that are joined to others by a link, and control or moves that last only for a time."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import MOVE, TAKEN, builtin
from ...model.program import Attribute, event_id
from ...model.trees import combine, find, leading_lets, negate, rewrite, sequence
from ..references import Description, NounPhrase, actor, candidates, noun_phrase, one, you
from ..routes import destinations
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .clauses import step
from .followups import results
from .making import TOP
from .pronouns import known
from .qualifiers import link_named_for
from .rows import place_in_play
from .standing import can_only_stand
from .whereabouts import own_piles


def _joined_to(things: ir.Expr, hosts: ir.Expr, link: Attribute, s: Scope) -> ir.Expr:
    """A link may outlast its thing's time in play, and then joins nothing."""
    is_in_play = ir.Among(things, ir.All(s.program.things, False, "thing"))
    return combine("and", (ir.Among(ir.Attribute(things, link.name), hosts), is_in_play))


@builder
def joined_one(p: Parse, s: Scope) -> NounPhrase:
    """ "The attached unit" is the one that this is attached to, or else the one that is attached to this."""
    link: Attribute = p["joined"].arg
    description: Description = s.build(p["nominal"])
    if s.this is None or description.plural or description.how or description.base is not None:
        raise NotMeantError
    if not (s.this.type & link.holders and description.type & link.target):
        description.tests.append(_joined_to(description.member.value, ir.THIS, link, s))
        return NounPhrase(p, "the", description)
    description.base = ir.Attribute(ir.THIS, link.name)
    return known(p, Mention(description.items(), description.type & link.target, p.text, picked=True))


@builder
def this_host(p: Parse, s: Scope) -> NounPhrase:
    """On a card that is no site, "this site" is the one that it is at, or else the one that it is attached to."""
    types, links = p["noun"].arg.type, s.words.joinings
    if s.this and not s.this.type & types and (at := link_named_for(types, s.this.type, s)):
        return known(p, Mention(ir.Attribute(ir.THIS, at.name), types, p.text))
    if s.this is None or s.this.type & types or len(links) != 1 or not types & links[0].target:
        raise NotMeantError
    host = Description(types, p["noun"].text, s.fresh(), base=ir.Attribute(ir.THIS, links[0].name))
    return known(p, Mention(host.items(), types, p.text, picked=True))


@builder
def is_joined(p: Parse, s: Scope) -> ir.Expr:
    link: Attribute = p["joined"].arg
    subject = actor(p, s, link.holders).value
    if p.get("things") is None:
        return ir.Compare(">=", ir.Count(ir.Attribute(subject, link.name)), ir.ONE)
    return _joined_to(subject, candidates(noun_phrase(p["things"], s, link.target), s, anywhere=True), link, s)


@builder
def joined_to(p: Parse, s: Scope, description: Description) -> None:
    link: Attribute = p["joined"].arg
    if not description.type & link.holders:
        raise NotMeantError
    phrase = noun_phrase(p["things"], s, link.target)
    is_picked = phrase.description and phrase.description.targeted
    hosts = one(phrase, s).value if is_picked else candidates(phrase, s, anywhere=True)
    description.tests.append(_joined_to(description.member.value, hosts, link, s))
    description.pools_passed = own_piles(s)


@builder
def has_joined(p: Parse, s: Scope) -> ir.Expr:
    """ "Has a charm attached"."""
    link: Attribute = p["joined"].arg
    host, phrase = actor(p, s, link.target).value, noun_phrase(p["single"], s, link.holders)
    if phrase.description is None or phrase.bound in ("all", "the"):
        raise NotMeantError
    phrase.description.tests.append(_joined_to(phrase.description.member.value, host, link, s))
    one(replace(phrase, bound="a") if phrase.bound == "bare" else phrase, s)
    return ir.TRUE


@builder
def so_long(p: Parse, s: Scope) -> ir.Duration:
    words = {token.text.lower() for token in s.said[: p.start]}
    if can_only_stand(p, s) and not s.running and words.isdisjoint(("control", "target")):
        raise NotMeantError
    with s.setting(mentions=list(s.mentions)):
        test = s.test(p["condition"])
    # One's own discard pile is in one's keeping, but is not what "control" means here.
    held = [
        x.items.items for x in find(ir.Among, test) if isinstance(x.items, ir.Field) and x.items.name == "#controller"
    ]
    in_play = (ir.Among(each, ir.All(s.program.things, False, "thing")) for each in held if each == ir.THIS)
    return ir.Duration(until=negate(combine("and", (test, *in_play))))


@builder
def in_control(p: Parse, s: Scope) -> ir.Effect:
    """ "You control the attached unit": each such thing is taken once, for as long as it is one and this is in play."""
    if s.this is None:
        raise NotMeantError

    def described() -> tuple[ir.Expr, NounPhrase]:
        with s.drafting("plain"), s.setting(mentions=list(s.mentions)):
            phrase = noun_phrase(p["things"], s, s.words.zoned)
            if phrase.bound == "a":
                raise mismatch(p, f"Standing text cannot pick '{phrase.parse.text}'.", "Write 'Gain control of ...'.")
            return candidates(phrase, s), phrase

    (items, phrase), each = described(), ir.Var(s.fresh())
    holds = combine(
        "and", (ir.Among(ir.THIS, ir.All(s.program.things, False, "thing")), ir.Among(each, described()[0]))
    )
    side = place_in_play(p, s, you(p, s), Mention(each, phrase.type, p["things"].text))
    lent = ir.Duration(until=ir.Not(holds))
    taking = ir.Act(MOVE, (each, side, ir.NOBODY, TOP), frozenset({TAKEN}), duration=lent, span=p.span)
    return ir.Watch((ir.Bind(each.name, items, each=True),), ir.TRUE, ir.Batch((), (taking,), s.fresh(), span=p.span))


def _when_over(duration: ir.Duration, effect: ir.Effect, p: Parse, s: Scope) -> ir.Lasting:
    if duration.ending or duration.until:
        text = replace(duration.ending, effect=effect) if duration.ending else None
        waiting = text or ir.Watch((), duration.until or ir.TRUE, effect, span=p.span)
        return ir.Lasting((waiting,), ir.Duration(), once=True, about=p.text, span=p.span)
    assert duration.period
    event = ir.Var(s.fresh())
    whose = ir.Among(ir.Field(event, "#subject"), duration.subject) if duration.subject else ir.TRUE
    pattern = ir.Pattern(frozenset({builtin(duration.edge, duration.period)}), event.name, whose)
    lasts = ir.Duration() if duration.starts == ir.ZERO else replace(duration, edge="end", dormant=True)
    return ir.Lasting((ir.Trigger(pattern, effect, span=p.span),), lasts, once=True, about=p.text, span=p.span)


@builder
def for_a_while(p: Parse, s: Scope) -> ir.Effect:
    """ "Banish a unit until this leaves play": what it moved goes back then, if it is still where it was put."""
    lets, core = leading_lets(s.effect(p["effects"]) if p.get("effects") else step(p, s))
    acts = find(ir.Act, core)
    is_moving = destinations(core, s) or any(act.routine == MOVE for act in acts)
    is_other = any(TAKEN in act.tags or s.program.routines[act.routine].sort == "action" for act in acts)
    if not is_moving or is_other or not isinstance(core, ir.Batch):
        raise NotMeantError
    duration: ir.Duration = s.build(p["duration"])
    # "Draw 2 cards this turn" does not put them back.
    is_when = p["duration"].tokens[0].text.lower() == "this" or p["duration"].phrase.shown == "for the {period}"
    if is_when or duration.dormant or not (duration.ending or duration.until or duration.period):
        raise NotMeantError
    move, thing, home, there = (ir.Var(s.fresh()) for _ in range(4))
    moves = ir.Filter(ir.Var(results(core)[-1]), move.name, ir.Among(move, ir.All(frozenset({event_id(MOVE)}), True)))
    back = ir.Batch((), (ir.Act(MOVE, (thing, home, ir.NOBODY, TOP), span=p.span),), s.fresh(), span=p.span)
    is_still_there = ir.Compare("=", ir.Count(ir.Combine("without", ir.Field(thing, "#place"), there)), ir.ZERO)
    parts = zip((thing, home, there), ("#subject", "from", "to"), strict=True)
    later = _when_over(duration, ir.If(is_still_there, back, span=p.span), p, s)
    each = sequence([*(ir.Let(var.name, ir.Field(move, role)) for var, role in parts), later])
    whole = sequence([core, ir.ForEach(move.name, moves, each, in_turn=True, span=p.span)])
    # An effect whose ending has already come does not begin.
    is_over = rewrite(duration.until, lambda _: None) if duration.until else _has_left(duration, s)
    return sequence([*lets, ir.If(negate(is_over), whole, span=p.span) if is_over else whole])


def _has_left(duration: ir.Duration, s: Scope) -> ir.Expr | None:
    tests = find(ir.Among, duration.ending.pattern.test) if duration.ending else []
    is_leaving = any(each.items == ir.Const(("#out of play",)) for each in tests)
    is_of_this = is_leaving and any(each.group == ir.THIS for each in tests)
    return ir.Not(ir.Among(ir.THIS, ir.All(s.program.things, False, "thing"))) if is_of_this else None
