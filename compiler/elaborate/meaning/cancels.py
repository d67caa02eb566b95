"""Cancelling what has been paid for, and what text can say of a card's targets and of its resolving."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import CANCELLED, MOVE, RESOLVE, RESOLVED, SURE, TARGET, TARGETS
from ...model.program import PART, Role, Routine, event_id
from ...model.trees import combine, contains, find, sequence
from ..marks import hidden_attribute
from ..references import NounPhrase, actor, candidates, doer, group, noun_phrase, one, thing, union
from ..routes import body_of, destinations, resolving_slots
from ..scope import Mention, NotMeantError, Scope, builder, has_word, mismatch
from .clauses import underlying
from .making import TOP
from .patterns import Sketch, match, match_slot, match_source
from .pronouns import known
from .statics import Bearers, modifier_of


def _answered(s: Scope) -> tuple[Mention, list[Routine]]:
    if (event := s.answering or s.replacing) is None:
        raise NotMeantError
    return event, [s.program.routines[name.removeprefix("#event ")] for name in sorted(event.type)]


def _cancel_event(s: Scope) -> ir.Effect:
    event = _answered(s)[0].value
    assert isinstance(event, ir.Var)
    return ir.Note(event, CANCELLED, ir.ONE) if s.answering else ir.Adjust(event.name, cancel=True)


@builder
def cancel_deed(p: Parse, s: Scope) -> ir.Effect:
    """ "Cancel that push", where a verb stands for its event."""
    doer(p, s)
    verb = p["verb"]
    if verb.phrase.builder != "describe" or verb.parts or _answered(s)[1] != [underlying(verb.arg, s)]:
        raise NotMeantError
    return _cancel_event(s)


def _pending(slots: list[tuple[Routine, Role]], s: Scope) -> ir.Expr:
    """The cards that are on their way to resolving."""
    patterns = ((ir.Pattern(frozenset({verb.name}), s.fresh(), ir.TRUE), role) for verb, role in slots)
    return union([ir.Field(ir.UnderWay(pattern), role.name) for pattern, role in patterns] or [ir.NOBODY])


def _kept_from_play(card: ir.Expr, slots: list[tuple[Routine, Role]], p: Parse, s: Scope) -> list[ir.Standing]:
    """It goes where the verb that plays it leaves cards that do not stay."""
    zones = {name for verb, _ in slots for name in destinations(body_of(verb, s), s)}
    last = [each.zone for verb, _ in slots for each in find(ir.Place, verb.body) if each.zone in zones]
    piles = [name for name in last if not any(zone.active for zone in s.program.zones[name])]
    if not piles:
        return []
    sketch = Sketch(s.fresh(), routines={MOVE})
    sketch.tests += [
        ir.Among(sketch.field("#subject"), card),
        ir.Among(ir.Const(("#into play",)), sketch.field("#tags")),
    ]
    holder = ir.Combine("union", ir.Field(card, "#owner"), ir.Const(("the game",)))
    away = ir.Act(MOVE, (card, ir.Place(holder, piles[-1]), ir.NOBODY, TOP), span=p.span)
    instead = sequence([ir.Batch((), (away,), s.fresh(), span=p.span), ir.Adjust(sketch.var, True, instead=True)])
    return [ir.Replacement(sketch.pattern(), instead, span=p.span)]


def _the_card(p: Parse, s: Scope, slots: list[tuple[Routine, Role]]) -> tuple[ir.Expr, str | None]:
    """The card to be cancelled, and the label if only that is."""
    words = p.get("things") or p["possessive"]
    phrase = noun_phrase(words, s, s.words.zoned | (PART if p.get("things") else frozenset()))
    if phrase.type != PART:
        # Only a card that picks its targets beforehand has yet to resolve by then.
        is_aiming = any(m.settled and m.type == {event_id(TARGET)} for m in s.mentions)
        is_aiming = is_aiming and any(contains(body_of(verb, s), ir.Aim) for verb, _ in slots)
        is_in_reach = phrase.known and (s.answering or s.replacing or phrase.known.picked or is_aiming)
        if not (is_in_reach or phrase.description):
            raise mismatch(p, f"'{words.text}' is not about to resolve here.", "Start with 'When ... plays a card,'.")
        pool = ir.Combine("without", _pending(slots, s), ir.THIS if s.this else ir.NOBODY)
        return one(phrase, s, pool).value, None
    parts = phrase.known.value if phrase.known else phrase.description.base if phrase.description else None
    if not isinstance(parts, ir.Parts) or (parts.label and not s.words.templates[parts.label].runs):
        raise mismatch(p, f"'{words.text}' is not text that is resolved.", "Have a verb resolve it, by its label.")
    return parts.items, parts.label


@builder
def cancel(p: Parse, s: Scope) -> ir.Effect:
    """ "It" is the card if what has just been paid for is to resolve one, and otherwise the event."""
    doer(p, s)
    slots, words = resolving_slots(s), (p.get("things") or p["possessive"]).inner()
    if (event := s.answering or s.replacing) and not p.arg:
        noun = words["noun"].arg if words.get("noun") else None
        has_card = any(event_id(verb.name) in event.type for verb, _ in slots)
        if (noun and noun.type == event.type) or (words.phrase.builder == "pronoun" and not has_card):
            return _cancel_event(s)
    if not slots and not any(part.phrase.category == "place" for part in p.walk()):
        raise mismatch(p, "No verb of this game resolves a card that it is given.", "Add 'Resolve the card' to one.")
    items, label = _the_card(p, s, slots)
    card, sure = ir.Var(s.fresh()), hidden_attribute(SURE, "status", p.span, s)

    def resolving(name: str) -> Sketch:
        sketch = Sketch(s.fresh(), routines={name})
        sketch.tests.append(ir.Among(sketch.field("#subject"), card))
        return sketch

    def stopped(duration: ir.Duration) -> ir.Effect:
        if label:
            done = ir.Trigger(resolving(RESOLVED).pattern(), ir.Dispel(ir.Var("#effect")), span=p.span)
            blank = ir.Blank(card, frozenset({label}), False, span=p.span)
            return ir.Lasting((blank,), replace(duration, ending=done), about=p.text, span=p.span)
        sketch = resolving(RESOLVE)
        prevented = sequence([ir.Adjust(sketch.var, cancel=True, span=p.span), ir.Note(card, CANCELLED, ir.ONE)])
        text: list[ir.Standing] = [ir.Replacement(sketch.pattern(), prevented, span=p.span)]
        text += _kept_from_play(card, slots, p, s) if duration.until and not p.arg else []
        return ir.Lasting(tuple(text), duration, once=not duration.until, about=p.text, span=p.span)

    # A card whose verb has not begun, or is over and has left it waiting, is cancelled for whenever it next resolves.
    effect = stopped(ir.Duration())
    if slots:
        for_now = stopped(ir.Duration(until=ir.Not(ir.Among(card, _pending(slots, s)))))
        effect = ir.If(ir.Among(card, _pending(slots, s)), for_now, effect, span=p.span)
    return ir.ForEach(card.name, items, ir.If(ir.Not(ir.Attribute(card, sure.name)), effect), in_turn=True)


@builder
def sure_to_resolve(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    sure = hidden_attribute(SURE, "status", p.span, s)
    change = modifier_of(p, s, replace(bearers, in_play=bearers.anywhere), sure, "=", ir.ONE)
    return [replace(change, anywhere=bearers.anywhere == ir.THIS)]


@builder
def deed_resolve(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(RESOLVE if sketch.mood else RESOLVED)
    if p.get("things") is None and not p.phrase.gap:
        match(sketch, sketch.field("#subject"), sketch.subject, s.words.zoned or s.program.things, s)
        return
    match_source(sketch, sketch.subject, s)
    match_slot(p, sketch, "things", sketch.field("#subject"), s.program.things, s)


@builder
def targets_of(p: Parse, s: Scope) -> NounPhrase:
    card = thing(p.get("possessive") or p["things"], s, s.program.things)
    several = any(token.text.lower() == "targets" for token in p.tokens)
    return known(p, Mention(ir.Noted(card, TARGETS), s.program.things, p.text, several))


@builder
def targets_gone(p: Parse, s: Scope) -> ir.Expr:
    """A card with no targets has lost none."""
    card = thing(p["possessive"], s, s.program.things)
    astray = ir.Field(card, "#astray")
    some = ir.Compare(">=", astray, ir.ONE)
    return (
        some
        if has_word(p, "any")
        else combine("and", (some, ir.Compare("=", astray, ir.Count(ir.Noted(card, TARGETS)))))
    )


@builder
def aim(p: Parse, s: Scope) -> ir.Effect:
    who = doer(p, s)
    if ("target",) in s.words.nouns or not s.words.lexicon.is_plural(p.tokens[-1]):
        raise NotMeantError
    return ir.Aim(group(p["possessive"], s, s.program.things).value, who.value if who else ir.NOBODY)


@builder
def is_aimed_at(p: Parse, s: Scope) -> ir.Expr:
    """ "A spell that targets a unit"."""
    targets, each = ir.Noted(actor(p, s, s.words.zoned).value, TARGETS), ir.Var(s.fresh())
    wanted = candidates(noun_phrase(p["things"], s, s.program.things), s, anywhere=True)
    return ir.Quantified("some", targets, each.name, ir.Among(each, wanted))
