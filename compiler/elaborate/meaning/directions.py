"""Directions on a grid: the compass, which way a piece faces, turning, and what lies in a line from it."""

from __future__ import annotations

from ....dsl.words import listed
from ...english.matcher import Parse
from ...model import ir
from ...model.boards import Grid
from ...model.builtins import WORD, builtin
from ...model.program import FACING, Type
from ...model.trees import combine
from ..references import Description, about, actor, antecedent, chooser, claim, doer, hoist, noun_phrase, thing
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, mismatch
from .patterns import Sketch, match
from .qualifiers import describing
from .space import aiming, boards, mover, note_open_end, region, spatial

TURNING = builtin("link", FACING)


def directions(p: Parse, s: Scope, types: Type) -> tuple[str, ...]:
    """Those of the grids that such things can be on."""
    found = {grid.directions for grid in _grids(s, types)}
    if not found:
        raise NotMeantError
    if len(found) > 1:
        raise ambiguous(p, f"'{p.text}' could be on grids of different shapes.", "Give each grid its own kinds.")
    return found.pop()


def _grids(s: Scope, types: Type) -> list[Grid]:
    return [x for x in boards(s) if x.directions and types & (x.pieces | s.program.kinds[x.kind].type)]


def _facers(s: Scope) -> Type:
    return s.program.attributes[FACING].holders


def turned(p: Parse, s: Scope, piece: Mention, degrees: int) -> ir.Expr:
    """The way that a piece faces, or that far clockwise of it."""
    if FACING not in s.program.attributes or not piece.type & _facers(s):
        raise mismatch(p, f"'{piece.word}' does not face any way.", "Add ', with facing' to the grid's line.")
    ways = directions(p, s, piece.type & _facers(s))
    if degrees * len(ways) % 360:
        hint = f"Its directions are {360 // len(ways)} degrees apart."
        raise mismatch(p, f"'{p.text}' is no direction on this grid.", hint)
    return ir.View("#turned", (piece.value, ir.Const(ways), ir.Const(degrees * len(ways) // 360)), WORD)


def one_of(p: Parse, options: ir.Expr, who: ir.Expr | None = None) -> ir.Expr:
    """Several are a tie, unless someone chooses."""
    if who is None:
        return ir.Pick(options, "the", ir.ZERO, ir.ONE, ir.NOBODY, f"the direction of '{p.text}'", span=p.span)
    return ir.Pick(options, "choice", ir.ONE, ir.ONE, who, f"the direction of '{p.text}'", span=p.span)


def pointing(start: ir.Expr, end: ir.Expr) -> ir.Expr:
    return ir.View("#direction", (start, end), WORD)


def named_direction(p: Parse, s: Scope, types: Type, name: str) -> ir.Expr:
    if name not in (ways := directions(p, s, types)):
        raise mismatch(p, f"'{p.text}' is no direction on this grid.", f"It has {listed(ways)}.")
    return ir.Const((name,))


# Each of these is given the type of thing that the direction is for.


@builder
def compass(p: Parse, s: Scope, types: Type) -> ir.Expr:
    return named_direction(p, s, types, p.arg)


@builder
def any_direction(p: Parse, s: Scope, types: Type) -> ir.Expr:
    if s.draft.mode != "effect":
        raise NotMeantError
    who = thing(p["possessive"], s, s.program.things) if p.get("possessive") else chooser(s)
    who = who if p.arg == "choice" else ir.NOBODY
    return ir.Pick(ir.Const(directions(p, s, types)), p.arg, ir.ONE, ir.ONE, who, "a direction", span=p.span)


@builder
def earlier_direction(p: Parse, s: Scope, types: Type) -> ir.Expr:
    return antecedent(p, s, WORD).value


@builder
def direction_faced(p: Parse, s: Scope, types: Type) -> ir.Expr:
    phrase = noun_phrase(p["things"], s.fork(), _facers(s))
    return turned(p, s, Mention(thing(p["things"], s, _facers(s)), phrase.type, p["things"].text), 0)


@builder
def choose_direction(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    ways = ir.Const(directions(p, s, spatial(s)))
    choice = ir.Pick(ways, "choice", ir.ONE, ir.ONE, chooser(s), "a direction", span=p.span)
    s.mention(hoist(Mention(choice, WORD, "the direction"), s), p)
    return ir.NOTHING


# What lies in a line from something. Each of these gives that thing and the directions.


def _origin(p: Parse, s: Scope, want: Type) -> Mention:
    phrase = noun_phrase(p["things"], s.fork(), want)
    if p["things"].inner().get("place") and not p["things"].inner().get("nominal"):
        raise NotMeantError
    with s.setting(subject=None):
        return Mention(thing(p["things"], s, want), phrase.type & want, p["things"].text)


@builder
def bearing_compass(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    origin = _origin(p, s, spatial(s))
    return origin.value, s.value(p["compass"], origin.type)


@builder
def bearing_any(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    origin = _origin(p, s, spatial(s))
    return origin.value, ir.Const(directions(p, s, origin.type))


@builder
def bearing_faced(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    origin = _origin(p, s, _facers(s))
    return origin.value, turned(p, s, origin, int(p.arg))


def _is_in_line(p: Parse, s: Scope, item: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
    """That test, and how far along the line the item is."""
    origin, ways = s.build(p["bearing"])
    test, far = ir.Among(item, ir.View("#line", (origin, ways), spatial(s))), ir.Distance(item, origin, None, True)
    return ir.Logic("and", (test, ir.Compare("=", far, ir.ONE))) if p.get("next-to") else test, far


@builder
def bearing_qualifier(p: Parse, s: Scope, description: Description) -> None:
    if not description.type & spatial(s):
        raise NotMeantError
    test, far = _is_in_line(p, s, description.member.value)
    description.tests.append(test)
    note_open_end(p, p["bearing"].get("things"), s, description)

    def at_end(is_last: bool, items: ir.Expr) -> ir.Expr:
        ranked = ir.Extreme(items, description.var, far, is_last)
        return ir.Pick(ranked, "the", ir.ZERO, ir.ONE, ir.NOBODY, f"the {description.word} {p.text}", span=p.span)

    description.picks = {
        **dict.fromkeys(("the", "first"), lambda items: at_end(False, items)),
        "last": lambda items: at_end(True, items),
    }


@builder
def bearing_quality(p: Parse, s: Scope) -> ir.Expr:
    subject = actor(p, s, spatial(s)).value
    return claim(s, lambda: _is_in_line(p, s, subject)[0])


@builder
def lies_between(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    ends = tuple(thing(p[end], s, spatial(s)) for end in ("from", "to"))
    return ir.Among(subject.value, ir.View("#between", ends, spatial(s)))


# Which way a piece faces


@builder
def faces_direction(p: Parse, s: Scope, piece: Mention) -> ir.Expr:
    """A situation can say so, and until it does the piece faces no way."""
    return ir.Among(s.value(p["direction"], piece.type & _facers(s)), ir.Attribute(piece.value, FACING))


@builder
def faces_things(p: Parse, s: Scope, piece: Mention) -> ir.Expr:
    seen, line = ir.Var(s.fresh()), ir.View("#line", (piece.value, turned(p, s, piece, 0)), spatial(s))
    return ir.Compare(">=", ir.Count(ir.Filter(line, seen.name, ir.Among(seen, region(p["things"], s)))), ir.ONE)


@builder
def facing_qualifier(p: Parse, s: Scope, description: Description) -> None:
    if not description.type & _facers(s):
        raise NotMeantError
    with describing(p, s, description, is_of_another=True):
        description.tests.append(about(description.member, s, lambda: s.value(p["faced"], description.member)))


@builder
def facing_quality(p: Parse, s: Scope) -> ir.Expr:
    piece = actor(p, s, _facers(s))
    return claim(s, lambda: combine("and", (s.value(p[role], piece) for role in ("nearness", "faced") if p.get(role))))


@builder
def turned_by(p: Parse, s: Scope, piece: Mention) -> ir.Expr:
    """With no angle, a quarter turn among squares, and a sixth among hexes."""
    is_hexagonal = len(directions(p, s, piece.type & _facers(s))) == 6
    degrees = p["angle"]["numeral"].arg if p.get("angle") else int(p.arg or (60 if is_hexagonal else 90))
    signs = [int(p[role].arg) for role in ("hand", "other") if p.get(role)] or ([1] if degrees == 180 else [-1, 1])
    if len({*signs}) < len(signs) or type(degrees) is not int:
        raise NotMeantError
    if p.arg == "180" and degrees != 180:
        raise mismatch(p, f"'{p.text}' does not say which way.", "Add 'clockwise', or 'in either direction'.")
    first, *other = (turned(p, s, piece, sign * degrees) for sign in signs)
    if not other:
        return first
    sides = ir.Const(tuple("left" if sign < 0 else "right" for sign in signs))
    side = hoist(Mention(ir.Pick(sides, "choice", ir.ONE, ir.ONE, chooser(s), p.text, span=p.span), WORD), s).value
    return ir.Cases(((ir.Among(side, ir.Const(sides.value[:1])), first), (ir.TRUE, other[0])))


@builder
def turned_to(p: Parse, s: Scope, piece: Mention) -> ir.Expr:
    return s.value(p.get("direction") or p["compass"], piece.type & _facers(s))


@builder
def turned_toward(p: Parse, s: Scope, piece: Mention) -> ir.Expr:
    """With nothing to turn toward, it faces as it did."""
    with aiming(piece, p["things"], s):
        ways = pointing(piece.value, thing(p["things"], s, spatial(s)))
    is_there = ir.Compare(">=", ir.Count(ways), ir.ONE)
    return ir.Cases(((is_there, one_of(p, ways)), (ir.TRUE, ir.Attribute(piece.value, FACING))))


@builder
def turn_piece(p: Parse, s: Scope) -> list[ir.Act]:
    piece = mover(p, s, _facers(s))
    way = s.value(p["turning"], piece) if p.get("turning") else turned(p, s, piece, int(p.arg))
    return [ir.Act(TURNING, (piece.value, way))]


@builder
def deed_facing(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(TURNING)
    match(sketch, sketch.field("#subject"), sketch.subject, _facers(s), s)
