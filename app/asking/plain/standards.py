"""A game's default situation, as facts that can be kept or dropped one by one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....compiler.declare.defaults import kind_defaults
from ....compiler.elaborate.lines import line_sentences
from ....compiler.elaborate.rulings import situation_lines
from ....compiler.model.program import Kind
from ....dsl.diagnostics import TextError
from ....dsl.syntax import Line, spell
from .patterns import Thing, Words
from .tongue import Tongue, words_in

_INTRODUCTION = re.compile(r"(?P<name>[\w' -]+?) is an? (?P<rest>.+)")


class Standards:
    """`person` is the kind that "I" is. A game with no default situation has the kind that takes its turns."""

    def __init__(self, tongue: Tongue) -> None:
        self._tongue, program = tongue, tongue.program
        self._cards = {kind.name: kind for kind in program.kinds.values() if kind.is_card}
        self._named: dict[str, Kind] = {}
        self._facts: list[str] = []
        self._each: list[tuple[Kind, list[str]]] = []
        if block := tongue.default:
            try:
                for sentence in self._sentences(situation_lines(block.lines), (block.name,)):
                    self._add(sentence)
                self._each = [
                    (kind, [*self._sentences(lines, ())]) for kind, lines in kind_defaults(block, tongue.words)
                ]
            except TextError:
                self._named, self._facts = {}, []
        seats = program.seat_types() or frozenset[str]().union(
            *(zone.holders for it in program.zones.values() for zone in it)
        )
        kinds = [
            kind for kind in program.kinds.values() if not kind.is_card and kind.id in seats and kind.id != "#game"
        ]
        guess = max(kinds, key=lambda kind: (kind.count is not None, kind.id not in tongue.words.zoned), default=None)
        self.person = next((kind for kind in self._named.values() if kind.id in seats and not kind.is_card), guess)
        self.seats = [name for name, kind in self._named.items() if kind is self.person]

    def _sentences(self, lines: tuple[Line, ...], within: tuple[str, ...]) -> Iterator[str]:
        words = self._tongue.words
        for tokens in (sentence for line in lines for each in line.body() for sentence in line_sentences(each)):
            if (block := words.situations.get(words.keys(tokens))) is None:
                yield spell(tokens)
            elif block.name not in within:
                yield from self._sentences(situation_lines(block.lines), (*within, block.name))

    def _add(self, sentence: str) -> None:
        """ "Ana is a hero with 2 coins" is a name, a kind, and the fact that Ana has 2 coins."""
        found, tongue = _INTRODUCTION.fullmatch(sentence), self._tongue
        rest = found["rest"].split() if found and found["name"] not in self._named else []
        for size in range(len(rest), 0, -1):
            name = " ".join(rest[:size])
            if found and (kind := self._cards.get(name) or tongue.nouns.get(tongue.keys(name))):
                self._named[found["name"]] = kind
                verb, more = ("has", rest[size + 1 :]) if rest[size : size + 1] == ["with"] else ("is", rest[size:])
                self._facts += [" ".join([found["name"], verb, *more])] * bool(more)
                return
        if card := next(
            (each for each in self._cards if re.match(rf"{re.escape(each)}('s| is| has)\b", sentence)), None
        ):
            self._named.setdefault(card, self._cards[card])
        self._facts.append(sentence)

    def things(self) -> list[Thing]:
        return [Thing(name, kind, is_standard=True) for name, kind in self._named.items() if kind is not self.person]

    def facts(self, persons: list[Thing], things: list[Thing]) -> Iterator[Words]:
        """`persons` take the default's seats in order."""
        seats = [Thing(name, self.person) for name in self.seats if self.person]
        seated = dict(zip(seats, persons, strict=False))
        for fact in self._facts:
            words = words_in(fact, [*seats, *(each for each in things if each.is_standard)])
            yield tuple(seated.get(each, each) if isinstance(each, Thing) else each for each in words)
        for kind, facts in self._each:
            for thing in (each for each in things if each.kind.id in kind.type):
                stand_in = Thing(f"the {kind.name}", kind)
                for fact in facts:
                    yield tuple(thing if each is stand_in else each for each in words_in(fact, [stand_in]))
