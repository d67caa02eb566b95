"""A clause: a subject and a verb phrase, finished as one batch or as a loop."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from ....dsl.words import ends_in_s
from ...core.points import SCATTERING
from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import CREATE, LOOK, REVEAL
from ...model.program import GAME, Routine, Type, event_id
from ...model.trees import (
    contains,
    find,
    is_random,
    leading_lets,
    names_needed,
    names_read,
    names_set,
    negate,
    sequence,
    steps,
    substitute,
)
from ..members import kept, repeated
from ..references import actor, thing
from ..scope import Draft, Mention, NotMeantError, Scope, Subject, ambiguous, builder, has_word, mismatch
from .amounts import arithmetic_of

Outcome = list[ir.Act] | ir.Effect


@dataclass
class Order:
    in_turn: bool = False
    first: ir.Expr | None = None
    rank: Callable[[Mention], ir.Expr] | None = None
    chooser: ir.Expr | None = None
    ties: tuple[Callable[[Mention], ir.Expr], ...] = ()
    way: ir.Way = "turn"

    def put_on(self, loop: ir.ForEach, member: Mention) -> ir.ForEach:
        rank, ties = self.rank(member) if self.rank else None, tuple(each(member) for each in self.ties)
        how = replace(loop, in_turn=self.in_turn, first=self.first, chooser=self.chooser, way=self.way)
        return replace(how, rank=rank, ties=ties)


@builder
def order(p: Parse, s: Scope) -> Order:
    with s.drafting("plain"), s.setting(mentions=list(s.mentions), subject=None):
        who = thing(p["things"], s, s.program.things | GAME) if p.get("things") else None
    if p.arg == "turn":
        return Order(in_turn=True, first=who)
    if p.arg == "choice":
        return Order(chooser=who or (s.you.value if s.you else ir.NOBODY))
    sign = ir.Const(-1 if p.arg == "descending" else 1)
    return Order(rank=lambda member: arithmetic_of("*", sign, s.value(p["measure"], member)))


def underlying(routine: Routine, s: Scope) -> Routine:
    """The event that a procedure is another way to say, or else the routine itself."""
    if routine.block and routine.sort == "procedure":
        s.words.need(routine.block)
    return underlying(s.program.routines[routine.amounts_to.routine], s) if routine.amounts_to else routine


def take_subject(explicit: Parse | None, verb: Parse, s: Scope) -> None:
    """A verb with no subject keeps the one before it, unless it drops that verb's -s and so is a command."""
    inflected = ends_in_s(verb.tokens[0].text)
    is_on_a_piece = s.stays or (s.stays is None and s.running and s.previous is None and not s.expanding)
    s.is_of_this = bool(inflected and is_on_a_piece and (s.is_of_this or not verb.start))
    if explicit:
        s.subject = Subject(explicit, s.draft, inflected=inflected)
    elif s.subject is None or (s.subject.inflected and not inflected):
        s.subject = Subject(None, s.draft, s.implied) if s.implied else None


@builder
def clause(p: Parse, s: Scope) -> Outcome:
    if p.get("things") and p["things"].inner().phrase.builder == "you" and has_word(p, "each", "both", "all"):
        raise NotMeantError
    take_subject(p.get("things"), p["vp"], s)
    outcome: Outcome = s.build(p["vp"])
    if s.subject and s.subject.mention is None:
        actor(p, s)
    return outcome


def check_rounding(p: Parse) -> None:
    """ "Per 3 cards" counts whole threes, so "rounded down" only says it again."""
    if p.get("rounding") and (p["rounding"].arg != "down" or p["each"].phrase.builder != "groups_of"):
        raise NotMeantError


def _check_counted(p: Parse, s: Scope, draft: Draft, types: Type) -> None:
    """ "Destroy a unit for each player" may be so many units, or one of each player's."""
    picks = [let.value.items for let in draft.lets if isinstance(let.value, ir.Pick)]
    picks += [act.args[0] for act in find(ir.Act, *draft.making) if act.routine == CREATE]
    holders = [zone.holders for zones in s.program.zones.values() for zone in zones if zone.active]
    is_owned = any(
        not contains(each, ir.Contents) and not (isinstance(each, ir.All) and not each.types & s.words.zoned)
        for each in picks
    )
    if is_owned and any(types <= each for each in holders):
        message = f"'for each {p['each'].text}' could only count them, or give each its own."
        raise ambiguous(p, message, "Write 'For each ..., ...' and say whose.")


def _taken_afresh(draft: Draft, outcome: Outcome, s: Scope) -> list[ir.Let]:
    """The picks that are made again if the clause is repeated: a card that has been moved is not moved twice."""
    routines = [] if isinstance(outcome, ir.Effect) else [s.program.routines[act.routine] for act in outcome]
    if not any(routine.op == "move" or routine.block for routine in routines):
        return []
    return [let for let in draft.lets if (contains(let, ir.Contents) and contains(let, ir.Pick)) or is_random(let)]


def _is_choice(var: str, value: ir.Expr, times: ir.Expr | None) -> bool:
    return isinstance(value, ir.Pick) and value.how in ("choice", "random") and var not in names_read(times)


def _picked_again(draft: Draft, outcome: Outcome, s: Scope, times: ir.Expr | None) -> list[ir.Let]:
    """In "destroy a unit for each X" it is a unit each time, though whoever does it stays the same."""
    again = _taken_afresh(draft, outcome, s)
    doer = s.subject.mention.value if s.subject and s.subject.mention else None
    for let in draft.lets:
        is_object = _is_choice(let.var, let.value, times) and ir.Var(let.var) != doer
        if is_object or names_read(let.value) & {each.var for each in again}:
            again.append(let)
    return [let for let in draft.lets if let in again]


def _binds_afresh(draft: Draft, afresh: list[ir.Let], times: ir.Expr | None) -> list[ir.Bind]:
    """Take from the draft what each subject picks again, and the loops over all that is picked again."""
    names, taken = {let.var for let in afresh}, list[ir.Bind]()
    for bind in draft.binds:
        is_taken = contains(bind.value, ir.Contents) and contains(bind.value, ir.Pick)
        if (not bind.each and (is_taken or _is_choice(bind.var, bind.value, times))) or names_read(bind.value) & names:
            names.add(bind.var)
            taken.append(bind)
    draft.binds[:] = [bind for bind in draft.binds if bind not in taken]
    return taken


def _afresh_names(draft: Draft, outcome: Outcome, s: Scope) -> set[str]:
    # A clause with an amount is scaled, and not repeated.
    if isinstance(outcome, ir.Effect) or any(_scaled(act, s.program.routines[act.routine], ir.ONE) for act in outcome):
        return set()
    return {let.var for let in _taken_afresh(draft, outcome, s)}


def _limited(p: Parse, s: Scope, outcome: Outcome, times: ir.Expr) -> ir.Expr:
    """At 1 for each, a limit on the count is also a limit on the total."""
    acts = [] if isinstance(outcome, ir.Effect) else outcome
    if not acts or any(
        _scaled(act, s.program.routines[act.routine], ir.ONE) and ir.ONE not in act.args for act in acts
    ):
        message = f"'{p['limit'].text}' could limit how many are counted, or the total."
        raise ambiguous(p["limit"], message, "Write '... equal to N for each ..., at most M' for the total.")
    return ir.Arithmetic(p["limit"].arg, times, s.value(p["limit"]["term"]))


def _only_shows_the_top(draft: Draft, outcome: Outcome) -> bool:
    """Done again, it would show the same card."""
    acts = find(ir.Act, outcome) if isinstance(outcome, ir.Effect) else outcome
    is_end = any(each.how in ("top", "bottom") for each in find(ir.Pick, *draft.lets, *draft.binds))
    return is_end and all(act.routine in (REVEAL, LOOK) for act in acts)


def _is_general(p: Parse) -> bool:
    return (
        (p.phrase.builder, p.arg) == ("determined", "bare") and ends_in_s(p.tokens[-1].text) and not p.get("possessive")
    )


@builder
def step(p: Parse, s: Scope) -> ir.Effect:
    inner = p["clause"]
    check_rounding(p)
    both = p.get("order") and inner.get("order")
    if both and not (
        p["order"].get("things") and p["order"].arg == inner["order"].arg == "turn" and not inner["order"].get("things")
    ):
        raise NotMeantError
    # "You deal 1 more to dazed units" is always so, and is not done now.
    if not s.running and any(part.arg == "extra" for part in inner.walk()) and any(map(_is_general, inner.walk())):
        raise NotMeantError
    # In "2 coins, plus 1 for each X", only the 1 is for each.
    if p.get("each") and any(part.get("extra") or part.phrase.category == "portions" for part in inner.walk()):
        raise NotMeantError
    start = len(s.mentions)
    with s.drafting("effect") as draft:
        draft.one_by_one, draft.ahead = bool(p.get("order") or inner.get("order")), ()
        if inner.phrase.builder != "clause":
            s.subject = None
        outcome: Outcome = s.build(inner)
        times = s.value(p["each"]) if p.get("each") else None
        if times and names_read(times) & _afresh_names(draft, outcome, s):
            # In "gain a card per coin it costs", each card gained is another, so "it" is none of them.
            with s.setting(mentions=s.mentions[:start]):
                times = s.value(p["each"])
        if times and _only_shows_the_top(draft, outcome):
            raise NotMeantError
        if isinstance(times, ir.Count) and isinstance(times.items, ir.All) and not has_word(p, "per"):
            _check_counted(p, s, draft, times.items.types)
        if times and p.get("limit"):
            times = _limited(p, s, outcome, times)
        ordering = p.get("order") or inner.get("order")
        if (
            p.get("order")
            and has_word(p["order"], "any", "random")
            and any(part.get("destination") for part in inner.walk())
        ):
            raise NotMeantError
        effect = finish(p, s, draft, outcome, start, times, ordering)
    if draft.ahead and times:
        raise NotMeantError
    if not draft.adjusts:
        return sequence([*draft.ahead, effect]) if draft.ahead else effect
    assert s.replacing and isinstance(s.replacing.value, ir.Var)
    adjustment = as_adjustment(effect, s.replacing.value.name, s)
    if adjustment is None or times or contains(adjustment, ir.Redirect):
        hint = "Write 'increase (or reduce) that ... by N', or give the whole amount."
        raise mismatch(p, f"'{p.text}' is more or less of something other than what would happen.", hint)
    return adjustment


def finish(
    p: Parse,
    s: Scope,
    draft: Draft,
    outcome: Outcome,
    start: int,
    times: ir.Expr | None = None,
    ordering: Parse | None = None,
) -> ir.Effect:
    """`start` is how many mentions there were before the clause, and `times` is its "for each"."""
    if ordering and not any(bind.each and bind.value in draft.members for bind in draft.binds):
        raise mismatch(ordering, f"'{ordering.text}' needs several things to put in order.", "Write 'each ...'.")
    if isinstance(outcome, ir.Effect):
        body = sequence([*draft.making, replace(outcome, span=p.span) if not outcome.span.file else outcome])
        body = repeated(body, times, s, p.span) if times else body
        return sequence([*draft.lets, _loops(p, s, draft, body, start, ordering)])
    routines = [s.program.routines[act.routine] for act in outcome]
    scaled: Sequence[ir.Act | None] = outcome
    is_scattered = any(isinstance(let.value, ir.Pick) and let.value.how == "random" for let in draft.lets)
    if times:
        is_scattered &= not names_read(times) & names_set(*draft.lets) and not any(each.each for each in draft.binds)
        factor = ir.Either(SCATTERING.name, (times, ir.ONE), span=p.span) if is_scattered else times
        scaled = [
            None if draft.making or draft.times else _scaled(*each, factor)
            for each in zip(outcome, routines, strict=True)
        ]
    acts = tuple(replace(act or plain, span=p.span) for act, plain in zip(scaled, outcome, strict=True))
    repeats = times is not None and not all(scaled)
    if repeats and any(scaled):
        raise NotMeantError
    if times and is_scattered and not repeats:
        repeats, times = True, ir.Either(SCATTERING.name, (ir.ONE, times), span=p.span)
    one_by_one = (
        ordering
        or repeats
        or draft.making
        or draft.times
        or any(routine.sort in ("action", "period") for routine in routines)
    )
    result = s.fresh()
    body = ir.Batch((), acts, result, span=p.span) if one_by_one else _batches(p, s, draft, acts, result)
    body = sequence([*draft.making, body])
    # An amount that was itself "that much" is not what the next "that much" means.
    echo = any(part.phrase.builder == "that_much" for part in p.walk())
    events = frozenset(event_id(underlying(routine, s).name) for routine in routines)
    doers = s.subject.mention.value if s.subject and s.subject.mention else None
    several = any(bind.each and bind.value != doers for bind in draft.binds)
    s.mention(
        Mention(
            ir.Var(result), events, p.text, several, possessor=echo, pool=doers if doers in draft.members else None
        ),
        p,
    )
    if draft.made:
        var = s.fresh()
        tag = ir.Const(("#elsewhere" if draft.made.possessor else "#create",))
        creations = ir.Filter(ir.Var(result), var, ir.Among(tag, ir.Field(ir.Var(var), "#tags")))
        plural = draft.made.plural or times is not None or any(bind.each for bind in draft.binds)
        s.mention(replace(draft.made, value=ir.Field(creations, "#subject"), plural=plural, settled=True), p)
    if repeats:
        afresh = _picked_again(draft, outcome, s, times)
        draft.lets[:] = [let for let in draft.lets if let not in afresh]
        body = _loops(p, s, replace(draft, binds=_binds_afresh(draft, afresh, times)), body, start, None)
        made = [let.var for let in (*draft.making, *afresh) if isinstance(let, ir.Let)]
        s.mentions[start:] = [
            replace(m, plural=True) if names_read(m.value) & {*made} else m for m in s.mentions[start:]
        ]
        body = ir.Repeat(sequence([*afresh, body]), times, keeps=(result, *made), span=p.span)
    if draft.times:
        body = ir.Repeat(body, draft.times, keeps=(result,), span=p.span)
    if one_by_one:
        body = _loops(p, s, draft, body, start, ordering, any(routine.sort == "action" for routine in routines))
    if any(routine.sort == "action" for routine in routines):
        for let in reversed(draft.lets):
            body = sequence([legal_only(let, body), body])
        return body
    return sequence([*draft.lets, body])


def _batches(p: Parse, s: Scope, draft: Draft, acts: tuple[ir.Act, ...], result: str) -> ir.Effect:
    """In "2 to A and 1 to each B", A is not dealt to once for each B."""
    subject = s.subject.mention.value if s.subject and s.subject.mention else None
    groups: dict[tuple[ir.Bind, ...], list[ir.Act]] = {}
    for act in acts:
        needed, binds = names_read(act), list[ir.Bind]()
        for bind in reversed(draft.binds):
            if bind.var in needed or bind.value == subject or not _is_used(bind, acts, draft):
                needed |= names_read(bind.value)
                binds.insert(0, bind)
        groups.setdefault(tuple(binds), []).append(act)
    batches = tuple(ir.Batch(binds, tuple(some), result, span=p.span) for binds, some in groups.items())
    return batches[0] if len(batches) == 1 else ir.Together(batches, span=p.span)


def _is_used(bind: ir.Bind, acts: tuple[ir.Act, ...], draft: Draft) -> bool:
    return bind.var in names_read(*acts, *(each.value for each in draft.binds))


def _scaled(act: ir.Act, routine: Routine, times: ir.Expr) -> ir.Act | None:
    index = 1 if routine.name == CREATE else routine.amount
    if index is None:
        return None
    return replace(act, args=(*act.args[:index], arithmetic_of("*", act.args[index], times), *act.args[index + 1 :]))


def legal_only(let: ir.Let, rest: ir.Effect) -> ir.Let:
    """What is picked for an action is picked among the things that make it legal."""
    pick = let.value
    if isinstance(pick, ir.Pick) and pick.how in ("choice", "random"):
        return replace(let, value=replace(pick, items=ir.Filter(pick.items, let.var, ir.Possible(rest))))
    return let


def _loops(
    p: Parse, s: Scope, draft: Draft, body: ir.Effect, start: int, ordering: Parse | None, action: bool = False
) -> ir.Effect:
    how: Order = s.build(ordering) if ordering else Order()
    outermost = next((bind for bind in draft.binds if bind.each and bind.value in draft.members), None)
    for bind in reversed(draft.binds):
        if not bind.each:
            let = ir.Let(bind.var, bind.value, span=p.span)
            body = sequence([legal_only(let, body) if action else let, body])
            continue
        body = loop(bind.var, bind.value, body, s.mentions[start:], p)
        if bind is outermost:
            body = how.put_on(body, draft.members[bind.value])
    return body


def loop(var: str, items: ir.Expr, body: ir.Effect, mentions: Iterable[Mention], p: Parse) -> ir.ForEach:
    inside = names_set(body)
    return ir.ForEach(var, items, body, keeps=tuple(name for name in kept(mentions) if name in inside), span=p.span)


@builder
def able(p: Parse, s: Scope) -> ir.Expr:
    assert s.subject
    start = len(s.mentions)
    with s.drafting("effect") as draft:
        effect = finish(p, s, draft, s.build(p["vp"]), start)
    subject = actor(p, s)
    s.mentions[start:] = [m for m in s.mentions[start:] if m.value == subject.value]
    return negate(ir.Possible(effect)) if "not" in p.phrase.shown.split() else ir.Possible(effect)


def as_adjustment(effect: ir.Effect, event: str, s: Scope) -> ir.Effect | None:
    """The same event with another amount, or on another thing, keeps its tags and its place in the batch."""
    lets, core = leading_lets(effect)
    if not isinstance(core, ir.Batch) or core.binds or len(core.acts) != 1:
        return None
    act, routine = core.acts[0], s.program.routines[core.acts[0].routine]
    while routine.alias and not act.source:
        slots = {role.name: arg for role, arg in zip(routine.roles, act.args, strict=True)}
        act = replace(substitute(routine.alias, slots), tags=act.tags | routine.alias.tags)
        routine = s.program.routines[act.routine]
    assert s.replacing
    if (
        s.replacing.type != {f"#event {routine.name}"}
        or routine.amount is None
        or len(routine.roles) != 2
        or act.source
    ):
        return None
    subject, amount = act.args[0], act.args[routine.amount]
    changes: list[ir.Effect] = [ir.Adjust(event, amount=amount, tags=act.tags, span=core.span)]
    if subject not in (ir.Field(ir.Var(event), "#subject"), s.replacing.origin):
        changes.append(ir.Redirect(event, subject, None, span=core.span))
    return sequence([*lets, *changes, replace(core, acts=())])


def check_apart(p: Parse, options: Sequence[ir.Effect]) -> None:
    for at, option in enumerate(options):
        if names_needed(option) & {name for name in names_set(*options[:at]) if name.startswith("%")}:
            raise mismatch(p, "One option speaks of what another did, but only one is taken.", "Say it in full.")


@builder
def capped(p: Parse, s: Scope) -> ir.Effect:
    """ "Gain 2 tokens for each unit (maximum 6 tokens)": a limit on what the amount comes to."""
    *lets, batch = steps(step(p, s))
    if not isinstance(batch, ir.Batch) or len(batch.acts) != 1:
        raise NotMeantError
    act, cap = batch.acts[0], p["cap"].inner()
    routine = s.program.routines[act.routine]
    at = routine.amount
    if at is None or isinstance(act.args[at], ir.Const):
        raise NotMeantError
    if cap.get("unit") and s.words.keys(s.build(cap["unit"]).name) != s.words.keys(routine.roles[at].unit):
        raise NotMeantError
    if routine.op == "gain" and not p.get("each"):
        hint = "Write 'equal to ..., at most N' for the first, or 'set ... to ... plus ..., at most N' for the second."
        raise ambiguous(cap, f"'{cap.text}' could limit the gain, or what it brings the total to.", hint)
    amount = ir.Arithmetic("min", act.args[at], s.value(cap["term"]))
    return sequence([*lets, replace(batch, acts=(replace(act, args=(*act.args[:at], amount, *act.args[at + 1 :])),))])


@builder
def apiece(p: Parse, s: Scope) -> ir.Effect:
    """A clause on several things is for each of them anyway."""
    effect = step(p, s)
    if not contains(effect, ir.ForEach) and not any(bind.each for bind in find(ir.Bind, effect)):
        raise NotMeantError
    return effect
