"""Where a thing is taken from, and whose it is, when the words leave that to the reader."""

from __future__ import annotations

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import MOVE, caused_by
from ...model.program import Attribute
from ..references import Description, candidates, noun_phrase, one
from ..routes import moves_things
from ..scope import NotMeantError, Scope, builder
from .clauses import underlying
from .patterns import Sketch, match, match_place, match_source
from .places import held_in


@builder
def moved_by(p: Parse, s: Scope) -> Sketch:
    """ "You discard a card from your hand". An event keeps no zone, but the move that it makes does."""
    verb, place, doer = p["verb"], p["place"], p.get("things")
    if verb.phrase.builder != "describe" or verb.parts:
        raise NotMeantError
    event, owner = underlying(verb.arg, s), place.get("possessive")
    # A card that stays has been played once it has come from there.
    is_own = s.stays and (p["object"].inner().phrase.builder == "this" or p["object"].text == s.block.name)
    if (event.sort != "event" and not is_own) or not moves_things(event, s):
        raise NotMeantError
    sketch = Sketch(s.fresh(), routines={MOVE}, may_be_batch=s.hears_batches)
    sketch.tests.append(ir.Among(ir.Const((caused_by(event.name),)), sketch.field("#tags")))
    if doer and owner:
        # The move does not record who made it, so it must be from their own zone.
        if owner.inner().phrase.builder != ("you" if doer.inner().phrase.builder == "you" else "pronoun"):
            raise NotMeantError
        match(sketch, ir.Field(sketch.field("from"), "#holder"), doer, s.program.things, s)
    else:
        match_source(sketch, doer, s)
    match_place(sketch, "from", place, s)
    match(sketch, sketch.field("#subject"), p["object"], held_in(place, s), s)
    match_source(sketch, p.get("by"), s)
    s.mention(sketch.event, p)
    return sketch


@builder
def whose_it_is(p: Parse, s: Scope, description: Description) -> None:
    """ "A charm from a unit" is attached to it, and "a unit from a player" is theirs. "A card" could be in a hand."""
    is_any_card = description.type >= s.words.zoned or description.how or description.base is not None
    if s.draft.mode != "effect" or is_any_card or not description.type <= s.words.zoned:
        raise NotMeantError
    phrase, member = noun_phrase(p["things"], s), description.member.value
    if phrase.parse.inner().phrase.builder == "contents" or (phrase.known and s.is_plural(phrase.known)):
        raise NotMeantError
    links = [each for each in s.words.joinings if phrase.type <= each.target & s.words.zoned]
    if phrase.type & s.words.zoned and len(links) != 1:
        raise NotMeantError
    is_picked = phrase.bound in ("a", "all") and not (phrase.description and phrase.description.plural)
    holders = one(phrase, s).value if is_picked else candidates(phrase, s)
    description.base = description.every(False)
    description.tests.append(
        ir.Among(ir.Attribute(member, links[0].name) if links else ir.Field(member, "#controller"), holders)
    )


@builder
def host_of(p: Parse, s: Scope, description: Description) -> None:
    """ "The unit that this is attached to"."""
    link: Attribute = p["joined"].arg
    if description.base is not None or not description.type & link.target:
        raise NotMeantError
    description.base = ir.Attribute(candidates(noun_phrase(p["things"], s, link.holders), s), link.name)
    description.earlier = True
