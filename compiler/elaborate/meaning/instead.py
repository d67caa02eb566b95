"""What "instead" takes the place of: an event that is about to happen, or the sentence before."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.program import event_id
from ...model.trees import (
    contains,
    find,
    leading_lets,
    names_read,
    names_set,
    negate,
    rewrite,
    sequence,
    steps,
    substitute,
)
from ..members import per_member
from ..parts import Amended
from ..routes import body_of
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, mismatch
from .clauses import as_adjustment, underlying
from .followups import results

_IN_FULL = "Say it in full, as the sentence before does."


@builder
def instead(p: Parse, s: Scope) -> ir.Effect:
    if s.replacing is None:
        hint = "Write 'If CONDITION, ... instead' after the sentence that it changes, or start with 'If ... would ...'."
        raise mismatch(p, "There is nothing here for this to happen instead of.", hint)
    effect = s.effect(p.get("step") or p["effects"])
    return effect if contains(effect, ir.Adjust, ir.Redirect) else _in_its_place(p, s, effect)


def _in_its_place(p: Parse, s: Scope, effect: ir.Effect) -> ir.Effect:
    assert s.replacing and isinstance(s.replacing.value, ir.Var)
    event = s.replacing.value.name
    if (amount := _only_an_amount(p, s, effect)) is not None:
        return ir.Adjust(event, amount=amount, span=p.span)
    return as_adjustment(effect, event, s) or sequence(
        [effect, ir.Adjust(event, cancel=True, instead=True, span=p.span)]
    )


def _only_an_amount(p: Parse, s: Scope, effect: ir.Effect) -> ir.Expr | None:
    """In "if this would give coins, it gives 3 coins instead", they go to whoever would have had them."""
    assert s.replacing
    if not isinstance(effect, ir.Batch) or effect.binds or len(effect.acts) != 1 or effect.acts[0].tags:
        return None
    routine = s.program.routines[effect.acts[0].routine]
    if routine.sort != "procedure" or len(routine.roles) != 1 or routine.amount is None:
        return None
    done = {event_id(underlying(s.program.routines[act.routine], s).name) for act in find(ir.Act, body_of(routine, s))}
    subject = next((part.get("things") for part in p.walk() if part.phrase.category == "clause"), None)
    is_same = subject is None or subject.inner().phrase.builder in ("pronoun", "that")
    is_same = is_same or s.words.lexicon.keys(s.said[1:2]) == s.words.lexicon.keys(p.tokens[:1])
    return effect.acts[0].args[0] if is_same and done == s.replacing.type else None


def _check_same_matter(p: Parse, s: Scope, old: ir.Effect, new: ir.Effect) -> None:
    """An "instead" that is like an earlier sentence, and unlike the last, may be meant for the earlier."""
    if s.replacing or _verbs(new) & _verbs(old):
        return
    if any(_verbs(new) & _verbs(each) for each in s.earlier) or all(isinstance(each, ir.Let) for each in steps(old)):
        message = "'Instead' changes only the sentence just before it, and seems to be meant for an earlier one."
        raise ambiguous(p, message, "Put the sentence that it changes just before it.")


def _gone_through(effect: ir.Effect, s: Scope) -> Mention | None:
    """The several things that a clause was about."""
    core = leading_lets(effect)[1]
    groups = [bind.value for bind in core.binds if bind.each] if isinstance(core, ir.Batch) else []
    return next((m for m in reversed(s.mentions) if m.value in groups[:1] and m.plural), None)


def _is_about_any_member(p: Parse, s: Scope, replacement: Parse) -> bool:
    """ "Each player loses 2. If a player has a gem, they lose 1 instead" leaves the rest as they were."""
    assert s.previous is not None
    if p.get("condition") is None or not (group := _gone_through(s.previous, s)):
        return False
    test = s.fork().test(p["condition"])
    if not isinstance(test, ir.Quantified) or test.op != "some":
        return False
    refers_back = any(part.phrase.builder in ("pronoun", "that") for part in replacement.walk())
    return refers_back and any(each.types & group.type for each in find(ir.All, test.items)[:1])


def _check_not_only_you(p: Parse, s: Scope, old: ir.Effect, new: ir.Effect) -> None:
    group, acts = _gone_through(old, s), find(ir.Act, new)
    is_among = group and s.you and group.type & s.you.type and "other" not in group.word.lower().split()
    if is_among and _verbs(new) == _verbs(old) and p.tokens[0].text.lower() == "you" and ir.YOU in acts[0].args:
        message = "This could take the place of your own share, or of everyone's."
        raise ambiguous(p, message, "Give yourself a sentence of your own, and write 'each other' for the rest.")


def _with_tags(new: ir.Effect, old: ir.Effect) -> ir.Effect:
    """After "Take 2 red tokens", those of "take 4 tokens instead" are still red."""
    before, after = find(ir.Act, old), find(ir.Act, new)
    if len(before) != 1 or len(after) != 1 or before[0].routine != after[0].routine or after[0].tags:
        return new
    return rewrite(new, lambda node: replace(node, tags=before[0].tags) if isinstance(node, ir.Act) else None)


def one_duration(effect: ir.Effect) -> ir.Duration | None:
    durations = {each.duration for each in find(ir.Lasting, effect)} - {ir.Duration()}
    return durations.pop() if len(durations) == 1 and not contains(effect, ir.Trigger) else None


def _manner(effect: ir.Effect, s: Scope) -> set[str]:
    slots = ((act, s.program.routines[act.routine].amount) for act in find(ir.Act, effect))
    amounts = (act.args[at] for act, at in slots if at is not None)
    said = {
        "at random": any(each.how == "random" for each in find(ir.Pick, effect)),
        "as often": contains(effect, ir.Repeat),
        "for each": any(contains(each, ir.Count) for each in amounts),
        "with the same abilities": contains(effect, ir.Grant),
    }
    return {words for words, is_so in said.items() if is_so}


def _check_nothing_dropped(p: Parse, old: ir.Effect, new: ir.Effect, s: Scope) -> None:
    """ "Discard 2 instead" may change only the number, and leave "at random" as it was."""
    if any(part.phrase.builder in ("one_such", "that_sort") for part in p.walk()):
        raise ambiguous(p, f"'{p.text}' does not say how much of the description before it still holds.", _IN_FULL)
    is_short = not any(part.get("qualifier") or part.get("adjective") or part.get("each") for part in p.walk())
    dropped = _manner(old, s) - _manner(new, s) - (set() if contains(new, ir.Pick) else {"at random"})
    if is_short and dropped and _verbs(new) == _verbs(old) and "equal" not in p.text:
        raise ambiguous(p, f"'{p.text}' could still be {min(dropped)}, or not.", _IN_FULL)


def _picked_alike(new: ir.Effect, old: list[ir.Let], s: Scope) -> ir.Effect:
    """Later words mean whichever things were picked, by the one sentence or by the other."""
    picks = [[let.var for let in each if isinstance(let.value, ir.Pick)] for each in (old, leading_lets(new)[0])]
    if not s.rest or [len(each) for each in picks] != [1, 1]:
        return new
    (kept,), (own,) = picks
    s.mentions[:] = [replace(m, value=ir.Var(kept)) if m.value == ir.Var(own) else m for m in s.mentions]
    s.seen = replace(s.seen, value=ir.Var(kept)) if s.seen and s.seen.value == ir.Var(own) else s.seen
    renamed = steps(substitute(new, {own: ir.Var(kept)}))
    return sequence(replace(x, var=kept) if isinstance(x, ir.Let) and x.var == own else x for x in renamed)


def upgrade(p: Parse, s: Scope) -> ir.Effect | None:
    """ "If X, do B instead" takes the place of the sentence before, and keeps its targets."""
    previous, replacement = s.previous, p["effects"].inner()
    assert previous is not None
    twin = s.fork()

    about_members = any(part.phrase.builder in ("pronoun", "that") for part in (p.get("condition") or p).walk())
    whichever = not about_members and _is_about_any_member(p, s, replacement)

    def upgraded(old: ir.Effect) -> ir.Effect:
        with twin.drafting("plain"):
            lets, core = leading_lets(old)
            start = len(twin.mentions)
            with twin.setting(tests_first=True, last_noun=twin.last_noun):
                test = twin.test(p.get("condition") or p["face"])
            if not whichever:
                # In "If you control a Wolf, tip it instead", "it" is what the sentence before was about.
                twin.mentions[start:] = [replace(m, faint=True) if m.loose else m for m in twin.mentions[start:]]
            if whichever and isinstance(test, ir.Quantified):
                member, var = [*twin.members.values()][-1].value, twin.fresh()
                test = replace(test, items=ir.Filter(test.items, var, ir.Among(ir.Var(var), member)))
            with twin.setting(upgrading=True, previous=old, kept_duration=one_duration(core)):
                new = twin.effect(replacement.get("step") or replacement["effects"])
        if names_read(test, new) & set(results(core)):
            hint = "Give the amount itself, or name it first with 'Let'."
            raise mismatch(replacement, "This speaks of what the sentence before did, but takes its place.", hint)
        _check_same_matter(replacement, s, core, new)
        if any(each.instead for each in find(ir.Adjust, core)) and not contains(new, ir.Adjust, ir.Redirect):
            new = _in_its_place(p, twin, new)
        test = negate(test) if p.arg else test
        used = names_read(test, new) - names_set(test, new)
        if isinstance(core, ir.If) and core.otherwise is None and used & names_set(core.then):
            return sequence([*lets, replace(core, then=upgraded(core.then))])
        _check_not_only_you(replacement, s, core, new)
        new = _with_tags(new, core)
        _check_nothing_dropped(replacement, old, new, s)
        if isinstance(core, ir.Attempt) and core.chooser and not (core.then or core.otherwise or find(ir.Attempt, new)):
            new = replace(core, effect=new)
        if _verbs(new) and _verbs(new) < _verbs(core) and not contains(core, ir.If, ir.Modes):
            message = "The sentence before does several things, and it is not clear which this replaces."
            raise mismatch(
                replacement, message, "Give the part to be replaced a sentence of its own, just before this."
            )
        if isinstance(core, ir.Batch) and core.binds and used & {bind.var for bind in core.binds}:
            if not isinstance(new, ir.Batch) or names_read(test) & {bind.var for bind in core.binds}:
                raise NotMeantError
            new = replace(new, binds=core.binds + new.binds)
            used |= names_read(*core.binds)
        if isinstance(core, ir.Batch) and isinstance(new, ir.Batch):
            twin.mentions[:] = [m for m in twin.mentions if m.value != ir.Var(new.result)]
            new = replace(new, result=core.result)
        if used & {let.var for let in lets}:
            return sequence([*lets, ir.If(test, new, core, span=p.span)])
        return ir.If(test, _picked_alike(new, lets, twin), old, span=p.span)

    effect = per_member(previous, twin, upgraded) if about_members or whichever else upgraded(previous)
    changes_event = len(find(ir.Adjust, effect)) > len(find(ir.Adjust, previous))
    took_its_place = any(each.instead for each in find(ir.Adjust, previous))
    if s.replacing and not (changes_event or took_its_place) and _verbs(effect) != _verbs(previous):
        return None
    s.adopt(twin)
    return Amended(effect)


def _verbs(effect: ir.Effect) -> set[str]:
    return {act.routine for act in find(ir.Act, effect)}


@builder
def doubled_if(p: Parse, s: Scope) -> ir.Effect:
    """After "Give 2 tokens to a unit", "If it is dazed, double the tokens"."""
    lets, core = leading_lets(s.previous or ir.NOTHING)
    if s.replacing or not isinstance(core, ir.Batch) or core.binds or len(core.acts) != 1:
        raise NotMeantError
    act, unit = core.acts[0], s.build(p["doubling"]["unit"])
    routine = s.program.routines[act.routine]
    if (at := routine.amount) is None or s.words.keys(routine.roles[at].unit) != s.words.keys(unit.name):
        raise NotMeantError
    with s.setting(tests_first=True):
        test = s.test(p["condition"])
    if core.result in names_read(test):
        raise NotMeantError
    doubled = replace(act, args=(*act.args[:at], ir.Arithmetic("*", ir.Const(2), act.args[at]), *act.args[at + 1 :]))
    return Amended(sequence([*lets, ir.If(test, replace(core, acts=(doubled,)), core, span=p.span)]))
