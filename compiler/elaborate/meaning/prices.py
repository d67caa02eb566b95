"""What things cost: "costing up to 4", "costs 1 less", "the next spell you play costs 0"."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal, cast

from ....dsl.diagnostics import TextError
from ...declare.prices import part_of
from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.builtins import SPENT
from ...model.program import GAME_ITEM, Attribute, Routine, Type
from ...model.trees import combine, find, names_needed, renamed, rewrite, sequence, substitute, walk
from ...model.typesets import any_of
from ..parts import Amended
from ..references import Comparison, Description, actor, antecedent, candidates, noun_phrase, one, thing, you
from ..scope import Mention, NotMeantError, Scope, builder, has_word, mismatch
from .amounts import arithmetic_of, unit_holders, unit_value
from .clauses import step, underlying
from .durations import make_lasting
from .patterns import Sketch
from .statics import Bearers, lasting_verb, modifier_of, text_about


def _purchases(s: Scope, types: Type) -> Iterator[tuple[Routine, str, ir.Act, str]]:
    """Each action whose cost reads a number of such a thing: with the slot, the payment and the number."""
    for routine in s.program.routines.values():
        if routine.block and routine.sort == "action":
            s.words.need(routine.block)
            slots: dict[ir.Expr, str] = {
                ir.Var(role.name): role.name for role in routine.roles[1:] if role.type & types
            }
            payments = find(ir.Payment, routine.opening)
            for act in (each for each in find(ir.Act, *payments) if s.program.routines[each.routine].op != "gain"):
                # Which counters of a family pay is worked out beforehand, from the same number.
                is_shared = "#share" in act.tags
                read = [
                    x
                    for x in find(ir.Attribute, *(find(ir.Share, *payments) if is_shared else [act]))
                    if x.name[0] != "#"
                ]
                yield from ((routine, slots[each.items], act, each.name) for each in read if each.items in slots)


def _prices(s: Scope, types: Type, unit: Unit | None) -> list[Attribute]:
    """The numbers of such things that an action's cost reads, or else the one called "cost" or "price"."""
    paid = [(s.program.routines[act.routine], name) for _, _, act, name in _purchases(s, types)]
    names = {name for payment, name in paid if unit is None or payment in unit.routines}
    named = (word.attribute for key in ("cost", "price") if not paid and (word := s.words.units.get((key,))))
    found = [*(s.program.attributes.get(name) for name in sorted(names)), *named]
    return [each for each in found if each and each.sort == "number" and each.holders & types]


def _price(p: Parse, s: Scope, types: Type, word: str) -> str:
    unit = next((part["unit"] for part in (p, *p.parts.values()) if part.get("unit")), None)
    prices = _prices(s, types, s.build(unit) if unit else None)
    if len(prices) != 1:
        message = f"It is not clear which number of '{word}' is its cost."
        raise mismatch(p, message, "Name the number, or give an action a 'cost:' that reads one number.")
    return prices[0].name


def _purchase(verb: Parse, s: Scope, types: Type) -> tuple[Routine, str, bool]:
    """The action that a verb names, its slot for what is paid for, and whether no other action pays that cost."""
    if verb.phrase.builder != "describe" or verb.parts:
        raise NotMeantError
    action = underlying(verb.arg, s)
    slots = {routine: slot for routine, slot, _, _ in _purchases(s, types)}
    if action.sort != "action" or (slots and action not in slots):
        raise mismatch(verb, f"'{verb.text}' is not an action that pays this cost.", "Leave the verb out.")
    return action, slots.get(action, ""), len(slots) < 2


def _being_paid_for(items: ir.Expr, pattern: ir.Pattern, slot: str, s: Scope) -> ir.Expr:
    """A cost is one number, so it is changed for one action or one player only while they take that action."""
    each = ir.Var(s.fresh())
    return ir.Filter(items, each.name, ir.Among(each, ir.Field(ir.UnderWay(pattern, or_tried=True), slot)))


@builder
def costs(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    attribute = s.program.attributes[_price(p, s, bearers.type, bearers.word)]
    items = bearers.anywhere
    if p.get("verb"):
        action, slot, is_only = _purchase(p["verb"], s, bearers.type)
        if not is_only:
            items = _being_paid_for(items, ir.Pattern(frozenset({action.name}), s.fresh(), ir.TRUE), slot, s)
    if _is_paid_for(bearers.in_play, s):
        raise mismatch(p, "By now, the cost has been paid.", "Write 'Play ..., paying N less'.")
    with s.drafting("plain"):
        amount = s.value(p["amount"])
        amount = arithmetic_of("*", amount, s.value(p["each"])) if p.get("each") else amount
    change = modifier_of(p, s, replace(bearers, in_play=items), attribute, p.arg, amount)
    return [replace(change, anywhere=bearers.anywhere == ir.THIS)]


@builder
def floored(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    inner = p["static"].inner()
    if inner.phrase.builder not in ("costs", "modifier") or inner.arg != "-":
        raise NotMeantError
    if p["floor"].get("unit") and inner.get("unit") and p["floor"]["unit"].arg is not inner["unit"].arg:
        raise NotMeantError
    return [replace(each, floor=p["floor"]["numeral"].arg) for each in s.build(inner, bearers)]


@builder
def lasting_floored(p: Parse, s: Scope) -> ir.Effect:
    """ "Cost 1 less this turn, but not less than 1"."""
    text = p["statics"]
    whole = replace(text, phrase=replace(text.phrase, builder="floored"), parts={"static": text, "floor": p["floor"]})
    return lasting_verb(replace(p, parts={"statics": whole, "duration": p["duration"]}), s)


def _other(p: Parse, s: Scope, want: Type, member: Mention) -> ir.Expr:
    """What the member is compared with. If the words leave that out, it is the thing just spoken of."""
    with s.setting(mentions=[m for m in s.mentions if m.value != member.value], subject=None, anywhere=False):
        phrase = noun_phrase(p["things"], s, want) if p.get("things") else None
        if phrase is None:
            if s.said_this and s.this and s.this.type & want and not any(m.type & want for m in s.mentions):
                return s.this.value
            earlier = antecedent(p, s, want, singular=True)
            if (other := s.members.get(earlier.value, earlier).value) == member.value:
                # Several are compared with each other, and none with itself.
                raise NotMeantError
            return other
        if phrase.bound not in ("known", "the") or (phrase.known and s.is_plural(phrase.known)):
            raise mismatch(p, f"'{phrase.parse.text}' is not one thing to compare with.", "Choose it first.")
        return candidates(phrase, s)


def _exists(other: ir.Expr) -> ir.Expr:
    """Nothing compares with a thing that there was none of."""
    return ir.TRUE if other == ir.THIS else ir.Compare(">=", ir.Count(other), ir.ONE)


def _against(p: Parse, s: Scope, member: Mention, name: str, op: str, offset: ir.Expr | None = None) -> ir.Expr:
    other = _other(p, s, s.program.attributes[name].holders, member)
    value: ir.Expr = ir.Attribute(other, name)
    value = ir.Arithmetic(cast(Literal["+", "-"], p.arg), value, offset) if offset else value
    return combine("and", (_exists(other), ir.Compare(cast(Comparison, op), ir.Attribute(member.value, name), value)))


@builder
def price(p: Parse, s: Scope, member: Mention, name: str, op: Comparison) -> ir.Expr:
    with s.drafting("plain"), s.setting(mentions=list(s.mentions)):
        amount = s.value(p["amount"])
    if p.arg:
        return _against(p, s, member, name, op, amount)
    return ir.Compare(op, ir.Attribute(member.value, name), amount)


@builder
def pricing(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    name = _price(p, s, member.type, member.word)
    if p.get("price") is None:
        return _against(p, s, member, name, p.arg)
    ends = [(p["low"], ">=")] if p.get("low") else []
    return combine("and", (s.value(end, member, name, op) for end, op in (*ends, (p["price"], p.arg))))


@builder
def priced(p: Parse, s: Scope, description: Description) -> None:
    if not description.type <= s.program.things:
        raise NotMeantError
    member = description.member
    description.tests.append(cheaper(p, s, member) if p.arg else s.value(p["pricing"], member))


@builder
def cheaper(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    return _against(p, s, member, _price(p, s, member.type, member.word), p.arg)


def _priced(s: Scope) -> Type | None:
    return any_of(each.holders for each in _prices(s, s.program.things, None)) or None


@builder
def has_price(p: Parse, s: Scope) -> ir.Expr:
    return s.value(p["pricing"], actor(p, s, _priced(s)))


@builder
def its_price(p: Parse, s: Scope) -> ir.Expr:
    """ "Per coin it costs"."""
    holder = one(noun_phrase(p["things"], s, _priced(s)), s)
    return ir.Attribute(holder.value, _price(p, s, holder.type, holder.word))


@builder
def has_the_same(p: Parse, s: Scope) -> ir.Expr:
    holders = unit_holders(s.build(p["unit"]))
    member = actor(p, s, holders)
    other = _other(p, s, holders, member)
    values = (unit_value(p["unit"], s, each) for each in (member, replace(member, value=other)))
    return combine("and", (_exists(other), ir.Compare("=", *values)))


@builder
def with_value(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    """ "A 2-cost card"."""
    if p.text.partition("-")[0].endswith(" "):
        raise NotMeantError
    return ir.Compare("=", unit_value(p["unit"], s, member), ir.Const(p["numeral"].arg))


def _until_used(p: Parse, s: Scope, paid_in: str = "") -> tuple[list[ir.Standing], ir.Pattern]:
    """For "the next X you play costs less": the change to each X that it could be, and the event that uses it."""
    if not any(part.phrase.builder == "costs" for part in p["statics"].walk()) or p["statics"].get("statics"):
        raise NotMeantError
    description: Description = s.build(p["described"])
    who = noun_phrase(p["things"], s)
    is_the = who.bound == "the" and who.description is not None and not who.description.plural
    if description.how or not (is_the or (who.known and not s.is_plural(who.known))):
        raise NotMeantError
    user, items, each = candidates(who, s), description.items(anywhere=True), ir.Var(s.fresh())
    # Their own, or nobody's.
    is_theirs = ir.Among(ir.Field(each, "#controller"), ir.Combine("union", user, each))
    usable: ir.Expr = ir.Filter(items, each.name, is_theirs)
    sketch = Sketch(s.fresh(), Mention(user, who.type), Mention(items, description.type))
    if p.get("verb"):
        with s.setting(subject=None, mentions=list(s.mentions)):
            s.build(p["verb"], sketch)
    else:
        ways = {(routine.name, slot) for routine, slot, _, _ in _purchases(s, description.type)}
        if len(ways) != 1:
            raise mismatch(p, "It is not clear which action uses this up.", "Write 'The next ... you play'.")
        action, slot = ways.pop()
        sketch.routines.add(action)
        sketch.tests += [ir.Among(sketch.field("#subject"), user), ir.Among(sketch.field(slot), items)]
    if paid_in:
        own = Sketch(s.fresh(), routines=sketch.routines)
        own.tests.append(ir.Among(own.field("#subject"), user))
        usable = _being_paid_for(description.items(anywhere=True), own.pattern(), paid_in, s)
    bearers = Bearers(usable, usable, s.fresh(), description.type, description.word)
    return text_about(bearers, s, p["statics"]), sketch.pattern()


def _slot_among_several(p: Parse, s: Scope) -> str:
    """Where other actions pay the same cost, the slot of the one that is named: only that is cheaper."""
    if p.get("verb"):
        with suppress(TextError):
            _, slot, is_only = _purchase(p["verb"], s, s.fork().build(p["described"]).type)
            return "" if is_only else slot
    return ""


@builder
def next_one(p: Parse, s: Scope) -> ir.Effect:
    with s.setting(lasting=True):
        text, pattern = _until_used(p, s, _slot_among_several(p, s))
    duration: ir.Duration = s.build(p["duration"]) if p.get("duration") else ir.Duration()
    if duration.ending:
        raise NotMeantError
    ending = ir.Trigger(pattern, ir.Dispel(ir.Var("#effect")), span=p.span)
    return make_lasting(p, s, sequence(text), replace(duration, ending=ending))


@builder
def first_one(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    text, pattern = _until_used(p, s, _slot_among_several(p, s))
    unused = ir.Compare("=", ir.Count(ir.History(pattern, p["period"].arg)), ir.ZERO)
    return [ir.While(unused, tuple(text), span=p.span)], None


@builder
def every_one(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "Spells you play cost 1 less"."""
    description: Description = s.fork().build(p["described"])
    if description.plural == bool(p.arg) or not any(part.phrase.builder == "costs" for part in p["statics"].walk()):
        raise NotMeantError
    action, slot, is_only = _purchase(p["verb"], s, description.type)
    is_shared = not s.lasting and _is_from_a_shared_zone(action)
    if is_shared and not slot:
        raise mismatch(p, "This would change the cost for every player.", "Write 'During your turn, cards cost ...'.")
    return _until_used(p, s, slot if is_shared or not is_only else "")[0], None


def _is_from_a_shared_zone(action: Routine) -> bool:
    return GAME_ITEM in walk(*(role.pool for role in action.roles))


@builder
def cost_to_you(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "Spells cost you 1 less", by whichever action you pay for them."""
    description: Description = s.build(p["described"])
    ways = {(routine, slot): None for routine, slot, _, _ in _purchases(s, description.type)}
    if not description.plural or not any(_is_from_a_shared_zone(action) for action, _ in ways):
        raise NotMeantError
    text: list[ir.Standing] = []
    for action, slot in ways:
        own = Sketch(s.fresh(), routines={action.name})
        own.tests.append(ir.Among(own.field("#subject"), you(p, s).value))
        items = _being_paid_for(s.build(p["described"]).items(anywhere=True), own.pattern(), slot, s)
        change = replace(p, phrase=replace(p.phrase, builder="costs"))
        text += text_about(Bearers(items, items, s.fresh(), description.type, description.word), s, change)
    return text, None


def is_paid_for_in_common(described: Parse, s: Scope) -> bool:
    return any(_is_from_a_shared_zone(action) for action, *_ in _purchases(s, s.fork().build(described).type))


@builder
def has_another_name(p: Parse, s: Scope) -> ir.Expr:
    member = actor(p, s, s.program.things)
    other = _other(p, s, member.type, member)
    return ir.Not(ir.Among(ir.Field(member.value, "#type"), ir.Field(other, "#type")))


def _is_action(batch: ir.Batch, s: Scope) -> bool:
    return any(s.program.routines[act.routine].sort == "action" for act in batch.acts)


def _is_paid_for(card: ir.Expr, s: Scope) -> bool:
    """Whether the sentence before has just taken an action with it."""
    return any(card in each.acts[0].args[1:] for each in find(ir.Batch, s.previous) if _is_action(each, s))


@builder
def discounted(p: Parse, s: Scope) -> ir.Effect:
    """ "Play a unit, paying 2 less": the cost is lower for that one action, and while it is tried."""
    effect, discount = step(p, s) if p.get("clause") else s.previous, p["discount"]
    batches = [each for each in find(ir.Batch, effect) if _is_action(each, s)]
    if effect is None or not batches or any(each != batches[0] or each.acts[1:] for each in batches):
        raise NotMeantError
    batch, routine = batches[0], s.program.routines[batches[0].acts[0].routine]
    slots = {slot for each, slot, _, _ in _purchases(s, s.program.things) if each is routine}
    if len(slots) != 1:
        hint = "Give the action a 'cost:' that reads one number."
        raise mismatch(discount, f"'{routine.name}' has no cost to change.", hint)
    at = routine.index(slots.pop())
    card, name = batch.acts[0].args[at], _price(discount, s, routine.roles[at].type, routine.roles[at].name)
    if p.get("reference") and candidates(noun_phrase(p["reference"], s, routine.roles[at].type), s) != card:
        raise NotMeantError
    with s.drafting("plain"):
        amount = s.value(discount["amount"])
    amount = ir.Arithmetic("-", ir.ZERO, amount) if discount.arg == "-" else amount
    change = ir.Modifier(card, s.fresh(), name, "+", amount, floor=0 if discount.arg == "-" else None, span=p.span)
    event = ir.Var(s.fresh())
    paid = ir.Pattern(frozenset({routine.name}), event.name, ir.Among(ir.Field(event, routine.roles[at].name), card))
    ending = ir.Trigger(paid, ir.Dispel(ir.Var("#effect")), span=p.span)
    lowered = ir.Lasting((change,), ir.Duration(ending=ending), about=p.text, span=p.span)

    def tried() -> ir.Effect:
        """Lasting text is known by its node, so each use has one of its own."""
        return rewrite(sequence([lowered, batch]), lambda node: None)

    def lower(node: ir.Node) -> ir.Node | None:
        if node != batch:
            return None
        # What was picked among the things that can be paid for needs no second test.
        return tried() if batches[1:] else ir.If(ir.Possible(tried()), tried(), span=p.span)

    changed = rewrite(effect, lower)
    return changed if p.get("clause") else Amended(changed)


@builder
def of_the_same_link(p: Parse, s: Scope, description: Description) -> None:
    link: Attribute = p["link"].arg
    if link.plural or not link.holders & description.type:
        raise NotMeantError
    own, other = description.member.value, _other(p, s, link.holders, description.member)
    description.tests.append(ir.Among(ir.Attribute(own, link.name), ir.Attribute(other, link.name)))


@builder
def pay_its_cost(p: Parse, s: Scope) -> ir.Effect:
    """What the one action that has a price would take for it."""
    actions = [each for each in s.program.routines.values() if each.block and each.sort == "action"]
    for block in filter(None, (each.block for each in actions)):
        s.words.need(block)
    purchases = {
        (action, role.name, read.name)
        for action in actions
        for read in find(ir.Attribute, *find(ir.Payment, action.opening))
        for role in action.roles[1:]
        if read.items == ir.Var(role.name) and read.name[0] != "#"
    }
    if len(purchases) != 1:
        raise NotMeantError
    action, slot, name = purchases.pop()
    payment = sequence(each.effect for each in find(ir.Payment, action.opening))
    if names_needed(payment) - {action.roles[0].name, slot}:
        raise NotMeantError
    payer = actor(p, s, action.roles[0].type).value
    card = thing(p.get("possessive") or p["things"], s, action.roles[action.index(slot)].type)

    def as_paid(node: ir.Node) -> ir.Node | None:
        if node == ir.Attribute(ir.Var(slot), name) and has_word(p, "printed"):
            return ir.Printed(ir.Var(slot), name)
        if isinstance(node, ir.Act):
            return replace(node, args=tuple(rewrite(arg, as_paid) for arg in node.args), tags=node.tags | {SPENT})
        return None

    return substitute(rewrite(renamed(payment, s.fresh()), as_paid), {action.roles[0].name: payer, slot: card})


@builder
def price_includes(p: Parse, s: Scope) -> ir.Expr:
    """ "Its cost includes red mana", of a price that is written in symbols."""
    number, counter = (s.build(p[role]).attribute for role in ("unit", "counter"))
    if not (number and counter and number.sort == "number" and counter.sort == "counter"):
        raise NotMeantError
    card, name = thing(p["possessive"], s, number.holders), part_of(number.name, counter.name)
    return ir.Compare(">=", ir.Attribute(card, name), ir.ONE) if name in s.program.attributes else ir.FALSE
