"""A clause on several things, seen one member at a time, so that later words can go on about each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from ...dsl.diagnostics import Span, TextError
from ..model import ir
from ..model.program import FACES, GAME_ITEM
from ..model.trees import find, is_random, leading_lets, names_read, names_set, sequence
from .scope import Mention, NotMeantError, Scope


def kept(mentions: Iterable[Mention]) -> tuple[str, ...]:
    names = (m.value.name for m in mentions if isinstance(m.value, ir.Var) and "#number" not in m.type)
    return tuple(dict.fromkeys(name for name in names if name.startswith("%")))


def guard(test: ir.Expr, s: Scope) -> ir.Bind:
    """A binding that leaves a member of a batch out unless the test holds."""
    var = s.fresh()
    return ir.Bind(var, ir.Filter(GAME_ITEM, var, test), each=True)


def guarded_test(bind: ir.Bind) -> ir.Expr | None:
    return bind.value.test if isinstance(bind.value, ir.Filter) and bind.value.items == GAME_ITEM else None


def unbatched(batch: ir.Batch) -> ir.Effect:
    """The same clause, done for one member at a time."""
    # What one member has picked is still dealt with all at once.
    picked = {ir.Var(bind.var) for bind in batch.binds if not bind.each}
    end = len(batch.binds) - (batch.binds[-1].each and batch.binds[-1].value in picked)
    body: ir.Effect = replace(batch, binds=batch.binds[end:])
    keeps = (batch.result, *(bind.var for bind in batch.binds if not bind.each))
    for bind in reversed(batch.binds[:end]):
        if test := guarded_test(bind):
            body = ir.If(test, body, span=batch.span)
        elif bind.each:
            body = ir.ForEach(bind.var, bind.value, body, keeps=keeps, span=batch.span)
        else:
            body = sequence([ir.Let(bind.var, bind.value, span=batch.span), body])
    return body


def enter_loop(var: str, items: ir.Expr, s: Scope) -> None:
    """Speak of one member of a group again, as the clause that went through it did."""
    group = next((m for m in reversed(s.mentions) if m.value == items), Mention(items, s.program.things))
    s.draft.members[items] = Mention(ir.Var(var), group.type, group.word)


def goes_through_its_own(effect: ir.Effect) -> bool:
    """Whether its only members are things that it has just picked, as with one player's "discards 2 cards"."""
    lets, core = leading_lets(effect)
    groups = [bind.value for bind in core.binds if bind.each] if isinstance(core, ir.Batch) else []
    return len(groups) == 1 and groups[0] in [ir.Var(let.var) for let in lets]


def per_member(effect: ir.Effect, s: Scope, change: Callable[[ir.Effect], ir.Effect]) -> ir.Effect:
    """Apply a change to what the effect does for each member, or to all of it if it has no members."""
    lets, core = leading_lets(effect)
    if isinstance(core, ir.Batch) and core.binds:
        core = unbatched(core)
    if not isinstance(core, ir.ForEach):
        return change(effect)
    start = len(s.mentions)
    with s.drafting("plain"):
        enter_loop(core.var, core.items, s)
        body = change(core.body) if goes_through_its_own(core.body) else per_member(core.body, s, change)
    keeps = dict.fromkeys((*core.keeps, *(name for name in kept(s.mentions[start:]) if name in names_set(body))))
    return sequence([*lets, replace(core, body=body, keeps=tuple(keeps))])


def _member_names(effect: ir.Effect) -> set[str]:
    """The names that stand for something different for each member of a clause."""
    core = leading_lets(effect)[1]
    if isinstance(core, ir.ForEach):
        return names_set(core.body) - {batch.result for batch in find(ir.Batch, core.body)}
    return {bind.var for bind in core.binds if not bind.each} if isinstance(core, ir.Batch) else set()


def continued(first: ir.Effect, s: Scope, build: Callable[[Scope], ir.Effect]) -> ir.Effect | None:
    """ "Each player picks a card and discards it": what follows is done per member if it speaks of what each got."""
    if not (own := _member_names(first)):
        return None
    twin, used = s.fork(), []

    def extend(body: ir.Effect) -> ir.Effect:
        used.append(build(twin))
        return sequence([body, used[0]])

    try:
        joined = per_member(first, twin, extend)
    except NotMeantError:
        return None
    except TextError as error:
        if error.diagnostics[0].code == "ambiguous-text":
            raise
        return None
    if not names_read(used[0]) & own:
        return None
    s.adopt(twin)
    lets, core = leading_lets(joined)
    if isinstance(core, ir.ForEach) and not (core.in_turn or core.rank or core.chooser):
        return sequence([*lets, as_batch((ir.Bind(core.var, core.items, each=True),), core.body, s) or core])
    return joined


def for_each_again(first: ir.Effect, s: Scope, build: Callable[[Scope], ir.Effect]) -> ir.Effect | None:
    """After a clause on each of several things, a sentence about "it" is about each of them."""
    core = leading_lets(first)[1]
    groups = [bind for bind in core.binds if bind.each] if isinstance(core, ir.Batch) else []
    if isinstance(core, ir.ForEach) and isinstance(core.items, ir.Var) and not core.rank:
        groups = [ir.Bind(core.var, core.items, each=True)]
    if len(groups) != 1:
        return None
    twin = s.fork()
    var = twin.fresh()
    try:
        with twin.drafting("plain"):
            enter_loop(var, groups[0].value, twin)
            body = build(twin)
    except (TextError, NotMeantError):
        return None
    if var not in names_read(body):
        return None
    s.adopt(twin)
    if isinstance(core, ir.ForEach):
        return replace(core, var=var, body=body, keeps=(), span=body.span)
    return ir.ForEach(var, groups[0].value, body, span=body.span)


def as_batch(binds: Iterable[ir.Bind], body: ir.Effect, s: Scope) -> ir.Batch | None:
    """A loop around one clause is one batch. With dice it is not: each member then gets a roll of its own."""
    lets, core = leading_lets(body)
    if not isinstance(core, ir.Batch) or is_random(body):
        return None
    if any(s.program.routines[act.routine].sort in ("action", "period") for act in core.acts):
        return None
    return replace(core, binds=(*binds, *(ir.Bind(let.var, let.value, each=False) for let in lets), *core.binds))


def repeated(body: ir.Effect, times: ir.Expr, s: Scope, span: Span) -> ir.Repeat:
    """Afterwards, what the passes rolled, picked and did is spoken of all together."""
    inside = names_set(body)
    made = [at for at, m in enumerate(s.mentions) if isinstance(m.value, ir.Var) and m.value.name in inside]
    for at in made:
        if s.mentions[at].type != FACES:
            s.mentions[at] = replace(s.mentions[at], plural=True)
    return ir.Repeat(body, times, keeps=kept(s.mentions[at] for at in made), span=span)
