"""What a run shows of a suspect: which of its gates stayed shut, and which are worth trying at their edges."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain, islice, product
from typing import Any, NamedTuple

from ...compiler.checks.causes import Unit
from ...compiler.checks.for_each import EACH
from ...compiler.checks.suspects import Suspect
from ...compiler.core import nodes as c
from ...compiler.core.primitives import EVERYTHING
from ...compiler.lowering.clauses import needed_roles
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import Routine
from ..engine.decisions import StoppedError, UndecidedError
from ..engine.records import Event
from ..engine.values import UNLIMITED, capacity, declared, read, slot_of
from ..rulings.situations import Situation
from .casting import Caster
from .drafts import Draft, Editor
from .moves import deed_of
from .probing import MOVES, Gate, Reading, bindings
from .solving import COMPARISONS, Drafts, Scope, Solver, bounding, is_number

# Gives the situations that would do, from one that may already have other changes.
Remedy = Callable[[Solver, Draft, Scope], Drafts]
GOAL = "goal"
_DEEPEST_LEAF, _MOST_LEAVES = 12, 12


class Wish(NamedTuple):
    reading: Reading
    remedy: Remedy


def leaves(solver: Solver, draft: Draft, node: c.Expr, scope: Scope, depth: int = 0) -> Iterator[tuple[c.Expr, Scope]]:
    """The comparisons, tests and numbers of a thing that an expression turns on."""
    if isinstance(node, c.Cond) and any(getattr(x, "cell", "") == "#reading" for x in c.children(node.test)):
        # What decides between two readings is named in its test.
        yield from (
            x
            for each in c.walk(node.test)[:6]
            if isinstance(each, c.Name)
            for x in leaves(solver, draft, each, scope, depth + 1)
        )
    node, scope = solver.bare(draft, node, scope)
    solver.value(draft, node, scope)
    inner: Sequence[tuple[c.Expr, Scope]] = ()
    match node:
        case c.Op("within", (_, c.Fold("most" | "least") as best)):
            # One more of those that have the most is a tie.
            yield from ((node, scope), (best, scope))
        case c.Op(op, operands) if op in (*COMPARISONS, "within", "count"):
            yield node, scope
            # What is counted must pass tests of its own.
            counts = (solver.bare(draft, each, scope) for each in (node, *operands))
            counted = (solver.bare(draft, x.operands[0], its) for x, its in counts if _is_count(x))  # type: ignore[attr-defined]
            inner = [(x, its) for x, its in counted if isinstance(x, c.Select) and not _is_log(x.items)]
        case c.Read(cell) if cell in solver.program.attributes or cell in ("#inside", "#contents", "#things in play"):
            yield node, scope
        case c.Select(items, var, test) | c.Fold(_, items, var, test):
            inner = [(items, scope), *((test, scope.having(var, x)) for x in solver.items(draft, items, scope)[:2])]
        case c.Op(_, operands):
            inner = [(each, scope) for each in operands]
        case c.Propose(_, args):
            inner = [(each, scope) for each in args.values()]
    for each, its in inner if depth < _DEEPEST_LEAF else ():
        yield from leaves(solver, draft, each, its, depth + 1)


def _is_count(node: c.Expr) -> bool:
    return isinstance(node, c.Op) and node.op == "count"


def _is_log(node: c.Expr) -> bool:
    return isinstance(node, c.Read) and node.cell == "#log"


class Focus:
    """The texts that a hunt is about, and those through which its moves reach them."""

    def __init__(self, caster: Caster) -> None:
        self.caster, self.suspect, stock = caster, caster.suspect, caster.stock
        self.causes, self.program = stock.causes, stock.program
        units = [*self.suspect.units, *caster.mover.users]
        units += [giver for unit in units for giver in _givers(unit)]
        self.own = {*units, *(each for unit in self.suspect.units for each in stock.within(unit))}
        makers = [self.causes.makers.get(id(getattr(each, "lasting", None))) for each in units]
        ways = (*units, *caster.mover.entries, *filter(None, makers))
        self.near: set[object] = {MOVES, *(each for unit in ways for each in stock.within(unit))}
        self.heard: dict[str, int] = {}
        for text in (unit.text for unit in units if isinstance(unit, Ability)):
            if isinstance(text, ir.Trigger | ir.Replacement | ir.Permission):
                self.heard |= {x: max(self.heard.get(x, 1), text.pattern.minimum) for x in text.pattern.routines}
        self._lastings = {unit.lasting.span for unit in units if isinstance(unit, Ability) and unit.lasting}
        self.branch_wanted, self.is_contested = cache(self._branch_wanted), cache(self._contested)
        texts = [each for each in self.suspect.units if isinstance(each, Ability)]
        accesses = (access for each in texts for access in self.causes.footprint(each, True))
        written = {each.key for each in accesses if each.mode != "read"}
        written |= {each.text.name for each in texts if isinstance(each.text, ir.Modifier)}
        self._written = written if self.suspect.code == "order-conflict" else None

    @cached_property
    def watches(self) -> list[c.Watch]:
        """The "as soon as" rules that the texts could set off, and that leave the game going."""
        heard = dict.fromkeys(each for unit in self.suspect.units for each, _ in self.causes.set_off(unit))
        texts = (self.causes.texts[each] for each in heard if not (each.kind or each.lasting or each.granted))
        nodes = (self.causes.footprints.book.standing(each) for each in texts if not each.ends_the_game)
        return [each for each in nodes if isinstance(each, c.Watch)]

    def least(self, routine: Routine) -> int:
        """The amount of it that the texts wait for, or 0 if it does not lead to them."""
        events = self.causes.events(routine) if routine.block else ()
        return max(self.heard.get(name, 0) for name in (routine.name, *events))

    def _leads_on(self, branch: c.Statement | None) -> bool:
        return any(
            (node.span == self.suspect.span and node.span.file)
            or (isinstance(node, c.Propose) and (node.routine in self.suspect.units or self.least(node.routine)))
            or (isinstance(node, c.Install) and node.span in self._lastings)
            for node in c.walk(branch)
        )

    def _branch_wanted(self, gate: Gate, is_own: bool) -> bool | None:
        assert gate.branches
        then, otherwise = gate.branches.then, gate.branches.otherwise
        if any(isinstance(each, c.Read) and each.cell in ("#mode", "#tags") for each in c.walk(gate.node)[:4]):
            return None if not _only_stops(otherwise) or _only_stops(then) else True
        for is_good in (_only_stops(otherwise), _only_stops(then)), (self._leads_on(then), self._leads_on(otherwise)):
            if is_good[0] != is_good[1]:
                return is_good[0]
        return True if is_own and _does_something(then) and gate.owner is not MOVES else None

    def _contested(self, leaf: c.Expr) -> bool:
        """Whether the other text could change how it comes out."""
        if self._written is None or EVERYTHING in self._written:
            return True
        nodes = c.walk(leaf)
        if any(isinstance(x, c.Read) and x.cell in ("#amount", "#attempted") for x in nodes):
            return True
        keys = {each.key for each in self.causes.footprints.of_node(leaf, consequences=False)}
        return not keys.isdisjoint(self._written) or (isinstance(leaf, c.Op) and leaf.op != "within" and not keys)


def _givers(unit: Unit) -> Iterator[Ability]:
    while isinstance(unit, Ability) and unit.granted:
        yield (unit := unit.granted)


def _only_stops(branch: c.Statement | None) -> bool:
    nodes = c.walk(branch)
    return any(isinstance(each, c.Stop) for each in nodes) and not _does_something(branch)


def _does_something(branch: c.Statement | None) -> bool:
    return any(isinstance(each, c.Raise | c.Write | c.Install | c.Call | c.Choose) for each in c.walk(branch))


class Review:
    """Of one run. Each gate that matters is `open`, or is `shut` with the wishes that would open it."""

    def __init__(self, focus: Focus, situation: Situation, readings: Sequence[Reading]) -> None:
        self.focus, self.situation, self.suspect = focus, situation, focus.suspect
        self.open: set[tuple[Any, ...]] = set()
        self.shut: dict[tuple[Any, ...], list[Wish]] = {}
        # The texts that had a gate read, and the gates of the suspect's own that were open.
        self.read: set[object] = set()
        self.progress: set[Hashable] = set()
        # The gates that lack only a value of one cell, which cannot fail to be given unless something else forbids it.
        self.sure: set[Gate] = set()
        self.is_lost = self.fell_short = False
        self._own: list[Reading] = []
        self._others: list[Reading] = []
        self._first = readings[:1]
        # A move that was added on the way must be paid for like any other.
        made = (focus.program.routines.get(deed.routine) for deed in map(deed_of, situation.moves) if deed)
        self._near = focus.near.union(*(focus.caster.stock.within(x) for x in made if x and x.sort == "action"))
        for reading in readings:
            self._judge(reading)
        self._cover_one_thing()
        for key in self.open:
            self.shut.pop(key, None)

    def _cover_one_thing(self) -> None:
        """Two modifiers meet only on a thing that both cover."""
        covers = [
            (each, each.env.get(text.var))
            for each in self._own
            if each.owner in self.suspect.units and isinstance(text := getattr(each.owner, "text", None), ir.Modifier)
            if each.gate.sort == "hook" and each.gate.node is not _conditions(each)
        ]
        covered = {(each.owner, thing) for each, thing in covers if each.value}
        for reading, thing in covers if self.suspect.code == "order-conflict" else ():
            if any((other, thing) in covered for other in self.suspect.units if other is not reading.owner):
                self._truth(reading, True, ("one thing",))

    def _want(self, reading: Reading, is_met: bool, remedy: Remedy, key: tuple[Any, ...] = ()) -> None:
        key = key or (_named(reading.gate), self._use(reading))
        if is_met:
            self.open.add(key)
            self.progress.update([key] * (reading.owner in self.suspect.units))
        else:
            self.shut.setdefault(key, []).append(Wish(reading, remedy))

    def _use(self, reading: Reading) -> Hashable:
        """What tells one use of a text from another, where more than one is needed."""
        text, env = getattr(reading.owner, "text", None), reading.env
        if reading.gate.sort == "hook" and isinstance(text, ir.Trigger | ir.Replacement) and text.limit:
            return tuple(each.args for each in env.get(text.pattern.var, ())) if text.limit.op == "nth" else ()
        if (
            self.suspect.code == "trigger-loop"
            and isinstance(text, ir.Trigger)
            and not getattr(reading.owner, "kind", None)
        ):
            # A rule may pass it on from one to the next, each of whom must let it through.
            return tuple(each.subject for each in env.get(text.pattern.var, ())[:1])
        # A card may loop with its own copy.
        is_lone = self.suspect.code == "trigger-loop" and not self.suspect.units[1:]
        if self.suspect.units[1:2] != self.suspect.units[:1] and not is_lone:
            return ()
        return tuple(env.get(each.var) for each in text.binds) if isinstance(text, ir.Watch) else env.get("this")

    def _truth(self, reading: Reading, holds: bool, key: tuple[Any, ...] = ()) -> None:
        node = reading.gate.node
        self._want(reading, bool(reading.value) == holds, lambda x, d, s: x.truth(d, node, s, holds), key)

    def _judge(self, reading: Reading) -> None:
        gate, owner, focus = reading.gate, reading.owner, self.focus
        is_own = owner in focus.own or any(
            x in focus.own for x in map(focus.program.kinds.get, getattr(owner, "ancestors", ()))
        )
        text = owner.text if isinstance(owner, Ability) else None
        self.read.update([owner, *map(focus.program.kinds.get, getattr(owner, "ancestors", ()))] * is_own)
        if gate.sort == "unknown":
            return
        if reading.is_given and gate.owner is not MOVES:
            # An "as soon as" rule that is already so in the situation is spent, or has ended the game.
            if gate.sort == "hook" and isinstance(text, ir.Watch) and gate.node is not _conditions(reading):
                if reading.value and (is_own or focus.causes.texts[owner].ends_the_game):
                    self._truth(reading, False, (gate, "given", *map(reading.env.get, sorted(reading.env))))
                elif is_own:
                    self._own.append(reading)
            return
        # A card's own "Play this only if" has to be met, like any requirement.
        is_ban = isinstance(text, ir.Permission) and not text.allowed and gate.sort == "hook" and not is_own
        if is_ban and getattr(owner, "kind", None) in focus.own and gate.node is not _conditions(reading):
            self._truth(reading, False)
            return
        if not (is_own or owner in self._near):
            self._others.append(reading)
            return
        if is_own or (gate.sort == "event" and gate.owner is MOVES) or self.suspect.plot:
            self._own.append(reading)
        if gate.sort == "hook" and isinstance(text, ir.Modifier) and gate.node is not _conditions(reading):
            self._want(reading, bool(reading.value), partial(_covering, gate.node, text))
        elif gate.sort in ("hook", "invariant"):
            self._truth(reading, gate.sort == "hook")
        elif gate.sort == "if" and (holds := focus.branch_wanted(gate, is_own)) is not None:
            self._truth(reading, holds)
        elif (gate.sort == "amount" and isinstance(text, ir.Modifier)) or (gate.sort == "count" and is_own):
            self._truth(reading, True)
        elif gate.sort in ("items", "several"):
            self._items(reading, is_own)
        elif gate.sort == "event":
            self._event(reading, is_own)

    def _items(self, reading: Reading, is_own: bool) -> None:
        node, code = reading.gate.node, self.suspect.code
        solver, draft, scope = self.solver(reading)
        is_enough = isinstance(node, c.Op) and node.op == "enough"
        size = len(solver.items(draft, node, scope) if reading.value is None else reading.value)
        least = (solver.value(draft, vars(node)["operands"][1], scope) or 1) if is_enough else 1
        least += code == EACH and reading.gate.sort == "several" and is_own
        if is_enough and node.span == self.suspect.span and code in ("target-tie", "target-empty"):
            self.read.add(node.span)
            wanted = least + 1 if code == "target-tie" else 0
            self._want(
                reading, size >= wanted if wanted else not size, lambda x, d, s: x.sized(d, node, s, wanted), (GOAL,)
            )
        else:
            self._want(reading, size >= least, lambda x, d, s: x.sized(d, node, s, least))

    def _event(self, reading: Reading, is_own: bool) -> None:
        node: Any = reading.gate.node
        routine, least = node.routine, self.focus.least(node.routine)
        solver, draft, scope = self.solver(reading)
        if routine.op in ("start", "end", "choose", "create") or not (is_own or least or routine.op == "lose"):
            return
        for name in needed_roles(routine, has_destination=False):
            if not solver.items(draft, node.args[name], scope):
                self._want(reading, False, partial(_some, node.args[name]))
                return
        for event in (reading.value or ())[:2]:
            wishes = [*self._effective(solver, draft, node, event, max(least, is_own))]
            self.sure.update([reading.gate] * (event.routine.amount is None or event.amount >= max(least, is_own)))
            # That one move could be paid for does not help the next.
            is_unpaid = wishes and routine.op == "lose" and getattr(reading.owner, "sort", "") == "action"
            self._want(reading, not wishes, partial(_granted, wishes), (reading.gate, "unpaid") if is_unpaid else ())

    def _effective(self, solver: Solver, draft: Draft, node: c.Propose, event: Event, least: int) -> Iterator[Any]:
        """What keeps an event from changing anything, or from being heard."""
        routine, things, amount = event.routine, event.subject[:1], max(event.amount, least)
        if routine.amount is not None and event.amount < least:
            given = node.args[routine.roles[routine.amount].name]
            if isinstance(given, c.Const) and node.span.file:
                return
            yield (
                lambda x, d, scope: (
                    x.edit.amounted(d, least - event.amount, routine.name)
                    if isinstance(given, c.Const)
                    else x.number(d, given, scope, least)
                )
            )
        if routine.topic not in solver.program.attributes or not things:
            return
        now = held(draft, things[0], routine.topic)
        low, high = bounds(draft, things[0], routine.topic)
        if routine.op in ("become", "stop") and bool(now) == (routine.op == "become"):
            yield lambda x, d, scope: x.edit.given(d, things[0], routine.topic, int(not now))
        elif routine.op == "lose" and low is not None and now - amount < low:
            yield lambda x, d, scope: x.edit.shifted(d, things[0], routine.topic, low + amount - now)
        elif routine.op == "gain" and high is not None and now >= high:
            yield lambda x, d, scope: x.edit.shifted(d, things[0], routine.topic, high - amount - now)

    def solver(self, reading: Reading, situation: Situation | None = None) -> tuple[Solver, Draft, Scope]:
        editor = Editor(self.focus.caster, self.situation, reading.state)
        return (
            Solver(editor),
            Draft(situation or self.situation, reading.state),
            Scope({**reading.env}, reading.gate.names),
        )

    def remedies(self, wishes: Sequence[Wish], situation: Situation | None = None) -> Iterator[Situation]:
        """An "as soon as" rule is read after each change, and is to come true at the last."""
        for reading, remedy in (
            wishes[::-1] if isinstance(getattr(wishes[0].reading.owner, "text", None), ir.Watch) else wishes
        ):
            solver, draft, scope = self.solver(reading, situation)
            found = [x.situation for x in islice(remedy(solver, draft, scope), 4) if x.situation is not draft.situation]
            internal = getattr(reading.state.rules, "internal", ())
            found.sort(key=lambda each: sum(name in internal for _, name in each.values))
            self.is_lost |= solver.is_lost
            self.fell_short |= solver.edit.fell_short
            yield from found

    def all_opened(self) -> Situation:
        situation = self.situation
        for wishes in self.shut.values():
            situation = next(self.remedies(wishes, situation), situation)
        return situation

    def unbanned(self) -> Iterator[Situation]:
        """Without the bans and replacements of other text that may have got in the way."""
        for reading in (each for each in self._others if each.gate.sort == "hook" and each.value):
            text = getattr(reading.owner, "text", None)
            if isinstance(text, ir.Replacement) or (isinstance(text, ir.Permission) and not text.allowed):
                solver, draft, scope = self.solver(reading)
                yield from (each.situation for each in islice(solver.truth(draft, reading.gate.node, scope, False), 2))

    def other_sorts(self) -> Iterator[Situation]:
        """With a thing of another sort, wherever its sort decides what is done with it."""
        for reading in (x for x in self._own if x.gate.sort == "if" and getattr(x.gate.node, "op", "") == "is a"):
            solver, draft, scope = self.solver(reading)
            drafts = solver.truth(draft, reading.gate.node, scope, not reading.value)
            yield from (each.situation for each in islice(drafts, 1))
            # The kinds that the texts speak of are the likeliest to matter.
            for thing in solver.items(draft, vars(reading.gate.node)["operands"][0], scope)[:1]:
                yield from (
                    x.situation for types in self.focus.caster.kinds for x in solver.edit.retyped(draft, thing, types)
                )

    def on_the_brink(self) -> Iterator[Situation]:
        """With all that an "as soon as" rule is about one step short of setting it off."""
        for watch, reading in product(self.focus.watches, self._first):
            solver, draft, _ = self.solver(reading)
            scope = Scope({}, bindings(watch))
            for bind in watch.binds[:1]:
                for thing in self.situation.things if isinstance(bind.value, c.Select) else ():
                    # What it is about may rest on what is printed, which a thing of a bare kind lacks.
                    if thing not in solver.items(draft, bind.value, scope):
                        cards = solver.edit.printed(draft, thing)
                        draft = next((x for x in cards if thing in solver.items(x, bind.value, scope)), draft)
                for thing in solver.items(draft, bind.value, scope):
                    draft = next(_just_short(solver, draft, watch.test, scope.having(bind.var, thing)), draft)
            yield from [draft.situation] * (draft.situation is not self.situation)

    def edges(self) -> tuple[Hashable, Iterator[Situation], Iterator[Situation]]:
        """How the run went at each edge, and the situations on either side of each.

        Those that only make an event someone else's seldom show anything, and come apart.
        """
        course: set[Hashable] = {(_named(each.gate), bool(each.value)) for each in self._own}
        found: list[Drafts] = []
        idle: list[Drafts] = []
        seen: set[Hashable] = set()
        for reading in self._own:
            solver, draft, scope = self.solver(reading)
            has_else = bool(reading.gate.branches and _does_something(reading.gate.branches.otherwise))
            for leaf, its in islice(leaves(solver, draft, reading.gate.node, scope), _MOST_LEAVES):
                if has_else or self.focus.is_contested(leaf):
                    value = solver.value(draft, leaf, its)
                    course.add((leaf, bool(value)))
                    if (
                        key := (
                            leaf,
                            value,
                            *map(partial(solver.value, draft, scope=its), getattr(leaf, "operands", ())),
                        )
                    ) not in seen:
                        seen.add(key)
                        is_whose = reading.gate.sort == "hook" and getattr(leaf, "op", "") == "within"
                        (idle if is_whose else found).append(_either_side(solver, draft, leaf, its, value))
            for event in (reading.value or ())[:1] if reading.gate.sort == "event" else ():
                limit = _limit(draft, event)
                course.add((_named(reading.gate), "room", limit is not None and limit[1] < event.amount))
                found.append(_at_limits(solver, draft, reading, event, self.suspect))
            text = getattr(reading.owner, "text", None)
            if isinstance(text, ir.Modifier) and reading.gate.sort == "hook" and reading.value:
                # A floor or a product can hide the order of two modifiers at one base value.
                for thing in reading.env.get(text.var, ())[:1] if self.suspect.code == "order-conflict" else ():
                    found.append(_rebased(solver, draft, thing, text.name, self.suspect))
            self.is_lost |= solver.is_lost
        likely = chain(self.on_the_brink(), (each.situation for each in chain(*found)))
        return frozenset(course), likely, (each.situation for each in chain(*idle))


def _named(gate: Gate) -> Hashable:
    """The same from run to run, though each situation has moves of its own."""
    return getattr(gate.node, "routine", gate.sort) if gate.owner is MOVES else gate


def _conditions(reading: Reading) -> c.Expr | None:
    book = reading.state.rules.book
    return book.standing(book.text_of[reading.gate.owner]).conditions  # type: ignore[attr-defined]


def _covering(test: c.Expr, text: ir.Modifier, solver: Solver, draft: Draft, scope: Scope) -> Drafts:
    """The thing that was asked about, or else a new one."""
    yield from islice(solver.truth(draft, test, scope, True), 2)
    for each, thing in solver.edit.added(draft, solver.program.attributes[text.name].holders):
        yield from solver.truth(each, test, scope.having(text.var, thing), True)


def _granted(wishes: Sequence[Any], solver: Solver, draft: Draft, scope: Scope) -> Drafts:
    return solver.all(draft, [partial(each, solver, scope=scope) for each in wishes])


def _some(node: c.Expr, solver: Solver, draft: Draft, scope: Scope) -> Drafts:
    return solver.sized(draft, node, scope, 1)


def held(draft: Draft, thing: str, name: str) -> Any:
    return _quietly(lambda: read(draft.state, thing, name)) or 0


def bounds(draft: Draft, thing: str, name: str) -> tuple[Any, Any]:
    slot = slot_of(draft.state, thing, name)
    low, high = (
        x and _quietly(partial(declared, draft.state, thing, name, x)) for x in (slot and slot.low, slot and slot.high)
    )
    return low, high


def _quietly(compute: Callable[[], Any]) -> Any:
    try:
        return compute()
    except (StoppedError, UndecidedError):
        return None


def _limit(draft: Draft, event: Event) -> tuple[int, Any] | None:
    """For a gain or a loss that can be cut short: which way it goes, and how much room there is."""
    routine, things = event.routine, event.subject
    if routine.op not in ("gain", "lose") or not things:
        return None
    low, high = bounds(draft, things[0], routine.topic)
    sign, bound = (1, high) if routine.op == "gain" else (-1, low)
    return None if bound is None else (sign, sign * (bound - held(draft, things[0], routine.topic)))


def _either_side(solver: Solver, draft: Draft, leaf: Any, scope: Scope, value: Any) -> Drafts:
    if (
        isinstance(leaf, c.Op)
        and leaf.op in COMPARISONS
        and is_number(bound := solver.value(draft, leaf.operands[1], scope))
    ):
        left, right = leaf.operands
        for by in (-1, 0, 1):
            yield from islice(solver.number(draft, left, scope, bound + by), 3 if by > 0 and not bound else 1)
        if is_number(own := solver.value(draft, left, scope)):
            yield from (each for by in (-1, 0, 1) for each in islice(solver.number(draft, right, scope, own + by), 1))
    elif type(value) is tuple:
        sizes = {len(value) + 1, max(0, len(value) - 1)} - {len(value)}
        yield from (each for size in sorted(sizes) for each in islice(solver.sized(draft, leaf, scope, size), 1))
    elif is_number(value) and not (isinstance(leaf, c.Read) and solver.program.attributes[leaf.cell].sort == "status"):
        yield from (each for by in (-1, 1, 2, 5) for each in islice(solver.number(draft, leaf, scope, value + by), 1))
    elif value is not None:
        yield from islice(solver.truth(draft, leaf, scope, not value), 2)


def _rebased(solver: Solver, draft: Draft, thing: str, name: str, suspect: Suspect) -> Drafts:
    if solver.edit.caster.stock.sort_of(name) != "number":
        return
    texts, shifts = (
        [x for each in suspect.units if isinstance(x := getattr(each, "text", None), ir.Modifier)],
        [2, 5, -1],
    )
    if floors := [each.floor for each in texts if each.floor is not None]:
        # Just too little for all the reductions to come off in full.
        edge = max(floors) - 1 - sum(getattr(each.amount, "value", -1) for each in texts if each.op == "+")
        slot = slot_of(draft.state, thing, name)
        shifts.insert(0, edge - draft.state.values.get((thing, name), (slot and slot.base and slot.base.fixed) or 0))
    yield from (each for by in shifts for each in solver.edit.shifted(draft, thing, name, by))


def _just_short(solver: Solver, draft: Draft, test: c.Expr, scope: Scope) -> Drafts:
    for leaf, its in leaves(solver, draft, test, scope):
        if isinstance(leaf, c.Op) and leaf.op in COMPARISONS:
            bound = solver.value(draft, leaf.operands[1], its)
            for aim in bounding(leaf.op, bound, False) if is_number(bound) else ():
                yield from solver.number(draft, leaf.operands[0], its, aim)


def _at_limits(solver: Solver, draft: Draft, reading: Reading, event: Event, suspect: Suspect) -> Drafts:
    routine, edit = event.routine, solver.edit
    if reading.gate.owner is MOVES and routine.amount is not None:
        yield from (each for by in (1, 2, 5, -1) for each in edit.amounted(draft, by, routine.name))
    for thing in event.subject[:1] if routine.topic in solver.program.attributes else ():
        if limit := _limit(draft, event):
            sign, room = limit
            for wanted in dict.fromkeys((0, event.amount - 1, event.amount, event.amount + 1)):
                yield from edit.shifted(draft, thing, routine.topic, sign * (room - wanted))
        elif routine.op in ("become", "stop"):
            yield from edit.given(draft, thing, routine.topic, int(not held(draft, thing, routine.topic)))
        elif routine.op != "link":
            yield from edit.shifted(draft, thing, routine.topic, 1)
    for place in event.args[1][:1] if routine.op == "move" else ():
        size = _quietly(partial(capacity, draft.state, place))
        for wanted in (size - 1, size) if size and size < UNLIMITED else ():
            contents = c.Read("#contents", (c.Read("#zone", (c.Const((place.holder,)),), place.zone),))
            yield from islice(solver.sized(draft, contents, Scope({}, {}), wanted), 1)
    if len(set(suspect.units)) == 1 and routine.subject is not None and reading.gate.owner is not MOVES:
        subjects = vars(reading.gate.node)["args"][routine.roles[routine.subject].name]
        yield from islice(
            solver.sized(draft, subjects, Scope({**reading.env}, reading.gate.names), len(event.subject) + 1), 1
        )
