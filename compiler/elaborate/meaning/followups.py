"""Words that follow up what came before: if you do, otherwise, and repeat this."""

from __future__ import annotations

import re
from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.trees import (
    combine,
    contains,
    find,
    leading_lets,
    names_needed,
    names_set,
    negate,
    rewrite,
    sequence,
    steps,
)
from ..members import per_member, repeated
from ..parts import Amended
from ..references import candidates, noun_phrase
from ..scope import NotMeantError, Scope, Subject, ambiguous, builder, has_word, mismatch
from .clauses import finish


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
    core = leading_lets(previous)[1]
    doers = {m.pool for m in s.mentions if isinstance(core, ir.Batch) and m.value == ir.Var(core.result)}
    if not about_members and any(m.value in doers and m.plural and s.you and m.type & s.you.type for m in s.mentions):
        raise ambiguous(p, "The sentence before is about several, and this about you alone.", "Write 'If they do'.")
    amend = _otherwise if p.arg == "otherwise" or _denies_the_test(p, previous) else _if_done
    return Amended(per_member(previous, s, lambda e: amend(p, s, e)) if about_members else amend(p, s, previous))


def _denies_the_test(p: Parse, previous: ir.Effect) -> bool:
    """After "If you control a Wolf, draw a card", "if you don't" is about the Wolf, as nothing was offered."""
    last = (steps(previous) or (previous,))[-1]
    if p.arg == "done" or not isinstance(last, ir.If) or last.otherwise or contains(last, ir.Attempt):
        return False
    if re.search(r"(?i)^if \w+ (can|could|\w+ unable)", p.text) or "you" not in names_needed(last.test):
        return False
    if any(pick.how == "choice" for pick in find(ir.Pick, last.then)):
        hint = "Write 'Otherwise' for the test, or 'If you can't' for the deed."
        raise ambiguous(p, "This could be for when the test before it fails, or when the deed is not done.", hint)
    return True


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
