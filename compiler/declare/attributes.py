"""Numbers, counters, statuses, links and zones: what the things of each kind have."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

from ...dsl import limits
from ...dsl.diagnostics import Span, TextError, problem
from ...dsl.syntax import Line, Tokens, span_of, spell, split_on
from ...dsl.words import ANY_AMOUNT, number_value, stem
from ..english.phrases import add_phrases
from ..english.vocabulary import Keys, Pair, Vocabulary
from ..model import ir
from ..model.boards import Grid
from ..model.builtins import WORD
from ..model.program import CONNECTIONS, FACING, GAME, SQUARE, Attribute, AttributeSort, Block, Kind, Slot, Type, Zone
from ..model.trees import find, is_random
from .blocks import ATTRIBUTES, Entry, inline_tokens, name_of, plain_name
from .boards import read_grid
from .kinds import Kinds, duplicate
from .pairs import name_numbers
from .prices import part_of, price_in

_OPTION_WORDS = (
    "at",
    "no",
    "of",
    "to",
    "ordered",
    "active",
    "public",
    "private",
    "hidden",
    "face",
    "face-down",
    "called",
    "worn",
)
_FORMS = {
    "number": "number NAME = N, at least N, at most N",
    "counter": "counter NAME is a FAMILY = N, at most N, no minimum",
    "status": "status NAME",
    "zone": "zone NAME, of KINDS, ordered, active, private, at most N' or '..., 3 numbered slots",
    "link": "link NAME, to a KIND, called ATTACHED",
}
_SIGHTS = {"public": "public", "private": "private", "hidden": "hidden", "face down": "hidden", "face up": "public"}
_PHRASES = {SQUARE: "space.rules", FACING: "facing.rules", CONNECTIONS: "graphs.rules"}
# Gives the value of an amount that a block states for the things of a kind.
_AmountOf = Callable[[Tokens, Kind, Block], ir.Expr]


@dataclass
class _Declared:
    """What one kind or card says about one attribute. Its amounts are compiled once the grammar is whole."""

    kind: Kind
    block: Block
    span: Span
    amounts: dict[str, Tokens] = field(default_factory=dict)
    values: dict[str, ir.Expr | None] = field(default_factory=dict)


def is_attribute(line: Line) -> bool:
    split = line.split()
    is_field = split is not None and [token.text.lower() for token in split[0][-2:]] != ["=", "gap"]
    return bool(line.tokens) and line.tokens[0].text.lower() in ATTRIBUTES and not is_field


def _slots(tokens: Tokens) -> int | None:
    """How many, in "3 numbered slots"."""
    count = number_value(tokens[0]) if tokens else None
    is_slots = [stem(token.text) for token in tokens[1:]] == ["numbered", "slot"]
    return count if is_slots and isinstance(count, int) else None


def _options(tokens: Tokens) -> list[Tokens]:
    """Split at commas, except those within an amount or a list of kinds."""
    pieces: list[Tokens] = [()]
    for index, token in enumerate(tokens):
        following = tokens[index + 1].text.lower() if tokens[index + 1 :] else "at"
        starts_option = following in _OPTION_WORDS or (len(pieces) == 1 and not any(t.text == "=" for t in pieces[0]))
        starts_option = starts_option or _slots(tokens[index + 1 : index + 4]) is not None
        pieces[-1:] = [pieces[-1], ()] if token.text == "," and starts_option else [(*pieces[-1], token)]
    return pieces


def _set_sight(zone: Zone, words: Tokens) -> None:
    zone.sight = _SIGHTS[" ".join(token.text.lower() for token in words).replace("-", " ")]
    if zone.sight == "private" and zone.holders & GAME:
        message = f"A private zone is seen by its holder, and '{zone.name}' has none."
        raise problem("type-mismatch", message, span_of(words), "Declare it in a kind, or write 'hidden'.")


class Attributes:
    def __init__(self, words: Vocabulary, kinds: Kinds) -> None:
        self.words, self.kinds, self.program = words, kinds, words.program
        self.by_keys: dict[Keys, Attribute] = {}
        self.declared: dict[str, dict[str, _Declared]] = {}
        self.holders: dict[str, set[str]] = {}
        self.capacities: list[tuple[Zone, _Declared]] = []
        self.prices: list[tuple[Attribute, _Declared]] = []
        self.worn: list[tuple[Attribute, Tokens, Block]] = []
        self.families: dict[str, set[str]] = {}

    def declare(self, entry: Entry, kind: Kind, tokens: Tokens) -> None:
        sort, span = tokens[0].text.lower(), span_of(tokens)
        if sort == "grid":
            self.add_board(*read_grid(entry, tokens, self.kinds), kind, entry.block, span)
            return
        head, *options = _options(tokens[1:])
        joint = next((at for at, token in enumerate(head) if at and token.text.lower() in ("of", "to")), None)
        if (
            sort in ("zone", "link")
            and joint
            and not any(each[0].text.lower() in ("of", "to") for each in options if each)
        ):
            head, options = head[:joint], [head[joint:], *options]
        named, *value = split_on(head, "=")
        name_tokens, *family = split_on(named, "is")
        name = plain_name(entry, name_tokens, _FORMS[sort])
        declared = _Declared(kind, entry.block, span)
        wrong = problem("syntax", f"This is not how a {sort} is declared.", span, f"Write '{_FORMS[sort]}'.")
        if (value and (sort not in ("number", "counter") or value[1:] or not value[0])) or family[sort == "counter" :]:
            raise wrong
        if value:
            declared.amounts["base"] = value[0]
        flags: dict[str, Tokens] = {}
        for option in options:
            words = [token.text.lower() for token in option]
            if words[:2] == ["at", "most"] and option[2:] and sort in ("number", "counter", "zone"):
                declared.amounts["high"] = option[2:]
            elif words[:2] == ["at", "least"] and option[2:] and sort in ("number", "counter"):
                declared.amounts["low"] = option[2:]
            elif words == ["no", "minimum"] and sort == "counter":
                declared.values["low"] = None
            elif sort == "zone" and _slots(option) is not None:
                flags["slots"] = option
            elif sort == "zone" and words in (["ordered"], ["active"]):
                flags[words[0]] = option
            elif sort == "number" and words[:2] == ["worn", "by"] and option[2:]:
                flags["worn"] = option[2:]
            elif sort == "link" and words[:1] == ["called"] and option[1:]:
                flags["called"] = option[1:]
            elif sort == "zone" and " ".join(words).replace("-", " ") in _SIGHTS and "sight" not in flags:
                flags["sight"] = option
            elif (sort, *words[:1]) in (("zone", "of"), ("link", "to"), ("link", "of")) and option[1:]:
                flags["kinds"] = option[1:]
            else:
                raise wrong
        known = self._zones_of(kind, name) if sort == "zone" else []
        if known and ([*flags] in (["sight"], ["ordered"]) or all(zone.span.file != span.file for zone in known)):
            for zone in known:
                self._amend(zone, declared, flags)
            return
        if sort in ("zone", "link") and "kinds" not in flags:
            raise problem("syntax", f"This {sort} does not say what it is for.", span, f"Write '{_FORMS[sort]}'.")
        if sort == "zone":
            self._zone(name, declared, self.kinds.type_of(flags["kinds"]), flags)
            return
        attribute = self._attribute(name, sort, kind, span)
        self._record(attribute, declared)
        if sort == "link":
            attribute.target |= self.kinds.type_of(flags["kinds"])
            attribute.plural = self.words.lexicon.is_plural(flags["kinds"][-1])
        if worn := flags.get("worn"):
            self.worn.append((attribute, worn, entry.block))
        if called := flags.get("called"):
            attribute.called = attribute.called or name_of(called)
            self.words.add("joined", name_of(called), "leaf", attribute)
            self.words.joinings += [attribute] * (attribute not in self.words.joinings)
        for parent in family:
            family_name = plain_name(
                entry, parent[bool(parent) and self.words.lexicon.key(parent[0]) == "a" :], _FORMS[sort]
            )
            self.families.setdefault(self._attribute(family_name, sort, kind, span).name, set()).add(attribute.name)

    def add_board(self, name: str, grid: Grid, holder: Kind, block: Block, span: Span) -> None:
        spaces, known = self.program.kinds[grid.kind], {*self.program.attributes}
        is_first_grid = not any(x.grid and x.grid.directions for zones in self.program.zones.values() for x in zones)
        self._zone(name, _Declared(holder, block, span), spaces.type, {"active": ()}).grid = grid
        for piece in map(self.program.kinds.__getitem__, sorted(grid.pieces)):
            self._attribute(SQUARE, "link", piece, span).target |= spaces.type
            if grid.has_facing:
                self._attribute(FACING, "link", piece, span).target = WORD
        for space, kind in grid.spaces:
            connections = self._attribute(CONNECTIONS, "link", spaces, span)
            connections.target, connections.plural = connections.target | spaces.type, True
            first = _Declared(self.program.kinds[kind], block, span, values={"base": ir.Const(grid.connections[space])})
            self._record(connections, first)
        files = [_PHRASES[each] for each in self.program.attributes if each not in known]
        for file in files + ["grids.rules"] * (is_first_grid and bool(grid.directions)):
            add_phrases(self.words.grammar, file, self.words.lexicon)

    def _attribute(self, name: str, sort: str, kind: Kind, span: Span) -> Attribute:
        attribute = self.by_keys.setdefault(self.words.keys(name), Attribute(name, cast(AttributeSort, sort), span))
        if attribute.sort != sort:
            raise duplicate(name, span, attribute.span, f"It is a {attribute.sort} there. Rename one of them.")
        self.program.attributes[attribute.name] = attribute
        self.holders.setdefault(attribute.name, set()).update(kind.type)
        return attribute

    def _record(self, attribute: Attribute, declared: _Declared) -> None:
        by_kind = self.declared.setdefault(attribute.name, {})
        first = by_kind.get(declared.kind.id)
        if first and first.span.file == declared.span.file:
            raise duplicate(attribute.name, declared.span, first.span, "Keep one of them.")
        if first:
            # An option that extends a kind changes only what it says.
            declared.amounts = first.amounts | declared.amounts
        by_kind[declared.kind.id] = declared

    def _zones_of(self, kind: Kind, name: str) -> list[Zone]:
        named = (
            zones for known, zones in self.program.zones.items() if self.words.keys(known) == self.words.keys(name)
        )
        return [zone for zones in named for zone in zones if zone.holders <= kind.type]

    def _zone(self, name: str, declared: _Declared, holds: Type, flags: dict[str, Tokens]) -> Zone:
        name = next((known for known in self.program.zones if self.words.keys(known) == self.words.keys(name)), name)
        zone = Zone(name, declared.span, declared.kind.type, holds, False, False)
        self._amend(zone, declared, flags)
        for other in self.program.zones.get(name, ()):
            if other.holders & zone.holders:
                raise duplicate(name, zone.span, other.span)
        self.program.zones.setdefault(name, []).append(zone)
        self.words.add("zone", name, "leaf", name)
        return zone

    def _amend(self, zone: Zone, declared: _Declared, flags: dict[str, Tokens]) -> None:
        """A zone that another file has declared changes only in what is said of it again."""
        zone.ordered, zone.active = zone.ordered or "ordered" in flags, zone.active or "active" in flags
        if "kinds" in flags:
            zone.holds = self.kinds.type_of(flags["kinds"])
        if "sight" in flags:
            _set_sight(zone, flags["sight"])
        if "slots" in flags:
            zone.ordered, zone.slots = True, _slots(flags["slots"]) or 0
            if not 0 < zone.slots <= limits.SQUARES or "high" in declared.amounts:
                message = f"A zone has from 1 to {limits.SQUARES} slots, and they are its only limit."
                raise problem(
                    "limit", message, span_of(flags["slots"]), "Write ', 3 numbered slots', with no 'at most'."
                )
            declared.values["high"] = ir.Const(zone.slots, span=declared.span)
        self.capacities.append((zone, declared))

    def read_field(self, entry: Entry, kind: Kind, line: Line) -> bool:
        """ "speed: 4" gives a number its base, or a counter its start. Tells whether the line was such a field."""
        split = line.split()
        attribute = self.by_keys.get(self.words.keys(split[0])) if split else None
        if split is None or attribute is None or attribute.sort not in ("number", "counter"):
            return False
        if kind.id not in self.holders[attribute.name]:
            if split[1].tokens and split[1].tokens[0].sort != "number":
                return False
            message = f"'{kind.name}' has no {attribute.name}."
            raise problem("type-mismatch", message, span_of(split[0]), "Declare it for this kind, or remove the line.")
        declared = _Declared(kind, entry.block, line.span)
        self._record(attribute, declared)
        try:
            declared.amounts["base"] = inline_tokens(split[1])
            self.prices.append((attribute, declared))
        except TextError:
            declared.values["base"] = ir.Gap(f"the {attribute.name} of {kind.name} did not compile", span=line.span)
            raise
        return True

    def publish(self) -> None:
        for name, attribute in self.program.attributes.items():
            attribute.slots = {holder: Slot() for holder in sorted(self.holders[name])}
            attribute.members = tuple(self._leaves(name, (name,))) if name in self.families else ()
            if name in (FACING, CONNECTIONS):
                continue
            if attribute.sort == "link":
                self.words.add("link", name, "leaf", attribute)
                continue
            self.words.unit(name).attribute = attribute
            if attribute.sort == "status":
                self.words.add_adjective(name, "status_word", attribute)
        for number, tokens, block in self.worn:
            counter = self.by_keys.get(self.words.keys(tokens))
            if counter and counter.sort == "counter":
                number.worn_by = counter.name
            else:
                message = f"There is no counter called '{spell(tokens)}'."
                self.words.report(block, problem("unknown-word", message, span_of(tokens), "Declare it."))
        for pair in self.words.conventions.pairs:
            try:
                self._give_numbers(pair)
            except TextError as error:
                self.words.report(pair.block, error)

    def _give_numbers(self, pair: Pair) -> None:
        if pair.kind:
            name_numbers(pair, self.words)
        for name, values in pair.minted.items():
            kind = self.program.kinds[name]
            for number, value in zip(pair.names, values, strict=True):
                self.declared[number][name] = _Declared(kind, kind.block, value.span, {"base": (value,)})

    def _leaves(self, name: str, path: tuple[str, ...]) -> list[str]:
        members = [member for member in sorted(self.families.get(name, ())) if member not in path]
        return [*dict.fromkeys(leaf for member in members for leaf in self._leaves(member, (*path, member)))] or [name]

    def _read_price(self, number: Attribute, declared: _Declared) -> None:
        """One in symbols gives the number its total, and each of its parts to a number that no text names."""
        tokens = declared.amounts["base"]
        if tokens[0].sort == "number" and not tokens[1:]:
            return
        if (price := price_in("".join(token.text for token in tokens), self.words)) is None:
            return
        del declared.amounts["base"]
        declared.values["base"] = ir.Const(price.total, span=declared.span)
        for counter, amount in (*price.parts.items(), ("X", price.xs)):
            if (name := part_of(number.name, counter)) not in self.program.attributes:
                slots = {holder: Slot(ir.ZERO) for holder in number.slots}
                self.program.attributes[name] = Attribute(name, "number", declared.span, slots)
            if amount:
                part = _Declared(declared.kind, declared.block, declared.span, values={"base": ir.Const(amount)})
                self.declared.setdefault(name, {})[declared.kind.id] = part

    def read_prices(self) -> None:
        for number, declared in self.prices if ANY_AMOUNT in self.words.lexicon.synonyms else ():
            self._read_price(number, declared)

    def compile(self, amount_of: _AmountOf) -> None:
        for zone, declared in self.capacities:
            self._compile(declared, zone.name, amount_of)
            zone.capacity = declared.values.get("high", zone.capacity)
        for name, by_kind in self.declared.items():
            for declared in by_kind.values():
                self._compile(declared, name, amount_of)
        for name, attribute in self.program.attributes.items():
            for holder, slot in attribute.slots.items():
                if attribute.sort == "counter":
                    slot.base = slot.low = ir.ZERO
                for part in ("base", "low", "high"):
                    if nearest := self._nearest(name, self.program.kinds[holder], part):
                        setattr(slot, part, nearest.values[part])

    def check_circles(self) -> None:
        """A base or limit that is worked out from the same thing's own value."""

        def needs(name: str, holder: str) -> set[str]:
            slot = self.program.attributes[name].slots.get(holder)
            is_number = self.program.attributes[name].sort == "number"
            parts = (slot.base, *((slot.low, slot.high) if is_number else ())) if slot else ()
            return {each.name for each in find(ir.Attribute, *parts) if each.items == ir.THIS}

        for name, by_kind in self.declared.items():
            for holder, declared in by_kind.items():
                reached = [*needs(name, holder)]
                for each in reached:
                    reached += needs(each, holder) - set(reached)
                if name in reached:
                    message = f"'{name}' is worked out from itself."
                    self.words.report(
                        declared.block, problem("circular-definition", message, declared.span, "Break the circle.")
                    )

    def _compile(self, declared: _Declared, name: str, amount_of: _AmountOf) -> None:
        kind = declared.kind
        for part, tokens in declared.amounts.items():
            try:
                if [token.text.lower() for token in tokens[:2]] == ["gap", ":"] and len(tokens) == 3:
                    value: ir.Expr = ir.Gap(tokens[2].text.strip('"'), span=span_of(tokens))
                else:
                    value = amount_of(tokens, kind, declared.block)
                if is_random(value):
                    raise problem(
                        "type-mismatch", f"'{spell(tokens)}' is a roll, not a value.", value.span, "Roll in text."
                    )
            except TextError as error:
                self.words.report(declared.block, error)
                value = ir.Gap(f"the {name} of {kind.block.name} did not compile", span=declared.span)
            if isinstance(value, ir.Unknown):
                value = ir.Unknown(value.low, value.high, f"the {name} of {kind.block.name}", span=value.span)
            declared.values[part] = value

    def _nearest(self, name: str, kind: Kind, part: str) -> _Declared | None:
        by_kind = self.declared.get(name, {})
        saying = [
            by_kind[each] for each in (kind.id, *kind.ancestors) if each in by_kind and part in by_kind[each].values
        ]
        nearest = [each for each in saying if not any(each.kind.id in other.kind.ancestors for other in saying)]
        if len(nearest) > 1 and nearest[0].values[part] != nearest[1].values[part]:
            kinds = f"{nearest[0].kind.name} and {nearest[1].kind.name}"
            message = f"'{kind.name}' gets its {name} from both {kinds}, and they differ."
            self.words.report(
                kind.block, problem("ambiguous-text", message, kind.block.span, f"Give it its own {name}.")
            )
        return nearest[0] if nearest else None
