"""Things that stand in a row, on one side or the other: "adjacent", "next to it", "take control of"."""

from __future__ import annotations

from dataclasses import replace

from ...core.points import SIDE
from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import MOVE, TAKEN, builtin
from ...model.typesets import any_of
from ..members import guard
from ..references import Description, NounPhrase, actor, candidates, fix, noun_phrase, one, spread
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .making import TOP, make, wanted_new
from .places import is_each_place
from .space import here, in_rows, on_grid, steps_away

EACH_OTHER = Mention(ir.NOBODY, frozenset())


def _check_row(p: Parse, s: Scope, member: Mention) -> None:
    if not member.type & in_rows(s):
        hint = "Declare the zone that holds them in play as 'ordered' and 'active'."
        raise mismatch(p, f"'{member.word}' is never in a row, so nothing is next to it.", hint)


@builder
def adjacent(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    """Next to the thing of that kind just picked, or else to this."""
    if s.mover is EACH_OTHER:
        raise NotMeantError
    earlier = [m for m in s.mentions if m.type & member.type and m.value != member.value and not m.possessor]
    this = s.this if s.this and s.this.type & member.type else None
    if earlier and this and not (earlier[-1].picked and earlier[-1].sentence == s.sentence):
        message = f"'{p.text}' could mean next to this, or next to '{earlier[-1].word}'."
        raise ambiguous(p, message, "Write 'next to this' or 'next to it'.")
    origin = earlier[-1] if earlier else this
    origin = origin or (here(p, s, member) if on_grid(member.type, s) else None)
    if origin is None:
        raise mismatch(p, f"Nothing has been mentioned for '{member.word}' to be next to.", "Write 'next to ...'.")
    return next_to(p, s, member, s.members.get(origin.value, origin).value)


def next_to(p: Parse, s: Scope, member: Mention, value: ir.Expr) -> ir.Expr:
    if on_grid(member.type, s):
        return ir.Compare("=", steps_away(member.value, value, s), ir.ONE)
    _check_row(p, s, member)
    return ir.Among(member.value, ir.Field(value, "#neighbours"))


@builder
def beside(p: Parse, s: Scope, description: Description) -> None:
    if on_grid(description.type, s) or on_grid(noun_phrase(p["things"], s.fork()).type, s):
        raise NotMeantError
    _check_row(p, s, description.member)
    with s.setting(anywhere=False, subject=None):
        others = candidates(noun_phrase(p["things"], s, in_rows(s)), s)
    description.tests.append(ir.Among(description.member.value, ir.Field(others, "#neighbours")))


@builder
def neighbours(p: Parse, s: Scope) -> NounPhrase:
    phrase = noun_phrase(p["possessive"], s, in_rows(s) or None)
    if not s.words.lexicon.is_plural(p.tokens[-1]) or not in_rows(s):
        raise NotMeantError
    rows = [zone for zones in s.program.zones.values() for zone in zones if zone.ordered and zone.active]
    types = any_of(zone.holds for zone in rows if zone.holds & phrase.type)
    base = ir.Field(candidates(phrase, s), "#neighbours")
    return NounPhrase(p, "all", Description(types, p.text, s.fresh(), plural=True, base=base))


def place_in_play(p: Parse, s: Scope, holder: Mention, whole: Mention) -> ir.Place:
    """The holder's active zone for such things. One that is just for them comes before one for any card."""
    zones = [zone for zones in s.program.zones.values() for zone in zones if zone.active and zone.holders & holder.type]
    zones = [zone for zone in zones if zone.holds & whole.type]
    names = {zone.name for zone in zones if not any(whole.type <= other.holds < zone.holds for other in zones)}
    if len(names) != 1:
        message = f"It is not clear into which of its active zones '{holder.word}' takes '{whole.word}'."
        raise mismatch(p, message, "Name the zone, or declare the phrase with 'to'.")
    return ir.Place(holder.value, names.pop())


@builder
def put_in_play(p: Parse, s: Scope) -> list[ir.Act]:
    """It comes in on the side of whoever puts it there. One that returns may be meant for its owner."""
    holder = actor(p, s)
    is_made = any(part.phrase.builder in ("copy_of", "with_numbers") for part in p["things"].walk())
    new = wanted_new(p["things"], s, s.words.zoned) if is_made else None
    phrase = new or noun_phrase(p["things"], s, s.words.zoned)
    if not new and any(part.description and part.description.base is None for part in phrase.parts or (phrase,)):
        raise mismatch(p["things"], f"'{p['things'].text}' does not say where it comes from.", "Add 'from ZONE'.")
    places = (part for part in p["things"].walk() if part.phrase.category == "place")
    if any(map(is_each_place, places)) and not p.get("possessive"):
        raise ambiguous(p, f"'{p.text}' does not say on whose side.", "Write 'Each player puts ...'.")
    whole = make(new, s) if new else one(phrase, s)
    if p.get("possessive"):
        holder = one(noun_phrase(p["possessive"], s, s.program.things), s)
    place = place_in_play(p, s, holder, whole)
    if not (new or p.get("possessive")) and (has_word(p, "return") or (phrase.known and not _is_own(phrase.known))):
        owner = ir.Field(whole.value, "#owner", span=p.span)
        holders = ir.All(any_of(zone.holders for zone in s.program.zones[place.zone]), True)
        side = ir.Cases(((ir.Among(owner, holders), owner), (ir.TRUE, holder.value)))
        place = replace(place, holders=ir.Either(SIDE.name, (holder.value, side), span=p.span))
    statuses = s.build(p["adjectives"]) if p.get("adjectives") else ()
    if not all(so for _, so in statuses):
        raise NotMeantError
    marked = (ir.Act(builtin("become", status.name), (whole.value,)) for status, _ in statuses)
    return [ir.Act(MOVE, (whole.value, place, ir.NOBODY, TOP)), *marked]


@builder
def exchange_control(p: Parse, s: Scope) -> list[ir.Act]:
    """Each of two things goes to the other's side. Nothing happens unless there are two."""
    actor(p, s)
    phrase = noun_phrase(p["things"], s, s.words.zoned)
    is_several = phrase.known is not None and s.is_plural(phrase.known)
    if not is_several and phrase.amount != ir.Const(2) and (phrase.bound, len(phrase.parts)) != ("and", 2):
        raise NotMeantError
    pair = fix(phrase, s)
    each = spread(pair, s)
    s.draft.binds.append(guard(ir.Compare("=", ir.Count(pair.value), ir.Const(2)), s))
    side = ir.Field(ir.Combine("without", pair.value, each.value), "#controller")
    place = place_in_play(p, s, replace(actor(p, s), value=side), pair)
    return [ir.Act(MOVE, (each.value, place, ir.NOBODY, TOP), frozenset({TAKEN}))]


def _is_own(picked: Mention) -> bool:
    """As after "search your deck for a unit"."""
    return isinstance(picked.pool, ir.Contents) and getattr(picked.pool.places, "holders", None) == ir.YOU


@builder
def take_control(p: Parse, s: Scope) -> list[ir.Act]:
    taker = actor(p, s)
    whole = fix(noun_phrase(p["things"], s, s.words.zoned), s)
    taken = spread(whole, s).value
    act = ir.Act(MOVE, (taken, place_in_play(p, s, taker, whole), ir.NOBODY, TOP), frozenset({TAKEN}))
    duration: ir.Duration | None = s.build(p["duration"]) if p.get("duration") else None
    if duration and duration.dormant:
        raise mismatch(
            p["duration"], "Control is taken now, and cannot wait.", "Write 'until ...', or 'At the start of ...'."
        )
    return [replace(act, duration=None if duration == ir.Duration() else duration)]
