"""What terse cards leave out, put back under a game's conventions: small words, and an attachment's host."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from ...dsl.diagnostics import TextError
from ...dsl.parser import parse_line
from ...dsl.syntax import Token, Tokens
from ...dsl.words import ends_in_s, number_value
from ..english.phrases import PREPOSITIONS
from ..model import ir
from ..model.program import Routine
from ..model.staying import never_stays
from ..model.trees import meaning_of
from .resolve import chart_for, resolve
from .scope import Scope

# A place in the sentence, and what is to stand there instead of that word.
_Mend = tuple[int, Tokens]
_MOST_MENDS, _MOST_AT_ONCE = 6, 3
_OPENERS = ("when", "whenever", "if", "after", "at", "while")
_STARTS_THINGS = ("a", "an", "any", "all", "each", "every", "another", "target", "enemy", "random", "your", "the")
_OTHER_PLAYERS = {"opponent", "enemy", "opposing", "player", "their", "they", "owner", "controller"}


def _word(text: str, like: Token) -> Token:
    return Token({",": "symbol", "'s": "possessive"}.get(text, "word"), text, like.span)


class _Terse:
    def __init__(self, tokens: Tokens, s: Scope) -> None:
        self.tokens, self.s = tokens, s
        self.words, self.keys = [each.text.lower() for each in tokens], s.words.lexicon.keys(tokens)
        self.zones = {s.words.keys(name) for name in s.program.zones}

    def is_verb(self, at: int) -> bool:
        return self.keys[at] in self.s.words.grammar.verbs

    def is_noun(self, at: int) -> bool:
        return self.keys[at : at + 1] in self.s.words.nouns

    def is_zone(self, at: int) -> bool:
        return any(self.keys[at : at + len(each)] == each for each in self.zones)

    def lacks_comma(self, at: int) -> bool:
        is_start = self.is_verb(at) or self.words[at] in ("you", "it", "this", "+", *_STARTS_THINGS[3:5])
        is_start = is_start or (self.tokens[at].sort == "number" and self.keys[at + 1 : at + 2] in self.s.words.units)
        if at > 1 and self.words[0] not in _OPENERS:
            # "Draw 2 discard 1".
            follows_count = self.tokens[at - 1].sort == "number" and self.is_verb(0) and self.is_verb(at)
            return follows_count and any(each.sort == "number" for each in self.tokens[at + 1 : at + 2])
        return self.words[0] in _OPENERS and at > 1 and is_start and "," not in self.words[: at + 1]

    def lacks_article(self, at: int) -> bool:
        """Only before one card, and not where standing text could mean each of them."""
        end = at
        while end < len(self.words) and (self.is_noun(end) or self.s.words.is_adjective(self.tokens[end : end + 1])):
            end += 1
        noun = self.s.words.nouns.get(self.keys[end - 1 : end]) if end > at else None
        if not noun or noun.proper or ends_in_s(self.words[end - 1]) or self.words[end - 1] == "player":
            return False
        if not at:
            is_plural = {"get", "have", "gain", "are"} & {*self.words[end : end + 1]}
            return not is_plural and (self.s.running or bool(self.s.expanding) or self.s.stays is False)
        return self.is_verb(at - 1) or (self.words[at - 1] in (*PREPOSITIONS, ",") and not self.is_noun(at - 1))

    def lacks_your(self, at: int) -> bool:
        """A card of someone else's might go to its owner's zone, so one is sent to yours only from another."""
        if not at or not self.is_zone(at) or _OTHER_PLAYERS & {each.removesuffix("s") for each in self.words}:
            return False
        is_source = self.words[at - 1] in ("from", "in", "search") or re.search(
            r"cards? of$", " ".join(self.words[:at])
        )
        return bool(is_source) or (self.words[at - 1] in ("to", "into") and "from" in self.words[:at])

    def lacks_to(self, at: int) -> bool:
        is_counted = at > 1 and number_value(self.tokens[at - 2]) is not None
        return is_counted and self.keys[at - 1 : at] in self.s.words.units and self.words[at] in _STARTS_THINGS

    def mends(self) -> Iterator[_Mend]:
        for at, (token, word) in enumerate(zip(self.tokens, self.words, strict=True)):
            lacks = {
                ",": self.lacks_comma(at),
                "to": self.lacks_to(at),
                "a": self.lacks_article(at),
                "your": self.lacks_your(at),
                "the": word in ("top", "bottom", "rest", "defending") and "the" not in self.words[at - 1 : at],
            }
            yield from ((at, (_word(small, token), token)) for small, is_lacking in lacks.items() if is_lacking)
            is_owned = self.is_zone(at + 1) or self.keys[at + 1 : at + 2] in self.s.words.units
            # "Enemy units power" could be one unit's or several's.
            is_one = {"a", "an", "target", "this", "that"} & {*self.words[max(at - 2, 0) : at]} or word == "opponents"
            if ends_in_s(word) and self.is_noun(at) and is_owned and is_one:
                yield at, (token._replace(text=token.text[:-1]), _word("'s", token))
            if at == 1 and self.words[0] in _OPENERS[:2] and not self.is_noun(at) and word.endswith(("s", "ed")):
                subject = ("this", "is")[: 1 + word.endswith("ed")]
                yield at, (*(_word(each, token) for each in subject), token)
            if word == "its" and {"a", "an"} & {*self.words[at + 1 : at + 2]}:
                yield at, (_word("it", token), _word("is", token))
            if self.words[at : at + 2] == ["it", "is"] and self.words[at + 3 : at + 4] == ["'s"]:
                # "It's owner's hand".
                yield from ((at, (_word("its", token),)), (at + 1, ()))


def with_small_words(written: Tokens, s: Scope) -> ir.Effect | None:
    """The meaning with the fewest small words put back, if every way of doing so gives the same."""
    if "terse" not in s.words.conventions.settled or s.in_ruling:
        return None
    tokens = s.words.lexicon.expand(written)
    mends = [*_Terse(tokens, s).mends()]
    for size in range(1, _MOST_AT_ONCE + 1) if len(mends) <= _MOST_MENDS else ():
        found: dict[str, tuple[ir.Effect, Scope]] = {}
        for chosen in (each for each in map(dict, combinations(mends, size)) if len(each) == size):
            mended, twin = tuple(x for at, token in enumerate(tokens) for x in chosen.get(at, (token,))), s.fork()
            with suppress(TextError):
                effect = resolve(mended, "sentence", twin, variants=True, is_expanded=True)
                found[meaning_of((effect, twin.draft.lets, twin.draft.binds))] = effect, twin
        if len(found) > 1:
            return None
        for effect, twin in found.values():
            s.adopt(twin)
            return effect
    return None


def _is_done_to_another(verb: Token, s: Scope) -> bool:
    """Whether this is one of the game's verbs, as in "blocks", with a subject and an object, and not "attaches"."""
    key, lexicon = s.words.lexicon.key(verb), s.words.lexicon
    routines = (each.arg for each in s.words.grammar.verbs.get(key, ()) if isinstance(each.arg, Routine))
    has_object = key == "deal" or any(each.subject is not None and each.roles[1:] for each in routines)
    joined = verb._replace(text=lexicon.past_forms(verb.text)[1][-1])
    return verb.text.endswith("s") and has_object and not chart_for((joined,), s).count("joined")


def with_its_host(tokens: Tokens, s: Scope) -> Tokens:
    """On a card of a kind that speaks of its host, "+1/+1" and "this unit" are about what it is attached to."""
    hosts = s.words.conventions.hosts
    if not hosts or not s.this or len(s.this.type) != 1:
        return tokens
    kinds = s.program.kinds[min(s.this.type)].ancestors
    if not (host := next((hosts[name] for each in kinds if (name := each.lower()) in hosts), "")):
        return tokens

    def words(text: str, like: Token) -> Tokens:
        return tuple(each._replace(span=like.span) for each in parse_line(text, like.span).tokens)

    said = [" ".join(each.text.lower() for each in tokens[at:]) for at in range(len(tokens))]
    noun, size = re.escape(host), len(host.split())
    if not s.running and (found := re.match(rf"({noun}) |(gives|grants|gains|gets|has) |(?=[-+] \d)", said[0])):
        return *words(f"attached {host}" + " has" * (not found[1]), tokens[0]), *tokens[len(found[0].split()) :]
    if not s.running and (said[0].startswith("can") or _is_done_to_another(tokens[0], s)):
        return *words(f"attached {host}", tokens[0]), *tokens
    for at, rest in enumerate(said):
        is_named = re.match(rf"this {noun}\b", rest)
        if is_named or (rest.startswith("this ") and _is_done_to_another(tokens[at + 1], s)):
            return *tokens[:at], *words(f"attached {host}", tokens[at]), *tokens[at + 1 + size * bool(is_named) :]
    return tokens


def with_this_named(tokens: Tokens, s: Scope) -> Tokens:
    """In "return Ogre from your discard pile", on Ogre, it is this copy and not whichever is there."""
    name, words = s.block.name.split(), [token.text for token in tokens]
    at = next((at for at in range(len(words)) if words[at : at + len(name) + 1] == [*name, "from"]), 0)
    if not at or s.block.sort != "card" or s.words.lexicon.key(tokens[at - 1]) not in s.words.grammar.verbs:
        return tokens
    after = s.words.lexicon.keys(tokens[at + len(name) :])
    is_sought = any(x.sight == "hidden" for zone in after[:3] for x in s.program.zones.get(zone, ()))
    return tokens if is_sought else (*tokens[:at], tokens[at]._replace(text="this"), *tokens[at + len(name) :])


def with_when(tokens: Tokens, s: Scope) -> Tokens:
    """ "Each time" is "whenever" for all that goes by a sentence's first word."""
    opening = " ".join(token.text.lower() for token in tokens[:3])
    is_when = re.match(r"(each|every) time (?!counter|token)", opening) and ("time",) not in s.words.nouns
    # The game's own words for it come first.
    is_when = is_when and s.words.lexicon.expand(tokens)[:2] == tokens[:2]
    return (tokens[0]._replace(text="Whenever"), *tokens[2:]) if is_when else tokens


def as_it_is_played(tokens: Tokens, s: Scope) -> Tokens:
    """A card that is being played is in no hand, and what "your next spell gains" is for that one play."""
    if s.block.sort != "card" or {"next", "hand"}.isdisjoint(token.text for token in tokens):
        return tokens
    keys = s.words.lexicon.keys(tokens)
    said = " ".join(keys)
    if found := re.search(r"(?<=if )this( card)? be (the|your) (only|last) card in (your )?hand", said):
        at = said[: found.start()].count(" ")
        if found[3] == "only" or not any(zone.ordered for zone in s.program.zones.get("hand", ())):
            words = (_word(each, tokens[at]) for each in ["you", "have", "no", "other", "cards", "in", "hand"])
            return (*tokens[:at], *words, *tokens[at + len(found[0].split()) :])
    if found := re.search(r"\b(?:your|the) next (?:[^\s,]+ )*?(?=gain (\+ )?\d+ (\w+))", said):
        at, unit = found[0].count(" ") + said[: found.start()].count(" "), s.words.units.get((found[2],))
        nouns = [s.words.nouns[key,] for key in found[0].split() if (key,) in s.words.nouns]
        is_number = unit and unit.attribute and unit.attribute.sort == "number"
        if is_number and any(never_stays(noun.type, s.program) for noun in nouns):
            sign = Token("symbol", "+", tokens[at].span)
            return (*tokens[:at], tokens[at]._replace(text="gets"), sign, *tokens[at + 1 + bool(found[1]) :])
    return tokens
