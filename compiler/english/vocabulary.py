"""A game's own words: what each stands for, and the grammar that they join."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from ...dsl.diagnostics import NOWHERE, Diagnostic, TextError
from ...dsl.parser import parse_line
from ...dsl.syntax import Line, Token, Tokens
from ...dsl.words import Lexicon, add_s, ends_in_s, listed, with_article
from ..model.ir import Effect
from ..model.program import (
    BOX,
    EFFECT,
    FACES,
    GAME,
    NUMBER,
    PART,
    SQUARE,
    Attribute,
    Block,
    Definition,
    Program,
    Role,
    Routine,
    Type,
)
from ..model.typesets import any_of
from .phrases import PREPOSITIONS, Phrase, core_english

Keys = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Noun:
    """`id` is the kind, card, label, routine or define that the word names. A `proper` one is a printed name."""

    sort: Literal["kind", "label", "event", "effect", "define"]
    id: str
    type: Type
    proper: bool = False


@dataclass(eq=False)
class Unit:
    """A noun that follows a number. One word may be an attribute, a define, and what several events count."""

    name: str
    attribute: Attribute | None = None
    definition: Definition | None = None
    routines: list[Routine] = field(default_factory=list)


@dataclass(eq=False)
class Template:
    """A keyword or label. `cost` makes a label an option; `limit` is the type of thing that may bear it."""

    name: str
    block: Block
    roles: tuple[Role, ...]
    lines: tuple[Line, ...]
    cost: tuple[Line, ...] | None = None
    limit: Type | None = None
    # Whether any of its text runs, rather than stands.
    runs: bool = True
    # Whether the triggers under a label may be declined, and whether they come before what sets them off.
    is_optional: bool = False
    is_early: bool = False

    @property
    def takes_its_cost(self) -> bool:
        """Whether it says "cost: ...", and so is what a line such as "Pay 2 coins: Draw a card" stands for."""
        return [token.sort for line in self.cost or () for token in line.tokens] == ["ellipsis"]


@dataclass(eq=False)
class Pair:
    """ "A 1/1 NOUN has 1 NUMBER and 1 NUMBER". `minted` are the kinds that text declares so, with their values."""

    block: Block
    noun: Tokens
    numbers: tuple[Tokens, Tokens]
    kind: str = ""
    type: Type = frozenset()
    names: tuple[str, ...] = ()
    minted: dict[str, tuple[Token, Token]] = field(default_factory=dict)


@dataclass
class Conventions:
    """What the game says that its idioms mean. `settled` gives each open question its answer."""

    settled: dict[str, str] = field(default_factory=dict)
    pairs: list[Pair] = field(default_factory=list)
    # The kinds whose text is about what they are attached to, and the noun for that.
    hosts: dict[str, str] = field(default_factory=dict)


class Vocabulary:
    def __init__(self, program: Program, lexicon: Lexicon) -> None:
        self.program = program
        self.lexicon = lexicon
        self.grammar = core_english(lexicon)
        self.nouns: dict[Keys, Noun] = {}
        self.units: dict[Keys, Unit] = {}
        self.templates: dict[str, Template] = {}
        self.situations: dict[Keys, Block] = {}
        # What each comes to at the start of a ruling, with the scope after it.
        self.openings: dict[Block, tuple[Effect, Any]] = {}
        self.conventions = Conventions()
        # The kinds such as "1/1 Boar", by their words.
        self.minted: dict[Keys, str] = {}
        # The words after the slot in each define such as "{player}'s rival".
        self.possessed: set[Keys] = set()
        # The names of the slots of events, by which a trigger may speak of what fills them.
        self.slot_names: set[Keys] = set()
        # The first word of each keyword and label, with "" for a slot.
        self.template_starts: set[str] = set()
        # The links that have a word such as "attached".
        self.joinings: list[Attribute] = []
        self.separators: set[str] = set()
        # The lines that are known to run, and not to stand, when read on their own, and on what they are written.
        self.running_lines: set[tuple[str, object]] = set()
        self._added: set[tuple[str, Keys]] = set()
        self._keys: dict[str, Keys] = {}
        # Bodies are compiled when first needed, since one may need another's meaning.
        self.pending: dict[Block, Callable[[], None]] = {}
        self.compiling: list[Block] = []
        # How many readings of the line at hand have been tried, and what keywords come to where they are granted.
        self.tried: int | None = None
        self.granted: dict[tuple[object, ...], Any] = {}

    def keys(self, name: str | Sequence[Token]) -> Keys:
        if not isinstance(name, str):
            return self.lexicon.keys(self.lexicon.expand(name))
        if name not in self._keys:
            self._keys[name] = self.lexicon.keys(self.tokens(name))
        return self._keys[name]

    def tokens(self, name: str) -> Tokens:
        return self.lexicon.expand(parse_line(name, NOWHERE).tokens)

    def add(self, category: str, name: str, builder: str, arg: Any) -> None:
        keys = self.keys(name)
        if keys and (category, keys) not in self._added:
            self._added.add((category, keys))
            self.grammar.add(Phrase(category, keys, builder, arg, name, own=True))

    def add_adjective(self, name: str, builder: str, arg: Any) -> None:
        """One that starts with a preposition, such as "on fire", may also follow its noun."""
        self.add("adjective", name, builder, arg)
        if self.keys(name)[0] in PREPOSITIONS:
            self.add("postposed", name, builder, arg)

    def is_adjective(self, tokens: Tokens) -> bool:
        keys = self.lexicon.keys(tokens)
        return ("adjective", keys) in self._added or ("joined", keys) in self._added

    def add_noun(self, name: str, noun: Noun) -> None:
        self.nouns.setdefault(self.keys(name), noun)
        self.grammar.add(Phrase("noun", self.keys(name), "leaf", noun, name, own=True))

    def unit(self, name: str) -> Unit:
        unit = self.units.setdefault(self.keys(name), Unit(name))
        self.add("unit", name, "leaf", unit)
        return unit

    def need(self, block: Block) -> None:
        """Compile a block's body now, if that is still to do."""
        if work := self.pending.pop(block, None):
            self.compiling.append(block)
            tried, self.tried = self.tried, None
            try:
                work()
            finally:
                self.compiling.pop()
                self.tried = tried

    def report(self, block: Block, error: TextError) -> None:
        block.understood = False
        for found in error.diagnostics:
            named = Diagnostic(found.code, found.message, found.span, found.hint, (block.title,), found.related)
            self.program.diagnostics.append(named)

    @cached_property
    def ability_label(self) -> Template | None:
        return next((each for each in self.templates.values() if each.takes_its_cost), None)

    @cached_property
    def zoned(self) -> Type:
        """The types that some zone holds. Other things are always in play."""
        return any_of(zone.holds for zones in self.program.zones.values() for zone in zones)

    @cached_property
    def resolvers(self) -> Type:
        """Who may resolve a card: the subjects of the verbs that say so, or of all if other text does."""

        def says_so(block: Block) -> bool:
            keys = self.lexicon.keys([token for top in block.lines for line in top.walk() for token in line.tokens])
            return any(key == self.keys("resolve")[0] and before != "would" for before, key in pairwise(("", *keys)))

        verbs = {x.block: x.roles[0].type for x in self.program.routines.values() if x.block and x.subject is not None}
        others = (each for each in self.program.blocks if each.sort in ("rule", "to") and each not in verbs)
        is_anyone = any(map(says_so, others))
        return any_of(subject for block, subject in verbs.items() if is_anyone or says_so(block))

    def owners(self, bearer: Type) -> Type:
        """Who "you" can be in the text of such things."""
        zones = [zone for zones in self.program.zones.values() for zone in zones if zone.holds & bearer]
        zones = [zone for zone in zones if zone.name != BOX]
        # A card is not the "you" of those that lie under it.
        zones = [zone for zone in zones if zone.active or not zone.holders <= self.zoned] or zones
        subjects = [
            routine.roles[routine.subject].type
            for routine in self.program.routines.values()
            if routine.block and routine.subject is not None
        ]
        held = any_of(zone.holders for zone in zones) - GAME
        if held:
            # Another card is not the "you" of one that somebody holds, unless it can resolve it.
            subjects = [each - self.zoned for each in subjects]
            subjects.append(self.resolvers)
        unowned = not held or any(zone.holders & GAME and zone.active for zone in zones)
        if not held and (standing := self.program.attributes.get(SQUARE)) and not bearer & standing.holders:
            # A card that nobody holds can be resolved by a piece.
            subjects.append(standing.holders)
        return any_of([held, *subjects, *[bearer] * unowned])

    def kind_names(self, types: Type) -> list[str]:
        """The fewest kinds that cover a type."""
        kinds = self.program.kinds
        inside = [kind for kind in kinds.values() if kind.id in types]
        return [kind.name for kind in inside if not any(parent in types for parent in kind.parents)]

    def describe(self, types: Type, plural: bool = False) -> str:
        special = {NUMBER: "a number", FACES: "a roll", PART: "a part of a card", EFFECT: "an effect", GAME: "the game"}
        names: Iterable[str] = [name for name in self.kind_names(types) if name != "#game"][:4]
        if types in special or not names:
            return special.get(types, "an event")
        return listed(map(add_s if plural else with_article, names), "or")


def has_a_manner(routine: Routine) -> bool:
    """Whether a word comes between the subject and the verb, as in "fully mends" and "special summons"."""
    first, second = (*map(str, routine.wording[1:3]), "", "")[:2]
    return routine.subject is not None and first not in ("can", "may") and ends_in_s(second) and not first.endswith("s")
