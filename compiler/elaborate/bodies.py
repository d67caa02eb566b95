"""Compile the bodies of routines, defines, keywords, labels and policies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...dsl.diagnostics import Diagnostic, TextError, problem
from ...dsl.parser import parse_line
from ...dsl.syntax import Tokens, span_of, spell
from ..declare.blocks import Entry, field_name, inline_tokens
from ..declare.forms import Header, is_noun
from ..english.matcher import Parse
from ..english.vocabulary import Template, Vocabulary
from ..model import ir
from ..model.program import GAME, GAME_ID, NUMBER, Block, Definition, Kind, Role, Routine, ValueSort
from ..model.trees import combine, sequence
from ..model.typesets import any_of
from .lines import Group, line_groups
from .parts import check_running
from .references import Description, candidates, fix, noun_phrase
from .resolve import resolve
from .scope import Mention, Scope
from .text import body_effect, expand, group_effect

# What a label is tried out with: an effect, a test, an amount, standing text and a trigger.
_FILLERS = "Nothing happens", "1 is 1", "1", "You can't win", "When you win, nothing happens"


def scope_with(words: Vocabulary, block: Block, roles: Sequence[Role], you: Mention | None = None) -> Scope:
    """The header counts as the earliest sentence."""
    s = Scope(words, block, you, running=True)
    for role in roles:
        slot = Mention(ir.Var(role.name), role.type, role.name, plural=role.group, sentence=-1)
        s.names[words.keys(role.name)] = slot
        if role.type != NUMBER:
            s.mentions.append(slot)
    return s


def _anyone(words: Vocabulary) -> Mention:
    return Mention(ir.YOU, words.program.things | GAME, "you")


def compile_routine(entry: Entry, header: Header, routine: Routine, words: Vocabulary) -> None:
    you = _anyone(words) if routine.sort == "procedure" else None
    if routine.subject is not None:
        you = Mention(ir.Var(routine.roles[0].name), routine.roles[0].type, "you")
    s = scope_with(words, entry.block, routine.roles, you)
    routine.body = ir.Gap(f"'{routine.name}' did not compile", span=entry.block.span)
    opening = _describe_slots(header, routine, s)
    groups = line_groups(entry.lines)
    gates = [at for at, group in enumerate(groups) if field_name(group[0]) in ("requires", "cost")]
    if gates and routine.sort != "action":
        message = f"Only an action has '{field_name(groups[gates[0]][0])}:'."
        raise problem("syntax", message, groups[gates[0]][0].span, "Declare this with 'action', or write 'If ...,'.")
    errors: list[Diagnostic] = []
    first = gates[-1] + 1 if gates else 0
    for group in groups[:first]:
        try:
            opening.append(gate(group, s))
        except TextError as error:
            errors += error.diagnostics
    try:
        body = body_effect([line for group in groups[first:] for line in group], s)
        check_running(sequence([*opening, body]))
    except TextError as error:
        errors += error.diagnostics
    if errors:
        routine.opening = routine.body
        raise TextError(*errors)
    opening += _aiming(routine, words)
    routine.opening, routine.body, routine.needs_you = sequence(opening), body, s.needs_you
    if routine.sort == "procedure" and isinstance(body, ir.Batch) and not body.binds and len(body.acts) == 1:
        inner = words.program.routines[body.acts[0].routine]
        if (inner.sort in ("event", "builtin") and inner.op != "create") or inner.alias:
            routine.alias = body.acts[0]
        if routine.alias or inner.sort == "action" or inner.amounts_to:
            routine.amounts_to = body.acts[0]


def _aiming(routine: Routine, words: Vocabulary) -> list[ir.Effect]:
    """For the action that a convention names, as in "targets are chosen when a card is played"."""
    verb = routine.wording[1] if routine.sort == "action" else ""
    if not verb or words.conventions.settled.get("targets") not in words.lexicon.past_forms(str(verb))[1]:
        return []
    cards = [role for role in routine.roles[1:] if role.type & words.zoned]
    return [ir.Aim(ir.Var(role.name), ir.Var(routine.roles[0].name), span=routine.body.span) for role in cards[:1]]


def gate(group: Group, s: Scope) -> ir.Effect:
    split = group[0].split()
    if split is None or field_name(group[0]) not in ("requires", "cost"):
        return group_effect(group, s)
    inline_tokens(split[1])
    if field_name(group[0]) == "cost":
        return ir.Payment(
            body_effect((*split[1].body(), *group[1:]), s), split[1].raw().rstrip("."), span=split[1].span
        )
    sentences = [sentence for top in (split[1], *group[1:]) for line in top.walk() for sentence in line.sentences]
    return sequence(ir.Require(condition(each, s), spell(each), span=span_of(each)) for each in sentences)


def condition(tokens: Tokens, s: Scope) -> ir.Expr:
    s.sentence += 1
    test: ir.Expr = resolve(tokens, "condition", s, lambda p, twin: twin.test(p))
    return test


def _describe_slots(header: Header, routine: Routine, s: Scope) -> list[ir.Effect]:
    """A slot's description says where to look for its things. An action also requires it."""
    requirements: list[ir.Effect] = []
    for role in routine.roles:
        if role.new and routine.sort == "action":
            message = f"An action is tried before it is taken, so its {role.name} cannot be new."
            raise problem("syntax", message, s.block.span, "Declare it with 'event' or 'to'.")
        if (tokens := header.details.get(role.name)) is None:
            continue
        elsewhere = None
        slot, about = ir.Var(role.name), f"The {role.name} is a {spell(tokens)}"
        with s.setting(mentions=list(s.mentions)):
            if role.type == NUMBER:
                role.bounds = resolve(tokens[1:], "comparison", s, lambda p, twin: _range(p, twin))
                assert role.bounds
                test: ir.Expr = ir.Logic(
                    "and", (ir.Compare(">=", slot, role.bounds[0]), ir.Compare("<=", slot, role.bounds[1]))
                )
            else:
                description: Description = resolve(tokens, "described", s)
                role.pool, role.random = description.items(), description.how == "random"
                test = ir.Among(slot, role.pool)
                if isinstance(description.base, ir.Contents):
                    elsewhere = ir.Among(slot, replace(description, base=None).items(anywhere=True))
        if routine.sort == "action":
            requirements.append(ir.Require(test, about, elsewhere, span=span_of(tokens)))
    return requirements


def _range(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    if p.phrase.builder != "between":
        raise problem("syntax", "A number slot can only give its range.", p.span, "Write '{N: number from 1 to 3}'.")
    return s.value(p["low"]), s.value(p["high"])


def compile_definition(entry: Entry, header: Header, definition: Definition, words: Vocabulary) -> None:
    definition.value = ir.Gap(f"'{definition.name}' did not compile", span=entry.block.span)
    s = scope_with(words, entry.block, definition.roles, _anyone(words))
    s.this = Mention(ir.THIS, words.program.things, "this")
    if header.details:
        tokens = next(iter(header.details.values()))
        raise problem("syntax", "A define's slot is only a kind or a number.", span_of(tokens), "Test the rest below.")
    key = next((resolve(inline_tokens(line), "amount", s) for line in entry.take("by")), None)
    cases: list[tuple[ir.Expr, _Meaning]] = []
    for line in (each for top in entry.lines for each in (top.walk() if key is None else (top,))):
        if line.error:
            raise TextError(line.error)
        for sentence in line.sentences if key is None else (line.tokens,):
            if (
                len(cases) == 1
                and cases[0][0] == ir.TRUE
                and cases[0][1][0] == "condition"
                and line.span in entry.added
            ):
                # An extension gives another way for it to be so.
                cases[0] = (
                    ir.TRUE,
                    ("condition", combine("or", (cases[0][1][1], condition(sentence, s))), cases[0][1][2]),
                )
                continue
            if cases and cases[-1][0] == ir.TRUE:
                hint = "A define is one description, or several that start 'If ...,' and a last 'Otherwise, ...'."
                raise problem("syntax", "The sentence before this already covers every case.", span_of(sentence), hint)
            s.sentence += 1
            cases.append(resolve(sentence, "case" if key is None else "row", s, _case(key, is_noun(header))))
    if not cases:
        raise problem("syntax", "This define has no meaning.", entry.block.span, "Give it after the colon.")
    meanings = [meaning for _, meaning in cases if not isinstance(meaning[1], ir.Gap)] or [cases[0][1]]
    if len({meaning[0] for meaning in meanings}) > 1:
        raise problem(
            "type-mismatch", "The cases of this define give different sorts of thing.", entry.block.span, "Split it."
        )
    is_untold = isinstance(meanings[0][1], ir.Gap) and "is" in definition.name.split()
    definition.sort = "condition" if is_untold else meanings[0][0]
    definition.type = any_of(meaning[2].type for meaning in meanings)
    definition.plural = any(meaning[2].plural for meaning in meanings)
    values = tuple((test, meaning[1]) for test, meaning in cases)
    definition.value = values[0][1] if values[0][0] == ir.TRUE else ir.Cases(values, span=entry.block.span)


_Meaning = tuple[ValueSort, ir.Expr, Mention]


def _case(key: ir.Expr | None, as_noun: bool) -> Callable[[Parse, Scope], tuple[ir.Expr, _Meaning]]:
    def build(p: Parse, s: Scope) -> tuple[ir.Expr, _Meaning]:
        test: ir.Expr = s.test(p["condition"]) if p.get("condition") else ir.TRUE
        if key is not None and p.get("comparison"):
            test = s.value(p["comparison"], key)
        elif key is not None and p.get("low"):
            test = ir.Logic(
                "and", (ir.Compare(">=", key, s.value(p["low"])), ir.Compare("<=", key, s.value(p["high"])))
            )
        body, number = p["meaning"], Mention(ir.ZERO, NUMBER)
        if body.get("string"):
            return test, ("amount", ir.Gap(body["string"].text.strip('"'), span=body.span), number)
        if body.get("condition"):
            return test, ("condition", s.test(body["condition"]), number)
        with s.drafting("choice"):
            if body.get("amount"):
                return test, ("amount", s.value(body["amount"]), number)
            phrase = noun_phrase(body["things"], s)
            if as_noun and phrase.bound in ("a", "all", "bare", "or", "and"):
                return test, (
                    "things",
                    candidates(phrase, s, anywhere=True),
                    Mention(ir.NOBODY, phrase.type, plural=True),
                )
            whole = fix(phrase, s)
            return test, ("things", whole.value, whole)

    return build


def check_template(entry: Entry, template: Template, words: Vocabulary) -> None:
    """Try a keyword or label out, so that its faults are reported once and even if no card uses it."""
    has_hole = any(token.sort == "ellipsis" for top in template.lines for line in top.walk() for token in line.tokens)
    if has_hole != (entry.block.sort == "label"):
        message = "A label needs '...' where its text goes." if not has_hole else "Only a label can have '...'."
        raise problem("syntax", message, entry.block.span, "Add '...' to a label, or declare it with the other word.")
    bearer = template.limit or words.program.things
    faults: list[TextError] = []
    for filler in _FILLERS if has_hole else _FILLERS[:1]:
        s = scope_with(words, entry.block, (), Mention(ir.YOU, words.owners(bearer), "you"))
        s.this, s.running = Mention(ir.THIS, bearer, "this"), False
        slots = {
            words.keys(role.name): Mention(
                ir.ONE if role.type == NUMBER else ir.NOBODY, role.type, role.name, role.type != NUMBER
            )
            for role in template.roles
        }
        line = parse_line(filler, entry.block.span)
        try:
            part = expand(Parse(words.grammar.phrases[0], entry.head, 0, {}), s, template, slots, (line,))
            template.runs = not isinstance(part, ir.Part) or part.effect != ir.NOTHING or (has_hole and not part.text)
            return
        except TextError as error:
            # Its text may speak of what the card's earlier lines mention.
            if all("has been mentioned" in each.message for each in error.diagnostics):
                return
            faults.append(error)
    raise faults[0]


def compile_policy(entry: Entry, words: Vocabulary) -> tuple[ir.Effect, ...]:
    actors = [routine.roles[0].type for routine in words.program.routines.values() if routine.sort == "action"]
    you = replace(_anyone(words), type=any_of(actors)) if actors else _anyone(words)
    lines = []
    for group in line_groups(entry.lines):
        try:
            lines.append(group_effect(group, scope_with(words, entry.block, (), you)))
            check_running(lines[-1])
        except TextError as error:
            words.report(entry.block, error)
    return tuple(lines)


def attribute_amount(words: Vocabulary, tokens: Tokens, kind: Kind, block: Block) -> ir.Expr:
    """The base or the limit of a number, a counter or a zone."""
    if len(plain := words.lexicon.expand(tokens)) == 1 and plain[0].sort == "number" and plain[0].text.isdecimal():
        return ir.Const(int(plain[0].text), span=plain[0].span)
    holder = Mention(ir.THIS, kind.type, "this", sentence=-1)
    you = Mention(ir.YOU, words.owners(kind.type), "you") if kind.id != GAME_ID else None
    value: ir.Expr = resolve(tokens, "amount", Scope(words, block, you, holder, mentions=[holder], holder=holder))
    return value
