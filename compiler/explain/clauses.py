"""Read back one clause, and the naming of what it picks and does."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from ...dsl.words import listed, with_article
from ..model import ir
from ..model.builtins import CREATE, WORD, builtin
from ..model.program import FACES, GAME_ITEM, NUMBER, SQUARE
from ..model.trees import combine
from .amounts import dice_rolled
from .folds import MOVES, Lawful, Transform
from .idioms import divided, in_any_mix, in_one_phrase, share_in
from .things import describe, each_of, picked
from .views import is_direction
from .words import Name, Reader, Step, is_generated, joined, tight, under, wording


@wording(ir.Sequence)
def _sequence(node: ir.Sequence, r: Reader) -> list[Step]:
    return r.steps(*node.effects)


@wording(Transform)
def _transform(node: Transform, r: Reader) -> list[Step]:
    return [Step(f"{r.tight(node.new)} takes the place of {r.tight(node.old)}")]


@wording(ir.Let)
def _let(node: ir.Let | ir.Bind, r: Reader) -> list[Step]:
    value, var = node.value, ir.Var(node.var)
    types, plural = r.type_of(value), r.is_plural(value)
    if var == ir.YOU or isinstance(value, ir.Share):
        # The trigger around it, or the clause after it, says this.
        r.names |= {} if var == ir.YOU else {var: Name("", types, value=value)}
        return []
    if isinstance(value, ir.Roll):
        if var in r.names:
            return [Step("reroll the roll")]
        r.names[var] = Name("that roll", FACES)
        is_named = r.style.names and r.uses[node.var] and r.introduce(var, FACES)
        return [Step(joined(f"roll {dice_rolled(value, r)}", (is_named or "").replace("call it", "call that")))]
    if not is_generated(node.var) or types == NUMBER or var in r.names or value == ir.NOBODY:
        words = r.say(value)
        if var not in r.names:
            _give_name(var, r.sorts.type_of(var), r.sorts.is_plural(var), r)
        if isinstance(value, ir.ChosenNumber) and isinstance(value.chooser, ir.InSecret):
            choice = r.player(value.chooser, "choose", f"a number from {r.tight(value.low)} to {r.tight(value.high)}")
            return [Step(choice), Step(f"let {r.names[var].text} be that number")]
        return [Step(f"let {r.names[var].text} be {words}")]
    match value:
        case ir.Pick(_, how) if is_direction(value, r):
            r.names[var] = Name("that direction", WORD)
            return [Step(joined(r.player(value.chooser, "choose", "a direction"), "at random" * (how == "random")))]
        case ir.Pick(ir.Const(options)):
            return [Step(r.player(value.chooser, "choose", "between " + listed(f'"{each}"' for each in options)))]
        case ir.Pick(ir.Catalogue() as cards):
            return [Step(r.player(value.chooser, "name", with_article(describe(cards, r).words(r))))]
        case ir.Pick(ir.Var() as loose, "the") if r.names.get(loose, Name("")).is_pronoun and not r.is_plural(loose):
            r.names[var] = Name("", types, value=loose)
            return []
        case ir.Pick(_, "choice") if not value.promised:
            verb, words = r.player(value.chooser, "choose"), picked(value, r)
        case ir.Pick(_, "random"):
            verb, words = "choose", f"{picked(value, r)} at random"
        case _:
            verb, words = "consider", r.say(value)
    note = r.introduce(var, types, plural)
    return [Step(joined(verb, tight(words) if note else words, note))]


def _give_name(var: ir.Var, types: frozenset[str], plural: bool, r: Reader) -> None:
    if not is_generated(var.name):
        r.names[var] = Name(var.name.upper() if len(var.name) == 1 else f"the {var.name}", types, plural)
    elif types == NUMBER:
        r.name_number(var)
    else:
        r.must_name.add(var)
        r.introduce(var, types, plural)


@wording(Lawful)
def _lawful(node: Lawful, r: Reader) -> list[Step]:
    return [under("choosing only what makes it possible", r.steps(node.body))]


def _guard(bind: ir.Bind) -> ir.Expr | None:
    return bind.value.test if isinstance(bind.value, ir.Filter) and bind.value.items == GAME_ITEM else None


@wording(ir.Bind)
def _bind(node: ir.Bind, r: Reader) -> list[Step]:
    return _members((node,), (), r)


def _acts(acts: Sequence[ir.Act], r: Reader, note: str) -> list[Step]:
    if not acts:
        return []
    if whole := in_one_phrase(acts, r):
        return [Step(joined(whole, note))]
    said: list[str] = []
    for _, group in groupby(acts, lambda act: share_in(act.args[-1], r) if act.args else None):
        run = [*group]
        said += [mixed] if run[1:] and (mixed := in_any_mix(run, r)) else map(r.say, run)
    last = said.pop()
    return [under("at the same time", map(Step, (*said, joined(last, note))))]


def _members(binds: Sequence[ir.Bind], acts: Sequence[ir.Act], r: Reader, note: str = "") -> list[Step]:
    if not binds:
        return _acts(acts, r, note)
    bind, *rest = binds
    member, is_placing = ir.Var(bind.var), bool(acts) and acts[0].routine == builtin("link", SQUARE)
    if test := _guard(bind):
        if is_placing and acts[1:] and not rest:
            return _acts(acts, r, note)
        return [under(f"if {r.say(test)}", _members(rest, acts, r, note))]
    if not bind.each:
        return [*_let(bind, r), *_members(rest, acts, r, note)]
    if not rest and (words := divided(bind, acts, r)):
        return [Step(joined(words, note))]
    if not rest and is_placing and acts[0].args[1] == member:
        r.names[member] = Name("", r.type_of(bind.value), value=bind.value)
        return _acts(acts, r, note)
    if not rest and acts and not r.style.explicit and r.is_plural(bind.value):
        with r.scope():
            r.names[member] = Name(r.held(each_of(bind.value, r)), r.type_of(bind.value))
            before, words = r.said[member], in_one_phrase(acts, r)
        if words and r.said[member] == before + 1:
            r.mention(bind.value, r.type_of(bind.value))
            return [Step(joined(words, note))]
    head = f"for {going_through(member, bind.value, r)}, all at once"
    inner = _members(rest, acts, r, note)
    r.gathered(each.var for each in rest if not each.each)
    return [under(head, inner)]


def going_through(member: ir.Var, items: ir.Expr, r: Reader) -> str:
    """The words for a group, whose name stands for one of them at a time in what follows."""
    words = each_of(items, r)
    note = r.introduce(member, r.type_of(items))
    return joined(tight(words), note)


def _step_note(result: str, r: Reader) -> str:
    clause = ir.Var(result)
    if not r.uses[result] or not (clause in r.must_name or r.style.names):
        return ""
    return f"(step {r.step_numbers.setdefault(clause, len(r.step_numbers) + 1)})"


@wording(ir.Batch)
def _batch(node: ir.Batch, r: Reader) -> list[Step]:
    said = _members(node.binds, node.acts, r, _step_note(node.result, r))
    r.last_clause = ir.Var(node.result)
    _name_made(node, r)
    return said


def _name_made(batch: ir.Batch, r: Reader) -> None:
    """After "create a token" or "draw a card", a pronoun can mean that thing."""
    if len(batch.acts) != 1 or r.style.names or not r.uses[batch.result]:
        return
    (act,), routine = batch.acts, r.program.routines[batch.acts[0].routine]
    count = act.args[1] if act.routine == CREATE else None if routine.amount is None else act.args[routine.amount]
    tag = "#create" if act.routine == CREATE else "#elsewhere"
    for made in r.made_by.get(ir.Var(batch.result), ()):
        event = ir.Var(made.items.var) if isinstance(made.items, ir.Filter) else ir.NOBODY
        test = combine("and", (ir.Among(event, MOVES), ir.Among(ir.Const((tag,)), ir.Field(event, "#tags"))))
        if count and getattr(made.items, "test", None) == test and made not in r.must_name:
            is_several = count != ir.ONE or bool(batch.binds) or batch.result in r.sorts.gathered
            r.introduce(made, r.type_of(made), is_several or any(map(r.is_plural, act.args[:1])))


@wording(ir.Together)
def _together(node: ir.Together, r: Reader) -> list[Step]:
    return [under("at the same time", r.steps(*node.batches))]
