"""What every flow check needs to know: what can run, what is supplied, and what is in doubt.

A game with a `period game` is *whole*: its text must set everything up and start everything. Any other is *partial*:
the table lays out the things, links and zones, starts the periods and says the phrases, so none of that is judged.
Text that did not compile, and a `gap:`, may do anything to what it names. A gap printed on a card names nothing,
and may do anything to any counter, status or link.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from ...dsl.diagnostics import Diagnostic, Span
from ...dsl.words import listed, stem
from ..model import ir
from ..model.program import Block, Program, Routine, Type
from ..model.trees import contains, find, steps
from .resources import reach, widest_kinds
from .usage import ANYWHERE, HANDED, Deed, Resource, Site, Types, Use, leaves, usage_of

_NO_PART_OF_THE_GAME = ("ruling", "situation", "policy", "waive")
_RUN_WHEN_USED = ("event", "to", "period", "define")
_NAMES_SHOWN, _PLACES_SHOWN = 3, 10


class _GapWords(NamedTuple):
    """The stems of a gap's reason, and the attributes and zones that are tested on the way to it."""

    words: str
    tested: frozenset[str]
    is_step: bool
    in_setup: bool


def _stems(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"\w+|[^\w\s.,:;'’\"()-]", text)]


def _phrase(text: str) -> str:
    return f" {' '.join(_stems(text))} "


def _text_of(block: Block) -> str:
    return " ".join(line.raw() for line in block.lines)


def _is_step(gap: Site) -> bool:
    """Whether a gap stands for a whole step of the rules, and not for one case, value or card."""
    return all(isinstance(each.test, ir.Pattern) for each in gap.guards) and gap.block.sort not in ("card", "define")


def _verb(routine: Routine) -> str:
    return next((word for word in routine.wording if isinstance(word, str) and word != "the"), routine.name)


class Survey:
    def __init__(self, program: Program) -> None:
        self.program, self.usage, self.types = program, usage_of(program), Types(program)
        self.game = game if (game := program.routines.get("game")) and game.sort == "period" else None
        self.whole = bool(self.game and self.game.body != ir.NOTHING and not isinstance(self.game.body, ir.Gap))
        self.unread = [each for each in program.blocks if not each.understood and each.sort not in _NO_PART_OF_THE_GAME]
        self._doubts: dict[str, bool] = {}
        self._arrivals: dict[str, Type] = {}
        self.gaps = [(gap, site) for gap, site in self.usage.gaps if site.block.understood]
        self.has_blank_cards = any(site.block.sort == "card" and not site.guards for _, site in self.gaps)
        self.live = self._live()
        self._uses: dict[tuple[str, Resource], list[Use]] = defaultdict(list)
        for use in self.usage.uses:
            if use.site.block in self.live:
                self._uses[use.verb, use.resource].append(use)
        self.deeds: dict[str, list[Deed]] = defaultdict(list)
        for deed in self.usage.deeds:
            if deed.site.block in self.live:
                self.deeds[deed.routine].append(deed)

    # What can run

    def _live(self) -> dict[Block, None]:
        blocks = self.program.blocks
        if not self.whole:
            return dict.fromkeys(blocks)
        routines = (each for each in self.program.routines.values() if each is self.game or self.may_happen(each))
        roots = [block for block in blocks if block.sort not in _RUN_WHEN_USED]
        return reach(self.usage, [*roots, *(each.block for each in routines if each.block)])

    @cached_property
    def _setup(self) -> tuple[set[int], set[Block]]:
        """The lines of `period game` before its first period, action or open-ended loop, and the blocks they use."""
        lines: set[int] = set()
        blocks: set[Block] = set()
        looping = {site.block for _, site in self.usage.loops}
        for step in steps(self.game.body) if self.game else ():
            routines = (self.program.routines[act.routine] for act in find(ir.Act, step))
            used = reach(self.usage, [each.block for each in routines if each.block])
            plays = contains(step, ir.TakeAction) or any(each.until for each in find(ir.Repeat, step))
            if plays or any(each.sort in ("period", "action") or each in looping for each in used):
                break
            lines.update(node.span.line for node in find(ir.Node, step))
            blocks.update(used)
        return lines, blocks

    def sets_up(self, site: Site) -> bool:
        """Whether this text runs before play begins."""
        lines, blocks = self._setup
        in_game = self.game is not None and site.block is self.game.block
        return not site.guards and (site.span.line in lines if in_game else site.block in blocks)

    # What is supplied

    def uses(self, verb: str, resource: Resource) -> list[Use]:
        return self._uses.get((verb, resource), [])

    def members(self, resource: Resource) -> list[Resource]:
        return [resource] if resource.sort == "zone" else leaves(self.program, resource.name)

    def arrivals(self, zone: str) -> Type:
        """The types that can get into a zone. A gap that names a kind may lay it out wherever nothing else does."""
        if zone not in self._arrivals:
            held = self.types.held(zone)
            supplied = {use.types for use in self.uses("produces", Resource("zone", zone))}
            if not supplied:
                supplied = {held & self._unlisted}
            self._arrivals[zone] = held if self.in_doubt(zone) else frozenset[str]().union(*supplied)
        return self._arrivals[zone]

    @cached_property
    def _unlisted(self) -> Type:
        return self._kinds_named([gap for gap in self._gap_words if gap.is_step])

    @cached_property
    def laid_out_by_gaps(self) -> Type:
        """The types that a gap in the set-up brings in. It may give them any counters, statuses and links."""
        gaps = [gap for gap in self._gap_words if gap.in_setup]
        zones = (name for name in self.program.zones if self._is_named(name, gaps))
        return self._kinds_named(gaps).union(*map(self.types.held, zones))

    def can_leave(self, zone: str, types: Type) -> bool:
        """Whether anything could take such things out of a zone. Text can only move what some text has picked."""
        in_play = any(each.active for each in self.program.zones[zone])
        origins = {zone, ANYWHERE, *([HANDED] if in_play or zone in self.usage.searched else [])}
        return (
            self.in_doubt(zone)
            or any(self.types.both(use.types, types) for use in self.uses("consumes", Resource("zone", zone)))
            or any(
                (things.zones & origins or (in_play and not things.zones)) and self.types.both(things.types, types)
                for things, site in self.usage.moved
                if site.block in self.live
            )
        )

    @cached_property
    def created(self) -> Type | None:
        """The types that the game brings in, or None if it leaves that, or some of it, to the table or to a gap."""
        made = [types for types, _ in self.usage.made]
        unset = any(site.block in self.live and _is_step(site) for _, site in self.gaps)
        if not self.whole or not made or unset or self.in_doubt("create"):
            return None
        grids = (zone.grid for zones in self.program.zones.values() for zone in zones)
        spaces = ((grid.kind, *(kind for _, kind in grid.spaces)) for grid in grids if grid)
        return frozenset[str]().union(*spaces, *made)

    # What is in doubt

    def in_doubt(self, name: str) -> bool:
        """Whether text that did not compile, or a gap, speaks of this."""
        if name not in self._doubts:
            # A gap that is only reached by testing something marks the lack of it, and does not make up for that.
            gaps = (gap for gap in self._gap_words if name not in gap.tested)
            self._doubts[name] = self.is_unread(name) or self._is_named(name, gaps)
        return self._doubts[name]

    def may_change(self, resource: Resource) -> bool:
        families = (each.name for each in self.program.attributes.values() if resource.name in each.members)
        return self.has_blank_cards or any(map(self.in_doubt, (resource.name, *families)))

    def may_happen(self, routine: Routine) -> bool:
        if routine.sort == "period":
            return self.in_doubt(routine.name)
        return routine.sort != "builtin" and (self.has_blank_cards or self.in_doubt(_verb(routine)))

    def is_unread(self, name: str) -> bool:
        """Whether text that did not compile has these words, or near misses of them."""
        words = self._unread_words
        return bool(words) and all(each in words or get_close_matches(each, words, 1, 0.75) for each in _stems(name))

    @cached_property
    def _unread_words(self) -> set[str]:
        words = {word for block in self.unread for word in _stems(_text_of(block))}
        if not words:
            return words
        # Keywords, labels and synonyms stand for further words.
        blocks = self.program.blocks
        meanings = [(each.name, _text_of(each)) for each in blocks if each.sort in ("keyword", "label")]
        lines = (line.text for each in blocks if each.sort == "words" for line in each.lines)
        for said, _, meant in (line.partition(" means ") for line in lines):
            meanings += [(each, meant) for each in said.split(",")]
        while (
            more := {word for said, meant in meanings if words.issuperset(_stems(said)[:1]) for word in _stems(meant)}
            - words
        ):
            words |= more
        return words

    @cached_property
    def _gap_words(self) -> set[_GapWords]:
        found = set()
        for gap, site in self.gaps:
            tests = [guard.test for guard in site.guards]
            tested = {each.zone for each in find(ir.Place, *tests)} | {each.name for each in find(ir.Attribute, *tests)}
            title = site.block.name if _is_step(site) else ""
            words = f"{_phrase(title)}.{_phrase(gap.reason)}"
            found.add(_GapWords(words, frozenset(tested), _is_step(site), self.whole and self.sets_up(site)))
        return found

    def _is_named(self, name: str, gaps: Iterable[_GapWords]) -> bool:
        phrase = _phrase(name)
        texts = [gap.words for gap in gaps if phrase in gap.words]
        # "The red tiles" does not speak of every tile.
        for narrower in self._kind_phrases if texts else ():
            if phrase in narrower and narrower != phrase:
                texts = [text.replace(narrower, " . ") for text in texts]
        return any(phrase in text for text in texts)

    def _kinds_named(self, gaps: list[_GapWords]) -> Type:
        kinds = (kind for kind in self.program.kinds.values() if not kind.is_card)
        return frozenset[str]().union(*(kind.type for kind in kinds if self._is_named(kind.name, gaps)))

    @cached_property
    def _kind_phrases(self) -> list[str]:
        return [_phrase(kind.name) for kind in self.program.kinds.values() if not kind.is_card]

    def is_asked_about(self, routine: Routine) -> bool:
        """Whether a ruling makes this happen, which shows that a partial game leaves it to the table."""
        return stem(_verb(routine)) in self._asked_words

    @cached_property
    def _asked_words(self) -> set[str]:
        lines = (line for block in self.program.blocks if block.sort == "ruling" for line in block.lines)
        return {word for line in lines if line.text.lower().startswith("when") for word in _stems(line.raw())}

    # How it is reported

    @staticmethod
    def names(sites: Sequence[Site], one: str = "", many: str = "") -> str:
        """The blocks by name, then the form of a verb that agrees with them."""
        names = [f"'{name}'" for name in dict.fromkeys(site.block.name for site in sites)]
        shown = (
            names if len(names) <= _NAMES_SHOWN + 1 else [*names[:_NAMES_SHOWN], f"{len(names) - _NAMES_SHOWN} more"]
        )
        return f"{listed(shown)} {many if names[1:] else one}".rstrip()

    def finding(
        self, code: str, message: str, hint: str, sites: Sequence[Site], about: Iterable[str], also: Iterable[Span] = ()
    ) -> Diagnostic:
        first, *others = dict.fromkeys(site.span for site in sites)
        related = tuple(each for each in dict.fromkeys((*others[:_PLACES_SHOWN], *also)) if each != first)
        rules = tuple(dict.fromkeys((*(site.block.name for site in sites), *about)))
        return Diagnostic(code, message, first, hint, rules, related, "warning")

    def someone(self, holders: Type) -> str:
        """Words for a bearer of an attribute or zone, to begin a sentence in a hint."""
        return next((f"Each {each.name}" for each in widest_kinds(self.program, holders)), "The game")
