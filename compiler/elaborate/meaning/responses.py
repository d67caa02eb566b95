"""Cards that are played in answer to an event, and what an earlier ability of a card has picked."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.trees import find, sequence
from ...model.typesets import any_of
from ..answers import played_in_answer
from ..parts import standing_text
from ..references import NounPhrase, union
from ..scope import Mention, NotMeantError, Scope, builder
from ..text import body_effect
from .pronouns import known
from .sharing import phrase_of
from .standing import trigger


@builder
def in_answer(p: Parse, s: Scope) -> ir.Effect:
    """ "Play this when ...", with the rest of the line for what it then does."""
    verb = p["verb"]
    if s.this is None or s.running or verb.phrase.builder != "describe" or verb.arg.sort != "action":
        raise NotMeantError
    with s.drafting("plain"):
        place = s.value(p["place"]) if p.get("place") else None
    if p.get("body"):
        text = standing_text(body_effect(p["body"].arg.lines, s), p)
    else:
        cancels = any(token.text.lower() in ("cancel", "negate") for each in s.rest for token in each)
        prevents = any(token.text.lower() in ("prevent", "instead") for each in s.rest for token in each)
        parts = {"happening": p["happening"], "effects": phrase_of(p, "effects", "nothing")}
        with s.setting(beforehand=s.beforehand or cancels or prevents):
            text = standing_text(trigger(replace(p, parts=parts), s), p)
    return sequence(played_in_answer(each, s, p.text, verb.arg, place) for each in text)


@builder
def each_chosen(p: Parse, s: Scope) -> NounPhrase:
    types = p["noun"].arg.type
    picks = {m.value: m.type for m in s.mentions if m.picked and m.type <= types and m.sentence < s.sentence}
    if not picks:
        raise NotMeantError
    return known(p, Mention(union([*picks]), any_of(picks.values()), p.text, plural=True))


@builder
def picked_before(p: Parse, s: Scope) -> NounPhrase:
    """ "The chosen player" and "the banished card", in a later ability than the one that did that."""
    verb, types = p.get("verb"), p["noun"].arg.type
    if s.this is None or (verb and (verb.phrase.builder != "describe" or verb.parts)):
        raise NotMeantError
    lets = [let for let in find(ir.Let, *s.abilities) if let.var[0] == "%" and isinstance(let.value, ir.Pick)]
    if verb:
        used = {arg for act in find(ir.Act, *s.abilities) if act.routine == verb.arg.name for arg in act.args}
        used |= {bind.value for bind in find(ir.Bind, *s.abilities) if ir.Var(bind.var) in used}
        lets = [let for let in lets if ir.Var(let.var) in used]
    else:
        lets = [let for let in lets if getattr(let.value, "how", "") == "choice"]
    kinds = {let: any_of(each.types for each in find(ir.All, let)[:1]) or s.program.things for let in lets}
    fitting = [let for let in lets if kinds[let] & types]
    if len(fitting) != 1:
        raise NotMeantError
    several = s.words.lexicon.is_plural(p.tokens[-1])
    noted = ir.Noted(ir.THIS, fitting[0].var)
    return known(p, Mention(noted, kinds[fitting[0]] & types, p.text, several, picked=True))
