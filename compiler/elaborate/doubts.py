"""Sentences whose meaning turns on their card, or on a choice: each is read in every way that it may be meant."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from ...dsl.diagnostics import TextError, problem
from ...dsl.syntax import Token, Tokens, span_of, spell
from ..core.points import STAYING
from ..model import ir
from ..model.abilities import Ability
from ..model.program import GAME
from ..model.staying import never_stays
from ..model.trees import contains, find, leading_lets, names_needed, names_read, names_set, sequence, steps
from .parts import Amended, is_standing
from .resolve import chart_for, resolve_loosely
from .scope import Scope

_STANDS_FOR_A_UNIT = ("number", "stat", "statistic", "attribute", "value", "resource", "type", "kind", "one", "power")
# An "if" that is about this card, or that ends the game, may be meant for whenever it comes true.
_WATCHFUL = re.compile(r"(?<! at )\bthis\b(?! (way|turn|round|game))|\b(win|lose)s?( the game)?$")
_AS_STANDING = {"increase": "increased", "reduce": "reduced"}


def _word(text: str, like: Token) -> Token:
    return Token("word", text, like.span)


def _as_standing(tokens: Tokens, s: Scope) -> Tokens | None:
    """The words for its being so all the time: "has" for "gains"."""
    tokens = s.words.lexicon.expand(tokens)
    words = [token.text.lower() for token in tokens]
    if words[0] == "at":
        return None if {"this", "next"} & {*words[:6]} else tokens
    if re.match(r"if this .*, it (has|can|gets [-+])", " ".join(words)):
        at = len(words) - words[::-1].index("it") - 1
        return (_word("while", tokens[0]), *tokens[1:at], _word("this", tokens[at]), *tokens[at + 1 :])
    is_watchful = s.block.name in spell(tokens) or _WATCHFUL.search(" ".join(words))
    gain = next((at for at, word in enumerate(words) if word in ("gain", "gains")), 0)
    is_bonus = gain and words[gain - 1] not in (",", "you") and not gains_tokens(tokens[gain + 1 :], s)
    if words[0] == "if" and is_watchful and not is_bonus and {"instead", "otherwise"}.isdisjoint(words):
        return (*(_word(word, tokens[0]) for word in ("as", "soon", "as")), *tokens[1:])
    if re.match(rf"\w+ (this( \w+)?|{re.escape(s.block.name.lower())}) if ", " ".join(words)):
        # "Discard this if ...".
        at = words.index("if")
        return _as_standing((*tokens[at:], Token("symbol", ",", tokens[at].span), *tokens[:at]), s)
    if words[0] == "for" and "," in words[:-1] and (bonus := _as_standing(tokens[words.index(",") + 1 :], s)):
        return (*bonus, *tokens[: words.index(",")])
    if words[0] in _AS_STANDING and "by" in words:
        at = words.index("by")
        return (*tokens[1:at], _word("is", tokens[0]), _word(_AS_STANDING[words[0]], tokens[0]), *tokens[at:])
    at = gain
    if not at and (signs := [at for at, word in enumerate(words) if word in ("+", "-")]) and words[0] != "gains":
        # "Other Wolves +1/+1" has no verb. What one thing "gets" after an instruction, it gets then.
        is_got = words[signs[0] - 1] == "get" or (words[signs[0] - 1] == "gets" and s.previous is None)
        subject = tokens[: signs[0] - (is_got and bool(signs[0]))] or (_word("this", tokens[0]),)
        return (*subject, _word("has", tokens[0]), *tokens[signs[0] :])
    if not (at or words[0] == "gains") or "permanently" in words:
        return None
    gains = (token for pair in pairwise(tokens[at:]) for token in _signed(*pair))
    return (*(tokens[:at] or [_word("this", tokens[0])]), _word("has", tokens[at]), *gains)


def _signed(before: Token, token: Token) -> Tokens:
    is_amount = token.sort == "number" and before.text.lower() in ("gain", "gains", "and")
    return (Token("symbol", "+", token.span), token) if is_amount else (token,)


def said_of_the_host(tokens: Tokens, s: Scope) -> ir.Effect | None:
    """ "Attached unit gains Guard" is so for as long as it is attached."""
    said = s.words.lexicon.expand(tokens)
    words = s.words.lexicon.keys(said)
    at = words.index("gain") if "gain" in words[:5] else 0
    if not at or not s.words.joinings or gains_tokens(said[at + 1 :], s):
        return None
    return as_a_bonus(tokens, s) if chart_for(said[words[0] == "the" :][:1], s).count("joined") else None


def said_of_this(tokens: Tokens, s: Scope) -> ir.Effect | None:
    """ "If this is dazed, it has Guard" is so for as long as it is dazed."""
    if tokens[0].text.lower() != "if" or s.stays is False:
        return None
    is_so = re.match(r"if this [^,]*, it (have|can)\b", " ".join(s.words.lexicon.keys(s.words.lexicon.expand(tokens))))
    return as_a_bonus(tokens, s) if is_so and not s.rest else None


def as_a_bonus(tokens: Tokens, s: Scope) -> ir.Effect | None:
    """What is "gained", where that can only be for as long as something is so."""
    if tokens[0].text.lower() in ("when", "whenever", "after", "at") or not (reworded := _as_standing(tokens, s)):
        return None
    with suppress(TextError):
        twin = s.fork()
        text: ir.Effect = resolve_loosely(reworded, "sentence", twin)
        if is_standing(text) and not any(hasattr(each, "effect") for each in steps(text)):
            s.adopt(twin)
            return text
    return None


def gains_tokens(gain: Tokens, s: Scope) -> bool:
    """Those are gained once, and so is a number that harm comes off."""
    unit = s.words.units.get(s.words.lexicon.keys(gain[1:2]))
    is_stat = unit and unit.attribute and unit.attribute.sort == "number" and not unit.attribute.worn_by
    return [each.sort for each in gain[:1]] == ["number"] and not is_stat


def is_about_running_out(tokens: Tokens, s: Scope) -> bool:
    """ "If this has no charges, discard it" is only ever printed on a card that stays in play."""
    said = spell(tokens).replace(s.block.name, "this").lower()
    is_so = re.fullmatch(r"if this( \w+)? has no [^,]*, \w+ (it|this)", said)
    return bool(is_so and s.this and s.block.sort == "card" and not never_stays(s.this.type, s.program))


def once_or_standing(tokens: Tokens, once: ir.Effect, before: Scope, s: Scope) -> ir.Effect:
    """On a card that stays in play, "Each unit gains Swift" may reach only those there now, or later ones too."""
    is_settled = any(isinstance(each, Amended | ir.Standing | ir.Part) for each in steps(once))
    if is_settled or (reworded := _as_standing(tokens, s)) is None:
        return once
    before.mentions, before.fresh_names = [], s.fresh_names
    try:
        with before.setting(subject=None, previous=None):
            text = steps(resolve_loosely(reworded, "sentence", before))
        if not text or not all(isinstance(each, ir.Standing) for each in text) or before.rest != s.rest:
            return once
        # "Gains 2 might", done once, is for good.
        is_gain = bool(find(ir.Modifier, *text)) and "+" in spell(reworded) and "+" not in spell(tokens)
        if not is_gain and (not contains(sequence(text), ir.Trigger, ir.Watch) or contains(sequence(text), ir.Grant)):
            span = span_of(tokens)
            before.running = before.lasting = True
            with before.drafting("effect") as draft:
                fixed = steps(resolve_loosely(reworded, "sentence", before))
            standing = tuple(each for each in fixed if isinstance(each, ir.Standing))
            if (
                draft.binds
                or len(standing) < len(fixed)
                or any(each.how != "the" for each in find(ir.Pick, *draft.lets))
            ):
                return once
            left = ir.Duration(until=ir.Not(ir.Among(ir.THIS, ir.All(s.program.things, False, "thing"))))
            targets = tuple(sorted(names_read(*standing) & {*draft.targets}))
            once = sequence([*draft.lets, ir.Lasting(standing, left, targets, about=spell(tokens), span=span)])
    except TextError:
        return once
    if names_needed(*leading_lets(once)[0], *text) - {"this", "you", "#effect"} - names_set(once):
        return once
    s.fresh_names, s.mentions = before.fresh_names, before.mentions or s.mentions
    stands = ir.Either(STAYING.name, (ir.FALSE, ir.TRUE), span=span_of(tokens))
    standing = tuple(each for each in text if isinstance(each, ir.Standing))
    return sequence([ir.While(stands, standing, span=span_of(tokens)), ir.If(ir.Not(stands), once)])


def for_each_unit(tokens: Tokens, s: Scope, meaning: Callable[[Tokens], ir.Effect]) -> ir.Effect | None:
    """After "Choose might or speed", a sentence about "the chosen number" is read once for each."""
    assert s.chosen_unit
    (var, options), words = s.chosen_unit, [token.text.lower() for token in tokens]
    ends = (at + 1 for at, word in enumerate(words) if word in _STANDS_FOR_A_UNIT)
    spans = ((end - size, end) for end in ends for size in (2, 3) if end >= size)
    start, end = next((each for each in spans if words[each[0] : each[1] - 1] in (["that"], ["the", "chosen"])), (0, 0))
    if not end:
        return None
    # "+2 to the chosen number" is "+2 might".
    start -= start > 1 and words[start - 1] in ("to", "of", "in") and tokens[start - 2].sort == "number"
    cases = []
    for option in options:
        with s.setting(mentions=list(s.mentions), chosen_unit=None, running=True, rest=()):
            unit = (each._replace(span=tokens[end - 1].span) for each in option)
            effect = meaning((*tokens[:start], *unit, *tokens[end:]))
        cases.append(ir.If(ir.Among(ir.Var(var), ir.Const((spell(option),))), effect, span=span_of(tokens)))
    return sequence(cases)


def check_has_holder(text: ir.Standing, tokens: Tokens, s: Scope) -> None:
    """On a card that works only in a shared zone, no player is "you"."""
    if s.this is None or "you" not in names_read(text) - names_set(text):
        return
    zones = [zone for zones in s.program.zones.values() for zone in zones if zone.active and zone.holds & s.this.type]
    player = s.words.nouns.get(("player",))
    players = player.type if player else s.program.seat_types()
    if not zones or any(zone.holders != GAME for zone in zones) or not players:
        return
    if s.this.type & (players | s.program.seat_types()) or Ability(text, s.block).anywhere:
        return
    said = next((token for token in tokens if token.text.lower() in ("you", "your", "yourself")), None)
    deeds = ((s.program.routines[act.routine], act) for act in find(ir.Act, text))
    if said or any(
        verb.subject == 0 and act.args[0] == ir.YOU and not verb.roles[0].type & s.this.type for verb, act in deeds
    ):
        message = f"This text works in the {zones[0].name}, which no player holds, so it is not clear who 'you' is."
        hint = "Write 'each player', 'a player' or 'the active player', or 'this' for the card itself."
        raise problem("ambiguous-text", message, said.span if said else span_of(tokens), hint)
