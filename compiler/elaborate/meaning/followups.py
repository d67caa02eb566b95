"""Words that change what came before: instead, if you do, otherwise, and repeat this."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.program import event_id
from ...model.trees import (
    combine,
    contains,
    find,
    leading_lets,
    names_needed,
    names_read,
    names_set,
    negate,
    rewrite,
    sequence,
    steps,
)
from ..members import per_member, repeated
from ..parts import Amended
from ..references import candidates, noun_phrase
from ..routes import body_of
from ..scope import Mention, NotMeantError, Scope, Subject, ambiguous, builder, has_word, mismatch
from .clauses import as_adjustment, finish, underlying


def results(effect: ir.Effect) -> tuple[str, ...]:
    return tuple(batch.result for batch in find(ir.Batch, effect))


def marked(p: Parse, effect: ir.Effect, marks: list[ir.Let]) -> ir.Effect:
    """The effect, with counts taken once its targets are known and before it does anything."""
    lets, core = leading_lets(effect)
    if names_needed(*marks) & names_set(core):
        hint = "Choose the thing in a sentence of its own first."
        raise mismatch(p, "This asks what has just happened to something that was not yet picked.", hint)
    return sequence([*lets, *marks, core])


def amount_for(p: Parse, s: Scope) -> ir.Expr:
    with s.drafting("choice"), s.setting(subject=None):
        return s.value(p)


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


def _one_duration(effect: ir.Effect) -> ir.Duration | None:
    durations = {each.duration for each in find(ir.Lasting, effect)} - {ir.Duration()}
    return durations.pop() if len(durations) == 1 and not contains(effect, ir.Trigger) else None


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
            with twin.setting(tests_first=True):
                test = twin.test(p.get("condition") or p["face"])
            if whichever and isinstance(test, ir.Quantified):
                member, var = [*twin.members.values()][-1].value, twin.fresh()
                test = replace(test, items=ir.Filter(test.items, var, ir.Among(ir.Var(var), member)))
            with twin.setting(upgrading=True, previous=old, kept_duration=_one_duration(core)):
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
        return ir.If(test, new, old, span=p.span)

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
def follow(p: Parse, s: Scope) -> ir.Effect:
    previous = s.previous
    if previous is None:
        raise mismatch(p, "This follows up on a sentence, and none comes before it.", "Put it after that sentence.")
    if p.arg in ("until", "again", "times") and s.sentences_before > 1:
        hint = "Put 'Repeat ...:' before the sentences that are meant, or give the others a line of their own."
        raise ambiguous(p, "This could repeat the last sentence, or all of those on its line.", hint)
    if p.arg == "until":
        marks: list[ir.Let] = []
        with s.setting(marks=marks):
            test = s.test(p["condition"])
        return Amended(marked(p, ir.Repeat(previous, None, test, True, results(previous), span=p.span), marks))
    if p.arg in ("again", "times"):
        times = amount_for(p.get("times") or p["each"], s)
        if p.arg == "again" or has_word(p.get("times") or p, "more") or has_word(p, "repeat"):
            times = ir.Arithmetic("+", times, ir.ONE)
        return Amended(repeated(previous, times, s, p.span))
    about_members = p.get("things") is None or p["things"].inner().phrase.builder != "you"
    amend = _otherwise if p.arg == "otherwise" else _if_done
    return Amended(per_member(previous, s, lambda e: amend(p, s, e)) if about_members else amend(p, s, previous))


def _consequence(p: Parse, s: Scope) -> ir.Effect:
    with s.branch(), s.setting(previous=None, running=True):
        if p.get("effects"):
            return s.effect(p["effects"])
        member = next((m for m in s.members.values() if m.type & p["noun"].arg.type), None)
        if member is None:
            raise mismatch(p, f"The sentence before is not about each {p['noun'].text}.", "Write 'If they do, ...'.")
        with s.drafting("effect") as draft, s.setting(subject=Subject(None, draft, member)):
            return finish(p, s, draft, s.build(p["vp"]), len(s.mentions))


def _if_not(p: Parse, s: Scope, attempt: ir.Attempt) -> ir.Effect:
    """Nothing was chosen for what was declined, so no word can mean that."""
    lets = find(ir.Let, attempt.effect, attempt.then) if attempt.chooser else []
    unmade = {ir.Var(let.var) for let in lets if isinstance(let.value, ir.Pick) and let.value.how == "choice"}
    hidden = [m for m in s.mentions if m.value in unmade]
    s.mentions[:] = [m for m in s.mentions if m not in hidden]
    effect = _consequence(p, s)
    s.mentions[:0] = hidden
    return effect


def _if_done(p: Parse, s: Scope, effect: ir.Effect) -> ir.Effect:
    *before, last = steps(effect) or (effect,)
    if isinstance(last, ir.If) and last.otherwise is None:
        return sequence([*before, replace(last, then=_if_done(p, s, last.then))])
    if not isinstance(last, ir.Attempt):
        before, last = [], ir.Attempt(effect, None, span=effect.span if effect.span.file else p.span)
    if p.get("things"):
        _check_decider(p, s, last)
    if p.arg == "done" and last.then is not None and last.chooser:
        return sequence([*before, replace(last, then=sequence([last.then, _consequence(p, s)]))])
    if (last.then if p.arg == "done" else last.otherwise) is not None:
        raise mismatch(p, "The sentence before already says what happens then.", "Join the two with 'and'.")
    consequence, last = _consequence(p, s) if p.arg == "done" else _if_not(p, s, last), replace(last, whole=True)
    return sequence(
        [*before, replace(last, then=consequence) if p.arg == "done" else replace(last, otherwise=consequence)]
    )


def _earlier_cases(p: Parse, s: Scope, test: ir.Expr) -> list[ir.Expr]:
    """After "On a 1, .... On a 6, ....", "otherwise" is on neither."""
    cases = []
    for each in reversed(s.earlier):
        if not isinstance(each, ir.If) or each.otherwise or _matter(each.test) != _matter(test):
            break
        if _kinds_tested(each.test) & _kinds_tested(test):
            # What can hold along with the last test is no other case of it.
            break
        if contains(test, ir.Attribute, ir.Contents, ir.History, ir.Call, ir.Field):
            hint = "Start each case after the first with 'Otherwise, if', or give the last a test of its own."
            raise ambiguous(p, "'Otherwise' could mean that the last test failed, or that they all did.", hint)
        cases.append(each.test)
    return cases


def _kinds_tested(test: ir.Expr) -> set[str]:
    return {kind for each in find(ir.Among, test) if isinstance(each.group, ir.All) for kind in each.group.types}


def _matter(test: ir.Expr) -> set[ir.Node | str]:
    """What a test is about."""
    return {*names_needed(test), *(each.name for each in find(ir.Attribute, test)), *find(ir.History, test)}


def _otherwise(p: Parse, s: Scope, effect: ir.Effect) -> ir.Effect:
    *before, last = steps(effect) or (effect,)
    if isinstance(last, ir.If):
        inner = steps(last.then)[-1:]
        if last.otherwise is not None:
            return sequence([*before, replace(last, otherwise=_otherwise(p, s, last.otherwise))])
        if inner and isinstance(inner[0], ir.Attempt) and inner[0].then and not inner[0].otherwise:
            hint = "Write 'If you don't', or put the first 'if' on a line of its own with a colon."
            raise mismatch(p, "'Otherwise' could go with either 'if' before it.", hint)
        otherwise = _consequence(p, s)
        if cases := _earlier_cases(p, s, last.test):
            otherwise = ir.If(negate(combine("or", cases)), otherwise, span=p.span)
        return sequence([*before, replace(last, otherwise=otherwise)])
    if isinstance(last, ir.Attempt) and last.otherwise is None:
        return sequence([*before, replace(last, whole=True, otherwise=_if_not(p, s, last))])
    raise mismatch(
        p, "There is no 'if' or 'may' before this for it to be the other side of.", "Add one, or drop the word."
    )


def _check_decider(p: Parse, s: Scope, last: ir.Attempt) -> None:
    deciders = [m.type for m in (*s.mentions, *s.members.values(), s.you) if m and m.value == last.chooser]
    deciders += [member.type for member in s.members.values()]
    who = noun_phrase(p["things"], s, deciders[0] if deciders else None)
    if who.known is None or (last.chooser not in (None, ir.NOBODY) and candidates(who, s) != last.chooser):
        raise mismatch(
            p["things"], f"'{p['things'].text}' is not who had the choice.", "Use the same subject as before."
        )
    if who.antecedent:
        s.mention(who.known, p["things"])


@builder
def repeat_if(p: Parse, s: Scope) -> ir.Effect:
    previous = s.previous
    if previous is None:
        raise mismatch(p, "This follows up on a sentence, and none comes before it.", "Put it after that sentence.")
    is_once = p["again"].arg == "once" and has_word(p, "if")
    if s.sentences_before > 1 and not is_once:
        hint = "Put 'Repeat ...:' before the sentences that are meant, or give the others a line of their own."
        raise ambiguous(p, "This could repeat the last sentence, or all of those on its line.", hint)
    marks: list[ir.Let] = []
    with s.setting(marks=marks):
        until = negate(s.test(p["condition"]))
    body = marked(p, previous, marks) if marks else previous
    return Amended(ir.Repeat(body, ir.Const(2) if is_once else None, until, True, results(previous), span=p.span))


@builder
def do_both(p: Parse, s: Scope) -> ir.Effect:
    """After "Gain 1 coin or draw a card", "If ..., do both"."""
    choice = s.previous
    if not isinstance(choice, ir.Modes) or len(choice.options) != 2 or (choice.least, choice.most) != (ir.ONE, ir.ONE):
        raise NotMeantError
    with s.setting(tests_first=True):
        test = s.test(p["condition"])
    if names_needed(test) & names_set(choice) or any(isinstance(each, ir.Attempt) for each in choice.options):
        raise NotMeantError
    both = replace(choice, most=ir.Const(2)) if has_word(p, "may") else sequence(choice.options)
    return Amended(ir.If(test, rewrite(both, lambda node: None), choice, span=p.span))
