"""A game's own defines and keywords, where text uses them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ....dsl.syntax import Line
from ...english.matcher import Parse
from ...english.phrases import Hole
from ...english.vocabulary import Template
from ...model import ir
from ...model.program import NUMBER, Definition, Role
from ...model.trees import find
from ..calls import call, ready
from ..references import Description, NounPhrase, about, actor, candidates, claim, noun_phrase
from ..scope import Mention, NotMeantError, Scope, builder
from ..text import expand
from .amounts import arithmetic_of
from .clauses import check_rounding
from .pronouns import known
from .qualifiers import describing
from .routines import argument


def _is_located(definition: Definition, role: Role) -> bool:
    tests = find(ir.Among, definition.value)
    return any(test.items == ir.Var(role.name) and isinstance(test.group, ir.Contents) for test in tests)


def _arguments(p: Parse, s: Scope, roles: Sequence[Role], args: dict[str, ir.Expr]) -> dict[str, ir.Expr]:
    for role in roles:
        if role.name not in args:
            # A define that asks where a thing is must be offered those out of play too.
            with s.setting(anywhere=s.anywhere or _is_located(p.arg, role)):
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
def keyword_for_each(p: Parse, s: Scope) -> ir.Effect:
    """ "Worth 1 point per Gem": its number is multiplied."""
    keyword, template = p["keyword"], p["keyword"].arg
    numbers = [role for role in template.roles if role.type == NUMBER]
    check_rounding(p)
    if len(numbers) != 1 or isinstance(keyword.phrase.elements[-1], Hole):
        raise NotMeantError
    slots, key = template_arguments(keyword, s, template), s.words.keys(numbers[0].name)
    with s.drafting("plain"):
        slots[key] = replace(slots[key], value=arithmetic_of("*", slots[key].value, s.value(p["each"])))
    return expand(p, s, template, slots, ())
