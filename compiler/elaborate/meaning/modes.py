"""A choice among effects: "Choose one: ...; or ...", and "a 50% chance to"."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from ....dsl import limits
from ....dsl.syntax import Line, Tokens, split_on
from ...english.matcher import Parse
from ...model import ir
from ...model.program import GAME
from ..lines import Group, line_groups
from ..references import chooser, doer
from ..resolve import chart_for, resolve
from ..scope import NotMeantError, Scope, builder, has_word, mismatch
from ..text import body_effect

_LEADING = ("if", "unless", "for", "until", "at", "when", "whenever")


def _reads_as(tokens: Tokens, category: str, s: Scope) -> bool:
    return bool(tokens) and bool(chart_for(s.words.lexicon.expand(tokens), s).count(category))


def _completed(option: Tokens, before: Tokens, s: Scope) -> Tokens:
    """An option may leave out the words that it shares with the one before: "Give it +2 speed; or +2 power"."""
    if option[0].text == "+":
        at = next((at for at, token in enumerate(before) if token.text == "+"), 0)
        return (*before[:at], *option) if {"give", "get"} & {*s.words.lexicon.keys(before[:at])} else option
    if _reads_as(option, "sentence", s):
        return option

    def is_alike(at: int) -> bool:
        return before[at].sort == option[0].sort == "number" or before[at].text.lower() == option[0].text.lower()

    return (*before[: next(filter(is_alike, range(1, len(before))), 0)], *option)


def _between_commas(tokens: Tokens) -> list[Tokens]:
    """Words that only lead up to an option, as "for each unit," does, stay with it."""
    pieces: list[Tokens] = []
    start = 0
    for at, token in enumerate(tokens):
        words = [each.text.lower() for each in tokens[start:at]]
        words = [word for word in words[words[:1] == ["or"] :] if word != ","]
        leads_up = not words or (words[0] in _LEADING and "," not in [each.text for each in tokens[start + 2 : at]])
        goes_on = [each.text.lower() for each in tokens[at + 1 : at + 2]] == ["then"]
        if token.text == "," and not (leads_up or goes_on):
            pieces, start = [*pieces, tokens[start:at]], at + 1
    return [*pieces, tokens[start:]] if tokens[start:] else pieces


def _inline_options(line: Line, s: Scope, is_several: bool) -> list[Group]:
    pieces = [piece for piece in split_on(line.tokens, ";") if piece]
    listed = _between_commas(line.tokens)
    # Commas part the options only where they cannot be steps of one.
    commas = sum(token.text == "," for token in line.tokens)
    if len(pieces) == 1 and (is_several or (commas > 1 and listed[1:] and listed[-1][0].text.lower() == "or")):
        pieces = listed
    options: list[Tokens] = []
    for piece in pieces:
        piece = piece[piece[0].text.lower() == "or" :]
        piece = piece[bool(piece) and piece[0].text == "," :]
        options += [_completed(piece, options[-1], s) if options else piece] if piece else []
    return [(replace(line, sentences=(each,), text=" ".join(token.text for token in each)),) for each in options]


def _options(p: Parse, s: Scope, is_several: bool) -> list[Group]:
    groups = line_groups(p["body"].arg.lines)
    s.chose_several = is_several
    last = groups[-1][-1] if groups else None
    if last and last.sentences and _is_all_different(last.sentences[-1], s):
        resolve(last.sentences[-1], "sentence", s)
        groups[-1:] = [(replace(last, sentences=last.sentences[:-1]),)] if last.sentences[1:] else []
    is_inline = len(groups) == 1 and len(groups[0][0].sentences) == 1
    if is_inline:
        return _inline_options(groups[0][0], s, is_several)
    return [(_trimmed(group[0]), *group[1:]) for group in groups]


def _trimmed(line: Line) -> Line:
    """Options on lines of their own may still end in ";" and start with "or"."""
    sentences = list(line.sentences)
    if sentences and sentences[0][1:] and sentences[0][0].text.lower() == "or":
        sentences[0] = sentences[0][1:]
    for ending in ("or", ";"):
        if sentences and sentences[-1][1:] and sentences[-1][-1].text.lower() == ending:
            sentences[-1] = sentences[-1][:-1]
    return replace(line, sentences=tuple(sentences))


def _is_all_different(tokens: Tokens, s: Scope) -> bool:
    return tokens[-1].text.lower() == "different" and tokens[0].text.lower() == "the"


@builder
def modes(p: Parse, s: Scope) -> ir.Effect:
    who = doer(p, s)
    bound, amount = s.build(p["count"]) if p.get("count") else ("a", None)
    is_one = (amount is None or s.value(amount) == ir.ONE) and bound in ("a", "plain")
    groups = _options(p, s, not is_one)
    # An option in a list with commas is part of one sentence, so the next sentence is no part of it.
    line = groups[0][0] if len(groups) == 1 else None
    if line and line.sentences[1:] and not line.children and not s.rest:
        listed = _between_commas(line.sentences[0])
        goes_on = ";" in [token.text for token in line.sentences[0]] and line.sentences[1][0].text == "Then"
        if goes_on or (listed[2:] and listed[-1][0].text.lower() == "or"):
            groups, s.rest = _inline_options(replace(line, sentences=line.sentences[:1]), s, False), line.sentences[1:]
    if len(groups) == 1 and is_one:
        with s.setting(subject=None, implied=who if s.subject and who and who.type != GAME else s.implied):
            either = body_effect(groups[0], s)
        if isinstance(either, ir.Modes) and not has_word(p, "random"):
            return replace(either, chooser=chooser(s)) if s.subject else either
    if len(groups) < 2:
        raise mismatch(p, "There is only one thing to choose from.", "List the options on lines that start with '-'.")
    count = s.value(amount) if amount else ir.ONE
    everything = ir.Const(len(groups))
    ranges = {"most": (ir.ZERO, count), "least": (count, everything), "any": (ir.ZERO, everything)}
    least, most = ranges.get(bound, (count, count))
    if bound not in (*ranges, "a", "plain", "exactly") or (has_word(p, "random") and least != most):
        raise NotMeantError
    options = []
    implied = who if s.subject and who and who.type != GAME else s.implied
    for lines in groups:
        with s.setting(subject=None, implied=implied, running=True, mentions=list(s.mentions)):
            options.append(body_effect(lines, s))
    labels = tuple(lines[0].text.lstrip("-*• ").rstrip(".") for lines in groups)
    return ir.Modes(tuple(options), least, most, None if has_word(p, "random") else chooser(s), labels)


@builder
def all_different(p: Parse, s: Scope) -> ir.Effect:
    """That is so already of one "Choose two"."""
    if not s.chose_several:
        raise mismatch(p, "No 'Choose two:' or the like comes before this.", "Make the choices all at once.")
    return ir.NOTHING


@builder
def by_chance(p: Parse, s: Scope) -> ir.Effect:
    odds = Fraction(p["numeral"].arg) / 100
    if not 0 < odds < 1 or odds.denominator > limits.DIE_SIDES:
        raise mismatch(p, "A chance is above 0% and below 100%, in tenths at the finest.", "Change the number.")
    with s.branch(), s.setting(running=True):
        effect = s.effect(p["effects"])
    return ir.If(ir.Compare("<=", ir.Dice(ir.ONE, odds.denominator, span=p.span), ir.Const(odds.numerator)), effect)
