"""Compile a ruling: its situation, what happens, and what must then be so."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from ...dsl.diagnostics import Diagnostic, TextError, problem
from ...dsl.syntax import Line, Tokens, span_of, spell
from ..declare.blocks import Entry, inline_tokens, name_of
from ..declare.defaults import is_for_questions
from ..declare.lexicon import read_own_conventions
from ..english.hints import did_you_mean
from ..english.vocabulary import Vocabulary
from ..model import ir
from ..model.program import Block, Ruling, Step
from ..model.trees import changed, combine, find, sequence
from ..model.trees import steps as steps_of
from .bodies import condition
from .lines import line_sentences
from .orders import read_preferences
from .parts import check_running
from .resolve import chosen_parses, resolve
from .scope import Mention, Scope
from .spoken import when_steps
from .text import body_effect

_FIELDS = (
    "given",
    "playing",
    "when",
    "choosing",
    "rolling",
    "then",
    "possibly",
    "chance",
    "average",
    "refused",
    "stops",
    "prefer",
    "convention",
    "answer",
)
_STOPS = {"in a loop": "loop", "with no target": "empty", "at a gap": "gap", "at a tie": "tie"}
_STOPS |= {"at an unstated order": "order", "out of steps": "budget"}


def _scope_for(ruling: Block, words: Vocabulary) -> Scope:
    return Scope(words, ruling, running=True, in_ruling=True)


def compile_ruling(entry: Entry, words: Vocabulary) -> Ruling:
    ruling = Ruling(entry.block, entry.block.name)
    s = _scope_for(entry.block, words)
    steps: list[Step] = []
    errors: list[Diagnostic] = list(entry.errors)
    for line in entry.lines:
        try:
            _read_line(line, ruling, steps, s)
        except TextError as error:
            # Names that a broken line would have introduced are not news.
            known = {each.message for each in errors}
            errors += [
                each
                for each in error.diagnostics
                if each.message not in known and not (errors and "given:" in each.hint)
            ]
    checks = [step for step in steps if step.sort not in ("given", "when")]
    if not errors and entry.block.sort == "ruling" and not checks and (steps or not ruling.answer):
        hint = "Add 'then:', 'possibly:', 'chance P:', 'average N:' or 'refused:'; or give only 'answer:'."
        errors.append(
            Diagnostic("syntax", "This ruling expects nothing, so it could never fail.", entry.block.span, hint)
        )
    if steps and steps[0].moves is not None:
        used = [each.value for step in steps for each in find(ir.Const, step.effect, step.value)]
        steps[0] = replace(steps[0], named=tuple(name for name in steps[0].named if (name,) in used))
    ruling.steps = tuple(steps)
    ruling.errors = tuple(replace(error, rules=(ruling.question,)) for error in errors)
    return ruling


def _sentences(line: Line) -> list[Tokens]:
    inline_tokens(line)
    return [sentence for each in line.body() for sentence in line_sentences(each)]


def _read_line(line: Line, ruling: Ruling, steps: list[Step], s: Scope) -> None:
    split = line.split()
    if split is None and line.error:
        raise TextError(line.error)
    head, rest = split or (line.tokens, line)
    sort = head[0].text.lower() if head else ""
    if split is None or sort not in _FIELDS or bool(head[1:]) != (sort in ("chance", "average")):
        hint = did_you_mean(sort, _FIELDS, "") if sort not in _FIELDS else ""
        hint = hint or "Its lines start 'given:', 'when:', 'choosing:', 'then:', 'chance 1/2:', 'average 3:' and so on."
        raise problem(
            "syntax", "This is not a line that a ruling can have.", span_of(head) if head else line.span, hint
        )
    text = rest.raw()
    if sort == "answer":
        ruling.answer = text
    elif sort == "prefer":
        ruling.prefer |= read_preferences(Entry(ruling.block, (), [rest]), s.words)
    elif sort == "convention":
        read_own_conventions(Entry(ruling.block, (), [rest]), ruling.settled)
    elif sort == "given":
        steps.append(Step("given", text, line.span, given(rest.body(), s)))
    elif sort == "playing":
        if steps or rest.text:
            hint = "Put it first, with each move on a line of its own below it."
            raise problem("syntax", "'playing:' plays the game from its start.", line.span, hint)
        named = _name_pieces(" ".join(each.raw() for each in ruling.block.lines if each is not line), s)
        steps.append(Step("when", "the game is played", line.span, moves=line.children, named=named))
    elif sort == "when":
        inline_tokens(rest)
        steps += when_steps(rest, line.span, s)
    elif sort in ("choosing", "rolling"):
        if not steps or steps[-1].sort != "when":
            raise problem("syntax", f"'{sort}:' answers the 'when:' just before it.", line.span, "Move it under one.")
        inline_tokens(rest)
        sentences = [sentence for each in rest.walk() for sentence in each.sentences]
        answers = tuple(name_of(piece) for sentence in sentences for piece in _answers(sentence) if piece)
        last = steps[-1]
        steps[-1] = (
            replace(last, choices=last.choices + answers)
            if sort == "choosing"
            else replace(last, rolls=last.rolls + answers)
        )
    elif sort == "then":
        steps += [Step("then", spell(each), span_of(each), value=condition(each, s)) for each in _sentences(rest)]
    elif sort == "refused":
        for sentence in _sentences(rest):
            effect = body_effect((replace(rest, sentences=(sentence,), children=()),), s)
            check_running(effect)
            steps.append(
                Step("refused", spell(sentence), span_of(sentence), value=ir.Possible(effect, span=span_of(sentence)))
            )
    elif sort == "stops":
        status = _STOPS.get(spell(inline_tokens(rest)).lower())
        if status is None:
            raise problem(
                "syntax", "This is not a way for a run to stop.", rest.span, f"Write one of: {', '.join(_STOPS)}."
            )
        steps.append(Step("stops", text.rstrip("."), line.span, expected=ir.Const(status)))
    elif sort == "average":
        amount = resolve(inline_tokens(rest), "amount", s)
        steps.append(Step("average", text.rstrip("."), line.span, value=amount, expected=_number(head[1:])))
    else:
        test = combine("and", [condition(each, s) for each in _sentences(rest)])
        expected = _number(head[1:], chance=True) if head[1:] else None
        steps.append(
            Step("chance" if expected else "possibly", text.rstrip("."), line.span, value=test, expected=expected)
        )


def _name_pieces(text: str, s: Scope) -> tuple[str, ...]:
    """A game calls what it creates "player 1", "player 2", or "Spark", "Spark 2". Bind those that the text uses."""
    found = {
        kind.name + number: kind.id
        for kind in s.program.kinds.values()
        if kind.name.lower() in text.lower()
        for number in re.findall(rf"(?<!\w){re.escape(kind.name)}( \d+|)(?!\w)", text, re.IGNORECASE)
        if number or kind.is_card
    }
    for name, kind in found.items():
        s.names[s.words.keys(name)] = Mention(ir.Const((name,)), frozenset({kind}), name)
    return tuple(found)


def _answers(tokens: Tokens) -> list[Tokens]:
    """Split at commas, except within brackets."""
    answers: list[Tokens] = [()]
    depth = 0
    for token in tokens:
        depth += (token.sort == "open") - (token.sort == "close")
        answers[-1:] = [answers[-1], ()] if token.text in (",", ";") and not depth else [(*answers[-1], token)]
    return answers


def _number(tokens: Tokens, chance: bool = False) -> ir.Const:
    text = "".join(token.text for token in tokens)
    try:
        value = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        raise problem("syntax", f"'{text}' is not a number.", span_of(tokens), "Write 1/3, 0.25, 25% or 2.") from None
    if chance and not 0 <= value <= 1:
        raise problem("type-mismatch", "A chance is from 0 to 1.", span_of(tokens), "Write 1/4, 0.25 or 25%.")
    return ir.Const(value)


def given(lines: tuple[Line, ...], s: Scope) -> ir.Effect:
    effects: list[ir.Effect] = []
    stated: dict[tuple[ir.Expr, str], ir.Expr | None] = {}
    errors: list[Diagnostic] = []
    for sentence in (sentence for line in lines for sentence in _sentences(line)):
        try:
            if situation := _situation(sentence, s):
                effects.append(_situated(situation, sentence, s))
            else:
                s.sentence += 1
                effects.append(resolve(sentence, "fact", s))
                _check_consistent(effects[-1], stated, sentence)
        except TextError as error:
            errors += [each for each in error.diagnostics if not (errors and "given:" in each.hint)]
    if errors:
        raise TextError(*errors)
    return sequence(effects)


def _check_consistent(effect: ir.Effect, stated: dict[tuple[ir.Expr, str], ir.Expr | None], sentence: Tokens) -> None:
    """A fact may adjust a named situation, but not another fact beside it."""
    for fact in steps_of(effect):
        if not isinstance(fact, ir.Setup) or not isinstance(fact.items, ir.Const):
            continue
        if isinstance(fact.value, ir.Const | ir.Place):
            topic = fact.name if fact.op == "set" else "#place"
            if (
                fact.name not in ("owner", "controller")
                and stated.setdefault((fact.items, topic), fact.value) != fact.value
            ):
                message = f"This contradicts an earlier fact about {fact.items.value[0]}."
                raise problem("type-mismatch", message, span_of(sentence), "Keep one of them.")


def _situation(sentence: Tokens, s: Scope) -> Block | None:
    is_quoted = len(sentence) == 1 and sentence[0].sort == "string"
    return s.words.situations.get(s.words.keys(name_of(sentence) if is_quoted else sentence))


def _situated(situation: Block, sentence: Tokens, s: Scope) -> ir.Effect:
    """Many rulings start from one situation, which is then read only once."""
    if situation.name in s.expanding:
        raise problem(
            "circular-definition",
            f"The situation '{situation.name}' uses itself.",
            span_of(sentence),
            "Break the circle.",
        )
    is_first = (
        not s.sentence and chosen_parses.get() is None and changed(s, expanding=()) == _scope_for(s.block, s.words)
    )
    if is_first and situation in s.words.openings:
        effect, after = s.words.openings[situation]
        s.adopt(changed(after.fork(), block=s.block, expanding=s.expanding))
        return effect
    with s.setting(expanding=(*s.expanding, situation.name)):
        effect = given(situation_lines(situation.lines), s)
    if is_first:
        s.words.openings[situation] = effect, s.fork()
    return effect


def situation_lines(lines: tuple[Line, ...]) -> tuple[Line, ...]:
    """A situation's facts may stand under 'given:', or on their own."""
    splits = [(line, line.split()) for line in lines if not is_for_questions(line)]
    return tuple(split[1] if split and spell(split[0]).lower() == "given" else line for line, split in splits)
