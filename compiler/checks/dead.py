"""`dead-text`, and its kin: cards and abilities that are proved never to do anything."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Hashable, Iterator, Sequence
from functools import partial
from itertools import chain
from math import inf

from ...dsl.diagnostics import Diagnostic, Span
from ...dsl.words import listed, with_article
from ..core import nodes as c
from ..core.book import BORROWS, GRANTS, Book, Part, Text
from ..model import ir
from ..model.builtins import builtin
from ..model.program import Block, Kind, Routine, Type
from ..model.trees import find
from ..model.typesets import any_of, shared
from .actors import offered_actions_to, own_periods
from .ceilings import at_ends, at_rest, ceilings
from .changes import Changes
from .deeds import Blocked
from .fleeting import is_fleeting
from .limits import Limits, Range, is_of_the_rules
from .possible import Walker
from .ranges import Reader
from .replaced import copies_of
from .spreads import Deed, Env, Things, joined
from .survey import Survey
from .tally import AN_ACTION, UNCOUNTED, Steps, Tally, is_counted
from .usage import Resource, Site

CODE = "dead-text"
_MOST_PASSES, _MOST_PLAYED = 60, 600
_EASE = "Ease what it needs, or make that possible."


class Possibilities:
    """What a game's text can come to. Cards of one kind that have a line in common are followed together."""

    def __init__(self, survey: Survey, book: Book) -> None:
        self.survey, self.book, self.program = survey, book, survey.program
        self.limits = Limits(book)
        self.walker = Walker(self.limits)
        self.parts: dict[Hashable, list[tuple[Part, Kind]]] = {}
        self.texts: dict[Hashable, list[Text]] = {}
        for kind in (each for each in self.program.kinds.values() if each.parts):
            for part in (each for each in book.parts(kind.id)[-len(kind.parts) :] if each.runs or each.has_cost):
                self.parts.setdefault(_line(part, kind), []).append((part, kind))
        seats: dict[Hashable, int] = {}
        for text in book.texts:
            seats[text.part] = seats.get(text.part, 0) + 1
            is_printed = text.part and text.kind
            key = (
                (_line(text.part, text.kind), seats[text.part], text.topics)
                if text.part and text.kind and is_printed
                else text
            )
            self.texts.setdefault(key, []).append(text)
        self.types = {key: shared(x for _, kind in its for x in kind.type) for key, its in self.parts.items()}
        self.types |= {
            key: shared(x for text in its if text.kind for x in text.kind.type) for key, its in self.texts.items()
        }
        self._granting: set[Text] = set()
        # What one run of each routine, part and text could bring about.
        self._steps: dict[Hashable, Steps] = {}
        self._run_at: dict[Hashable, int] = {}
        self.unpaid: dict[Hashable, list[tuple[Type, str, Range]]] = {}
        # Those that have been seen to do something.
        self.working: set[Hashable] = set()
        self._start()

    def _note_sure_modifiers(self) -> None:
        """Those of the rules that always add to a number, or that alone set a status."""
        (limits := Limits(self.book)).open()
        for text in filter(is_of_the_rules, self.book.texts):
            node = self.book.standing(text)
            if not (
                isinstance(node, c.Modify) and node.cell in self.program.attributes and isinstance(node.value, c.Const)
            ):
                continue
            attribute, value = self.program.attributes[node.cell], node.value.value
            is_set = node.op == "=" and attribute.sort == "status" and len(self.book.index["modify", node.cell]) == 1
            if isinstance(node.conditions, c.Const) and (is_set or (node.op == "+" and value > 0)):
                spared = Reader(limits).narrowed(node.covers, {node.var: Things(attribute.holders, 1, 1)}, False)
                covered = attribute.holders - spared[node.var].types if spared else attribute.holders
                self.limits.sure.setdefault(node.cell, []).append((covered, is_set, value))

    def _start(self) -> None:
        survey, routines = self.survey, [each for each in self.program.routines.values() if each.block]
        called = {block for blocks in survey.usage.calls.values() for block in blocks}
        actors = offered_actions_to(self.program, vars(self.book)["survey"].nodes)
        # The set-up is followed first, so that how many things there are is known from the start.
        for routine in sorted(routines, key=lambda each: each is not survey.game):
            is_said = not survey.whole and routine.block not in called
            # What a card does only when other text says so is nobody's own choice.
            is_told = (
                survey.whole and routine.block in called and routine.roles and routine.roles[0].type.isdisjoint(actors)
            )
            if (routine.sort == "action" and not is_told) or routine is survey.game or is_said:
                self.walker.call(routine, {})
        if not (survey.unread or survey.gaps):
            self._note_sure_modifiers()
            self.limits.changes = Changes(self.book, (its[0] for its in self.texts.values()), self.limits.is_stored)
            if survey.whole:
                self.limits.own_periods = own_periods(self.program, vars(self.book)["survey"].nodes)
        if survey.unread or survey.gaps:
            self.limits.open()
            self.walker.resolved = self.program.things
            for routine in routines:
                self.walker.call(routine, {})
        elif not survey.whole:
            # The table may lay out anything, but what is played from a zone gets into play only by being played.
            played = any_of(self._played(each) for each in routines if each.sort == "action")
            self.walker.resolved = self.program.things - played
            for zone in self.limits.zones:
                self.limits.hold(zone.name, zone.holds - played if zone.active else zone.holds)
            for name, attribute in self.program.attributes.items():
                kinds = frozenset(
                    x for x in attribute.holders if x not in self.program.kinds or not self.program.kinds[x].is_card
                )
                self.limits.change(name, kinds, *[attribute.sort == "number"] * 2)
        elif survey.created is None:
            self.limits.leave_loose(self.program.things)
        else:
            self.limits.is_counting = True
            # An event that no text raises is another finding's concern.
            events = (x for x in routines if x.sort == "event" and x.block in called)
            self.walker.awaited = {
                x for x in (*events, *(x for x in routines if x.sort == "action")) if not self.book.alias(x)
            }

    def _played(self, action: Routine) -> Type:
        roles = (each for each in action.roles if self.book.survey.is_from_play(each.pool) is False)  # type: ignore[attr-defined]
        resolved = [each.items for each in find(ir.Resolve, action.body)]
        return any_of(each.type for each in roles if ir.Var(each.name) in resolved)

    def bearers(self, text: Text, types: Type) -> Type | None:
        """Those on which it can be live; None if it needs no bearer, and none at all if it cannot be."""
        if text.kind:
            return types & self.limits.live if text.home == "play" else types
        is_made = (
            text.granted in self._granting
            if text.granted
            else not text.lasting or text.lasting in self.walker.installed
        )
        return None if is_made or self.limits.is_open else frozenset()

    def follow(self) -> None:
        """Until a pass adds nothing."""
        walker, limits = self.walker, self.limits
        for _ in range(_MOST_PASSES):
            known = self._known()
            # The arguments are looked up late, since a routine earlier in the pass may add to them.
            for call in [*walker.calls]:
                self._run(call, walker.run_routine, *call, walker.calls[call])
            for key, parts in self.parts.items():
                if types := self.types[key] & walker.resolved:
                    self._run(("part", key), walker.run_part, parts[0][0], types)
            for key, texts in self.texts.items():
                if (bearers := self.bearers(texts[0], self.types[key])) is None or bearers:
                    self._run(("text", key), walker.run_text, texts[0], bearers)
                    # What a like line makes or grants on another card is its own.
                    if ("text", key) in self.working:
                        self._granting.update(texts)
            self._install_twins()
            # Where anything may be so from the start, one pass reaches all the text.
            if self._known() == known or limits.is_open:
                return
        walker.is_lost = True

    def _known(self) -> tuple[int, ...]:
        """Text that turns out to be made or granted is followed too, but is no reason to follow other text again."""
        return self.limits.growth, len(self.walker.installed), len(self._granting)

    def _run(self, key: Hashable, run: Callable[..., object], *args: object) -> None:
        """Unless nothing more has turned out possible since it was last run."""
        walker = self.walker
        if self._run_at.get(key) != self.limits.growth:
            self._run_at[key] = self.limits.growth
            walker.does, walker.steps, walker.unpaid = False, [], []
            run(*args)
            self._steps[key], self.unpaid[key] = walker.steps, walker.unpaid
            self.working.update([key] * walker.does)
            walker.blocked, walker.steps, walker.unpaid = [], [], []

    def _install_twins(self) -> None:
        """Only one of some like lines is followed, so the lasting effects of the others are taken to be made too."""
        made = {each.about for each in self.walker.installed}
        twins = {text.lasting for text in self.book.texts if text.lasting and text.lasting.about in made}
        self.walker.installed |= twins

    def tally(self) -> Tally | None:
        """Only of a whole game, once it has been followed."""
        tally, routines = Tally(self.program), self.program.routines
        tally.steps |= self._steps
        if self.walker.is_lost or not (self.limits.is_counting and self.walker.can_be_tallied and tally.is_small):
            return None
        for routine, tags in self.walker.calls:
            if ("run", routine) not in tally.steps:
                tally.add(routine, ("run", routine))
            tally.add(("run", routine), (routine, tags), is_fork=True)
            if routine.sort == "action":
                tally.add(AN_ACTION, routine, is_fork=True)
        for key, parts in self.parts.items():
            for kind in self.types[key]:
                # An option may be bought several times over.
                tally.add(("card", kind), ("part", key), inf if parts[0][0].has_cost else 1)
        for types in {step for steps in self._steps.values() for step, _ in steps if isinstance(step, frozenset)}:
            for kind in types:
                tally.add(types, ("card", kind), is_fork=True)
        for key, texts in self.texts.items():
            node = self.book.standing(texts[0])
            heard = [routines[name] for name in node.pattern.routines] if isinstance(node, c.Hook) else []
            if not (heard and all(map(is_counted, heard))) or vars(node)["pattern"].by == "unit":
                tally.add(UNCOUNTED, ("text", key), inf)
            for routine in heard:
                tally.add(routine, ("text", key), sum(copies_of(text, self.limits) for text in texts))
                # To replace each unit of an event is to split it.
                if vars(node)["pattern"].by == "unit" and vars(node)["stage"] == "replace":
                    tally.add(routine, routine)
        return tally if tally.is_small else None

    def is_banned(self, cell: str) -> bool:
        """Whether the rules let nothing be given a counter or status."""
        attribute = self.program.attributes[cell]
        giving = self.program.routines[builtin("gain" if attribute.sort == "counter" else "become", cell)]
        return self.walker.unbanned(Deed(giving, {"subject": Things(attribute.holders, 1, 1)}))[0] is None

    def supply(self, cells: Sequence[str]) -> None:
        self.limits.growth += bool(cells)
        for name in cells:
            for each in (*self.limits.ceilings.values(), *self.limits.at_rest):
                each.pop(name, None)
            for left in self.limits.at_ends.values():
                left.pop(name, None)
            self.limits.change(name, self.program.attributes[name].holders, rises=True, falls=True)
        self.follow()


def _line(part: Part, kind: Kind) -> Hashable:
    return (part.about, part.labels, kind.parents) if part.about and kind.is_card else part


def dead_text(
    survey: Survey, book: Book, known: Sequence[Diagnostic], libraries: Collection[str]
) -> Iterator[Diagnostic]:
    """Not of text that a `known` finding already accounts for."""
    possible = Possibilities(survey, book)
    tokens = [
        name
        for name, each in survey.program.attributes.items()
        if each.sort in ("counter", "status") and not each.members
    ]
    # A whole game's stock that starts full may well be meant only to run down.
    tokens = [name for name in tokens if not survey.whole or _starts_empty(survey, name)]
    given = {name for name in tokens if survey.uses("produces", Resource(survey.program.attributes[name].sort, name))}
    # What no text gives is another finding's concern, and is taken to come from the table.
    ungiven, acts = [name for name in tokens if name not in given], vars(book)["survey"].nodes[ir.Act]
    if possible.limits.is_counting:
        # A first look shows how often things can happen, which may rule out more. A phrase that is unused adds nothing.
        offered = {x.topic for act in acts if (x := survey.program.routines[act.routine]).op in ("gain", "become")}
        possible.supply([name for name in ungiven if name not in offered])
        if tally := possible.tally():
            first, possible = possible.walker, Possibilities(survey, book)
            possible.limits.tally, possible.limits.at_rest = tally, at_rest(first)
            possible.limits.at_ends = at_ends(first, first.cuts)
            possible.limits.ceilings = ceilings(first, tally, first.cuts)
    possible.supply(ungiven)
    lacking = [name for name in tokens if not possible.limits.raised.get(name) and not possible.is_banned(name)]
    # To supply what only a library uses, and this game has no call for, would make more seem possible than is.
    lacking = [name for name in lacking if not _is_used_only_in(libraries, name, survey)]
    if lacking and not possible.limits.is_open:
        possible.supply(lacking)
    if possible.walker.is_lost:
        return
    circle = [name for name in lacking if name in possible.walker.supplied and _starts_empty(survey, name)]
    yield from _circle(survey, circle) if circle else ()
    excused = {name for each in known if each.severity == "warning" and _accounts(each, survey) for name in each.rules}
    yield from _Report(possible, excused).findings()


def _is_used_only_in(files: Collection[str], name: str, survey: Survey) -> bool:
    resource = Resource(survey.program.attributes[name].sort, name)
    uses = [use for verb in ("produces", "reads", "consumes") for use in survey.uses(verb, resource)]
    return bool(uses) and all(use.site.block.span.file in files for use in uses)


def _resolved_by(action: Routine) -> set[ir.Expr]:
    named = [x for x in find(ir.Node, action.body) if isinstance(x, ir.Let | ir.Bind) and isinstance(x.value, ir.Parts)]
    parts: dict[ir.Expr, ir.Expr] = {ir.Var(each.var): each.value for each in named}
    return {parts.get(each.items, each.items) for each in find(ir.Resolve, action.body)}


def _accounts(finding: Diagnostic, survey: Survey) -> bool:
    """Whether it says why its texts do nothing. A counter that is never given, or never read, is not taken to."""
    if finding.code in ("never-produced", "never-used"):
        return survey.program.attributes.keys().isdisjoint(finding.rules)
    return finding.code in ("target-forbidden", "never-fires", "no-ending")


def _starts_empty(survey: Survey, name: str) -> bool:
    return all(slot.base in (None, ir.ZERO) for slot in survey.program.attributes[name].slots.values())


def _circle(survey: Survey, names: Sequence[str]) -> Iterator[Diagnostic]:
    attributes = [survey.program.attributes[name] for name in names]
    sites = [use.site for each in attributes for use in survey.uses("produces", Resource(each.sort, each.name))]
    what = "what only the others give" if names[1:] else "some already"
    message = f"There can never be any {listed(names, 'or')}: {survey.names(sites, 'needs', 'each need')} {what}."
    hint = f"Supply one of them in a way that needs none, as in '{survey.someone(attributes[0].holders)} "
    hint += f"{'gains 1' if attributes[0].sort == 'counter' else 'becomes'} {names[0]}.'"
    yield survey.finding("never-produced", message, hint, sites, names, [each.span for each in attributes])


class _Report:
    """Texts that are dead for one reason make one finding."""

    def __init__(self, possible: Possibilities, excused: set[str]) -> None:
        self.possible, self.survey, self.program, self.excused = possible, possible.survey, possible.program, excused
        self.walker, self.limits, self.unpaid = possible.walker, possible.limits, [*chain(*possible.unpaid.values())]
        self.found: dict[tuple[str, str, str, tuple[str, ...]], list[Site]] = {}

    def _add(self, block: Block, span: Span, code: str, message: str, hint: str, about: Sequence[str] = ()) -> None:
        if block.name not in self.excused and block.understood:
            self.found.setdefault((code, message, hint, tuple(about)), []).append(
                Site(block, span if span.file else block.span)
            )

    def findings(self) -> Iterator[Diagnostic]:
        self._unpayable()
        self._unplayable()
        walker, possible, faults = self.walker, self.possible, dict[Text, Callable[[], None]]()
        # Like lines are judged together first, since nearly all are live.
        for key, parts in possible.parts.items():
            as_one = partial(walker.run_part, parts[0][0], possible.types[key])
            for part, kind in parts if ("part", key) not in possible.working and self._is_dead(as_one) else ():
                if self._is_dead(partial(walker.run_part, part, kind.type)):
                    self._dead(kind.block, part.origin.span, walker.blocked[0])
        self._as_played()
        for key, texts in possible.texts.items():
            is_suspect = ("text", key) not in possible.working and self._is_dead(
                partial(walker.run_text, texts[0], possible.types[key] or None)
            )
            for text in texts:
                if text.kind and text.home == "play" and self.limits.live.isdisjoint(text.kind.type):
                    faults[text] = partial(self._never_live, text, text.kind)
                elif text.kind and is_fleeting(self.walker, text, text.kind):
                    faults[text] = partial(self._gone_too_soon, text)
                elif is_suspect and self._is_dead(
                    partial(walker.run_text, text, text.kind.type if text.kind else None)
                ):
                    faults[text] = partial(self._dead, text.block, text.span, walker.blocked[0])
        # A keyword may have a line for each place that its card can be in, of which only some are reached.
        working = {(x.block, x.part) for x in possible.book.texts if x not in faults} if faults else set()
        for text, report in faults.items():
            written = self.program.block_at(text.span)
            if (text.block, text.part) not in working and not (
                written is not text.block and self._shares(text, written, faults)
            ):
                report()
        for (routine, tags), args in [*self.walker.calls.items()]:
            is_only_way = sum(each is routine for each, _ in self.walker.calls) == 1
            if routine.sort == "action" and routine.block and is_only_way:
                self.walker.blocked = []
                if self.walker.run_routine(routine, tags, args) is None and self.walker.blocked:
                    self._dead(routine.block, routine.block.span, self.walker.blocked[0], "can never be done")
        for (code, message, hint, about), sites in self.found.items():
            yield self.survey.finding(code, message.replace("{}", self.survey.names(sites), 1), hint, sites, about)

    def _as_played(self) -> None:
        """A card's first line may need what the action that plays it has just ruled out, or used up."""
        book, reported = self.possible.book, {site.block for sites in self.found.values() for site in sites}
        cards = [*{kind: None for its in self.possible.parts.values() for _, kind in its if kind.is_card}]
        is_as_printed = not self.limits.copies_text and book.index.keys().isdisjoint((GRANTS, BORROWS))
        if len(cards) > _MOST_PLAYED or not (is_as_printed and self.limits.is_counting):
            return
        for card in (each for each in cards if each.block not in reported):
            part = next((each for each in book.parts(card.id) if each.runs or each.has_cost), None)
            if not part or part.has_cost or part not in book.parts(card.id)[-len(card.parts) :]:
                continue
            reads = any(isinstance(each, c.If | c.Try | c.Op) for each in c.walk(book.unit((part,)).body))
            known = self._on_entry(card, part) if reads else None
            if known and self._is_dead(partial(self.walker.run_part, part, card.type, known)):
                why = self.walker.blocked[0]
                self._dead(card.block, part.origin.span, why, "can never do anything once it has been played")

    def _on_entry(self, card: Kind, part: Part) -> Env | None:
        """What is known as its text starts, if only actions resolve it, each as the thing in one slot."""
        walker, slots = self.walker, dict[Routine | None, str]()
        labels = {label for each in find(ir.Part, part.origin) for label in each.labels}
        for way in (each for each, types in walker.resolving.items() if card.id in types):
            resolved = _resolved_by(way) if way and way.sort == "action" else set()
            if resolved and all(isinstance(x, ir.Parts) and x.label and x.label not in labels for x in resolved):
                continue
            if not (way and (named := [x.name for x in way.roles if resolved == {ir.Var(x.name)} and not x.group])):
                return None
            slots[way] = named[0]
        entries = walker.entries = list[Env]()
        for (routine, tags), args in [each for each in walker.calls.items() if each[0][0] in slots]:
            walker.run_routine(routine, tags, {**args, slots[routine]: Things(card.type, 1, 1)})
        walker.entries = None
        return joined(entries)

    def _is_dead(self, run: partial[None]) -> bool:
        self.walker.does, self.walker.blocked = False, []
        run()
        return bool(self.walker.blocked) and not self.walker.does

    def _shares(self, text: Text, written: Block | None, faults: Container[Text]) -> bool:
        """Whether another line of the same keyword works on this card."""
        others = (x for x in self.possible.book.texts if x.block is text.block and x not in faults)
        return any(self.program.block_at(each.span) is written for each in others)

    def _dead(self, block: Block, span: Span, why: Blocked, what: str = "can never do anything here") -> None:
        reason, _, rules = why
        reason = reason.replace("{}", "such thing")
        hint = "Aim it elsewhere, or make an exception to a ban." if rules else _EASE
        self._add(block, span, "target-forbidden" if rules else CODE, f"{{}} {what}: {reason}.", hint, rules)

    def _unplayable(self) -> None:
        """Cards with plain text that is never resolved, since each action that would do so refuses them."""
        walker, limits = self.walker, self.limits
        idle = any_of(limits.held.values()) - walker.resolved
        ways = [
            (routine, tags, args, role.name)
            for (routine, tags), args in walker.calls.items()
            for role in routine.roles
            if routine.sort == "action" and ir.Var(role.name) in [x.items for x in find(ir.Resolve, routine.body)]
        ]
        printed = {kind.id: kind for its in self.possible.parts.values() for _, kind in its if kind.id in idle}
        for card in (printed[each] for each in sorted(printed.keys() - limits.live)):
            refusals: list[Blocked | None] = []
            for routine, tags, args, name in (each for each in ways if card.id in each[2][each[3]].types):
                walker.blocked, walker.does = [], False
                walker.run_routine(routine, tags, {**args, name: Things(card.type, 1, 1)})
                refusals.append(walker.blocked[0] if walker.blocked and not walker.does else None)
            if card.is_card and refusals and all(refusals) and (why := refusals[0]):
                reason = why[0].replace(f"no {card.name} ", "no such card ").replace("{}", "such thing")
                message = f"{{}} can never be played: {reason}."
                self._add(card.block, card.block.span, CODE, message, _EASE, why[2])
                self.excused.add(card.name)

    def _unpayable(self) -> None:
        idle = self.program.things - self.walker.resolved - self.limits.live
        for types, cell, have in self.unpaid:
            for card in (self.program.kinds[each] for each in sorted(types & idle)):
                # A card that only works from the hand, or as it is discarded, may be priced so as never to be played.
                homes = {text.home == "play" for text in self.possible.book.texts if text.kind is card}
                is_for_play = homes != {False} or any(part.runs for part in self.possible.book.parts(card.id))
                if card.is_card and is_for_play:
                    most = f"the {float(have.high):g} that anyone can have"
                    message = f"{{}} can never be paid for: it takes more {cell} than {most}."
                    self._add(
                        card.block,
                        card.block.span,
                        CODE,
                        message,
                        "Lower the cost, raise the cap, or add a discount.",
                        [cell],
                    )
                    self.excused.add(card.name)

    def _gone_too_soon(self, text: Text) -> None:
        message = "{} is in play only while it is being played, and what its text waits for cannot happen then."
        hint = "Keep it in play, or say how long the text lasts, as in 'this turn'."
        self._add(text.block, text.span, "never-fires", message, hint)

    def _never_live(self, text: Text, bearer: Kind) -> None:
        kind = self.program.kinds[bearer.parents[0]] if bearer.is_card else bearer
        if active := [x.name for x in self.limits.zones if x.active and not x.holds.isdisjoint(kind.type)]:
            reason = f"nothing puts it into the {listed(active, 'or')}"
            hint = f"Add 'Put the {kind.name} into the {active[0]}.' to the action or rule that uses one."
        else:
            reason = f"no zone that holds {with_article(kind.name)} is active"
            hint = "Add ', active' to the zone where it should work, or say how long it lasts, as in 'this turn'."
        message = f"The standing text of {{}} works only in an active zone, and {reason}."
        self._add(text.block, text.span, "never-fires", message, hint, [kind.name, *active])
