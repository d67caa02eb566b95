"""An event as it goes on: who is party to it, what is left over from it, and doing something until it happens."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import MOVE
from ...model.program import GAME, Routine, event_id
from ...model.trees import combine, find, names_read, sequence
from ...model.typesets import any_of
from ..members import per_member
from ..references import Description, NounPhrase, actor, antecedent
from ..routes import bodies, destinations
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, mismatch
from .amounts import Quantity, amount_in, done_by_member
from .clauses import finish, step, underlying
from .followups import instead, results
from .patterns import Filler, Sketch, check_announced
from .pronouns import known
from .routines import argument, slots_in
from .sharing import phrase_of
from .statics import Bearers, text_about


@builder
def party(p: Parse, s: Scope) -> NounPhrase:
    """ "The attacked unit" and "the attacking unit", of the event that a trigger waits for."""
    verb = p["verb"]
    if verb.phrase.builder != "describe" or verb.parts:
        raise NotMeantError
    routine: Routine = verb.arg
    name = verb.phrase.gap or (routine.roles[0].name if routine.subject is not None else "")
    events = [m for m in s.mentions if m.settled and m.type == {event_id(underlying(routine, s).name)}]
    if not name or not events or not isinstance(events[-1].value, ir.Var):
        raise NotMeantError
    value = slots_in(verb, s, routine, Sketch(events[-1].value.name)).get(name)
    types = routine.roles[routine.index(name)].type & p["noun"].arg.type
    if value is None or not types:
        raise NotMeantError
    return known(p, Mention(value, types, p.text, settled=True))


@builder
def other_party(p: Parse, s: Scope) -> NounPhrase:
    """Whom "back" is to: the one in the event that is not this or you, or else its source."""
    events = [m for m in s.mentions if m.settled and m.word == "the event" and len(m.type) == 1]
    if not events:
        raise NotMeantError
    event, routine = events[-1].value, s.program.routines[min(events[-1].type).removeprefix("#event ")]
    others = [role for role in routine.roles[1:] if role.type <= s.program.things]
    if routine.subject is None or others[1:] or not routine.block:
        raise NotMeantError
    subject = ir.Field(event, "#subject")
    value: ir.Expr = ir.Field(event, "#source")
    if others:
        is_own = ir.Among(subject, ir.Combine("union", ir.THIS, ir.YOU))
        value = ir.Cases(((is_own, ir.Field(event, others[0].name)), (ir.TRUE, subject)))
    return known(p, Mention(value, s.program.things, "the other party", settled=True))


def _under_way(verb: Parse, s: Scope, subject: Filler, object_: Filler) -> Sketch:
    if verb.phrase.builder != "describe" or underlying(verb.arg, s).sort not in ("event", "action"):
        raise NotMeantError
    sketch = Sketch(s.fresh(), subject, object_, mood="can")
    with s.setting(subject=None, mentions=list(s.mentions)):
        s.build(verb, sketch)
    return sketch


@builder
def busy(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    """ "Attacking", "being attacked". A trigger runs once the event is over, so this is for text that stands."""
    if s.running and not (s.lasting or s.replacing):
        raise NotMeantError
    sketch = _under_way(p["verb"], s, *((None, subject) if p["verb"].phrase.gap else (subject, None)))
    return ir.Compare(">=", ir.Count(ir.UnderWay(sketch.pattern())), ir.ONE)


@builder
def those_dealt_with(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "Spells you play have ...": from when that begins, and for as long as they are then in play."""
    description: Description = s.build(p["described"])
    if description.plural == bool(p.arg) or description.how or s.lasting:
        raise NotMeantError
    if any(part.phrase.builder in ("costs", "adjusted") for part in p["statics"].walk()):
        raise NotMeantError
    now, before = (_under_way(p["verb"], s, p["things"], description.member).pattern() for _ in range(2))
    is_now, was = (ir.Compare(">=", ir.Count(each), ir.ONE) for each in (ir.UnderWay(now), ir.History(before, "game")))
    stays = combine("and", (ir.Among(description.member.value, ir.All(description.type, False, description.word)), was))
    description.tests.append(combine("or", (is_now, stays)))
    items = description.items(anywhere=True)
    bearers = Bearers(items, items, s.fresh(), description.type, description.word)
    return text_about(bearers, s, p["statics"]), bearers


def _of_sort(events: ir.Expr, types: frozenset[str], s: Scope, *tests: ir.Expr, var: str = "") -> ir.Filter:
    var = var or s.fresh()
    return ir.Filter(events, var, combine("and", (ir.Among(ir.Var(var), ir.All(types, True)), *tests)))


@builder
def until_it_happens(p: Parse, s: Scope) -> ir.Effect:
    """ "Discard cards from the top of your deck until you discard a unit": one at a time, while any is left."""
    with s.setting(singly=True):
        body = step(p, s)
    is_bare = any(part.phrase.builder in ("end_singly", "end_of") or part.arg == "bare" for part in p["clause"].walk())
    if not is_bare or not destinations(body, s) or p["happening"].arg:
        raise NotMeantError

    def repeat_it(once: ir.Effect) -> ir.Effect:
        start = len(s.mentions)
        sketch = Sketch(s.fresh(), p["happening"].get("things"), p["happening"].get("object"), is_tally=True)
        with s.setting(subject=None, wants_thing=True):
            s.build(p["happening"]["verb"], sketch)
        batch = find(ir.Batch, once)[-1]
        if not sketch.routines & {MOVE, *(underlying(s.program.routines[act.routine], s).name for act in batch.acts)}:
            raise NotMeantError
        events, hits, moved = ir.Var(batch.result), ir.Var(s.fresh()), ir.Var(s.fresh())
        latest = _of_sort(events, sketch.event.type, s, *sketch.tests, var=sketch.var)
        found = [m for m in s.mentions[start:] if sketch.var in names_read(m.value) and isinstance(m.value, ir.Field)]
        del s.mentions[start:]
        # Those that were passed over are "the rest", and "it" is the one that was sought.
        everything = next(
            (m for m in reversed(s.mentions) if m.sentence == s.sentence and m.type & s.words.zoned), None
        )
        s.mentions[:] = [replace(m, plural=True, possessor=True) if m is everything else m for m in s.mentions]
        for mention in found[-1:]:
            value = replace(mention.value, items=hits) if isinstance(mention.value, ir.Field) else mention.value
            pool = everything.value if everything else None
            s.mention(replace(mention, value=value, plural=bool(sketch.tally), picked=True, pool=pool), p["happening"])
        tally = [
            ir.Let(hits.name, ir.Combine("union", hits, latest), span=p.span),
            ir.Let(moved.name, ir.Count(_of_sort(events, frozenset({event_id(MOVE)}), s)), span=p.span),
        ]
        with s.setting(reaching=">="):
            enough = sketch.tally(hits) if sketch.tally else ir.Compare(">=", ir.Count(hits), ir.ONE)
        until = combine("or", (enough, ir.Compare("=", moved, ir.ZERO)))
        keeps = (*results(once), *(let.var for let in find(ir.Let, once)))
        loop = ir.Repeat(sequence([once, *tally]), None, until, True, keeps, span=p.span)
        return sequence([ir.Let(hits.name, ir.NOBODY, span=p.span), loop])

    return per_member(body, s, repeat_it) if p["clause"].get("things") else repeat_it(body)


def _soaked_by(routine: Routine, s: Scope) -> str | None:
    """The loss that an event comes to, if its subject loses all of the amount, or else all that it has."""
    assert routine.block and routine.amount is not None
    s.words.need(routine.block)
    subject, amount = ir.Var(routine.roles[0].name), ir.Var(routine.roles[routine.amount].name)
    losses = [act for act in find(ir.Act, routine.body) if s.program.routines[act.routine].op == "lose"]
    if len(losses) != 1 or losses[0].args[0] != subject:
        return None
    attribute = s.program.attributes[s.program.routines[losses[0].routine].topic]
    named = {ir.Var(let.var): let.value for let in find(ir.Let, routine.body)}
    lost, have = (
        next((value for name, value in named.items() if name == losses[0].args[1]), losses[0].args[1]),
        ir.Attribute(subject, attribute.name),
    )
    is_capped = lost in (ir.Arithmetic("min", amount, have), ir.Arithmetic("min", have, amount))
    stops_at_none = (
        lost == amount and attribute.sort == "counter" and all(slot.low == ir.ZERO for slot in attribute.slots.values())
    )
    return losses[0].routine if is_capped or stops_at_none else None


@builder
def excess(p: Parse, s: Scope) -> ir.Expr:
    """How much of the amount just dealt was more than there was to lose."""
    word = p.get("unit") or p.get("tagged")
    unit = s.build(word.get("unit") or word if p.get("tagged") else word) if word else None
    routines = [each for each in s.program.routines.values() if each.sort == "event" and each.amount is not None]
    want = frozenset(event_id(each.name) for each in routines if unit is None or each in unit.routines)
    clauses = [m for m in s.mentions if m.type & want and not m.settled]
    if not clauses:
        raise NotMeantError
    with s.setting(mentions=clauses):
        clause = antecedent(p, s, want)
    routine = s.program.routines[min(clause.type & want).removeprefix("#event ")]
    if (loss := _soaked_by(routine, s)) is None or clause.plural:
        hint = "Work it out with 'Let' before the sentence that deals it."
        raise mismatch(p, f"It is not clear how much of '{clause.word}' is excess.", hint)
    events = done_by_member(clause, s)
    dealt, lost = (
        ir.Field(_of_sort(events, frozenset({event_id(name)}), s), "#amount") for name in (routine.name, loss)
    )
    return ir.Arithmetic("max", ir.ZERO, ir.Arithmetic("-", dealt, lost))


@builder
def excess_quantity(p: Parse, s: Scope) -> Quantity:
    if (word := p.get("tagged") or s.last_unit) is None:
        raise NotMeantError
    counted: Quantity = s.build(word)
    return replace(counted, parse=p, bound="plain", amount=phrase_of(p, "amount", "excess", tagged=word))


@builder
def has_excess(p: Parse, s: Scope) -> ir.Expr:
    return ir.Compare(">=", excess(p, s), ir.ONE)


def _worded(s: Scope, wording: str) -> Routine:
    """The game's phrase that has these words between its slots."""
    wanted = s.words.keys(wording)
    for routine in s.program.routines.values():
        words = " ".join(item for item in routine.wording if isinstance(item, str))
        if routine.block and routine.subject is None and s.words.keys(words) == wanted:
            s.words.need(routine.block)
            return routine
    raise NotMeantError


@builder
def move_harm(p: Parse, s: Scope) -> ir.Effect:
    """ "Move 2 damage from A to B", in a game that heals it from things and deals it to them."""
    q: Quantity = s.build(p["quantity"])
    if q.unit.attribute or q.tags:
        raise NotMeantError
    heal, deal = _worded(s, f"heal {q.unit.name} from"), _worded(s, f"deal {q.unit.name} to")
    with s.drafting("effect") as draft, s.setting(subject=None):
        giver, taker = (argument(p[role], s, routine.roles[1], {}) for role, routine in (("from", heal), ("to", deal)))
        if draft.binds:
            raise NotMeantError
        if q.bound == "all":
            healing = ir.Act(_worded(s, "fully heal").name, (giver,))
        else:
            healing = ir.Act(heal.name, (amount_in(q, s), giver))
        healed = finish(p, s, draft, [healing], len(s.mentions))
    events, amounts = ir.Var(results(healed)[-1]), []
    inner = {act.routine for body in bodies(healing, s) for act in find(ir.Act, body)}
    # Healing may be a gain of one thing, a loss of another, or both.
    for op in ("gain", "lose"):
        types = frozenset(event_id(name) for name in inner if s.program.routines[name].op == op)
        if not types:
            continue
        own = ir.Among(ir.Field(ir.Var(var := s.fresh()), "#subject"), giver)
        amounts.append(ir.Field(_of_sort(events, types, s, own, var=var), "#amount"))
    if not amounts:
        raise NotMeantError
    moved = ir.Var(s.fresh())
    with s.drafting("effect") as draft, s.setting(subject=None):
        dealt = finish(p, s, draft, [ir.Act(deal.name, (moved, taker))], len(s.mentions))
    tally = ir.Let(moved.name, ir.Arithmetic("max", *amounts) if amounts[1:] else amounts[0], span=p.span)
    return sequence([healed, tally, ir.If(ir.Compare(">=", moved, ir.ONE), dealt, span=p.span)])


@builder
def enters_so(p: Parse, s: Scope) -> ir.Effect:
    """ "It enters play stunned": as it does, or at once if it has just done so."""
    subject = s.subject.parse if s.subject else None
    if subject is None or subject.inner().phrase.builder not in ("pronoun", "that") or not s.running:
        raise NotMeantError
    card = actor(p, s, s.words.zoned).value
    name = ir.Var(s.fresh())
    change = replace(
        p,
        phrase=replace(p.phrase, builder="status", arg="become")
        if p.get("adjectives")
        else replace(p.phrase, builder="change", arg="gain"),
    )
    with s.drafting("effect") as draft, s.setting(mentions=list(s.mentions)):
        acts = [replace(act, args=(name, *act.args[1:])) for act in s.build(change)]
        effect = finish(p, s, draft, acts, len(s.mentions))
    sketch = Sketch(s.fresh(), routines={MOVE})
    sketch.tests += [
        ir.Among(sketch.field("#subject"), name),
        ir.Among(ir.Const(("#into play",)), sketch.field("#tags")),
    ]
    later = ir.Lasting(
        (ir.Replacement(sketch.pattern(), effect, span=p.span),), ir.Duration(), (), True, p.text, span=p.span
    )
    is_there = ir.Among(name, ir.All(s.program.things, False, "thing"))
    return sequence([ir.Let(name.name, card, span=p.span), ir.If(is_there, effect, later, span=p.span)])


@builder
def own_doing(p: Parse, s: Scope) -> Sketch:
    """ "After attacking" is said of this, and "after drawing" of you: whichever of them can do it."""
    if s.this is None or s.you is None or p["verb"].phrase.gap:
        raise NotMeantError
    holders = any_of(zone.holders for zones in s.program.zones.values() for zone in zones) - GAME
    is_move = p["verb"].phrase.builder in ("deed_enter", "deed_leave")
    doers = []
    for doer in (s.this,) if is_move else (s.this, replace(s.you, type=holders)):
        with suppress(NotMeantError):
            s.fork().build(p["verb"], Sketch(s.fresh(), doer))
            doers.append(doer)
    if doers[1:]:
        raise ambiguous(p, f"'{p.text}' could be said of this, or of you.", "Say which, as in 'after this ...'.")
    if not doers:
        raise NotMeantError
    sketch = Sketch(s.fresh(), doers[0], mood=p.arg)
    with s.setting(subject=None):
        s.build(p["verb"], sketch)
    check_announced(p, sketch)
    s.mention(sketch.event, p)
    return sketch


@builder
def instead_of(p: Parse, s: Scope) -> ir.Effect:
    """The words after "instead of" only say again what would happen."""
    sketch = Sketch(s.fresh(), mood="would")
    s.fork().build(p["other"], sketch)
    if s.replacing is None or sketch.event.type != s.replacing.type:
        raise NotMeantError
    return instead(p, s)
