"""Find every way in which a run of tokens is made of phrases.

A chart is filled from the right, so each slot only ever looks up finished work, and left recursion needs no care.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

from ...dsl.diagnostics import Span
from ...dsl.syntax import Tokens, span_of, spell
from ...dsl.words import NUMBER_WORDS, Lexicon, number_value
from .phrases import REWORDED, Grammar, Phrase, Trie

_Item = tuple[str, int, int]
_LONGEST_NAME = 5
_NAME = Phrase("name", (), "leaf", own=True)
_NUMERAL, _WORDS = Phrase("numeral", (), "leaf"), Phrase("words", (), "leaf")
_TOKEN_LEAVES = {sort: Phrase(sort, (), "leaf") for sort in ("dice", "body", "string")}
_ENDING_IN = {leaf: Trie(phrases=[leaf]) for leaf in (_NAME, _NUMERAL, _WORDS, *_TOKEN_LEAVES.values())}


@dataclass(eq=False, slots=True)
class Parse:
    """One phrase matched to `tokens`, which begin at index `start` of the sentence."""

    phrase: Phrase
    tokens: Tokens
    start: int
    parts: dict[str, Parse]
    _within: tuple[Parse, ...] | None = field(default=None, init=False, repr=False)

    def __getitem__(self, role: str) -> Parse:
        return self.parts[role]

    def get(self, role: str) -> Parse | None:
        return self.parts.get(role)

    @property
    def arg(self) -> Any:
        return self.phrase.arg

    @property
    def span(self) -> Span:
        return span_of(self.tokens)

    @property
    def text(self) -> str:
        return spell(self.tokens)

    def walk(self) -> Iterator[Parse]:
        return iter((self, *self._below()))

    def _below(self) -> tuple[Parse, ...]:
        if self._within is None:
            self._within = ()
            for part in self.parts.values():
                self._within += part, *part._below()
        return self._within

    def inner(self) -> Parse:
        """The phrase itself, below any that only hand their meaning on."""
        return next(iter(self.parts.values())).inner() if self.phrase.builder == "same" else self


class _Place(NamedTuple):
    """All that matching can tell about a token. Sentences that differ only in names or numbers have the same places."""

    keys: tuple[str, ...]
    sort: str
    is_number: bool
    # The lengths of the names that start here.
    names: tuple[int, ...]


@lru_cache(maxsize=1 << 14)
def _place(sort: str, text: str, key: str, is_in_grammar: bool) -> _Place:
    others = ("#one", "a" if key == "1" else "1") if text.lower() in ("one", "1") else ("#a",) * (key == "a")
    return _Place((key,) * is_in_grammar + others, sort, sort == "number" or text.lower() in NUMBER_WORDS, ())


class Beginnings(NamedTuple):
    """How many tokens can begin a phrase, and the categories that could start at each."""

    reach: int
    wanted: dict[int, set[str]]


class _Ways:
    """Each way in which each run of some places is of each category."""

    def __init__(self, grammar: Grammar, places: tuple[_Place, ...], variants: bool) -> None:
        self._places, self._variants, self._can_use = places, variants, grammar.can_use
        self.of: dict[_Item, list[tuple[Phrase, tuple[_Item, ...]]]] = {}
        self._ends: list[dict[str, list[int]]] = [{} for _ in range(len(places) + 1)]
        self._counts: dict[_Item, int] = {}
        self._plainest: dict[_Item, tuple[int, Phrase, tuple[_Item, ...]]] = {}
        self.begun: dict[str, Beginnings] = {}
        for start in reversed(range(len(places))):
            self._fill(grammar.root, start)

    def _leaves(self, start: int) -> Iterator[tuple[Phrase, int]]:
        place = self._places[start]
        for length in place.names:
            yield _NAME, start + length
        if place.is_number:
            yield _NUMERAL, start + 1
        if place.sort in _TOKEN_LEAVES:
            yield _TOKEN_LEAVES[place.sort], start + 1
        for end in range(start, min(start + _LONGEST_NAME, len(self._places))):
            if self._places[end].sort != "word" and not (end > start and self._places[end].sort == "number"):
                break
            yield _WORDS, end + 1

    def _fill(self, root: Trie, start: int) -> None:
        ways, places, all_ends, size = self.of, self._places, self._ends, len(self._places)
        ends_here, openings, variants = all_ends[start], root.holes, self._variants
        agenda: list[tuple[Trie, int, tuple[_Item, ...]]] = [(_ENDING_IN[x], end, ()) for x, end in self._leaves(start)]
        agenda += [(root.words[key], start + 1, ()) for key in places[start].keys if key in root.words]
        while agenda:
            node, at, parts = agenda.pop()
            for phrase in node.phrases:
                if phrase.variant and not (variants and self._can_use(phrase)):
                    continue
                category = phrase.category
                if (item := (category, start, at)) in ways:
                    ways[item].append((phrase, parts))
                    continue
                ways[item] = [(phrase, parts)]
                ends_here.setdefault(category, []).append(at)
                if category in openings:
                    agenda.append((openings[category], at, (item,)))
            if at == size:
                continue
            if words := node.words:
                for key in places[at].keys:
                    if key in words:
                        agenda.append((words[key], at + 1, parts))
            ends = all_ends[at]
            for category in node.holes:
                if category in ends:
                    for end in ends[category]:
                        agenda.append((node.holes[category], end, (*parts, (category, at, end))))

    def count(self, item: _Item) -> int:
        if item not in self._counts:
            ways = self.of.get(item, ())
            self._counts[item] = sum(x.builder == REWORDED or prod(map(self.count, parts)) for x, parts in ways)
        return self._counts[item]

    def plainest(self, item: _Item) -> tuple[int, Phrase, tuple[_Item, ...]]:
        """The way with the fewest variants in it, and how many that is."""
        if item not in self._plainest:
            ways = ((x.variant + sum(self.plainest(part)[0] for part in parts), x, parts) for x, parts in self.of[item])
            self._plainest[item] = min(ways, key=lambda way: (way[0], not way[1].own))
        return self._plainest[item]

    def beginnings(self, root: Trie, category: str, leads_to: Callable[[Trie], frozenset[str]]) -> Beginnings:
        """Read from the left, taking only the steps that could still lead to a whole phrase of this category."""
        wanted: dict[int, set[str]] = {0: {category}}
        reach = 0
        for start in range(len(self._places)):
            here = wanted.get(start, set())
            while more := {name for name, node in root.holes.items() if name not in here and leads_to(node) & here}:
                here |= more
            agenda, seen = [(root, start)] if here else [], set()
            while agenda:
                node, at = agenda.pop()
                reach = max(reach, at)
                keys = self._places[at].keys if at < len(self._places) else ()
                steps = [(node.words[key], at + 1) for key in keys if key in node.words]
                for name, after in node.holes.items():
                    # Any words at all could be a new name, so that is no sign that a phrase has begun.
                    if leads_to(after) & here and (node is not root or name != _WORDS.category):
                        wanted.setdefault(at, set()).add(name)
                        steps += [(after, end) for end in self._ends[at].get(name, ())]
                for after, end in steps:
                    if (id(after), end) not in seen and leads_to(after) & here:
                        seen.add((id(after), end))
                        agenda.append((after, end))
        return Beginnings(reach, wanted)


@lru_cache(maxsize=2048)
def _ways(grammar: Grammar, size: int, places: tuple[_Place, ...], variants: bool) -> _Ways:
    """`size` tells a grammar from what it was before it grew."""
    return _Ways(grammar, places, variants)


@lru_cache(maxsize=2)
def _categories_below(grammar: Grammar, size: int) -> Callable[[Trie], frozenset[str]]:
    known: dict[int, frozenset[str]] = {}

    def below(node: Trie) -> frozenset[str]:
        if id(node) not in known:
            further = map(below, (*node.words.values(), *node.holes.values()))
            known[id(node)] = frozenset(phrase.category for phrase in node.phrases).union(*further)
        return known[id(node)]

    return below


class Chart:
    """`names` are the slot, `Let` and situation names in reach, as keys."""

    def __init__(
        self,
        grammar: Grammar,
        lexicon: Lexicon,
        tokens: Tokens,
        names: Iterable[tuple[str, ...]],
        variants: bool = False,
    ) -> None:
        self.tokens, self.has_variants, self._grammar = tokens, variants, grammar
        self._plain = plain = lexicon.keys(tokens)
        places = [
            _place(x.sort, x.text, key, key in grammar.spellings or (variants and key in grammar.variant_words))
            for x, key in zip(tokens, plain, strict=True)
        ]
        for name in [name for name in names if name[0] in plain]:
            for at in [at for at, key in enumerate(plain) if key == name[0] and plain[at : at + len(name)] == name]:
                places[at] = _Place(*places[at][:3], (*places[at].names, len(name)))
        self._ways = _ways(grammar, len(grammar.phrases), tuple(places), variants)
        self._trees: dict[_Item, list[Parse]] = {}

    def count(self, category: str) -> int:
        """In how many ways the whole run is of this category."""
        return self._ways.count((category, 0, len(self.tokens)))

    def parses(self, category: str) -> list[Parse]:
        return self._parses((category, 0, len(self.tokens)))

    def beginnings(self, category: str) -> Beginnings:
        grammar, ways = self._grammar, self._ways
        if category not in ways.begun:
            ways.begun[category] = ways.beginnings(
                grammar.root, category, _categories_below(grammar, len(grammar.phrases))
            )
        return ways.begun[category]

    def pieces(self) -> Iterable[_Item]:
        return self._ways.of

    def _parses(self, item: _Item) -> list[Parse]:
        if item in self._trees:
            return self._trees[item]
        _, start, end = item
        tokens, trees = self.tokens[start:end], []
        for phrase, parts in self._ways.of.get(item, ()):
            if not parts or phrase.builder == REWORDED:
                trees.append(self._one(item, phrase, parts))
            elif len(parts) == 1:
                for part in self._parses(parts[0]):
                    trees.append(Parse(phrase, tokens, start, {phrase.roles[0]: part}))
            else:
                for chosen in product(*map(self._parses, parts)):
                    trees.append(Parse(phrase, tokens, start, dict(zip(phrase.roles, chosen, strict=True))))
        self._trees[item] = trees
        return trees

    def _one(self, item: _Item, phrase: Phrase, parts: tuple[_Item, ...]) -> Parse:
        """A rewording's slots are read again in their new place, so here one tree for each is enough."""
        _, start, end = item
        below = [self._one(part, *self._ways.plainest(part)[1:]) for part in parts]
        phrase = phrase if phrase.elements else self._leaf(phrase, start, end)
        return Parse(phrase, self.tokens[start:end], start, dict(zip(phrase.roles, below, strict=True)))

    def _leaf(self, leaf: Phrase, start: int, end: int) -> Phrase:
        """The leaf with what these very tokens stand for."""
        if leaf is _WORDS:
            return leaf
        token = self.tokens[start]
        arg = self._plain[start:end] if leaf is _NAME else number_value(token) if leaf is _NUMERAL else token
        return Phrase(leaf.category, (), "leaf", arg, own=leaf.own)
