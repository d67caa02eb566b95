"""Boards: spaces, what is on them, how far apart things are, and putting a piece somewhere."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.boards import Grid
from ...model.builtins import builtin
from ...model.program import CONNECTIONS, SQUARE, Type
from ...model.trees import combine, negate
from ...model.typesets import any_of
from ..references import (
    Description,
    NounPhrase,
    about,
    actor,
    bound_test,
    candidates,
    claim,
    doer,
    group,
    noun_phrase,
    one,
    thing,
)
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .patterns import Sketch, match, match_slot
from .qualifiers import describing

PLACING = builtin("link", SQUARE)
_COUNTS = ("none", "plain", "exactly", "most", "least", "more", "fewer")


def pieces(s: Scope) -> Type:
    return s.program.attributes[SQUARE].holders


def squares(s: Scope) -> Type:
    return s.program.attributes[SQUARE].target


def spatial(s: Scope) -> Type:
    return pieces(s) | squares(s)


def boards(s: Scope) -> list[Grid]:
    return [zone.grid for zones in s.program.zones.values() for zone in zones if zone.grid]


def in_rows(s: Scope) -> Type:
    return any_of(zone.holds for zones in s.program.zones.values() for zone in zones if zone.ordered and zone.active)


def on_grid(types: Type, s: Scope) -> bool:
    """Whether such things are next to each other on a board. Cards in a row are not, though some cards be pieces."""
    standing = s.program.attributes.get(SQUARE)
    placed = standing.holders | standing.target if standing else frozenset()
    return bool(types & placed) and (types <= placed or not types <= in_rows(s))


def steps_away(item: ir.Expr, origin: ir.Expr, s: Scope, through: ir.Expr | None = None) -> ir.Distance:
    """Where a path may be one-way, it is the steps out from the origin that count."""
    ends = (origin, item) if any(each.one_way for each in boards(s)) else (item, origin)
    return ir.Distance(*ends, through, lenient=True)


def region(p: Parse, s: Scope, want: Type | None = None) -> ir.Expr:
    """All the things that a phrase allows: "adjacent to a tower" is adjacent to any."""
    if p.inner().phrase.builder == "contents":
        raise NotMeantError
    phrase = noun_phrase(p, s, want or spatial(s))
    if phrase.bound in ("all", "and") and s.draft.mode == "claim" and want is None:
        return one(phrase, s).value
    if phrase.known and phrase.antecedent:
        s.mention(replace(phrase.known, possessor=True), p)
    with s.setting(anywhere=False):
        return candidates(phrase, s)


def here(p: Parse, s: Scope, measured: Mention) -> Mention:
    """Where "nearest" and "within 2" are measured from if the text does not say: the one piece that it could be."""
    if s.mover:
        return s.mover
    own = [m for m in (s.this, s.you) if m and m.type & pieces(s)]
    # A piece that no zone holds is its own "you".
    own = own if s.this and s.this.type & s.words.zoned else own[:1]
    rivals = [m for m in s.mentions if m.type & pieces(s) and m.value != measured.value]
    if len(own) != 1 or rivals:
        raise mismatch(p, f"'{p.text}' does not say where from.", "Add it, as in '... to you' or '... of this'.")
    return own[0]


def _region_around(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    """A tower is not "a tower" that it is itself near to."""
    is_any = _could_be(subject, p, s) and p.tokens[0].text.lower() in ("a", "an", "another", "any")
    return ir.Combine("without", region(p, s), subject.value) if is_any else region(p, s)


def _could_be(subject: Mention, p: Parse, s: Scope) -> bool:
    return bool(noun_phrase(p, s.fork(), spatial(s)).type & subject.type & pieces(s))


def check_steps(noun: Parse | None, s: Scope) -> None:
    if noun and not noun.arg.type & squares(s):
        raise NotMeantError


@builder
def square_at(p: Parse, s: Scope) -> Description:
    check_steps(p["noun"], s)
    description = Description(p["noun"].arg.type, p.text, s.fresh(), proper=True)
    for role in ("column", "row"):
        description.tests.append(ir.Compare("=", ir.Field(description.member.value, f"#{role}"), s.value(p[role])))
    return description


@builder
def occupied(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    if not subject.type & squares(s):
        raise NotMeantError
    test = ir.Compare(">=", ir.Count(ir.Field(subject.value, "#occupants")), ir.ONE)
    return ir.Not(test) if p.arg else test


@builder
def nearness(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    check_steps(p.get("noun"), s)
    is_in_a_row = p.arg == "1" and subject.type <= in_rows(s) and not on_grid(subject.type, s)
    if is_in_a_row and not on_grid(noun_phrase(p["things"], s.fork()).type, s):
        raise NotMeantError
    bound, amount = s.build(p["count"]) if p.get("count") else ("most", p.get("amount"))
    limit = s.value(amount) if amount else ir.Const(int(p.arg or 1))

    def is_near(others: ir.Expr) -> ir.Expr:
        apart = steps_away(subject.value, others, s, _through(p, s))
        apart = ir.Distance(subject.value, others, None, True) if p.arg == "0" else apart
        test = bound_test(p, s, "exactly" if p.arg or bound in ("a", "plain") else bound, apart, limit)
        # Something that is on no grid is neither near nor far.
        return combine("and", (test, _is_placed(apart))) if bound in ("least", "more") else test

    return _near_some(p["things"], s, subject, is_near) if p.get("things") else is_near(here(p, s, subject).value)


def _near_some(p: Parse, s: Scope, subject: Mention, is_near: Callable[[ir.Expr], ir.Expr]) -> ir.Expr:
    """In "adjacent to 2 or more towers", those that are near are counted."""
    phrase = noun_phrase(p, s.fork(), spatial(s))
    if phrase.bound not in _COUNTS or (phrase.bound, phrase.amount) == ("plain", ir.ONE):
        return is_near(_region_around(p, s, subject))
    phrase, other = noun_phrase(p, s, spatial(s)), ir.Var(s.fresh())
    with s.setting(anywhere=False):
        others = ir.Combine("without", candidates(replace(phrase, bound="all"), s), subject.value)
    return bound_test(p, s, phrase.bound, ir.Count(ir.Filter(others, other.name, is_near(other))), phrase.amount)


@builder
def this_space(p: Parse, s: Scope) -> NounPhrase:
    """On a piece, "this square" is the one that it stands on."""
    types = p["noun"].arg.type
    if s.this is None or s.this.type & types or not (types <= squares(s) and s.this.type & pieces(s)):
        raise NotMeantError
    return NounPhrase(p, "known", known=Mention(ir.Attribute(ir.THIS, SQUARE), types, p.text, picked=True))


@builder
def on_that_space(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    if not subject.type & pieces(s) or not noun_phrase(p["things"], s.fork()).type <= squares(s):
        raise NotMeantError
    test: ir.Expr = nearness(p, s, subject)
    return test


def _through(p: Parse, s: Scope) -> ir.Expr | None:
    return region(p["through"], s, squares(s)) if p.get("through") else None


@builder
def reachable(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return _is_placed(ir.Distance(_region_around(p["things"], s, subject), subject.value, _through(p, s), True))


@builder
def on_the_way(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    """Its two ends are on it too."""
    start, goal = (thing(p[end], s, spatial(s)) for end in ("from", "to"))
    legs = ((start, subject.value), (subject.value, goal), (start, goal))
    first, second, whole = (ir.Distance(*ends, _through(p, s), lenient=True) for ends in legs)
    tests = [ir.Compare("=", ir.Arithmetic("+", first, second), whole), _is_placed(whole)]
    if through := _through(p, s):
        is_open = ir.Compare("=", ir.Distance(subject.value, through, None, lenient=True), ir.ZERO)
        tests.append(combine("or", (is_open, *(ir.Compare("=", leg, ir.ZERO) for leg in (first, second)))))
    return combine("and", tests)


def _is_placed(apart: ir.Distance) -> ir.Expr:
    return ir.Compare("<", apart, ir.Const(ir.FAR))


@builder
def on_edge(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return ir.Compare(">=", ir.Field(subject.value, "#edge"), ir.ONE)


@builder
def in_line(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    line = ir.Field(subject.value, p.arg)
    if p.get("comparison"):
        return s.value(p["comparison"], line)
    return ir.Compare("=", line, ir.Field(thing(p["things"], s, spatial(s)), p.arg))


@builder
def near_qualifier(p: Parse, s: Scope, description: Description) -> None:
    if not description.type & spatial(s):
        raise NotMeantError
    with describing(p, s, description, is_of_another=True):
        test = about(description.member, s, lambda: s.value(p["nearness"], description.member))
    description.tests.append(negate(test) if p.arg else test)
    note_open_end(p, p["nearness"].get("things"), s, description)


def note_open_end(p: Parse, others: Parse | None, s: Scope, description: Description) -> None:
    """In "next to a tower you control", it is the tower that you control."""
    end = p.start + len(p.tokens)
    if others and others.start + len(others.tokens) == end:
        phrase = noun_phrase(others, s.fork())
        is_described = phrase.description and not (phrase.known or phrase.description.proper)
        description.open_end = end if is_described and phrase.type & s.words.zoned else None


@builder
def holding_pieces(p: Parse, s: Scope, description: Description) -> None:
    if not description.type <= squares(s) or not noun_phrase(p["things"], s.fork()).type <= pieces(s):
        raise NotMeantError
    space = description.member

    def is_there(piece: ir.Expr) -> ir.Expr:
        return ir.Compare("=", ir.Distance(space.value, piece, None, True), ir.ZERO)

    with describing(p, s, description):
        test = _near_some(p["things"], s, space, is_there)
    description.tests.append(negate(test) if p.arg else test)


@builder
def near_quality(p: Parse, s: Scope) -> ir.Expr:
    return s.value(p["nearness"], actor(p, s, spatial(s)))


@builder
def nearest(p: Parse, s: Scope, description: Description) -> None:
    if not description.type & spatial(s):
        raise mismatch(p, f"'{description.word}' is never on a grid.", "Add its kind after 'for' in the grid's line.")
    with s.drafting("plain"), s.setting(mentions=list(s.mentions)):
        member, origin = description.member, None if p.get("things") else here(p, s, description.member)
        overlaps = origin.type & member.type if origin else _could_be(member, p["things"], s)
        others = origin.value if origin else _region_around(p["things"], s, member)
    apart = steps_away(member.value, others, s)
    if overlaps:
        description.tests.append(ir.Not(ir.Among(member.value, others)))
    description.tests.append(_is_placed(apart))
    description.ranks.append((apart, bool(p.arg)))
    note_open_end(p, p.get("things"), s, description)


@builder
def the_nearest(p: Parse, s: Scope) -> NounPhrase:
    with s.setting(measured_from=p.get("things")):
        description: Description = s.build(p["described"])
    nearest(p, s, description)
    return NounPhrase(p, "the", description)


@builder
def measure_distance(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    return ir.Distance(member.value, region(p["things"], s), None)


@builder
def measure_line(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    if not member.type & spatial(s):
        raise NotMeantError
    return ir.Field(member.value, p.arg)


@builder
def distance(p: Parse, s: Scope) -> ir.Expr:
    start = thing(p.get("possessive") or p["from"], s, spatial(s))
    return ir.Distance(start, region(p["to"], s), _through(p, s))


@builder
def coordinate(p: Parse, s: Scope) -> ir.Expr:
    return ir.Field(thing(p["possessive"], s, spatial(s)), p.arg)


def mover(p: Parse, s: Scope, want: Type | None = None) -> Mention:
    """The verb's object, or else its subject."""
    want = want or pieces(s)
    if p.get("things") is None:
        piece = actor(p, s, want)
    else:
        doer(p, s)
        with s.setting(anywhere=False):
            piece = one(noun_phrase(p["things"], s, want), s)
    return replace(piece, type=piece.type & want)


@contextmanager
def aiming(piece: Mention, goal: Parse, s: Scope) -> Iterator[None]:
    """In "pull a piece toward it", "it" is something else."""
    with s.setting(mover=piece):
        meant = noun_phrase(goal, s.fork(), spatial(s)).known
        own = {piece.value, *(whole for whole, member in s.members.items() if member.value == piece.value)}
        if not (meant and meant.value in own):
            yield
            return
        with s.setting(mentions=[each for each in s.mentions if each.value not in own], subject=None):
            if (meant := noun_phrase(goal, s.fork(), spatial(s)).known) and meant.value in own:
                raise mismatch(goal, f"'{goal.text}' is the very one that moves.", "Name something else.")
            yield


def _placing(p: Parse, s: Scope, piece: ir.Expr) -> list[ir.Act]:
    square = group(p["square"], s, squares(s))
    if s.is_plural(square):
        raise mismatch(p["square"], f"'{square.word}' may be several, and a piece stands in one place.", "Pick one.")
    # With no square to go to, the piece stays where it is.
    s.draft.binds.append(ir.Bind(var := s.fresh(), square.value, each=True))
    return [ir.Act(PLACING, (piece, ir.Var(var)))]


@builder
def put_piece(p: Parse, s: Scope) -> list[ir.Act]:
    if p.get("square") and p["square"].inner().phrase.builder == "contents":
        raise NotMeantError
    piece = mover(p, s)
    # To move a piece to "an adjacent" space is to move it next to where it is.
    with s.setting(mover=piece if p.arg else s.mover):
        return _placing(p, s, piece.value) if p.get("square") else [ir.Act(PLACING, (piece.value, ir.NOBODY))]


@builder
def connect_spaces(p: Parse, s: Scope) -> list[ir.Act]:
    doer(p, s)
    ends = [thing(p[role], s, s.program.attributes[CONNECTIONS].holders) for role in ("first", "things")]
    if any(bind.each for bind in s.draft.binds):
        s.draft.times = ir.ONE
    joined = ((here, ir.Combine(p.arg, ir.Attribute(here, CONNECTIONS), there)) for here, there in (ends, ends[::-1]))
    return [ir.Act(builtin("link", CONNECTIONS), each) for each in joined]


@builder
def deed_off_the_board(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(PLACING)
    match(sketch, sketch.field("#subject"), sketch.subject, pieces(s), s)
    sketch.tests.append(ir.Compare("=", ir.Count(sketch.field("target")), ir.ZERO))


@builder
def deed_step(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(PLACING)
    match(sketch, sketch.field("#subject"), sketch.subject, pieces(s), s)
    sketch.tests.append(ir.Compare(">=", ir.Count(sketch.field("target")), ir.ONE))
    match_space(p, s, sketch, "things", sketch.field("target"))
    if p.get("nearness"):
        there = Mention(sketch.field("target"), squares(s))
        sketch.tests.append(claim(s, lambda: s.value(p["nearness"], there)))


@builder
def deed_step_out(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(PLACING)
    match(sketch, sketch.field("#subject"), sketch.subject, pieces(s), s)
    match_space(p, s, sketch, "things", ir.View("#space left", (ir.Var(sketch.var),), squares(s)))


def match_space(p: Parse, s: Scope, sketch: Sketch, slot: str, space: ir.Expr) -> None:
    if p.get(slot) and p[slot].inner().phrase.builder == "contents":
        raise NotMeantError
    match_slot(p, sketch, slot, space, squares(s), s)


@builder
def at_this_space(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    if s.this is None or not s.this.type & spatial(s) or not subject.type & pieces(s):
        raise NotMeantError
    return ir.Compare("=", ir.Distance(subject.value, ir.THIS, None, True), ir.ZERO)
