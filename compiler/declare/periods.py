"""What a game's periods bring with them: phases, the word for any one of them, and a turn order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...dsl.diagnostics import Diagnostic, TextError
from ...dsl.parser import parse_line
from ...dsl.syntax import Line, Tokens, span_of, split_on
from ...dsl.words import drop_s, with_article
from ..english.phrases import add_phrases
from ..english.vocabulary import Vocabulary
from ..model.program import GAME, GAME_ID, TURN_ORDER, Attribute, Block, Slot
from ..model.typesets import any_of
from .blocks import Entry, field_name, inline_tokens, plain_name

_FIELDS = ("phases", "steps")


class Phases:
    """`phases: draw, main` in a period takes the draw phase and then the main phase, and declares them if need be."""

    def __init__(self, words: Vocabulary) -> None:
        self.words, self.program = words, words.program
        self._short_names: dict[str, str] = {}

    def listed(self, periods: list[Entry]) -> list[Entry]:
        """The periods that only such a line declares."""
        known = {self.words.keys(split_on(each.head, ",")[0]): each for each in periods}
        within: list[tuple[Entry, Entry]] = []
        for entry in periods:
            for at, line in reversed([*enumerate(entry.lines)]):
                if field_name(line) not in _FIELDS:
                    continue
                try:
                    names = [*self._names(entry, line)]
                except TextError as error:
                    self.words.report(entry.block, error)
                    names = []
                entry.lines[at : at + 1] = [_placed(f"Take {with_article(name)}.", said) for name, said in names]
                for name, said in names:
                    if (keys := self.words.keys(name)) not in known:
                        block = Block("period", name, span_of(said), entry.block.source, entry.block.basis)
                        known[keys] = Entry(block, _placed(name, said).tokens, [])
                    within.append((known[keys], entry))
        # A phase of someone's turn is theirs, and so are its steps.
        while unowned := [(inner, outer) for inner, outer in within if _whose(outer) and not _whose(inner)]:
            unowned[0][0].head += _whose(unowned[0][1])
        return [each for each in known.values() if each not in periods]

    def _names(self, entry: Entry, line: Line) -> Iterator[tuple[str, Tokens]]:
        split, word = line.split(), drop_s(field_name(line))
        assert split
        for said in filter(None, split_on(inline_tokens(split[1]), ",", "and", "then")):
            name = plain_name(entry, said, f"{word}s: draw, main, end")
            if self.words.keys(said[-1:]) not in [self.words.keys(each) for each in _FIELDS]:
                self._short_names[name], name = f"{name} {word}", f"{name} {word}"
            if self.words.keys(name) == self.words.keys(split_on(entry.head, ",")[0]):
                message = f"The {name} cannot be a {word} of itself."
                raise TextError(Diagnostic("circular-definition", message, span_of(said), "Rename one of them."))
            yield name, said

    def add_general_words(self) -> None:
        """A "draw phase" is a phase, unless the game has a meaning of its own for that word."""
        program, words = self.program, self.words
        taken = {*words.nouns, *words.units, *map(words.keys, (*program.periods, *program.zones))}
        for name in [each.name for each in program.routines.values() if each.sort == "period"]:
            first, _, last = name.lower().rpartition(" ")
            if first and words.keys(last) not in taken:
                program.families[name] = last
                program.periods[last] = program.periods.get(last, frozenset()) | program.periods[name]
                words.add("period", last, "leaf", last)

    def add_short_names(self) -> None:
        """ "Your upkeep" is your upkeep phase, if that word means nothing else."""
        for short, name in self._short_names.items():
            keys = self.words.keys(name)
            period = next((each for each in self.program.periods if self.words.keys(each) == keys), None)
            uses = (each for each in self.words.grammar.phrases if keys[0] in each.elements)
            if period and all(keys[-1] in each.elements for each in uses):
                self.words.add("period", short, "leaf", period)


def _placed(text: str, said: Tokens) -> Line:
    """Words that stand for those that were written."""
    line, span = parse_line(text, said[0].span), span_of(said)
    sentences = tuple(tuple(token._replace(span=span) for token in each) for each in line.sentences)
    return replace(line, span=span, sentences=sentences)


def _whose(entry: Entry) -> Tokens:
    return entry.head[len(split_on(entry.head, ",")[0]) :]


def add_turn_order(words: Vocabulary) -> None:
    """It is unset until text changes it, and is then a list of those who take turns."""
    program, player = words.program, words.nouns.get(("player",))
    takers = program.periods.get("turn") or any_of(
        whose for name, whose in program.periods.items() if name in program.routines
    )
    if seats := takers - GAME or (player.type if player and player.sort == "kind" else None):
        span = program.kinds[GAME_ID].block.span
        program.attributes[TURN_ORDER] = Attribute(TURN_ORDER, "link", span, {GAME_ID: Slot()}, (), seats, True)


def add_phrases_of_order(words: Vocabulary) -> None:
    """A game has only the phrases that it could use."""
    program = words.program
    zones = [zone for named in program.zones.values() for zone in named]
    wanted = {
        "sequence.rules": True,
        "periods.rules": any(each.sort == "period" and each.name != "game" for each in program.routines.values()),
        "seats.rules": TURN_ORDER in program.attributes,
        "piles.rules": any(zone.ordered for zone in zones),
        "slots.rules": any(zone.slots for zone in zones),
    }
    for file in filter(wanted.__getitem__, wanted):
        add_phrases(words.grammar, file, words.lexicon)
