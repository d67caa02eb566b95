"""Limits and other amounts are rules, in brackets or out of them: "(Limit once per turn.)", "(3 instead if ...)"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from ...dsl.diagnostics import Span, problem
from ...dsl.parser import parse_line
from ...dsl.syntax import Line, Tokens, span_of, spell
from ...dsl.words import number_value
from ..english.phrases import PREPOSITIONS
from ..model import ir
from ..model.trees import find, sequence
from .marks import hidden_attribute
from .parts import as_exchange
from .resolve import chart_for
from .scope import Scope

_LIMIT = re.compile(
    r"(?:(?:limit|limited to|max|maximum)(?: [:.])? |(?:\w+ ){0,5}only |at most )?"
    r"(?:(once|twice)|(\w+) (?:times?|uses?)|(?:(?<=limit )|(?<=max )|(?<=maximum ))(\w+))"
    r" (?:per|each|a|every) ([\w -]+?)(?: only)?"
)
_MARK = "use-mark"
_PICKING = ("a", "an", "another", "target")
_OWN_USE = {"use", "usable", "activate", "do", "trigger", "triggers", "this", "ability", "effect", "you", "may", "can"}


class UseLimit(NamedTuple):
    uses: int
    period: str
    span: Span


def use_limit(sentence: Tokens, s: Scope) -> UseLimit | None:
    """For a sentence that says only how often its ability may be used."""
    at = next((at for at, token in enumerate(sentence) if token.text.lower() == "only"), 0)
    # In "You can only use this effect once per turn", "only" goes with the number.
    own = [*takewhile(lambda token: token.text.lower() in _OWN_USE, sentence[at + 1 :])] if at else []
    sentence = (*sentence[:at], *own, *sentence[at : at + 1], *sentence[at + 1 + len(own) :])
    words = [token.text.lower() for token in sentence]
    if len(words) > 12 or not (found := _LIMIT.fullmatch(" ".join(words))):
        return None
    if "only" in words[:-1] and not _OWN_USE.issuperset(words[: words.index("only")]):
        return None
    at = found.string.count(" ", 0, max(found.start(2), found.start(3), 0))
    count = {"once": 1, "twice": 2}[found[1]] if found[1] else number_value(sentence[at])
    period = next((name for name in s.program.periods if s.words.keys(name) == s.words.keys(found[4])), None)
    return UseLimit(count, period, span_of(sentence)) if isinstance(count, int) and period else None


def use_proviso(sentence: Tokens, s: Scope) -> Tokens:
    """The condition in "Use this ability only if ...", or "... only during ..."."""
    words = [token.text.lower() for token in sentence]
    at = words.index("only") if "only" in words[1:-2] else 0
    is_own = at and _OWN_USE.issuperset(words[:at]) and not {"use", "activate"}.isdisjoint(words[:at])
    if not is_own or words[at + 1] not in ("if", "while", "during", "on"):
        return ()
    opening = () if words[at + 1] in ("if", "while") else ("it", "is")
    return (*(sentence[at + 1]._replace(text=word) for word in opening), *sentence[at + 2 :])


def provisos_apart(line: Line) -> Line:
    """ "Use only once per turn and only during your turn" is two sentences, with the limit last."""
    last = line.sentences[-1] if line.sentences[1:] else ()
    words = [token.text.lower() for token in last]
    at = next((at for at in range(len(words)) if words[at : at + 2] == ["and", "only"]), 0)
    if not at or "only" not in words[:at] or not _OWN_USE.issuperset(words[: words.index("only")]):
        return line
    halves = last[: at - (words[at - 1] == ",")], (*last[: words.index("only")], *last[at + 1 :])
    is_limit_last = not {"once", "twice", "times"}.isdisjoint(words[at:])
    return replace(line, sentences=(*line.sentences[:-1], *(halves if is_limit_last else reversed(halves))))


def only_if(parts: Sequence[ir.Part], test: ir.Expr, said: Tokens) -> ir.Effect:
    *others, part = parts or (ir.Part((), ir.NOTHING),)
    if not part.cost:
        hint = "Start the effect with 'If ...,' instead."
        raise problem("type-mismatch", "The text before this has no cost, so nobody uses it.", span_of(said), hint)
    return sequence(
        [*others, replace(part, cost=sequence([ir.Require(test, spell(said), span=span_of(said)), part.cost]))]
    )


def limited(parts: Sequence[ir.Part], limit: UseLimit, about: str) -> ir.Effect:
    """The last of an ability's parts, with the limit on its trigger, or else on running it."""
    *others, part = parts or (ir.Part((), ir.NOTHING),)
    if part.effect == ir.NOTHING and len(part.text) == 1:
        return sequence([*others, replace(part, text=(_with_limit(part.text[0], limit),))])
    if part.text or part.effect == ir.NOTHING or limit.uses != 1:
        raise _not_a_trigger(limit)
    # It is its own label too, so that it alone can be switched off until the period ends.
    own = f"'{about.rstrip('.')}'"
    off = ir.Blank(ir.THIS, frozenset({own}), False, span=limit.span)
    until = ir.Duration() if limit.period == "game" else ir.Duration(limit.period)
    spent = ir.Lasting((off,), until, ("this",), about=f"{own} has been used", span=limit.span)
    effect = sequence([spent, part.effect])
    if isinstance(part.effect, ir.If) and (bought := as_exchange(part.effect)):
        # A price that cannot be paid does not use it up.
        effect = replace(part.effect, then=replace(bought, then=sequence([spent, bought.then or ir.NOTHING])))
    once = replace(part, labels=(*part.labels, own), effect=effect, about=about)
    return sequence([*others, once])


def counted(parts: Sequence[ir.Part], limit: UseLimit, is_shared: bool, s: Scope) -> ir.Effect:
    """Each use leaves a mark on its copy until the period ends. "Max 1 per round" adds up those of all the copies."""
    *others, part = parts or (ir.Part((), ir.NOTHING),)
    earlier = {each.name for each in find(ir.Modifier, *s.abilities) if each.name.startswith(_MARK)}
    name = _MARK + "-again" * len(earlier)
    s.words.unit(name).attribute = hidden_attribute(name, "number", limit.span, s)
    each, until = ir.Var(s.fresh()), ir.Duration() if limit.period == "game" else ir.Duration(limit.period)
    is_a_copy = ir.Among(ir.Field(each, "#type"), ir.Field(ir.THIS, "#type"))
    copies, one = ir.Filter(ir.All(s.program.things, True, "thing"), each.name, is_a_copy), ir.Var(s.fresh())
    uses = ir.Total("sum", copies, one.name, ir.Attribute(one, name)) if is_shared else ir.Attribute(ir.THIS, name)
    is_unused = ir.Compare("<", uses, ir.Const(limit.uses))
    marking = ir.Modifier(ir.THIS, s.fresh(), name, "+", ir.ONE, span=limit.span)
    used = ir.Lasting((marking,), until, ("this",), about=f"used this {limit.period}", span=limit.span)

    def using(effect: ir.Effect) -> ir.Effect:
        """Turning an offer down is no use, and nor is failing a test that covers it all."""
        if isinstance(effect, ir.If) and effect.otherwise is None:
            return replace(effect, then=using(effect.then))
        if isinstance(effect, ir.Attempt) and effect.chooser:
            then = effect.then and sequence([used, effect.then])
            return replace(effect, then=then) if then else replace(effect, effect=sequence([used, effect.effect]))
        return sequence([used, effect])

    def guarded(text: ir.Standing) -> ir.Standing:
        if isinstance(text, ir.While) and len(text.text) == 1:
            return replace(text, text=(guarded(text.text[0]),))
        if not isinstance(text, ir.Trigger | ir.Replacement | ir.Watch):
            raise _not_a_trigger(limit)
        return replace(text, effect=ir.If(is_unused, using(text.effect), span=limit.span))

    if part.effect == ir.NOTHING and len(part.text) == 1:
        return sequence([*others, replace(part, text=(guarded(part.text[0]),))])
    if part.text or part.effect == ir.NOTHING:
        raise _not_a_trigger(limit)
    if part.cost:
        cost = sequence([ir.Require(is_unused, f"It has uses left this {limit.period}", span=limit.span), part.cost])
        return sequence([*others, replace(part, cost=cost, effect=sequence([used, part.effect]))])
    return sequence([*others, replace(part, effect=ir.If(is_unused, using(part.effect), span=limit.span))])


def _with_limit(text: ir.Standing, limit: UseLimit) -> ir.Standing:
    if isinstance(text, ir.While) and len(text.text) == 1:
        return replace(text, text=(_with_limit(text.text[0], limit),))
    if not isinstance(text, ir.Trigger | ir.Replacement | ir.Watch) or text.limit:
        raise _not_a_trigger(limit)
    return replace(text, limit=ir.Limit("uses", limit.uses, limit.period))


def _not_a_trigger(limit: UseLimit) -> Exception:
    hint = "Give it one trigger with no other limit, or count the uses with a counter."
    return problem("type-mismatch", "This limit cannot be kept on the text before it.", limit.span, hint)


def unbracketed(lines: Sequence[Line], s: Scope) -> list[Line]:
    """The lines, with each rule in brackets as a sentence of its own."""
    found: list[Line] = []
    for line in lines:
        if line.error or not (line.children or "(" in line.text or line.tokens[5:6] == () or "nly" in line.text):
            found.append(line)
            continue
        above = found[-1].sentences if found and not found[-1].children else ()
        sentences = _sentences(line, above[-1] if above else (), s)
        if above and sentences and not line.children and (not line.sentences or use_limit(sentences[0], s)):
            found[-1] = replace(found[-1], sentences=(*above, *sentences), closed=True)
        else:
            found.append(replace(line, sentences=sentences, children=tuple(unbracketed(line.children, s))))
    return found


def _sentences(line: Line, before: Tokens, s: Scope) -> tuple[Tokens, ...]:
    asides = {line.span.column + line.text.index(each): each for each in line.reminders if each in line.text}
    written = {each[0].span.column: each for each in line.sentences}
    if not asides and not any(each[-1].text == ")" for each in line.sentences):
        return line.sentences
    sentences: list[Tokens] = []
    for column in sorted({*asides, *written}):
        if column in asides:
            inner = parse_line(asides[column][1:-1], line.span._replace(column=column + 1)).sentences
            if inner and sentences and _is_a_bound(inner, s):
                sentences[-1] += _bracketed(inner[0])
                s.block.reminders = tuple(each for each in s.block.reminders if each != asides[column])
            elif inner and (rule := _as_rule(inner[0], sentences[-1] if sentences else before, s)):
                sentences += (rule, *inner[1:])
                s.block.reminders = tuple(each for each in s.block.reminders if each != asides[column])
            continue
        sentence = written[column]
        start = max((at for at, token in enumerate(sentence) if token.text == "("), default=0)
        rule = _as_rule(sentence[start + 1 : -1], sentence[:start], s) if start and sentence[-1].text == ")" else None
        sentences += _either_way(sentence[:start], rule, s) if rule else (sentence,)
    return tuple(sentences)


def _bracketed(words: Tokens) -> Tokens:
    return words[0]._replace(sort="open", text="("), *words, words[-1]._replace(sort="close", text=")")


def _is_a_bound(aside: Sequence[Tokens], s: Scope) -> bool:
    """ "(Minimum 1.)" is part of the sentence before it."""
    said = " ".join(token.text.lower() for token in aside[0])
    is_bound = re.fullmatch(r"((up )?to a )?(min|max)(imum)?( of)? (\+ )?\d+( \w+)?", said)
    return bool(is_bound) and not aside[1:] and not use_limit(aside[0], s)


def _reads_as(tokens: Tokens, category: str, s: Scope) -> bool:
    return bool(chart_for(s.words.lexicon.expand(tokens), s).count(category))


def _either_way(usual: Tokens, other: Tokens, s: Scope) -> tuple[Tokens, Tokens]:
    """Standing text cannot be taken back by the next sentence, so each is given its half of the test."""
    words = [token.text.lower() for token in other]
    at = words.index("instead") if "instead" in words else 0
    is_so = not {"get", "have", "cost"}.isdisjoint(s.words.keys(usual)) and _reads_as(usual, "stated", s)
    is_standing = is_so and usual[0].text.lower() not in (*_PICKING, "it")
    if not at or words[at + 1 : at + 2] != ["if"] or not is_standing or not _reads_as(other[:at], "stated", s):
        return usual, other
    test = other[at + 2 :]
    return (*usual, other[at + 1]._replace(text="unless"), *test), (*other[:at], other[at + 1], *test)


def _as_rule(aside: Tokens, before: Tokens, s: Scope) -> Tokens | None:
    if not aside or not before:
        return None
    if use_limit(aside, s):
        return aside
    aside = aside[aside[0].text.lower() == "or" and len(aside) > 1 :]
    words, said = [token.text.lower() for token in aside], s.words.lexicon.keys(before)
    if number_value(aside[words[0] == "+" and len(aside) > 1]) is not None and {"instead", "if"} & {*words}:
        return _completed(aside, before, s)
    # "(From each unit instead ...)" takes the place of the words from that preposition on.
    again = [at for at, key in enumerate(said) if key == s.words.lexicon.key(aside[0])]
    if len(again) == 1 and said[again[0]] in PREPOSITIONS and "instead" in words:
        return (
            *(token._replace(span=aside[0].span) for token in before[_start(before, again[0], s) : again[0]]),
            *aside,
        )
    # After a keyword, it says what the keyword does.
    is_explained = any(key in s.words.template_starts for key in said[-3:] if key)
    return aside if "instead" in words and "would" not in words and not is_explained else None


def _start(before: Tokens, within: int, s: Scope) -> int:
    """Where the clause begins that this token is in: after a comma, a colon or a mark that means "to"."""
    marks = (at for at, token in enumerate(before[:within]) if token.sort != "word")
    return max((at + 1 for at in marks if s.words.keys(before[at : at + 1]) in ((",",), (":",), ("to",))), default=0)


def _is_extent(tokens: Tokens, s: Scope) -> bool:
    """Whether it says how long, how often, or for each what."""
    is_each = s.words.keys(tokens[:2]) in (("for", "each"), ("for", "every")) or s.words.keys(tokens[:1]) == ("per",)
    return is_each or _reads_as(tokens, "duration", s) or _reads_as(tokens, "times", s)


def _completed(aside: Tokens, before: Tokens, s: Scope) -> Tokens:
    """After "Give 1 token to a unit", "3 if ..." is "Give 3 instead if ..."."""
    words, key = [token.text.lower() for token in aside], s.words.lexicon.key
    amounts = [at for at, token in enumerate(before) if number_value(token) is not None]
    unit = aside[(words[0] == "+") + 1]
    amounts = [at for at in amounts if before[at + 1 :] and key(before[at + 1]) == key(unit)] or amounts
    amounts = amounts or [at for at, token in enumerate(before) if key(token) == "a"][:1]
    start = _start(before, amounts[0], s) if amounts else 0
    amounts = [at for at in amounts if at >= start]
    if "instead" not in words:
        at = words.index("if")
        aside = (*aside[:at], aside[at]._replace(text="instead"), *aside[at:])
    if len(amounts) != 1:
        return aside
    verb = before[start : amounts[0] - (words[0] == "+" and spell(before[: amounts[0]]).endswith("+"))]
    at = [token.text.lower() for token in aside].index("instead")
    tail = before[amounts[0] + at - (words[0] == "+") :]
    is_of_it = not {"it", "its", "that", "they", "their", "them"}.isdisjoint(words)
    picked = next((at for at, token in enumerate(verb[:2]) if token.text.lower() in _PICKING), None)
    if is_of_it and picked is not None:
        verb = (*verb[:picked], verb[picked]._replace(text="it"), *(() if picked else verb[-1:]))
    # "Remove 2 charges" needs its "from a unit", and "gets +2" its "this turn". What they name is picked again.
    extent = next((tail[at:] for at in range(len(tail)) if _is_extent(tail[at:], s)), ())
    is_whole = spell(tail[:1]) != "from" and _reads_as((*verb, *aside[:at]), "sentence", s)
    is_cut = not is_whole and _reads_as((*verb, *aside[:at], *tail), "sentence", s)
    has_its_own = any(_is_extent(aside[start:at], s) for start in range(at))
    kept = tail if is_cut and not is_of_it else () if has_its_own else extent
    verb, kept = (tuple(token._replace(span=aside[0].span) for token in each) for each in (verb, kept))
    return (*verb, *aside[:at], *kept, *aside[at:])
