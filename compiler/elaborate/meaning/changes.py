"""Effects on counters, numbers, statuses and links."""

from __future__ import annotations

from dataclasses import replace

from ....dsl.words import stem
from ...declare.prices import part_of
from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.builtins import ARRIVING, LEAVING, PAID_X, SPENT, builtin
from ...model.program import GAME, GAME_ITEM, NUMBER, Attribute
from ...model.trees import find
from ...model.typesets import any_of
from ..absence import has_this_gone
from ..calls import ready
from ..references import actor, chooser, doer, group, hoist, noun_phrase, one, spread, thing
from ..routes import body_of, destinations
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .amounts import Quantity, amount_in, change_by
from .clauses import check_apart, finish
from .patterns import family
from .places import holder_of


def attribute_of(p: Parse, unit: Unit, *sorts: str) -> Attribute:
    if unit.attribute is None or unit.attribute.sort not in (sorts or ("counter", "number")):
        uses = [routine for routine in unit.routines if routine.block]
        hint = f"Say it as '{uses[0].name}' does." if uses else "Declare it with 'counter' or 'number' under a kind."
        raise mismatch(p, f"'{unit.name}' is not a {' or '.join(sorts or ('counter', 'number'))}.", hint)
    return unit.attribute


def _untagged(q: Quantity) -> Quantity:
    if q.tags or q.without_tags:
        raise NotMeantError
    return q


def _share(p: Parse, s: Scope, op: str, holder: ir.Expr, names: tuple[str, ...], total: ir.Expr) -> ir.Expr:
    """Who gains or loses says which of several counters it is."""
    var = s.fresh()
    held = ir.Cases(tuple((ir.Among(ir.Var(var), ir.Const((name,))), ir.Attribute(holder, name)) for name in names))
    share = ir.Share(ir.Const(names), total, var, held if op == "lose" else None, chooser(s), p.text, span=p.span)
    return hoist(Mention(share, NUMBER), s).value


def share_of(share: ir.Expr, item: ir.Expr, s: Scope) -> ir.Expr:
    var = s.fresh()
    return ir.Count(ir.Filter(share, var, ir.Among(ir.Var(var), item)))


def _acts(p: Parse, s: Scope, op: str, holder: ir.Expr, names: tuple[str, ...], amount: ir.Expr) -> list[ir.Act]:
    if len(names) == 1:
        return [ir.Act(builtin(op, names[0]), (holder, amount))]
    share = _share(p, s, op, holder, names, amount)
    return [ir.Act(builtin(op, name), (holder, share_of(share, ir.Const((name,)), s)), _SHARED) for name in names]


_SORTS = ("counter", "number", "status")
# A counter that got no share of a mix is left out of the batch.
_SHARED = frozenset({"#share"})


def change_acts(p: Parse, s: Scope, op: str, holder: ir.Expr, q: Quantity) -> list[ir.Act]:
    if q.unit.attribute and q.unit.attribute.sort == "status":
        if q.bound != "bare":
            raise NotMeantError
        return [ir.Act(builtin("become" if op == "gain" else "stop", q.unit.attribute.name), (holder,))]
    name = attribute_of(q.parse, _untagged(q).unit).name
    have = ir.Attribute(holder, name)
    amount = amount_in(q, s, have if op == "lose" else None)
    if op == "lose" and amount == have:
        return [ir.Act(builtin(op, each), (holder, ir.Attribute(holder, each))) for each in family(name, s)]
    if op == "lose" and isinstance(amount, ir.Attribute) and part_of(amount.name, "X") in s.program.attributes:
        return _paid_in_symbols(p, s, holder, name, amount)
    return _acts(p, s, op, holder, family(name, s), amount)


def _paid_in_symbols(p: Parse, s: Scope, payer: ir.Expr, name: str, price: ir.Attribute) -> list[ir.Act]:
    """The part of a price that names a counter is paid in that, and the rest in any. A discount comes off the rest."""
    parts = {x: ir.Attribute(price.items, part_of(price.name, x)) for x in s.program.attributes}
    parts = {counter: part for counter, part in parts.items() if part.name in s.program.attributes}
    rest: ir.Expr = price
    for part in parts.values():
        rest = ir.Arithmetic("-", rest, part)
    xs = ir.Attribute(price.items, part_of(price.name, "X"))
    high = ir.Arithmetic("*", ir.Arithmetic("min", xs, ir.ONE), ir.Attribute(payer, name))
    x = hoist(Mention(ir.ChosenNumber(ir.ZERO, high, payer, "X", span=p.span), NUMBER), s).value
    s.draft.making.append(ir.Note(price.items, PAID_X, x))
    rest = ir.Arithmetic("max", ir.ZERO, ir.Arithmetic("+", rest, ir.Arithmetic("*", x, xs)))
    named = [ir.Act(builtin("lose", counter), (payer, part), _SHARED) for counter, part in parts.items()]
    return [*named, *_acts(p, s, "lose", payer, family(name, s), rest)]


def _as_spent(p: Parse, acts: list[ir.Act]) -> list[ir.Act]:
    return [replace(act, tags=act.tags | {SPENT}) for act in acts] if has_word(p, "spend", "pay") else acts


def _has_its_own(this: Mention, attribute: Attribute, s: Scope) -> bool:
    """A number that every card has by default, such as a speed of 0, is not yet this card's own."""
    if not this.type <= attribute.holders:
        return False
    held = [kind for kind in s.program.kinds[min(this.type)].ancestors if s.program.kinds[kind].type >= s.words.zoned]
    default = [slot.base for kind in held if (slot := attribute.slots.get(kind))]
    return not any(attribute.slots[min(this.type)].base is base for base in default if base == ir.ZERO)


def gainer(p: Parse, s: Scope, attribute: Attribute | None, is_doubtful: bool, is_price: bool = False) -> Mention:
    """Who gains a number, or a keyword, when a card does not say: you, or the card itself."""
    holders, this = attribute.holders if attribute else None, s.this
    if s.subject is None and s.upgrading and attribute:
        earlier = {act.args[0] for act in find(ir.Act, s.previous) if act.routine == builtin("gain", attribute.name)}
        if len(earlier) == 1:
            return Mention(earlier.pop(), attribute.holders, "it")
    if (
        s.subject
        or this is None
        or not this.type <= s.words.zoned
        or (attribute and not _has_its_own(this, attribute, s))
    ):
        return actor(p, s, holders)
    owners = any_of(zone.holders for zones in s.program.zones.values() for zone in zones if zone.holds & this.type)
    if holders and owners - GAME and not owners & holders:
        return this
    means = s.words.conventions.settled.get("gain") if attribute is None or attribute.sort == "number" else "you"
    # A price is paid by the player, and a card that has left play has no use for a number.
    means = "you" if is_price or (attribute and means != "you" and has_this_gone(s)) else means
    if means is None and is_doubtful:
        hint = "Write 'This gains' or 'You gain', or declare 'convention: gain means this gains' (or 'you gain')."
        raise ambiguous(p, f"'{p.text}' could be for this card, or for you.", hint)
    return this if means == "this" else actor(p, s, holders)


def _holders(q: Quantity) -> frozenset[str]:
    return attribute_of(q.parse, q.unit, *_SORTS).holders


@builder
def change(p: Parse, s: Scope) -> list[ir.Act]:
    wanted: list[Quantity] = s.build(p["quantities"])
    if has_word(p, "any") and (wanted[1:] or not attribute_of(p, wanted[0].unit).members):
        raise NotMeantError
    if s.kept_duration and all(q.unit.attribute and q.unit.attribute.sort == "number" for q in wanted):
        message = f"'{p.text}' could be for good, or last as long as what it takes the place of."
        raise ambiguous(p, message, "Give it a duration, or write 'permanently'.")
    if wanted[0].bound == "all":
        # "All X and Y" is all of both.
        wanted = [replace(q, bound="all") if q.bound == "bare" else q for q in wanted]
    if wanted[0].parse.get("possessive") is None and p.get("things"):
        doer(p, s)
    target = one(noun_phrase(p["things"], s, _holders(wanted[0])), s) if p.get("things") else None
    acts: list[ir.Act] = []
    for q in wanted:
        if target and not target.type & _holders(q):
            raise mismatch(q.parse, f"'{target.word}' has no {q.unit.name}.", "Declare it for that kind too.")
        attribute, is_price = attribute_of(q.parse, q.unit, *_SORTS), has_word(p, "pay", "spend")
        holder = target or gainer(q.parse, s, attribute, has_word(q.parse, "+"), is_price)
        acts += change_acts(p, s, p.arg, holder.value, q)
    return _as_spent(p, acts)


@builder
def change_either(p: Parse, s: Scope) -> ir.Effect:
    options = []
    wanted: list[Quantity] = [s.build(p["quantity"]), s.build(p["other"])]
    if wanted[1].bound == "bare" and wanted[0].bound == "a":
        wanted[1] = replace(wanted[1], bound="a")
    holders = [actor(q.parse, s, _holders(q)).value for q in wanted]
    for q, holder in zip(wanted, holders, strict=True):
        with s.drafting("effect") as draft:
            acts = _as_spent(p, change_acts(p, s, p.arg, holder, q))
            options.append(finish(q.parse, s, draft, acts, len(s.mentions)))
    check_apart(p, options)
    return ir.Modes(tuple(options), ir.ONE, ir.ONE, chooser(s), tuple(q.parse.text for q in wanted))


@builder
def change_mix(p: Parse, s: Scope) -> list[ir.Act]:
    units: list[Unit] = s.build(p["units"])
    attributes = [attribute_of(p["units"], unit) for unit in units]
    for attribute in attributes:
        holder = actor(p, s, attribute.holders).value
    have: ir.Expr = ir.Attribute(holder, attributes[0].name)
    for attribute in attributes[1:]:
        have = ir.Arithmetic("+", have, ir.Attribute(holder, attribute.name))
    bound, amount = s.build(p["count"])
    total = amount_in(Quantity(p, units[0], bound, amount), s, have if p.arg == "lose" else None)
    names = tuple(name for each in attributes for name in family(each.name, s))
    return _as_spent(p, _acts(p, s, p.arg, holder, names, total))


@builder
def plus(p: Parse, s: Scope) -> list[ir.Act]:
    """ "+2 Coins" gains them. "+2 Cards" is the one event that you can do to that many cards."""
    q = replace(s.build(p["tagged"]), parse=p, bound="plain", amount=p["amount"])
    if q.unit.attribute:
        return change_acts(p, s, "lose" if p.arg else "gain", gainer(p, s, q.unit.attribute, True).value, q)
    fitting = [each for each in q.unit.routines if len(each.roles) == (1 if each.subject is None else 2)]
    if (noun := s.words.nouns.get(s.words.keys(q.unit.name))) and noun.type & s.words.zoned and not p.arg:
        # Cards are drawn. Another verb that counts them will do only if it fills a hand.
        drawing = [each for each in fitting if any(stem(str(word)) == "draw" for word in each.wording)]
        singly = s.words.keys(f"draws a {q.unit.name}")
        for each in () if drawing else s.program.routines.values():
            if len(each.roles) == 1 and s.words.keys(" ".join(map(str, each.wording[1:]))) == singly:
                s.draft.times = amount_in(q, s)
                return [ir.Act(each.name, (actor(p, s, each.roles[0].type).value,))]
        fitting = drawing or [each for each in fitting if "hand" in destinations(body_of(each, s), s)]
    if p.arg or len(fitting) != 1:
        names = " or ".join(f"'{routine.name}'" for routine in fitting)
        raise mismatch(p, f"'{p.text}' does not say what happens to them.", f"Write it out, as in {names or 'a verb'}.")
    routine = fitting[0]
    subject = [] if routine.subject is None else [actor(p, s, routine.roles[routine.subject].type).value]
    return [ir.Act(routine.name, (*subject, amount_in(q, s)), q.tags)]


@builder
def distribute(p: Parse, s: Scope) -> list[ir.Act]:
    q: Quantity = s.build(p["quantity"])
    attribute = attribute_of(q.parse, _untagged(q).unit)
    doer(p, s)
    member, amount = divided(p, s, amount_in(q, s), p["things"], attribute.holders)
    return [replace(act, tags=_SHARED) for act in _acts(p, s, "gain", member, family(attribute.name, s), amount)]


def divided(p: Parse, s: Scope, total: ir.Expr, among: Parse, want: frozenset[str]) -> tuple[ir.Expr, ir.Expr]:
    """Share an amount among things: each that gets any, and how much it gets."""
    phrase = noun_phrase(among, s, want)
    if phrase.bound == "any" and phrase.description and not phrase.description.how:
        items = phrase.description.items()
    else:
        earlier = len(s.mentions)
        items = group(among, s, want).value
        del s.mentions[max(earlier, len(s.mentions) - 1) :]
    share = ir.Share(items, total, s.fresh(), None, chooser(s), p.text, span=p.span)
    shares = hoist(Mention(share, phrase.type), s).value
    receivers = hoist(Mention(ir.Combine("union", shares, ir.NOBODY), phrase.type, among.text, plural=True), s)
    s.mention(receivers, among)
    member = spread(receivers, s).value
    return member, share_of(shares, member, s)


@builder
def transfer(p: Parse, s: Scope) -> list[ir.Act]:
    # "Give it -2 might" changes a number, and hands nothing over.
    if p["quantity"].tokens[0].text == "-":
        raise NotMeantError
    q: Quantity = s.build(p["quantity"])
    attribute = attribute_of(q.parse, _untagged(q).unit)
    doer(p, s)
    owner = p.get("from") or q.parse.get("possessive")
    givers = s.subject.mention if s.subject else s.you
    if (
        owner is None
        and has_word(p, "give")
        and givers
        and not (givers.type - s.words.zoned or givers.type) & attribute.holders
    ):
        if s.kept_duration and attribute.sort == "number":
            raise NotMeantError
        # The giver can have none.
        return change_acts(p, s, "gain", thing(p["to"], s, attribute.holders), q)
    is_to_you = p.get("to") is not None and p["to"].inner().phrase.builder == "you"
    if owner is None and is_to_you and has_word(p, "give") and (givers is None or givers.value == ir.YOU):
        return change_acts(p, s, "gain", thing(p["to"], s, attribute.holders), q)
    if owner is None and not is_to_you and not has_word(p, "move", "transfer", "pass", "pay"):
        message = f"'{p.text}' does not say whether they come from the giver or from the supply."
        raise ambiguous(p, message, f"Write 'N of your {q.unit.name}' for the first, or 'X gains N' for the second.")
    giver = thing(owner, s, attribute.holders) if owner else actor(p, s, attribute.holders).value
    taker = thing(p["to"], s, attribute.holders) if p.get("to") else actor(p, s, attribute.holders).value
    if giver == taker == ir.THIS:
        raise mismatch(p, f"'{p.text}' leaves them where they are.", f"Declare '{attribute.name}' for players too.")
    if giver == taker == ir.YOU:
        raise mismatch(p, f"'{p.text}' moves them from you to you.", "Write 'gain', or say whom they come from.")
    asked = hoist(Mention(amount_in(q, s, ir.Attribute(giver, attribute.name)), NUMBER), s).value
    losses = _as_spent(p, _acts(p, s, "lose", giver, family(attribute.name, s), asked))
    # Tokens move only if there is somewhere to take them from and to, and no more arrive than leave.
    both = ir.Arithmetic("*", ir.Count(giver), ir.Count(taker))
    acts: list[ir.Act] = []
    for name, loss in zip(family(attribute.name, s), losses, strict=True):
        moved: ir.Expr = ir.Arithmetic("min", loss.args[1], ir.Attribute(giver, name))
        # A number with no floor always has that much to give.
        if attribute.sort == "number" and all(slot.low is None for slot in attribute.slots.values()):
            moved = ir.Arithmetic("*", both, loss.args[1])
        acts.append(replace(loss, args=(giver, ir.Arithmetic("*", both, loss.args[1])), tags=loss.tags | {LEAVING}))
        acts.append(ir.Act(builtin("gain", name), (taker, moved), _SHARED | {ARRIVING}))
    return acts


def _own_number(p: Parse, s: Scope) -> tuple[str, ir.Expr]:
    attribute = attribute_of(p["unit"], s.build(p["unit"]))
    if attribute.members:
        raise mismatch(p["unit"], f"'{attribute.name}' is a family of counters.", "Name one of them.")
    if p.phrase.category == "vp":
        doer(p, s)
    if s.replacing and not (p.get("possessive") or p.get("things")) and not attribute.holders & GAME:
        raise NotMeantError
    return attribute.name, holder_of(p, s, attribute.holders, attribute.name)


@builder
def set_to(p: Parse, s: Scope) -> list[ir.Act]:
    name, holder = _own_number(p, s)
    value = ir.Arithmetic("/", ir.Attribute(holder, name), ir.Const(2)) if p.arg else s.value(p["amount"])
    value = ir.Arithmetic("min", ir.Attribute(holder, name), value) if has_word(p, "reduce") else value
    return [
        ir.Act(
            builtin("set", name), (holder, ir.Rounded(value, s.build(p["rounding"])) if p.get("rounding") else value)
        )
    ]


@builder
def rescale(p: Parse, s: Scope) -> list[ir.Act]:
    name, holder = _own_number(p, s)
    have, attribute = ir.Attribute(holder, name), s.program.attributes[name]
    if s.replacing and name in ("cost", "price") and "would" in s.words_before(p):
        # It is what is paid this time that changes, and not the card for good.
        raise NotMeantError
    if p.arg == "*2" and attribute.sort == "counter" and not all(slot.low for slot in attribute.slots.values()):
        return [ir.Act(builtin("set", name), (holder, ir.Arithmetic("*", have, ir.Const(2))))]
    amount = change_by(p["amount"], s, p.arg, have) if p.get("amount") else have
    return [ir.Act(builtin("lose" if p.arg == "-" else "gain", name), (holder, amount))]


@builder
def adjectives(p: Parse, s: Scope) -> list[tuple[Attribute, bool]]:
    """Statuses, each with whether it is meant positively."""
    word = p["adjective"]
    inner = word["adjective"] if word.phrase.builder == "negated" else word
    if inner.phrase.builder not in ("status_word", "defined_adjective"):
        raise NotMeantError
    named, is_so = (inner.arg, True) if inner.phrase.builder == "status_word" else _status_behind(inner, s)
    return [(named, is_so == (inner is word)), *(s.build(p["adjectives"]) if p.get("adjectives") else [])]


def _status_behind(adjective: Parse, s: Scope) -> tuple[Attribute, bool]:
    """One that is defined as a status, or as its absence, is set by setting that."""
    definition = ready(adjective, s, adjective.arg)
    test = definition.value.test if isinstance(definition.value, ir.Not) else definition.value
    if isinstance(test, ir.Attribute) and test.items == ir.Var(definition.roles[0].name):
        return s.program.attributes[test.name], test is definition.value
    raise mismatch(
        adjective, f"'{adjective.text}' is defined by a test, so it cannot be set.", "Declare it as a status."
    )


@builder
def status(p: Parse, s: Scope) -> list[ir.Act]:
    acts = []
    for attribute, positive in s.build(p["adjectives"]):
        op = "become" if positive == (p.arg == "become") else "stop"
        if p.get("duration") and op == "stop":
            raise NotMeantError
        acts.append(ir.Act(builtin(op, attribute.name), (actor(p, s, attribute.holders).value,)))
    duration = s.build(p["duration"]) if p.get("duration") else None
    if duration and duration.dormant:
        raise mismatch(p["duration"], "A status begins now, and cannot wait.", "Write 'is ... during ...' instead.")
    return [replace(act, duration=duration) for act in acts]


@builder
def link_to(p: Parse, s: Scope) -> list[ir.Act]:
    link: Attribute = p["link"].arg
    owner = p.get("possessive")
    if p.phrase.category == "vp":
        doer(p, s)
    if owner is None and not link.holders & GAME:
        raise mismatch(p, f"'{p.text}' does not say whose {link.name}.", f"Write 'your {link.name}', or the like.")
    holder = thing(owner, s, link.holders) if owner else GAME_ITEM
    words = p.get("things")
    targets = _linked(words, link, group(words, s, link.target), s) if words else ir.NOBODY
    return [ir.Act(builtin("link", link.name), (holder, targets))]


def _linked(p: Parse, link: Attribute, target: Mention, s: Scope) -> ir.Expr:
    if s.is_plural(target) and not link.plural:
        raise mismatch(p, f"There is only one {link.name}, and '{target.word}' may be several.", "Pick one.")
    return target.value


@builder
def become_link(p: Parse, s: Scope) -> list[ir.Act]:
    link: Attribute = p["link"].arg
    subject = actor(p, s, link.target)
    if any(bind.each for bind in s.draft.binds) and not p.get("possessive"):
        raise mismatch(p, "Several things cannot each become it at once.", f"Write 'the {link.name} becomes ...'.")
    holder = holder_of(p, s, link.holders, link.name)
    value, now = subject.value, ir.Attribute(holder, link.name)
    if p.arg or link.plural:
        value = ir.Combine("without" if p.arg else "union", now, value)
    return [ir.Act(builtin("link", link.name), (holder, value))]


@builder
def brought_to(p: Parse, s: Scope) -> list[ir.Act]:
    attribute = attribute_of(p["unit"], s.build(p["unit"]))
    if attribute.members or s.subject is None:
        raise NotMeantError
    holder, value = actor(p, s, attribute.holders).value, s.value(p["amount"])
    value = ir.Arithmetic(p.arg, ir.Attribute(holder, attribute.name), value) if p.arg else value
    return [ir.Act(builtin("set", attribute.name), (holder, value))]
