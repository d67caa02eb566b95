"""Use a define. Its body is compiled when it is first needed, which is how circles are found."""

from __future__ import annotations

from ...dsl.diagnostics import problem
from ..english.matcher import Parse
from ..model import ir
from ..model.program import Definition
from ..model.trees import contains, names_read
from .references import Description
from .scope import NotMeantError, Scope, mismatch


def ready(p: Parse, s: Scope, definition: Definition) -> Definition:
    if definition.block in s.words.compiling:
        cycle = [block.name for block in s.words.compiling[s.words.compiling.index(definition.block) :]]
        message = f"'{definition.name}' is defined in terms of itself: {' needs '.join([*cycle, definition.name])}."
        raise problem("circular-definition", message, p.span, "Define one of them without the other.")
    s.words.need(definition.block)
    return definition


def call(p: Parse, s: Scope, definition: Definition, args: dict[str, ir.Expr], sort: str) -> ir.Expr:
    ready(p, s, definition)
    if definition.sort != sort and definition.block.understood:
        raise NotMeantError
    for name, mention in (("you", s.you), ("this", s.this)):
        if name in names_read(definition.value):
            if mention is None:
                message = f"'{definition.name}' speaks of '{name}', and there is no '{name}' here."
                raise mismatch(p, message, "Give the define a slot for it instead.")
            args[name] = mention.value
            s.needs_you |= name == "you"
    return ir.Call(definition.name, tuple(args.items()), span=p.span)


def defined_noun(p: Parse, s: Scope, definition: Definition, description: Description) -> None:
    value, description.is_defined = call(p, s, definition, {}, "things"), True
    description.type = definition.type if definition.block.understood else s.program.things
    if contains(definition.value, ir.Contents, ir.Pick):
        description.base = value
    else:
        description.tests.append(ir.Among(description.member.value, value))
