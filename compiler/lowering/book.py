"""A compiled program as a book of core. Each unit is lowered and verified when it is first needed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar

from ...dsl.diagnostics import NOWHERE
from ..core import nodes as c
from ..core.book import GAME_OVER, WHOLE_GAME, Book, Bounds, Lookback, Part, Text, Topic, Unit
from ..core.primitives import BOUGHT, INSTALLED, MOVES, NOTES, RULING, THIS_EVENT
from ..core.verify import verify
from ..model import ir
from ..model.abilities import Ability, abilities_in, standing_in_play
from ..model.builtins import CANCELLED, LOSE, WAIVED, WIN, builtin, caused_by
from ..model.program import GAME_ITEM, OVER, Block, Program, Routine, Step, Tiebreak, Zone
from ..model.secrecy import secrecy_of
from ..model.trees import contains, find, sequence, steps
from . import periods
from .expressions import SITE, Expressions
from .moves import Moves, Policy
from .sealing import sealed
from .shorthand import negated, read, seq
from .standing import Standing, home_of, topics_of
from .statements import Statements
from .survey import Survey, targets_of

_T = TypeVar("_T")
_L = TypeVar("_L", bound=Statements)
_BEARER = "this", "you"


class Lowering(Book):
    """`extra` is a ruling's own text, if that can stand or look back."""

    def __init__(self, program: Program, extra: Iterable[tuple[Block, ir.Node]] = ()) -> None:
        self.program, self.survey = program, Survey(program, extra)
        self._made: dict[Hashable, Any] = {}
        nodes = self.survey.nodes
        self._parts = {
            id(each): Part(each.labels, each.about, each.effect != ir.NOTHING, each.cost is not None, each)
            for each in nodes[ir.Part]
        }
        self._lastings = {id(each): _lasting(each) for each in (*nodes[ir.Lasting], *self.survey.held.values())}
        self._made_by: dict[c.Lasting, list[Text]] = {}
        self.text_of: dict[Ability, Text] = {}
        self.index: dict[Topic, list[Text]] = {}
        for ability in abilities_in(program, self.survey.written):
            self._add(ability)
        self.texts = [*self.text_of.values()]
        self._find_layers()
        self.logs = self._lookbacks()
        self.recalled = frozenset(each.period for each in nodes[ir.History] if each.previous)
        self.followed = frozenset(name for each in nodes[ir.UnderWay] for name in each.pattern.routines)
        self.timed = frozenset(each.period for each in self._lastings.values())
        self.seated = self.survey.seated()
        self.secrecy = secrecy_of(program, (*nodes[ir.Act], *nodes[ir.Sight], *nodes[ir.InSecret]))
        for each in (each for each in nodes[ir.Lasting] + [*self.survey.held.values()] if each.duration.until):
            self._lastings[id(each)].until = self._pure(each.duration.until, ())

    def _add(self, ability: Ability) -> None:
        text = ability.text
        ends = isinstance(text, ir.Watch) and (
            any(act.routine in (WIN, LOSE) for act in find(ir.Act, text))
            or any(edge.period == "game" for edge in find(ir.Edge, text))
        )
        made = self.text_of[ability] = Text(
            ability,
            ability.block,
            text.span,
            ability.title,
            ability.names,
            topics_of(text, self.program),
            *home_of(ability),
            self._parts[id(ability.part)] if ability.part else None,
            ability.kind,
            self._lastings[id(ability.lasting)] if ability.lasting else None,
            self.text_of[ability.granted] if ability.granted else None,
            ends,
        )
        for topic in made.topics:
            self.index.setdefault(topic, []).append(made)
        maker = made
        while maker.granted:
            maker = maker.granted
        if maker.lasting:
            self._made_by.setdefault(maker.lasting, []).append(made)

    def _find_layers(self) -> None:
        changes = [
            (x.lasting, x.origin.text) for x in self.texts if x.lasting and isinstance(x.origin.text, ir.Modifier)
        ]
        settable = {text.name for _, text in changes if text.op == "="} & {x.name for _, x in changes if x.op != "="}
        for lasting, text in changes:
            lasting.is_layered |= text.name in settable

    def _lookbacks(self) -> dict[str, Lookback]:
        nodes, logs = self.survey.nodes, dict[str, Lookback]()
        ends = (each for each in nodes[ir.Pick] if each.how in ("first", "last"))
        ordered = {id(each) for each in find(ir.History, *ends)}
        wanted = [(each.pattern, each.period, id(each) in ordered) for each in nodes[ir.History]]
        counting = (each for each in (*nodes[ir.Trigger], *nodes[ir.Replacement]) if each.limit)
        wanted += [(each.pattern, each.limit.period, True) for each in counting if each.limit.op == "nth"]
        counted = [each.items.pattern for each in nodes[ir.Count] if isinstance(each.items, ir.History)]
        counted += [pattern for pattern, _, is_ordered in wanted if is_ordered]
        together = {name for each in counted if each.by_batch or self.survey.is_mixed(each) for name in each.routines}
        for pattern, period, is_ordered in wanted:
            for log in (logs.setdefault(routine, Lookback()) for routine in pattern.routines):
                log.periods[period] = None
                log.patterns.append(pattern)
                log.is_ordered |= is_ordered
        for name in together:
            logs[name].keeps_batches = True
        return logs

    def _once(self, key: Hashable, make: Callable[[], _T]) -> _T:
        if key not in self._made:
            self._made[key] = make()
        made: _T = self._made[key]
        return made

    def _lowerer(self, cls: type[_L], params: Sequence[str], *roots: ir.Node | None) -> _L:
        lowerer = cls(self, self.survey, params, *roots)
        lowerer.lastings = self._lastings
        return lowerer

    def _unit(self, params: Sequence[str], body: c.Node) -> Unit:
        verify(self.program, body := sealed(body, self.survey), params)
        return Unit(tuple(params), body)

    def _pure(self, node: ir.Expr, params: Sequence[str]) -> c.Expr:
        value = self._lowerer(Statements, params, node).value(node)
        verify(self.program, value, params)
        value.span = node.span
        return value

    def unit(self, key: Any) -> Unit:
        return self._once(key, lambda: self._routine(key) if isinstance(key, Routine) else self._other(key))

    def _other(self, key: tuple[Any, ...]) -> Unit:
        subject = c.Var("subject")
        if key == GAME_OVER:
            return self._unit((), periods.game_over(self.survey, NOWHERE))
        if key == WHOLE_GAME:
            return self._unit((), c.Raise(c.Propose(self.program.routines["game"], {})))
        match key:
            case ("open", period):
                return self._unit(["subject"], periods.opening(self.survey, period, subject, False, NOWHERE))
            case ("close", period):
                whose = c.Let("subject", c.Cond(subject, subject, read("#current", key=(period, False))))
                return self._unit(
                    ["subject"], seq(whose, periods.closing(self.survey, period, subject, False, NOWHERE))
                )
        if key[:1] == ("aim",):
            lets = targets_of(key[1].origin.effect)
            lowerer = self._lowerer(Statements, _BEARER, *lets)
            return self._unit(_BEARER, lowerer.finished(lowerer.aiming(lets)))
        effect = key[1].origin.cost if key[:1] == ("cost",) else ir.Sequence(tuple(each.origin.effect for each in key))
        lowerer = self._lowerer(Statements, _BEARER, effect)
        return self._unit(
            _BEARER, lowerer.finished(seq(lowerer.tracker.sight("this", picked=False), lowerer.effect(effect)))
        )

    def _routine(self, routine: Routine) -> Unit:
        roles = [role.name for role in routine.roles]
        if routine.sort == "builtin":
            is_edge = routine.op in ("start", "end")
            return self._unit(
                roles, c.NOTHING if is_edge else c.Write(routine.topic, routine.op, tuple(map(c.Var, roles)))
            )
        params = [*roles, "you", THIS_EVENT]
        lowerer = self._lowerer(Statements, params, routine.opening, routine.body)
        lowerer.is_flow = routine.sort == "period"
        lowerer.speaker = roles[0] if routine.sort == "action" else "you"
        in_play = (role for role in routine.roles if self.survey.is_from_play(role.pool) is not False)
        sighted = [lowerer.tracker.sight(role.name, False) for role in in_play if role.type & self.survey.leaving]
        # The requirements that an action starts with are met before any period that it is.
        lines = steps(routine.opening)
        required = [*takewhile(lambda each: isinstance(each, ir.Require), lines)]
        first, opening = map(lowerer.effect, (sequence(required), sequence(lines[len(required) :])))
        body = self._period(routine, lowerer) if routine.sort == "period" else lowerer.effect(routine.body)
        subject = c.Var(roles[0]) if roles else c.NOBODY
        period = routine.name if routine.sort == "period" else routine.lasts
        begun = periods.opening(self.survey, period, subject, True, NOWHERE) if period else None
        ended = periods.closing(self.survey, period, subject, True, NOWHERE) if period else None
        if routine.sort == "period":
            body = seq(begun, c.Within("period", body, period), ended)
        elif routine.sort == "action":
            is_lifted = any(x.lifts and routine.name in x.pattern.routines for x in self.survey.nodes[ir.Permission])
            spent = c.Write(INSTALLED, "spend", (c.Var(THIS_EVENT),)) if is_lifted else None
            paid = c.Try(seq(first, spent, begun, self._paying(routine, opening)), "opening", done="%paid")
            done = c.If(c.Var("%paid"), self._answered(routine, body))
            forgotten = c.Write(BOUGHT, "forget") if self._sells else None
            body = seq(paid, c.Within("action", done, period), forgotten, ended)
        return self._unit(params, lowerer.finished(seq(*sighted, body)))

    def _paying(self, action: Routine, opening: c.Statement) -> c.Statement:
        """Text that adds to a cost, helps with it or stands in for it comes before the cost itself."""
        if ("pay", action.name) not in self.index:
            return opening
        event, span = c.Var(THIS_EVENT), action.block.span if action.block else NOWHERE
        done = c.Write(NOTES, "square up", span=span), c.Write(NOTES, "note", (event, c.ZERO), WAIVED)
        return seq(c.Raise(event, stage="pay"), opening, *done)

    def _answered(self, action: Routine, body: c.Statement) -> c.Statement:
        event = c.Var(THIS_EVENT)
        heard = c.Raise(event, stage="before")
        if ("respond", action.name) not in self.index:
            return seq(heard, body)
        return seq(
            c.Raise(event, stage="respond"), heard, c.If(negated(read("#noted", event, key=(CANCELLED, 0))), body)
        )

    def _period(self, period: Routine, lowerer: Statements) -> c.Statement:
        """Its steps before anyone acts are "at the start" of it, and those after the last who does are "at the end"."""
        start, end = (
            frozenset({caused_by(builtin(edge, period.name))}) & self.survey.tags for edge in ("start", "end")
        )
        if not (start or end):
            return lowerer.effect(period.body)
        lines, body = steps(period.body), []
        acting = [at for at, line in enumerate(lines) if self.survey.gives_a_move(line)] or [len(lines)]
        for at, line in enumerate(lines):
            lowerer.tags = start if at < acting[0] else end if at > acting[-1] else frozenset()
            body.append(lowerer.effect(line))
        return seq(*body)

    @cached_property
    def _sells(self) -> bool:
        return any(part.has_cost for part in self._parts.values())

    def define(self, name: str, as_test: bool) -> Unit:
        def make() -> Unit:
            if name == MOVES:
                return self._unit(["actor"], self._lowerer(Moves, ["actor"]).every_move())
            definition = self.program.definitions[name]
            value, params = definition.value, [role.name for role in definition.roles]
            inner = (self.define(call.name, False) for call in find(ir.Call, value))
            is_open = contains(value, ir.Pick, ir.Dice, ir.Roll, ir.Share, ir.ChosenNumber)
            params += [SITE] * (is_open or any(SITE in unit.params for unit in inner)) + ["member"] * as_test
            lowerer: Expressions = self._lowerer(Statements, params, value)
            return self._unit(params, lowerer.within(c.Var("member"), value) if as_test else lowerer.value(value))

        return self._once(("define", name, as_test), make)

    def alias(self, routine: Routine) -> c.Expr | None:
        def make(act: ir.Act) -> c.Expr:
            params = ["you", *(role.name for role in routine.roles)]
            found: c.Expr = self._unit(params, self._lowerer(Statements, params, act).propose(act)).body
            return found

        act = routine.alias
        return self._once(("alias", routine), lambda: make(act)) if act else None

    def standing(self, text: Text) -> c.Hook | c.Modify | c.Watch:
        def make() -> c.Hook | c.Modify | c.Watch:
            ability: Ability = text.origin
            params = _BEARER if text.kind or text.granted else ()
            gifts = ability.text.parts if isinstance(ability.text, ir.Grant) else ()
            lowerer = self._lowerer(Standing, params, ability.text, *ability.conditions)
            lowered = lowerer.standing(ability, tuple(self._parts[id(part)] for part in gifts))
            verify(self.program, lowered := sealed(lowered, self.survey), params)
            return lowered

        return self._once(text, make)

    def made_by(self, lasting: c.Lasting) -> Sequence[Text]:
        return self._made_by.get(lasting, ())

    def _declared(self, node: ir.Expr | None) -> c.Expr | None:
        return self._once(id(node), lambda: self._pure(node, _BEARER)) if node else None

    def bounds(self, cell: str, kind: str) -> Bounds | None:
        slot = self.program.attributes[cell].slots.get(kind)
        return Bounds(*map(self._declared, (slot.base, slot.low, slot.high))) if slot else None

    def all_bounds(self, cell: str) -> Sequence[Bounds]:
        def make() -> list[Bounds]:
            slots = self.program.attributes[cell].slots.items()
            kinds = {(slot.base, slot.low, slot.high): kind for kind, slot in slots}
            return [bounds for kind in kinds.values() if (bounds := self.bounds(cell, kind))]

        return self._once(("bounds", cell), make)

    def capacity(self, zone: Zone) -> c.Expr | None:
        return self._declared(zone.capacity)

    def first_seat(self, tiebreak: Tiebreak) -> c.Expr:
        return self._once(tiebreak, lambda: self._pure(tiebreak.first or ir.NOBODY, ()))

    def parts(self, kind: str) -> tuple[Part, ...]:
        kinds = self.program.kinds
        above = (*reversed(kinds[kind].ancestors), kind)
        return self._once(
            ("parts", kind), lambda: tuple(self._parts[id(x)] for each in above for x in kinds[each].parts)
        )

    def standing_in_play(self, kind: str) -> int:
        card = self.program.kinds[kind]
        return self._once(("in play", kind), lambda: standing_in_play(card.block, card.parts))

    def every_part(self) -> Sequence[Part]:
        def make() -> list[Part]:
            granted = (part for grant in self.survey.nodes[ir.Grant] for part in grant.parts)
            printed = (part for kind in self.program.kinds.values() for part in kind.parts)
            # Cards that say the same have the same footprint.
            return [*{(part.effect, part.cost): self._parts[id(part)] for part in (*printed, *granted)}.values()]

        return self._once("every part", make)

    def looked_for(self, routine: str) -> Sequence[c.Pattern]:
        patterns = dict.fromkeys(self.logs[routine].patterns)
        return self._once(
            ("looked for", routine), lambda: [self._lowerer(Standing, (), x).pattern(x) for x in patterns]
        )

    def conditional(self) -> Sequence[c.Lasting]:
        return self._once("conditional", lambda: [each for each in self._lastings.values() if each.until])

    def policy(self, name: str | None) -> tuple[c.Expr, frozenset[str]]:
        def make() -> tuple[c.Expr, frozenset[str]]:
            lines = [ir.TakeAction(ir.YOU)] if name is None else self.program.policies[name]
            found, actions = self._lowerer(Policy, ["you"], *lines).first_move(lines)
            verify(self.program, found, ["you"])
            return found, actions

        return self._once(("policy", name), make)

    def lowered(self, node: ir.Node) -> c.Node:
        """Of text that is taken out of its place."""
        lowerer = self._lowerer(Statements, (), node)
        if isinstance(node, ir.Effect):
            return lowerer.effect(node)
        assert isinstance(node, ir.Expr)
        return lowerer.value(node)

    def ruling(self, lines: Sequence[Step]) -> c.Statement:
        lowerer = self._lowerer(Statements, (), *(node for line in lines for node in (line.effect, line.value)))
        whens = [line for line in lines if line.sort == "when"]
        body: list[c.Statement] = [c.Write(RULING, "lay out")]
        last_given = next((line for line in reversed(lines) if line.sort == "given"), None)
        for line in lines:
            lowerer.tracker.tracks.clear()
            with lowerer.perhaps():
                if line.sort == "given":
                    body.append(_given(line, lowerer))
                    # With nothing to be done, an ending that the situation makes true has nothing to wait for.
                    if line is last_given and not whens:
                        body.append(c.Within("when", c.Write(RULING, "release", span=line.span)))
                elif line.sort == "when":
                    body.append(_when(line, lowerer, line is whens[-1], self))
                else:
                    body.append(lowerer.statement(lambda: _check(line, lowerer)))  # noqa: B023
        found: c.Statement = self._unit((), lowerer.finished(seq(*body))).body
        return found


def _lasting(node: ir.Lasting) -> c.Lasting:
    duration, texts = node.duration, node.text
    is_for_good = not (duration.period or duration.until or duration.ending or node.once)
    held = [each.name for each in texts if isinstance(each, ir.Modifier) and each.amount == ir.ONE]
    grants = [each for each in texts if isinstance(each, ir.Grant)]
    return c.Lasting(
        node.about,
        node.span,
        node.targets,
        duration.period,
        duration.edge,
        duration.dormant,
        node.once,
        duration.ending is not None,
        is_for_good,
        statuses=frozenset(held) if 0 < len(held) == len(texts) else None,
        gifts=tuple(part.labels for each in grants for part in each.parts) if 0 < len(grants) == len(texts) else None,
    )


def _given(line: Step, lowerer: Statements) -> c.Statement:
    facts = sequence(sorted(steps(line.effect), key=lambda each: isinstance(each, ir.Require)))
    return c.Within("given", seq(lowerer.effect(facts), c.Write(RULING, "verify", span=line.span)))


def _when(line: Step, lowerer: Statements, is_last: bool, book: Book) -> c.Statement:
    """An ending that was already so in the situation is held back until all has been done."""
    played = None
    if line.moves is not None:
        has_game = "game" in book.program.routines
        game = book.unit(WHOLE_GAME).body if has_game else c.Stop("gap", "the game has no 'period game'")
        played = seq(c.Within("when", game), c.Write(RULING, "steer", (c.Const(None),), span=line.span))
    released = c.Write(RULING, "release") if is_last and line.moves is None else None
    done = c.If(
        negated(read(OVER, c.Const(GAME_ITEM.value))), c.Within("when", seq(lowerer.effect(line.effect), released))
    )
    steered, freed = (c.Write(RULING, "steer", (c.Const(each),), span=line.span) for each in (line, None))
    return seq(steered, played, done, freed)


def _check(line: Step, lowerer: Statements) -> c.Statement:
    found = lowerer.amount(line.value)
    if line.sort != "refused" or not isinstance(line.value, ir.Possible):
        return c.Write(RULING, "mark", (found if line.sort == "average" else negated(negated(found)),), span=line.span)
    is_over, text = read(OVER, c.Const(GAME_ITEM.value)), c.Const(line.text)
    allowed = seq(c.Note("'{}' is allowed", (text,), span=line.span), c.Write(RULING, "mark", (c.FALSE,)))
    refused = c.Write(RULING, "refuse", (text, is_over), span=line.span)
    return c.If(is_over, refused, c.If(found, allowed, refused))
