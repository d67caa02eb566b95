"""A game's own phrases: events, actions, procedures, periods, defines and keywords."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...dsl.syntax import Line
from .. import ir
from ..builtins import PLACE
from ..calls import call, ready
from ..matcher import Parse
from ..program import GAME, NUMBER, Definition, Role, Routine, event_id
from ..references import Description, NounPhrase, about, actor, candidates, claim, doer, group, noun_phrase, thing
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from ..text import expand
from ..trees import find, names_read, substitute, walk
from ..vocabulary import Template
from .amounts import Quantity, amount_in
from .changes import divided
from .clauses import underlying
from .patterns import Sketch, check_tags, match, match_amount, match_quantity, match_slot, match_source, quantity_slot
from .qualifiers import describing
from .selectors import known


def _counts(q: Quantity, role: Role, s: Scope) -> Quantity:
    if s.words.keys(q.unit.name) != s.words.keys(role.unit):
        raise NotMeantError
    return q


def argument(p: Parse, s: Scope, role: Role, earlier: dict[str, ir.Expr]) -> ir.Expr:
    if role.type in (NUMBER, PLACE):
        return s.value(p)
    pool = substitute(role.pool, earlier) if role.pool else None
    if pool is not None and names_read(role.pool) & {"you"} and s.subject and s.subject.mention:
        pool = substitute(pool, {"you": actor(p, s).value})
    return group(p, s, role.type, pool).value if role.group else thing(p, s, role.type, pool)


def _repeated(p: Parse, s: Scope, routine: Routine, index: int) -> ir.Expr:
    """A slot left out of an "instead" keeps what the sentence before put there."""
    event = underlying(routine, s)
    if s.replacing and not s.upgrading and s.replacing.type == {event_id(event.name)}:
        assert isinstance(s.replacing.value, ir.Var)
        if (value := _slots(p, s, routine, Sketch(s.replacing.value.name)).get(routine.roles[index].name)) is not None:
            return value
    earlier = [act for act in find(ir.Act, s.previous) if act.routine == routine.name] if s.upgrading else []
    if len(earlier) != 1:
        role = routine.roles[index]
        hint = f"The whole phrase is '{routine.name}'."
        raise mismatch(p, f"'{p.text}' leaves out the {role.name}.", hint)
    return earlier[0].args[index]


@builder
def perform(p: Parse, s: Scope, gap: Parse | None = None) -> list[ir.Act]:
    routine: Routine = p.arg
    assert routine.block
    s.words.need(routine.block)
    s.draft.one_by_one |= routine.sort == "action"
    args: dict[str, ir.Expr] = {}
    tags: frozenset[str] = frozenset()
    subject = actor(p, s, routine.roles[0].type) if routine.subject is not None else doer(p, s)
    is_someone = s.subject and s.subject.parse and subject and subject.type != GAME and subject.value != ir.YOU
    if routine.subject is None and routine.sort != "procedure" and is_someone:
        raise mismatch(p, f"'{p.text}' has no subject.", "Leave the subject out.")
    if routine.sort == "procedure" and routine.needs_you:
        actor(p, s)
    # In "to each X equal to its Y", the amount comes last and may speak of the rest.
    for index, role in sorted(enumerate(routine.roles), key=lambda each: bool(p.get("#amount") and each[1].unit)):
        slot = gap if p.phrase.gap == role.name else p.get(role.name)
        if index == routine.subject:
            assert subject
            args[role.name] = subject.value
        elif slot is None:
            args[role.name] = _repeated(p, s, routine, index)
        elif role.unit:
            q = _counts(s.build(slot), role, s)
            if p.get("#amount"):
                q = replace(q, bound="plain", amount=p["#amount"])
            check_tags(q, underlying(routine, s))
            if q.without_tags:
                raise NotMeantError
            args[role.name], tags = amount_in(q, s), tags | q.tags
            # After "Draw a card", "it" may be the card that was moved.
            noun = s.words.nouns.get(s.words.keys(role.unit))
            if noun and noun.sort == "kind" and noun.type & s.words.zoned:
                s.draft.made = Mention(ir.NOBODY, noun.type, slot.text, args[role.name] != ir.ONE, possessor=True)
        elif "divided" in p.phrase.elements and routine.amount is not None and index > routine.amount:
            amount = routine.roles[routine.amount].name
            args[role.name], args[amount] = divided(p, s, args[amount], slot, role.type)
        else:
            with s.setting(anywhere=routine.sort == "action", object=slot.inner()):
                args[role.name] = argument(slot, s, role, args)
    source = None
    if p.get("#source"):
        if p["#source"].inner().phrase.builder == "contents":
            raise NotMeantError
        source = thing(p["#source"], s, s.program.things)
    elif routine.sort == "procedure" and subject and subject.value != ir.YOU and subject.type != GAME:
        source = subject.value
    return [
        ir.Act(routine.name, tuple(args[role.name] for role in routine.roles), tags, source),
        *(s.build(p["#again"]) if p.get("#again") else ()),
    ]


@builder
def passive(p: Parse, s: Scope) -> list[ir.Act]:
    """ "X is ...ed" as an effect, for a procedure: its subject is whatever is resolving."""
    verb = p["verb"]
    if verb.phrase.builder != "describe" or verb.arg.sort != "procedure" or verb.arg.subject is not None:
        raise NotMeantError
    if any(role.name == verb.phrase.gap and role.type == NUMBER for role in verb.arg.roles):
        raise NotMeantError
    return perform(verb, s, p["object"])


def _slots(p: Parse, s: Scope, routine: Routine, sketch: Sketch) -> dict[str, ir.Expr]:
    """Where each role of the routine is to be found in the event that it comes to."""
    if routine.sort != "procedure":
        return {
            role.name: sketch.field("#subject" if i == routine.subject else role.name)
            for i, role in enumerate(routine.roles)
        }
    if underlying(routine, s) is routine or routine.alias is None:
        message = f"'{routine.name}' is not a single event, so text cannot watch for it."
        raise mismatch(p, message, "Declare it with 'event' instead of 'to'.")
    inner = s.program.routines[routine.alias.routine]
    pairs = list(zip(inner.roles, routine.alias.args, _slots(p, s, inner, sketch).values(), strict=True))
    own = {role.name for role in routine.roles}
    found = {arg.name: value for _, arg, value in pairs if isinstance(arg, ir.Var) and arg.name in own}
    for role, arg, value in pairs:
        fixed = substitute(arg, found | {"you": sketch.field("#owner")})
        if fixed == value or (inner.op == "move" and role.name in ("from", "end")):
            continue
        if names_read(arg) & (own - set(found)) or any(isinstance(node, ir.Dice | ir.Pick) for node in walk(arg)):
            message = (
                f"The event that '{routine.name}' comes to does not show all its slots, so text cannot watch for it."
            )
            raise mismatch(p, message, "Declare it with 'event' instead of 'to'.")
        same = ir.Compare("=", ir.Count(value), ir.ZERO) if fixed == ir.NOBODY else ir.Among(value, fixed)
        sketch.tests.append(ir.Compare("=", value, fixed) if role.type == NUMBER else same)
    sketch.tests += [ir.Among(ir.Const((tag,)), sketch.field("#tags")) for tag in sorted(routine.alias.tags)]
    return found


@builder
def describe(p: Parse, s: Scope, sketch: Sketch) -> None:
    routine: Routine = p.arg
    values, event = _slots(p, s, routine, sketch), underlying(routine, s)
    sketch.routines.add(event.name)
    if routine.subject is not None and routine.roles[0].name in values:
        match(sketch, values[routine.roles[0].name], sketch.subject, routine.roles[0].type, s)
    elif routine.sort == "procedure":
        match_source(sketch, sketch.subject, s)
    elif sketch.subject is not None:
        raise NotMeantError
    for index, role in enumerate(routine.roles):
        if index == routine.subject or not (p.get(role.name) or p.phrase.gap == role.name):
            continue
        if role.name not in values:
            raise NotMeantError
        if role.unit:
            q = quantity_slot(p, sketch, role.name, s)
            if q is not None:
                match_quantity(sketch, _counts(q, role, s), event, s)
            if p.phrase.gap == role.name:
                sketch.gap_unit = s.words.units[s.words.keys(role.unit)]
        elif role.type == NUMBER:
            if p.phrase.gap == role.name:
                raise NotMeantError
            bound, amount = s.build(p[role.name])
            match_amount(p[role.name], sketch, bound, amount, s)
        elif role.type == PLACE:
            with s.drafting("plain"):
                sketch.tests.append(ir.Among(values[role.name], s.value(p[role.name])))
        else:
            match_slot(p, sketch, role.name, values[role.name], role.type, s)


@builder
def describe_whole(p: Parse, s: Scope) -> Sketch:
    """An event that has no subject, such as "the bell rings"."""
    sketch = Sketch(s.fresh(), mood="would" if "would" in p.phrase.elements else "")
    describe(p, s, sketch)
    s.mention(sketch.event, p)
    return sketch


def _arguments(p: Parse, s: Scope, roles: Sequence[Role], args: dict[str, ir.Expr]) -> dict[str, ir.Expr]:
    for role in roles:
        if role.name not in args:
            args[role.name] = argument(p[role.name], s, role, args)
    return args


def _call(p: Parse, s: Scope, sort: str, args: dict[str, ir.Expr]) -> ir.Expr:
    definition = ready(p, s, p.arg)
    if definition.sort != sort and definition.block.understood:
        raise NotMeantError
    return call(p, s, definition, _arguments(p, s, definition.roles, args), sort)


@builder
def defined_amount(p: Parse, s: Scope) -> ir.Expr:
    return _call(p, s, "amount", {})


@builder
def defined_claim(p: Parse, s: Scope) -> ir.Expr:
    return claim(s, lambda: _call(p, s, "condition", {}))


@builder
def defined_property(p: Parse, s: Scope) -> ir.Expr:
    role = p.arg.roles[0]
    subject = actor(p, s, role.type).value
    test = claim(s, lambda: _call(p, s, "condition", {role.name: subject}))
    return ir.Not(test) if p.phrase.gap == "not" else test


@builder
def defined_qualifier(p: Parse, s: Scope, description: Description) -> None:
    with describing(p, s, description):
        description.tests.append(about(description.member, s, lambda: defined_property(p, s)))


@builder
def defined_adjective(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return call(p, s, p.arg, {p.arg.roles[0].name: subject.value}, "condition")


@builder
def defined_things(p: Parse, s: Scope) -> NounPhrase:
    definition: Definition = p.arg
    value = _call(p, s, "things", {})
    types = definition.type if definition.block.understood else s.program.things
    return known(p, Mention(value, types, p.text, plural=definition.plural))


def template_arguments(p: Parse, s: Scope, template: Template) -> dict[tuple[str, ...], Mention]:
    """A keyword's or label's slots stand for their text, and are read afresh each time."""
    names = {}
    for role in template.roles:
        with s.drafting("plain"), s.setting(mentions=list(s.mentions)):
            if role.type == NUMBER:
                value = s.value(p[role.name])
            else:
                value = candidates(noun_phrase(p[role.name], s, role.type), s, anywhere=True)
        names[s.words.keys(role.name)] = Mention(value, role.type, role.name, plural=role.type != NUMBER, settled=True)
    return names


@builder
def use_template(p: Parse, s: Scope, labelled: tuple[Line, ...] = ()) -> ir.Effect:
    return expand(p, s, p.arg, template_arguments(p, s, p.arg), labelled)


@builder
def take_periods(p: Parse, s: Scope) -> ir.Effect:
    times = s.value(p["#times"])
    if times == ir.ONE:
        raise NotMeantError
    acts = tuple(replace(act, span=p.span) for act in perform(p, s))
    return ir.Repeat(ir.Batch((), acts, s.fresh(), span=p.span), times)
