"""Bringing a piece onto a board, moving it step by step, and pushing. Each step is an event of its own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ...english.matcher import Parse
from ...model import ir
from ...model.boards import Grid
from ...model.builtins import BUMP, LANDED, PULLED, PUSH, PUSHED, STEP
from ...model.program import GAME, NUMBER, SQUARE
from ...model.trees import sequence
from ...model.typesets import any_of
from ..references import actor, candidates, chooser, doer, group, hoist, noun_phrase, thing
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, mismatch
from .clauses import finish
from .directions import directions, named_direction, one_of, pointing, turned
from .moves import create, source_of
from .patterns import Sketch, match, match_slot, match_source
from .positions import how_far
from .space import PLACING, aiming, boards, check_steps, match_space, mover, pieces, region, spatial, squares


@dataclass
class Trip:
    """A piece that is to move, and all that is said of how."""

    said: Parse
    piece: Mention
    grids: list[Grid]
    through: ir.Expr | None = None
    chooser: ir.Expr | None = None
    pushable: ir.Expr | None = None
    tags: frozenset[str] = frozenset()
    source: ir.Expr | None = None
    # The name of the steps that it has taken.
    steps: str = ""

    @property
    def is_on_a_grid(self) -> bool:
        return all(each.directions for each in self.grids)

    @property
    def moved(self) -> ir.Expr:
        """The piece, if it took a step."""
        return ir.Combine("union", ir.Field(ir.Var(self.steps), "#subject"), ir.NOBODY)

    def view(self, name: str, s: Scope, *args: ir.Expr) -> ir.Expr:
        more = (self.through,) if self.through else ()
        return ir.View(name, (self.piece.value, *args, *more), pieces(s) if name == "#movers" else squares(s))

    def move(self, piece: ir.Expr, to: ir.Expr, tags: frozenset[str]) -> ir.Act:
        return ir.Act(PLACING, (piece, to), tags | {STEP}, self.source, span=self.said.span)


# Takes the trip so many steps, or with None, for as long as it can go on.
Going = Callable[[ir.Expr | None], ir.Effect]


def _stepping(trip: Trip, s: Scope, options: ir.Expr, about: str, who: ir.Expr | None) -> Going:
    """To one of some spaces each time. With nobody to choose, several are a tie."""
    if trip.pushable:
        raise mismatch(trip.said, "Only a piece that goes in a straight line can push.", "Give it a direction.")
    span, space, each = trip.said.span, ir.Var(s.fresh()), ir.Var(s.fresh())
    step = ir.Pick(options, "choice" if who else "the", ir.ONE if who else ir.ZERO, ir.ONE, who or ir.NOBODY, about)
    act = trip.move(trip.piece.value, each, trip.tags)
    batch = ir.Batch((ir.Bind(each.name, space, each=True),), (act,), trip.steps, span=span)
    body = sequence([ir.Let(space.name, replace(step, span=span)), batch])
    return lambda count: ir.Repeat(body, count or _farthest(trip), keeps=(trip.steps,), span=span)


def _farthest(trip: Trip) -> ir.Expr:
    return ir.Const(max(each.columns + each.rows for each in trip.grids))


def _straight(trip: Trip, s: Scope, direction: ir.Expr) -> Going:
    span, piece = trip.said.span, trip.piece.value
    way, movers, one, other, shoved, obstacle = (ir.Var(s.fresh()) for _ in range(6))

    def batch(each: ir.Var, items: ir.Expr, tags: frozenset[str], result: str) -> ir.Batch:
        act = trip.move(each, ir.View("#step", (each, way), squares(s)), tags)
        return ir.Batch((ir.Bind(each.name, items, each=True),), (act,), result, span=span)

    step: ir.Effect = batch(one, movers, trip.tags, trip.steps)
    if trip.pushable:
        others = ir.Combine("without", movers, piece)
        own = batch(one, ir.Pick(movers, "first", ir.ZERO, ir.ONE, ir.NOBODY), trip.tags, trip.steps)
        both = ir.Together((own, batch(other, others, frozenset({PUSHED}), s.fresh())), span=span)
        # One that cannot be moved holds up the whole line.
        step = ir.If(ir.Possible(both), sequence([ir.Let(shoved.name, others), both]), span=span)
    found = ir.Let(movers.name, replace(trip.view("#movers", s, way, trip.pushable or ir.NOBODY), span=span))
    is_stuck = ir.Compare("=", ir.Count(movers), ir.ZERO)
    act = ir.Act(BUMP, (piece, obstacle), trip.tags, trip.source, span=span)
    obstacles = ir.Bind(obstacle.name, ir.View("#obstacles", (piece, way), pieces(s)), each=True)
    bump = ir.If(is_stuck, ir.Batch((obstacles,), (act,), s.fresh(), span=span), span=span)

    def going(count: ir.Expr | None) -> ir.Effect:
        keeps = (trip.steps, shoved.name) if trip.pushable else (trip.steps,)
        loop = ir.Repeat(sequence([found, step, bump]), count or _farthest(trip), is_stuck, True, keeps, span=span)
        told = [_announced(trip, s, shoved, each) for each in (PUSHED, LANDED)] if trip.pushable else []
        return sequence([ir.Let(way.name, direction, span=span), loop, *told])

    return going


def _announced(trip: Trip, s: Scope, things: ir.Expr, tag: str) -> ir.Effect:
    """Text hears of a push, and of where a move ends, once however far it went."""
    act = ir.Act(PUSH, (things,), frozenset({tag}), trip.source, span=trip.said.span)
    return ir.Batch((), (act,), s.fresh(), span=trip.said.span)


# Which way


def _goal(p: Parse, s: Scope, trip: Trip) -> ir.Expr:
    with aiming(trip.piece, p, s):
        phrase = noun_phrase(p, s.fork(), spatial(s))
        is_any = phrase.bound == "bare" and phrase.description and not phrase.description.proper
        return region(p, s) if is_any else group(p, s, spatial(s)).value


def _by_distance(trip: Trip, s: Scope, goal: ir.Expr, words: str, away: bool) -> Going:
    options = ir.Steps(trip.piece.value, goal, trip.through, away, span=trip.said.span)
    about = f"the next {trip.grids[0].kind} {'away from' if away else 'toward'} {words}"
    return _stepping(trip, s, options, about, trip.chooser)


def _in_line(trip: Trip, s: Scope, goal: ir.Expr, away: bool) -> Going:
    ends = (goal, trip.piece.value) if away else (trip.piece.value, goal)
    return _straight(trip, s, one_of(trip.said, pointing(*ends), trip.chooser))


def _from_or_to(trip: Trip, s: Scope, goal: ir.Expr, words: str, away: bool) -> Going:
    """A push goes straight, unless someone chooses each step."""
    if trip.tags and trip.is_on_a_grid and away and not trip.chooser:
        return _in_line(trip, s, goal, away)
    return _by_distance(trip, s, goal, words, away)


@builder
def way_toward(p: Parse, s: Scope, trip: Trip) -> Going:
    return _from_or_to(trip, s, _goal(p["goal"], s, trip), p["goal"].text, bool(p.arg))


@builder
def way_round(p: Parse, s: Scope, trip: Trip) -> Going:
    options = trip.view("#steps on the way", s, _goal(p["goal"], s, trip))
    return _stepping(trip, s, options, f"the next {trip.grids[0].kind} toward {p['goal'].text}", trip.chooser)


@builder
def way_in_line(p: Parse, s: Scope, trip: Trip) -> Going:
    directions(p, s, trip.piece.type)
    with aiming(trip.piece, p["goal"], s):
        return _in_line(trip, s, thing(p["goal"], s, spatial(s)), bool(p.arg))


def _ahead(p: Parse, s: Scope, trip: Trip, way: str) -> Going:
    if trip.is_on_a_grid:
        return _straight(trip, s, turned(p, s, trip.piece, 0 if way == "forward" else 180))
    return _stepping(
        trip, s, trip.view(f"#steps {way}", s), f"the next {trip.grids[0].kind}", trip.chooser or chooser(s)
    )


@builder
def way_ahead(p: Parse, s: Scope, trip: Trip) -> Going:
    # To be pushed back is to go away from the pusher, whichever way one faces.
    if PUSHED in trip.tags and p.arg == "back" and not any(each.is_track for each in trip.grids):
        return _by_the_pusher(trip, s, away=True)
    return _ahead(p, s, trip, p.arg)


@builder
def way_straight(p: Parse, s: Scope, trip: Trip) -> Going:
    said, types = p.get("compass") or p.get("direction"), trip.piece.type
    if said is None and trip.tags:
        return _in_line(trip, s, _pusher(trip, s).value, PUSHED in trip.tags)
    chosen = one_of(p, ir.Const(directions(p, s, types)), trip.chooser or chooser(s))
    return _straight(trip, s, s.value(said, types) if said else chosen)


@builder
def way_on_the_page(p: Parse, s: Scope, trip: Trip) -> Going:
    return _straight(trip, s, named_direction(p, s, trip.piece.type, p.arg))


@builder
def way_sideways(p: Parse, s: Scope, trip: Trip) -> Going:
    """A piece that faces some way has a left and a right of its own."""
    if any(each.has_facing for each in trip.grids):
        return _straight(trip, s, turned(p, s, trip.piece, -90 if p.arg == "west" else 90))
    going: Going = way_on_the_page(p, s, trip)
    return going


def _pusher(trip: Trip, s: Scope) -> Mention:
    own = [each for each in (s.this, s.you) if each and each.type & pieces(s)]
    own = [actor(trip.said, s)] if s.subject else own if s.this and s.this.type & s.words.zoned else own[:1]
    if len(own) != 1 or not own[0].type & pieces(s):
        raise mismatch(trip.said, f"'{trip.said.text}' does not say which way.", "Add 'away from ...' or 'toward ...'.")
    return own[0]


def _by_the_pusher(trip: Trip, s: Scope, away: bool) -> Going:
    pusher = _pusher(trip, s)
    return _from_or_to(trip, s, pusher.value, pusher.word, away)


# The whole clause


def _trip(p: Parse, s: Scope, journey: Parse) -> Trip:
    noun, manner = journey.get("noun"), p.get("manner")
    check_steps(noun, s)
    piece = mover(p, s)
    grids = [each for each in boards(s) if each.pieces & piece.type]
    grids = [each for each in grids if noun is None or each.kind in noun.arg.type] or grids
    if len({bool(each.directions) for each in grids}) > 1:
        raise ambiguous(p, f"'{p.text}' could be on a grid, or on a board.", "Count the steps in that one's spaces.")
    trip = Trip(p, piece, grids, steps=s.fresh())
    if manner is None:
        return trip
    with s.drafting("plain"), s.setting(mentions=list(s.mentions), anywhere=False):
        trip.through = region(manner["through"], s, squares(s)) if manner.get("through") else None
        trip.pushable = candidates(noun_phrase(manner["pushed"], s, pieces(s)), s) if manner.get("pushed") else None
    trip.chooser = thing(manner["chooser"], s, s.program.things | GAME) if manner.get("chooser") else None
    return trip


def _count(journey: Parse, s: Scope, trip: Trip) -> ir.Expr | None:
    if journey.get("low"):
        low, high = journey["low"].arg, journey["high"].arg
        if type(low) is not int or high != low + 1:
            raise NotMeantError
        return hoist(Mention(ir.ChosenNumber(ir.Const(low), ir.Const(high), chooser(s), "how far"), NUMBER), s).value
    if journey.get("amount"):
        return s.value(journey["amount"])
    return how_far(journey["count"], s, trip.grids[0].kind) if journey.get("count") else None


@builder
def travel(p: Parse, s: Scope) -> ir.Effect:
    journey = p.get("journey") or p
    trip = _trip(p, s, journey)
    count = _count(journey, s, trip)
    if journey.get("way"):
        going: Going = s.build(journey["way"], trip)
    elif p.arg or all(each.is_track for each in trip.grids):
        going = _ahead(p, s, trip, p.arg or "forward")
    else:
        about = f"the next {trip.grids[0].kind}"
        going = _stepping(trip, s, trip.view("#steps", s), about, trip.chooser or chooser(s))
    return sequence([going(count), _announced(trip, s, trip.moved, LANDED)])


@builder
def push_piece(p: Parse, s: Scope) -> ir.Effect:
    journey, tag, source = p.get("journey") or p, PUSHED if p.arg == "away" else PULLED, source_of(p, s)
    end = p["things"].start + len(p["things"].tokens)
    last = [part for part in p["things"].walk() if part.start + len(part.tokens) == end]
    # In "push a piece 2 squares away", that is how far it goes, and not how far off it is.
    if len(p.parts) == 1 and any(part.phrase.category == "nearness" and part.get("count") for part in last):
        raise NotMeantError
    trip = replace(_trip(p, s, journey), tags=frozenset({tag}), source=source)
    count = _count(journey, s, trip) or (None if p.get("journey") else ir.ONE)
    going: Going = s.build(journey["way"], trip) if journey.get("way") else _by_the_pusher(trip, s, tag == PUSHED)
    return sequence([going(count), *(_announced(trip, s, trip.moved, each) for each in (tag, LANDED))])


@builder
def create_there(p: Parse, s: Scope) -> ir.Effect:
    """Nothing is made if there is no square for it."""
    if p["square"].inner().phrase.builder == "contents":
        raise NotMeantError
    noun_phrase(p["things"], s.fork(), pieces(s))
    doer(p, s)
    square = thing(p["square"], s, squares(s))
    with s.drafting("effect") as draft:
        made = finish(p, s, draft, create(p, s), len(s.mentions))
    there = ir.Bind(s.fresh(), square, each=True)
    act = ir.Act(PLACING, (s.mentions[-1].value, ir.Var(there.var)), span=p.span)
    placed = ir.Batch((there,), (act,), s.fresh(), span=p.span)
    return ir.If(ir.Compare(">=", ir.Count(square), ir.ONE), sequence([made, placed]))


@builder
def deed_push(p: Parse, s: Scope, sketch: Sketch) -> None:
    """Each step can be forbidden."""
    blockers = any_of(each.blockers for each in boards(s))
    is_bump = p.get("space") is not None and sketch.is_past and noun_phrase(p["space"], s.fork()).type <= blockers
    sketch.routines.add(BUMP if is_bump else PUSH if sketch.is_past and not p.get("space") else PLACING)
    sketch.tests.append(ir.Among(ir.Const((p.arg,)), sketch.field("#tags")))
    match_source(sketch, sketch.subject, s)
    match_slot(p, sketch, "things", sketch.field("#subject"), pieces(s), s)
    if is_bump:
        match_slot(p, sketch, "space", sketch.field("obstacle"), pieces(s), s)
    else:
        match_space(p, s, sketch, "space", sketch.field("target"))


@builder
def deed_land(p: Parse, s: Scope, sketch: Sketch) -> None:
    """At the end of a move of several steps, or by being put there."""
    if not sketch.is_past:
        raise NotMeantError
    sketch.routines |= {PLACING, PUSH}
    sketch.tests += (ir.Not(ir.Among(ir.Const((tag,)), sketch.field("#tags"))) for tag in (STEP, PUSHED, PULLED))
    match(sketch, sketch.field("#subject"), sketch.subject, pieces(s), s)
    match_space(p, s, sketch, "things", ir.Attribute(sketch.field("#subject"), SQUARE))


@builder
def deed_bump(p: Parse, s: Scope, sketch: Sketch) -> None:
    if not sketch.is_past:
        raise NotMeantError
    sketch.routines.add(BUMP)
    match(sketch, sketch.field("#subject"), sketch.subject, pieces(s), s)
    match_slot(p, sketch, "things", sketch.field("obstacle"), pieces(s), s)
