"""Compile a card's text once: for all the like cards that print it, and for later runs while it stays the same.

Two cards are alike if they are of the same kinds, give values to the same numbers, and are named neither by a
declaration nor by the text itself. Nothing else that the compiler looks at can tell them apart.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any, NamedTuple

from ...dsl.diagnostics import NOWHERE, Diagnostic, Span, TextError
from ...dsl.parser import parse_inside
from ...dsl.syntax import Line
from ..english.vocabulary import Vocabulary
from ..model import ir
from ..model.program import Kind, Type
from ..model.staying import stays
from ..model.trees import contains
from .abilities import ability_groups, bearer_parts, with_abilities
from .answers import only_in_answer
from .layout import REFERRING
from .lines import Group
from .linking import with_notes
from .resolve import chosen_parses
from .scope import Mention, Scope

# No card's text depends on what these blocks say.
UNSEEN_BY_CARDS = ("card", "rule", "ruling", "situation", "policy", "order", "prefer", "waive")
_NESTING = {tuple, Span, *(x for x in vars(ir).values() if isinstance(x, type) and issubclass(x, ir.Node))}
_NUMBER = re.compile(r"\d+")
_LOOKS_BACK = re.compile(rf"\b({'|'.join(sorted(REFERRING))}|both|either|instead|same)\b", re.IGNORECASE)


class _Contents(NamedTuple):
    types: tuple[Type, ...]
    names_its_card: bool
    # Whether it rests on more than the declarations, as text that creates a card rests on that card's numbers.
    is_passing: bool


@dataclass
class _Compiled:
    """One card's text. `places` are where its lines stood."""

    card: str
    places: tuple[Span, ...]
    parts: tuple[ir.Part, ...]
    reminders: tuple[str, ...]
    faults: tuple[Diagnostic, ...]
    contents: _Contents | None = None


@dataclass
class CardTexts:
    """What a run compiled, which a later run may use if its `declarations` have the same digest."""

    declarations: bytes = b""
    compiled: dict[bytes, _Compiled] = field(default_factory=dict)


class _Opening(NamedTuple):
    """A card's first ability, and what is in reach after it."""

    compiled: _Compiled
    scope: Scope
    has_notes: bool


def own_parts(lines: Sequence[Line], kind: Kind, words: Vocabulary) -> tuple[ir.Part, ...]:
    return _whole(bearer_parts(lines, _scope_for(kind, words)), words)


def _whole(parts: tuple[ir.Part, ...], words: Vocabulary) -> tuple[ir.Part, ...]:
    """What can be settled only once all of a card's abilities are known."""
    return only_in_answer(with_notes(parts), words.program) if contains(ir.Sequence(parts), ir.Noted) else parts


def _scope_for(kind: Kind, words: Vocabulary) -> Scope:
    you, this = Mention(ir.YOU, words.owners(kind.type), "you"), Mention(ir.THIS, kind.type, "this")
    return Scope(words, kind.block, you, this)


class Sharing:
    """`declarations` are the top-level lines that a card's text may depend on."""

    def __init__(self, words: Vocabulary, declarations: Iterable[Line], earlier: CardTexts | None = None) -> None:
        self.words, self.program = words, words.program
        self._declarations = [line for top in declarations for line in top.walk()]
        self._keys: dict[str, frozenset[str]] = {}
        kinds = [(kind.id, kind.parents, kind.aliases) for kind in self.program.kinds.values()]
        self._digest = _digest(
            ([(line.text, *line.span) for line in self._declarations], kinds, sorted(words.resolvers))
        )
        self._earlier = earlier.compiled if earlier and earlier.declarations == self._digest else {}
        self._compiled: dict[bytes, _Compiled] = {}
        self._openings: dict[Hashable, _Opening] = {}
        self._as_written: set[Hashable] = set()
        self._apart: dict[Hashable, bool] = {}

    def parts(self, lines: Sequence[Line], card: Kind, numbers: Sequence[str]) -> tuple[ir.Part, ...]:
        """`numbers` are those that the card gives a value."""
        flat, block = [line for top in lines for line in top.walk()], card.block
        if not flat or chosen_parses.get() is not None or any(line.error for line in flat):
            return own_parts(lines, card, self.words)
        places, growth = tuple(line.span for line in flat), self._growth()
        sort = None if self._is_unnamed(card, flat) else card.id
        likeness = (
            sort,
            card.parents,
            *numbers,
            block.understood,
            block.reminders,
            growth,
            stays(card, (), self.program),
        )
        key = _digest((likeness, [*map(_written, flat)]))
        if (found := self._find(key)) and not self._suits(found, card):
            found = self._find(key := _digest((card.id, key)))
        if found:
            return self._reuse(found, card, places)
        reported = len(self.program.diagnostics)
        parts = self._compile(lines, card, likeness)
        if self._growth() == growth:
            self._compiled[key] = _Compiled(
                card.id, places, parts, block.reminders, tuple(self.program.diagnostics[reported:])
            )
        return parts

    def _compile(self, lines: Sequence[Line], card: Kind, likeness: Hashable) -> tuple[ir.Part, ...]:
        """Later abilities may speak of earlier ones, so at first only the first is taken from a card that differs."""
        # How lines fall into abilities does not turn on their numbers either.
        layout = likeness, card.block.reminders, _without_numbers([line for top in lines for line in top.walk()])
        scope = partial(_scope_for, card, self.words)
        groups: list[Group] = [(line,) for line in lines]
        if layout not in self._as_written:
            written, groups = groups, ability_groups(lines, scope())
            self._as_written.update([layout] * (groups == written and not any(line.children for line in lines)))
        flat = [[line for top in group for line in top.walk()] for group in groups] or [[]]
        keys = [(likeness, card.block.reminders, *map(_written, each)) for each in flat]
        openings = [x if (x := self._openings.get(key)) and self._suits(x.compiled, card) else None for key in keys]
        places = [tuple(line.span for line in each) for each in flat]
        if not openings[0]:
            s = scope()
            growth, parts = self._growth(), with_abilities((), groups[:1], s)
            if flat[0] and card.block.understood and self._growth() == growth and not _recalls_its_card(s):
                compiled = _Compiled(card.id, places[0], parts, card.block.reminders, ())
                self._openings[keys[0]] = _Opening(compiled, s.fork(), contains(ir.Sequence(parts), ir.Noted))
            return _whole(with_abilities(parts, groups[1:], s), self.words)
        # Whether one ability speaks of another does not turn on their numbers, so that is found out once.
        pattern = (layout, *map(len, flat)) if groups[1:] and all(openings) else None
        apart = _side_by_side([*filter(None, openings)], places) if pattern and self._apart.get(pattern, True) else None
        if apart and pattern in self._apart:
            card.block.reminders = openings[0].compiled.reminders
            return _whole(apart, self.words) if any(each and each.has_notes for each in openings) else apart
        growth = self._growth()
        parts = self._go_on(openings[0], groups[1:], scope(), _Move(openings[0].compiled.places, places[0]))
        if apart:
            is_plain = card.block.understood and card.block.reminders == openings[0].compiled.reminders
            self._apart[pattern] = is_plain and self._growth() == growth and _is_same(parts, apart)
        return _whole(parts, self.words)

    def _go_on(self, opening: _Opening, groups: Sequence[Group], own: Scope, move: _Move) -> tuple[ir.Part, ...]:
        s, faults = opening.scope.fork(), self.program.diagnostics
        s.block, s.this, reported = own.block, own.this, len(faults)
        s.block.reminders = opening.compiled.reminders
        parts: tuple[ir.Part, ...] = move.copy(with_abilities(opening.compiled.parts, groups, s))
        faults[reported:] = map(move.fault, faults[reported:])
        return parts

    def keep_in(self, texts: CardTexts) -> None:
        texts.declarations = self._digest
        texts.compiled = {key: each for key, each in self._compiled.items() if not self._contents(each).is_passing}

    def _growth(self) -> tuple[int, ...]:
        """Some text adds to the game, such as a zone to make things in. It is compiled every time."""
        grammar = self.words.grammar
        return len(self.program.zones), len(grammar.phrases), len(grammar.spellings)

    def _find(self, key: bytes) -> _Compiled | None:
        if key not in self._compiled and key in self._earlier:
            self._compiled[key] = self._earlier[key]
        return self._compiled.get(key)

    def _suits(self, found: _Compiled, card: Kind) -> bool:
        if found.card == card.id:
            return True
        contents = self._contents(found)
        return not contents.names_its_card and all((found.card in each) == (card.id in each) for each in contents.types)

    def _reuse(self, found: _Compiled, card: Kind, places: tuple[Span, ...]) -> tuple[ir.Part, ...]:
        move = _Move(found.places, places)
        card.block.reminders = found.reminders
        for fault in found.faults:
            self.words.report(card.block, TextError(move.fault(fault)))
        return found.parts if (found.card, found.places) == (card.id, places) else move.copy(found.parts)

    @cached_property
    def _declared_keys(self) -> frozenset[str]:
        return frozenset().union(*map(self._keys_in, self._declarations))

    def _keys_in(self, line: Line) -> frozenset[str]:
        if line.text not in self._keys:
            inside = [parse_inside(token) for token in line.tokens if token.sort in ("braces", "brackets", "string")]
            shorter = [each for each in inside if len(each.text) < len(line.text)]
            self._keys[line.text] = frozenset(self.words.keys(line.tokens)).union(*map(self._keys_in, shorter))
        return self._keys[line.text]

    def _is_unnamed(self, card: Kind, lines: list[Line]) -> bool:
        used = [self._declared_keys, *map(self._keys_in, lines)]
        names = map(self.words.keys, (card.name, *card.aliases))
        return not any(keys.issuperset(name) for name in names for keys in used)

    def _contents(self, found: _Compiled) -> _Contents:
        if found.contents is None:
            leaves = [*_leaves(found.parts), *(text for each in found.faults for text in (each.message, each.hint))]
            texts, kinds = {each for each in leaves if isinstance(each, str)}, self.program.kinds
            found.contents = _Contents(
                tuple({each for each in leaves if isinstance(each, frozenset)}),
                any(kinds[found.card].name in text for text in texts),
                # The words for an ambiguity are spelt as the game's other text spells them.
                any(text in kinds and kinds[text].is_card for text in texts)
                or any(text[:1] == "#" and text in self.program.attributes for text in texts)
                or any(each.code == "ambiguous-text" for each in found.faults),
            )
        return found.contents


def _digest(value: object) -> bytes:
    return blake2b(ascii(value).encode(), digest_size=20).digest()


def _written(line: Line) -> tuple[object, ...]:
    sentences = tuple([" ".join([token.text for token in sentence]) for sentence in line.sentences])
    return line.text, line.span.end - line.span.column, sentences, len(line.children), line.bullet, line.closed


def _without_numbers(lines: Sequence[Line]) -> Hashable:
    """It tells none and one from more. Where a later line may look back, it also keeps "both", and which are equal."""
    seen: dict[str, int] = {}
    looks_back = any(_LOOKS_BACK.search(line.text) for line in lines[1:])

    def mark(number: re.Match[str]) -> str:
        if looks_back:
            return number[0] if number[0] in ("0", "1", "2") else f"#{seen.setdefault(number[0], len(seen))}"
        return number[0] if number[0] in ("0", "1") else "#"

    return tuple([(_NUMBER.sub(mark, x.text), len(x.children), x.bullet, x.closed) for x in lines])


def _side_by_side(openings: Sequence[_Opening], places: Sequence[tuple[Span, ...]]) -> tuple[ir.Part, ...]:
    """Each ability as it is when it comes first, but for its generated names."""
    parts, names = list[ir.Part](), 0
    for opening, its in zip(openings, places, strict=True):
        parts += _Move(opening.compiled.places, its, names).copy(opening.compiled.parts)
        names += opening.scope.fresh_names
    return tuple(parts)


def _is_same(one: tuple[ir.Part, ...], other: tuple[ir.Part, ...]) -> bool:
    """In their wording too, which equality leaves out."""
    return one == other and [x for x in _leaves(one) if type(x) is str] == [x for x in _leaves(other) if type(x) is str]


def _recalls_its_card(s: Scope) -> bool:
    """Whether anything in reach, other than "this" itself, is known to be that very card."""
    held = (
        *s.mentions,
        *s.names.values(),
        *(value for name, value in vars(s).items() if name not in ("this", "abilities")),
    )
    return any(isinstance(each, frozenset) and s.this and each == s.this.type for each in _leaves(held))


def _leaves(value: object) -> Iterator[object]:
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, ir.Node | Mention):
            pending += vars(value).values()
        elif type(value) is tuple:
            pending += value
        else:
            yield value


class _Move:
    """Carries positions from one card's lines to another's. The lines of a table's row are all on one line."""

    def __init__(self, sources: tuple[Span, ...], targets: tuple[Span, ...], names: int = 0) -> None:
        """`names` is added to the number of each generated name."""
        self._names, self._kinds = names, _NESTING | {str} if names else _NESTING
        self._spans: dict[Span, Span] = {}
        self._rows: dict[tuple[str, int], list[tuple[Span, Span]]] = {}
        for source, target in zip(sources, targets, strict=True):
            self._rows.setdefault(source[:2], []).append((source, target))

    def span(self, span: Span) -> Span:
        start = end = None
        file, line, column, last = span
        for (_, _, left, right), target in self._rows.get((file, line), ()):
            if left <= column <= right:
                start, shift = target, target.column - left
            if left < last <= right:
                end = last + target.column - left
        if start is None:
            return span
        return Span(start.file, start.line, column + shift, last + shift if end is None else end)

    def fault(self, fault: Diagnostic) -> Diagnostic:
        return replace(fault, span=self.span(fault.span), related=tuple(map(self.span, fault.related)))

    def copy(self, value: Any) -> Any:
        """No node is shared with the original, since later stages tell nodes apart by identity."""
        sort, kinds = type(value), self._kinds
        if sort is tuple:
            return tuple([self.copy(each) if type(each) in kinds else each for each in value])
        if sort is Span:
            return self._moved(value) if value.file else value
        if sort is str:
            return f"%{int(value[1:]) + self._names}" if value[:1] == "%" and value[1:].isdecimal() else value
        twin = object.__new__(sort)
        fields = twin.__dict__ = value.__dict__.copy()
        for name, each in value.__dict__.items():
            if type(each) in kinds and each and each is not NOWHERE:
                fields[name] = self.copy(each)
        return twin

    def _moved(self, span: Span) -> Span:
        if span not in self._spans:
            self._spans[span] = self.span(span)
        return self._spans[span]
