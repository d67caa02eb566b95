"""Read back standing text, and how long text lasts."""

from __future__ import annotations

from dataclasses import replace

from ...dsl.words import listed, with_article
from ..model import ir
from ..model.builtins import ECHO, KIND, SURE
from ..model.program import GAME_ITEM
from .clauses import going_through
from .events import SUBJECT, Matcher, happening, is_simple, sort_tests
from .folds import Placed
from .reactions import Reaction, as_written, more_times
from .things import describe, each_of, is_description, operand
from .tidy_values import reads
from .words import Name, Reader, Step, enclosed, joined, tight, under, wording

_LIFTS = {"counts": ", beyond any limit on how often", "rules": ", whatever the rules forbid"}
_LIFTS |= {"slots": ", even if it is not in its usual place"}


@wording(ir.Duration)
def _duration(node: ir.Duration, r: Reader) -> str:
    with r.scope():
        ends = [_period(node, r)] if node.period else []
        ends += [f"until {r.held(r.say(node.until))}"] if node.until else []
        ends += [f"until the next time {happening(node.ending.pattern, r)}"] if node.ending else []
    return " or ".join(ends) or "permanently"


def _period(node: ir.Duration, r: Reader) -> str:
    name = node.period or ""
    if node.starts not in (ir.ZERO, ir.ONE):
        count = operand(node.starts, r)
        return (
            f"during the {name} that is {count} {name}s from now" if node.dormant else f"for the next {count} {name}s"
        )
    if node.starts == ir.ZERO:
        return f"until the end of {r.of(node.subject, name) if node.subject else f'this {name}'}"
    period = r.of(node.subject, f"next {name}") if node.subject else f"the next {name}"
    return f"during {period}" if node.dormant else f"until the {node.edge} of {period}"


@wording(Placed)
def _placed(node: Placed, r: Reader) -> list[Step]:
    lasting = node.lasting
    if not r.style.explicit and (said := _in_a_phrase(node, r)):
        return said
    on = f"on {listed(map(r.tight, node.on))}" if node.on else ""
    head = joined("as a lasting effect", on) + f", {r.say(lasting.duration)}" + ", once only" * lasting.once
    with r.scope():
        return [under(head, r.steps(*lasting.text))]


@wording(ir.Lasting)
def _lasting(node: ir.Lasting, r: Reader) -> list[Step]:
    return _placed(Placed(tuple(map(ir.Var, node.targets)), node), r)


def _in_a_phrase(node: Placed, r: Reader) -> list[Step] | None:
    """The usual ways to say that text lasts."""
    lasting, duration, (text, *others) = node.lasting, node.lasting.duration, node.lasting.text or (None,)
    is_staged = isinstance(text, ir.Trigger) and text.stage
    if isinstance(text, Reaction) and not (others or node.on or text.limit or is_staged):
        return _later(text, lasting, r)
    if lasting.once or len(node.on) != 1 or (duration.period and duration.ending):
        return None
    (bearer,) = node.on
    if isinstance(text, ir.Permission) and not (others or text.lifts) and is_simple(text.pattern, r):
        routine = r.program.routines[min(text.pattern.routines)]
        key = "chosen" if routine.op == "choose" else SUBJECT
        if sort_tests(text.pattern, routine).fillers.get(key) == bearer:
            return [Step(f"{r.say(text)} {r.say(duration)}")]
    if not all(getattr(each, "items", None) == bearer and _is_short(each) for each in lasting.text):
        return None
    if isinstance(text, ir.Modifier) and not others and _sets_a_link(text, r):
        return [Step(f"{r.of(bearer, text.name)} is {r.tight(text.amount)} {r.say(duration)}")]
    plural = r.plain(bearer) == ir.YOU or r.is_plural(bearer)
    subject = r.tight(bearer)
    said, has = [_static(each, plural, r) for each in lasting.text], f"{r.verb('have', plural)} "
    if all(isinstance(each, ir.Modifier) and each.op == "+" for each in lasting.text):
        said[1:] = [each.removeprefix(has) for each in said[1:]]
    return [Step(f"{subject} {listed(said)} {r.say(duration)}")]


def _sets_a_link(text: ir.Modifier, r: Reader) -> bool:
    attribute = r.program.attributes.get(text.name)
    return bool(attribute and attribute.sort == "link") and text.op == "=" and not r.is_plural(text.items)


def _is_short(text: ir.Standing) -> bool:
    match text:
        case ir.Modifier(_, _, name, op, ir.Const() | ir.Var(), False, None):
            return op != "*" and not name.startswith(ECHO)
        case ir.Grant(_, parts):
            return all(map(_is_keyword, parts))
    return isinstance(text, ir.Blank) and not text.spares_gifts


def _later(text: Reaction, lasting: ir.Lasting, r: Reader) -> list[Step] | None:
    duration, routine = lasting.duration, r.program.routines[min(text.pattern.routines)]
    found = sort_tests(text.pattern, routine)
    with r.scope():
        if not lasting.once:
            words = "from now on" if duration == ir.Duration() else r.say(duration)
            (step,) = r.steps(text)
            return None if duration.until or duration.ending else [step._replace(text=f"{words}, {step.text}")]
        if routine.op in ("start", "end") and not found.others and isinstance(text, ir.Trigger):
            whose = found.fillers.get(SUBJECT)
            coming = ir.Duration(routine.topic, "end", ir.ONE, whose, dormant=True)
            if duration not in (coming, ir.Duration()) or (whose and not r.is_settled(whose)):
                return None
            if duration == coming:
                period = r.of(whose, f"next {routine.topic}") if whose else f"the next {routine.topic}"
            elif whose is None and routine.op == "end":
                period = f"this {routine.topic}"
            else:
                return None
            Matcher(text.pattern, r).name_event()
            return [under(f"at the {routine.op} of {period}", r.steps(text.effect))]
        if getattr(text, "after", False) or duration.until or duration.ending:
            return None
        until = "" if duration == ir.Duration() else r.say(duration)
        words = happening(text.pattern, r, "would" * isinstance(text, ir.Replacement), text.effect)
        return [under(joined("the next time", words, until), r.steps(text.effect))]


def _is_keyword(part: ir.Part) -> bool:
    return (
        len(part.labels) == 1 and part.about.casefold().startswith(part.labels[0].casefold()) and ":" not in part.about
    )


def _static(node: ir.Standing, plural: bool, r: Reader) -> str:
    """What a modifier, a grant or a blanking says of its bearers."""
    has = r.verb("have", plural)
    match node:
        case ir.Blank(_, labels, keep, spares_gifts):
            names = listed(sorted(labels))
            lost = joined("text", names and f"except {names}") if keep else names
            return f"{has} no {lost}" + ", but for any that an effect gives" * spares_gifts
        case ir.Grant(_, parts):
            return f"{has} {listed(part.about for part in parts)}"
        case ir.Borrow(_, lenders, label):
            return joined(has, "the", label or "", f"text of {r.tight(lenders)}")
    assert isinstance(node, ir.Modifier)
    attribute, amount = r.program.attributes.get(node.name), node.amount
    if node.name == SURE:
        return "cannot be cancelled"
    if node.name.startswith(KIND):
        kind = with_article(r.program.kinds[node.name.removeprefix(KIND)].name)
        return f"{r.verb('be', plural)} {'no longer' if amount == ir.ZERO else 'also'} {kind}"
    if attribute and attribute.sort == "link":
        if node.op == "=":
            return f"{r.verb('belong', plural)} to {node.name} {r.tight(amount)}"
        return f"also {has} {r.tight(amount)} as {with_article(node.name)}"
    if attribute and attribute.sort == "status":
        return f"{r.verb('be', plural)} {'non-' * (amount == ir.ZERO)}{node.name}"
    if node.op == "=":
        return f"{has} {node.name} equal to {r.tight(amount)}"
    if node.op == "*":
        return f"{has} double {node.name}" if amount == ir.Const(2) else f"{has} {node.name} times {r.tight(amount)}"
    match amount:
        case ir.Arithmetic("-", ir.ZERO, size):
            words = f"-{operand(size, r)}"
        case _:
            words = operand(amount, r)
    floor = "" if node.floor is None else f", but not less than {node.floor}"
    return f"{has} {'' if words[0] == '-' else '+'}{words} {node.name}{floor}"


def _echoing(node: ir.Modifier, r: Reader) -> Step:
    abilities = f"{node.name.removeprefix(ECHO) or 'triggered'} abilities"
    match node.items:
        case ir.Filter(_, _, ir.Logic("or", (ir.Among(_, whose), _))):
            each = f"each {describe(whose, r, matching=True).words(r)}" if is_description(whose, r) else ""
            abilities = r.of(whose, abilities, each)
    return Step(f"{abilities} trigger {more_times(node.amount, r)}")


@wording(ir.Modifier, ir.Blank, ir.Grant, ir.Borrow)
def _stated(node: ir.Modifier | ir.Blank | ir.Grant | ir.Borrow, r: Reader) -> list[Step]:
    items, plural, name = node.items, r.plain(node.items) == ir.YOU, getattr(node, "name", "")
    with r.scope():
        if isinstance(node, ir.Modifier) and name.startswith(ECHO):
            return [_echoing(node, r)]
        match items:
            case ir.Field(ir.UnderWay(deed, True)) if is_simple(deed, r) and _is_short(node) and not r.style.explicit:
                return [Step(f"{happening(deed, r, 'can')} as though it {_static(node, False, r)}")]
        if isinstance(items, ir.Filter) and r.is_settled(items.items) and not r.is_plural(items.items):
            r.names[ir.Var(items.var)] = Name("", value=items.items)
            (step,) = r.steps(replace(node, items=items.items))
            if not (step.inner or r.style.explicit):
                return [Step(f"{step.text} while {r.say(items.test)}")]
            del r.names[ir.Var(items.var)]
        if isinstance(node, ir.Modifier) and reads(node.amount)[node.var]:
            if r.is_plural(items):
                subject = going_through(ir.Var(node.var), items, r)
            else:
                subject, r.names[ir.Var(node.var)] = r.tight(items), Name("", value=items)
        elif (isinstance(node, ir.Blank) or name == SURE) and is_description(items, r):
            subject = tight(f"each {describe(items, r, matching=True).words(r)}")
        elif is_description(items, r):
            subject = r.held(each_of(items, r))
        else:
            subject, plural = r.tight(items), plural or (r.is_plural(items) and items != GAME_ITEM)
        if isinstance(node, ir.Grant) and (r.style.explicit or not all(map(_is_keyword, node.parts))):
            r.names = {ir.THIS: Name("this", r.type_of(items))}
            return [under(f"{subject} {r.verb('have', plural)} this text", r.steps(*node.parts))]
        where = ", wherever it is" * (isinstance(node, ir.Modifier) and node.anywhere and name[0] != "#")
        return [Step(f"{subject} {_static(node, plural, r)}{where}")]


@wording(ir.Permission)
def _permission(node: ir.Permission, r: Reader) -> list[Step]:
    pattern, verb = as_written(node.pattern), "can" if node.allowed else "cannot"
    is_choosing = r.program.routines[min(pattern.routines)].op == "choose"
    terms = _LIFTS.get(node.lifts, "") + (f", {r.say(node.limit)}" if node.limit else "")
    with r.scope():
        if is_choosing or (is_simple(pattern, r) and not r.style.explicit):
            return [Step(happening(pattern, r, verb) + terms)]
        words = happening(pattern, r, "happens")
        return [Step(f"it {verb} happen that {enclosed(words) if ' while ' in words else words}{terms}")]


@wording(ir.While)
def _while(node: ir.While, r: Reader) -> list[Step]:
    with r.scope():
        return [under(f"while {r.say(node.test)}", r.steps(*node.text))]
