"""Amounts, and quantities: an amount with the noun that it counts."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from ....dsl.syntax import spell
from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.builtins import MOVE, SHUFFLE
from ...model.program import FACES, GAME, GAME_ITEM, NUMBER, Routine, Type, event_id
from ...model.trees import find, is_random
from ..absence import has_gone, was_never_there
from ..calls import call
from ..references import (
    Description,
    actor,
    antecedent,
    candidates,
    check_not_seen,
    check_placed,
    chooser,
    group,
    name_in_reach,
    noun_phrase,
    one,
    thing,
    you,
)
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .places import holder_of, locate

# The type of what a replacement has just taken off, which only "that much" can mean.
PREVENTED = frozenset({"#prevented"})


@dataclass(frozen=True)
class Quantity:
    """ "2 red tokens", "that much ...", "half their ...". Its amount is read later, after the clause's subject."""

    parse: Parse
    unit: Unit
    bound: str = "bare"
    amount: Parse | None = None
    each: Parse | None = None
    tags: frozenset[str] = frozenset()
    without_tags: frozenset[str] = frozenset()


def unit_holders(unit: Unit) -> Type:
    holders = unit.attribute.holders if unit.attribute else frozenset()
    if unit.definition:
        holders |= unit.definition.roles[0].type
    return holders | {event_id(routine.name) for routine in unit.routines}


def unit_value(p: Parse, s: Scope, holder: Mention) -> ir.Expr:
    unit: Unit = s.build(p)
    if unit.attribute and unit.attribute.sort != "status" and holder.type & unit.attribute.holders:
        return ir.Attribute(holder.value, unit.attribute.name)
    if unit.definition and holder.type & unit.definition.roles[0].type:
        return call(p, s, unit.definition, {unit.definition.roles[0].name: holder.value}, "amount")
    if any(event_id(routine.name) in holder.type for routine in unit.routines):
        return ir.Field(holder.value, "#amount")
    if unit.attribute and unit.attribute.sort == "status":
        raise NotMeantError
    hint = f"Declare '{unit.name}' as a counter or number of that kind."
    raise mismatch(p, f"'{holder.word}' is {s.words.describe(holder.type)}, which has no {unit.name}.", hint)


def arithmetic_of(op: Literal["+", "-", "*"], left: ir.Expr, right: ir.Expr) -> ir.Expr:
    if op == "*" and ir.ONE in (left, right):
        return right if left == ir.ONE else left
    return ir.Arithmetic(op, left, right)


@builder
def numeral(p: Parse, s: Scope) -> ir.Expr:
    return ir.Const(-p["numeral"].arg if p.arg else p["numeral"].arg)


@builder
def literal_number(p: Parse, s: Scope) -> ir.Expr:
    return ir.Const(int(p.arg))


@builder
def arithmetic(p: Parse, s: Scope) -> ir.Expr:
    if p.arg == "-" and re.fullmatch(r"\d+-\d+", p.text):
        raise NotMeantError
    if s.block.sort == "card" and re.fullmatch(r"\d+(/\d+)+", p.text):
        message = f"'{p.text}' could be a fraction, or one number for each of some cases."
        raise mismatch(p, message, "Write 'half' or 'divided by', or give each case a sentence.")
    return ir.Arithmetic(p.arg, s.value(p["left"]), s.value(p["right"]))


@builder
def rounded(p: Parse, s: Scope) -> ir.Expr:
    return ir.Rounded(s.value(p["sum"]), p.arg)


@builder
def bounded(p: Parse, s: Scope) -> ir.Expr:
    amount, limit = s.value(p["amount"]), s.value(p["limit"]["term"])
    if isinstance(amount, ir.Const) and isinstance(limit, ir.Const):
        # A plain number needs no bound, so this one is for something else.
        raise NotMeantError
    return ir.Arithmetic(p["limit"].arg, amount, limit)


def change_by(p: Parse, s: Scope, op: str, have: ir.Expr) -> ir.Expr:
    """The amount in "reduce X by 2, to a minimum of 1", where the bound is on what X comes to."""
    inner = p.inner()
    limit = inner["limit"] if inner.phrase.builder == "bounded" else None
    if limit is None or limit.arg != ("max" if op == "-" else "min"):
        return s.value(p)
    amount, bound = s.value(inner["amount"]), s.value(limit["term"])
    if not isinstance(amount, ir.Const):
        if not has_word(limit, "minimum", "min", "maximum", "max"):
            return ir.Arithmetic(limit.arg, amount, bound)
        if op == "+":
            hint = "For the first, write ', at most N'. For the second, write 'set ... to ... plus ..., at most N'."
            raise ambiguous(p, f"'{limit.text.strip(', ')}' could be for the increase, or for the result.", hint)
    room = ir.Arithmetic("-", *((have, bound) if op == "-" else (bound, have)))
    return ir.Arithmetic("min", amount, ir.Arithmetic("max", ir.ZERO, room))


@builder
def fraction(p: Parse, s: Scope) -> ir.Expr:
    exact = Fraction(p.arg)
    return ir.Const(int(exact) if exact.denominator == 1 else exact)


@builder
def percent(p: Parse, s: Scope) -> ir.Expr:
    return ir.Const(Fraction(p["numeral"].arg) / 100)


@builder
def scaled(p: Parse, s: Scope) -> ir.Expr:
    return ir.Arithmetic("*", s.value(p["fraction"]), s.value(p["sum"]) if p.get("sum") else that_much(p, s))


@builder
def scaled_by(p: Parse, s: Scope) -> ir.Expr:
    return arithmetic_of("*", ir.Const(p["numeral"].arg), s.value(p["each"]))


@builder
def groups_of(p: Parse, s: Scope) -> ir.Expr:
    if p["each"].phrase.builder == "groups_of" or not p["numeral"].arg:
        raise NotMeantError
    return ir.Rounded(ir.Arithmetic("/", s.value(p["each"]), ir.Const(p["numeral"].arg)), "down")


@builder
def beyond(p: Parse, s: Scope) -> ir.Expr:
    spared = ir.Const(int((p.get("numeral") or p["ordinal"]).arg))
    return ir.Arithmetic("max", ir.ZERO, ir.Arithmetic("-", s.value(p["each"]), spared))


@builder
def named_amount(p: Parse, s: Scope) -> ir.Expr:
    mention = name_in_reach(p["name"], s)
    if mention is None or mention.type != NUMBER:
        raise NotMeantError
    return mention.value


@builder
def earlier_number(p: Parse, s: Scope) -> ir.Expr:
    if s.names.get(s.words.lexicon.keys(p.tokens[1:])):
        raise NotMeantError
    want = NUMBER | FACES
    if has_word(p, "it") and s.replacing:
        want |= s.replacing.type & _counted_events(s, None)
    if has_word(p, "it") and not any(mention.type & want for mention in s.mentions):
        raise NotMeantError
    return amount_of(p, s, antecedent(p, s, want), want, "#amount")


def _counted_events(s: Scope, unit: Unit | None) -> Type:
    def counts(routine: Routine) -> bool:
        return routine.amount is not None and (unit is None or routine in unit.routines)

    return frozenset(event_id(routine.name) for routine in s.program.routines.values() if counts(routine))


def amount_of(p: Parse, s: Scope, mention: Mention, want: Type, field: str) -> ir.Expr:
    s.mention(mention, p)
    if mention.type == NUMBER:
        if s.is_plural(mention):
            raise mismatch(p, f"'{p.text}' is different for each of several things.", "Say it within 'For each ...:'.")
        return mention.value
    if mention.type == FACES:
        return ir.Symbols(mention.value, None)
    if mention.settled:
        return ir.Field(mention.value, "#attempted" if mention.attempted else field)
    var = s.fresh()
    # Cards that are shuffled into a pile are counted, and the shuffle is not.
    counted = (mention.type & want) - {event_id(SHUFFLE)} or mention.type & want
    events = ir.Filter(done_by_member(mention, s), var, ir.Among(ir.Var(var), ir.All(counted, True)))
    return ir.Field(events, field) if mention.type & _counted_events(s, None) else ir.Count(events)


def done_by_member(clause: Mention, s: Scope) -> ir.Expr:
    """A clause's events. While its subjects are being gone through again, only the current one's."""
    if clause.pool is None:
        return clause.value
    # "Each player" said twice is the same players.
    said = {m.word.lower() for m in s.mentions if m.value == clause.pool}
    again = (member for member in s.members.values() if member.word.lower() in said)
    if not (current := s.members.get(clause.pool) or next(again, None)):
        return clause.value
    event, member = ir.Var(s.fresh()), current.value
    holders = (ir.Field(ir.Field(event, role), "#holder") for role in ("to", "from"))
    own: tuple[ir.Expr, ...] = tuple(
        ir.Among(each, member) for each in (ir.Field(event, "#subject"), ir.Field(event, "#source"))
    )
    is_move = ir.Among(event, ir.All(frozenset({event_id(MOVE)}), True))
    own += (ir.Logic("and", (is_move, ir.Logic("or", tuple(ir.Among(each, member) for each in holders)))),)
    return ir.Filter(clause.value, event.name, ir.Logic("or", own))


@builder
def that_much(p: Parse, s: Scope) -> ir.Expr:
    if has_word(p, "the") and s.names.get(s.words.lexicon.keys(p.tokens[1:])):
        raise NotMeantError
    unit: Unit | None = s.build(p["unit"]) if p.get("unit") else None
    # "That card" is a card, and no number of them.
    if unit and has_word(p, "that") and s.words.keys(unit.name) in s.words.nouns:
        raise NotMeantError
    want = _counted_events(s, unit) | (frozenset() if unit or p.arg else NUMBER | _numbered_rolls(s))
    if unit is None and not p.arg:
        latest = next((m for m in reversed(s.mentions) if m.type & (want | PREVENTED)), None)
        if latest and latest.type == PREVENTED:
            return latest.value
        # After "Discard any number of cards", it is how many there were.
        want = want.union(
            *(m.type for m in s.mentions if m.plural and all(each.startswith("#event") for each in m.type))
        )
    if not any(mention.type & want for mention in s.mentions):
        # After "Whenever one or more units die", too.
        heard = [m.value for m in s.mentions if m.plural and m.settled and isinstance(m.value, ir.Field)]
        if len(heard) == 1 and unit is None and not p.arg:
            return ir.Count(heard[0])
        raise mismatch(p, f"No amount has been mentioned that '{p.text}' could mean.", "Give the amount itself.")
    earlier = antecedent(p, s, want)
    if has_word(p, "same", "equal") and earlier.plural and earlier.type & _counted_events(s, None):
        message = f"'{p.text}' could be the amount for each in '{earlier.word}', or their total."
        raise ambiguous(p, message, "Give the number, or write 'that much' for the total.")
    return amount_of(p, s, earlier, want, "#attempted" if p.arg else "#amount")


@builder
def the_unit(p: Parse, s: Scope) -> ir.Expr:
    if has_word(p, "the") and name_in_reach(p["unit"], s):
        raise NotMeantError
    unit: Unit = s.build(p["unit"])
    events = frozenset(event_id(routine.name) for routine in unit.routines if routine.sort != "builtin")
    if has_word(p, "the") and any(mention.type & events for mention in s.mentions):
        return amount_of(p, s, antecedent(p, s, events), events, "#amount")
    holders = unit_holders(unit) & (s.program.things | GAME)
    if not holders:
        raise mismatch(
            p, f"No {unit.name} has been mentioned here.", "Say which, as in '... this way' or '... this turn'."
        )
    rivals = [m for m in (s.this, *s.mentions) if m and m.type & holders and (m is s.this or m.sentence == s.sentence)]
    subject = s.subject.mention if s.subject else s.you
    is_own = subject and subject.type & holders and all(m.value == subject.value for m in rivals)
    # "For each coin" is the subject's coins, if nothing else in the sentence has any.
    holder = actor(p, s).value if is_own and p.phrase.category == "countable" else holder_of(p, s, holders, unit.name)
    return unit_value(p["unit"], s, Mention(holder, holders))


@builder
def measured(p: Parse, s: Scope) -> ir.Expr:
    holders = unit_holders(s.build(p["unit"]))
    owner = p.get("possessive") or p["things"]
    if holders & GAME and not holders & s.program.things and owner.inner().phrase.builder == "you":
        return unit_value(p["unit"], s, Mention(GAME_ITEM, GAME))
    # The events of earlier clauses are "that much", and never "its".
    if owner.inner().phrase.builder == "pronoun":
        holders &= s.program.things
        if not holders:
            raise NotMeantError
    with s.setting(anywhere=False):
        return unit_value(p["unit"], s, one(noun_phrase(owner, s, holders), s))


@builder
def position(p: Parse, s: Scope) -> ir.Expr:
    return ir.Field(thing(p["possessive"], s, s.program.things), "#position")


def _count(p: Parse, items: ir.Expr) -> ir.Expr:
    """An option that was bought twice counts twice."""
    head = p.get("described") or p
    while head.get("described"):
        head = head["described"]
    is_bought = any(part.arg == "#bought" for part in head.walk())
    return ir.Field(items, "#bought") if is_bought else ir.Count(items)


def _among_those_handled(p: Parse, s: Scope, counted: Description | None) -> None:
    """After "Discard any number of spells", "per spell" is those. After "3 cards", it may not be."""
    if counted is None or counted.base is not None or counted.tests or s.block.sort != "card" or "play" in p.text:
        return
    for m in s.mentions:
        is_near = m.sentence >= s.sentence - 1 and m.type & counted.type & s.words.zoned and s.is_plural(m)
        is_open = m.word.lower().startswith(("any number", "up to", "all")) and m.type <= counted.type
        if is_near and is_open and has_gone(m, s) and s.words.keys(counted.word)[-1] in s.words.keys(m.word):
            counted.base, counted.earlier = m.value, True
            return
        if is_near and (was_never_there(m, s) or has_gone(m, s)):
            message = f"'{p.text}' could mean those in play, or those among '{m.word}'."
            raise ambiguous(p, message, "Add 'in play', or 'among them'.")


@builder
def count_of(p: Parse, s: Scope) -> ir.Expr:
    if any(part.phrase.builder == "different" for part in p.walk()):
        raise NotMeantError
    with s.setting(mentions=list(s.mentions), anywhere=False):
        if head := p.get("described"):
            description: Description = s.build(head)
            if description.how:
                raise NotMeantError
            check_placed(description)
            check_not_seen(head, s, description)
            _among_those_handled(head, s, description)
            return _count(head, description.items())
        if p["things"].text.lower() == "them" and any(
            s.is_plural(m) and m.type <= s.program.things for m in s.mentions
        ):
            # In "deal 1 to a unit for each of them", that one unit is not what is counted.
            s.mentions[:] = [m for m in s.mentions if s.is_plural(m) or not m.picked]
        phrase = noun_phrase(p["things"], s)
        check_placed(phrase.description)
        check_not_seen(p["things"], s, phrase.description)
        _among_those_handled(p["things"], s, phrase.description)
        return _count(p["things"], group(p["things"], s).value if phrase.amount else candidates(phrase, s))


@builder
def unit(p: Parse, s: Scope) -> Quantity:
    s.last_unit = p
    return Quantity(p, s.build(p["unit"]))


@builder
def another_one(p: Parse, s: Scope, unit: Unit | None = None) -> Quantity:
    """ "Draw another", of whatever the verb counts."""
    if unit is None:
        raise NotMeantError
    return Quantity(p, unit, "a")


def _is_just_counted(s: Scope) -> bool:
    """Whether this sentence has named just one sort of token: "they lose 2 coins and you gain 1"."""
    named = {s.words.lexicon.keys([token]) for token in s.said} & s.words.units.keys() - s.words.nouns.keys()
    return len(named) == 1 and s.last_unit is not None and s.last_unit.tokens[0] in s.said


@builder
def uncounted(p: Parse, s: Scope, unit: Unit | None = None) -> Quantity:
    """ "Draw 2", of whatever the verb counts, and "if it has 3 or more", of the tokens last spoken of."""
    bound, amount = s.build(p["count"])
    goes_on = s.draft.mode == "claim" or (_is_just_counted(s) and not (s.upgrading or s.replacing))
    if unit is None and goes_on and s.last_unit and s.build(s.last_unit["unit"]).attribute:
        counted: Quantity = s.build(s.last_unit)
        p, unit = replace(p, parts={**p.parts, "tagged": s.last_unit}), counted.unit
    elif s.upgrading or s.replacing:
        raise NotMeantError
    if unit is None or amount is None or amount.text.lower() == "it":
        raise NotMeantError
    # "Deal its might to a unit".
    is_measured = bound == "plain" and amount.inner().phrase.builder == "measured" and s.draft.mode == "effect"
    own = amount.inner()["unit"] if is_measured else None
    is_a_number = own and getattr(s.build(own).attribute, "sort", "") == "number" and s.build(own) is not unit
    if amount.tokens[1:] and amount.tokens[-1].text.lower() not in ("many", "much") and not is_a_number:
        raise NotMeantError
    # After "draw 3 cards", "take one" is one of those.
    is_other = s.last_unit is not None and s.build(s.last_unit["unit"]) is not unit
    if amount.text.lower() == "one" and (
        is_other or any(s.is_plural(m) and m.type <= s.words.zoned for m in s.mentions)
    ):
        raise NotMeantError
    return Quantity(p, unit, bound, amount)


@builder
def with_tag(p: Parse, s: Scope) -> Quantity:
    inner: Quantity = s.build(p["tagged"])
    tag = p["tag"].arg
    if tag in inner.tags | inner.without_tags:
        raise NotMeantError
    return replace(inner, without_tags=inner.without_tags | {tag}) if p.arg else replace(inner, tags=inner.tags | {tag})


@builder
def quantity(p: Parse, s: Scope) -> Quantity:
    bound, amount = s.build(p["count"]) if p.get("count") else (p.arg, p.get("amount"))
    if p.get("extra") and (bound not in ("a", "plain") or s.draft.mode != "effect"):
        raise NotMeantError
    tagged: Quantity = s.build(p["tagged"])
    if has_word(p, "choice") and not (tagged.unit.attribute and tagged.unit.attribute.members):
        raise NotMeantError
    return replace(tagged, parse=p, bound=bound, amount=amount)


@builder
def quantity_of(p: Parse, s: Scope) -> Quantity:
    return replace(quantity(p, s), bound="fraction") if p.get("fraction") else quantity(p, s)


@builder
def quantities(p: Parse, s: Scope) -> list[Quantity]:
    others = s.build(p["quantities"]) if p.get("quantities") else []
    if has_word(p, ",") and not has_word(p, "and") and len(others) < 2:
        raise NotMeantError
    return [replace(s.build(p["quantity"]), each=p.get("each")), *others]


@builder
def units(p: Parse, s: Scope) -> list[Unit]:
    return [s.build(p["unit"]), *(s.build(p["units"]) if p.get("units") else [s.build(p["last"])])]


def amount_in(q: Quantity, s: Scope, available: ir.Expr | None = None) -> ir.Expr:
    """How many a quantity asks for in an effect. `available` is how many there are to take, where that has a sense."""
    p = q.parse
    if owner := p.get("possessive"):
        if q.tags or q.without_tags:
            raise NotMeantError
        theirs = unit_value(p["tagged"]["unit"], s, one(noun_phrase(owner, s, unit_holders(q.unit)), s))
        if q.bound == "fraction":
            share = ir.Arithmetic("*", s.value(p["fraction"]), theirs, span=p.span)
            return ir.Rounded(share, s.build(p["rounding"])) if p.get("rounding") else share
        if q.bound != "all" and theirs != available:
            raise mismatch(p, f"'{p.text}' are not the subject's own.", "Write 'move N ... from X to Y'.")
        available = theirs
    amount = s.value(q.amount) if q.amount else ir.ONE
    if more := p.get("extra"):
        amount = arithmetic_of("-" if has_word(p, "minus") else "+", amount, s.value(more, q.unit))
    if q.bound in ("up", "down"):
        cards = Description(s.words.nouns[s.words.keys(q.unit.name)].type, q.unit.name, s.fresh())
        locate(p["place"], s, cards)
        ends = amount, ir.Count(cards.items())
        return ir.Arithmetic("max", ir.ZERO, ir.Arithmetic("-", *(ends if q.bound == "up" else reversed(ends))))
    if q.bound == "same":
        events = _counted_events(s, q.unit) | _counted_events(s, None) & (s.replacing.type if s.replacing else set())
        return amount_of(p, s, antecedent(p, s, events), events, "#amount")
    if q.bound in ("extra", "less") and s.replacing and not s.upgrading:
        s.draft.adjusts = True
        return arithmetic_of("+" if q.bound == "extra" else "-", ir.Field(s.replacing.value, "#amount"), amount)
    if q.each:
        if q.bound not in ("a", "plain"):
            raise NotMeantError
        amount = arithmetic_of("*", amount, s.value(q.each))
    if q.bound in ("extra", "less") and (s.replacing or s.upgrading or q.bound == "less"):
        hint = (
            f"In a replacement write 'increase (or reduce) that {q.unit.name} by N'; otherwise give the whole amount."
        )
        raise mismatch(p, f"'{p.text}' changes another amount, and cannot stand as one.", hint)
    if q.bound in ("a", "plain", "exactly", "extra") or (q.bound == "bare" and s.singly):
        return amount
    if q.bound == "none":
        # "This takes no harm" is standing text.
        if s.block.sort == "card" and not (s.replacing or s.upgrading):
            raise NotMeantError
        return ir.ZERO
    if q.bound == "but" and available is not None:
        return ir.Arithmetic("max", ir.ZERO, ir.Arithmetic("-", available, amount))
    if q.bound == "all" and available is not None:
        return available
    if q.bound == "most":
        limit = amount if available is None else ir.Arithmetic("min", amount, available)
        # "Your opponent loses up to 5" does not let them choose none.
        is_robbed = re.search(r"(?i)(opponent|target player) loses$", spell(s.said[: p.start]))
        who = s.you.value if s.you and is_robbed else chooser(s)
        return ir.ChosenNumber(ir.ZERO, limit, who, f"how much, in '{p.text}'", span=p.span)
    if q.bound in ("any", "least") and available is not None:
        return ir.ChosenNumber(
            amount if q.amount else ir.ZERO, available, chooser(s), f"how much, in '{p.text}'", span=p.span
        )
    raise mismatch(p, f"'{p.text}' does not say how many.", "Give a number, or write 'up to N'.")


@builder
def extra(p: Parse, s: Scope, unit: Unit) -> ir.Expr:
    if p.get("unit") and s.build(p["unit"]) is not unit:
        raise NotMeantError
    if p.get("amount") and (cap := p["amount"].get("limit")) and s.block.sort == "card":
        message = f"'{cap.text.lstrip(', ')}' could limit what is added, or the total."
        raise ambiguous(cap, message, "Write '... equal to (...), at most N' for the total.")
    return s.value(p["amount"]) if p.get("amount") else scaled_by(p, s)


@builder
def likewise(p: Parse, s: Scope) -> ir.Expr:
    """ "Greater than yours"."""
    if s.compared is None:
        raise NotMeantError
    if p.get("owner") is None:
        return unit_value(s.compared, s, you(p, s))
    phrase = replace(noun_phrase(p["owner"], s, unit_holders(s.build(s.compared))), possessor=True)
    return unit_value(s.compared, s, one(phrase, s))


@builder
def elided(p: Parse, s: Scope) -> Quantity:
    """ "Gain 4 instead": the noun is that of what is being replaced or upgraded."""
    names = {act.routine for act in find(ir.Act, s.previous)} if s.upgrading or p.phrase.variant else set()
    if not names and s.replacing:
        names = {each.removeprefix("#event ") for each in s.replacing.type}
    if (
        not names
        and p.arg == "plain"
        and p["amount"].inner().phrase.builder == "that_much"
        and p.tokens[-1].text == "amount"
    ):
        # "Deal that amount to ...", in a trigger.
        events = [m.type for m in s.mentions if m.settled and m.type <= _counted_events(s, None)]
        names = {each.removeprefix("#event ") for each in events[-1]} if events else set()
    routines = [s.program.routines[name] for name in names]
    counted = {routine.roles[routine.amount].unit for routine in routines if routine.amount is not None} - {""}
    if len(counted) != 1 or (p.arg == "plain" and has_word(p["amount"].inner(), "it")):
        raise NotMeantError
    return Quantity(p, s.words.units[s.words.keys(counted.pop())], p.arg, p.get("amount"))


def _numbered_rolls(s: Scope) -> Type:
    rolled = [s.program.dice[m.pool.die] for m in s.mentions if isinstance(m.pool, ir.Roll)]
    return FACES if rolled and all(face[0].lstrip("-").isdigit() for face in rolled[-1].faces) else frozenset()


@builder
def further(p: Parse, s: Scope) -> Quantity:
    """In a ban that starts now, "more coins" are any."""
    if not (s.forbidding and s.lasting):
        raise NotMeantError
    counted: Quantity = s.build(p["tagged"])
    return replace(counted, parse=p)


@builder
def difference(p: Parse, s: Scope) -> ir.Expr:
    left, right = s.value(p["left"]), s.value(p["right"])
    if is_random(left) or is_random(right):
        raise NotMeantError
    return ir.Arithmetic("-", ir.Arithmetic("max", left, right), ir.Arithmetic("min", left, right))
