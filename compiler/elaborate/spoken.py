"""A ruling's `when:`, in which an action may be put as it is at a table.

"Ana uses Mend on Ben" names what the card will pick, and "Ana pushes Ben for 2 steps" names what a bare number counts.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...dsl.diagnostics import Span, TextError, problem
from ...dsl.syntax import Line, Tokens, spell
from ..model import ir
from ..model.program import Role, Step
from ..model.trees import find
from .lines import line_sentences
from .parts import check_running
from .routes import bodies, resolves
from .scope import Scope
from .text import body_effect

_AIMING = ("on", "at", "against", "targeting")


def when_steps(line: Line, span: Span, s: Scope) -> list[Step]:
    """`line` is what follows the colon. If a sentence has an aim, each sentence is a step of its own."""
    try:
        return [Step("when", line.raw(), span, _effect(line.body(), s))]
    except TextError as error:
        steps = []
        for sentence in (each for part in line.body() for each in line_sentences(part)):
            if not (found := spoken_effect(sentence, line, s)):
                raise error from None
            steps.append(Step("when", f"{spell(sentence)}.", span, found[0], aim=found[1]))
        return steps


def takes_aim_for_place(effect: ir.Effect) -> bool:
    """ "Ana plays Bolt on Ben" could be read as playing the Bolt that is attached to Ben."""
    tests = find(ir.Among, *(each for each in find(ir.Pick, effect) if each.how == "the"))
    return any(isinstance(each.items, ir.Attribute) and isinstance(each.group, ir.Const) for each in tests)


def _effect(lines: tuple[Line, ...], s: Scope) -> ir.Effect:
    twin = s.fork()
    effect = body_effect(lines, twin)
    check_running(effect)
    sentences = (each for line in lines for each in line_sentences(line))
    if takes_aim_for_place(effect) and any(_names_card_and_aim(each, s) for each in sentences):
        raise problem("syntax", "This names a target that nothing here picks.", lines[0].span, "Leave the target out.")
    s.adopt(twin)
    return effect


def spoken_effect(sentence: Tokens, line: Line, s: Scope) -> tuple[ir.Effect, str] | None:
    """One sentence's effect, and its aim if it has one."""
    for tokens, aim, unit in _cuts(sentence, s):
        try:
            effect = _effect((replace(line, sentences=(tokens,), children=()),), s)
        except TextError:
            continue
        counted = {role.unit for body in bodies(effect, s) for act in find(ir.Act, body) for role in _roles(act, s)}
        is_action = any(s.program.routines[act.routine].sort == "action" for act in find(ir.Act, effect))
        if (not aim or is_action or resolves(effect, s)) and (not unit or unit in map(s.words.keys, counted)):
            return effect, aim
    return None


def _names_card_and_aim(sentence: Tokens, s: Scope) -> bool:
    heads = (head for head, aim, _ in _cuts(sentence, s) if aim)
    return any(
        s.words.keys(head[at:]) in s.names and head[at - 1].text.lower() != "the"
        for head in heads
        for at in range(1, len(head))
    )


def _roles(act: ir.Act, s: Scope) -> tuple[Role, ...]:
    return s.program.routines[act.routine].roles


def _cuts(sentence: Tokens, s: Scope) -> Iterator[tuple[Tokens, str, tuple[str, ...]]]:
    """The sentence whole, and then without an aim or a unit at its end."""
    yield sentence, "", ()
    for at, token in enumerate(sentence[:-1]):
        rest = s.words.keys(sentence[at + 1 :])
        named = s.names.get(rest)
        if at and token.text.lower() in _AIMING and named and isinstance(named.value, ir.Const):
            yield sentence[:at], named.value.value[0], ()
        elif token.sort == "number" and rest in s.words.units:
            yield sentence[: at + 1], "", rest
