"""Reactions that are optional: from play, or by playing their card."""

from __future__ import annotations

from dataclasses import replace

from ...dsl.diagnostics import problem
from ..model import ir
from ..model.builtins import ANSWERING, CANCELLED, FROM_ELSEWHERE
from ..model.program import Program, Routine
from ..model.staying import stays
from ..model.trees import combine, find, sequence, steps, substitute
from .routes import resolving_slots
from .scope import Scope

_Reaction = ir.Trigger | ir.Replacement | ir.Watch


def is_reaction(text: ir.Standing) -> bool:
    if isinstance(text, ir.While):
        return all(map(is_reaction, text.text))
    return isinstance(text, _Reaction) and getattr(text, "stage", "") != "pay"


def _offered(effect: ir.Effect, attempt: ir.Attempt) -> ir.Effect:
    """ "When you buy this" says who "you" is before anyone is asked."""
    first, *rest = steps(effect) or (effect,)
    if isinstance(first, ir.Let) and first.var == "you":
        return sequence([first, _offered(sequence(rest), attempt)])
    match effect:
        case ir.If(ir.Possible(price), ir.Attempt() as bought, None) if bought.effect == price:
            return replace(bought, chooser=attempt.chooser, about=attempt.about)
        case ir.If(test, then, None):
            return ir.If(test, _offered(then, attempt), span=effect.span)
        case ir.Attempt(chooser=ir.YOU):
            return effect
    return replace(attempt, effect=effect, whole=any(each.instead for each in find(ir.Adjust, effect)))


def optional(text: ir.Standing, s: Scope, about: str) -> ir.Standing:
    """On a card that never stays in play, the way to take the option is to play the card."""
    card = s.program.kinds[min(s.this.type)] if s.this and s.block.sort == "card" and len(s.this.type) == 1 else None
    if not is_reaction(text):
        return text
    if card and not any(map(_is_about_itself, find(ir.Pattern, text))) and stays(card, (), s.program, True) is False:
        actions = [verb for verb, role in resolving_slots(s) if verb.sort == "action" and card.id in role.type]
        if len(actions) == 1:
            return played_in_answer(text, s, about, actions[0])
    if isinstance(text, ir.While):
        return replace(text, text=tuple(optional(each, s, about) for each in text.text))
    assert isinstance(text, _Reaction)
    return replace(text, effect=_offered(text.effect, ir.Attempt(ir.NOTHING, ir.YOU, about=about, span=text.span)))


def _is_about_itself(pattern: ir.Pattern) -> bool:
    return any(each.group == ir.THIS and isinstance(each.items, ir.Field) for each in find(ir.Among, pattern.test))


def played_in_answer(
    text: ir.Standing, s: Scope, about: str, action: Routine, place: ir.Expr | None = None
) -> ir.Standing:
    """The card is paid for and played as usual, and then does this, unless it was cancelled."""
    if action.block:
        s.words.need(action.block)
    usual = [substitute(x, {action.roles[0].name: ir.YOU}) for x in find(ir.Place, *(x.pool for x in action.roles[1:]))]
    if not is_reaction(text) or len(action.roles) != 2 or not (place or usual):
        hint = "It needs a trigger, and an action with one slot that says where the card is."
        raise problem("type-mismatch", "This cannot be played in answer to an event.", text.span, hint)
    if isinstance(text, ir.While):
        return replace(text, text=tuple(played_in_answer(each, s, about, action, place) for each in text.text))
    assert isinstance(text, _Reaction)
    span, is_there = text.span, ir.Among(ir.THIS, ir.Contents(place or usual[0]))
    tags = frozenset({FROM_ELSEWHERE} if place and place not in usual else ())
    playing = ir.Batch((), (ir.Act(action.name, (ir.YOU, ir.THIS), tags, span=span),), s.fresh(), span=span)
    done = ir.Note(ir.THIS, ANSWERING, ir.ZERO)
    went_ahead = ir.If(ir.Compare("=", ir.Noted(ir.THIS, CANCELLED, 0), ir.ZERO), text.effect, span=span)
    verb = " ".join(str(word) for word in action.wording[1:2]).removesuffix("s")
    offer = ir.Attempt(playing, ir.YOU, True, sequence([done, went_ahead]), done, f"{verb} this in answer", span=span)
    # A card is still where it was while others answer its playing.
    under_way = ir.UnderWay(ir.Pattern(frozenset({action.name}), s.fresh(), ir.TRUE))
    is_free = combine("and", (is_there, ir.Not(ir.Among(ir.THIS, ir.Field(under_way, action.roles[1].name)))))
    effect = sequence([ir.Note(ir.THIS, CANCELLED, ir.ZERO), ir.Note(ir.THIS, ANSWERING, ir.ONE), offer])
    return ir.While(is_there, (replace(text, effect=ir.If(is_free, effect, span=span)),), span=span)


def only_in_answer(parts: tuple[ir.Part, ...], program: Program) -> tuple[ir.Part, ...]:
    """A card that does nothing but answer cannot be played at any other time."""
    answers = [part for part in parts if any(each.name == ANSWERING for each in find(ir.Note, part))]
    if not answers or any(part.effect != ir.NOTHING for part in parts if not part.labels or part in answers):
        return parts
    act = next(each for each in find(ir.Act, answers[0]) if each.args == (ir.YOU, ir.THIS))
    event = ir.Var("%0")
    is_idle = ir.Compare("=", ir.Noted(ir.THIS, ANSWERING, 0), ir.ZERO)
    test = combine("and", (ir.Among(ir.Field(event, program.routines[act.routine].roles[1].name), ir.THIS), is_idle))
    ban = ir.Permission(ir.Pattern(frozenset({act.routine}), event.name, test, 0), False, span=act.span)
    return tuple(replace(part, text=(*part.text, ban)) if part is answers[0] else part for part in parts)
