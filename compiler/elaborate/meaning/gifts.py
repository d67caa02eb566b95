"""Numbers and keywords that a thing is given or loses: "give it +2/+2 and Guard", "it costs 1 less", "reset it"."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.builtins import MOVE, builtin
from ...model.program import Attribute
from ...model.staying import never_stays
from ...model.trees import combine, sequence
from ..references import actor, bound_test, doer, fix, hoist, noun_phrase, one, spread, thing
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .changes import attribute_of, gainer
from .clauses import Outcome, finish
from .durations import make_lasting
from .instead import one_duration
from .places import holder_of
from .statics import (
    Bearers,
    fixed_bearers,
    is_for_good,
    modifier_of,
    pair_names,
    subject_bearers,
    text_about,
    unsigned,
    wanted_by,
)

_ADDING = {"also", "additional", "extra", "too", "well"}


def _listed(changes: Parse) -> list[Parse]:
    changes = changes.inner()
    return (
        [each for part in changes.parts.values() for each in _listed(part)]
        if changes.phrase.builder == "statics"
        else [changes]
    )


def _acts(change: Parse, s: Scope, holder: Mention) -> list[ir.Act]:
    """With no duration, a number changes for good, as it does when it is gained or lost."""
    if change.get("each"):
        raise NotMeantError
    if change.phrase.builder == "pair_modifier":
        amounts = zip(pair_names(change, s, holder.type), (change["left"], change["right"]), strict=True)
        return [
            ir.Act(builtin("lose" if side.arg else "gain", name), (holder.value, size))
            for name, side in amounts
            if (size := unsigned(side, s)) != ir.ZERO
        ]
    is_status = change.phrase.builder == "status_modifier"
    unit: Unit = s.build(change["unit"])
    if is_status != bool(unit.attribute and unit.attribute.sort == "status") or change.arg not in ("+", "-", ""):
        raise NotMeantError
    attribute = attribute_of(change, unit, "counter", "number", "status")
    if attribute.members or not attribute.holders & holder.type:
        raise mismatch(change, f"'{holder.word}' has no {attribute.name}.", "Declare it for that kind too.")
    if is_status:
        return [ir.Act(builtin("become", attribute.name), (holder.value,))]
    return [
        ir.Act(
            builtin("gain" if change.arg == "+" else "lose", attribute.name), (holder.value, s.value(change["amount"]))
        )
    ]


def _lasts(p: Parse, s: Scope, text: Parse, whole: Mention, duration: ir.Duration) -> ir.Lasting:
    with s.setting(lasting=True):
        standing = sequence(text_about(fixed_bearers(whole, s, p), s, text))
    return make_lasting(p, s, standing, duration)


def _effects(p: Parse, s: Scope, changes: Parse, whole: Mention, duration: ir.Duration | None) -> list[ir.Effect]:
    """Each keyword is an effect of its own, so that it can be lost alone."""
    parts = _listed(changes)
    grants = [part for part in parts if part.phrase.builder == "grant"]
    others = [part for part in parts if part not in grants]
    effects: list[ir.Effect] = []
    if others and duration:
        with s.setting(lasting=True):
            bearers = fixed_bearers(whole, s, p)
            standing = sequence(text for part in others for text in text_about(bearers, s, part))
        effects.append(make_lasting(p, s, standing, duration))
    elif others:
        with s.drafting("effect") as draft, s.setting(mentions=list(s.mentions)):
            acts = [act for part in others for act in _acts(part, s, spread(whole, s))]
            effects.append(finish(p, s, draft, acts, len(s.mentions)))
    return [*effects, *(_lasts(part, s, part, whole, duration or ir.Duration()) for part in grants)]


def _bestow(p: Parse, s: Scope, changes: Parse, whole: Mention) -> Outcome:
    parts = _listed(changes)
    duration = s.build(p["duration"]) if p.get("duration") else s.kept_duration
    if not duration and s.previous and _ADDING & {token.text.lower() for token in s.said} and one_duration(s.previous):
        message = f"'{p.text}' could be for good, or last as long as what it adds to."
        raise ambiguous(p, message, "Give it a duration, or write 'permanently'.")
    is_resolving = not duration and whole.value == ir.THIS and all(m.word != "the event" for m in s.mentions)
    for keyword in (part["keyword"] for part in parts if is_resolving and part.get("keyword")):
        if getattr(keyword.arg, "runs", False):
            message = f"'{keyword.text}' could be done now, or only the next time that this resolves."
            raise ambiguous(p, message, "For now, write the keyword alone. For later, add 'permanently'.")
    if duration or any(part.phrase.builder == "grant" for part in parts):
        return sequence(_effects(p, s, changes, whole, duration))
    return [act for part in parts for act in _acts(part, s, spread(whole, s))]


def given_at_birth(changes: Parse, s: Scope, made: Mention, is_card: bool) -> list[ir.Effect]:
    """A card is not given what it has printed already."""
    if any(part.phrase.builder not in ("grant", "status_modifier") for part in _listed(changes)):
        raise NotMeantError
    effects = _effects(changes, s, changes, made, None)
    for at, effect in enumerate(effects):
        if is_card and isinstance(effect, ir.Lasting) and isinstance(grant := effect.text[0], ir.Grant):
            if not (labels := grant.parts[0].labels):
                raise mismatch(
                    changes, "That card has text of its own, which this may repeat.", "Leave one of them out."
                )
            effects[at] = ir.If(ir.Compare("=", ir.Count(ir.Parts(made.value, labels[0])), ir.ZERO), effect)
    return effects


@builder
def give(p: Parse, s: Scope) -> Outcome:
    doer(p, s)
    # "Give X 2 more coins" may be from the giver's own.
    if any(has_word(part, "more", "extra", "less", "fewer") for part in _listed(p["changes"])):
        raise NotMeantError
    phrase = noun_phrase(p["things"], s, wanted_by(p["changes"], s) or s.program.things)
    return _bestow(p, s, p["changes"], fix(phrase, s))


def _subject(p: Parse, s: Scope, text: Parse) -> Mention:
    bearers = subject_bearers(p, s, text)
    whole = s.subject.mention if s.subject else None
    return whole or Mention(bearers.in_play, bearers.type, bearers.word)


@builder
def receive(p: Parse, s: Scope) -> Outcome:
    """ "Gain +1/+1", "become Swift". Plain gains of numbers have phrases of their own."""
    sorts = {part.phrase.builder for part in _listed(p["changes"])}
    is_becoming = has_word(p, "become")
    if not sorts & {"pair_modifier", "grant"} or (is_becoming and sorts != {"grant"}) or (p.arg and sorts == {"grant"}):
        raise NotMeantError
    if p.arg and _listed(p["changes"])[0].phrase.builder == "grant":
        raise NotMeantError
    return _bestow(p, s, p["changes"], _subject(p, s, p["changes"]))


def _is_for_this_play(changes: Parse, whole: Mention, s: Scope) -> bool:
    """A card that never stays in play does not take what it "gets" along to the discard pile."""
    if s.kept_duration or not (whole.settled or whole.value == ir.THIS) or not never_stays(whole.type, s.program):
        return False
    units = (s.build(part).attribute for part in changes.walk() if part.phrase.category == "unit")
    return "permanently" not in s.words.keys(s.said) and all(each and each.sort == "number" for each in units)


def _until_it_leaves(p: Parse, whole: Mention, s: Scope) -> ir.Duration:
    """It names the zones, since "until it leaves play" would be over already for a card that is still in hand."""
    move = ir.Var(s.fresh())
    origin = ir.Field(move, "from")
    zones = (name for name, zones in s.program.zones.items() if any(x.active and x.holds & whole.type for x in zones))
    tests = (
        ir.Among(ir.Field(move, "#subject"), whole.value),
        combine("or", (ir.Among(origin, ir.Place(ir.Field(origin, "#holder"), name)) for name in zones)),
        ir.Among(ir.Const(("#elsewhere",)), ir.Field(move, "#tags")),
    )
    leaves = ir.Pattern(frozenset({MOVE}), move.name, combine("and", tests))
    return ir.Duration(ending=ir.Trigger(leaves, ir.Dispel(ir.Var("#effect")), span=p.span))


def _is_one_more(change: Parse, s: Scope) -> bool:
    """ "Get 1 extra coin" is a gain, which may add to another."""
    is_extra = change.phrase.builder == "modifier" and has_word(change, "more", "extra") and not change.get("each")
    return is_extra and getattr(s.build(change["unit"]).attribute, "sort", "") == "counter"


@builder
def for_good(p: Parse, s: Scope) -> Outcome:
    """Standing text in a place where text runs: "It costs 1 less"."""
    text = p["statics"].inner()
    subject = s.subject.parse if s.subject else None
    if s.lasting or any(part.phrase.builder in ("adjusted", "gained", "holds") for part in text.walk()):
        raise NotMeantError
    if not is_for_good(subject, p["statics"], s) or _is_one_more(text, s):
        raise NotMeantError
    is_also = not (s.running or s.previous) and "also" in s.words.keys(s.said)
    if is_also and subject and subject.inner().phrase.builder == "pronoun" and any(x.text for x in s.abilities[-1:]):
        raise ambiguous(p, f"'{p.text}' could hold only when the text before it does.", "Join the two with 'and'.")
    whole = _subject(p, s, text)
    if text.phrase.builder == "blank":
        labels = s.build(text["labels"]) if text.get("labels") else frozenset()
        if text.arg and labels:
            raise NotMeantError
        bearers = fixed_bearers(whole, s, p)
        lost = ir.Blank(bearers.anywhere, labels, bool(text.arg), spares_gifts=True, span=p.span)
        return sequence([ir.Strip(bearers.anywhere, labels, span=p.span), make_lasting(p, s, lost, ir.Duration())])
    if text.phrase.category in ("change", "changes"):
        if _is_for_this_play(text, whole, s):
            whole = whole if isinstance(whole.value, ir.Var) else hoist(whole, s)
            return sequence(_effects(p, s, text, whole, _until_it_leaves(p, whole, s)))
        return _bestow(p, s, text, whole)
    if not s.kept_duration and s.previous and one_duration(s.previous) and "permanently" not in s.words.keys(s.said):
        message = f"'{p.text}' could be for good, or last as long as the sentence before."
        raise ambiguous(p, message, "Give it a duration, or write 'permanently'.")
    return _lasts(p, s, text, whole, s.kept_duration or ir.Duration())


@builder
def set_for_a_time(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    text = replace(p, phrase=replace(p.phrase, builder="modifier", arg="="))
    phrase = noun_phrase(p.get("possessive") or p["things"], s, wanted_by(text, s))
    return _lasts(p, s, text, fix(phrase, s), s.build(p["duration"]))


def _numbers(p: Parse, s: Scope) -> tuple[list[Attribute], ir.Expr]:
    doer(p, s)
    units: list[Unit] = s.build(p["units"]) if p.get("units") else [s.build(p["unit"])]
    if any(has_word(part, "or") for part in p.walk() if part.phrase.category == "units"):
        raise NotMeantError
    attributes = [attribute_of(p, unit) for unit in units]
    holders = attributes[0].holders
    for attribute in attributes:
        holders &= attribute.holders
        if attribute.members or not holders:
            raise mismatch(p, f"Nothing has '{attribute.name}' as one number beside the others.", "Say each apart.")
    return attributes, holder_of(p, s, holders, attributes[0].name)


@builder
def double_several(p: Parse, s: Scope) -> list[ir.Act]:
    attributes, holder = _numbers(p, s)
    return [ir.Act(builtin("gain", each.name), (holder, ir.Attribute(holder, each.name))) for each in attributes]


@builder
def set_several(p: Parse, s: Scope) -> list[ir.Act]:
    attributes, holder = _numbers(p, s)
    value = s.value(p["amount"])
    return [ir.Act(builtin("set", each.name), (holder, value)) for each in attributes]


@builder
def swap_numbers(p: Parse, s: Scope) -> list[ir.Act]:
    attributes, holder = _numbers(p, s)
    if len(attributes) != 2:
        raise NotMeantError
    pairs = zip(attributes, reversed(attributes), strict=True)
    return [ir.Act(builtin("set", this.name), (holder, ir.Attribute(holder, that.name))) for this, that in pairs]


@builder
def swap_with(p: Parse, s: Scope) -> list[ir.Act]:
    attribute = attribute_of(p["unit"], s.build(p["unit"]))
    first = gainer(p, s, attribute, is_doubtful=True).value
    second = thing(p["things"], s, attribute.holders)
    # Neither changes unless there are two.
    both = ir.Filter(first, s.fresh(), ir.Compare(">=", ir.Count(second), ir.ONE))
    pairs = ((both, second), (second, first))
    return [ir.Act(builtin("set", attribute.name), (this, ir.Attribute(that, attribute.name))) for this, that in pairs]


@builder
def reset(p: Parse, s: Scope) -> Outcome:
    if p.get("things") is None:
        attributes, holder = _numbers(p, s)
        return [ir.Act(builtin("set", each.name), (holder, ir.Printed(holder, each.name))) for each in attributes]
    doer(p, s)
    whole = fix(noun_phrase(p["things"], s, s.program.things), s)
    items, result, batches = s.members.get(whole.value, whole).value, s.fresh(), []
    for name, attribute in s.program.attributes.items():
        member = ir.Var(s.fresh())
        if attribute.sort == "status":
            test: ir.Expr = ir.Attribute(member, name)
            act = ir.Act(builtin("stop", name), (member,), span=p.span)
        else:
            test = ir.Among(member, ir.All(attribute.holders, True))
            act = ir.Act(builtin("set", name), (member, ir.Printed(member, name)), span=p.span)
        is_own = act.routine in s.program.routines and attribute.sort != "link"
        if is_own and not attribute.members and attribute.holders & whole.type:
            bind = ir.Bind(member.name, ir.Filter(items, member.name, test), each=True)
            batches.append(ir.Batch((bind,), (act,), result, span=p.span))
    return sequence(
        [ir.Strip(items, None, span=p.span), *([ir.Together(tuple(batches), span=p.span)] if batches else [])]
    )


@builder
def strip_effects(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    whole = fix(noun_phrase(p["things"], s, s.program.things), s)
    return ir.Strip(s.members.get(whole.value, whole).value, None)


def _printed(p: Parse, s: Scope) -> Attribute:
    return attribute_of(p["unit"], s.build(p["unit"]))


@builder
def printed(p: Parse, s: Scope) -> ir.Expr:
    attribute = _printed(p, s)
    holder = one(noun_phrase(p.get("possessive") or p["things"], s, attribute.holders), s)
    return ir.Printed(holder.value, attribute.name)


@builder
def has_printed(p: Parse, s: Scope) -> ir.Expr:
    attribute = _printed(p, s)
    return s.value(p["comparison"], ir.Printed(actor(p, s, attribute.holders).value, attribute.name))


@builder
def has_standing_text(p: Parse, s: Scope) -> ir.Expr:
    return ir.Compare(">=", ir.Printed(actor(p, s, s.program.things).value, ir.STANDING), ir.ONE)


@builder
def has_printed_count(p: Parse, s: Scope) -> ir.Expr:
    attribute, (bound, amount) = _printed(p, s), s.build(p["count"])
    have = ir.Printed(actor(p, s, attribute.holders).value, attribute.name)
    return bound_test(p, s, bound, have, s.value(amount) if amount else None)


@builder
def rescaled_for_a_time(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    text = replace(p, phrase=replace(p.phrase, builder="modifier"))
    whole = fix(noun_phrase(p.get("possessive") or p["things"], s, wanted_by(text, s)), s)
    text = text if p.get("amount") else replace(p, phrase=replace(p.phrase, builder="rescaled"))
    return _lasts(p, s, text, whole, s.build(p["duration"]))


@builder
def rescaled(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    """It is the number as it is now that is doubled or halved, as it is with no duration."""
    attribute = attribute_of(p["unit"], s.build(p["unit"]), "number")
    change: ir.Expr = ir.Attribute(bearers.member.value, attribute.name)
    if p.arg == "/":
        half: ir.Expr = ir.Arithmetic("/", change, ir.Const(2), span=p.span)
        if p.get("rounding") is None:
            raise mismatch(
                p, f"'{p.text}' does not say which way to round.", "Add ', rounded up,' or ', rounded down,'."
            )
        change = ir.Arithmetic("-", ir.Rounded(half, s.build(p["rounding"])), change)
    return [modifier_of(p, s, bearers, attribute, "+", change)]
