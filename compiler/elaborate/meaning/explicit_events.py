"""Explicit words for events: the one that text waits for, those that have been, and those of a numbered step."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import CANCELLED, builtin, caused_by
from ...model.trees import combine, find, rewrite, substitute
from ..references import Description, NounPhrase
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .amounts import done_by_member
from .clauses import step
from .explicit_things import exactly, quoted, unless_not
from .history import events_that_fit
from .patterns import Sketch, deed_move
from .pronouns import known
from .statics import Bearers


def _step_key(p: Parse) -> tuple[str, str]:
    return "#step", str(p["numeral"].arg)


@builder
def that_event(p: Parse, s: Scope) -> NounPhrase:
    events = [m for m in s.mentions if m.settled and m.word == "the event"]
    if len(events) <= bool(p.arg):
        raise NotMeantError
    return known(p, events[-2 if p.arg else -1], antecedent=False)


def _events(p: Parse, s: Scope) -> tuple[ir.Expr, Sketch]:
    with s.setting(mentions=list(s.mentions), subject=None, hears_batches=False, wants_thing=False):
        sketch: Sketch = s.build(p["bygone"])
    if sketch.mood == "would":
        raise NotMeantError
    if p.get("when"):
        return events_that_fit(p["when"], s, sketch), sketch
    return ir.UnderWay(sketch.pattern(), or_tried=bool(p.get("trying"))), sketch


@builder
def tenseless(p: Parse, s: Scope) -> Sketch:
    core = p["happening"]
    while core.get("happening"):
        core = core["happening"]
    if core.phrase.builder == "happening" and not core.arg:
        raise NotMeantError
    sketch: Sketch = s.build(p["happening"])
    return sketch


@builder
def occasions(p: Parse, s: Scope) -> Description:
    events, sketch = _events(p, s)
    return Description(sketch.event.type, p.text, s.fresh(), s.words.lexicon.is_plural(p.tokens[0]), base=events)


@builder
def it_happened(p: Parse, s: Scope) -> ir.Expr:
    return unless_not(p, ir.Compare(">=", ir.Count(_events(p, s)[0]), ir.ONE))


@builder
def numbered_step(p: Parse, s: Scope) -> ir.Effect:
    """The two sides of an "if" may have one number, which then stands for whichever was taken."""
    effect = step(p, s)
    if not (batches := find(ir.Batch, effect)):
        raise mismatch(p, "This step makes nothing happen, so there is nothing to look back on.", "Drop its number.")
    own, earlier = batches[-1].result, s.names.get(_step_key(p))
    mention = next(m for m in reversed(s.mentions) if m.value == ir.Var(own))
    if earlier is None or not isinstance(earlier.value, ir.Var):
        s.names[_step_key(p)] = replace(mention, pool=None, word="step")
        return effect
    shared = earlier.value.name
    s.names[_step_key(p)] = replace(earlier, type=earlier.type | mention.type)
    s.mentions[:] = [replace(m, value=substitute(m.value, {own: earlier.value})) for m in s.mentions]
    return rewrite(effect, lambda x: replace(x, result=shared) if isinstance(x, ir.Batch) and x.result == own else None)


@builder
def numbered_clause(p: Parse, s: Scope) -> Mention:
    if (clause := s.names.get(_step_key(p))) is None:
        raise mismatch(p, f"There is no step {p['numeral'].arg}.", f"Put '(step {p['numeral'].arg})' after that step.")
    if p.get("things") is None:
        return clause
    member = exactly(p["things"], s, s.program.things)
    with s.drafting("plain") as draft:
        draft.members[clause.value] = member
        return replace(clause, value=done_by_member(replace(clause, pool=clause.value), s))


@builder
def aliased_step(p: Parse, s: Scope) -> ir.Effect:
    start = len(s.mentions)
    effect = step(p, s)
    if not s.mentions[start:]:
        raise mismatch(p, "This step gives nothing that could be named.", "Drop the name.")
    s.names[s.words.lexicon.keys(p["alias"].tokens)] = replace(s.mentions[-1], word=p["alias"].text)
    return effect


def _has_tag(event: ir.Expr, tag: str) -> ir.Expr:
    return ir.Among(ir.Const((tag,)), ir.Field(event, "#tags"))


def _cause(p: Parse, s: Scope, name: str) -> str:
    if name not in s.program.routines:
        raise mismatch(p, f"No event or action is called {p.text}.", "Give its header, with the slots' names.")
    return caused_by(name)


@builder
def as_part_of(p: Parse, s: Scope) -> Sketch:
    sketch: Sketch = s.build(p["happening"])
    cause = p["cause"]
    name = builtin(cause.arg, cause["period"].arg) if cause.get("period") else quoted(cause)[0]
    sketch.tests.append(_has_tag(ir.Var(sketch.var), _cause(cause, s, name)))
    return sketch


@builder
def is_tagged(p: Parse, s: Scope) -> ir.Expr:
    event, (tag,) = exactly(p["things"], s), quoted(p["string"])
    if event.type & s.program.things:
        raise NotMeantError
    if tag.startswith("cause "):
        tag = _cause(p["string"], s, tag.removeprefix("cause "))
    elif not any(tag in routine.tags for routine in s.program.routines.values()):
        if tag not in ("spent", "taken", "create", "remove", "elsewhere", "into play", "out of play"):
            raise mismatch(p["string"], f"No event has the tag {p['string'].text}.", "Add it to the event's 'tags:'.")
        tag = f"#{tag}"
    return unless_not(p, _has_tag(event.value, tag))


@builder
def either_happening(p: Parse, s: Scope) -> Sketch:
    whole, start = Sketch(s.fresh()), len(s.mentions)
    options, spoken, way = [], [], p
    while True:
        sketch: Sketch = s.build(way["happening"])
        shared = {sketch.var: ir.Var(whole.var)}
        is_it = ir.Among(ir.Var(whole.var), ir.All(sketch.event.type, True))
        options.append(combine("and", (is_it, *(substitute(test, shared) for test in sketch.tests))))
        whole.routines, whole.mood, whole.several = whole.routines | sketch.routines, sketch.mood, sketch.several
        spoken.append([replace(m, value=substitute(m.value, shared)) for m in s.mentions[start:-1]])
        s.names.update({key: replace(m, value=substitute(m.value, shared)) for key, m in s.names.items()})
        del s.mentions[start:]
        if way.get("others") is None:
            break
        way = way["others"]
    # Only what every way mentions is sure to be there.
    s.mentions += [m for m in spoken[-1] if all(any(m.value == x.value for x in each) for each in spoken)]
    whole.tests.append(combine("or", options))
    s.mention(whole.event, p)
    return whole


@builder
def deed_nowhere(p: Parse, s: Scope, sketch: Sketch) -> None:
    deed_move(p, s, sketch)
    sketch.tests.append(ir.Compare("=", ir.Count(sketch.field("to")), ir.ZERO))


@builder
def may_happen(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    sketch: Sketch = s.build(p["happening"])
    if sketch.mood:
        raise NotMeantError
    return [ir.Permission(replace(sketch.pattern(), minimum=0), bool(p.arg), span=p.span)], None


def _about_to_happen(p: Parse, s: Scope) -> str:
    named = exactly(p["things"], s) if p.get("things") else s.replacing
    if named and named.type & s.program.things:
        raise NotMeantError
    if s.replacing is None or named is None or named.value != s.replacing.value or not isinstance(named.value, ir.Var):
        hint = "Put it after 'If ... would ...,' or 'The next time ... would ...,'."
        raise mismatch(p, f"Nothing is about to happen here, so '{p.text}' has nothing to change.", hint)
    return named.value.name


@builder
def does_not_happen(p: Parse, s: Scope) -> ir.Effect:
    if s.answering and not p.arg and exactly(p["things"], s).value == s.answering.value:
        return ir.Note(s.answering.value, CANCELLED, ir.ONE)
    return ir.Adjust(_about_to_happen(p, s), cancel=True, instead=bool(p.arg))


@builder
def change_event(p: Parse, s: Scope) -> ir.Effect:
    event = _about_to_happen(p, s)
    tags = frozenset(part.arg for part in p["tags"].walk() if part.phrase.category == "tag") if p.get("tags") else ()
    with s.drafting("choice"):
        return ir.Adjust(event, amount=s.value(p["amount"]) if p.get("amount") else None, tags=frozenset(tags))
