"""Two numbers written as one: "+2/+2", and the "1/1 Boar" that a card's text declares just by naming it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from ...dsl.diagnostics import TextError, problem
from ...dsl.parser import parse_inside
from ...dsl.syntax import Line, Token, Tokens, span_of, spell
from ...dsl.words import drop_s, stem
from ..english.vocabulary import Keys, Pair, Vocabulary
from ..model.program import Block, Kind, Type
from .kinds import Kinds


def is_pair(tokens: Sequence[Token]) -> bool:
    """Whether they start with two whole numbers and a slash, with no spaces between."""
    head = tokens[:3]
    shaped = [token.text.isdigit() for token in head] == [True, False, True] and head[1].text == "/"
    return shaped and " " not in spell(head)


def pair_for(types: Type, words: Vocabulary) -> tuple[str, str] | None:
    """The two numbers that such things have. A pair declared for their own kind comes first."""
    attributes = words.program.attributes
    fitting = [
        pair
        for pair in words.conventions.pairs
        if pair.names and all(types & attributes[name].holders for name in pair.names)
    ]
    own = [pair for pair in fitting if types & pair.type]
    return next(((pair.names[0], pair.names[1]) for pair in (*own, *fitting)), None)


def _sentences(line: Line) -> Iterator[Tokens]:
    for each in line.walk():
        for sentence in each.sentences if "/" in each.text or "|" in each.text else ():
            yield sentence
            for token in sentence:
                if token.sort == "string":
                    yield from _sentences(parse_inside(token))


class Minter:
    """Declares a kind for each "1/1 Boar" in the game's text, and one for Boar if there is none."""

    def __init__(self, kinds: Kinds) -> None:
        self.kinds, self.words, self.program = kinds, kinds.words, kinds.program
        self.pairs = self.words.conventions.pairs
        # The verbs that make things of one pair's kind.
        self.verbs: dict[str, Pair] = {}
        templates = (block.name for block in self.program.blocks if block.sort in ("keyword", "label"))
        self.reserved = {self.words.keys(name) for name in templates}

    def declare(self, printed: Iterable[Line]) -> Iterator[tuple[Block, TextError]]:
        """`printed` is the text of cards that is not yet in their blocks. It is read only if text can declare kinds."""
        for pair in self.pairs:
            try:
                pair.kind = self.kinds.named(pair.noun).id
            except TextError as error:
                yield pair.block, error
        if not self.pairs or not self.pairs[0].kind:
            return
        for block in self.program.blocks:
            if block.sort in ("event", "to") and (found := re.search(r"(\w+) \{[^{}]*\bnew ([^{}]+)\}", block.name)):
                made = self.kinds.by_keys.get(self.words.keys(found[2]))
                self.verbs |= {stem(found[1]): pair for pair in self.pairs if made and pair.kind == made.id}
        lines = (line for block in self.program.blocks if block.sort != "ruling" for line in block.lines)
        for sentence in (each for line in (*lines, *printed) for each in _sentences(line)):
            tokens = self.words.lexicon.expand(sentence)
            for at in range(len(tokens)):
                if is_pair(tokens[at:]) and (not at or tokens[at - 1].text not in ("+", "-")):
                    before = self.words.lexicon.keys(tokens[max(0, at - 2) : at])
                    usual = next((self.verbs[key] for key in before if key in self.verbs), self.pairs[0])
                    self._mint(tokens[at:], usual, is_one=before[-1:] == ("a",))

    def _kind_at(self, tokens: Tokens) -> tuple[Kind, int] | None:
        sizes = range(min(len(tokens), 6), 0, -1)
        found = ((self.kinds.by_keys.get(self.words.lexicon.keys(tokens[:size])), size) for size in sizes)
        return next(((kind, size) for kind, size in found if kind), None)

    def _is_name(self, token: Token) -> bool:
        return token.sort == "word" and token.text[0].isupper() and self.words.keys([token]) not in self.reserved

    def _mint(self, tokens: Tokens, usual: Pair, is_one: bool) -> None:
        """After the numbers come kinds in any case, and at most one new name, in capitals."""
        parents: list[Kind] = []
        end = 3
        while end < len(tokens):
            size = next((at for at, each in enumerate(tokens[end:]) if not self._is_name(each)), len(tokens) - end)
            found = self._kind_at(tokens[end:])
            if size > (found[1] if found else 0):
                found = self._name(tokens[end : end + size], usual.kind, is_one), size
            if found is None:
                break
            parents.append(found[0])
            end += found[1]
        keys = self.words.lexicon.keys(tokens[:end])
        if keys in self.words.minted or any(kind.is_card for kind in parents):
            return
        above = {each for kind in parents for each in (kind.id, *self.kinds.ancestors(kind.parents))}
        pair = next((pair for pair in self.pairs if pair.kind in above), usual)
        noun = " ".join(kind.name for kind in parents) or pair.kind
        name = f"{spell(tokens[:3])} {noun}"
        ids = tuple(dict.fromkeys((*(kind.id for kind in parents), *(() if pair.kind in above else (pair.kind,)))))
        self.program.kinds.setdefault(name, Kind(name, name, Block("kind", name, span_of(tokens[:end])), ids))
        self.words.minted[keys] = name
        pair.minted[name] = tokens[0], tokens[2]

    def _name(self, tokens: Tokens, base: str, is_one: bool) -> Kind:
        """A "Wolf Scout" is a Wolf, if that is a kind of the same sort."""
        name = (
            spell(tokens)
            if is_one
            else f"{spell(tokens[:-1])} {tokens[-1].text[0]}{drop_s(tokens[-1].text)[1:]}".strip()
        )
        inside = (self.kinds.by_keys.get(self.words.keys([token])) for token in tokens)
        parents = [
            kind.id for kind in inside if kind and not kind.is_card and base in self.kinds.ancestors(kind.parents)
        ]
        kind = Kind(name, name, Block("kind", name, span_of(tokens)), tuple(parents) or (base,), is_name=True)
        keys: Keys = self.words.lexicon.keys(tokens)
        self.kinds.by_keys[keys] = self.program.kinds[name] = kind
        return kind


def name_numbers(pair: Pair, words: Vocabulary) -> None:
    """Once the attributes are known, settle which two the pair stands for."""
    pair.type = words.program.kinds[pair.kind].type
    found = [unit.attribute if (unit := words.units.get(words.keys(each))) else None for each in pair.numbers]
    for tokens, attribute in zip(pair.numbers, found, strict=True):
        if attribute is None or attribute.sort not in ("number", "counter") or pair.kind not in attribute.holders:
            message = f"'{pair.kind}' has no number called '{spell(tokens)}'."
            raise problem("type-mismatch", message, span_of(tokens), "Declare it under that kind.")
    pair.names = tuple(attribute.name for attribute in found if attribute)
