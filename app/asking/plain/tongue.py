"""One game's language, as a question's reader uses it: its words and table talk, and what compiles."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from ....compiler.build import Compiled
from ....compiler.declare.defaults import DEFAULT, table_talk
from ....compiler.elaborate.bodies import condition
from ....compiler.elaborate.resolve import chart_for, compiles, resolve
from ....compiler.elaborate.scope import Mention, Scope
from ....compiler.elaborate.spoken import takes_aim_for_place
from ....compiler.elaborate.text import body_effect
from ....compiler.model import ir
from ....compiler.model.program import Block, Kind, Type, Zone
from ....compiler.model.trees import walk
from ....dsl.diagnostics import NOWHERE, TextError
from ....dsl.parser import parse_line
from ....dsl.syntax import Token
from ....dsl.words import drop_s
from ..terms import GRAMMAR
from .patterns import LINKS, Pattern, Thing, Word, Words, common_talk, is_word, key, spelt, things_in, word_at

_BLOCK = Block("question", "the question", NOWHERE)
_VERBS = """
    be have do gain lose spend pay become get take give play cast use hit attack deal kill die survive hold control own
    roll pick choose decide draw discard block go land swing throw drop put need cost end start begin want try keep
    heal sit stand come fire activate strike smack whack destroy opt stick summon total win pass show inflict receive
    suffer earn trigger save run target buy move bring send fall can
    hire afford rest finish down boost empower carry face pitch dump toss collect score add lay wield let
    reach cause set sell stun knock return make leave shoot blast walk stay search trash
    reveal bite zap pop grab hurt wear trade bounce respond answer sneak wait resolve dig mine
    apply scuttle redirect absorb soak offer live
"""
# Players call the "specialist display" the display.
_ZONE_HEADS = {(key(each),) for each in ("display", "row", "deck", "supply", "market", "store")}


class Tongue:
    def __init__(self, compiled: Compiled) -> None:
        self.compiled, self.words, self.program = compiled, compiled.words, compiled.program
        self.default = self.words.situations.get(self.words.keys(DEFAULT))
        try:
            self.talk = [Pattern(*each) for each in table_talk(self.default)] if self.default else []
        except TextError:
            self.talk = []
        own = (each for each in self.program.routines.values() if each.block)
        verbs = [word for each in own for word in each.wording[each.subject is not None :][:1] if isinstance(word, str)]
        self.verbs = {key(verb): drop_s(verb).lower() for verb in (*verbs, *_VERBS.split()) if verb != "the"}
        # Each verb of the game's, with each noun that it counts.
        self.counting = {
            (key(word), key(role.unit))
            for each in self.program.routines.values()
            for word in each.wording
            for role in each.roles
            if isinstance(word, str) and role.unit and word != role.unit
        }
        self.pairs = {pair for each in self.program.routines.values() for pair in pairwise(each.wording)}
        self.units = {self.keys(unit.name): unit.name for unit in self.words.units.values()}
        self.counters = {self.keys(name) for name in self.program.attributes}
        self.tags = {self.keys(tag) for each in self.program.routines.values() for tag in each.tags}
        self.zones = {self.keys(name) for name in self.program.zones}
        self.zones |= {each[-1:] for each in self.zones if each[-1:] in _ZONE_HEADS}
        self.nouns = {self.keys(kind.name): kind for kind in self.program.kinds.values() if not kind.is_card}
        phrases = self.words.grammar.phrases
        self.adjectives = {
            tuple(each.shown.lower().split()) for each in phrases if each.own and each.category == "adjective"
        }
        # What the game's talk knows after "is" can also go before a noun, as in "a rusty Pick".
        told = (re.fullmatch(r"\{[^{}]*\} is ([a-z|_-]+)", each.said) for each in self.talk)
        self.qualities = {word for each in told if each for word in each[1].split("|")}
        self.names = {self.keys(each.name) for each in self.program.blocks if each.sort in ("rule", "keyword")}
        patterns = (*self.talk, *(each for section in common_talk().values() for each in section))
        self.known = {*map(key, set[str]().union(*(each.words for each in patterns))), *self.verbs}
        terms = (pairwise(name.split()) for name in (*self.program.attributes, *self.program.definitions))
        pairs = (pair for each in terms for pair in each if GRAMMAR.isdisjoint(pair))
        self._terms = {self.keys(" ".join(pair)) for pair in pairs if all(map(str.isalpha, pair))}
        self._meaning = cache(self._compiled)

    @staticmethod
    def keys(name: str) -> tuple[str, ...]:
        return tuple(map(key, name.split()))

    def is_verb(self, word: Word) -> bool:
        return key(word) in self.verbs

    def is_past(self, word: Word) -> bool:
        forms = self.words.lexicon.past_forms(self.verbs[key(word)]) if self.is_verb(word) else ((), ())
        return isinstance(word, str) and word.lower() in {*forms[0], *forms[1], "were"} - {self.verbs.get(key(word))}

    def participle(self, word: Word) -> str:
        return self.words.lexicon.past_forms(self.verbs[key(word)])[1][-1]

    def in_game_words(self, words: Iterable[str]) -> list[str]:
        sorted_words = [Token("possessive" if each == "'s" else "word", each, NOWHERE) for each in words]
        found = [token.text for token in self.words.lexicon.expand(sorted_words)]
        for at in reversed(range(1, len(found))):
            full = [each for each in self.program.zones if self.keys(each)[-1] == key(found[at])]
            is_own = any(key(said[-1]) == key(found[at]) for said in self.words.lexicon.synonyms)
            if found[at - 1] == "the" and (key(found[at]),) in _ZONE_HEADS and len(full) == 1 and not is_own:
                found[at : at + 1] = full[0].split()
        return found

    def ends(self, category: str, words: Words, at: int) -> Iterable[int]:
        """Where a run of words of this category, which starts at `at`, can end."""
        if category in ("words", "rest"):
            return range(at + (category == "words"), len(words) + 1)
        if category == "text":
            return range(
                at + 1, next((end for end in range(at, len(words)) if not word_at(words, end)), len(words)) + 1
            )
        if category == "uncounted":
            return range(
                at, next((end for end in range(at, len(words)) if word_at(words, end).isdecimal()), len(words)) + 1
            )
        if category in ("start", "end", "stop"):
            is_end = at == len(words) or (category == "stop" and words[at] in LINKS)
            return [at] * (at == 0 if category == "start" else is_end)
        if at == len(words):
            return ()
        if category.startswith("="):
            return [at + 1] * (word_at(words, at).lower() in category[1:].split("|"))
        if category == "amount":
            return [end for each in self.ends("number", words, at) for end in self.ends("unit", words, each)]
        tables = {"unit": self.units, "zone": self.zones, "name": self.names, "tag": self.tags, "noun": self.nouns}
        if (table := tables.get(category)) is not None:
            found = [end for end in range(min(at + 4, len(words)), at, -1) if tuple(map(key, words[at:end])) in table]
            is_counted = category == "unit" and found and is_word("".join(map(str, words[found[0] :][:1])), "token")
            return [found[0] + 1, *found] if is_counted else found
        if category == "term":
            keys = ("", *map(key, words), "")
            return [at + 1] * (keys[at : at + 2] in self._terms or keys[at + 1 : at + 3] in self._terms)
        if category == "adjective":
            ends = range(min(at + 3, len(words)), at, -1)
            return [end for end in ends if tuple(spelt(words[at:end]).lower().split()) in self.adjectives]
        return [at + 1] * self._is(category, words[at])

    def _is(self, category: str, word: Word) -> bool:
        if isinstance(word, str):
            return {
                "number": word.isdecimal() or word == "some",
                "digits": word.isdecimal(),
                "verb": self.is_verb(word),
                "doing": self.is_verb(word) and word.endswith("ing"),
                "done": self.is_verb(word) and (self.is_past(word) or word == self.participle(word)),
            }.get(category, False)
        if isinstance(word, Kind):
            return category == "printed"
        things = things_in([word])
        if category in ("thing", "person", "item"):
            return category == "thing" or all(each.is_person == (category == "person") for each in things)
        if category in ("first", "another"):
            return isinstance(word, Thing) and word.is_person and word.is_further == (category == "another")
        noun = self.words.nouns.get(self.words.keys(category))
        return noun is not None and all(each.kind.id in noun.type for each in things)

    def meaning(self, category: str, words: Words) -> Any:
        """The IR of a "fact", "sentence", "condition" or "amount" in the game's language, or None."""
        if any(isinstance(word, tuple | Kind) for word in words):
            return None
        return self._meaning(category, spelt(words), tuple((each.name, each.kind.id) for each in things_in(words)))

    def _compiled(self, category: str, text: str, things: tuple[tuple[str, str], ...]) -> Any:
        s, line = Scope(self.words, _BLOCK, running=True, in_ruling=True), parse_line(text, NOWHERE)
        for name, kind in things:
            s.names[self.words.keys(name)] = Mention(ir.Const((name,)), frozenset({kind}), name)
        if line.error or len(line.sentences) != 1 or line.reminders:
            return None
        tokens = self.words.lexicon.expand(line.tokens)
        # To work out why a sentence has no parse is slow, and most that are tried here have none.
        try:
            if not chart_for(tokens, s).count(category):
                return None
            if category == "sentence":
                effect = body_effect((line,), s) if compiles(tokens, s, "effects") else None
                return None if effect is None or takes_aim_for_place(effect) else effect
            if category == "condition":
                return condition(tokens, s) if compiles(tokens, s, category, lambda p, twin: twin.test(p)) else None
            return resolve(tokens, category, s) if compiles(tokens, s, category) else None
        except TextError:
            return None

    def text_of(self, kind: Kind) -> list[ir.Part]:
        return [part for each in dict.fromkeys((kind.id, *kind.ancestors)) for part in self.program.kinds[each].parts]

    def reached(self, *nodes: ir.Node) -> list[ir.Node]:
        """These, with the bodies of the game's own verbs and defines that they come to use."""
        return self._reach(nodes)[0]

    def _reach(self, nodes: Iterable[ir.Node]) -> tuple[list[ir.Node], set[str]]:
        found, routines, definitions = [*nodes], set[str](), set[str]()
        for each in (each for node in found for each in walk(node)):
            if isinstance(each, ir.Act) and each.routine not in routines:
                routine = self.program.routines[each.routine]
                found += [routine.opening, routine.body] if routine.block else []
                routines.add(each.routine)
            elif isinstance(each, ir.Call) and each.name not in definitions:
                found.append(self.program.definitions[each.name].value)
                definitions.add(each.name)
        return found, routines

    def routines_in(self, *nodes: ir.Node) -> set[str]:
        return self._reach(nodes)[1]

    def zones_for(self, kind: Kind, holders: Type) -> Iterator[Zone]:
        zones = (zone for named in self.program.zones.values() for zone in named if not zone.grid)
        return (zone for zone in zones if kind.id in zone.holds and zone.holders & holders)


def words_in(text: str, things: Iterable[Thing] = ()) -> Words:
    """A sentence of the game's own, with the names of these things made things."""
    named = {each.name.lower(): each for each in things}
    names = "".join(rf"\b{re.escape(name)}\b|" for name in sorted(named, key=len, reverse=True))
    found = re.findall(rf"(?i:{names}\(\d+, ?\d+\)|'s\b|[\w-]+|[^\w\s.])", text)
    return tuple(named.get(word.lower(), word) for word in found)
