"""The cost and the limit that a line starts with."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from ...dsl import limits
from ...dsl.diagnostics import NOWHERE
from ...dsl.syntax import Line, Token, Tokens, spell
from ..model import ir
from ..model.program import GAME, NUMBER
from ..model.staying import never_stays, stays
from ..model.trees import combine, contains, find, names_needed, rewrite
from .provisos import ways_to_use, zone_used_from
from .resolve import chart_for
from .scope import Mention, Scope

TRIGGERS = ("when", "whenever", "if", "after", "before", "at", "as", "each", "the")


_OPENING = re.compile(
    r"(?:once|1x?) (?:per|each|a|/) (?P<each>.+)|(?:at )?any time|as often as you (?:like|wish|want)"
    r"|(?:once |(?:at )?any time |as often as you \w+ )?(?:during|on) (?:each of )?your (?P<yours>.+)"
)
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
    head = _less_the_move(head, s) if head else head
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


def _less_the_move(head: Tokens, s: Scope) -> Tokens:
    """ "Activate (2)" names the move that uses the ability, and then its price."""
    key = s.words.lexicon.key(head[0])
    if not _is_action(key, s) or all(s.words.keys(str(each.wording[1])) != (key,) for each in ways_to_use(s)):
        return head
    price = tuple(token for token in head[1 + (spell(head[1:2]) in (",", "-")) :] if token.text not in "()")
    if price and head[1].text not in "(,-" and s.words.lexicon.expand(price)[0].sort != "number":
        return head
    return price or tuple(head[0]._replace(text=word) for word in ("Nothing", "happens"))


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


class Usage(NamedTuple):
    """What the words that open an ability say: the period that it is used once in, and the tests that must hold."""

    period: str | None
    tests: tuple[Tokens, ...]
    line: Line


def usage(line: Line, s: Scope) -> Usage | None:
    """For "Once per turn, you may ..." and "At any time, you may ...". A trigger keeps its own limit."""
    first = line.sentences[0]
    words = [token.text.lower() for token in first]
    mark = next((at for at, word in enumerate(words) if word in (",", ":", "-", "–", "—")), 0)
    if not first[mark + 1 :] or not (found := _OPENING.fullmatch(" ".join(words[:mark]))):
        return None
    named = first[mark - len((found["each"] or found["yours"] or "").split()) : mark]
    periods = chart_for(s.words.lexicon.expand(named), s).parses("period") if named else []
    tests = [(*(first[0]._replace(text=word) for word in ("it", "is", "your")), *named)] * bool(found["yours"])
    said = _offered(first[mark + 1 :], s)
    is_once, rest = words[0] in ("once", "1", "1x"), said[1] if said else first[mark + 1 :]
    if (named and not periods) or (not said and words[mark + 1] in TRIGGERS):
        return None
    line = _from(line, rest)
    # "During your turn, you may play ..." is a permission.
    is_priced = line.split() or with_its_price_apart(line, s) is not line
    is_free = words[0] not in ("during", "on") and not _is_action(s.words.keys(rest)[0], s)
    if not is_once and not (said and (is_priced or is_free)):
        return None
    return Usage(periods[0].arg if is_once else None, (*tests, *(said[0] if said else ())), line)


def _offered(sentence: Tokens, s: Scope) -> tuple[tuple[Tokens, ...], Tokens] | None:
    """The test, if any, and the deed in "If it is day, you may draw a card"."""
    words = [token.text.lower() for token in sentence]
    at = next((at for at in range(len(words) - 2) if words[at] == "you" and words[at + 1] in ("may", "can")), None)
    if at is None or (at and (words[0] != "if" or words[at - 1] not in (",", ":"))):
        return None
    test = sentence[1 : max(at - 1, 0)]
    return None if at and not _reads_as(test, "condition", s) else ((test,) * bool(at), sentence[at + 2 :])


def _reads_as(tokens: Tokens, category: str, s: Scope) -> bool:
    return any(chart_for(s.words.lexicon.expand(tokens), s, variants).count(category) for variants in (False, True))


def _from(line: Line, rest: Tokens) -> Line:
    """The line from some way into its first sentence."""
    text = line.text[rest[0].span.column - line.span.column :]
    span = line.span._replace(column=rest[0].span.column)
    return replace(line, text=text, span=span, sentences=(rest, *line.sentences[1:]))


def bare_usage(line: Line, s: Scope) -> Usage | None:
    """A bare "Pay 2 coins to draw a card" is an ability, where nothing shows that it is done on play."""
    first = line.sentences[0]
    if s.expanding or s.this is None or s.block.sort != "card" or line.children:
        return None
    # A card that is being played cannot also be taken from a pile.
    said = _offered(first, s) if "from" in [token.text for token in first] else None
    if said and not _is_action(s.words.keys(said[1])[0], s) and zone_used_from(rest := _from(line, said[1]), s):
        is_first = all(part.effect == ir.NOTHING or part.labels for part in s.abilities)
        return Usage(None, said[0], rest) if is_first and not rest.sentences[1:] else None
    line = _from(line, first[2:]) if s.words.keys(first[:2]) == ("you", "can") and first[2:] else line
    return Usage(None, (), line) if _is_left_to_use(line, s) else None


def _is_left_to_use(line: Line, s: Scope) -> bool:
    assert s.this
    if any(part.effect != ir.NOTHING and not (part.labels or part.cost) for part in s.abilities):
        return False
    if (priced := with_its_price_apart(line, s, if_several=True)) is line or never_stays(s.this.type, s.program):
        return False
    price = (priced.split() or ((),))[0]
    if ";" in [token.text for token in line.sentences[0]]:
        return bool(s.stays and s.words.ability_label)
    if "this" in s.words.keys(price) or s.block.name in spell(price):
        return bool(s.stays or s.words.ability_label)
    # Where every card stays, as in a deck-builder, staying tells nothing.
    kinds = (each for each in s.program.kinds.values() if not each.is_card)
    return bool(s.stays) and any(stays(each, (), s.program, will_stand=True) is False for each in kinds)


def _starts_a_price(words: Tokens, s: Scope) -> bool:
    said = s.words.lexicon.keys(s.words.lexicon.expand(words[:2]))
    is_of_this = said[1:] == ("this",) and said[0] not in s.words.keys("return attach move add give")
    return is_of_this or not {*said[:1]}.isdisjoint(s.words.keys("pay spend discard exhaust sacrifice"))


def with_its_price_apart(line: Line, s: Scope, if_several: bool = False) -> Line:
    """ "Pay 2 coins to draw a card" as "Pay 2 coins: Draw a card"."""
    first = line.sentences[0]
    at = next((at for at, token in enumerate(first) if token.text == ";"), 0)
    at = at or next((at for at, token in enumerate(first) if token.text == "to"), 0)
    if line.split() or not at or not _starts_a_price(first, s):
        return line
    # "Pay 2 coins to play this" is what playing it costs.
    bought = s.words.lexicon.keys(first[at + 1 :])
    if bought[1:2] == ("this",) and _is_action(bought[0], s):
        return line
    # "Pay 1 to draw a card, or pay 3 to draw 2" has a price for each option.
    later = (first[n + 1 :] for n, token in enumerate(first[:-1]) if n > at and token.text == "or")
    if not if_several and any("to" in [token.text for token in each] and _starts_a_price(each, s) for each in later):
        return line
    if not as_cost(first[:at], s) or not _reads_as(first[at + 1 :], "effects", s):
        return line
    priced = (*first[:at], first[at]._replace(sort="symbol", text=":"), *first[at + 1 :])
    return replace(line, sentences=(priced, *line.sentences[1:]))


def from_ones_own(cost: ir.Effect, s: Scope) -> ir.Effect:
    """A cost such as "Tip a unit" is paid with one of yours, unless it says whose."""

    def narrowed(node: ir.Node) -> ir.Node | None:
        if not isinstance(node, ir.Pick) or node.how != "choice" or node.chooser != ir.YOU or node.targeted:
            return None
        base = node.items
        while isinstance(base, ir.Filter):
            base = base.items
        is_said = any(each.name in ("#controller", "#owner") for each in find(ir.Field, node.items))
        is_said = is_said or bool(names_needed(node.items) - {"this"}) or contains(node.items, ir.Place)
        if not isinstance(base, ir.All) or base.anywhere or is_said or re.match(r"any (?!number)", node.about):
            return None
        zones = [x for zones in s.program.zones.values() for x in zones if x.active and x.holds & base.types]
        if not zones or not base.types <= s.words.zoned or any(x.holders & GAME for x in zones):
            return None
        some = node.items if isinstance(node.items, ir.Filter) else ir.Filter(base, s.fresh(), ir.TRUE)
        is_yours = ir.Among(ir.Field(ir.Var(some.var), "#controller"), ir.YOU)
        return replace(node, items=replace(some, test=combine("and", (some.test, is_yours))))

    return rewrite(cost, narrowed)
