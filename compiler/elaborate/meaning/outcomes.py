"""What a clause came to: whether it found what was sought, and how much was excess."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import MOVE
from ...model.program import Routine, event_id
from ...model.trees import combine, find, names_read, sequence
from ..members import per_member
from ..references import antecedent
from ..routes import destinations
from ..scope import NotMeantError, Scope, builder, mismatch
from .amounts import Quantity, done_by_member
from .clauses import step, underlying
from .followups import results
from .patterns import Sketch
from .sharing import phrase_of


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
