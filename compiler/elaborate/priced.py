"""The cost and the limit that a line starts with."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import zip_longest

from ...dsl import limits
from ...dsl.diagnostics import NOWHERE
from ...dsl.syntax import Line, Token, Tokens, spell
from ..model import ir
from ..model.program import NUMBER
from ..model.staying import never_stays, stays
from .resolve import chart_for
from .scope import Mention, Scope

TRIGGERS = ("when", "whenever", "if", "after", "before", "at", "as", "each", "the")


_BODY = Token("body", "", NOWHERE)


def is_offer(head: Tokens) -> bool:
    """ "You may discard a card:"."""
    return bool(head[2:]) and [token.text.lower() for token in head[:2]] == ["you", "may"]


def as_cost(head: Tokens, s: Scope) -> Tokens | None:
    """The words before a colon as something to do, if that is all that they can be: "Pay 2 coins", or "2 coins"."""
    # "You may play this from your hand:" says when that can be done.
    if is_offer(head) and s.words.keys(head[3:4]) == ("this",) and _is_action(s.words.keys(head[2:3])[0], s):
        return None
    lexicon, head = s.words.lexicon, head[2:] if is_offer(head) else head
    if len(head) > limits.SENTENCE_TOKENS or {*s.words.keys("choose do may if")} & {*lexicon.keys(head)}:
        return None
    if chart_for(lexicon.expand((*head, head[-1]._replace(sort="symbol", text=":"), _BODY)), s).count("sentence"):
        return None
    # "A unit dies: ..." says when, and is no price.
    first, verb, *_ = *s.words.keys(head), "", ""
    is_deed = first in ("you", "this") or first in s.words.grammar.verbs
    is_deed = is_deed and not (first == "you" and (verb in ("summon", "draw") or _is_action(verb, s)))
    if not is_deed and chart_for(lexicon.expand(head), s).count("happening"):
        return None
    pay = head[0]._replace(sort="word", text="Pay")
    bare = head, (pay, *_amounts_joined(head, s))
    ways = ((each, variants) for variants in (False, True) for each in (*bare, *(_with_this(x, s) for x in bare)))
    with s.setting(names=s.names | {("x",): Mention(ir.ZERO, NUMBER, "X")}):
        return next((x for x, variants in ways if chart_for(lexicon.expand(x), s, variants).count("effects")), None)


def _is_action(verb: str, s: Scope) -> bool:
    return any(getattr(each.arg, "sort", "") == "action" for each in s.words.grammar.verbs.get(verb, ()))


def _amounts_joined(cost: Tokens, s: Scope) -> Tokens:
    """In "1 gem, 2 coins", both are paid."""
    following = (s.words.lexicon.expand(cost[at + 1 :])[:1] for at in range(len(cost)))
    return tuple(
        token._replace(sort="word", text="and") if token.text == "," and after and after[0].sort == "number" else token
        for token, after in zip(cost, following, strict=True)
    )


def _with_this(cost: Tokens, s: Scope) -> Tokens:
    """In "Pay 2, Exhaust", a verb on its own is done to this card."""
    words: list[Token] = []
    for token, after in zip_longest(cost, cost[1:]):
        is_alone = (not words or words[-1].text in (",", "and")) and (after is None or after.text in (",", "and"))
        is_verb = is_alone and s.words.lexicon.key(token) in s.words.grammar.verbs
        words += [token, *[token._replace(text="this")] * is_verb]
    return tuple(words)


def once_per(line: Line, s: Scope) -> tuple[str | None, Line]:
    """For "Once per turn, you may ...", the period and the line without those words. A trigger keeps its own limit."""
    first = line.sentences[0]
    words = [token.text.lower() for token in first]
    mark = next((at for at, word in enumerate(words) if word in (",", ":")), 0)
    is_yours = " ".join(words[:mark]).startswith(("once during your ", "once on your ", "once during each of your "))
    if not (is_yours or re.fullmatch("(once|1x?) (per|each|a|/)", " ".join(words[:2]))) or not first[mark + 1 :]:
        return None, line
    named = first[words.index("your") + 1 if is_yours else 2 : mark]
    periods = chart_for(s.words.lexicon.expand(named), s).parses("period")
    rest = first[mark + (3 if words[mark + 1 : mark + 3] in (["you", "may"], ["you", "can"]) else 1) :]
    if not periods or not rest or words[mark + 1] in TRIGGERS:
        return None, line
    text = line.text[rest[0].span.column - line.span.column :]
    span = line.span._replace(column=rest[0].span.column)
    return periods[0].arg, replace(line, text=text, span=span, sentences=(rest, *line.sentences[1:]))


def is_left_to_use(line: Line, s: Scope) -> bool:
    """Whether a bare "Pay 2 coins to draw a card" is an ability, where nothing shows that it is done on play."""
    if s.running or s.expanding or s.this is None or s.block.sort != "card" or line.children:
        return False
    if any(part.effect != ir.NOTHING and not (part.labels or part.cost) for part in s.abilities):
        return False
    if (priced := with_its_price_apart(line, s)) is line or never_stays(s.this.type, s.program):
        return False
    price = (priced.split() or ((),))[0]
    if "this" in s.words.keys(price) or s.block.name in spell(price):
        return bool(s.stays or s.words.ability_label)
    # Where every card stays, as in a deck-builder, staying tells nothing.
    kinds = (each for each in s.program.kinds.values() if not each.is_card)
    return bool(s.stays) and any(stays(each, (), s.program, will_stand=True) is False for each in kinds)


def _starts_a_price(words: Tokens, s: Scope) -> bool:
    said = s.words.lexicon.keys(s.words.lexicon.expand(words[:2]))
    is_of_this = said[1:] == ("this",) and said[0] not in s.words.keys("return attach move add give")
    return is_of_this or not {*said[:1]}.isdisjoint(s.words.keys("pay spend discard exhaust sacrifice"))


def with_its_price_apart(line: Line, s: Scope) -> Line:
    """ "Pay 2 coins to draw a card" as "Pay 2 coins: Draw a card"."""
    first = line.sentences[0]
    at = next((at for at, token in enumerate(first) if token.text == "to"), 0)
    if line.split() or not at or not _starts_a_price(first, s):
        return line
    # "Pay 2 coins to play this" is what playing it costs.
    bought = s.words.lexicon.keys(first[at + 1 :])
    if bought[1:2] == ("this",) and _is_action(bought[0], s):
        return line
    if not as_cost(first[:at], s) or not chart_for(s.words.lexicon.expand(first[at + 1 :]), s).count("effects"):
        return line
    priced = (*first[:at], first[at]._replace(sort="symbol", text=":"), *first[at + 1 :])
    return replace(line, sentences=(priced, *line.sentences[1:]))
